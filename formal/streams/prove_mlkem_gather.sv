// pqs_mlkem_gather in the NTT domain: the accepted candidates fill the rows in order.
module prove_mlkem_gather #(
    parameter int unsigned LANES = 2,
    parameter int unsigned WAYS  = 2
) (
    input logic                  clk_i, again_i,
    input logic [7:0]            pick_i,
    input logic [WAYS-1:0]       accept_i,
    input logic [WAYS-1:0][11:0] coefs_i
);

  logic start, write, done;
  logic [$clog2(128/LANES)-1:0] row;
  logic [1:0][LANES-1:0][11:0] banks;
  logic [2*LANES-1:0][11:0] word;

  pqs_rule_start u_start (.clk_i, .again_i, .clear_o(start));

  pqs_mlkem_gather #(LANES, WAYS) u_dut (
      .clk_i, .clear_i(start || done), .ntt_domain_i(1'b1), .is_noise_i(1'b0), .accept_i, .coefs_i,
      .noise_i('0), .write_o(write), .row_o(row), .data_o(banks), .done_o(done)
  );

  for (genvar n = 0; n < 2 * LANES; n++) begin : g_order
    assign word[n] = banks[n%2][n/2];
  end

  pqs_rule_gather #(12, WAYS, 2 * LANES, 1) u_rule (
      .clk_i, .clear_i(start), .restart_i(done), .pick_i, .accept_i, .values_i(coefs_i),
      .full_i(done), .write_i(write), .row_i(row), .word_i(word)
  );

endmodule
