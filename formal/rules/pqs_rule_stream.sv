// The handshake: what is on offer stays, unchanged, until it is taken or the stream is cleared.
//
// It is asserted of the design's outputs and, with ASSUME, assumed of its inputs.
module pqs_rule_stream #(
    parameter int unsigned WIDTH = 1,
    parameter bit ASSUME = 1'b0
) (
    input logic             clk_i,
    input logic             clear_i,
    input logic             valid_i,
    input logic             ready_i,
    input logic [WIDTH-1:0] data_i
);

  logic waits_q = 1'b0;
  logic [WIDTH-1:0] data_q;
  logic holds;

  assign holds = !waits_q || clear_i || (valid_i && data_i == data_q);

  always @(posedge clk_i) begin
    {waits_q, data_q} <= {valid_i && !ready_i && !clear_i, data_i};
    if (ASSUME) assume (holds);
    else begin
      Holds : assert (holds);
      TakenLate : cover (waits_q && ready_i && !clear_i);
    end
  end

endmodule
