// The send engine for words in two shares, which pass through one register.
//
// With chooses_i the instruction is the shared secret of a decapsulation. For each of its words the
// engine then reads K' and the rejection key, and a gadget takes one of them, a byte a cycle, as the
// shares of same_i say. No other reader may be at work by then.
module pqs_mlkem_mask_send
  import pqs_mlkem_pkg::*;
(
    input  logic                 clk_i,
    input  logic                 clear_i,
    input  logic [15:0]          masks_i,
    input  send_op_t             op_i,
    output logic                 op_done_o,
    input  logic                 chooses_i,
    input  logic [1:0]           same_i,
    // Its reader of the byte stores.
    output span_t                span_o,
    output logic                 span_done_o,
    input  logic                 word_valid_i,
    output logic                 word_ready_o,
    input  logic [1:0][7:0][7:0] word_i,
    input  logic                 word_last_i,
    output logic                 out_valid_o,
    input  logic                 out_ready_i,
    output logic [1:0][7:0][7:0] out_data_o,
    output logic                 out_last_o
);

  logic [1:0][7:0] chosen;
  logic [3:0] byte_q;
  logic [1:0] index_q;
  logic choosing_q, loads, shifts, chose;
  address_t place;

  assign place        = 9'(BaseCells) | 9'({choosing_q ? CellZ : CellChosen, index_q});
  assign span_o       = chooses_i ? {place, place} : op_i.span;
  assign word_ready_o = choosing_q ? !word_valid_i : !out_valid_o || out_ready_i;
  assign loads        = word_valid_i && word_ready_o;
  assign shifts       = word_valid_i && choosing_q;
  assign chose        = byte_q[3];
  assign span_done_o  = (loads && word_last_i) || chose;
  assign op_done_o    = chooses_i ? chose && &index_q : span_done_o;

  pqs_mask_select #(8) u_select (
      .clk_i,
      .pick_i  (same_i),
      .a_i     (shifts ? {word_i[1][byte_q[2:0]], word_i[0][byte_q[2:0]]} : '0),
      .b_i     ({out_data_o[1][0], out_data_o[0][0]}),
      .random_i(masks_i),
      .z_o     (chosen)
  );

  // The gadget takes a cycle, so there are nine shifts, and the first brings nothing of use.
  always_ff @(posedge clk_i) begin
    if (clear_i) {byte_q, index_q, choosing_q, out_valid_o, out_last_o} <= '0;
    else begin
      byte_q      <= chose ? '0 : byte_q + 4'(shifts);
      index_q     <= index_q + 2'(chose);
      choosing_q  <= choosing_q ? !chose : loads && chooses_i;
      out_valid_o <= chose || (loads ? !chooses_i : out_valid_o && !out_ready_i);
      if (loads || chose) out_last_o <= op_i.last && op_done_o;
    end
    for (int s = 0; s < 2; s++) begin
      if (clear_i) out_data_o[s] <= '0;
      else if (word_valid_i && (choosing_q || word_ready_o))
        out_data_o[s] <= choosing_q ? {chosen[s], out_data_o[s][7:1]} : word_i[s];
    end
  end

`ifndef SYNTHESIS
  pqs_assert KeepsItsWord (.clk_i, .holds_i(clear_i || byte_q == '0 || word_valid_i));
`endif

endmodule
