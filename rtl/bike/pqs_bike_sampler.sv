// Turns 32-bit numbers into a list of positions, and sets their bits in the store from address 0.
//
// For an error, the numbers are SHAKE256's, and this is the specification's Fisher-Yates shuffle:
// for i from T - 1 down, draw a position from i to 2R - 1, and take i in its place if it is set
// already. For a private key they are the positions themselves, h0's and then h1's, and bad_o says
// that one was R or more, or came twice. The store's 2R bits must be zero at the start.
//
// Each number takes 11 cycles, with the same reads and writes whether or not it is a repeat. The
// phases below are as close as the store's latency allows. A repeat falls back to an i in e0, which
// no product needs, so the list only marks it and the test never chooses an address.
module pqs_bike_sampler
  import pqs_bike_pkg::*;
#(
    parameter int unsigned LANES = 512
) (
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        go_i,
    input  logic        key_i,
    input  logic        word_valid_i,
    output logic        word_ready_o,
    input  logic [63:0] word_i,
    output term_t       term_o,
    input  logic        seen_i,      // lane 0 of the store's window
    output logic        lists_o,
    output logic [7:0]  index_o,
    output entry_t      entry_o,
    output logic        bad_o,
    output logic        finished_o   // with the last term
);

  localparam logic [3:0] Takes = 4'd0, Tests = 4'd4, Sets = 4'd5, Sees = 4'd8, FallsBack = 4'd10;

  logic [3:0] phase_q;
  logic [7:0] i;
  logic takes;

  assign i            = 8'(T - 1) - index_o;
  assign takes        = go_i && phase_q == Takes && word_valid_i;
  assign word_ready_o = go_i && phase_q == Takes && index_o[0];
  assign lists_o      = phase_q == FallsBack;
  assign finished_o   = lists_o && index_o == (key_i ? 8'(2 * D - 1) : 8'(T - 1));

  always_ff @(posedge clk_i) begin
    if (!go_i) {phase_q, index_o} <= '0;
    else if (lists_o) {phase_q, index_o} <= {Takes, index_o + 8'd1};
    else if (takes || phase_q != Takes) phase_q <= phase_q + 4'd1;
  end

  // The draw, i + number * (2R - i) / 2^32, is ready in the phase that tests it.
  logic [31:0] number_q, low_q, high_q;
  logic [15:0] span_q, scaled_q, position_q;
  logic repeats_q, too_high, in_e1;

  always_ff @(posedge clk_i) begin
    if (clear_i) {number_q, span_q, low_q, high_q, scaled_q, position_q, repeats_q, bad_o} <= '0;
    else begin
      if (takes) number_q <= word_i[32*index_o[0]+:32];
      span_q     <= 16'(2 * R) - 16'(i);
      low_q      <= number_q[15:0] * span_q;
      high_q     <= number_q[31:16] * span_q;
      scaled_q   <= 16'(high_q + (low_q >> 16) >> 16);
      position_q <= scaled_q + 16'(i);
      if (key_i) position_q <= 16'(number_q[14:0]) + (index_o < 8'(D) ? '0 : 16'(R));
      if (phase_q == Sees) repeats_q <= seen_i;
      if (lists_o && key_i && (too_high || repeats_q)) bad_o <= 1'b1;
    end
  end

  pqs_range #(33) u_key_range (
      .value_i  (33'(number_q)),
      .least_i  ('0),
      .most_i   (33'(R - 1)),
      .outside_o(too_high)
  );

  pqs_range #(17) u_half (
      .value_i  (17'(position_q)),
      .least_i  ('0),
      .most_i   (17'(R - 1)),
      .outside_o(in_e1)
  );

  assign entry_o = '{counts: key_i || (in_e1 && !repeats_q), position: position_q};

  // To set a bit, its row is read, and its word written.
  address_t at;
  assign at = lists_o ? address_t'(i) : address_t'(position_q);

  always_comb begin
    term_o = '0;
    if (phase_q == Tests) term_o.read = '{valid: 1'b1, at: at, zones: '1};
    if (phase_q == Sets || lists_o) begin
      term_o.read         = '{valid: 1'b1, at: at & ~address_t'(LANES - 1), zones: '1};
      term_o.action.sums  = 1'b1;
      term_o.action.word  = 64'(!lists_o || repeats_q) << at[5:0];
      term_o.action.write = '{word: 1'b1, row: 1'b0, at: at[AddressBits-1:6]};
    end
  end

endmodule
