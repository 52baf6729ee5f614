// The decoder's threshold, max(52, floor(15.2588 + 0.005265 * S)), for a syndrome of S ones.
//
// It counts the ones in the words that come after clear_i, and threshold_o follows the last by four
// cycles. No count exceeds 103, so 127 stands for any threshold above it.
module pqs_bike_threshold (
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        valid_i,
    input  logic [63:0] word_i,
    output logic [6:0]  threshold_o
);

  // In units of 2^-22. These give the formula's value for every S up to R.
  localparam logic [29:0] Slope = 30'd22083, Offset = 30'd64000256;

  logic [3:0][4:0] ones_q;
  logic [14:0] weight_q;
  logic [7:0] line_q;

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < 4; i++)
      ones_q[i] <= clear_i || !valid_i ? '0 : 5'($countones(word_i[16*i+:16]));
    if (clear_i) {weight_q, line_q, threshold_o} <= '0;
    else begin
      weight_q    <= weight_q + 15'(ones_q[0]) + 15'(ones_q[1]) + 15'(ones_q[2]) + 15'(ones_q[3]);
      line_q      <= 8'(30'(weight_q) * Slope + Offset >> 22);
      threshold_o <= line_q < 8'd52 ? 7'd52 : line_q[7] ? 7'd127 : line_q[6:0];
    end
  end

endmodule
