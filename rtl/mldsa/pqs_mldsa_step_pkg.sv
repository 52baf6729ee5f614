// The language of the ML-DSA programs: what a step is, and where its operands live.
package pqs_mldsa_step_pkg;
  import pqs_mldsa_isa_pkg::*;

  typedef enum logic [2:0] {
    Control,
    Mover,
    Sampler,
    Arith,
    Packer
  } unit_e;

  typedef enum logic [3:0] {
    Always,
    IfKeygen,
    IfFullKeygen,  // key generation that gives out the expanded private key
    IfHedged,      // ML-DSA signing; Dilithium has no rnd
    IfGivenKey,    // signing with an expanded private key
    IfMu,
    UnlessMu,
    IfPrefix,      // M' is built from a context and a message
    UnlessMatrix   // the inbox does not hold A yet
  } condition_e;

  typedef enum logic [2:0] {
    Stop,        // wait for the mover, then end the job
    SkipKeygen,
    KeepMatrix,  // the inbox now holds all of A
    Test         // wait for the packer; if it rejects, start another attempt
  } control_e;

  // Strings in the byte RAM. From AtW1 on, there is one for each polynomial of a vector.
  typedef enum logic [3:0] {
    AtRho,
    AtRhoPrime,
    AtKey,
    AtRnd,
    AtMu,
    AtTr,
    AtCommit,
    AtHints,
    AtW1,
    AtZ,
    AtT1,
    AtS1,
    AtS2,
    AtT0
  } place_e;

  // In words. rho, rho' and K are adjacent, as they leave the hash. The packed key (t1, s1, s2, t0)
  // is dead before the first attempt writes, so it lies over w1, z and the hints.
  function automatic logic [9:0] address(place_e place, int unsigned index);
    unique case (place)
      AtRho:      return 10'd0;
      AtRhoPrime: return 10'd4;
      AtKey:      return 10'd12;
      AtRnd:      return 10'd16;
      AtMu:       return 10'd20;
      AtTr:       return 10'd28;
      AtCommit:   return 10'd36;
      AtHints:    return 10'd44;
      AtW1:       return 10'(64 + 24 * index);
      AtZ:        return 10'(256 + 80 * index);
      AtT1:       return 10'(44 + 40 * index);
      AtS1:       return 10'(364 + 16 * index);
      AtS2:       return 10'(476 + 16 * index);
      default:    return 10'(604 + 52 * index);
    endcase
  endfunction

  localparam int unsigned VerifyWords = 256;
  localparam int unsigned SignWords = 1024;

  // Polynomials and vectors in the arithmetic engine's RAM. Verification needs the first four.
  typedef enum logic [2:0] {
    Acc,
    CHat,
    YHat,  // or z
    THat,  // t0 or t1
    S1Hat,
    S2Hat,
    Y,
    W
  } vector_e;

  function automatic slot_t slot(vector_e vector, logic [2:0] index);
    slot_t first;
    unique case (vector)
      Acc:     return SlotAcc;
      CHat:    return SlotChallenge;
      YHat:    first = 6'd3;
      THat:    first = 6'd10;
      S1Hat:   first = 6'd18;
      S2Hat:   first = 6'd25;
      Y:       first = 6'd33;
      default: first = 6'd40;
    endcase
    return first + 6'(index);
  endfunction

  localparam int unsigned VerifySlots = 18;
  localparam int unsigned SignSlots = 48;

  typedef struct packed {
    logic rows;         // part of a loop over i < k
    logic columns;      // part of a loop over i < l
    logic again;        // the last step of that loop
    logic across;       // this step alone runs for each j < l
    logic to_ram;
    logic to_hash;
    logic to_sampler;
    logic compare;
    logic public_key;   // to the port, in key generation
    logic private_key;  // to the port, if the expanded key is asked for
    logic signature;    // to the port
    logic key_source;   // from the byte RAM if the key was a seed
    logic sync;         // the packer gives a token, or the mover takes one
    logic sync_last;    // the same, in a loop's last turn only
    logic ends_hash;    // in a loop's last turn, like the next
    logic ends_packet;  // unless a context or a message is still to come
    logic add;
    logic show;
  } options_t;

  localparam options_t Plain = '0;
  localparam options_t Rows = '{rows: 1'b1, default: 1'b0};
  localparam options_t Columns = '{columns: 1'b1, default: 1'b0};
  localparam options_t Again = '{again: 1'b1, default: 1'b0};
  localparam options_t Across = '{across: 1'b1, default: 1'b0};
  localparam options_t ToRam = '{to_ram: 1'b1, default: 1'b0};
  localparam options_t ToHash = '{to_hash: 1'b1, default: 1'b0};
  localparam options_t ToSampler = '{to_sampler: 1'b1, default: 1'b0};
  localparam options_t Compare = '{compare: 1'b1, default: 1'b0};
  localparam options_t PublicKey = '{public_key: 1'b1, default: 1'b0};
  localparam options_t PrivateKey = '{private_key: 1'b1, default: 1'b0};
  localparam options_t Signature = '{signature: 1'b1, default: 1'b0};
  localparam options_t KeySource = '{key_source: 1'b1, default: 1'b0};
  localparam options_t Sync = '{sync: 1'b1, default: 1'b0};
  localparam options_t SyncLast = '{sync_last: 1'b1, default: 1'b0};
  localparam options_t EndsHash = '{ends_hash: 1'b1, default: 1'b0};
  localparam options_t EndsPacket = '{ends_packet: 1'b1, default: 1'b0};
  localparam options_t Add = '{add: 1'b1, default: 1'b0};
  localparam options_t Show = '{show: 1'b1, default: 1'b0};

  typedef struct packed {
    condition_e condition;
    unit_e      unit;
    logic [3:0] op;       // the unit's own type; for the mover, a size_e
    logic [5:0] operand;  // the mover: source_e, expand_e. The arithmetic engine: two vector_e
    place_e     place;
    options_t   options;
  } step_t;

  function automatic step_t step(unit_e unit, logic [3:0] op, logic [5:0] operand, place_e place,
                                 options_t options);
    return '{Always, unit, op, operand, place, options};
  endfunction

  function automatic step_t only(condition_e condition, step_t base);
    step_t guarded = base;
    guarded.condition = condition;
    return guarded;
  endfunction

  function automatic step_t control(control_e op);
    return step(Control, 4'(op), '0, AtRho, Plain);
  endfunction

  function automatic step_t move(source_e source, size_e size, options_t options,
                                 place_e place = AtRho);
    return step(Mover, size, 6'({source, ExpandNone}), place, options);
  endfunction

  function automatic step_t expand(expand_e kind, size_e size, place_e seed,
                                   options_t options = Plain);
    return step(Mover, size, 6'({FromRam, kind}), seed, options | ToHash);
  endfunction

  function automatic step_t sample(sample_e op, options_t options = Plain);
    return step(Sampler, op, '0, AtRho, options);
  endfunction

  function automatic step_t arith(vector_e dst, arith_e op, vector_e src,
                                  options_t options = Plain);
    return step(Arith, 4'(op), {dst, src}, AtRho, options);
  endfunction

  function automatic step_t pack(pack_e op, options_t options, place_e place = AtRho);
    return step(Packer, op, '0, place, options);
  endfunction

endpackage
