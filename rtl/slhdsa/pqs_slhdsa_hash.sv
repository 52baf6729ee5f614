// SHAKE256 for SLH-DSA: whole words in, and results to the RAM, the port and the next call.
//
// Words fill a block buffer while the permutation runs. The last word holds the padding and comes
// with call_i. A call takes 24 / ROUNDS cycles a block, and one more:
//
// - The last round goes to result_q, and the state is cleared.
// - A round of the zero state with no constant is zero, so the next cycle loads the block through
//   the same XOR that absorbs a later block during a last round. The state has no multiplexer.
// - result_q joins the block on its way in. A chain keeps its block, and changes only the address.
//
// A result that is stored or sent leaves at a word a cycle while the next call runs. No output
// depends combinationally on an input, but result_o on peek_i. clear_i wipes every register.
module pqs_slhdsa_hash
  import pqs_keccak_pkg::*;
  import pqs_slhdsa_pkg::*;
#(
    parameter int unsigned ROUNDS = 1
) (
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic [2:0]  words_i,     // n / 8
    input  word_t       word_i,
    output logic        in_ready_o,
    input  call_t       call_i,
    output logic        idle_o,      // every call that was given has ended, and its result has left
    input  logic        emit_ready_i,
    input  logic [1:0]  peek_i,      // the word on result_o while none is stored or sent
    output result_t     result_o
);

  if (ROUNDS != 1 && ROUNDS != 2) begin : g_bad_rounds
    $error("ROUNDS must be 1 or 2");
  end

  localparam int unsigned Rate = int'(last_lane(Shake256)) + 1, ResultWords = 7;
  localparam logic [31:0][6:0] Constants = round_constants();
  localparam logic [4:0] Resting = 5'd24;  // a round number whose constant is zero

  logic [63:0] block_q[Rate], result_q[ResultWords];
  logic [$clog2(MaxRate)-1:0] lane_q;
  logic [4:0] round_q;
  logic full_q, last_q;
  call_t call_q;
  logic writes, inject, capture, again, permuting, draining;

  // The block.
  assign in_ready_o = !full_q;
  assign writes     = word_i.valid && !full_q;
  assign again      = repeats(call_q);

  always_ff @(posedge clk_i) begin
    if (clear_i || (inject && !again)) {lane_q, full_q, last_q, call_q} <= '0;
    else if (inject) call_q <= repeated(call_q);
    else if (writes) begin
      lane_q <= lane_q + 5'd1;
      full_q <= word_i.last || lane_q == 5'(Rate - 1);
      last_q <= word_i.last;
      if (word_i.last) call_q <= call_i;
    end
  end

  // With w words in a value, PK.seed is lanes 0 to w - 1, ADRS the next four, and then the values.
  logic [4:2] is_words;
  logic [63:0] mix[Rate];

  for (genvar w = 2; w <= 4; w++) begin : g_words
    assign is_words[w] = words_i == 3'(w);
  end

  for (genvar i = 0; i < Rate; i++) begin : g_block
    logic [4:2] in_value;
    logic [63:0] added[2:4];

    for (genvar w = 2; w <= 4; w++) begin : g_layout
      assign in_value[w] = is_words[w] && i >= w + 4 && i < 2 * w + 4;
      if (i == w + 2) begin : g_type
        assign added[w] = is_words[w] && call_q.prf ? 64'(PrfTypes) << 24 : '0;
      end else if (i == w + 3) begin : g_hash_address
        assign added[w] = is_words[w] ? 64'(call_q.step) << 56 : '0;
      end else if (i >= w + 4 && i < 2 * w + 4) begin : g_left
        assign added[w] = is_words[w] && call_q.left ? result_q[i-w-4] : '0;
      end else if (i >= 2 * w + 4 && i < 3 * w + 4) begin : g_right
        assign added[w] = is_words[w] && call_q.right ? result_q[i-2*w-4] : '0;
      end else begin : g_plain
        assign added[w] = '0;
      end
    end

    assign mix[i] = block_q[i] ^ (added[2] | added[3] | added[4]) ^
        {i == Rate - 1 && last_q, 63'd0};

    always_ff @(posedge clk_i) begin
      if (clear_i || (inject && (!again || |in_value))) block_q[i] <= '0;
      else if (writes && lane_q == 5'(i)) block_q[i] <= word_i.data;
    end
  end

  // The permutation. Its last round waits for the next block, or for result_q to be free.
  state_t state_q, rounds[ROUNDS+1], next;
  logic resting_q, ending_q, more_q;

  assign rounds[0] = state_q;
  for (genvar r = 0; r < ROUNDS; r++) begin : g_round
    pqs_keccak_round u_round (
        .state_i   (rounds[r]),
        .constant_i(Constants[round_q|5'(r)]),
        .state_o   (rounds[r+1])
    );
  end

  for (genvar i = 0; i < 25; i++) begin : g_next
    if (i < Rate) begin : g_rate
      assign next[i] = rounds[ROUNDS][i] ^ (inject ? mix[i] : '0);
    end else begin : g_capacity
      assign next[i] = rounds[ROUNDS][i];
    end
  end

  assign inject    = full_q && (resting_q || (ending_q && more_q));
  assign capture   = ending_q && !more_q && !draining;
  assign permuting = !resting_q && (!ending_q || inject || capture);

  always_ff @(posedge clk_i) begin
    if (clear_i || capture) begin
      state_q <= '0;
      round_q <= Resting;
      {resting_q, ending_q, more_q} <= 3'b100;
    end else if (inject || permuting) begin
      state_q   <= next;
      round_q   <= inject ? 5'd0 : round_q + 5'(ROUNDS);
      resting_q <= 1'b0;
      ending_q  <= round_q == 5'(24 - 2 * ROUNDS);
      if (inject) more_q <= !last_q;
    end
    for (int i = 0; i < ResultWords; i++) begin
      if (clear_i) result_q[i] <= '0;
      else if (capture) result_q[i] <= next[i];
    end
  end

  // Where the result goes: that of the call that runs, and that in result_q.
  route_t running_q, leaving_q;
  logic [2:0] word_q, shown;
  logic [8:0] address;
  logic [63:0] data;
  logic leaves, ends;

  assign draining = leaving_q.store || leaving_q.emit;
  assign leaves   = draining && (!leaving_q.emit || emit_ready_i);
  assign ends     = leaves && word_q == (leaving_q.digest ? 3'(ResultWords - 1) : words_i - 3'd1);
  assign shown    = draining ? word_q : 3'(peek_i);
  assign idle_o   = !full_q && resting_q && !draining;
  assign address  = {leaving_q.slot, 2'd0} | 9'(word_q);
  // H_msg gives 49 bytes at most, so of the seventh word only the first byte counts.
  assign data     = {result_q[shown&~{1'b0, shown[2], 1'b0}][63:8], result_q[shown][7:0]};
  assign result_o = '{leaving_q.store, leaving_q.emit, address, data};

  always_ff @(posedge clk_i) begin
    if (clear_i) running_q <= '0;
    else if (inject) running_q <= route_of(call_q);
    if (clear_i || ends) {leaving_q, word_q} <= '0;
    else if (capture) leaving_q <= running_q;
    else if (leaves) word_q <= word_q + 3'd1;
  end

  logic unused;
  assign unused = ^word_i.bytes;

endmodule
