// Cuts a stream of 64-bit words into chunks of any length up to BITS, lowest bits first.
//
// A length is given in units of UNIT bits, and may change from chunk to chunk. The chunk is on
// chunk_o in the cycle after cut_i; its bits above the length are arbitrary. One chunk a cycle
// while words keep coming, and enough_o rises two cycles after a first word.
module pqs_slicer #(
    parameter int unsigned UNIT = 1,  // a power of two
    parameter int unsigned BITS = 13,
    localparam int unsigned OffsetBits = $clog2(64 / UNIT)
) (
    input  logic                  clk_i,
    input  logic                  clear_i,
    input  logic                  word_valid_i,
    output logic                  word_ready_o,
    input  logic [63:0]           word_i,
    input  logic [OffsetBits-1:0] units_i,
    output logic                  enough_o,
    input  logic                  cut_i,  // only with enough_o
    output logic [BITS-1:0]       chunk_o
);

  logic [1:0][63:0] words_q;
  logic [1:0] valid_q;
  logic [OffsetBits-1:0] offset_q, rest;
  logic crosses, moves;
  logic [127:0] window;

  assign {crosses, rest} = {1'b0, offset_q} + {1'b0, units_i};
  assign enough_o        = valid_q[0] && (valid_q[1] || !crosses || rest == '0);
  assign moves           = !valid_q[0] || (cut_i && crosses);
  assign word_ready_o    = !valid_q[1] || moves;

  // The widest step comes first, so that each later one is narrower.
  always_comb begin
    window = words_q;
    for (int i = OffsetBits - 1; i >= 0; i--) if (offset_q[i]) window >>= UNIT << i;
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) {words_q, valid_q, offset_q, chunk_o} <= '0;
    else begin
      if (word_ready_o) valid_q[1] <= word_valid_i;
      if (word_ready_o && word_valid_i) words_q[1] <= word_i;
      if (moves) {valid_q[0], words_q[0]} <= {valid_q[1], words_q[1]};
      if (cut_i) {offset_q, chunk_o} <= {rest, window[BITS-1:0]};
    end
  end

endmodule
