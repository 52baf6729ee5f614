// LightSaber, Saber and FireSaber (round 3) on the job interface: docs/saber.md.
//
// Four engines run at once around one memory, and each takes a word as soon as it has been written:
//
//   input --> store --> memory --> send --> output
//               ^        |  ^
//             pack       |  +--> hash
//               ^        v
//               +--- multiply
//
// Registers are cleared whenever no job runs. A wipe takes 2 + 2048 * 64 / DATAPATH cycles.
module pqs_saber
  import pqs_job_pkg::*;
  import pqs_saber_pkg::*;
  import pqs_saber_program_pkg::*;
#(
    parameter int unsigned MULTIPLIERS    = 1,   // side by side: 1 to 4
    parameter int unsigned UNITS          = 64,  // shift-and-add units in each: 64, 128 or 256
    parameter int unsigned DATAPATH       = 64,  // bits that the memory reads at once: 64 or 256
    parameter int unsigned KECCAK_ROUNDS  = 1,   // rounds a cycle: 1 or 2
    parameter int unsigned KECCAK_BUFFERS = 0    // 1 overlaps Keccak's words with its rounds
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

  if (!(MULTIPLIERS inside {[1 : 4]} && UNITS inside {64, 128, 256} && DATAPATH inside {64, 256}))
  begin : g_bad_parameters
    $error("MULTIPLIERS must be 1 to 4, UNITS 64, 128 or 256, and DATAPATH 64 or 256");
  end

  localparam int unsigned Words = DATAPATH / 64, Depth = 2048 / Words;
  localparam span_t [127:0] Spans = span_table();

  // The memory's readers, in order of priority. The multiplier has two.
  localparam int unsigned ReadMultiply = 0, ReadStore = 2, ReadHash = 3, ReadSend = 4;

  command_t cmd;
  jobs_t job_q;
  level_e level_q;
  logic legal, start, run, clear, finished, wipe, wipe_write, wipe_read;
  logic [$clog2(Depth)-1:0] wipe_addr;

  assign cmd = cmd_data_i;
  assign clear = !run;
  assign legal = cmd.op[1:0] != '0 && cmd.set_code[1:0] != '0 &&
      {cmd[127:16], cmd.set_code[7:2], cmd.op[7:2]} == '0;

  always_ff @(posedge clk_i) begin
    if (wipe) {job_q, level_q} <= '0;
    else if (start) begin
      job_q   <= cmd.op[1:0] == 2'(OpKeygen) ? Keygen :
                 cmd.op[1:0] == 2'(OpEncaps) ? Encaps : Decaps;
      level_q <= level_e'({&cmd.set_code[1:0], !cmd.set_code[0]});
    end
  end

  logic [3:0] op_valid, op_done;
  store_op_t store_op;
  hash_op_t hash_op;
  send_op_t send_op;
  multiply_e multiply_op;

  pqs_saber_control u_control (
      .clk_i,
      .run_i       (run),
      .wipe_write_i(wipe_write),
      .job_i       (job_q),
      .valid_o     (op_valid),
      .done_i      (op_done),
      .store_o     (store_op),
      .hash_o      (hash_op),
      .send_o      (send_op),
      .multiply_o  (multiply_op),
      .finished_o  (finished)
  );

  logic [4:0] read, read_done, word_valid, word_ready;
  /* verilator lint_off UNUSEDSIGNAL */
  logic [4:0] word_last;
  /* verilator lint_on UNUSEDSIGNAL */
  span_t [4:0] span;
  logic [4:0][63:0] word;
  logic store_write, hash_write, seal, rejected;
  address_t store_address, hash_address;
  logic [63:0] store_word, hash_word;

  assign span[ReadStore] = Spans[{store_op.place, level_q}];
  assign span[ReadHash]  = Spans[{hash_op.place, level_q}];
  assign span[ReadSend]  = Spans[{send_op.place, level_q}];

  pqs_saber_memory #(
      .WORDS(Words)
  ) u_memory (
      .clk_i,
      .clear_i     (clear),
      .wipe_write_i(wipe_write),
      .wipe_read_i (wipe_read),
      .wipe_addr_i (wipe_addr),
      .write_i     (store_write || hash_write),
      .address_i   (store_write ? store_address : hash_address),
      .data_i      (store_write ? store_word : hash_word),
      .seal_i      (seal),
      .rejected_i  (rejected),
      .valid_i     (read),
      .span_i      (span),
      .done_o      (read_done),
      .word_valid_o(word_valid),
      .word_ready_i(word_ready),
      .word_o      (word),
      .word_last_o (word_last)
  );

  logic store_started, in_valid, in_ready, in_last, packed_valid, packed_ready;
  logic [63:0] in_data, packed_word;

  pqs_saber_store u_store (
      .clk_i,
      .clear_i       (clear),
      .op_valid_i    (op_valid[Store]),
      .packs_i       (store_op.packs),
      .compares_i    (store_op.compares),
      .last_i        (store_op.last),
      .span_i        (span[ReadStore]),
      .op_done_o     (op_done[Store]),
      .started_o     (store_started),
      .input_valid_i (in_valid),
      .input_ready_o (in_ready),
      .input_i       (in_data),
      .input_last_o  (in_last),
      .packed_valid_i(packed_valid),
      .packed_ready_o(packed_ready),
      .packed_i      (packed_word),
      .write_o       (store_write),
      .address_o     (store_address),
      .word_o        (store_word),
      .read_o        (read[ReadStore]),
      .read_done_i   (read_done[ReadStore]),
      .stored_valid_i(word_valid[ReadStore]),
      .stored_ready_o(word_ready[ReadStore]),
      .stored_i      (word[ReadStore]),
      .seal_o        (seal),
      .rejected_o    (rejected)
  );

  pqs_saber_hash #(
      .ROUNDS (KECCAK_ROUNDS),
      .BUFFERS(KECCAK_BUFFERS != 0)
  ) u_hash (
      .clk_i,
      .clear_i      (clear),
      .op_valid_i   (op_valid[Hash]),
      .mode_i       (hash_op.mode),
      .more_i       (hash_op.more),
      .result_i     (Spans[{hash_op.result, level_q}]),
      .op_done_o    (op_done[Hash]),
      .read_o       (read[ReadHash]),
      .read_done_i  (read_done[ReadHash]),
      .word_valid_i (word_valid[ReadHash]),
      .word_ready_o (word_ready[ReadHash]),
      .word_i       (word[ReadHash]),
      .word_last_i  (word_last[ReadHash]),
      .write_ready_i(!store_write),
      .write_o      (hash_write),
      .address_o    (hash_address),
      .data_o       (hash_word)
  );

  logic block_full, block_free, bad_key;
  logic [UNITS-1:0][12:0] low;
  logic [UNITS-1:0][10:0] high;

  pqs_saber_multiply #(
      .MULTIPLIERS(MULTIPLIERS),
      .UNITS      (UNITS)
  ) u_multiply (
      .clk_i,
      .clear_i     (clear),
      .wipe_write_i(wipe_write),
      .level_i     (level_q),
      .op_valid_i  (op_valid[Multiply]),
      .op_i        (multiply_op),
      .op_done_o   (op_done[Multiply]),
      .span_valid_o(read[ReadMultiply+:2]),
      .span_o      (span[ReadMultiply+:2]),
      .span_done_i (read_done[ReadMultiply+:2]),
      .word_valid_i(word_valid[ReadMultiply+:2]),
      .word_ready_o(word_ready[ReadMultiply+:2]),
      .word_i      (word[ReadMultiply+:2]),
      .full_o      (block_full),
      .free_i      (block_free),
      .low_o       (low),
      .high_o      (high),
      .bad_key_o   (bad_key)
  );

  pqs_saber_pack #(
      .UNITS(UNITS)
  ) u_pack (
      .clk_i,
      .active_i    (run && store_started && store_op.packs),
      .level_i     (level_q),
      .code_i      (store_op.code),
      .full_i      (block_full),
      .free_o      (block_free),
      .low_i       (low),
      .high_i      (high),
      .word_valid_o(packed_valid),
      .word_ready_i(packed_ready),
      .word_o      (packed_word)
  );

  // The send engine is just its reader. A bad key does not shorten the job; its output is dropped.
  logic all_read_q;

  assign read[ReadSend] = op_valid[Send] && !all_read_q;
  assign op_done[Send]  = word_valid[ReadSend] && word_ready[ReadSend] && word_last[ReadSend];

  always_ff @(posedge clk_i)
    all_read_q <= !(clear || op_done[Send]) && (all_read_q || read_done[ReadSend]);

  pqs_job_shell #(
      .WIPE_DEPTH(Depth)
  ) u_shell (
      .*,
      .cmd_legal_i (legal),
      .start_o     (start),
      .run_o       (run),
      .done_i      (finished),
      .result_i    (bad_key ? StatusBadPrivateKey : StatusOk),
      .in_valid_o  (in_valid),
      .in_ready_i  (in_ready),
      .in_data_o   (in_data),
      .in_keep_i   (8'hFF),
      .in_last_i   (in_last),
      .out_valid_i (word_valid[ReadSend] && !bad_key),
      .out_ready_o (word_ready[ReadSend]),
      .out_data_i  (word[ReadSend]),
      .out_keep_i  (8'hFF),
      .out_last_i  (send_op.last && word_last[ReadSend]),
      .wipe_o      (wipe),
      .wipe_write_o(wipe_write),
      .wipe_read_o (wipe_read),
      .wipe_addr_o (wipe_addr)
  );

endmodule
