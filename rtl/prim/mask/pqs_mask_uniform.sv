// A mask below Q in every cycle, one cycle after its random bits: floor(random_i * Q / 2^Source).
// No value's probability is further than 2^-Source from 1 / Q.
module pqs_mask_uniform #(
    parameter int unsigned Q = 3329,
    localparam int unsigned Bits = $clog2(Q),
    localparam int unsigned Source = Bits + 20
) (
    input  logic              clk_i,
    input  logic [Source-1:0] random_i,
    output logic [Bits-1:0]   uniform_o
);

  // By shifts, since a product would take DSPs. Q is Plus - Minus, in the fewest signed digits.
  localparam int unsigned Plus = (3 * Q & ~Q) >> 1, Minus = Plus - Q;

  logic [Source+Bits-1:0] product;

  always_comb begin
    product = '0;
    for (int n = 0; n <= Bits; n++) begin
      if (Plus[n]) product += (Source + Bits)'(random_i) << n;
      if (Minus[n]) product -= (Source + Bits)'(random_i) << n;
    end
  end

  always_ff @(posedge clk_i) uniform_o <= product[Source+:Bits];

endmodule
