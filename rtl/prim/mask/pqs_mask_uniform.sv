// A mask below Q in every cycle, one cycle after its random bits: floor(random_i * Q / 2^SOURCE).
// No value's probability is further than 2^-SOURCE from 1 / Q.
module pqs_mask_uniform #(
    parameter int unsigned Q = 3329,
    parameter int unsigned SOURCE = 32,
    localparam int unsigned Bits = $clog2(Q)
) (
    input  logic              clk_i,
    input  logic [SOURCE-1:0] random_i,
    output logic [Bits-1:0]   uniform_o
);

  // By shifts, since a product would take DSPs.
  logic [SOURCE+Bits-1:0] product;

  always_comb begin
    product = '0;
    for (int n = 0; n <= Bits; n++) if (Q[n]) product += (SOURCE + Bits)'(random_i) << n;
  end

  always_ff @(posedge clk_i) uniform_o <= product[SOURCE+:Bits];

endmodule
