// Walks one engine through a span of the byte store.
//
// A reader asks for a word when its consumer is ready and the word has been written, and finds it
// on the store's output one cycle after the grant. The word stays there until it is taken; if
// another reader is served first, the cursor steps back and asks again. So no reader needs a
// buffer, and one that stalls blocks nobody. A writer uses step_i and at_last_o instead. A span
// starts one cycle after active_i rises or done_i falls. request_o follows ready_i combinationally.
module pqs_mlkem_cursor
  import pqs_mlkem_pkg::*;
(
    input  logic     clk_i,
    input  logic     active_i,
    input  span_t    span_i,
    input  logic     done_i,     // the instruction ends in this cycle
    output logic     started_o,
    output address_t address_o,
    output logic     at_last_o,
    input  logic     step_i,
    input  filled_t  filled_i,
    input  logic     ready_i,
    output logic     request_o,
    input  logic     granted_i,
    input  logic     store_read_i,  // some reader is granted
    output logic     valid_o,
    output logic     last_o         // with valid_o
);

  logic [7:0] offset_q;
  logic written, lost;

  assign address_o = {span_i.half, offset_q};
  assign at_last_o = offset_q == span_i.last;
  assign written   = &offset_q[7:6] && !span_i.half ? filled_i.cells[offset_q[5:2]] :
                                                      offset_q < filled_i.words[span_i.half];
  assign request_o = started_o && !last_o && written && ready_i;
  assign lost      = valid_o && !ready_i && store_read_i;

  always_ff @(posedge clk_i) begin
    if (!active_i || done_i) {started_o, valid_o, last_o} <= '0;
    else begin
      started_o <= 1'b1;
      valid_o   <= granted_i || (valid_o && !ready_i && !store_read_i);
      last_o    <= granted_i ? at_last_o : last_o && !lost;
    end
    if (!started_o) offset_q <= span_i.first;
    else if (granted_i || step_i || lost) offset_q <= offset_q + {{7{valid_o && !ready_i}}, 1'b1};
  end

endmodule
