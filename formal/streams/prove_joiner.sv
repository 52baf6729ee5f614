// pqs_joiner, for every length of chunk, even one that changes from chunk to chunk.
module prove_joiner #(
    parameter int unsigned UNIT = 2
) (
    input logic               clk_i, again_i, valid_i, ready_i,
    input logic [7:0]         pick_i,
    input logic [3:0]         units_i,
    input logic [15*UNIT-1:0] chunk_i
);

  localparam int unsigned Word = 64 / UNIT;

  logic clear, follows;
  logic [7:0] held, place;
  logic [UNIT-1:0] value;

  pqs_rule_start u_start (.clk_i, .again_i, .clear_o(clear));

  logic ready, joined;
  logic [Word-1:0][UNIT-1:0] word;

  pqs_joiner #(UNIT, 15 * UNIT) u_dut (
      .clk_i, .clear_i(clear), .units_i, .chunk_valid_i(valid_i), .ready_o(ready), .chunk_i,
      .word_valid_o(joined), .word_ready_i(ready_i), .word_o(word)
  );

  pqs_rule_stream #(64) u_out (clk_i, clear, joined, ready_i, word);
  pqs_rule_order #(UNIT, 15, Word, Word + 14) u_order (
      .clk_i,
      .clear_i    (clear),
      .pick_i,
      .in_count_i (valid_i && ready ? 8'(units_i) : '0),
      .in_data_i  (chunk_i),
      .out_count_i(joined && ready_i ? 8'(Word) : '0),
      .out_data_i (word),
      .held_o     (held),
      .follows_o  (follows),
      .place_o    (place),
      .value_o    (value)
  );

  logic [31:0][UNIT-1:0] ring;
  logic [7:0] whole, partial, beyond;
  logic [4:0] address;
  logic [UNIT-1:0] found;

  assign ring    = u_dut.ring_q;
  assign whole   = joined ? 8'(Word) : '0;
  assign partial = 8'(32'(u_dut.offset_q) % Word);
  assign beyond  = place - whole;
  assign address = u_dut.offset_q - 5'(partial) + 5'(beyond);

  if (UNIT == 4) begin : g_ring
    assign found = ring[address];
  end else begin : g_copy
    logic copied;
    assign copied = u_dut.offset_q[4] && !u_dut.g_one_word.copy_q && beyond < 8'd16;
    assign found  = copied ? word[32'(beyond)] : ring[address];
    always @(posedge clk_i) begin
      Early : assert (clear || !u_dut.g_one_word.copy_q ||
          (u_dut.offset_q < 5'd31 && !(joined && u_dut.offset_q[4])));
    end
  end

  always @(posedge clk_i) begin
    assume (units_i inside {[1 : 15]});
    if (!clear) begin
      Offered : assert (held == whole + partial && (!joined || partial < 8'd15));
      Where : assert (!follows || value == (place < whole ? word[32'(place)] : found));
    end
  end

endmodule
