// The reduction on every input, and the divider on every value that a level of Decode can give it.
module reduction_bench
  import pqs_sntrup_pkg::*;
(
    input logic clk_i,
    input logic rst_ni
);

  localparam int Latency = 5;

  int reduced, levels, value, greatest, modulus, bound, error, rebuilt;
  level_t level;
  logic [12:0] residue;
  digit_t quotient, remainder;

  // A pair's value is a digit of the next level with the pair's bytes below it.
  function automatic int greatest_of(int unsigned range);
    return int'(rest_of(range) << 8 * bytes_over(range)) - 1;
  endfunction

  assign level = LevelTable[5'(levels)];
  assign modulus = int'(level.modulus);
  assign bound = !level.odd && level.last_modulus > level.modulus ? 32'(level.last_modulus) :
      modulus;
  assign greatest = levels / 2 == Levels - 1 ? 65535 : greatest_of(modulus * bound);
  assign error = int'(27'(reduced - 2)) - int'(residue);
  assign rebuilt = int'(quotient) * modulus + int'(remainder);

  pqs_sntrup_reduce u_reduce (
      .clk_i,
      .clear_i  (!rst_ni),
      .value_i  (27'(reduced)),
      .residue_o(residue)
  );

  pqs_sntrup_divider u_divider (
      .clk_i,
      .clear_i     (!rst_ni),
      .modulus_i   (level.modulus),
      .reciprocal_i(reciprocal_of(level.modulus)),
      .value_i     (27'(value)),
      .quotient_o  (quotient),
      .remainder_o (remainder)
  );

  always_ff @(posedge clk_i) begin
    if (!rst_ni) {reduced, levels, value} <= '0;
    else begin
      reduced <= reduced + 1;
      value   <= value + 1;
      if (value == greatest + Latency) {levels, value} <= {levels + 32'sd1, 32'sd0};
      if (reduced >= 2 && (error % int'(Q) != 0 || residue >= 13'(Q + 2048)))
        $fatal(1, "%0d reduces to %0d", 27'(reduced - 2), residue);
      if (value >= Latency && (int'(remainder) >= modulus || rebuilt != value - Latency))
        $fatal(1, "%0d / %0d is %0d", value - Latency, modulus, quotient);
      if (levels == 2 * Levels) begin
        $display("checked %0d %0d", reduced, levels);
        $finish;
      end
    end
  end

endmodule
