// The compression functions of SHA-256 and SHA-512 (FIPS 180-4, sections 6.2.2 and 6.4.2), at a
// round a cycle. It takes padded messages as big-endian words of 64 bits.
//
// A block takes 68 or 84 cycles: a turn of four, and then its rounds. In the turn the working
// variables shift out through two adders, which add the chaining value, while the next block's
// shift in. The words are taken from the turn's second cycle on, and a late one stops everything.
//
// No sum has more than four terms. Those of a round that are known early are added a cycle ahead,
// and `a` to `d` run a cycle behind `e` to `h`, so that T1 is the new `e` less `d`.
//
// MIDSTATES is for many short messages. It saves a chaining value for each hash, from which later
// messages resume, and keeps the digest in registers of its own until the next one. A message for
// SHA-256 that is on offer then shares its first turn with the end of the one before. That digest
// comes only with the new message's second word, which must not wait for it.
module pqs_sha2_core
  import pqs_sha2_pkg::*;
#(
    parameter bit SHA256 = 1'b1,
    parameter bit SHA512 = 1'b1,
    parameter bit MIDSTATES = 1'b0
) (
    input  logic     clk_i,
    input  logic     clear_i,  // wipes every register
    input  message_t word_i,
    output logic     ready_o,  // depends on no input
    input  logic     hold_i,   // digest_o is in use, and the next digest has to wait
    output logic     done_o,   // digest_o is whole from the next cycle
    output logic     idle_o,
    output state_t   digest_o
);

  if (!SHA256 && !SHA512) begin : g_bad_hashes
    $error("SHA256 or SHA512 must be 1");
  end

  // Section 5.3.5: the fractions of the first primes' square roots.
  localparam logic [63:0] Initial[8] = '{
      64'h6a09e667f3bcc908, 64'hbb67ae8584caa73b, 64'h3c6ef372fe94f82b, 64'ha54ff53a5f1d36f1,
      64'h510e527fade682d1, 64'h9b05688c2b3e6c1f, 64'h1f83d9abfb41bd6b, 64'h5be0cd19137e2179
  };

  // Section 4.2.3: and those of their cube roots.
  localparam logic [63:0] Constants[80] = '{
      64'h428a2f98d728ae22, 64'h7137449123ef65cd, 64'hb5c0fbcfec4d3b2f, 64'he9b5dba58189dbbc,
      64'h3956c25bf348b538, 64'h59f111f1b605d019, 64'h923f82a4af194f9b, 64'hab1c5ed5da6d8118,
      64'hd807aa98a3030242, 64'h12835b0145706fbe, 64'h243185be4ee4b28c, 64'h550c7dc3d5ffb4e2,
      64'h72be5d74f27b896f, 64'h80deb1fe3b1696b1, 64'h9bdc06a725c71235, 64'hc19bf174cf692694,
      64'he49b69c19ef14ad2, 64'hefbe4786384f25e3, 64'h0fc19dc68b8cd5b5, 64'h240ca1cc77ac9c65,
      64'h2de92c6f592b0275, 64'h4a7484aa6ea6e483, 64'h5cb0a9dcbd41fbd4, 64'h76f988da831153b5,
      64'h983e5152ee66dfab, 64'ha831c66d2db43210, 64'hb00327c898fb213f, 64'hbf597fc7beef0ee4,
      64'hc6e00bf33da88fc2, 64'hd5a79147930aa725, 64'h06ca6351e003826f, 64'h142929670a0e6e70,
      64'h27b70a8546d22ffc, 64'h2e1b21385c26c926, 64'h4d2c6dfc5ac42aed, 64'h53380d139d95b3df,
      64'h650a73548baf63de, 64'h766a0abb3c77b2a8, 64'h81c2c92e47edaee6, 64'h92722c851482353b,
      64'ha2bfe8a14cf10364, 64'ha81a664bbc423001, 64'hc24b8b70d0f89791, 64'hc76c51a30654be30,
      64'hd192e819d6ef5218, 64'hd69906245565a910, 64'hf40e35855771202a, 64'h106aa07032bbd1b8,
      64'h19a4c116b8d2d0c8, 64'h1e376c085141ab53, 64'h2748774cdf8eeb99, 64'h34b0bcb5e19b48a8,
      64'h391c0cb3c5c95a63, 64'h4ed8aa4ae3418acb, 64'h5b9cca4f7763e373, 64'h682e6ff3d6b2b8a3,
      64'h748f82ee5defb2fc, 64'h78a5636f43172f60, 64'h84c87814a1f0ab72, 64'h8cc702081a6439ec,
      64'h90befffa23631e28, 64'ha4506cebde82bde9, 64'hbef9a3f7b2c67915, 64'hc67178f2e372532b,
      64'hca273eceea26619c, 64'hd186b8c721c0c207, 64'heada7dd6cde0eb1e, 64'hf57d4f7fee6ed178,
      64'h06f067aa72176fba, 64'h0a637dc5a2c898a6, 64'h113f9804bef90dae, 64'h1b710b35131c471b,
      64'h28db77f523047d84, 64'h32caab7b40c72493, 64'h3c9ebe0a15c9bebc, 64'h431d67c49c100d4c,
      64'h4cc5d4becb3e42b6, 64'h597f299cfc657e2a, 64'h5fcb6fab3ad6faec, 64'h6c44198c4a475817
  };

  typedef enum logic [1:0] {
    Resting,
    Running,  // a turn, and a block's rounds
    Closing   // a turn alone
  } phase_e;

  phase_e phase_q;
  logic [6:0] count_q;  // the word that enters the schedule, three ahead of its round; first -1
  logic turns_e_q, turns_a_q, takes_q, ending_q;  // count_q is -1 to 2, 0 to 3, 0 to 15, its last
  logic wide_q, was_wide_q, resumes_q, continues_q, last_q, saves_q, yields_q;
  logic wide, was_wide, advances, ends, begins;

  assign wide     = SHA512 && (!SHA256 || wide_q);
  assign was_wide = SHA512 && (!SHA256 || was_wide_q);
  assign idle_o   = phase_q == Resting;
  assign ready_o  = takes_q && (wide || count_q[0]);
  assign ends     = ending_q && !(last_q && hold_i);
  assign advances = takes_q ? word_i.valid : ending_q ? ends : !idle_o;
  assign begins   = word_i.valid && (idle_o || (MIDSTATES && ends && last_q && !word_i.wide));
  assign done_o   = advances && yields_q && turns_a_q && !turns_e_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) phase_q <= Resting;
    else if (begins) phase_q <= Running;
    else if (ends && (last_q || saves_q)) phase_q <= Closing;
    else if (phase_q == Closing && count_q[1:0] == 2'd3 && turns_a_q) phase_q <= Resting;

    if (clear_i) {count_q, turns_e_q, turns_a_q, takes_q, ending_q} <= '0;
    else if (begins || ends) {count_q, turns_e_q, ending_q} <= {7'h7F, 2'b10};
    else if (advances) begin
      count_q   <= count_q + 7'd1;
      turns_e_q <= turns_e_q && count_q[1:0] != 2'd2;
      turns_a_q <= turns_e_q;
      takes_q   <= takes_q ? !(&count_q[3:0]) : turns_e_q && phase_q == Running;
      ending_q  <= count_q == (wide ? 7'd81 : 7'd65);
    end

    if (clear_i) {wide_q, was_wide_q, resumes_q, continues_q, last_q, saves_q, yields_q} <= '0;
    else begin
      if (begins) {wide_q, resumes_q} <= {word_i.wide, word_i.resumes};
      if (begins || ends) {continues_q, yields_q} <= {!begins, ends && last_q};
      if (takes_q && word_i.valid) {last_q, saves_q} <= {word_i.last, MIDSTATES && word_i.saves};
      if (advances) was_wide_q <= wide_q;
    end
  end

  // The schedule. Its last two places hold W_t's first two terms, and then three.
  logic [15:0][63:0] w_q;
  logic [63:0] k_q, kw_q, given, constant;

  assign given = !wide && count_q[0] ? {2{word_i.data[31:0]}} : word_i.data;
  assign constant = SHA512 && count_q[6] ? Constants[{3'b100, count_q[3:0]}] :
      Constants[{1'b0, count_q[5:0]}];

  always_ff @(posedge clk_i) begin
    if (clear_i) {w_q, k_q, kw_q} <= '0;
    else if (advances) begin
      w_q[0]    <= fitted(wide, takes_q ? given : w_q[15] + small_sigma1(wide, w_q[1]));
      w_q[13:1] <= w_q[12:0];
      w_q[14]   <= w_q[13] + small_sigma0(wide, w_q[12]);
      w_q[15]   <= w_q[14] + w_q[5];
      k_q       <= fitted(wide, constant);
      kw_q      <= k_q + w_q[0];
    end
  end

  // The rounds.
  function automatic logic [63:0] sum(logic [63:0] x, logic [63:0] y, logic [63:0] z);
    return (x ^ y ^ z) + (majority(x, y, z) << 1);
  endfunction

  state_t work_q, chain_q, start, saved;
  logic [63:0] a, b, c, d, e, f, g, h, early_q, sum_a, sum_e, next_a, next_e;

  assign {h, g, f, e, d, c, b, a} = work_q;
  assign sum_a = d + chain_q[3];
  assign sum_e = h + chain_q[7];

  always_comb begin
    for (int i = 0; i < 8; i++) begin
      start[i] = MIDSTATES && resumes_q ? saved[i] : fitted(wide, Initial[i]);
    end

    if (!turns_e_q) next_e = sum(early_q, (e & f) | (~e & g), big_sigma1(wide, e));
    else next_e = continues_q ? sum_e : start[{1'b1, 2'd2 - count_q[1:0]}];

    if (!turns_a_q) begin
      next_a = sum(e ^ ~d ^ majority(a, b, c), majority(e, ~d, majority(a, b, c)) << 1 | 64'd1,
                   big_sigma0(was_wide, a));
    end else next_a = continues_q ? sum_a : start[{1'b0, ~count_q[1:0]}];
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) {work_q, chain_q, early_q} <= '0;
    else if (advances) begin
      work_q  <= {g, f, e, fitted(SHA512, next_e), c, b, a, fitted(SHA512, next_a)};
      early_q <= sum(b, g, kw_q);
      if (turns_e_q) chain_q[7:4] <= {chain_q[6:4], fitted(SHA512, next_e)};
      if (turns_a_q) chain_q[3:0] <= {chain_q[2:0], fitted(SHA512, next_a)};
    end
  end

  if (MIDSTATES) begin : g_midstates
    state_t kept_q[3];  // SHA-256's midstate, SHA-512's, and the digest
    logic [2:0] keeps;

    assign keeps    = {yields_q, {wide, !wide} & {2{saves_q && phase_q == Closing}}};
    assign saved    = kept_q[2'(wide)];
    assign digest_o = kept_q[2];

    for (genvar n = 0; n < 3; n++) begin : g_kept
      always_ff @(posedge clk_i) begin
        if (clear_i) kept_q[n] <= '0;
        else if (advances && keeps[n]) begin
          if (turns_e_q) kept_q[n][7:4] <= {kept_q[n][6:4], fitted(n != 0, sum_e)};
          if (turns_a_q) kept_q[n][3:0] <= {kept_q[n][2:0], fitted(n != 0, sum_a)};
        end
      end
    end
  end else begin : g_plain
    assign saved    = '0;
    assign digest_o = chain_q;
  end

`ifndef SYNTHESIS
  pqs_assert EndsWithItsBlock (
      .clk_i,
      .holds_i(clear_i || !(word_i.valid && ready_o && (word_i.last || word_i.saves)) ||
               &count_q[3:0])
  );
`endif

endmodule
