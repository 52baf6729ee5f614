// A lane against the % operator, and against its bound: 2^17 values of v with 256 of w each, which
// are the largest that keep the product under 2^32, and random ones.
module lane_bench
  import pqs_falcon_pkg::*;
(
    input logic clk_i,
    input logic rst_ni
);

  localparam int Count = 1 << 25;

  int n;
  value_t u, v, w, sum, difference;
  longint us[5], products[5];

  pqs_falcon_lane u_lane (
      .clk_i,
      .clear_i     (!rst_ni),
      .u_i         (u),
      .drop_i      (1'b0),
      .v_i         (v),
      .w_i         (w),
      .v_o         (),
      .product_o   (),
      .mute_i      (1'b0),
      .reduced_o   (),
      .accumulate_i(1'b0),
      .sum_o       (sum),
      .difference_o(difference)
  );

  always_ff @(posedge clk_i) begin
    automatic longint added = longint'(sum) - us[4];
    automatic longint size = products[4] < 0 ? -products[4] : products[4];
    automatic longint most = 6147 + ((size + (1 << 23)) >> 24);  // rounded to the nearest
    n <= rst_ni ? n + 1 : 0;
    u <= value_t'(int'($urandom) % 70000);
    v <= value_t'(signed'(n[24:8]));
    w <= n[7:0] == 0 ? 18'sd65535 : n[7:0] == 1 ? -18'sd65535 : value_t'(int'($urandom) % 65536);
    us <= '{longint'(u), us[0], us[1], us[2], us[3]};
    products <= '{longint'(v) * longint'(w), products[0], products[1], products[2], products[3]};
    if (rst_ni && n > 5) begin
      if ((added - 9 * products[4]) % longint'(Q) != 0) $fatal(1, "%0d: %0d", products[4], added);
      if (longint'(difference) != us[4] - added) $fatal(1, "%0d: the difference", products[4]);
      if (added > most || added < -most) $fatal(1, "%0d: %0d is too large", products[4], added);
      if (n == Count + 5) begin
        $display("checked %0d", Count);
        $finish;
      end
    end
  end

endmodule
