// The position in the hypertree, and what follows from it: ADRS (FIPS 205, section 4.2) and where
// each result goes.
//
// It changes as the program's steps end. address_o and call_o are combinational, and the mover
// reads them a cycle after the step that asked for them; no step changes them that soon.
module pqs_slhdsa_cursor
  import pqs_slhdsa_pkg::*;
#(
    parameter bit SIGN = 1'b1
) (
    input  logic        clk_i,
    input  logic        clear_i,
    input  job_t        job_i,
    input  params_t     params_i,
    input  step_e       step_i,
    input  logic        ticks_i,
    input  logic        ends_i,
    input  digit_t      bit_i,
    output position_t   at_o,
    input  logic [1:0]  word_i,
    output logic [63:0] address_o,
    output call_t       call_o
);

  call_e call_q;
  logic fors_q, was_odd_q;
  logic [4:0] layer_q, left_q;
  logic [63:0] tree_q;
  logic [8:0] leaf_q, pointer_q;
  logic [6:0] item_q;
  logic [3:0] height_q, digit_q, top;
  logic [11:0] checksum_q;
  // FORS numbers its nodes across all its trees.
  logic [18:0] target_q;  // the leaf that signs
  logic [18:0] walk_q;    // the leaf that was made last, unless verifying
  logic [18:0] node_q;    // its ancestor at height_q
  logic [13:0] apart_q;   // that node's index XOR the index of target_q's ancestor
  logic in_checksum, climbs;

  assign top = fors_q ? params_i.fors_height : params_i.height;
  assign in_checksum = item_q[6:4] == params_i.words;
  assign climbs = !at_o.at_root && (job_i.verify || node_q[0]);

  assign at_o = '{
          call: call_q,
          fors: fors_q,
          item: item_q,
          last_item: item_q == (fors_q ? params_i.last_tree : params_i.last_chain),
          last_layer: layer_q == params_i.last_layer,
          height: height_q,
          at_root: height_q == top,
          below_root: height_q == top - 4'd1,
          odd: node_q[0],
          was_odd: was_odd_q,
          left_slot: SIGN ? node_slot(left_q[4], left_q[3:0]) : '0,
          chain_done: job_i.verify && &digit_q,
          pointer: pointer_q
      };

  // Steps of one cycle end as they tick, which is known earlier.
  logic starts, begins_tree, begins_leaf, chooses, next_chain, at_climb, ends_tree, begins_layer;
  logic next_item, first_item, reads_bit;

  assign starts       = step_i == Start;
  assign begins_tree  = ticks_i && step_i == Tree;
  assign begins_leaf  = ticks_i && step_i == Leaf;
  assign chooses      = ticks_i && step_i == Choose;
  assign next_chain   = ticks_i && step_i == NextChain;
  assign at_climb     = ticks_i && step_i == Climb;
  assign ends_tree    = ticks_i && step_i == TreeEnd;
  assign begins_layer = ticks_i && step_i == Layer;
  assign reads_bit    = ticks_i && step_i inside {TreeBits, LeafBits, TargetBits, DigitBits};
  assign next_item    = next_chain || (ends_tree && fors_q) ||
      (ends_i && step_i inside {List, KeyIn, KeyOut});
  assign first_item   = (next_item && at_o.last_item) || (begins_leaf && !fors_q);

  always_ff @(posedge clk_i) begin
    if (clear_i) call_q <= CallRandomizer;
    else if (step_i == PkSeed) call_q <= CallDigest;
    else if (begins_leaf) call_q <= fors_q ? CallNode : CallChain;
    else if (next_chain && at_o.last_item) call_q <= CallWotsKey;
    else if (at_climb) call_q <= CallNode;
    else if (ends_tree) call_q <= CallForsKey;

    if (clear_i || begins_layer) fors_q <= 1'b0;
    else if (starts) fors_q <= !job_i.keygen;

    if (clear_i) layer_q <= '0;
    else if (starts && job_i.keygen) layer_q <= params_i.last_layer;
    else if (ends_i && step_i == Shift) layer_q <= layer_q + 5'd1;

    if (clear_i || first_item) item_q <= '0;
    else if (next_item) item_q <= item_q + 7'd1;

    if (clear_i || (begins_leaf && !fors_q) || (ends_i && step_i == LeafBits)) pointer_q <= '0;
    else if (step_i == Split) pointer_q <= params_i.tree_at;
    else if (ends_i && step_i == TreeBits) pointer_q <= params_i.leaf_at;
    else if (reads_bit) pointer_q <= pointer_q + 9'd1;
  end

  // idx_tree and idx_leaf: Algorithm 19, lines 9 and 10, and Algorithm 12, lines 7 and 8.
  always_ff @(posedge clk_i) begin
    if (clear_i) tree_q <= '0;
    else if (bit_i.valid && bit_i.field == ForTree) tree_q <= {tree_q[62:0], bit_i.value};
    else if (ticks_i && step_i == Shift) tree_q <= tree_q >> 1;

    if (clear_i) leaf_q <= '0;
    else if (bit_i.valid && bit_i.field == ForLeaf) leaf_q <= {leaf_q[7:0], bit_i.value};
    else if (ends_tree && !fors_q) leaf_q <= tree_q[8:0] & ~(9'h1FF << params_i.height);

    if (clear_i) target_q <= '0;
    else if (begins_tree) target_q <= fors_q ? 19'(item_q) : 19'(leaf_q);
    else if (bit_i.valid && bit_i.field == ForTarget) target_q <= {target_q[17:0], bit_i.value};
  end

  // The walk.
  always_ff @(posedge clk_i) begin
    if (clear_i || !SIGN || begins_layer) walk_q <= '0;
    else if (at_climb && !climbs) walk_q <= walk_q + 19'd1;

    if (clear_i) {node_q, apart_q, was_odd_q, left_q} <= '0;
    else if (begins_leaf) begin
      node_q  <= job_i.verify ? target_q : walk_q;
      apart_q <= walk_q[13:0] ^ target_q[13:0];
    end else if (at_climb) begin
      node_q    <= node_q >> 1;
      apart_q   <= apart_q >> 1;
      was_odd_q <= node_q[0];
      left_q    <= {apart_q == '0, height_q};
    end

    if (clear_i || begins_leaf || (at_climb && !climbs)) height_q <= '0;
    else if (at_climb || (ends_i && step_i == Path)) height_q <= height_q + 4'd1;
  end

  // A chain's digit: Algorithm 7, lines 1 to 7.
  logic digit_bit;
  assign digit_bit = bit_i.valid && bit_i.field == ForDigit;

  always_ff @(posedge clk_i) begin
    if (clear_i || begins_leaf) {digit_q, checksum_q} <= '0;
    else if (digit_bit) begin
      digit_q <= {digit_q[2:0], in_checksum ? checksum_q[11] : bit_i.value};
      if (in_checksum) checksum_q <= checksum_q << 1;
    end else if (chooses && !in_checksum) checksum_q <= checksum_q + {8'd0, ~digit_q};
  end

  // ADRS, as eight big-endian numbers. The hash sets a chain's hash address, and the PRF types.
  logic [7:0][31:0] numbers;
  logic [63:0] pair;

  always_comb begin
    numbers = '0;
    numbers[0] = 32'(layer_q);
    {numbers[2], numbers[3]} = tree_q;
    numbers[5] = fors_q ? 32'(leaf_q) : call_q == CallNode ? '0 : 32'(node_q[8:0]);
    case (call_q)
      CallChain: numbers[6] = 32'(item_q);
      CallWotsKey: numbers[4] = 32'd1;
      CallForsKey: numbers[4] = 32'd4;
      default: begin
        numbers[4] = fors_q ? 32'd3 : 32'd2;
        numbers[6] = 32'(height_q);
        numbers[7] = 32'(node_q);
      end
    endcase
    pair = {numbers[{word_i, 1'b0}], numbers[{word_i, 1'b1}]};
    for (int i = 0; i < 8; i++) address_o[8*i+:8] = pair[56-8*i+:8];
  end

  // The call. Of the nodes, only a left child and the path are read again.
  logic secret;
  assign secret = call_q == CallChain || (call_q == CallNode && height_q == '0);

  always_comb begin
    call_o       = '0;
    call_o.prf   = secret && !job_i.verify;
    call_o.chain = call_q == CallChain;
    call_o.step  = call_o.chain && job_i.verify ? digit_q : '0;
    call_o.emit  = secret && job_i.sign && apart_q == '0;
    call_o.tap   = SIGN ? digit_q : '0;
    call_o.left  = call_q == CallNode && !secret && !was_odd_q;
    call_o.right = call_q == CallNode && !secret && was_odd_q;
    call_o.store = 1'b1;
    call_o.slot  = SlotSigned;
    call_o.single = secret;
    case (call_q)
      CallRandomizer: if (SIGN) call_o.slot = SlotSpare;
      CallDigest: call_o.digest = 1'b1;
      CallChain: call_o.slot = item_q;
      CallForsKey: ;
      default: begin
        if (!at_o.at_root) begin
          call_o.store = !job_i.verify && (apart_q == 14'd1 || !node_q[0]);
          if (SIGN) call_o.slot = node_slot(apart_q == 14'd1, height_q);
        end else if (fors_q) call_o.slot = item_q;
      end
    endcase
  end

  logic unused;
  assign unused = ^{job_i, params_i};

endmodule
