// The arithmetic: each lane has a count of 7 bits and a sum of one, and takes one bit of a window.
//
//   counts     count += window
//   sums       sum = ((keeps ? sum : 0) ^ ((window | ones) & count >= level)) | word
//   recounts   count = 0
//
// A level of 0 makes that a plain sum of windows, and `word` is repeated along the row. action_i
// comes with the store's read, and so four cycles before its window. The sums are written one later.
module pqs_bike_lanes
  import pqs_bike_pkg::*;
#(
    parameter int unsigned LANES = 512
) (
    input  logic             clk_i,
    input  logic             clear_i,
    input  action_t          action_i,
    input  logic [LANES-1:0] window_i,
    output logic             sends_o,  // with the window of such an action
    output write_t           write_o,
    output logic [LANES-1:0] sums_o
);

  localparam int unsigned Latency = 4;

  action_t waiting_q[Latency], action;

  assign action  = waiting_q[Latency-1];
  assign sends_o = action.sends;

  always_ff @(posedge clk_i) begin
    waiting_q[0] <= clear_i ? '0 : action_i;
    for (int i = 1; i < Latency; i++) waiting_q[i] <= clear_i ? '0 : waiting_q[i-1];
    write_o <= clear_i ? '0 : action.write;
  end

  // Plane j holds bit j of every lane's count.
  typedef logic [LANES-1:0] plane_t;
  typedef plane_t [6:0] counts_t;

  function automatic counts_t plus(counts_t counts, plane_t carry);
    for (int j = 0; j < 7; j++) begin
      plus[j] = counts[j] ^ carry;
      carry &= counts[j];
    end
  endfunction

  function automatic plane_t at_least(counts_t counts, logic [6:0] level);
    at_least = '1;
    for (int j = 0; j < 7; j++) at_least = level[j] ? at_least & counts[j] : at_least | counts[j];
  endfunction

  counts_t counts_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) sums_o <= '0;
    else if (action.sums) begin
      sums_o <= (sums_o & {LANES{action.keeps}}) ^
          ((window_i | {LANES{action.ones}}) & at_least(counts_q, action.level)) |
          {(LANES / 64){action.word}};
    end
    if (clear_i || action.recounts) counts_q <= '0;
    else if (action.counts) counts_q <= plus(counts_q, window_i);
  end

endmodule
