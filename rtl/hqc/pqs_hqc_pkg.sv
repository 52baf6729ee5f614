// HQC's parameter sets, its field GF(2^8), and the instructions of the core.
package pqs_hqc_pkg;
  import pqs_keccak_pkg::*;

  // GF(2^8) modulo x^8 + x^4 + x^3 + x^2 + 1. Its generator alpha is x.
  typedef logic [7:0] gf_t;

  function automatic gf_t times_alpha(gf_t a);
    return a << 1 ^ (a[7] ? 8'h1D : 8'h00);
  endfunction

  function automatic gf_t times(gf_t a, gf_t b);
    gf_t product = '0, multiple = a;
    for (int i = 0; i < 8; i++) begin
      product ^= multiple & {8{b[i]}};
      multiple = times_alpha(multiple);
    end
    return product;
  endfunction

  // For constants only.
  function automatic gf_t alpha_to(int exponent);
    gf_t power = 8'd1;
    for (int i = 0; i < (exponent % 255 + 255) % 255; i++) power = times_alpha(power);
    return power;
  endfunction

  // The command's set code. Code 0 never runs, and has HQC-1's constants.
  typedef logic [1:0] level_t;

  typedef struct packed {
    logic [15:0] n;           // bits in a vector
    logic [7:0]  last_key;    // w - 1
    logic [7:0]  last_noise;  // w_r - 1; w_e equals w_r
    logic [2:0]  copies;      // of a Reed-Muller word, which has 128 bits
    logic [6:0]  n1;          // symbols in a Reed-Solomon word
    logic [5:0]  k;           // of those, the message's
    logic [4:0]  t;           // the wrong ones that can be corrected: (n1 - k) / 2
  } set_t;

  localparam set_t Hqc1 = '{
      n: 17669, last_key: 65, last_noise: 74, copies: 3, n1: 46, k: 16, t: 15
  };
  localparam set_t Hqc3 = '{
      n: 35851, last_key: 99, last_noise: 113, copies: 5, n1: 56, k: 24, t: 16
  };
  localparam set_t Hqc5 = '{
      n: 57637, last_key: 130, last_noise: 148, copies: 5, n1: 90, k: 32, t: 29
  };
  localparam set_t Sets[4] = '{Hqc1, Hqc1, Hqc3, Hqc5};

  // A vector is n / 64 whole words, which are just the n1 * n2 bits of a codeword, and then a tail.
  function automatic logic [9:0] tail_word(level_t level);
    return Sets[level].n[15:6];
  endfunction

  function automatic logic [3:0] tail_bytes(level_t level);
    return level == 2'd3 ? 4'd5 : level == 2'd2 ? 4'd2 : 4'd1;
  endfunction

  function automatic logic [63:0] tail_mask(level_t level);
    logic [63:0] mask = '0;
    for (int i = 0; i < 4; i++) if (level == 2'(i)) mask = ~({64{1'b1}} << Sets[i].n[5:0]);
    return mask;
  endfunction

  // The multiplier makes this many words of a product at once.
  localparam int unsigned WindowWords = 7, WindowBits = 64 * WindowWords;

  typedef enum logic [1:0] {
    H,
    S,
    U,
    V
  } vector_e;

  // The store holds cells of four words. A hash with two results fills two cells that are
  // neighbours.
  typedef enum logic [3:0] {
    Seed,
    SeedPke,
    Sigma,
    SeedDk,
    SeedEk,
    EkHash,
    Message,
    Salt,
    Key,
    Theta
  } cell_e;

  typedef enum logic [1:0] {
    Move,      // words from a source to sinks
    Multiply,  // starts a product, which goes on behind the next instructions
    Finish,    // waits for the product's end
    CheckKey   // ends the job if s had a bit beyond its n
  } action_e;

  typedef enum logic [2:0] {
    FromInput,
    FromStore,
    FromHash,     // and then the hash is stopped
    FromDecoder,
    FromChoice,   // the store, or the fallback if the ciphertext is rejected
    FromDomain    // the byte that ends a hash's message
  } source_e;

  typedef struct packed {
    logic store, fallback, hash, vector, port, encoder;
    logic key_sampler, noise_sampler;  // either is alone, and takes as many words as it needs
  } sinks_t;

  typedef enum logic [1:0] {
    Sent,
    SentAndKept,  // as S
    Decoded,
    Compared      // with zero
  } use_e;

  // `factor` times the sampler's first list, plus other terms.
  typedef struct packed {
    logic    multiplies;      // without it, there is only `addend`
    vector_e factor;
    logic    noisy;           // the lists have w_r positions, and not w
    logic    third_list;      // is added in place of the second
    logic    adds_list;
    logic    adds_vector;
    vector_e addend;
    logic    adds_codeword;
    logic    truncated;       // to its whole words
    use_e    purpose;
  } product_t;

  typedef struct packed {
    action_e    action;
    source_e    source;
    sinks_t     sinks;
    cell_e      place;
    vector_e    vector;
    mode_e      mode;
    logic [1:0] domain;
    logic       ends_input, ends_output;
    product_t   product;
  } step_t;

  typedef struct packed {
    step_t      step;
    logic [9:0] last_word;
    logic [3:0] last_bytes;
  } instruction_t;

endpackage
