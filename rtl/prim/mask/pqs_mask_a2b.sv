// From arithmetic shares, whose sum is the value, to Boolean ones, whose XOR is. The other ports are
// those of pqs_mask_add_mod.
module pqs_mask_a2b #(
    parameter int unsigned WIDTH  = 13,
    parameter int unsigned RESULT = WIDTH - 1
) (
    input  logic                        clk_i,
    input  logic [1:0][WIDTH-1:0]       a_i,
    input  logic [RESULT-1:0]           if_negative_i,
    input  logic [RESULT-1:0]           otherwise_i,
    input  logic [2*(WIDTH+RESULT)-5:0] random_i,
    output logic [1:0][WIDTH-1:0]       sum_o,
    output logic [1:0][RESULT-1:0]      z_o
);

  pqs_mask_add_mod #(WIDTH, RESULT) u_add (.*, .a_i({a_i[1], WIDTH'(0)}), .b_i(a_i[0]));

endmodule
