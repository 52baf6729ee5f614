// Pads messages for pqs_sha2_core (FIPS 180-4, section 5.1), and makes their words big-endian.
//
// A message is shorter than 8 GiB, and `wide` is the same in all its words. Its last word holds 0
// to 7 bytes, and has to stay on offer until ready_o, which comes with the end of the padding.
// Every path is combinational, but ready_o does not depend on `valid` or on the data.
module pqs_sha2_padder
  import pqs_sha2_pkg::*;
(
    input  logic       clk_i,
    input  logic       clear_i,
    input  message_t   word_i,
    input  logic [2:0] bytes_i,  // with `last`
    output logic       ready_o,
    output message_t   word_o,
    input  logic       ready_i
);

  typedef enum logic [1:0] {
    Opening,  // the message's first word
    Copying,
    Tight,    // the padding's one lies where SHA-512's length would start
    Filling   // zeros, up to the length
  } phase_e;

  phase_e phase_q;
  logic [29:0] words_q, words;  // the whole ones so far, with the block that a midstate stands for
  logic [3:0] lane_q;
  logic [63:0] kept;
  logic copies, ends;

  assign copies  = phase_q inside {Opening, Copying};
  assign ends    = phase_q == Filling && lane_q[2:0] == 3'd7 && (lane_q[3] || !word_i.wide);
  assign ready_o = ready_i && (!word_i.last || ends);

  always_comb begin
    words = words_q;
    if (phase_q == Opening && word_i.resumes) words[4:3] = {word_i.wide, !word_i.wide};

    for (int i = 0; i < 8; i++) begin
      if (!copies || (word_i.last && 3'(i) > bytes_i)) kept[8*i+:8] = 8'h00;
      else kept[8*i+:8] = word_i.last && 3'(i) == bytes_i ? 8'h80 : word_i.data[8*i+:8];
    end

    word_o      = word_i;
    word_o.last = ends;
    word_o.data = swapped(kept) | (ends ? 64'({words_q, bytes_i, 3'd0}) : '0);
  end

  always_ff @(posedge clk_i) begin
    if (clear_i || (word_i.valid && ready_i && (ends || word_i.saves))) begin
      phase_q <= Opening;
      {words_q, lane_q} <= '0;
    end else if (word_i.valid && ready_i) begin
      if (!word_i.last) phase_q <= Copying;
      else phase_q <= copies && word_i.wide && lane_q == 4'd14 ? Tight : Filling;
      words_q <= words + 30'(!word_i.last);
      lane_q  <= lane_q + 4'd1;
    end
  end

`ifndef SYNTHESIS
  pqs_assert LengthFits (.clk_i, .holds_i(clear_i || !word_i.valid || word_i.last || !(&words_q)));
  pqs_assert_steady #(
      .WIDTH(6)
  ) LastWordStays (
      .clk_i,
      .when_i (!clear_i && !copies),
      .value_i({word_i.valid, word_i.wide, word_i.last, bytes_i})
  );
`endif

endmodule
