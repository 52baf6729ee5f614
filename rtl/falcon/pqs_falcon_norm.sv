// Adds up squares, eight a cycle, and compares the sum with the bound. short_o follows by 5 cycles.
//
// No square is over 6,144^2 for s1 or 2,047^2 for s2, and 1,024 of each come to under 2^36. So the
// sum cannot overflow, whatever the signature.
module pqs_falcon_norm
  import pqs_falcon_pkg::*;
(
    input  logic                   clk_i,
    input  logic                   clear_i,
    input  logic                   big_i,
    input  logic                   valid_i,
    input  logic [Lanes-1:0][25:0] squares_i,
    output logic                   short_o
);

  logic [3:0][26:0] twos_q;
  logic [1:0][27:0] fours_q;
  logic [28:0] eight_q;
  logic [35:0] norm_q;

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < 4; i++) begin
      if (clear_i || !valid_i) twos_q[i] <= '0;
      else twos_q[i] <= 27'(squares_i[2*i]) + 27'(squares_i[2*i+1]);
    end
    if (clear_i) {fours_q, eight_q, norm_q, short_o} <= '0;
    else begin
      for (int i = 0; i < 2; i++) fours_q[i] <= 28'(twos_q[2*i]) + 28'(twos_q[2*i+1]);
      eight_q <= 29'(fours_q[0]) + 29'(fours_q[1]);
      norm_q  <= norm_q + 36'(eight_q);
      short_o <= norm_q <= 36'(norm_bound(big_i));
    end
  end

endmodule
