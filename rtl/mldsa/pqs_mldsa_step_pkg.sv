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

  // The cores whose program has a step. The others leave it out at elaboration.
  typedef enum logic [2:0] {
    AnyCore,
    Resident,   // A and the transformed key stay in RAM between attempts
    LowMemory,  // they do not
    EarlyExit,
    NoExpander  // A is made by the mover and the sampler
  } core_e;

  typedef enum logic [3:0] {
    Always,
    IfKeygen,
    IfFullKeygen,  // key generation that gives out the expanded private key
    IfHedged,      // ML-DSA signing; Dilithium has no rnd
    IfGivenKey,    // signing with an expanded private key
    IfMu,
    UnlessMu,
    IfPrefix,      // M' is built from a context and a message
    UnlessMatrix,  // the inbox does not hold A yet
    IfFirstRow,
    IfOwnSlot,     // this polynomial of z has a slot to itself; see slot()
    UnlessOwnSlot
  } condition_e;

  typedef enum logic [2:0] {
    Stop,        // wait for the mover, then end the job
    SkipKeygen,
    EndMatrix,   // wait until A needs the hash no more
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
  // is dead before the first attempt writes, so it lies over w1, z and the hints. With LOW_MEMORY
  // only t1 is dead, and z is not kept: all its polynomials go to the place of the first.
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

  /* verilator lint_off UNUSEDPARAM */
  localparam int unsigned VerifyWords = 256;
  /* verilator lint_on UNUSEDPARAM */
  localparam int unsigned SignWords = 1024;

  // Polynomials and vectors in the arithmetic engine's RAM.
  typedef enum logic [3:0] {
    W,      // or s2 and then t in key generation, or t1 and then w in verification
    YHat,   // or s1 in key generation
    ZHat,   // verification
    Z,      // signing
    CHat,
    Acc,
    S1Hat,  // this and the next: a slot for each pair of polynomials
    S2Hat,
    T0Hat
  } vector_e;

  localparam logic [2:0] OwnSlots = 3'd6;

  // YHat is dead when c is known, so its slots then hold CHat and z. That is one slot too few for
  // ML-DSA-87, whose last polynomial of z follows the first. The key takes 16 slots more, or with
  // low_memory one of z's, in the time between two polynomials of z.
  function automatic slot_t slot(vector_e vector, logic [2:0] index, bit low_memory);
    unique case (vector)
      W:       return {3'b0_00, index};
      YHat:    return {3'b0_01, index};
      ZHat:    return {3'b1_01, index};
      Z:       return {3'b0_01, index < OwnSlots ? index : 3'd0};
      CHat:    return SlotChallenge;
      Acc:     return 6'b1_01_111;
      S1Hat:   return low_memory ? 6'b0_01_000 : {4'b0_10_0, index[2:1]};
      S2Hat:   return low_memory ? 6'b0_01_000 : {4'b0_10_1, index[2:1]};
      default: return low_memory ? 6'b0_01_000 : {3'b0_11, index};
    endcase
  endfunction

  typedef struct packed {
    logic rows;         // part of a loop over i < k
    logic columns;      // part of a loop over i < l
    logic pairs;        // that loop takes i and i + 1 in one turn
    logic high;         // this step is for i + 1, and is left out if there is none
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
    logic keep;         // a Load leaves its polynomial in the inbox, if the core has the room
    logic kept;         // a Load takes such a polynomial
  } options_t;

  localparam options_t Plain = '0;
  localparam options_t Rows = '{rows: 1'b1, default: 1'b0};
  localparam options_t Columns = '{columns: 1'b1, default: 1'b0};
  localparam options_t RowPairs = '{rows: 1'b1, pairs: 1'b1, default: 1'b0};
  localparam options_t ColumnPairs = '{columns: 1'b1, pairs: 1'b1, default: 1'b0};
  localparam options_t High = '{high: 1'b1, default: 1'b0};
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
  localparam options_t Keep = '{keep: 1'b1, default: 1'b0};
  localparam options_t Kept = '{kept: 1'b1, default: 1'b0};

  typedef struct packed {
    core_e      core;
    condition_e condition;
    unit_e      unit;
    logic [3:0] op;       // the unit's own type; for the mover, a size_e
    logic [7:0] operand;  // the mover: source_e, expand_e. The arithmetic engine: two vector_e
    place_e     place;
    options_t   options;
  } step_t;

  function automatic step_t step(unit_e unit, logic [3:0] op, logic [7:0] operand, place_e place,
                                 options_t options);
    return '{AnyCore, Always, unit, op, operand, place, options};
  endfunction

  function automatic step_t on(core_e core, step_t base);
    step_t chosen = base;
    chosen.core = core;
    return chosen;
  endfunction

  function automatic step_t only(condition_e condition, step_t base);
    step_t guarded = base;
    guarded.condition = condition;
    return guarded;
  endfunction

  function automatic step_t control(control_e op, options_t options = Plain);
    return step(Control, 4'(op), '0, AtRho, options);
  endfunction

  function automatic step_t move(source_e source, size_e size, options_t options,
                                 place_e place = AtRho);
    return step(Mover, size, 8'({source, ExpandNone}), place, options);
  endfunction

  function automatic step_t expand(expand_e kind, size_e size, place_e seed,
                                   options_t options = Plain);
    return step(Mover, size, 8'({FromRam, kind}), seed, options | ToHash);
  endfunction

  function automatic step_t sample(sample_e op, options_t options = Plain);
    return step(Sampler, op, '0, AtRho, options);
  endfunction

  function automatic step_t arith(vector_e dst, arith_e op, options_t options = Plain,
                                  vector_e src = W);
    return step(Arith, 4'(op), {dst, src}, AtRho, options);
  endfunction

  function automatic step_t pack(pack_e op, options_t options, place_e place = AtRho);
    return step(Packer, op, '0, place, options);
  endfunction

endpackage
