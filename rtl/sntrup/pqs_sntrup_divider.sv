// Divides by one of the decoder's moduli, in a pipeline of five cycles.
//
// A product with the reciprocal gives the quotient or one less, and one subtraction mends that. For
// that product to fit one DSP, a modulus under 2^11 takes values under 2^25 * 0.9, and a greater
// one under 2^27. The modulus and its reciprocal must stay while a value is inside.
module pqs_sntrup_divider
  import pqs_sntrup_pkg::*;
(
    input  logic        clk_i,
    input  logic        clear_i,
    input  digit_t      modulus_i,
    input  logic [16:0] reciprocal_i,  // reciprocal_of(modulus_i)
    input  logic [26:0] value_i,
    output digit_t      quotient_o,
    output digit_t      remainder_o
);

  logic [23:0] high_q;
  logic [37:0] estimate_q;
  logic [14:0] low_q[3], multiple_q, remainder_q;
  digit_t quotient_q[2];
  logic one_more;

  assign one_more = remainder_q >= 15'(modulus_i);

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {high_q, estimate_q, multiple_q, remainder_q, quotient_o, remainder_o} <= '0;
      low_q      <= '{default: '0};
      quotient_q <= '{default: '0};
    end else begin
      high_q      <= modulus_i < 14'(2 ** 11) ? value_i[24:1] : 24'(value_i[26:4]);
      low_q       <= '{value_i[14:0], low_q[0], low_q[1]};
      estimate_q  <= 38'(high_q) * 38'(reciprocal_i);
      quotient_q  <= '{14'(estimate_q >> 24), quotient_q[0]};
      multiple_q  <= 15'(estimate_q >> 24) * 15'(modulus_i);
      remainder_q <= low_q[2] - multiple_q;
      quotient_o  <= quotient_q[1] + 14'(one_more);
      remainder_o <= 14'(one_more ? remainder_q - 15'(modulus_i) : remainder_q);
    end
  end

endmodule
