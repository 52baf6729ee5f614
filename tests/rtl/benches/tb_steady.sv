// A value that changes once, in the cycle +change, under a rule that holds it steady from cycle 4.
module tb_steady (
    input logic clk_i,
    input logic rst_ni
);

  int cycle, change;

  initial if ($value$plusargs("change=%d", change) == 0) $fatal(1, "no +change");

  pqs_assert_steady Rule (.clk_i, .when_i(rst_ni && cycle > 3), .value_i(cycle >= change));

  always_ff @(posedge clk_i) begin
    cycle <= rst_ni ? cycle + 1 : 0;
    if (rst_ni && cycle == 8) $finish;
  end

endmodule
