// Types, constants and functions of SHA-256 and SHA-512 (FIPS 180-4). `wide` means SHA-512.
//
// A word of SHA-256 is the upper half of 64 bits, over zeros. Its constants are the upper halves of
// SHA-512's, and so the two share their tables, registers and adders.
package pqs_sha2_pkg;

  typedef logic [7:0][63:0] state_t;  // element 0 is H_0, or `a`

  // A word of a message. The first two flags count with a message's first word.
  typedef struct packed {
    logic        valid;
    logic        wide;
    logic        resumes;  // the message follows the block whose midstate was saved
    logic        saves;    // the word ends a message of one block, which gives that midstate
    logic        last;     // the word ends any other message
    logic [63:0] data;
  } message_t;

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

  function automatic logic [63:0] fitted(logic wide, logic [63:0] x);
    return {x[63:32], wide ? x[31:0] : 32'd0};
  endfunction

  function automatic logic [63:0] majority(logic [63:0] x, logic [63:0] y, logic [63:0] z);
    return (x & y) | (x & z) | (y & z);
  endfunction

  // Sections 4.1.2 and 4.1.3: two rotations, and a third or a shift.
  function automatic logic [31:0] sigma256(logic [31:0] x, int i, int j, int k, logic shifts);
    return 32'({x, x} >> i) ^ 32'({x, x} >> j) ^ 32'({shifts ? 32'd0 : x, x} >> k);
  endfunction

  function automatic logic [63:0] sigma512(logic [63:0] x, int i, int j, int k, logic shifts);
    return 64'({x, x} >> i) ^ 64'({x, x} >> j) ^ 64'({shifts ? 64'd0 : x, x} >> k);
  endfunction

  function automatic logic [63:0] big_sigma0(logic wide, logic [63:0] x);
    return wide ? sigma512(x, 28, 34, 39, 1'b0) : {sigma256(x[63:32], 2, 13, 22, 1'b0), 32'd0};
  endfunction

  function automatic logic [63:0] big_sigma1(logic wide, logic [63:0] x);
    return wide ? sigma512(x, 14, 18, 41, 1'b0) : {sigma256(x[63:32], 6, 11, 25, 1'b0), 32'd0};
  endfunction

  function automatic logic [63:0] small_sigma0(logic wide, logic [63:0] x);
    return wide ? sigma512(x, 1, 8, 7, 1'b1) : {sigma256(x[63:32], 7, 18, 3, 1'b1), 32'd0};
  endfunction

  function automatic logic [63:0] small_sigma1(logic wide, logic [63:0] x);
    return wide ? sigma512(x, 19, 61, 6, 1'b1) : {sigma256(x[63:32], 17, 19, 10, 1'b1), 32'd0};
  endfunction

  // Between a stream's order of bytes, with the first in bits 7:0, and a big-endian number.
  function automatic logic [63:0] swapped(logic [63:0] x);
    logic [63:0] y;
    for (int i = 0; i < 8; i++) y[8*i+:8] = x[56-8*i+:8];
    return y;
  endfunction

  // Eight bytes of a digest, in a stream's order.
  function automatic logic [63:0] digest_word(logic wide, state_t digest, logic [2:0] index);
    logic [3:0][63:0] pairs;
    for (int i = 0; i < 4; i++) pairs[i] = {digest[2*i][63:32], digest[2*i+1][63:32]};
    return swapped(wide ? digest[index] : pairs[index[1:0]]);
  endfunction

endpackage
