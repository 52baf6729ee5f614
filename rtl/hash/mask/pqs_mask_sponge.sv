// The FIPS 202 sponge on two shares, behind the requests and responses of pqs_hash_pkg, which carry
// share 0. It is pqs_keccak_folded with a second copy of all data, around pqs_mask_slices.
//
// A word goes in in 8 cycles and comes out in 9, and a block in or out takes 217. The padding goes
// into share 0. random_i must be fresh in every cycle, up to the second after clear_i has risen.
module pqs_mask_sponge
  import pqs_keccak_pkg::*;
  import pqs_hash_pkg::*;
(
    input  logic           clk_i,
    input  logic           clear_i,
    input  logic [399:0]   random_i,
    input  hash_request_t  request_i,
    input  logic [63:0]    share_i,     // beside request_i.data
    output hash_response_t response_o,
    output logic [63:0]    share_o      // beside response_o.data
);

  // What the block buffer is doing.
  typedef enum logic [2:0] {
    Clearing,
    Filling,
    Full,
    Absorbing,
    Vacant,     // the message is all in, and no output is left
    Capturing,
    Offering,   // lane 0
    Shifting    // each lane moves down by one
  } buffer_e;

  buffer_e buffer_q, buffer_d;
  mode_e mode_q, word_mode_q;
  logic [1:0][MaxRate-1:0][7:0] given, taken;
  logic [1:0][63:0] word_in, word_out;
  logic [MaxRate-1:0] lane_q;  // one-hot: the word that goes in or out
  logic [2:0] byte_q, word_bytes_q;
  logic word_valid_q, word_last_q, last_q, unused_blocks;
  logic ready, takes, drop, flush, fills, filled, shifted, block_ends;
  logic exchanges, permuting, due, writes, ends;

  assign unused_blocks = ^request_i.blocks;
  assign word_in = {share_i, request_i.data};
  assign share_o = word_out[1];
  assign response_o = '{ready: ready, valid: buffer_q == Offering, extra: '0, data: word_out[0]};

  assign ready      = !word_valid_q || filled;
  assign takes      = ready && request_i.valid;
  assign drop       = clear_i || request_i.aborts;
  assign flush      = clear_i || buffer_q == Clearing;
  assign fills      = buffer_q == Filling && word_valid_q;
  assign filled     = fills && &byte_q;
  assign shifted    = buffer_q == Shifting && &byte_q;
  assign block_ends = lane_q[last_lane(mode_q)];
  assign exchanges  = buffer_q inside {Absorbing, Capturing};
  assign permuting  = exchanges || !due;

  always_comb begin
    buffer_d = buffer_q;
    unique case (buffer_q)
      Clearing:  buffer_d = Filling;
      Filling:   if (filled && (word_last_q || block_ends)) buffer_d = Full;
      Full:      if (due) buffer_d = Absorbing;
      Absorbing: if (ends) buffer_d = last_q ? Vacant : Filling;
      Vacant:    if (due) buffer_d = Capturing;
      Capturing: if (ends) buffer_d = Offering;
      Offering:  if (request_i.ready) buffer_d = block_ends ? Vacant : Shifting;
      default:   if (shifted) buffer_d = Offering;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) {word_mode_q, word_last_q, word_bytes_q} <= '0;
    else if (takes)
      {word_mode_q, word_last_q, word_bytes_q} <= {request_i.mode, request_i.last, request_i.bytes};
    if (drop) word_valid_q <= 1'b0;
    else if (ready) word_valid_q <= request_i.valid;

    buffer_q <= drop || request_i.stop ? Clearing : buffer_d;
    if (flush) {byte_q, mode_q, last_q} <= '0;
    else begin
      if (fills || buffer_q == Shifting) byte_q <= byte_q + 3'd1;
      if (fills) {mode_q, last_q} <= {word_mode_q, word_last_q};
    end
    if (flush || exchanges) lane_q <= MaxRate'(1);
    else if (filled || shifted) lane_q <= lane_q << 1;
  end

  for (genvar s = 0; s < 2; s++) begin : g_share
    logic [MaxRate-1:0][7:0][7:0] block_q;
    logic [7:0][7:0] word_q;
    logic [7:0] padded;

    assign word_out[s] = block_q[0];
    assign padded = !word_last_q || byte_q < word_bytes_q ? word_q[byte_q] :
                    s == 0 && byte_q == word_bytes_q ? pad_byte(word_mode_q) : 8'h00;

    always_ff @(posedge clk_i) begin
      if (clear_i) word_q <= '0;
      else if (takes) word_q <= word_in[s];
    end

    for (genvar i = 0; i < MaxRate; i++) begin : g_lane
      logic [7:0] above, arriving;
      logic closes;  // the last bit of pad10*1

      assign above = i + 1 < MaxRate ? block_q[(i+1)%MaxRate][0] : '0;
      assign arriving = buffer_q == Filling ? padded : buffer_q == Shifting ? above :
                        buffer_q == Capturing ? taken[s][i] : '0;
      assign closes = s == 0 && last_q && ends && last_lane(mode_q) == 5'(i);
      assign given[s][i] = buffer_q == Absorbing ? block_q[i][0] ^ {closes, 7'd0} : '0;

      always_ff @(posedge clk_i) begin
        if (flush) block_q[i] <= '0;
        else if ((exchanges && writes) || buffer_q == Shifting || (fills && lane_q[i]))
          block_q[i] <= {arriving, block_q[i][7:1]};
      end
    end
  end

  pqs_mask_slices u_slices (
      .clk_i,
      .clear_i (flush),
      .run_i   (permuting),
      .random_i,
      .due_o   (due),
      .writes_o(writes),
      .ends_o  (ends),
      .rate_i  (given),
      .rate_o  (taken)
  );

`ifndef SYNTHESIS
  pqs_assert StopsOnlyOutput (.clk_i, .holds_i(drop || !request_i.stop || buffer_q >= Vacant));
`endif

endmodule
