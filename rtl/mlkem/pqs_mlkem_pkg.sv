// The memory maps of the ML-KEM core and the instructions of its five engines (docs/mlkem.md).
package pqs_mlkem_pkg;

  // The module rank k, less two.
  typedef enum logic [1:0] {
    Rank2,
    Rank3,
    Rank4
  } rank_e;

  // The byte store has 512 words of 64 bits, in two halves:
  //   0x000  the vector t of ek, 48k words   0x0C0  16 cells of four words
  //   0x100  the vector u of c, or s of dk
  // A vector fills from its start, and a cell is full once its last word is written.
  typedef logic [8:0] address_t;

  typedef struct packed {
    logic       half;
    logic [7:0] first;
    logic [7:0] last;
  } span_t;

  typedef struct packed {
    logic [1:0][7:0] words;  // of each vector
    logic [15:0]     cells;
  } filled_t;

  // Cells that one hash reads or writes together are neighbours. Cells 0 to 4 hold v of c.
  typedef enum logic [3:0] {
    CellV      = 4'd0,
    CellSeed   = 4'd5,   // d; in round-3 encapsulation, the random bytes
    CellChosen = 4'd6,   // reads as CellKey, or as CellZ if the ciphertexts differed
    CellHashC  = 4'd7,   // round 3
    CellRho    = 4'd8,
    CellSigma  = 4'd9,
    CellKey    = 4'd10,
    CellCoins  = 4'd11,
    CellMsg    = 4'd12,
    CellHashEk = 4'd13,
    CellZ      = 4'd14,  // z; ML-KEM decapsulation replaces it with J(z || c)
    CellSecret = 4'd15   // round 3
  } cell_e;

  function automatic span_t cell_span(logic [3:0] first, logic [3:0] cells);
    return '{half: 1'b0, first: {2'b11, first, 2'b00}, last: {2'b11, first + cells - 4'd1, 2'b11}};
  endfunction

  // How a polynomial is written as bytes.
  typedef enum logic [1:0] {
    Code12,
    CodeU,
    CodeV,
    Code1
  } code_e;

  function automatic logic [3:0] code_bits(code_e code, rank_e rank);
    unique case (code)
      Code12:  return 4'd12;
      CodeU:   return rank == Rank4 ? 4'd11 : 4'd10;
      CodeV:   return rank == Rank4 ? 4'd5 : 4'd4;
      default: return 4'd1;
    endcase
  endfunction

  // Store engine: words from the input stream or the packer.
  typedef enum logic [1:0] {
    StoreWrite,    // to the span
    StoreCompare,  // with the span
    StoreForward,  // to the unpacker; the span only counts them
    StoreSeal      // no words: all comparisons are done, so CellChosen may be read
  } store_e;

  typedef struct packed {
    store_e action;
    logic   packs;  // the words are the outbox in `code`, not input
    code_e  code;
    logic   last;   // the input packet ends here
    span_t  span;
  } store_op_t;

  // Send engine: a span to the output stream.
  typedef struct packed {
    logic  last;
    span_t span;
  } send_op_t;

  // Hash engine: absorbs a span. The functions are those of FIPS 203, section 4.1.
  typedef enum logic [2:0] {
    HashH,
    HashG,
    HashGRank,  // G(span || k)
    HashJ,
    HashPrf2,   // this and the next two are read by the unpacker
    HashPrf3,
    HashXof
  } hash_e;

  typedef struct packed {
    hash_e      kind;
    logic       more;      // the message goes on in the next instruction
    logic [3:0] argument;  // the result's first cell, the PRF's nonce, or the XOF's two indices
    span_t      span;
  } hash_op_t;

  // The blocks of XOF output that nearly every entry of the matrix takes.
  localparam int unsigned XofBlocks = 3;

  // Unpack engine: makes one polynomial in a slot of the inbox. The low bits of the first four are
  // their code_e.
  typedef enum logic [2:0] {
    UnpackT,
    UnpackU,
    UnpackMinusV,
    UnpackMsg,
    UnpackForwarded,
    UnpackUniform,
    UnpackNoise2,
    UnpackNoise3
  } unpack_e;

  localparam int unsigned InboxSlots = 8;
  typedef logic [$clog2(InboxSlots)-1:0] slot_t;

  typedef struct packed {
    unpack_e kind;
    slot_t   slot;
    span_t   span;
  } unpack_op_t;

  // Arithmetic engine. It takes the inbox's slots in order. Its own RAM holds a vector, ACC and
  // TMP.
  typedef enum logic [1:0] {
    AluNtt,   // vector[index] or ACC = NTT(inbox), and a copy to the outbox if asked
    AluMac,   // ACC = inbox[0..k-1] . vector; or outbox = ACC + that
    AluIntt,  // TMP or outbox = NTT^-1(ACC) + inbox
    AluAdd    // outbox = TMP + inbox
  } alu_e;

  typedef struct packed {
    alu_e       kind;
    logic       to_outbox;
    logic       to_acc;
    logic [1:0] index;
  } alu_op_t;

  // What one multiplier lane does with one set of operands; pqs_mlkem_lane says when each bit acts.
  typedef struct packed {
    logic from_inbox;    // u and v are the inbox's pair, not the work RAM's
    logic use_u, use_v, minus_v;
    logic use_even, use_odd, minus_odd, use_twiddle;
    logic use_saved;     // multiply the saved sum, not u +- v
    logic pass_u, mean;  // the side path carries u, or (u + v) / 2
    logic add_inbox;     // the addends are the inbox's pair
    logic add_v;         // y's addend is v
    logic advance;       // replace the side value and y's addend, which a sum otherwise keeps
    logic x_load, x_sums, x_product;
    logic y_load, y_sums, y_side, y_addend;
    logic save;
  } lane_step_t;

endpackage
