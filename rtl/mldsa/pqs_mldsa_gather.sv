// Collects the accepted ones of LANES values a cycle, as base_i - value mod q, into words of a
// polynomial.
//
// full_o rises in the cycle after the 256th, and further values are dropped until restart_i. A word
// is written two cycles after its last value came in, even across restart_i; base_i and slot_i must
// hold for the first of those cycles.
module pqs_mldsa_gather
  import pqs_mldsa_pkg::*;
#(
    parameter int unsigned LANES = 1,
    parameter int unsigned WORD  = 2,  // coefficients in a word; at least twice LANES
    localparam int unsigned WordBits = $clog2(WORD)
) (
    input  logic                clk_i,
    input  logic                clear_i,
    input  logic                restart_i,
    input  logic [LANES-1:0]    accept_i,
    input  coef_t [LANES-1:0]   value_i,
    input  coef_t               base_i,
    input  logic [5:0]          slot_i,
    output logic                full_o,
    output logic                we_o,
    output logic [5:0]          slot_o,
    output logic [7-WordBits:0] index_o,
    output coef_t [WORD-1:0]    word_o
);

  localparam int unsigned LaneBits = LANES > 1 ? $clog2(LANES) : 1;

  // Coefficient n goes through column n mod LANES.
  logic [8:0] count_q;
  logic [WordBits:0] place;
  logic [LANES-1:0][LaneBits-1:0] pick;
  logic [WORD-1:0] hits, hits_q;

  assign full_o = count_q[8];

  always_comb begin
    place = {1'b0, count_q[WordBits-1:0]};
    pick  = '0;
    hits  = '0;
    for (int lane = 0; lane < LANES; lane++) begin
      for (int n = 0; n < WORD; n++) begin
        if (accept_i[lane] && place[WordBits-1:0] == WordBits'(n)) begin
          hits[n] = 1'b1;
          pick[n%LANES] = LaneBits'(lane);
        end
      end
      place = place + (WordBits + 1)'(accept_i[lane]);
    end
  end

  // A cycle's values may run on into the next word, so the low half is kept for one cycle more.
  coef_t [LANES-1:0] column_q;
  coef_t [WORD-1:0] word_q;
  coef_t [WORD/2-1:0] low_q;
  logic [7-WordBits:0] index_q;

  assign word_o = {word_q[WORD-1:WORD/2], low_q};

  always_ff @(posedge clk_i) begin
    if (clear_i || restart_i) count_q <= '0;
    else if (!full_o)
      count_q <= {count_q[8:WordBits] + (9 - WordBits)'(place[WordBits]), place[WordBits-1:0]};

    if (clear_i) {hits_q, column_q, word_q, low_q, index_q, we_o, slot_o, index_o} <= '0;
    else begin
      hits_q  <= full_o ? '0 : hits;
      index_q <= count_q[7:WordBits];
      for (int n = 0; n < LANES; n++) column_q[n] <= value_i[pick[n]];
      for (int n = 0; n < WORD; n++) begin
        if (hits_q[n]) word_q[n] <= lift({1'b0, base_i} - {1'b0, column_q[n%LANES]});
      end
      low_q   <= word_q[WORD/2-1:0];
      we_o    <= hits_q[WORD-1];
      slot_o  <= slot_i;
      index_o <= index_q;
    end
  end

endmodule
