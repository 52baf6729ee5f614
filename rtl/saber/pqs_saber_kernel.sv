// The kernel of LightSaber, Saber and FireSaber (round 3).
//
// Four engines run at once around the byte store, and each takes a word as soon as it is written:
//
//   input --> store --> byte store --> send --> output
//               ^        |  ^
//             pack       |  +--> hash
//               ^        v
//               +--- multiply
//
// Its registers are clear whenever no job runs, except for the last command. Its RAM, of 2048 * 64 /
// DATAPATH lines, keeps its contents until a wipe. No message fills more than 17 lanes of a block.
//
// At rank l the three operations need l^2, l^2 + l and l^2 + 2l products. On top come the hashes
// that lead to the first secret, loading it, and packing and hashing the last row. Key generation
// also waits until most of the matrix has been hashed.
module pqs_saber_kernel
  import pqs_job_pkg::*;
  import pqs_kernel_pkg::*;
  import pqs_saber_pkg::*;
  import pqs_saber_program_pkg::*;
#(
    parameter int unsigned MULTIPLIERS = 1,
    parameter int unsigned UNITS = 64,
    parameter int unsigned DATAPATH = 64
) (
    input  logic         clk_i,
    input  to_kernel_t   platform_i,
    output from_kernel_t platform_o
);

  if (!(MULTIPLIERS inside {[1 : 4]} && UNITS inside {64, 128, 256} && DATAPATH inside {64, 256}))
  begin : g_bad_parameters
    $error("MULTIPLIERS must be 1 to 4, UNITS 64, 128 or 256, and DATAPATH 64 or 256");
  end

  localparam span_t [127:0] Spans = span_table();
  localparam int unsigned Widths[4] = '{
      $bits(store_op_t), $bits(hash_op_t), $bits(send_op_t), $bits(multiply_e)
  };

  // The byte store's readers, in order of priority. The multiplier has two.
  localparam int unsigned ReadMultiply = 0, ReadStore = 2, ReadHash = 3, ReadSend = 4;

  command_t cmd;
  jobs_t job_q;
  level_e level_q;
  logic clear;

  assign cmd = platform_i.command;
  assign clear = !platform_i.run;
  assign platform_o.legal = cmd.op[1:0] != '0 && cmd.set_code[1:0] != '0 &&
      {cmd[127:16], cmd.set_code[7:2], cmd.op[7:2]} == '0;

  always_ff @(posedge clk_i) begin
    if (platform_i.wipe.active) {job_q, level_q} <= '0;
    else if (platform_i.start) begin
      job_q   <= cmd.op[1:0] == 2'(OpKeygen) ? Keygen :
                 cmd.op[1:0] == 2'(OpEncaps) ? Encaps : Decaps;
      level_q <= level_e'({&cmd.set_code[1:0], !cmd.set_code[0]});
    end
  end

  // The program has no loops.
  line_t line;
  ops_t next_ops, ops;
  logic [3:0] op_valid, op_done;
  logic [9:0] unused;

  assign next_ops = '{
          store: '{line.packs, line.code, |(line.compares & job_q), |(line.last & job_q), line.place},
          hash: '{line.mode, line.more, line.place, line.result},
          send: '{|(line.last & job_q), line.place},
          multiply: line.product
      };

  pqs_sequencer #(
      .WIDTH  ($bits(line_t)),
      .LINES  ($bits(Program) / $bits(line_t)),
      .PROGRAM(Program),
      .ENGINES(4),
      .WIDTHS (Widths),
      .DEPTH  (16)
  ) u_sequencer (
      .clk_i,
      .run_i         (platform_i.run),
      .wipe_i        (platform_i.wipe),
      .entry_i       ('0),
      .line_o        (line),
      .steps_o       (unused[0]),
      .wanted_i      (|(line.jobs & job_q) ? 4'd1 << line.engine : '0),
      .instructions_i(next_ops),
      .waits_i       (1'b0),
      .jumps_i       (1'b0),
      .target_i      ('0),
      .in_loop_i     (1'b0),
      .closes_i      (1'b0),
      .across_i      (1'b0),
      .last_row_i    ('0),
      .last_column_i ('0),
      .row_o         (unused[2:1]),
      .column_o      (unused[4:3]),
      .last_turn_o   (unused[5]),
      .valid_o       (op_valid),
      .heads_o       (ops),
      .done_i        (op_done),
      .empty_o       (unused[9:6]),
      .finished_o    (platform_o.done)
  );

  // Bytes. The store engine writes first.
  /* verilator lint_off UNUSEDSIGNAL */
  logic [4:0] span_over, word_last;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [4:0] word_valid, word_ready;
  logic [1:0] multiply_reads;
  span_t [4:0] span;
  logic [4:0][63:0] word;
  logic store_write, hash_write, hash_span_done, seal, rejected;
  address_t store_address, hash_address;
  logic [63:0] store_word, hash_word;

  assign span[ReadStore] = Spans[{ops.store.place, level_q}];
  assign span[ReadHash]  = Spans[{ops.hash.place, level_q}];
  assign span[ReadSend]  = Spans[{ops.send.place, level_q}];

  pqs_byte_store #(
      .span_t  (span_t),
      .REGIONS (int'(RegionCells)),
      .BASES   (Bases),
      .GRAIN   (4),
      .CELLS   (Cells),
      .CHOSEN  (CellChosen),
      .KEY     (CellKey),
      .FALLBACK(CellZ),
      .READERS (5),
      .CHOOSERS(5'(1 << ReadHash)),
      .BUFFERED(1'b1),
      .WORDS   (DATAPATH == 256 ? 4 : 1)
  ) u_bytes (
      .clk_i,
      .clear_i   (clear),
      .wipe_i    (platform_i.wipe),
      .write_i   ({hash_write, store_write}),
      .address_i ({hash_address, store_address}),
      .data_i    ({hash_word, store_word}),
      .seal_i    (seal),
      .rejected_i(rejected),
      .active_i  ({op_valid[Send:Hash], op_valid[Store] && ops.store.compares, multiply_reads}),
      .span_i    (span),
      .over_o    (span_over),
      .done_i    ({op_done[Send], hash_span_done, op_done[Store], span_over[ReadMultiply+:2]}),
      .valid_o   (word_valid),
      .ready_i   (word_ready),
      .word_o    (word),
      .last_o    (word_last)
  );

  logic store_last, packing, packed_valid, packed_ready;
  logic unused_forward, unused_differs, unused_repeats, unused_stream;
  logic [63:0] packed_word;

  pqs_store_engine #(
      .span_t(span_t)
  ) u_store (
      .clk_i,
      .clear_i        (clear),
      .valid_i        (op_valid[Store]),
      .packs_i        (ops.store.packs),
      .compares_i     (ops.store.compares),
      .forwards_i     (1'b0),
      .last_i         (ops.store.last),
      .span_i         (span[ReadStore]),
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
      .write_ready_i  (1'b1),
      .forward_valid_o(unused_forward),
      .forward_ready_i(1'b0),
      .stored_valid_i (word_valid[ReadStore]),
      .stored_ready_o (word_ready[ReadStore]),
      .stored_i       (word[ReadStore]),
      .input_differs_o(unused_differs),
      .rejected_o     (rejected),
      .seal_o         (seal)
  );

  pqs_hash_engine #(
      .span_t(span_t)
  ) u_hash (
      .clk_i,
      .clear_i       (clear),
      .task_i        (hash_task_t'{mode: ops.hash.mode, more: ops.hash.more, default: '0}),
      .result_i      (Spans[{ops.hash.result, level_q}]),
      .done_o        (op_done[Hash]),
      .repeats_o     (unused_repeats),
      .word_valid_i  (word_valid[ReadHash]),
      .word_ready_o  (word_ready[ReadHash]),
      .word_i        (word[ReadHash]),
      .word_last_i   (word_last[ReadHash]),
      .span_done_o   (hash_span_done),
      .write_o       (hash_write),
      .write_ready_i (!store_write),
      .address_o     (hash_address),
      .data_o        (hash_word),
      .stream_valid_o(unused_stream),
      .stream_ready_i(1'b0),
      .stream_stop_i (1'b0),
      .enough_i      (1'b0),
      .too_few_i     (1'b0),
      .request_o     (platform_o.hash),
      .response_i    (platform_i.hash)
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
      .wipe_i      (platform_i.wipe),
      .level_i     (level_q),
      .op_valid_i  (op_valid[Multiply]),
      .op_i        (ops.multiply),
      .op_done_o   (op_done[Multiply]),
      .span_valid_o(multiply_reads),
      .span_o      (span[ReadMultiply+:2]),
      .span_done_i (span_over[ReadMultiply+:2]),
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
      .active_i    (packing),
      .level_i     (level_q),
      .code_i      (ops.store.code),
      .full_i      (block_full),
      .free_o      (block_free),
      .low_i       (low),
      .high_i      (high),
      .word_valid_o(packed_valid),
      .word_ready_i(packed_ready),
      .word_o      (packed_word)
  );

  // The send engine is just its reader. A bad key does not shorten the job; its output is dropped.
  assign word_ready[ReadSend] = platform_i.out_ready;
  assign op_done[Send] = word_valid[ReadSend] && word_ready[ReadSend] && word_last[ReadSend];

  assign platform_o.result    = bad_key ? StatusBadPrivateKey : StatusOk;
  assign platform_o.in_keep   = 8'hFF;
  assign platform_o.in_last   = ops.store.last && store_last;
  assign platform_o.out_valid = word_valid[ReadSend] && !bad_key;
  assign platform_o.out_data  = word[ReadSend];
  assign platform_o.out_keep  = 8'hFF;
  assign platform_o.out_last  = ops.send.last && word_last[ReadSend];

endmodule
