// z = pick ? b : a on Boolean shares, one cycle later. The choice is in shares too.
module pqs_mask_select #(
    parameter int unsigned WIDTH = 1
) (
    input  logic                  clk_i,
    input  logic [1:0]            pick_i,
    input  logic [1:0][WIDTH-1:0] a_i,
    input  logic [1:0][WIDTH-1:0] b_i,
    input  logic [2*WIDTH-1:0]    random_i,
    output logic [1:0][WIDTH-1:0] z_o
);

  pqs_mask_and #(WIDTH) u_and (
      .clk_i,
      .a_i({{WIDTH{pick_i[1]}}, {WIDTH{pick_i[0]}}}),
      .b_i(a_i ^ b_i),
      .c_i(a_i),
      .random_i,
      .z_o
  );

endmodule
