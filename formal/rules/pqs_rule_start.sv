// A clear, or a reset, that is high in the first cycle and free after it.
module pqs_rule_start (
    input  logic clk_i,
    input  logic again_i,
    output logic clear_o
);

  logic first_q = 1'b1;

  assign clear_o = first_q || again_i;
  always @(posedge clk_i) first_q <= 1'b0;

endmodule
