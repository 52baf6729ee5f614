// BIKE-L3's constants, the lines of the kernel's program, and the terms that the lines become.
//
// All data lies in one store, which is addressed by the bit. A word is 64 bits of it, and a row is
// one bit for each lane. A window is as wide as a row, but starts at any bit.
package pqs_bike_pkg;

  localparam int unsigned R = 24659;  // bits in a polynomial
  localparam int unsigned D = 103;    // ones in h0, and in h1
  localparam int unsigned T = 199;    // ones in an error

  localparam int unsigned AddressBits = 18;
  typedef logic [AddressBits-1:0] address_t;
  typedef logic [AddressBits-7:0] word_address_t;

  typedef enum logic [1:0] {
    Absent,  // reads as zero
    Short,   // 32 bytes
    Poly,    // R bits
    Padded   // R bits, and the five that fill their last byte
  } shape_e;

  typedef struct packed {
    shape_e   shape;
    address_t at;
  } place_t;

  // The positions that a line goes through. H1's are R too high, and so are those of e1 in Errors.
  typedef enum logic [1:0] {
    NoList,
    H0,
    H1,
    Errors
  } list_e;

  typedef struct packed {
    logic        counts;  // low for a position of e0, which takes its time but adds nothing
    logic [15:0] position;
  } entry_t;

  typedef enum logic [3:0] {
    // pqs_bike_mover brings `a` from the input or the hash,
    Take,
    Squeeze,
    // or sends it to the output, the hash, the threshold, or a test for zero.
    Give,
    Absorb,
    Weigh,
    TestKey,
    TestError,
    // pqs_bike_sampler lists positions from the hash or the input, and sets their bits.
    Sample,
    Enlist,
    // pqs_bike_sweep. A bit's count is the sum of its windows of `source` over the list.
    Add,       // to = a + b
    Choose,    // to = b if TestError found a one, or else a
    Double,    // to = a * (1 + x^R), which has every rotation of `a` as a stretch of bits
    Multiply,  // to = source * list + b
    Mark,      // to = the counts that reach the threshold; b = those that are within 3 below it
    Flip,      // to = a + the counts that reach the threshold, or with b, its bits with a majority
    Verdict    // the job ends here if the key is bad
  } step_e;

  typedef struct packed {
    step_e  step;
    logic   ends;   // the packet, or the hash's message
    logic   shake;  // the message is for SHAKE256, not SHA3-384
    list_e  list;
    place_t to, a, b, source;
  } line_t;

  // Which lanes of a window are not forced to zero. In a polynomial's last row, `low` has its last
  // bits and `pad` its padding.
  typedef struct packed {
    logic high, pad, low;
  } zones_t;

  typedef struct packed {
    logic     valid;
    address_t at;
    zones_t   zones;
  } read_t;

  typedef struct packed {
    logic          word, row;  // which of the two is written, if any
    word_address_t at;
  } write_t;

  // What pqs_bike_lanes does with a window.
  typedef struct packed {
    logic        counts, recounts;
    logic        sums, keeps, ones;
    logic [6:0]  level;
    logic [63:0] word;
    write_t      write;
    logic        sends;
  } action_t;

  // One cycle's work. An engine gives all zeros unless its line runs.
  typedef struct packed {
    read_t   read;
    action_t action;
  } term_t;

endpackage
