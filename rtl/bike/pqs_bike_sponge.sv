// SHA3-384, and SHAKE256 of a message of under 104 bytes, around the shared round. The platform's
// sponge cannot end a message at SHA3-384's rate of 13 words.
//
// A message is a run of words whose last holds 0 to 7 bytes. A block of n words takes n + 25
// cycles. The output is then on offer, for SHAKE256 without end, until clear_i, which also wipes
// every register. shake_i must be steady from the message's last word until then.
module pqs_bike_sponge
  import pqs_keccak_pkg::*;
(
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        shake_i,
    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  logic [63:0] in_data_i,
    input  logic        in_last_i,
    input  logic [2:0]  in_bytes_i,  // with in_last_i
    output logic        out_valid_o,
    input  logic        out_ready_i,
    output logic [63:0] out_data_o
);

  localparam int unsigned Rate = 13, ShakeRate = int'(last_lane(Shake256)) + 1;
  localparam logic [31:0][6:0] Constants = round_constants();

  typedef enum logic [1:0] {
    Absorbing,
    Closing,  // the block's last word is added, and the padding's last bit
    Permuting,
    Squeezing
  } phase_e;

  phase_e phase_q;
  logic [4:0] count_q;  // the lane, or the round
  logic ended_q, absorbs, squeezes, launches, permuting, permuted;

  assign in_ready_o  = phase_q == Absorbing;
  assign permuting   = phase_q == Permuting;
  assign out_valid_o = phase_q == Squeezing;
  assign absorbs     = in_valid_i && in_ready_o;
  assign squeezes    = out_valid_o && out_ready_i;
  assign launches    = phase_q == Closing || (squeezes && count_q == 5'(ShakeRate - 1));
  assign permuted    = permuting && count_q == 5'd23;

  always_ff @(posedge clk_i) begin
    if (absorbs || permuting || squeezes) count_q <= count_q + 5'd1;
    if (absorbs) ended_q <= in_last_i;
    case (phase_q)
      Absorbing: if (absorbs && (in_last_i || count_q == 5'(Rate - 1))) phase_q <= Closing;
      Permuting: if (permuted) phase_q <= ended_q ? Squeezing : Absorbing;
      default:   if (launches) phase_q <= Permuting;
    endcase
    if (launches || permuted) count_q <= '0;
    if (clear_i) {phase_q, count_q, ended_q} <= {Absorbing, 6'd0};
  end

  // A word waits here for a cycle, padded, and hits_q names its lane.
  logic [63:0] word_q;
  logic [Rate-1:0] hits_q;
  logic [7:0] pad;

  assign pad = pad_byte(shake_i ? Shake256 : Sha3x256);

  always_ff @(posedge clk_i) begin
    word_q <= in_data_i;
    for (int i = 0; i < 8; i++) begin
      if (in_last_i && 3'(i) == in_bytes_i) word_q[8*i+:8] <= pad;
      if (in_last_i && 3'(i) > in_bytes_i) word_q[8*i+:8] <= '0;
    end
    hits_q <= Rate'(1) << count_q;
    if (clear_i || !absorbs) {word_q, hits_q} <= '0;
  end

  state_t state_q, rounded;

  pqs_keccak_round u_round (
      .state_i   (state_q),
      .constant_i(Constants[count_q]),
      .state_o   (rounded)
  );

  for (genvar i = 0; i < 25; i++) begin : g_lane
    logic hit, pads;

    assign hit  = i < Rate && hits_q[i%Rate];
    assign pads = phase_q == Closing && ended_q && (shake_i ? i == ShakeRate - 1 : i == Rate - 1);

    // A last word's top bit is zero, so `pads` may pass over it.
    always_ff @(posedge clk_i) begin
      if (clear_i) state_q[i] <= '0;
      else begin
        if (permuting || hit)
          state_q[i] <= permuting || i >= Rate ? rounded[i] : state_q[i] ^ word_q;
        if (pads) state_q[i][63] <= !state_q[i][63];
      end
    end
  end

  // Each step chooses among four, written as an OR so that Yosys gives it one LUT a bit.
  always_comb begin
    out_data_o = count_q[4] ? state_q[16] : '0;
    for (int group = 0; group < 4; group++) begin
      logic [63:0] lane;
      lane = '0;
      for (int n = 0; n < 4; n++) if (count_q[1:0] == 2'(n)) lane |= state_q[4*group+n];
      if (count_q[4:2] == 3'(group)) out_data_o |= lane;
    end
  end

`ifndef SYNTHESIS
  pqs_assert_steady ShakeIsSteady (.clk_i, .when_i(ended_q && !clear_i), .value_i(shake_i));
  pqs_assert ShakeIsShort (.clk_i, .holds_i(clear_i || !shake_i || !permuting || ended_q));
`endif

endmodule
