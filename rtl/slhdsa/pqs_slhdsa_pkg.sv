// The parameter sets of FIPS 205, the RAM's layout, and what the modules tell each other.
package pqs_slhdsa_pkg;

  typedef struct packed {
    logic [2:0] words;        // n / 8
    logic [4:0] last_layer;   // d - 1
    logic [3:0] height;       // h'
    logic [3:0] fors_height;  // a
    logic [6:0] last_tree;    // k - 1
    logic [6:0] last_chain;   // len - 1
    logic [5:0] tree_top;     // idx_tree's bits, less one
    logic [8:0] tree_at;      // where idx_tree starts in the digest, in bits
    logic [8:0] leaf_at;      // and idx_leaf
  } params_t;

  function automatic params_t params(int n, int h, int d, int a, int k);
    int tree_end = 8 * ((k * a + 7) / 8 + (h - h / d + 7) / 8);
    return '{
            words: 3'(n / 8),
            last_layer: 5'(d - 1),
            height: 4'(h / d),
            fors_height: 4'(a),
            last_tree: 7'(k - 1),
            last_chain: 7'(2 * n + 2),
            tree_top: 6'(h - h / d - 1),
            tree_at: 9'(tree_end - (h - h / d)),
            leaf_at: 9'(tree_end + 8 * ((h / d + 7) / 8) - h / d)
        };
  endfunction

  // Table 2, by the low bits of the command's set code.
  function automatic params_t params_of(logic [2:0] set_code);
    case (set_code)
      3'd1: return params(16, 63, 7, 12, 14);
      3'd2: return params(16, 66, 22, 6, 33);
      3'd3: return params(24, 63, 7, 14, 17);
      3'd4: return params(24, 66, 22, 8, 33);
      3'd5: return params(32, 64, 8, 14, 22);
      default: return params(32, 68, 17, 9, 35);
    endcase
  endfunction

  typedef struct packed {
    logic        keygen;
    logic        sign;
    logic        verify;
    logic        internal;
    logic        prehash;
    logic [7:0]  ctx_len;
    logic [31:0] msg_len;
  } job_t;

  // The RAM is slots of four words, each for one n-byte value. Slots 0 to 66 are the list that T
  // compresses: a WOTS+ key's chain ends, or the FORS roots. Verification ends at SlotPkRoot.
  typedef logic [6:0] slot_t;
  localparam slot_t SlotUnread = 7'd67;  // for a result that is stored only to take the same time
  localparam slot_t SlotSigned = 7'd68;  // what the next tree signs: the digest (two slots), a root
  localparam slot_t SlotPkSeed = 7'd70;
  localparam slot_t SlotPkRoot = 7'd71;
  localparam slot_t SlotSkSeed = 7'd72;
  localparam slot_t SlotSpare = 7'd73;  // SK.prf in key generation, R in signing

  // One node for each height: a left child that waits for its sibling, or the authentication path.
  function automatic slot_t node_slot(logic on_path, logic [3:0] height);
    return {2'b11, on_path, height};
  endfunction

  // One hash call, or a run of them that each take the previous result.
  typedef struct packed {
    logic       single;  // F or PRF, which take one value
    logic       prf;     // PRF comes first, and F then takes its result
    logic       chain;   // F repeats, from hash address `step` to 14
    logic [3:0] step;
    logic       left;    // the previous call's result is the first value after ADRS
    logic       right;   // or the second
    logic       emit;    // send the chain's element `tap`, where PRF gives element 0
    logic [3:0] tap;
    logic       store;   // write the last result to `slot`
    slot_t      slot;
    logic       digest;  // the result is H_msg's, which takes two slots
  } call_t;

  localparam logic [2:0] PrfTypes = 3'd5;  // WOTS_HASH ^ WOTS_PRF, and FORS_TREE ^ FORS_PRF

  /* verilator lint_off UNUSEDSIGNAL */
  function automatic logic repeats(call_t call);
    return call.prf || (call.chain && call.step != 4'd14);
  endfunction

  // What is left of a run after its first call.
  function automatic call_t repeated(call_t call);
    call_t rest = call;
    {rest.prf, rest.left} = 2'b01;
    if (!call.prf) rest.step = call.step + 4'd1;
    return rest;
  endfunction

  // Where the result of a run's first call goes.
  typedef struct packed {
    logic  store, emit, digest;
    slot_t slot;
  } route_t;

  function automatic route_t route_of(call_t call);
    return '{
            store: call.store && !repeats(call),
            emit: call.emit && (call.prf ? 4'd0 : call.step + 4'd1) == call.tap,
            digest: call.digest,
            slot: call.slot
        };
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */

  typedef enum logic [1:0] {
    ForTree,
    ForLeaf,
    ForTarget,
    ForDigit
  } field_e;

  // One word, or one bit of the RAM, on its way. A word with no source is zero.
  typedef struct packed {
    logic       from_ram;
    logic       from_port;
    logic       from_address;
    logic       from_header;  // the two bytes before the context
    logic       from_pad;     // SHAKE's padding, which ends the call
    logic       to_hash;
    logic       to_ram;
    logic       to_port;
    logic       to_compare;   // with the last result
    logic       to_field;
    field_e     field;
    slot_t      slot;
    logic [2:0] word;
    logic [5:0] place;        // of the bit, from the top of the first byte
    logic [2:0] bytes;        // 0 for eight
    logic       last;         // of its packet
  } move_t;

  typedef enum logic [2:0] {
    CallRandomizer,  // PRF_msg
    CallDigest,      // H_msg
    CallChain,       // PRF and F in WOTS+
    CallWotsKey,     // T_len
    CallNode,        // H, or at height 0 a FORS leaf's PRF and F
    CallForsKey      // T_k
  } call_e;

  // The program's steps. pqs_slhdsa_program says what each moves and which follows it, and
  // pqs_slhdsa_cursor how it changes the position.
  typedef enum logic [5:0] {
    Start,
    KeyIn,
    KeyOut,
    PrfKey,
    Random,
    Recall,
    PkSeed,
    PkRoot,
    Header,
    Context,
    Message,
    SkSeed,
    SendR,
    Split,
    TreeBits,
    LeafBits,
    Tree,
    TargetBits,
    Leaf,
    DigitBits,
    Choose,
    Copy,
    NextChain,
    Seed,
    Address,
    Value,
    Left,
    Right,
    List,
    Pad,
    Climb,
    Path,
    TreeEnd,
    Shift,
    Layer,
    Compare,
    Done
  } step_e;

  // What the program needs to know of the position.
  typedef struct packed {
    call_e      call;
    logic       fors;
    logic [6:0] item;        // the chain, the FORS tree, or the key's part
    logic       last_item;
    logic       last_layer;
    logic [3:0] height;
    logic       at_root;
    logic       below_root;
    logic       odd;         // the node is a right child
    logic       was_odd;     // the child that was just hashed is
    slot_t      left_slot;
    logic       chain_done;  // the signature holds the chain's end
    logic [8:0] pointer;     // the next bit of SlotSigned
  } position_t;

  // What the mover gives the hash and the cursor, and what it gets from the hash: a word of a
  // result, which is to be written to `address`, or sent, or only looked at. `bytes` counts
  // those of a call's last word that come before the padding.
  typedef struct packed {logic valid, last; logic [2:0] bytes; logic [63:0] data;} word_t;
  typedef struct packed {logic valid, value; field_e field;} digit_t;
  typedef struct packed {logic store, emit; logic [8:0] address; logic [63:0] data;} result_t;

endpackage
