// The FIPS 202 sponge, behind the requests and responses of pqs_hash_pkg. It pads each message.
//
// With P = 24 / ROUNDS and a rate of r words, a block in or out takes r + P cycles. BUFFERS adds an
// absorb and a squeeze buffer, which overlap the words with the permutation: a block then takes
// max(r, P) + 1 cycles, and a message with a known number of blocks overlaps the previous one's
// output. The buffers cost 2,688 flip-flops and almost no logic. With WIDE_XOF, a block of SHAKE128
// leaves as 14 words of 96 bits, which keeps up with two rounds a cycle.
//
// The output comes through a 21-way multiplexer. An abort resets the control, the state and the
// absorb buffer. clear_i, which is the platform's, also wipes the registers that only pass words on.
//
// The buffers come as a pair, because hashing a public key is on encapsulation's critical path and
// needs the absorb buffer as much as sampling needs the squeeze buffer.
module pqs_keccak_sponge
  import pqs_keccak_pkg::*;
  import pqs_hash_pkg::*;
#(
    parameter int unsigned ROUNDS = 1,  // rounds a cycle: 1 or 2
    parameter bit BUFFERS = 1'b0,
    // No message fills more of a block than this, padding included. Fewer lanes save logic.
    parameter int unsigned ABSORB_LANES = MaxRate,
    parameter bit WIDE_XOF = 1'b0
) (
    input  logic           clk_i,
    input  logic           clear_i,
    input  hash_request_t  request_i,
    output hash_response_t response_o
);

  if (ROUNDS != 1 && ROUNDS != 2) begin : g_bad_rounds
    $error("ROUNDS must be 1 or 2");
  end

  localparam logic [31:0][6:0] Constants = round_constants();

  logic drop, in_ready, out_valid;
  logic [95:0] out_data;

  assign drop       = clear_i || request_i.aborts;
  assign response_o = '{
          ready: in_ready,
          valid: out_valid,
          extra: out_data[95:64],
          data: out_data[63:0]
      };

  // Pad. word_q is the next word of the block; word_ends_q says that it is the block's last.
  logic [63:0] word_q;
  logic word_valid_q, word_last_q, word_ends_q, word_ready;
  logic [4:0] word_lane_q, in_lane;
  logic [2:0] word_blocks_q;
  mode_e word_mode_q;

  assign in_ready = !word_valid_q || word_ready;
  assign in_lane  = word_ends_q ? 5'd0 : word_lane_q + 5'd1;

  always_ff @(posedge clk_i) begin
    if (clear_i) {word_q, word_lane_q, word_last_q, word_blocks_q, word_mode_q} <= '0;
    else if (in_ready && request_i.valid) begin
      for (int i = 0; i < 8; i++) begin
        word_q[8*i+:8] <= !request_i.last || 3'(i) < request_i.bytes ? request_i.data[8*i+:8] :
                          3'(i) == request_i.bytes ? pad_byte(request_i.mode) : 8'h00;
      end
      word_lane_q   <= in_lane;
      word_last_q   <= request_i.last;
      word_mode_q   <= request_i.mode;
      word_blocks_q <= request_i.blocks;
    end
    if (drop) {word_valid_q, word_ends_q} <= 2'b01;
    else if (in_ready) begin
      word_valid_q <= request_i.valid;
      if (request_i.valid) word_ends_q <= request_i.last || in_lane == last_lane(request_i.mode);
    end
  end

  // Absorb. The bits of `mix` that `mixing` selects are added to the state.
  logic word_moves, absorbing, launch, launch_last;
  logic [2:0] launch_blocks;
  mode_e launch_mode;
  logic [MaxRate-1:0] word_hits, pad_hits, mixing, mixing_top;
  logic [MaxRate-1:0][63:0] mix;

  assign word_moves = word_valid_q && word_ready;

  for (genvar i = 0; i < MaxRate; i++) begin : g_hits
    assign word_hits[i] = i < ABSORB_LANES && word_moves && word_lane_q == 5'(i);
    assign pad_hits[i]  = word_moves && word_last_q && last_lane(word_mode_q) == 5'(i);
  end

  if (BUFFERS) begin : g_absorb_buffer
    logic [MaxRate-1:0][63:0] block_q;
    logic full_q;

    assign word_ready = !full_q;
    assign launch     = full_q && absorbing;
    assign mix        = block_q;
    for (genvar i = 0; i < MaxRate; i++) begin : g_lane
      assign mixing[i]     = i < ABSORB_LANES && launch;
      assign mixing_top[i] = launch;
      // A last word is at most seven bytes and a pad byte, so its top bit is free for the padding.
      always_ff @(posedge clk_i) begin
        if (drop || launch) block_q[i] <= '0;
        else begin
          if (word_hits[i]) block_q[i] <= word_q;
          if (pad_hits[i]) block_q[i][63] <= 1'b1;
        end
      end
    end

    always_ff @(posedge clk_i) begin
      if (drop || launch) full_q <= 1'b0;
      else if (word_moves && word_ends_q) full_q <= 1'b1;
      if (clear_i) {launch_last, launch_blocks, launch_mode} <= '0;
      else if (word_moves)
        {launch_last, launch_blocks, launch_mode} <= {word_last_q, word_blocks_q, word_mode_q};
    end
  end else begin : g_absorb_direct
    assign word_ready = absorbing;
    assign launch = word_moves && word_ends_q;
    assign {launch_last, launch_blocks, launch_mode} = {word_last_q, word_blocks_q, word_mode_q};
    assign mixing = word_hits;
    assign mixing_top = word_hits | pad_hits;
    for (genvar i = 0; i < MaxRate; i++) begin : g_lane
      assign mix[i] = {word_q[63] || pad_hits[i], word_q[62:0]};
    end
  end

  // Permute.
  state_t state_q, rounds[ROUNDS+1];
  logic permuting, squeezing_q;  // squeezing_q: the message is all in, and its output not all out
  logic again, retire;  // permute for another block of output; clear for the next message
  logic [4:0] round_q;
  logic last_round, block_ready, loads_round;
  mode_e mode_q;

  assign rounds[0] = state_q;
  for (genvar r = 0; r < ROUNDS; r++) begin : g_round
    pqs_keccak_round u_round (
        .state_i   (rounds[r]),
        .constant_i(Constants[round_q|5'(r)]),
        .state_o   (rounds[r+1])
    );
  end

  // Exactly one of absorbing, permuting and block_ready is high. `permuting` has thousands of loads
  // and comes late, so what follows from it is made from the other two.
  assign last_round  = round_q == 5'(24 - ROUNDS);
  assign loads_round = !absorbing && !block_ready;

  always_ff @(posedge clk_i) begin
    if (drop || retire) {absorbing, permuting, block_ready, squeezing_q} <= 4'b1000;
    else if (loads_round) begin
      absorbing   <= last_round && !squeezing_q;
      permuting   <= !last_round;
      block_ready <= last_round && squeezing_q;
    end else if (launch || again) begin
      {absorbing, permuting, block_ready} <= 3'b010;
      if (launch) squeezing_q <= launch_last;
    end
    round_q <= loads_round && !last_round ? round_q + 5'(ROUNDS) : 5'd0;
    if (clear_i) mode_q <= Sha3x256;
    else if (launch) mode_q <= launch_mode;
  end

  for (genvar i = 0; i < 25; i++) begin : g_state
    logic [63:0] next;
    logic load, load_top;
    if (i < MaxRate) begin : g_rate
      assign next[62:0] = permuting || i >= ABSORB_LANES ? rounds[ROUNDS][i][62:0] :
                                                           state_q[i][62:0] ^ mix[i][62:0];
      assign next[63] = permuting ? rounds[ROUNDS][i][63] : state_q[i][63] ^ mix[i][63];
      assign load = loads_round || mixing[i];
      assign load_top = loads_round || mixing_top[i];
    end else begin : g_capacity
      assign {next, load, load_top} = {rounds[ROUNDS][i], loads_round, loads_round};
    end
    always_ff @(posedge clk_i) begin
      if (drop || retire) state_q[i] <= '0;
      else begin
        if (load) state_q[i][62:0] <= next[62:0];
        if (load_top) state_q[i][63] <= next[63];
      end
    end
  end

  // Squeeze. The lane on offer is number out_index_q of a one-hot group of four: a LUT chooses
  // among four, and the one-hot code keeps synthesis from spreading that over more. Each group has
  // its own copy of the index, which divides the fan-out.
  logic [MaxRate-1:0][63:0] out_block;
  logic [5:0] out_group_q;
  logic [1:0] out_index_q;
  logic [4:0][1:0] group_index_q;
  logic [13:0][95:0] wide_words;
  logic last_word_q, out_moves, out_ends, wide;
  mode_e out_mode;

  assign wide       = WIDE_XOF && out_mode == Shake128;
  assign wide_words = out_block;
  assign out_moves  = out_valid && request_i.ready;
  assign out_ends   = out_moves && last_word_q;

  always_ff @(posedge clk_i) begin
    if (drop || request_i.stop) last_word_q <= 1'b0;
    else if (out_moves && wide) last_word_q <= out_index_q == '0 && out_group_q[3];
    else if (out_moves)
      last_word_q <= &out_index_q && out_group_q[3'(last_lane(out_mode) >> 2) - 3'd1];
  end

  always_comb begin
    out_data = 96'(out_block[20] & {64{out_group_q[5]}});
    for (int i = 0; i < 5; i++) begin
      logic [63:0] lane;
      lane = '0;
      for (int n = 0; n < 4; n++) if (group_index_q[i] == 2'(n)) lane |= out_block[4*i+n];
      if (out_group_q[i]) out_data[63:0] |= lane;
    end
    if (wide) begin
      out_data = '0;
      for (int n = 0; n < 14; n++) begin
        if (out_group_q[n/4] && out_index_q == 2'(n)) out_data |= wide_words[n];
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (drop || request_i.stop || out_ends)
      {out_group_q, out_index_q, group_index_q} <= {6'd1, 12'd0};
    else if (out_moves) begin
      out_index_q <= out_index_q + 2'd1;
      for (int i = 0; i < 5; i++) if (out_group_q[i]) group_index_q[i] <= out_index_q + 2'd1;
      if (&out_index_q) out_group_q <= out_group_q << 1;
    end
  end

  if (BUFFERS) begin : g_squeeze_buffer
    logic [2:0] blocks_q;  // blocks still to come; 0 if not known
    logic released_q;      // the output on offer belongs to a message that has left the state
    logic closing_q;       // the block that is ready is the last one promised
    logic room, capture, closes;

    // After a message's last promised block, the next one's first waits for request_i.stop.
    assign room    = !released_q && (!out_valid || out_ends);
    assign capture = block_ready && room;
    assign closes  = closing_q && room;
    assign again   = capture;
    assign retire  = closes || (request_i.stop && !released_q);

    always_ff @(posedge clk_i) begin
      if (drop || request_i.stop) begin
        out_valid  <= 1'b0;
        released_q <= 1'b0;
      end else begin
        if (capture || out_ends) out_valid <= capture;
        if (closes) released_q <= 1'b1;
      end
      if (drop || retire) closing_q <= 1'b0;
      else if (loads_round) closing_q <= last_round && squeezing_q && blocks_q == 3'd1;
      if (clear_i) {out_block, out_mode} <= '0;
      else if (capture) {out_block, out_mode} <= {state_q[MaxRate-1:0], mode_q};
      if (clear_i) blocks_q <= '0;
      else if (launch) blocks_q <= launch_blocks;
      else if (capture && blocks_q != '0) blocks_q <= blocks_q - 3'd1;
    end
  end else begin : g_squeeze_direct
    logic unused_blocks;
    assign unused_blocks = ^launch_blocks;
    assign out_valid     = block_ready;
    assign out_block     = state_q[MaxRate-1:0];
    assign out_mode      = mode_q;
    assign again         = out_ends;
    assign retire        = request_i.stop;
  end

`ifndef SYNTHESIS
  logic offered_q;
  always @(posedge clk_i) offered_q <= !drop && !request_i.stop && (offered_q || out_valid);
  pqs_assert StopsAfterOffer (.clk_i, .holds_i(drop || !request_i.stop || offered_q || out_valid));
  pqs_assert FitsTheLanes (.clk_i, .holds_i(drop || !word_valid_q || 32'(word_lane_q) < ABSORB_LANES));
`endif

endmodule
