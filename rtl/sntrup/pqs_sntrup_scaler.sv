// Divides values by one divisor modulo Q, and gives the quotients as digits.
//
// It first raises the divisor to the power Q - 2, in 192 cycles from starts_i, which stays high.
// From ready_o on it takes a value in every cycle, whose digit comes five cycles later.
module pqs_sntrup_scaler
  import pqs_sntrup_pkg::*;
(
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic [12:0] divisor_i,
    input  logic        starts_i,
    output logic        ready_o,
    input  logic [12:0] value_i,
    output digit_t      digit_o
);

  localparam logic [15:0] Exponent = 16'((Q - 2) << 4);  // the bits below its highest

  // Each bit of the exponent takes a square and a product, of eight cycles each.
  struct packed {
    logic [3:0] bits_done;
    logic       squared;
    logic [2:0] beat;
  } count_q;

  logic [12:0] power_q, factor_q, residue;
  logic [25:0] product_q, settled_q;

  assign ready_o = count_q.bits_done == 4'd12;
  assign digit_o = 14'(residue) + (residue > 13'(Half) ? 14'(Half - Q) : 14'(Half));

  always_ff @(posedge clk_i) begin
    if (clear_i) {count_q, power_q, factor_q, product_q, settled_q} <= '0;
    else begin
      if (starts_i && !ready_o) count_q <= count_q + 1'b1;
      if (!starts_i) power_q <= divisor_i;
      else if (&count_q.beat) power_q <= residue;
      if (ready_o) factor_q <= value_i;
      else if (!count_q.squared) factor_q <= power_q;
      else factor_q <= Exponent[~count_q.bits_done] ? divisor_i : 13'd1;
      product_q <= 26'(power_q) * 26'(factor_q);
      settled_q <= product_q;
    end
  end

  pqs_sntrup_reduce u_reduce (.clk_i, .clear_i, .value_i({1'b0, settled_q}), .residue_o(residue));

endmodule
