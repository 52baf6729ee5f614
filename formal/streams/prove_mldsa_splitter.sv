// pqs_mldsa_splitter, for pieces of any length.
module prove_mldsa_splitter #(
    parameter int unsigned UNIT = 2,
    parameter int unsigned WIDTH = 24,
    localparam int unsigned Word = 64 / UNIT, Piece = WIDTH / UNIT
) (
    input logic                    clk_i, again_i, valid_i, want_i,
    input logic [7:0]              pick_i,
    input logic [$clog2(Word)-1:0] count_i,
    input logic [63:0]             word_i
);

  logic clear, follows;
  logic [7:0] held, place;
  logic [UNIT-1:0] value;

  pqs_rule_start u_start (.clk_i, .again_i, .clear_o(clear));

  logic ready, starved, split;
  logic [7:0] count_q, cut, spent;
  logic [Piece-1:0][UNIT-1:0] piece;
  logic [Word+Piece-1:0][UNIT-1:0] window;

  pqs_mldsa_splitter #(UNIT, WIDTH) u_dut (
      .clk_i, .clear_i(clear), .in_valid_i(valid_i), .in_ready_o(ready), .in_data_i(word_i),
      .count_i, .want_i, .starved_o(starved), .out_valid_o(split), .out_data_o(piece)
  );

  assign {window, spent, cut} = {u_dut.window_q, 8'(u_dut.used_q), split ? count_q : 8'd0};

  pqs_rule_order #(UNIT, Word, Piece, Word + 2 * Piece) u_order (
      .clk_i,
      .clear_i    (clear),
      .pick_i,
      .in_count_i (valid_i && ready ? 8'(Word) : '0),
      .in_data_i  (word_i),
      .out_count_i(cut),
      .out_data_i (piece),
      .held_o     (held),
      .follows_o  (follows),
      .place_o    (place),
      .value_o    (value)
  );

  always @(posedge clk_i) begin
    count_q <= 8'(count_i);
    assume (32'(count_i) <= Piece);
    if (!clear) begin
      Starves : assert (starved == (32'(8'(held - cut)) <= Piece) && (!starved || ready));
      Count : assert (held == cut + 8'(Word + Piece) - spent && 32'(spent) <= Word + Piece);
      Where : assert (!follows || value ==
          (place < cut ? piece[32'(place)] : window[32'(8'(place - cut + spent))]));
    end
  end

endmodule
