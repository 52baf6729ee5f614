// The kernel of ML-KEM (FIPS 203) and round-3 Kyber.
//
// The program feeds five engines, which run at once and meet at the byte store, the inbox and the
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
// Its registers are clear whenever no job runs, except for the last command and pipelines that
// empty in a few cycles. Its RAMs, of 512 words at most or 1,024 with one lane, keep their contents
// until a wipe. No message fills more than 17 lanes of a block. Sixteen lanes need a hash that
// gives SHAKE128 96 bits at a time.
//
// Packing, unpacking and sending are separate engines: each is then a counter and a few gates, and
// a new key is packed, hashed and sent at once. The inbox and the outbox each have one writer and
// one reader, so the multipliers never wait for a port. The inbox is a ring, so the matrix is never
// stored whole.
module pqs_mlkem_kernel
  import pqs_hash_pkg::*;
  import pqs_job_pkg::*;
  import pqs_kernel_pkg::*;
  import pqs_mlkem_math_pkg::*;
  import pqs_mlkem_pkg::*;
  import pqs_mlkem_program_pkg::*;
#(
    parameter int unsigned LANES = 2,
    parameter bit BUFFERS = 1'b0,  // the hash has them
    parameter bit KYBER = 1'b1
) (
    input  logic         clk_i,
    input  to_kernel_t   platform_i,
    output from_kernel_t platform_o
);

  if (!(LANES inside {1, 2, 4, 8, 16})) begin : g_bad_lanes
    $error("LANES must be 1, 2, 4, 8 or 16");
  end

  // Coefficients a cycle in the packer and the unpacker.
  localparam int unsigned Ways = LANES <= 4 ? LANES : LANES / 2;
  localparam int unsigned RowBits = $clog2(128 / LANES);
  localparam int unsigned Bases[4] = '{BaseT, BaseU, BaseV, BaseCells};

  logic clear;
  logic [4:0] op_valid, op_done;
  jobs_t job;
  rank_e rank;
  ops_t ops;

  assign clear = !platform_i.run;

  pqs_mlkem_command #(
      .KYBER(KYBER)
  ) u_command (
      .clk_i,
      .command_i(platform_i.command),
      .start_i  (platform_i.start),
      .wipe_i   (platform_i.wipe.active),
      .legal_o  (platform_o.legal),
      .job_o    (job),
      .rank_o   (rank)
  );

  pqs_mlkem_control #(
      .EARLY_T(Ways > 2)
  ) u_control (
      .clk_i,
      .run_i     (platform_i.run),
      .wipe_i    (platform_i.wipe),
      .job_i     (job),
      .rank_i    (rank),
      .valid_o   (op_valid),
      .ops_o     (ops),
      .done_i    (op_done),
      .finished_o(platform_o.done)
  );

  // Bytes. The hash engine writes first.
  /* verilator lint_off UNUSEDSIGNAL */
  logic [3:0] word_valid, word_ready, word_last, span_over;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [3:0][63:0] word;
  logic [63:0] store_word, hash_word;
  logic store_write, hash_write, hash_span_done, repeats, seal, rejected;
  address_t store_address, hash_address;
  hash_op_t hash_op;

  // With sixteen lanes one read a cycle is too few, so each pair of readers has its own copy.
  localparam int unsigned Readers = LANES == 16 ? 2 : 4;
  localparam logic [3:0] Choosers = 4'(1 << Hash | 1 << Send);

  logic [3:0] span_active, span_done;
  span_t [3:0] spans;

  assign span_active = {op_valid[Unpack:Send], op_valid[Hash] || repeats,
                        op_valid[Store] && ops.store.compares};
  assign span_done = {op_done[Unpack:Send], hash_span_done, op_done[Store]};
  assign spans = {ops.unpack.span, ops.send.span, hash_op.span, ops.store.span};

  for (genvar n = 0; n < 4; n += Readers) begin : g_copy
    pqs_byte_store #(
        .span_t   (span_t),
        .REGIONS  (3),
        .BASES    (Bases),
        .CELLS    (Cells),
        .CHOSEN   (CellChosen),
        .KEY      (CellKey),
        .FALLBACK (CellZ),
        .READERS  (Readers),
        .CHOOSERS (Choosers[n+:Readers]),
        .PIPELINED(1'b1)
    ) u_bytes (
        .clk_i,
        .clear_i   (clear),
        .wipe_i    (platform_i.wipe),
        .write_i   ({store_write, hash_write}),
        .address_i ({store_address, hash_address}),
        .data_i    ({store_word, hash_word}),
        .seal_i    (seal),
        .rejected_i(rejected),
        .active_i  (span_active[n+:Readers]),
        .span_i    (spans[n+:Readers]),
        .over_o    (span_over[n+:Readers]),
        .done_i    (span_done[n+:Readers]),
        .valid_o   (word_valid[n+:Readers]),
        .ready_i   (word_ready[n+:Readers]),
        .word_o    (word[n+:Readers]),
        .last_o    (word_last[n+:Readers])
    );
  end

  logic packing, packed_valid, packed_ready, forward_valid, forward_ready;
  logic store_last, bad_hash;
  logic [63:0] packed_word;

  pqs_store_engine #(
      .span_t(span_t)
  ) u_store (
      .clk_i,
      .clear_i        (clear),
      .valid_i        (op_valid[Store]),
      .packs_i        (ops.store.packs),
      .compares_i     (ops.store.compares),
      .forwards_i     (ops.store.forwards),
      .last_i         (ops.store.last),
      .span_i         (ops.store.span),
      .done_o         (op_done[Store]),
      .input_valid_i  (platform_i.in_valid),
      .input_ready_o  (platform_o.in_ready),
      .input_i        (platform_i.in_data),
      .packing_o      (packing),
      .packed_valid_i (packed_valid),
      .packed_ready_o (packed_ready),
      .packed_i       (packed_word),
      .word_o         (store_word),
      .word_last_o    (store_last),
      .address_o      (store_address),
      .write_o        (store_write),
      .write_ready_i  (!hash_write),
      .forward_valid_o(forward_valid),
      .forward_ready_i(forward_ready),
      .stored_valid_i (word_valid[Store]),
      .stored_ready_o (word_ready[Store]),
      .stored_i       (word[Store]),
      .input_differs_o(bad_hash),
      .rejected_o     (rejected),
      .seal_o         (seal)
  );

  // Three blocks are enough for 99.2% of the matrix's entries. The repeat of any other does not wait
  // for the next instruction, which may be held up behind a queue that waits for the entry.
  logic [3:0] entry_q;
  logic stream_valid, stream_ready, stream_stop, ran_dry, two_cells;
  hash_request_t hash_request;
  hash_response_t hash_response;

  assign hash_op = repeats ? '{HashXof, 1'b0, entry_q, cell_span(CellRho, CellRho)} : ops.hash;
  assign two_cells = ops.hash.kind inside {HashG, HashGRank};  // an even one and the next

  always_ff @(posedge clk_i) begin
    if (clear) entry_q <= '0;
    else if (op_done[Hash]) entry_q <= ops.hash.argument;
  end

  pqs_hash_engine #(
      .span_t(span_t)
  ) u_hash (
      .clk_i,
      .clear_i       (clear),
      .task_i        (hash_task(hash_op.kind, hash_op.more, hash_op.argument, rank, BUFFERS)),
      .result_i      (cell_span(ops.hash.argument, ops.hash.argument | 4'(two_cells))),
      .done_o        (op_done[Hash]),
      .repeats_o     (repeats),
      .word_valid_i  (word_valid[Hash]),
      .word_ready_o  (word_ready[Hash]),
      .word_i        (word[Hash]),
      .word_last_i   (word_last[Hash]),
      .span_done_o   (hash_span_done),
      .write_o       (hash_write),
      .write_ready_i (1'b1),
      .address_o     (hash_address),
      .data_o        (hash_word),
      .stream_valid_o(stream_valid),
      .stream_ready_i(stream_ready),
      .stream_stop_i (stream_stop),
      .enough_i      (op_done[Unpack] && ops.unpack.kind == UnpackUniform),
      .too_few_i     (ran_dry),
      .request_o     (hash_request),
      .response_i    (hash_response)
  );

  pqs_hash_stage #(
      .SLOTS(Ways > 2 ? 2 : 1)
  ) u_stage (
      .clk_i,
      .clear_i   (clear),
      .request_i (hash_request),
      .response_o(hash_response),
      .request_o (platform_o.hash),
      .response_i(platform_i.hash)
  );

  // Polynomials.
  logic [InboxSlots-1:0] inbox_full;
  logic inbox_write, outbox_has_row, outbox_read, too_large_t;
  logic [RowBits-1:0] inbox_row, outbox_row;
  coef_t [1:0][LANES-1:0] inbox_data, outbox_data;

  pqs_mlkem_unpack #(
      .LANES  (LANES),
      .WAYS   (Ways),
      .GUESSES(BUFFERS)
  ) u_unpack (
      .clk_i,
      .clear_i          (clear),
      .rank_i           (rank),
      .op_valid_i       (op_valid[Unpack]),
      .kind_i           (ops.unpack.kind),
      .slot_free_i      (!inbox_full[ops.unpack.slot]),
      .op_done_o        (op_done[Unpack]),
      .stored_valid_i   (word_valid[Unpack]),
      .stored_ready_o   (word_ready[Unpack]),
      .stored_i         (word[Unpack]),
      .forwarded_valid_i(forward_valid),
      .forwarded_ready_o(forward_ready),
      .forwarded_i      (store_word),
      .forwarded_last_i (store_last),
      .hashed_valid_i   (stream_valid),
      .hashed_ready_o   (stream_ready),
      .hashed_i         ({hash_response.extra, hash_word}),
      .hashed_stop_o    (stream_stop),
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
      .wipe_i          (platform_i.wipe),
      .rank_i          (rank),
      .op_valid_i      (op_valid[Alu]),
      .op_i            (ops.alu),
      .op_done_o       (op_done[Alu]),
      .inbox_full_o    (inbox_full),
      .inbox_write_i   (inbox_write),
      .inbox_slot_i    (ops.unpack.slot),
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
      .active_i        (packing),
      .rank_i          (rank),
      .code_i          (ops.store.code),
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

  always_ff @(posedge clk_i) begin
    if (clear) bad_modulus_q <= 1'b0;
    else if (too_large_t && |(job & Fips & (Encaps | CheckEk))) bad_modulus_q <= 1'b1;
  end

  assign platform_o.result = bad_modulus_q ? StatusBadPublicKey : bad_hash ? StatusBadPrivateKey :
                             |(job & (CheckEk | CheckDk)) ? StatusAccept : StatusOk;

  // The send engine is just its reader.
  assign word_ready[Send] = platform_i.out_ready;
  assign op_done[Send]    = word_valid[Send] && word_ready[Send] && word_last[Send];

  assign platform_o.in_keep   = 8'hFF;
  assign platform_o.in_last   = ops.store.last && store_last;
  assign platform_o.out_valid = word_valid[Send] && !bad_modulus_q && !bad_hash;
  assign platform_o.out_data  = word[Send];
  assign platform_o.out_keep  = 8'hFF;
  assign platform_o.out_last  = ops.send.last && word_last[Send];

endmodule
