// ML-KEM-512, -768 and -1024 (FIPS 203) and round-3 Kyber on the job interface: docs/mlkem.md.
//
// A dispatcher feeds five engines, which run at once and meet at the byte store, the inbox and the
// outbox:
//
//   input --> store --> byte store --> send --> output
//               ^         |     ^
//             pack        |     +--> hash
//               ^         v           |
//            outbox     unpack <------+
//               ^         |
//              alu <--- inbox
//
// Registers are cleared whenever no job runs. A wipe, which also clears the RAMs, takes 514 cycles.
module pqs_mlkem
  import pqs_job_pkg::*;
  import pqs_mlkem_math_pkg::*;
  import pqs_mlkem_pkg::*;
  import pqs_mlkem_program_pkg::*;
#(
    parameter int unsigned LANES          = 2,  // multipliers: 2, 4 or 8
    parameter int unsigned KECCAK_ROUNDS  = 1,  // rounds a cycle: 1 or 2
    parameter int unsigned KECCAK_BUFFERS = 0,  // 1 overlaps Keccak's words with its rounds
    parameter int unsigned KYBER          = 1   // 0 leaves round-3 Kyber out
) (
    input  logic         clk_i,
    input  logic         rst_ni,
    input  logic         zeroize_i,
    input  logic         cmd_valid_i,
    output logic         cmd_ready_o,
    input  logic [127:0] cmd_data_i,
    input  logic         s_axis_tvalid,
    output logic         s_axis_tready,
    input  logic [63:0]  s_axis_tdata,
    input  logic [7:0]   s_axis_tkeep,
    input  logic         s_axis_tlast,
    output logic         m_axis_tvalid,
    input  logic         m_axis_tready,
    output logic [63:0]  m_axis_tdata,
    output logic [7:0]   m_axis_tkeep,
    output logic         m_axis_tlast,
    output logic         status_valid_o,
    input  logic         status_ready_i,
    output logic [15:0]  status_code_o
);

  if (!(LANES inside {2, 4, 8})) begin : g_bad_lanes
    $error("LANES must be 2, 4 or 8");
  end

  // Coefficients a cycle in the packer and the unpacker.
  localparam int unsigned Ways = LANES == 2 ? 2 : 4;
  localparam int unsigned RowBits = $clog2(128 / LANES);

  // The engines. The first four read the byte store, in this order of priority.
  localparam int unsigned Store = 0, Hash = 1, Send = 2, Unpack = 3, Alu = 4;

  logic legal, start, run, clear, finished, wipe, wipe_write, wipe_read;
  address_t wipe_addr;
  jobs_t next_job, job;
  rank_e rank;

  assign clear = !run;

  pqs_mlkem_command #(
      .KYBER(KYBER != 0)
  ) u_command (
      .clk_i,
      .command_i (cmd_data_i),
      .start_i   (start),
      .wipe_i    (wipe),
      .legal_o   (legal),
      .next_job_o(next_job),
      .job_o     (job),
      .rank_o    (rank)
  );

  logic [4:0] op_valid, op_done;
  store_op_t store_op;
  hash_op_t hash_op;
  send_op_t send_op;
  unpack_op_t unpack_op;
  alu_op_t alu_op;

  pqs_mlkem_control #(
      .SCHEDULE(Ways == 2 ? LateT : EarlyT)
  ) u_control (
      .clk_i,
      .run_i       (run),
      .wipe_write_i(wipe_write),
      .next_job_i  (next_job),
      .job_i       (job),
      .rank_i      (rank),
      .valid_o     (op_valid),
      .done_i      (op_done),
      .store_o     (store_op),
      .hash_o      (hash_op),
      .send_o      (send_op),
      .unpack_o    (unpack_op),
      .alu_o       (alu_op),
      .finished_o  (finished)
  );

  // The byte store.
  logic [3:0] word_valid, word_ready, word_last;
  logic [63:0] word, store_word, hash_word;
  logic store_started, store_at_last, store_step, store_write, hash_write, seal, rejected;
  logic hash_span_valid, hash_span_over;
  span_t hash_span;
  address_t hash_address;

  pqs_mlkem_bytes u_bytes (
      .clk_i,
      .clear_i        (clear),
      .wipe_write_i   (wipe_write),
      .wipe_read_i    (wipe_read),
      .wipe_addr_i    (wipe_addr),
      .active_i       ({op_valid[Unpack], op_valid[Send], hash_span_valid, op_valid[Store]}),
      .span_i         ({unpack_op.span, send_op.span, hash_span, store_op.span}),
      .done_i         ({op_done[Unpack], op_done[Send], hash_span_over, op_done[Store]}),
      .ready_i        (word_ready),
      .valid_o        (word_valid),
      .last_o         (word_last),
      .data_o         (word),
      .store_started_o(store_started),
      .store_at_last_o(store_at_last),
      .store_step_i   (store_step),
      .store_write_i  (store_write),
      .store_data_i   (store_word),
      .hash_write_i   (hash_write),
      .hash_address_i (hash_address),
      .hash_data_i    (hash_word),
      .seal_i         (seal),
      .rejected_i     (rejected)
  );

  logic in_valid, in_ready, packed_valid, packed_ready, forward_valid, forward_ready;
  logic store_last, bad_hash;
  logic [63:0] in_data, packed_word;

  pqs_mlkem_store u_store (
      .clk_i,
      .clear_i        (clear),
      .started_i      (store_started),
      .action_i       (store_op.action),
      .packs_i        (store_op.packs),
      .op_done_o      (op_done[Store]),
      .at_last_i      (store_at_last),
      .step_o         (store_step),
      .last_o         (store_last),
      .input_valid_i  (in_valid),
      .input_ready_o  (in_ready),
      .input_i        (in_data),
      .packed_valid_i (packed_valid),
      .packed_ready_o (packed_ready),
      .packed_i       (packed_word),
      .word_o         (store_word),
      .write_ready_i  (!hash_write),
      .write_o        (store_write),
      .forward_ready_i(forward_ready),
      .forward_valid_o(forward_valid),
      .stored_valid_i (word_valid[Store]),
      .stored_ready_o (word_ready[Store]),
      .stored_i       (word),
      .stored_last_i  (word_last[Store]),
      .seal_o         (seal),
      .bad_hash_o     (bad_hash),
      .rejected_o     (rejected)
  );

  logic lent_valid, lent_ready, lent_stop, ran_dry;

  pqs_mlkem_hash #(
      .ROUNDS (KECCAK_ROUNDS),
      .BUFFERS(KECCAK_BUFFERS != 0)
  ) u_hash (
      .clk_i,
      .clear_i     (clear),
      .rank_i      (rank),
      .op_valid_i  (op_valid[Hash]),
      .op_i        (hash_op),
      .op_done_o   (op_done[Hash]),
      .span_valid_o(hash_span_valid),
      .span_o      (hash_span),
      .span_over_o (hash_span_over),
      .word_valid_i(word_valid[Hash]),
      .word_ready_o(word_ready[Hash]),
      .word_i      (word),
      .word_last_i (word_last[Hash]),
      .data_o      (hash_word),
      .write_o     (hash_write),
      .address_o   (hash_address),
      .lent_valid_o(lent_valid),
      .lent_ready_i(lent_ready),
      .lent_stop_i (lent_stop),
      .entry_done_i(op_done[Unpack] && unpack_op.kind == UnpackUniform),
      .ran_dry_i   (ran_dry)
  );

  // Polynomials.
  logic [InboxSlots-1:0] inbox_full;
  logic inbox_write, outbox_has_row, outbox_read, too_large_t;
  logic [RowBits-1:0] inbox_row, outbox_row;
  coef_t [1:0][LANES-1:0] inbox_data, outbox_data;

  pqs_mlkem_unpack #(
      .LANES(LANES),
      .WAYS (Ways),
      .BETS (KECCAK_BUFFERS != 0)
  ) u_unpack (
      .clk_i,
      .clear_i          (clear),
      .rank_i           (rank),
      .op_valid_i       (op_valid[Unpack]),
      .kind_i           (unpack_op.kind),
      .slot_free_i      (!inbox_full[unpack_op.slot]),
      .op_done_o        (op_done[Unpack]),
      .stored_valid_i   (word_valid[Unpack]),
      .stored_ready_o   (word_ready[Unpack]),
      .stored_i         (word),
      .forwarded_valid_i(forward_valid),
      .forwarded_ready_o(forward_ready),
      .forwarded_i      (store_word),
      .forwarded_last_i (store_last),
      .hashed_valid_i   (lent_valid),
      .hashed_ready_o   (lent_ready),
      .hashed_i         (hash_word),
      .hashed_stop_o    (lent_stop),
      .ran_dry_o        (ran_dry),
      .too_large_o      (too_large_t),
      .write_o          (inbox_write),
      .row_o            (inbox_row),
      .data_o           (inbox_data)
  );

  pqs_mlkem_alu #(
      .LANES(LANES)
  ) u_alu (
      .clk_i,
      .clear_i         (clear),
      .wipe_write_i    (wipe_write),
      .wipe_read_i     (wipe_read),
      .wipe_addr_i     (wipe_addr[RowBits+2:0]),
      .rank_i          (rank),
      .op_valid_i      (op_valid[Alu]),
      .op_i            (alu_op),
      .op_done_o       (op_done[Alu]),
      .inbox_full_o    (inbox_full),
      .inbox_write_i   (inbox_write),
      .inbox_slot_i    (unpack_op.slot),
      .inbox_row_i     (inbox_row),
      .inbox_data_i    (inbox_data),
      .outbox_has_row_o(outbox_has_row),
      .outbox_read_i   (outbox_read),
      .outbox_row_i    (outbox_row),
      .outbox_data_o   (outbox_data)
  );

  pqs_mlkem_pack #(
      .LANES(LANES),
      .WAYS (Ways)
  ) u_pack (
      .clk_i,
      .active_i        (run && store_started && store_op.packs),
      .rank_i          (rank),
      .code_i          (store_op.code),
      .outbox_has_row_i(outbox_has_row),
      .outbox_read_o   (outbox_read),
      .outbox_row_o    (outbox_row),
      .outbox_data_i   (outbox_data),
      .word_valid_o    (packed_valid),
      .word_ready_i    (packed_ready),
      .word_o          (packed_word)
  );

  // A key that fails its check does not shorten the job; its output is dropped. Both checks are
  // over before the first word can be sent. The modulus check is for an ek that comes on its own:
  // in dk, FIPS 203 asks for the hash check and takes the coefficients modulo q.
  logic bad_modulus_q;
  status_e result;

  always_ff @(posedge clk_i) begin
    if (clear) bad_modulus_q <= 1'b0;
    else if (too_large_t && |(job & Fips & (Encaps | CheckEk))) bad_modulus_q <= 1'b1;
  end

  assign result = bad_modulus_q ? StatusBadPublicKey : bad_hash ? StatusBadPrivateKey :
                  |(job & (CheckEk | CheckDk)) ? StatusAccept : StatusOk;

  // The send engine is just its cursor.
  assign op_done[Send] = word_valid[Send] && word_ready[Send] && word_last[Send];

  pqs_job_shell #(
      .WIPE_DEPTH(512)
  ) u_shell (
      .*,
      .cmd_legal_i (legal),
      .start_o     (start),
      .run_o       (run),
      .done_i      (finished),
      .result_i    (result),
      .in_valid_o  (in_valid),
      .in_ready_i  (in_ready),
      .in_data_o   (in_data),
      .in_keep_i   (8'hFF),
      .in_last_i   (store_op.last && store_last),
      .out_valid_i (word_valid[Send] && !bad_modulus_q && !bad_hash),
      .out_ready_o (word_ready[Send]),
      .out_data_i  (word),
      .out_keep_i  (8'hFF),
      .out_last_i  (send_op.last && word_last[Send]),
      .wipe_o      (wipe),
      .wipe_write_o(wipe_write),
      .wipe_read_o (wipe_read),
      .wipe_addr_o (wipe_addr)
  );

endmodule
