// The store engine: takes words from the input stream or the packer, a word a cycle, and writes
// them to the byte store, compares them with it, or forwards them to the unpacker.
//
// A comparison always reads its whole span. Input that differs is a key whose hash is wrong; packed
// words that differ are a ciphertext to reject. Both flags hold until clear_i, and are up to date
// two cycles after the last word, which is before a following seal can act.
module pqs_mlkem_store
  import pqs_mlkem_pkg::*;
(
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        started_i,  // the cursor stands in the instruction's span
    input  store_e      action_i,
    input  logic        packs_i,
    output logic        op_done_o,
    input  logic        at_last_i,
    output logic        step_o,
    output logic        last_o,     // the word on word_o is the span's last
    input  logic        input_valid_i,
    output logic        input_ready_o,
    input  logic [63:0] input_i,
    input  logic        packed_valid_i,
    output logic        packed_ready_o,
    input  logic [63:0] packed_i,
    output logic [63:0] word_o,
    input  logic        write_ready_i,
    output logic        write_o,
    input  logic        forward_ready_i,
    output logic        forward_valid_o,
    input  logic        stored_valid_i,
    output logic        stored_ready_o,
    input  logic [63:0] stored_i,
    input  logic        stored_last_i,
    output logic        seal_o,
    output logic        bad_hash_o,
    output logic        rejected_o
);

  logic valid, ready, moves, compares, differs_q, packs_q;

  assign compares = action_i == StoreCompare;
  assign valid    = started_i && (packs_i ? packed_valid_i : input_valid_i);
  assign word_o   = packs_i ? packed_i : input_i;
  assign ready    = started_i && (compares ? stored_valid_i :
                                  action_i == StoreWrite ? write_ready_i :
                                  action_i == StoreForward && forward_ready_i);
  assign moves    = valid && ready;

  assign input_ready_o   = ready && !packs_i;
  assign packed_ready_o  = ready;
  assign write_o         = moves && action_i == StoreWrite;
  assign forward_valid_o = valid && action_i == StoreForward;
  assign stored_ready_o  = valid && compares;
  assign seal_o          = started_i && action_i == StoreSeal;
  assign step_o          = moves && !compares;
  assign last_o          = compares ? stored_last_i : at_last_i;
  assign op_done_o       = seal_o || (moves && last_o);

  always_ff @(posedge clk_i) begin
    differs_q <= clear_i || !(moves && compares) ? 1'b0 : word_o != stored_i;
    if (clear_i) {packs_q, bad_hash_o, rejected_o} <= '0;
    else begin
      packs_q <= packs_i;
      if (differs_q && packs_q) rejected_o <= 1'b1;
      if (differs_q && !packs_q) bad_hash_o <= 1'b1;
    end
  end

endmodule
