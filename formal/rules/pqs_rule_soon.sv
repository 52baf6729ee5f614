// A bound on waiting: waits_i is never high in more than CYCLES cycles in a row.
module pqs_rule_soon #(
    parameter int unsigned CYCLES = 1
) (
    input logic clk_i,
    input logic waits_i
);

  logic [CYCLES-1:0] waited_q = '0;

  always @(posedge clk_i) begin
    waited_q <= CYCLES'({waited_q, waits_i});
    Ends : assert (!(waits_i && &waited_q));
  end

endmodule
