// The HQC core's program: all three operations. Each line says for which jobs it counts.
//
// The lines run one after another, but a product goes on behind those that follow it. Hashes take
// the keys and the ciphertext as they arrive, so only the multiplier ever reads a stored vector.
package pqs_hqc_program_pkg;
  import pqs_hqc_pkg::*;
  import pqs_keccak_pkg::*;

  // A set of jobs. A running job is exactly one of these bits.
  typedef logic [2:0] jobs_t;

  localparam jobs_t Keygen = 3'b001, Encaps = 3'b010, Decaps = 3'b100, Encrypts = Encaps | Decaps;

  typedef enum logic [2:0] {
    OneByte,
    SaltSize,
    MessageSize,  // sigma's too
    SeedSize,
    SeedAndSigma,
    TwoSeeds,
    CodewordSize,
    VectorSize
  } size_e;

  typedef struct packed {
    jobs_t jobs;
    size_e size;
    step_t step;
  } line_t;

  localparam sinks_t Nowhere = '0;
  localparam sinks_t ToStore = '{store: 1'b1, default: 1'b0};
  localparam sinks_t ToFallback = '{fallback: 1'b1, default: 1'b0};
  localparam sinks_t ToHash = '{hash: 1'b1, default: 1'b0};
  localparam sinks_t ToVector = '{vector: 1'b1, default: 1'b0};
  localparam sinks_t ToPort = '{port: 1'b1, default: 1'b0};
  localparam sinks_t ToEncoder = '{encoder: 1'b1, default: 1'b0};
  localparam sinks_t ToKeySampler = '{key_sampler: 1'b1, default: 1'b0};
  localparam sinks_t ToNoiseSampler = '{noise_sampler: 1'b1, default: 1'b0};

  // The specification's hashes, each a mode and the byte that ends its message.
  localparam logic [3:0] Xof = {Shake256, 2'd1};
  localparam logic [3:0] HashG = {Sha3x512, 2'd0}, HashH = {Sha3x256, 2'd1};
  localparam logic [3:0] HashI = {Sha3x512, 2'd2}, HashJ = {Sha3x256, 2'd3};

  function automatic line_t act(jobs_t jobs, action_e action);
    line_t line = '0;
    line.jobs        = jobs;
    line.step.action = action;
    return line;
  endfunction

  function automatic line_t move(jobs_t jobs, source_e source, size_e size, sinks_t sinks,
                                 cell_e place = Seed);
    line_t line = act(jobs, Move);
    line.size        = size;
    line.step.source = source;
    line.step.sinks  = sinks;
    line.step.place  = place;
    return line;
  endfunction

  function automatic line_t load(jobs_t jobs, source_e source, vector_e vector);
    line_t line = move(jobs, source, vector == V ? CodewordSize : VectorSize, ToVector);
    line.step.vector = vector;
    return line;
  endfunction

  // The same move, which also adds its words to a hash's message.
  function automatic line_t into(logic [3:0] hash, line_t line);
    line.step.sinks.hash = 1'b1;
    {line.step.mode, line.step.domain} = hash;
    return line;
  endfunction

  function automatic line_t close(jobs_t jobs, logic [3:0] hash);
    return into(hash, move(jobs, FromDomain, OneByte, ToHash));
  endfunction

  // The same move, as the last of the input packet or of the output packet.
  function automatic line_t last(line_t line);
    line.step.ends_input  = line.step.source == FromInput;
    line.step.ends_output = line.step.sinks.port;
    return line;
  endfunction

  function automatic line_t make(jobs_t jobs, product_t product);
    line_t line = act(jobs, Multiply);
    line.step.product = product;
    return line;
  endfunction

  function automatic product_t product_of(vector_e factor, use_e purpose);
    product_t product = '0;
    product.multiplies = 1'b1;
    product.factor     = factor;
    product.purpose    = purpose;
    return product;
  endfunction

  // s = h y + x
  function automatic product_t public_key();
    product_t product = product_of(H, SentAndKept);
    product.adds_list = 1'b1;
    return product;
  endfunction

  function automatic product_t public_key_again();
    product_t product = product_of(S, Sent);
    {product.multiplies, product.adds_vector} = 2'b01;
    product.addend = S;
    return product;
  endfunction

  // u y + v
  function automatic product_t noisy_codeword();
    product_t product = product_of(U, Decoded);
    {product.adds_vector, product.truncated} = '1;
    product.addend = V;
    return product;
  endfunction

  // u = h r2 + r1, or v = s r2 + e + the codeword. To compare, the one that was received is added.
  function automatic product_t ciphertext(vector_e part, use_e purpose);
    product_t product = product_of(part == U ? H : S, purpose);
    {product.noisy, product.adds_list} = '1;
    product.third_list = part == U;
    {product.adds_codeword, product.truncated} = {2{part == V}};
    product.adds_vector = purpose == Compared;
    product.addend = part;
    return product;
  endfunction

  localparam Program = {
    // Key generation.
    last(into(Xof, move(Keygen, FromInput, SeedSize, ToStore, Seed))),
    close(Keygen, Xof),
    move(Keygen, FromHash, SeedAndSigma, ToStore, SeedPke),
    into(HashI, move(Keygen, FromStore, SeedSize, Nowhere, SeedPke)),
    close(Keygen, HashI),
    move(Keygen, FromHash, TwoSeeds, ToStore, SeedDk),
    into(Xof, move(Keygen, FromStore, SeedSize, Nowhere, SeedDk)),
    // y and x, which decapsulation makes again.
    into(Xof, move(Decaps, FromInput, SeedSize, Nowhere)),
    close(Keygen | Decaps, Xof),
    move(Keygen | Decaps, FromHash, OneByte, ToKeySampler),
    // The other short inputs. The private key's own seed has no use.
    move(Decaps, FromInput, MessageSize, ToStore, Sigma),
    move(Decaps, FromInput, SeedSize, Nowhere),
    move(Encaps, FromInput, MessageSize, ToStore | ToEncoder, Message),
    move(Encaps, FromInput, SaltSize, ToStore, Salt),
    // H(ek).
    into(HashH, move(Encrypts, FromInput, SeedSize, ToStore, SeedEk)),
    last(into(HashH, load(Encaps, FromInput, S))),
    into(HashH, load(Decaps, FromInput, S)),
    close(Encrypts, HashH),
    move(Encrypts, FromHash, SeedSize, ToStore, EkHash),
    // The key for a rejection, J(H(ek), sigma, c), and the decryption.
    into(HashJ, move(Decaps, FromStore, SeedSize, Nowhere, EkHash)),
    into(HashJ, move(Decaps, FromStore, MessageSize, Nowhere, Sigma)),
    into(HashJ, load(Decaps, FromInput, U)),
    into(HashJ, load(Decaps, FromInput, V)),
    make(Decaps, noisy_codeword()),
    last(into(HashJ, move(Decaps, FromInput, SaltSize, ToStore, Salt))),
    close(Decaps, HashJ),
    move(Decaps, FromHash, SeedSize, ToFallback),
    act(Encrypts, CheckKey),
    // h.
    into(Xof, move(Keygen, FromStore, SeedSize, ToPort, SeedEk)),
    into(Xof, move(Decaps, FromStore, SeedSize, Nowhere, SeedEk)),
    close(Keygen | Decaps, Xof),
    load(Keygen | Decaps, FromHash, H),
    // The rest of ek, and then dk, which starts with ek.
    make(Keygen, public_key()),
    act(Keygen, Finish),
    move(Keygen, FromStore, SeedSize, ToPort, SeedEk),
    make(Keygen, public_key_again()),
    act(Keygen, Finish),
    move(Keygen, FromStore, SeedSize, ToPort, SeedDk),
    move(Keygen, FromStore, MessageSize, ToPort, Sigma),
    last(move(Keygen, FromStore, SeedSize, ToPort, Seed)),
    // The key and theta are G(H(ek), m, salt), and theta gives r2, e and r1.
    into(HashG, move(Encrypts, FromStore, SeedSize, Nowhere, EkHash)),
    into(HashG, move(Encaps, FromStore, MessageSize, Nowhere, Message)),
    into(HashG, move(Decaps, FromDecoder, MessageSize, ToEncoder)),
    into(HashG, move(Encrypts, FromStore, SaltSize, Nowhere, Salt)),
    close(Encrypts, HashG),
    move(Encrypts, FromHash, TwoSeeds, ToStore, Key),
    into(Xof, move(Encrypts, FromStore, SeedSize, Nowhere, Theta)),
    close(Encrypts, Xof),
    move(Encrypts, FromHash, OneByte, ToNoiseSampler),
    // Encapsulation makes v first, and h behind it.
    make(Encaps, ciphertext(V, Sent)),
    into(Xof, move(Encaps, FromStore, SeedSize, Nowhere, SeedEk)),
    close(Encaps, Xof),
    load(Encaps, FromHash, H),
    act(Encaps, Finish),
    move(Encaps, FromStore, SaltSize, ToPort, Salt),
    make(Encaps, ciphertext(U, Sent)),
    make(Decaps, ciphertext(V, Compared)),
    make(Decaps, ciphertext(U, Compared)),
    act(Encrypts, Finish),
    last(move(Encrypts, FromChoice, SeedSize, ToPort, Key))
  };

  localparam int unsigned Lines = $bits(Program) / $bits(line_t);

  function automatic logic [9:0] last_word(size_e size, level_t level);
    unique case (size)
      OneByte:      return 10'd0;
      SaltSize:     return 10'd1;
      MessageSize:  return 10'(Sets[level].k[5:3]) - 10'd1;
      SeedSize:     return 10'd3;
      SeedAndSigma: return 10'(Sets[level].k[5:3]) + 10'd3;
      TwoSeeds:     return 10'd7;
      CodewordSize: return tail_word(level) - 10'd1;
      default:      return tail_word(level);
    endcase
  endfunction

  function automatic logic [3:0] last_bytes(size_e size, level_t level);
    return size == OneByte ? 4'd1 : size == VectorSize ? tail_bytes(level) : 4'd8;
  endfunction

endpackage
