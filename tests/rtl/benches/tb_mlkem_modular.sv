// Reduction, addition, subtraction and halving against the % operator. +stride=1 tries every input.
module tb_mlkem_modular
  import pqs_mlkem_math_pkg::*;
(
    input logic clk_i,
    input logic rst_ni
);

  int unsigned stride, n, checked;
  logic [26:0] products[3];
  coef_t residue;

  initial if ($value$plusargs("stride=%d", stride) == 0) stride = 1;

  pqs_mlkem_reduce u_reduce (
      .clk_i,
      .clear_i  (!rst_ni),
      .product_i(27'(n)),
      .residue_o(residue)
  );

  always_ff @(posedge clk_i) begin
    automatic int unsigned a = checked / Q, b = checked % Q;
    automatic int wanted = (int'(signed'(products[2])) % int'(Q) + int'(Q)) % int'(Q);
    if (!rst_ni) {n, checked, products[0], products[1], products[2]} <= '0;
    else begin
      n        <= n + stride;
      checked  <= checked + 1;
      products <= '{27'(n), products[0], products[1]};
      if (int'(residue) != wanted) $fatal(1, "reduce(%0d) = %0d", signed'(products[2]), residue);
      if (a < Q && 32'(add_mod(12'(a), 12'(b))) != (a + b) % Q) $fatal(1, "%0d + %0d", a, b);
      if (a < Q && 32'(sub_mod(12'(a), 12'(b))) != (a + Q - b) % Q) $fatal(1, "%0d - %0d", a, b);
      if (checked < Q && 32'(add_mod(12'(b), 12'(Q))) != b) $fatal(1, "%0d + q", b);
      if (checked < 2 * Q && 32'(halve(13'(checked))) != checked * 1665 % Q)
        $fatal(1, "%0d / 2", checked);
      if (checked < 4096 && too_large(12'(checked)) != (checked >= Q))
        $fatal(1, "%0d >= q", checked);
      if (n >= 2 ** 27 + 3 * stride) begin
        $display("checked %0d", checked);
        $finish;
      end
    end
  end

endmodule
