// The store engine: takes words from the input stream or the packer, a word a cycle, and writes
// them to a span of the memory or compares them with it.
//
// A comparison always reads its whole span. rejected_o holds from the cycle after a word that
// differs, and seal_o comes after the ciphertext's last word.
module pqs_saber_store
  import pqs_saber_pkg::*;
(
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        op_valid_i,
    input  logic        packs_i,
    input  logic        compares_i,
    input  logic        last_i,
    input  span_t       span_i,
    output logic        op_done_o,
    output logic        started_o,
    input  logic        input_valid_i,
    output logic        input_ready_o,
    input  logic [63:0] input_i,
    output logic        input_last_o,
    input  logic        packed_valid_i,
    output logic        packed_ready_o,
    input  logic [63:0] packed_i,
    output logic        write_o,
    output address_t    address_o,
    output logic [63:0] word_o,
    output logic        read_o,
    input  logic        read_done_i,
    input  logic        stored_valid_i,
    output logic        stored_ready_o,
    input  logic [63:0] stored_i,
    output logic        seal_o,
    output logic        rejected_o
);

  logic moves, at_last, all_read_q;

  assign word_o         = packs_i ? packed_i : input_i;
  assign at_last        = address_o == span_i.last;
  assign input_ready_o  = started_o && !packs_i;
  assign input_last_o   = last_i && at_last;
  assign packed_ready_o = !compares_i || stored_valid_i;
  assign stored_ready_o = packed_valid_i;
  assign moves          = started_o && (packs_i ? packed_valid_i && packed_ready_o : input_valid_i);
  assign write_o        = moves && !compares_i;
  assign read_o         = started_o && compares_i && !all_read_q;
  assign op_done_o      = moves && at_last;

  always_ff @(posedge clk_i) begin
    if (clear_i || op_done_o) {started_o, all_read_q} <= '0;
    else {started_o, all_read_q} <= {op_valid_i, all_read_q || read_done_i};
    if (clear_i) {address_o, seal_o, rejected_o} <= '0;
    else begin
      address_o <= !started_o ? span_i.first : address_o + 11'(moves);
      seal_o    <= op_done_o && packs_i && last_i;
      if (moves && compares_i && packed_i != stored_i) rejected_o <= 1'b1;
    end
  end

endmodule
