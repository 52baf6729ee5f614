// pqs_mldsa_gather: the accepted values fill the words in order. With a base of 0 they are negated.
module prove_mldsa_gather #(
    parameter int unsigned LANES = 1,
    parameter int unsigned WORD  = 2
) (
    input logic                  clk_i, again_i, restart_i,
    input logic [7:0]            pick_i,
    input logic [LANES-1:0]      accept_i,
    input logic [LANES-1:0][3:0] values_i
);

  logic clear, write, full;
  logic [5:0] unused_slot;
  logic [7-$clog2(WORD):0] row;
  logic [LANES-1:0][22:0] values, negated;
  logic [WORD-1:0][22:0] word;

  pqs_rule_start u_start (.clk_i, .again_i, .clear_o(clear));

  for (genvar n = 0; n < LANES; n++) begin : g_lane
    assign values[n]  = 23'(values_i[n]);
    assign negated[n] = values[n] == '0 ? '0 : 23'd8380417 - values[n];
  end

  pqs_mldsa_gather #(LANES, WORD) u_dut (
      .clk_i, .clear_i(clear), .restart_i(restart_i && full), .accept_i, .value_i(values),
      .base_i('0), .slot_i('0), .full_o(full), .we_o(write), .slot_o(unused_slot), .index_o(row),
      .word_o(word)
  );

  pqs_rule_gather #(23, LANES, WORD, 2) u_rule (
      .clk_i, .clear_i(clear), .restart_i(restart_i && full), .pick_i, .accept_i,
      .values_i(negated), .full_i(full), .write_i(write), .row_i(row), .word_i(word)
  );

endmodule
