// A signed sum on Boolean shares, and that sum plus one of two public constants, chosen by its sign.
// To add modulo q, subtract q from b_i and give q as if_negative_i.
//
// b_i belongs with share 0: it is public, a mask, or an arithmetic share. sum_o has a latency of
// WIDTH - 1 cycles, and the constants count in that cycle. z_o follows RESULT - 1 cycles later.
module pqs_mask_add_mod #(
    parameter int unsigned WIDTH  = 13,
    parameter int unsigned RESULT = WIDTH - 1  // 2 to WIDTH
) (
    input  logic                        clk_i,
    input  logic [1:0][WIDTH-1:0]       a_i,
    input  logic [WIDTH-1:0]            b_i,
    input  logic [RESULT-1:0]           if_negative_i,
    input  logic [RESULT-1:0]           otherwise_i,
    input  logic [2*(WIDTH+RESULT)-5:0] random_i,
    output logic [1:0][WIDTH-1:0]       sum_o,
    output logic [1:0][RESULT-1:0]      z_o
);

  logic [1:0][RESULT-1:0] constant;

  assign constant[0] = sum_o[0][WIDTH-1] ? if_negative_i : otherwise_i;
  assign constant[1] = sum_o[1][WIDTH-1] ? if_negative_i ^ otherwise_i : '0;

  pqs_mask_add #(WIDTH) u_sum (
      .clk_i,
      .a_i,
      .b_i     ({WIDTH'(0), b_i}),
      .random_i(random_i[0+:2*WIDTH-2]),
      .z_o     (sum_o)
  );

  pqs_mask_add #(RESULT) u_correct (
      .clk_i,
      .a_i     ({sum_o[1][RESULT-1:0], sum_o[0][RESULT-1:0]}),
      .b_i     (constant),
      .random_i(random_i[2*WIDTH-2+:2*RESULT-2]),
      .z_o
  );

endmodule
