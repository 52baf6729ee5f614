// Moves a line's `a` between the store and a stream of words, at one word a cycle.
//
// The store cannot pause, so words that leave wait in a queue, and no more are asked for than it
// holds. A polynomial's last word has three bytes; the others in that word are arbitrary.
module pqs_bike_mover
  import pqs_bike_pkg::*;
(
    input  logic                clk_i,
    input  logic                run_i,
    input  pqs_wipe_pkg::wipe_t wipe_i,
    input  logic                takes_i,     // at most one of these two, for the whole line
    input  logic                sends_i,
    input  place_t              place_i,
    output term_t               term_o,
    input  logic                in_valid_i,  // taken whenever takes_i is high
    input  logic [63:0]         in_data_i,
    input  logic                read_valid_i,
    input  logic [63:0]         read_data_i,
    output logic                out_valid_o,
    input  logic                out_ready_i,
    output logic [63:0]         out_data_o,
    output logic                last_o,      // of the word that comes in or goes out
    output logic [3:0]          bytes_o,
    output logic                finished_o   // as the last word moves
);

  localparam int unsigned Bytes = (R + 7) / 8, Depth = 16;

  logic [8:0] asked_q, moved_q, last_word;
  logic [4:0] under_way;
  word_address_t at;
  logic asks, arrives, moves;
  logic [1:0] unused;

  assign last_word  = place_i.shape == Short ? 9'd3 : 9'(Bytes / 8);
  assign under_way  = asked_q[4:0] - moved_q[4:0];
  assign asks       = sends_i && asked_q <= last_word && under_way != 5'(Depth);
  assign arrives    = takes_i && in_valid_i;
  assign moves      = arrives || (out_valid_o && out_ready_i);
  assign last_o     = moved_q == last_word;
  assign bytes_o    = last_o && place_i.shape != Short ? 4'(Bytes % 8) : 4'd8;
  assign finished_o = moves && last_o;
  assign at         = word_address_t'(place_i.at >> 6) + word_address_t'(asked_q);

  always_ff @(posedge clk_i) begin
    if (!takes_i && !sends_i) {asked_q, moved_q} <= '0;
    else begin
      if (asks || arrives) asked_q <= asked_q + 9'd1;
      if (moves) moved_q <= moved_q + 9'd1;
    end
  end

  always_comb begin
    term_o = '0;
    if (asks) begin
      term_o.read         = '{valid: 1'b1, at: {at, 6'd0}, zones: '{low: 1'b1, default: 1'b0}};
      term_o.action.sends = 1'b1;
    end
    if (arrives) begin
      term_o.action.sums  = 1'b1;
      term_o.action.word  = in_data_i;
      term_o.action.write = '{word: 1'b1, row: 1'b0, at: at};
    end
  end

  pqs_wiped_queue #(
      .WIDTH(64),
      .DEPTH(Depth)
  ) u_queue (
      .clk_i,
      .run_i,
      .wipe_i,
      .push_i (read_valid_i),
      .data_i (read_data_i),
      .full_o (unused[0]),
      .valid_o(out_valid_o),
      .data_o (out_data_o),
      .pop_i  (out_ready_i),
      .empty_o(unused[1])
  );

`ifndef SYNTHESIS
  pqs_assert OneWay (.clk_i, .holds_i(!(takes_i && sends_i)));
`endif

endmodule
