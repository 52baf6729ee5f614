// A signed 27-bit product modulo q, without a multiplier. Latency 3, one a cycle.
//
// Four folds each replace up to five high bits by their value modulo q, from a table. A five-input
// table bit and the adder bit that it feeds share one six-input LUT, so a fold costs no more than
// its addition. Each fold also takes in the carry of the one before, and the last leaves less than
// 2q.
module pqs_mlkem_reduce
  import pqs_mlkem_math_pkg::*;
(
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic [26:0] product_i,
    output coef_t       residue_o
);

  // The table for five bits that weigh 2^e4 ... 2^e0. Bit 26 is the sign.
  function automatic coef_t [31:0] fold_table(int unsigned e4, int unsigned e3, int unsigned e2,
                                              int unsigned e1, int unsigned e0);
    int unsigned exponents[5] = '{e0, e1, e2, e3, e4};
    coef_t [31:0] entries = '0;
    for (int index = 0; index < 32; index++) begin
      int unsigned sum = 0;
      for (int i = 0; i < 5; i++) begin
        if (index[i]) sum += exponents[i] == 26 ? Q - power(2, 26) : power(2, exponents[i]);
      end
      entries[index] = coef_t'(sum % Q);
    end
    return entries;
  endfunction

  localparam coef_t [31:0] First = fold_table(16, 15, 14, 13, 12);
  localparam coef_t [31:0] Second = fold_table(20, 19, 18, 17, 12);
  localparam coef_t [31:0] Third = fold_table(24, 23, 22, 21, 12);
  localparam coef_t [31:0] Fourth = fold_table(0, 26, 25, 12, 11);

  logic [12:0] first_q, second, third_q, fourth;
  logic [26:17] high_q;
  logic [26:25] top_q;

  assign second = 13'(first_q[11:0]) + 13'(Second[{high_q[20:17], first_q[12]}]);
  assign fourth = 13'(third_q[10:0]) + 13'(Fourth[{1'b0, top_q, third_q[12:11]}]);

  always_ff @(posedge clk_i) begin
    if (clear_i) {first_q, high_q, third_q, top_q, residue_o} <= '0;
    else begin
      first_q   <= 13'(product_i[11:0]) + 13'(First[product_i[16:12]]);
      high_q    <= product_i[26:17];
      third_q   <= 13'(second[11:0]) + 13'(Third[{high_q[24:21], second[12]}]);
      top_q     <= high_q[26:25];
      residue_o <= reduce_once(fourth);
    end
  end

endmodule
