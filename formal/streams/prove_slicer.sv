// pqs_slicer, for chunks of any length.
module prove_slicer #(
    parameter int unsigned UNIT = 1,
    parameter int unsigned BITS = 13,
    localparam int unsigned Word = 64 / UNIT
) (
    input logic                    clk_i, again_i, valid_i, cut_i,
    input logic [7:0]              pick_i,
    input logic [$clog2(Word)-1:0] units_i,
    input logic [63:0]             word_i
);

  logic clear, follows;
  logic [7:0] held, place;
  logic [UNIT-1:0] value;

  pqs_rule_start u_start (.clk_i, .again_i, .clear_o(clear));

  logic ready, enough;
  logic [7:0] cut_q;
  logic [BITS/UNIT-1:0][UNIT-1:0] chunk;

  pqs_slicer #(UNIT, BITS) u_dut (
      .clk_i, .clear_i(clear), .word_valid_i(valid_i), .word_ready_o(ready), .word_i, .units_i,
      .enough_o(enough), .cut_i(cut_i && enough), .chunk_o(chunk)
  );

  pqs_rule_soon #(1) u_soon (clk_i, !clear && !enough && held - cut_q >= 8'(units_i));
  pqs_rule_order #(UNIT, Word, BITS / UNIT, 2 * Word + BITS / UNIT) u_order (
      .clk_i,
      .clear_i    (clear),
      .pick_i,
      .in_count_i (valid_i && ready ? 8'(Word) : '0),
      .in_data_i  (word_i),
      .out_count_i(cut_q),
      .out_data_i (chunk),
      .held_o     (held),
      .follows_o  (follows),
      .place_o    (place),
      .value_o    (value)
  );

  logic [2*Word-1:0][UNIT-1:0] words;
  logic [7:0] spent;

  assign words = u_dut.words_q;
  assign spent = u_dut.valid_q[0] ? 8'(u_dut.offset_q) : 8'(Word);

  always @(posedge clk_i) begin
    cut_q <= cut_i && enough && !clear ? 8'(units_i) : '0;
    assume (units_i != '0 && 32'(units_i) <= BITS / UNIT);
    if (!clear) begin
      Count : assert (held == cut_q + (u_dut.valid_q[1] ? 8'(2 * Word) : 8'(Word)) - spent);
      Start : assert (u_dut.valid_q[0] || u_dut.offset_q == '0);
      Where : assert (!follows || value ==
          (place < cut_q ? chunk[32'(place)] : words[32'(8'(place - cut_q + spent))]));
    end
  end

endmodule
