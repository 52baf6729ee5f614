// Saber's implicit rejection: the key is released only after the last word of a span was compared,
// and by then the flag says exactly whether any word differed.
module prove_saber_store
  import pqs_saber_pkg::*;
(
    input logic        clk_i, again_i, op_valid_i, packs_i, compares_i, last_i, input_valid_i,
    input logic        packed_valid_i, read_done_i, stored_valid_i,
    input logic [63:0] input_i, packed_i, stored_i,
    input span_t       span_i
);

  logic clear_i, op_done_o, started_o, input_ready_o, input_last_o, packed_ready_o, write_o, read_o;
  logic stored_ready_o, seal_o, rejected_o, takes, differed_q, ended_q;
  logic [63:0] word_o;
  address_t address_o;

  pqs_rule_start u_start (.clk_i, .again_i, .clear_o(clear_i));
  pqs_saber_store u_dut (.*);

  assign takes = started_o && packs_i && packed_valid_i && packed_ready_o;

  always @(posedge clk_i) begin
    assume (packs_i || !compares_i);
    differed_q <= !clear_i && (differed_q || (takes && compares_i && packed_i != stored_i));
    ended_q    <= takes && last_i && address_o == span_i.last;
    if (!clear_i) begin
      Exact : assert (rejected_o == differed_q);
      InStep : assert (!(takes && compares_i) || (stored_valid_i && stored_ready_o));
      Whole : assert (!seal_o || ended_q);
      Rejects : cover (seal_o && rejected_o);
    end
  end

endmodule
