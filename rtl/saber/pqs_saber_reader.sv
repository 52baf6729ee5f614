// Streams the words of one span after another from the memory, through a buffer of one line.
//
// It asks for a line of WORDS words once that has been written, and finds it on line_i one cycle
// after the grant. The line stays there until the buffer takes it; if another reader is served
// first, this one steps back and asks again. done_o goes with the span's last line, so the next
// span may start while that line's words are still leaving. The first word comes three cycles after
// valid_i.
module pqs_saber_reader
  import pqs_saber_pkg::*;
#(
    parameter int unsigned WORDS = 1  // 1 or 4
) (
    input  logic                   clk_i,
    input  logic                   clear_i,
    input  logic                   valid_i,
    input  span_t                  span_i,
    output logic                   done_o,
    output address_t               address_o,
    input  logic                   written_i,
    output logic                   request_o,
    input  logic                   granted_i,
    input  logic                   memory_read_i,  // some reader is granted
    input  logic [WORDS-1:0][63:0] line_i,
    output logic                   word_valid_o,
    input  logic                   word_ready_i,
    output logic [63:0]            word_o,
    output logic                   word_last_o
);

  localparam address_t Low = address_t'(WORDS - 1);

  logic started_q, arrived_q, all_asked_q, fresh_q, ends_q, free, due, takes, lost, line_over;
  logic [1:0] index_q, final_q;
  logic [WORDS-1:0][63:0] line_q;

  assign line_over   = WORDS == 1 || index_q == final_q;
  assign free        = !word_valid_o || (word_ready_i && line_over);
  // The next line is asked for just in time, because it is lost if it has to wait.
  assign due         = WORDS == 1 ? free : !arrived_q && (free || (word_ready_i && index_q[1]));
  assign takes       = arrived_q && free;
  assign lost        = arrived_q && !free && memory_read_i;
  assign request_o   = started_q && !all_asked_q && written_i && due;
  assign done_o      = takes && all_asked_q;
  assign word_last_o = ends_q && line_over;

  if (WORDS == 1) begin : g_word
    assign word_o = line_q;
  end else begin : g_line
    assign word_o = line_q[index_q];
  end

  always_ff @(posedge clk_i) begin
    if (clear_i || !valid_i || done_o) {started_q, arrived_q, all_asked_q, fresh_q} <= 4'b0001;
    else begin
      started_q   <= 1'b1;
      arrived_q   <= granted_i || (arrived_q && !free && !memory_read_i);
      all_asked_q <= granted_i ? (address_o | Low) == (span_i.last | Low) : all_asked_q && !lost;
      if (takes) fresh_q <= 1'b0;
    end

    if (clear_i) address_o <= '0;
    else if (!started_q) address_o <= span_i.first & ~Low;
    else if (granted_i || lost) address_o <= address_o + (granted_i ? 11'(WORDS) : -11'(WORDS));

    if (clear_i) {word_valid_o, line_q, index_q, final_q, ends_q} <= '0;
    else if (takes) begin
      {word_valid_o, line_q, ends_q} <= {1'b1, line_i, all_asked_q};
      index_q <= fresh_q ? 2'(span_i.first & Low) : 2'd0;
      final_q <= all_asked_q ? span_i.last[1:0] : 2'd3;
    end else if (word_valid_o && word_ready_i) begin
      word_valid_o <= !line_over;
      index_q      <= index_q + 2'd1;
    end
  end

endmodule
