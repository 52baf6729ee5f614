// The constant factors of pqs_mldsa_arith, for LANES butterflies. They follow their address by one cycle.
//
// With zeta = 1753, butterfly j < 128 of a layer, and coefficient n:
//   Ntt     zeta^BitRev8(2^layer + j mod 2^layer), as in FIPS 204, Algorithm 41
//   Intt    zeta^-2m, where m is j with all but its top `layer` bits cleared
//   Finish  zeta^-n / 256, and 2^26 to make up for the product that came before
module pqs_mldsa_twiddles
  import pqs_mldsa_pkg::*;
  import pqs_mldsa_isa_pkg::*;
#(
    parameter int unsigned LANES = 2,
    localparam int unsigned Bits = 8 - $clog2(LANES)
) (
    input  logic              clk_i,
    input  logic              clear_i,
    input  arith_e            op_i,
    input  logic [2:0]        layer_i,
    input  logic [Bits-1:0]   step_i,
    output coef_t [LANES-1:0] factors_o
);

  localparam int unsigned LaneBits = $clog2(LANES);
  localparam int unsigned Words = 2 ** Bits;

  function automatic coef_t zeta_power(int unsigned exponent);
    coef_t result = One, square = 23'd1753;
    for (int b = 0; b < 9; b++) begin
      if (exponent[b]) result = times(result, square);
      square = times(square, square);
    end
    return result;
  endfunction

  function automatic coef_t forward_factor(logic [7:0] m);
    return zeta_power(32'({m[0], m[1], m[2], m[3], m[4], m[5], m[6], m[7]}));
  endfunction

  // `early` has the layers in which a word repeats its factors. `inverse` has one table for each number of
  // lane bits that count.
  coef_t [LANES-1:0] early[4], forward[Words], inverse[2*Words], finish[Words];

  for (genvar lane = 0; lane < LANES; lane++) begin : g_lane
    for (genvar n = 0; n < 4; n++) begin : g_early
      localparam coef_t Factor = forward_factor(8'(2 ** n + lane % 2 ** n));
      assign early[n][lane] = Factor;
    end
    for (genvar n = 0; n < Words; n++) begin : g_word
      localparam coef_t Forward = forward_factor(8'(LANES * n + lane));
      localparam coef_t Scale = times(zeta_power(512 - LANES * n - lane), 23'(2 ** 26 / 256));
      assign forward[n][lane] = Forward;
      assign finish[n][lane]  = Scale;
    end
    for (genvar n = 0; n < 2 * Words; n++) begin : g_inverse
      localparam int unsigned Cleared = LaneBits - n / (Words / 2) % (LaneBits + 1);
      localparam coef_t Factor = zeta_power(512 - 2 * (n % (Words / 2) * LANES + (lane >> Cleared << Cleared)));
      assign inverse[n][lane] = Factor;
    end
  end

  logic [Bits-1:0] lead, forward_addr;
  logic [Bits-2:0] top_bits;
  logic [1:0] kept;

  assign lead         = Bits'(8'd1 << layer_i >> LaneBits);
  assign forward_addr = lead | (step_i & Bits'(~(8'hFF << layer_i) >> LaneBits));
  assign top_bits     = step_i[Bits-2:0] & ~({(Bits - 1) {1'b1}} >> layer_i);
  assign kept         = layer_i < 3'(Bits) ? 2'd0 : 2'(layer_i - 3'(Bits - 1));

  always_ff @(posedge clk_i) begin
    if (clear_i) factors_o <= '0;
    else if (op_i == Finish) factors_o <= finish[step_i];
    else if (op_i == Intt) factors_o <= inverse[{kept, top_bits}];
    else factors_o <= layer_i < 3'(LaneBits) ? early[layer_i[1:0]] : forward[forward_addr];
  end

endmodule
