// pqs_bike_threshold gives the specification's threshold for every weight of a syndrome, which in
// whole numbers is max(52, floor((3,051,760 + 1,053 S) / 200,000)). That it counts the weight is not
// proved.
module prove_bike_threshold (
    input logic        clk_i, clear_i, valid_i,
    input logic [63:0] word_i
);

  logic [1:0] filled_q = '0;
  logic [1:0][14:0] weights_q;
  logic [6:0] threshold;
  logic [25:0] line, least;

  pqs_bike_threshold u_dut (.clk_i, .clear_i, .valid_i, .word_i, .threshold_o(threshold));

  assign line  = 26'd3_051_760 + 26'd1053 * 26'(weights_q[1]);
  assign least = 26'd200_000 * 26'(threshold);

  always @(posedge clk_i) begin
    filled_q  <= clear_i ? '0 : {filled_q[0], 1'b1};
    weights_q <= {weights_q[0], u_dut.weight_q};
    if (filled_q[1] && weights_q[1] <= 15'd24659) begin
      Least : assert (threshold >= 7'd52);
      NotAbove : assert (threshold == 7'd52 || least <= line);
      NotBelow : assert (threshold == 7'd127 || line < least + 26'd200_000);
      Rises : cover (threshold == 7'd53);
    end
  end

endmodule
