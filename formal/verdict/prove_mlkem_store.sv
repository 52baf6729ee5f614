// ML-KEM's comparisons: from two cycles after a word, each flag says exactly whether any word of
// its kind has differed. The key check's verdict and the implicit rejection follow these flags.
module prove_mlkem_store
  import pqs_mlkem_pkg::*;
(
    input logic        clk_i, again_i, started_i, packs_i, at_last_i, input_valid_i, packed_valid_i,
    input logic        write_ready_i, forward_ready_i, stored_valid_i, stored_last_i,
    input logic [63:0] input_i, packed_i, stored_i,
    input store_e      action_i
);

  logic clear_i, op_done_o, step_o, last_o, input_ready_o, packed_ready_o, write_o, forward_valid_o;
  logic stored_ready_o, seal_o, bad_hash_o, rejected_o, compares, takes_key, takes_text;
  logic [63:0] word_o;
  logic [1:0] key_differed_q, text_differed_q;

  pqs_rule_start u_start (.clk_i, .again_i, .clear_o(clear_i));
  pqs_mlkem_store u_dut (.*);

  assign compares   = action_i == StoreCompare;
  assign takes_key  = compares && input_valid_i && input_ready_o;
  assign takes_text = compares && packs_i && packed_valid_i && packed_ready_o;

  always @(posedge clk_i) begin
    key_differed_q  <= {key_differed_q[0], key_differed_q[0] || (takes_key && input_i != stored_i)};
    text_differed_q <= {text_differed_q[0], text_differed_q[0]} |
        2'(takes_text && packed_i != stored_i);
    if (clear_i) {key_differed_q, text_differed_q} <= '0;
    else begin
      Exact : assert ({bad_hash_o, rejected_o} == {key_differed_q[1], text_differed_q[1]});
      InStep : assert ((takes_key || takes_text) == (stored_valid_i && stored_ready_o));
      Whole : assert (!(compares && op_done_o) || (stored_ready_o && stored_last_i));
      Rejects : cover (rejected_o && !bad_hash_o && seal_o);
    end
  end

endmodule
