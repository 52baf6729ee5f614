// What holds inside a pqs_soc_engine that runs descriptors, so that prove_element is inductive.
//
// It is bound into the engine and reads the engine's parts by their names. Everything is asserted.
module pqs_rule_engine
  import pqs_soc_pkg::*;
(
    input logic                 clk_i, rst_ni, busy_o, ar_valid_o, ar_ready_i, r_valid_i,
    input logic [BurstBits-1:0] ar_len_o,
    input phase_t               phase,
    input pqs_wipe_pkg::wipe_t  wipe
);

  // Copies of the engine's enumerations, which the tools cannot read through the hierarchy.
  localparam logic [3:0] Idle = 0, Recall = 4, Copy = 5, Wipe = 10;
  localparam logic [2:0] Header = 0, Length = 4;

  logic [3:0] state;
  logic idle, wipes;

  assign state = u_control.state_q;
  assign idle  = state == Idle;
  assign wipes = state == Wipe;

  // The entries in each queue's RAM.
  logic [4:0] tags;
  logic [5:0] sources, sinks;
  logic [6:0] fetched, unwritten;

  assign tags      = u_reader.u_tags.write_q - u_reader.u_tags.read_q;
  assign sources   = u_sources.write_q - u_sources.read_q;
  assign sinks     = u_sinks.write_q - u_sinks.read_q;
  assign fetched   = u_reader.u_words.u_queue.write_q - u_reader.u_words.u_queue.read_q;
  assign unwritten = u_writer.u_words.u_queue.write_q - u_writer.u_words.u_queue.read_q;

  always @(posedge clk_i) begin
    if (rst_ni) begin
      States : assert (state <= Wipe && state != Recall && state != Copy);
      Busy : assert (busy_o || (!u_control.failed_q && (idle || phase.halt)));
      Rests : assert ((busy_o && !idle && !wipes) || (u_writer.quiet_o && !u_writer.busy_q));
      Writes : assert (2'(u_writer.hungry_o) + 2'(u_writer.u_align.flush_q) <= 2'(u_writer.busy_q));
      Asks : assert (!ar_valid_o || (u_reader.active_q && !wipes));
      Tags : assert (32'(tags) + 32'(ar_valid_o) <= 16);
      Wipes : assert (!wipe.write || (fetched <= 1 && unwritten <= 1));
    end
  end

  // A descriptor has at most 31 segments of each kind, and finds the queues empty.
  logic listing;
  logic [2:0] word;
  logic [6:0] inputs, left;

  assign word    = g_descriptor.u_descriptor.next_q;
  assign inputs  = 7'(g_descriptor.u_descriptor.inputs_q);
  assign left    = 7'(g_descriptor.u_descriptor.left_q);
  assign listing = phase.load && word != Header;

  always @(posedge clk_i) begin
    if (rst_ni && listing) begin
      Words : assert (word < Length || (word == Length && left != '0));
      Segments : assert (inputs <= left && 7'(sources) + inputs < 32 &&
          7'(sinks) + left - inputs < 32);
    end else if (rst_ni && !phase.run && !phase.halt) begin
      Empty : assert (sources == '0 && sinks == '0);
    end
  end

  // The reader's FIFO has room unless the slave gives more beats than it was asked for. A beat is
  // owed from its request to its arrival, and held from then until it leaves the FIFO.
  logic [6:0] owed_q, held_q, promised;
  logic excess_q;

  assign promised = u_reader.promised_q;

  always @(posedge clk_i) begin
    owed_q <= owed_q + (ar_valid_o && ar_ready_i ? 7'(ar_len_o) + 7'd1 : '0) - 7'(r_valid_i);
    held_q <= held_q + 7'(r_valid_i) - 7'(u_reader.popped);
    if (r_valid_i && owed_q == '0) excess_q <= 1'b1;
    if (wipe.starts) {owed_q, held_q, excess_q} <= '0;

    if (rst_ni && !wipes && !excess_q) begin
      Promised : assert (8'(owed_q) + 8'(held_q) == 8'(promised) &&
          32'(promised) <= FifoDepth - (ar_valid_o ? 2 ** BurstBits : 0));
      Held : assert (8'(fetched) + 8'(u_reader.got_q) + 8'(u_reader.word_valid) <= 8'(held_q));
      Room : assert (!(u_reader.got_q && u_reader.u_words.full_o));
    end
  end

endmodule
