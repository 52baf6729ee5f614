// The constant factors of pqs_mldsa_arith, for LANES butterflies, two cycles after their address.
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

  // One table: Ntt, Finish, then Intt once for each number of lane bits that count.
  localparam int unsigned Entries = 2 * Words + (LaneBits + 1) * Words / 2;

  function automatic coef_t entry(int unsigned n, int unsigned lane);
    int unsigned position = n % Words * LANES + lane;
    int unsigned cleared = LaneBits - (n - 2 * Words) / (Words / 2);
    if (n < Words) return forward_factor(8'(position));
    if (n < 2 * Words) return times(zeta_power(512 - position), 23'(2 ** 26 / 256));
    return n < Entries ? zeta_power(512 - 2 * (position % 128 >> cleared << cleared)) : '0;
  endfunction

  logic [Bits+2:0] addr;
  logic [Bits-1:0] first_word;  // of an Ntt layer's factors, and also their number
  logic [Bits-2:0] top_bits;
  logic [2:0] kept;
  logic early;                  // an Ntt layer with fewer factors than lanes

  assign early      = op_i == Ntt && layer_i < 3'(LaneBits);
  assign first_word = Bits'(8'd1 << layer_i >> LaneBits);
  assign top_bits   = step_i[Bits-2:0] & ~({(Bits - 1) {1'b1}} >> layer_i);
  assign kept       = layer_i < 3'(Bits) ? 3'd0 : layer_i - 3'(Bits - 1);

  always_comb begin
    if (op_i == Finish) addr = {3'b001, step_i};
    else if (op_i == Intt) addr = {4'(kept) + 4'd4, top_bits};
    else addr = {3'b000, first_word | (step_i & (first_word - 1'b1))};
  end

  // The table comes after the address's register, in pages of 64 words: one LUT a bit on an FPGA.
  // Each lane keeps its own register, or synthesis would weave their tables into one slow tangle.
  localparam int unsigned Pages = (Entries + 63) / 64;

  for (genvar lane = 0; lane < LANES; lane++) begin : g_lane
    coef_t pages[Pages], early_words[8], factor;
    logic [5:0] addr_q;
    logic [Pages-1:0] chosen_q;
    logic [2:0] early_q;

    (* keep *) always_ff @(posedge clk_i) addr_q <= addr[5:0];

    always_ff @(posedge clk_i) begin
      chosen_q        <= early ? '0 : Pages'(1) << addr[Bits+2:6];
      early_q         <= early ? 3'(layer_i[1:0]) + 3'd1 : 3'd0;
      factors_o[lane] <= factor;
    end

    for (genvar p = 0; p < Pages; p++) begin : g_page
      coef_t words[64];
      for (genvar n = 0; n < 64; n++) begin : g_factor
        localparam coef_t Factor = entry(64 * p + n, lane);
        assign words[n] = Factor;
      end
      assign pages[p] = words[addr_q];
    end

    assign early_words[0] = '0;
    for (genvar n = 0; n < 7; n++) begin : g_early
      localparam coef_t Factor = forward_factor(8'(2 ** n + lane % 2 ** n));
      assign early_words[1+n] = n < LaneBits ? Factor : '0;
    end

    always_comb begin
      factor = early_words[early_q];
      for (int p = 0; p < Pages; p++) factor |= pages[p] & {23{chosen_q[p]}};
    end
  end

endmodule
