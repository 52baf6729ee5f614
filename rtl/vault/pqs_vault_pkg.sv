// What the vault adds to the job interface (docs/vault.md), and the types that its parts share.
package pqs_vault_pkg;

  localparam logic [3:0] OpImport = 4'd9, OpLoad = 4'd10, OpPublic = 4'd11;
  localparam logic [3:0] OpLock = 4'd12, OpErase = 4'd13, OpSelfTest = 4'd14;

  // The kernels in the router's order, which is bits 5:4 of a set's code.
  localparam logic [1:0] Kem = 2'd0, Dsa = 2'd1, Sha3 = 2'd2;

  // Bits 1:0 of a set's code. The self-test's 0 counts as the smallest set.
  typedef logic [1:0] level_t;

  function automatic int unsigned by_level(level_t level, int unsigned least, middle, most);
    return level == 2'd3 ? most : level == 2'd2 ? middle : least;
  endfunction

  // What a slot may not be used for: bits 10:8 of the flags.
  typedef struct packed {
    logic pure_only;     // ML-DSA's internal, prehash and mu forms
    logic private_only;  // a shared secret to the bus, or signing with randomness from it
    logic no_public;     // giving its public key again
  } limits_t;

  typedef struct packed {
    limits_t limits;
    logic    dsa;
    level_t  level;
  } tag_t;

  // The channels of the private port.
  typedef struct packed {
    logic secret;
    logic random;
    logic seed;
  } channels_t;

  // A status: ACCEPT, or the code of any other.
  typedef struct packed {
    logic       accept;
    logic [3:0] code;
  } result_t;

  localparam result_t Ok = 5'h00, Reject = 5'h01, BadCommand = 5'h02, InputShort = 5'h03;
  localparam result_t InputLong = 5'h04, SlotEmpty = 5'h09, SlotMismatch = 5'h0A;
  localparam result_t SlotLocked = 5'h0B, SlotForbidden = 5'h0C, SelfTestFailed = 5'h0D;
  localparam result_t Fault = 5'h0E, PortAbsent = 5'h0F, Accept = 5'h15;

  // What is true of a job. It has at most one bit of the first three lines.
  typedef logic [19:0] traits_t;

  localparam traits_t Plain = 1 << 0, CheckEk = 1 << 1, CheckDk = 1 << 2, Test = 1 << 3;
  localparam traits_t Load = 1 << 4, MakeKem = 1 << 5, MakeDsa = 1 << 6, ShowKem = 1 << 7;
  localparam traits_t ShowDsa = 1 << 8, Encaps = 1 << 9, Decaps = 1 << 10, Sign = 1 << 11;
  localparam traits_t NoInput = 1 << 12;
  localparam traits_t SeedGiven = 1 << 13, SeedDrawn = 1 << 14;    // on the bus; from the entropy
  localparam traits_t CoinsGiven = 1 << 15, CoinsDrawn = 1 << 16;  // the same for m and rnd
  localparam traits_t Message = 1 << 17;                           // follows rnd in the packet
  localparam traits_t SecretShown = 1 << 18, SecretKept = 1 << 19;  // ss: to the bus; not

  // A run is one job of a kernel. The vault's jobs are made of runs.
  typedef enum logic [3:0] {
    NoRun,
    RunAsAsked,  // the command, less its slot and the vault's flags
    RunKemKeygen,
    RunEncaps,
    RunDecaps,
    RunDsaKeygen,
    RunSignNothing,  // an empty context and message
    RunRecheck,      // verify, with the kernel's last public key and mu
    RunHashKem,      // this and the next: SHA3-256 of what the self-test has made
    RunHashDsa
  } run_e;

  typedef enum logic [3:0] {
    FromNowhere,  // the job ends
    FromBus,
    FromSeedPort,
    FromRandomPort,
    FromSlot,
    FromScratch,  // slot 0, which holds the job's randomness
    FromBuffer,
    FromKernel,
    FromPattern,  // the self-test's seed
    FromAnswer    // and its digest
  } source_e;

  // Any two codes differ in two bits, so the cycle of a flip sends a word nowhere else.
  typedef enum logic [3:0] {
    ToNowhere    = 4'b0000,
    ToBuffer     = 4'b0011,
    ToCompare    = 4'b0101,  // with the buffer
    ToBus        = 4'b0110,
    ToKernel     = 4'b1001,
    ToSlot       = 4'b1010,
    ToScratch    = 4'b1100,
    ToSecretPort = 4'b1111
  } sink_e;

  typedef enum logic [3:0] {
    SizeNull,  // the one beat of an empty packet
    SizeRest,  // of the packet
    Size32,
    Size64,
    SizeSeed,
    SizeEk,
    SizeDk,
    SizeC,
    SizeBeforeEk,  // ML-KEM's key generation sends these, then all of ek in order, then the next
    SizeAfterEk,
    SizePk,
    SizeSig
  } size_e;

  // Words, by the sizes in FIPS 203, Table 3, and FIPS 204, Table 2.
  function automatic int unsigned words(size_e size, level_t level, logic dsa);
    unique case (size)
      Size32:       return 4;
      Size64:       return 8;
      SizeSeed:     return dsa ? 4 : 8;
      SizeEk:       return by_level(level, 100, 148, 196);
      SizeDk:       return by_level(level, 204, 300, 396);
      SizeC:        return by_level(level, 96, 136, 196);
      SizeBeforeEk: return by_level(level, 144, 240, 336);
      SizeAfterEk:  return 60;
      SizePk:       return by_level(level, 164, 244, 324);
      SizeSig:      return by_level(level, 303, 414, 579);
      default:      return 1;
    endcase
  endfunction

  function automatic logic [7:0] signature_keep(level_t level);
    return 8'(by_level(level, 'h0F, 'h1F, 'h07));
  endfunction

  // Places in the buffer. A word's address is its place OR its index.
  typedef enum logic [1:0] {
    AtKey,  // or a signature
    AtC,
    AtSecret,
    AtSpare  // follows AtSecret
  } place_e;

  localparam int unsigned BufferWords = 616;

  function automatic logic [9:0] base(place_e place);
    return place == AtKey ? 10'd0 : place == AtC ? 10'd256 : place == AtSecret ? 10'd608 : 10'd612;
  endfunction

  // How the run that a step ends has to end.
  typedef enum logic [2:0] {
    GoesOn,
    EndsOk,
    EndsAccepted,
    EndsVerified,  // accepted by the kernel and by pqs_vault_witness
    EndsAnyhow     // its status is the job's, but ACCEPT needs the witness
  } ending_e;

  // A step may start a run, then moves one string, then may wait for the run's end.
  typedef struct packed {
    run_e    run;
    source_e source;
    sink_e   sink;
    size_e   size;
    place_e  place;
    ending_e ending;
    logic    last;    // the string ends a packet
    logic    counts;  // for this job
  } step_t;

  typedef struct packed {
    logic [63:0] data;
    logic [7:0]  keep;
    logic        last;
  } beat_t;

  // What the guard of a masked vault has beside the other ports. Each word is a share 1.
  typedef struct packed {
    logic        split_output, mask_present, mask_valid;
    logic [63:0] mask_data, bus, seed, random, made;
  } to_masking_t;

  typedef struct packed {
    logic        mask_ready;
    logic [63:0] bus, secret, inward;
  } from_masking_t;

endpackage
