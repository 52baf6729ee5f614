// Runs through the program, a line a cycle, and keeps one queue of instructions for each engine.
//
// Bit n of valid_o and done_i is engine n of engine_e. An instruction stays on its output until
// done_i. finished_o says that the program is through and all queues are empty. A wipe flushes the
// queues with a constant, which the engines ignore.
module pqs_saber_control
  import pqs_saber_pkg::*;
  import pqs_saber_program_pkg::*;
(
    input  logic       clk_i,
    input  logic       run_i,
    input  logic       wipe_write_i,
    input  jobs_t      job_i,
    output logic [3:0] valid_o,
    input  logic [3:0] done_i,
    output store_op_t  store_o,
    output hash_op_t   hash_o,
    output send_op_t   send_o,
    output multiply_e  multiply_o,
    output logic       finished_o
);

  localparam int unsigned Width = $bits(hash_op_t);

  logic [5:0] pc_q;
  logic [3:0] full, empty;
  logic ended, counts;
  line_t line;
  logic [3:0][Width-1:0] ops;
  /* verilator lint_off UNUSEDSIGNAL */
  logic [3:0][Width-1:0] heads;
  /* verilator lint_on UNUSEDSIGNAL */

  assign ended      = 32'(pc_q) >= Lines;
  assign line       = ended ? '0 : Program[pc_q];
  assign counts     = run_i && |(line.jobs & job_i);
  assign finished_o = ended && &empty;

  always_ff @(posedge clk_i) begin
    if (!run_i) pc_q <= '0;
    else if (!ended && !(counts && full[line.engine])) pc_q <= pc_q + 6'd1;
  end

  logic last, compares;
  assign last = |(line.last & job_i);
  assign compares = |(line.compares & job_i);
  assign ops[Store] = Width'(store_op_t'{line.packs, line.code, compares, last, line.place});
  assign ops[Hash] = hash_op_t'{line.mode, line.more, line.place, line.result};
  assign ops[Send] = Width'(send_op_t'{last, line.place});
  assign ops[Multiply] = Width'(line.product);

  assign store_o    = heads[Store][$bits(store_op_t)-1:0];
  assign hash_o     = heads[Hash];
  assign send_o     = heads[Send][$bits(send_op_t)-1:0];
  assign multiply_o = multiply_e'(heads[Multiply][$bits(multiply_e)-1:0]);

  for (genvar i = 0; i < 4; i++) begin : g_engine
    pqs_queue #(
        .WIDTH(Width),
        .DEPTH(16)
    ) u_queue (
        .clk_i,
        .clear_i(!run_i && !wipe_write_i),
        .push_i (((counts && line.engine == engine_e'(i)) || wipe_write_i) && !full[i]),
        .data_i (ops[i]),
        .full_o (full[i]),
        .valid_o(valid_o[i]),
        .data_o (heads[i]),
        .pop_i  (done_i[i] || wipe_write_i),
        .empty_o(empty[i])
    );
  end

endmodule
