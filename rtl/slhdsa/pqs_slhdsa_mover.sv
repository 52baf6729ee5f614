// Carries out the program's moves, one a cycle, between the ports, the RAM and the hash.
//
// A move reads the RAM as it is taken, and then waits in move_q until its source and its sinks are
// ready. The hash's results have the RAM's write port and the output first. The context and the
// message are joined at any byte boundary on their way to the hash.
module pqs_slhdsa_mover
  import pqs_job_pkg::*;
  import pqs_kernel_pkg::*;
  import pqs_slhdsa_pkg::*;
#(
    parameter int unsigned DEPTH = 512
) (
    input  logic        clk_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  to_kernel_t  platform_i,
    /* verilator lint_on UNUSEDSIGNAL */
    // The program.
    input  logic        issue_i,       // only with ready_o
    input  move_t       move_i,
    output logic        ready_o,
    output logic        empty_o,
    input  logic [15:0] header_i,
    output logic [1:0]  word_o,        // of address_i and of result_i
    input  logic [63:0] address_i,
    output digit_t      bit_o,
    output logic [2:0]  matches_o,     // words compared, 0 if any differed; a cycle after empty_o
    // The hash.
    output word_t       hash_o,
    input  logic        hash_ready_i,
    input  result_t     result_i,
    // The shell.
    output logic        in_ready_o,
    output logic [7:0]  in_keep_o,
    output logic        in_last_o,
    output logic        out_valid_o,
    output logic [63:0] out_data_o,
    output logic        out_last_o
);

  move_t move_q;
  logic valid_q, draining, sinks_ready, goes, moves;
  logic [63:0] stored;
  logic [2:0] unused;

  assign draining    = result_i.store || result_i.emit;
  assign sinks_ready = (!move_q.to_hash || hash_ready_i) &&
      !((move_q.to_ram || move_q.to_port) && draining);
  assign goes        = valid_q && sinks_ready && (!move_q.from_port || platform_i.in_valid);
  assign moves       = goes && (!move_q.to_port || platform_i.out_ready);
  assign ready_o     = !valid_q || moves;
  assign empty_o     = !valid_q;
  assign {unused[2], word_o} = move_q.word;

  always_ff @(posedge clk_i) begin
    if (!platform_i.run) {valid_q, move_q} <= '0;
    else if (ready_o) {valid_q, move_q} <= {issue_i, move_i};
  end

  assign in_ready_o = valid_q && move_q.from_port && sinks_ready;
  assign in_keep_o  = tail_keep(move_q.bytes);
  assign in_last_o  = move_q.last;

  // Outside a message the joiner is empty, and passes whole words on as they are.
  logic [63:0] given, joined, word;
  logic [2:0] held;
  logic whole;

  assign given = (move_q.from_port ? platform_i.in_data : '0) |
      (move_q.from_header ? 64'(header_i) : '0) | (move_q.from_pad ? 64'h1F : '0);
  assign word = joined | (move_q.from_ram ? stored : '0) | (move_q.from_address ? address_i : '0);

  pqs_joiner u_joiner (
      .clk_i,
      .clear_i    (!platform_i.run || (goes && move_q.from_pad)),
      .in_valid_i (goes),
      .in_ready_o (unused[0]),
      .in_data_i  (given),
      .in_count_i ({move_q.bytes == '0, move_q.bytes}),
      .in_last_i  (1'b0),
      .out_valid_o(whole),
      .out_ready_i(1'b1),
      .out_data_o (joined),
      .out_last_o (unused[1]),
      .out_count_o(held)
  );

  assign hash_o = '{valid: whole && move_q.to_hash, last: move_q.from_pad, bytes: held, data: word};

  assign out_valid_o = result_i.emit || (goes && move_q.to_port);
  assign out_data_o  = draining ? result_i.data : word;
  assign out_last_o  = !draining && move_q.last;

  assign bit_o.valid = valid_q && move_q.to_field;
  assign bit_o.field = move_q.field;
  assign bit_o.value = stored[{move_q.place[5:3], ~move_q.place[2:0]}];

  logic compared_q, differs;
  logic [2:0] words_q;

  assign matches_o = differs ? '0 : words_q;

  always_ff @(posedge clk_i) begin
    if (!platform_i.run) {compared_q, words_q} <= '0;
    else {compared_q, words_q} <= {valid_q && move_q.to_compare, words_q + 3'(compared_q)};
  end

  pqs_equal u_equal (
      .clk_i,
      .clear_i  (!platform_i.run),
      .valid_i  (valid_q && move_q.to_compare),
      .a_i      (stored),
      .b_i      (result_i.data),
      .differs_o(differs)
  );

  // With no job, out_data_o is zero, which is what the wipe writes.
  pqs_wiped_ram #(
      .WIDTH(64),
      .DEPTH(DEPTH)
  ) u_ram (
      .clk_i,
      .wipe_i (platform_i.wipe),
      .we_i   (result_i.store || (goes && move_q.to_ram)),
      .waddr_i(result_i.store ? result_i.address : {move_q.slot, word_o}),
      .wdata_i(out_data_o),
      .re_i   (issue_i && move_i.from_ram),
      .raddr_i({move_i.slot, 2'd0} | 9'(move_i.word)),
      .rdata_o(stored)
  );

endmodule
