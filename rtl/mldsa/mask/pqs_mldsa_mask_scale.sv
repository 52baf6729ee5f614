// One arithmetic share r, as high_o q + low_o = m r + offset_i with low_o below q. The latency is four
// cycles. m is 1, or with scales_i the number of values of HighBits: 44 for ML-DSA-44, and else 16.
module pqs_mldsa_mask_scale
  import pqs_mldsa_pkg::*;
(
    input  logic       clk_i,
    input  logic       scales_i,
    input  logic       level44_i,
    input  coef_t      offset_i,  // below q
    input  coef_t      share_i,
    output logic [5:0] high_o,
    output coef_t      low_o
);

  logic [28:0] most, rest, product_q, sum_q;
  logic [23:0] folded_q;  // below 2 q
  logic [5:0] high_q;
  logic over;

  assign most = !scales_i ? 29'(share_i) : level44_i ? 29'(share_i) << 5 : 29'(share_i) << 4;
  assign rest = scales_i && level44_i ? 29'(share_i) << 2 : '0;
  assign over = folded_q[23] || reaches_q(folded_q[22:0]);

  // 2^23 is 2^13 - 1 modulo q.
  always_ff @(posedge clk_i) begin
    product_q <= most + rest + (rest << 1);
    sum_q     <= product_q + 29'(offset_i);
    folded_q  <= 24'(sum_q[22:0]) + (24'(sum_q[28:23]) << 13) - 24'(sum_q[28:23]);
    high_q    <= sum_q[28:23];
    low_o     <= folded_q[22:0] - (over ? 23'(Q) : '0);
    high_o    <= high_q + 6'(over);
  end

endmodule
