// An engine's pqs_queue, which the wipe overwrites too: what it holds shows how far signing has
// come.
//
// The instruction on data_i must be constant from the wipe's second cycle.
module pqs_mldsa_queue #(
    parameter int unsigned WIDTH = 8
) (
    input  logic             clk_i,
    input  logic             flush_i,  // the cycle before a wipe
    input  logic             wipe_i,
    input  logic             run_i,
    input  logic             push_i,
    input  logic [WIDTH-1:0] data_i,
    output logic             full_o,
    output logic             valid_o,
    output logic [WIDTH-1:0] data_o,
    input  logic             pop_i,
    output logic             empty_o
);

  logic valid;
  assign valid_o = valid && run_i;

  pqs_queue #(
      .WIDTH(WIDTH),
      .DEPTH(32)
  ) u_queue (
      .clk_i,
      .clear_i(flush_i || !(run_i || wipe_i)),
      .push_i (push_i || wipe_i),
      .data_i,
      .full_o,
      .valid_o(valid),
      .data_o,
      .pop_i  (pop_i || wipe_i),
      .empty_o
  );

endmodule
