// From arithmetic shares, whose sum modulo Q is the value, to Boolean ones, whose XOR is. Each share
// is below Q. The latency is 2 Bits - 1 cycles.
module pqs_mask_a2b #(
    parameter int unsigned Q = 3329,
    localparam int unsigned Bits = $clog2(Q)
) (
    input  logic                 clk_i,
    input  logic [1:0][Bits-1:0] a_i,
    input  logic [4*Bits-3:0]    random_i,
    output logic [1:0][Bits-1:0] z_o
);

  pqs_mask_add_mod #(Q) u_add (.clk_i, .a_i({a_i[1], Bits'(0)}), .b_i(a_i[0]), .random_i, .z_o);

endmodule
