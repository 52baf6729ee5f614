// z = a + b modulo Q, where a and z are in Boolean shares and b belongs with share 0: it is public, a
// mask, or an arithmetic share. Both operands are below Q. The latency is 2 Bits - 1 cycles.
module pqs_mask_add_mod #(
    parameter int unsigned Q = 3329,  // at least 3
    localparam int unsigned Bits = $clog2(Q)
) (
    input  logic                 clk_i,
    input  logic [1:0][Bits-1:0] a_i,
    input  logic [Bits-1:0]      b_i,
    input  logic [4*Bits-3:0]    random_i,
    output logic [1:0][Bits-1:0] z_o
);

  // The top bit of a + b - Q is its sign, and a negative sum gets Q back.
  logic [1:0][Bits:0] less;

  pqs_mask_add #(Bits + 1) u_subtract (
      .clk_i,
      .a_i     ({1'b0, a_i[1], 1'b0, a_i[0]}),
      .b_i     ({(Bits + 1)'(0), {1'b0, b_i} - (Bits + 1)'(Q)}),
      .random_i(random_i[2*Bits-1:0]),
      .z_o     (less)
  );

  pqs_mask_add #(Bits) u_restore (
      .clk_i,
      .a_i     ({less[1][Bits-1:0], less[0][Bits-1:0]}),
      .b_i     ({{Bits{less[1][Bits]}} & Bits'(Q), {Bits{less[0][Bits]}} & Bits'(Q)}),
      .random_i(random_i[4*Bits-3:2*Bits]),
      .z_o
  );

endmodule
