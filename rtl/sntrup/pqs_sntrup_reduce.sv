// Reduces a signed value modulo Q, to less than Q + 2048, in two cycles and with no multiplier.
//
// Each step replaces groups of high bits by their residues, from a table of one LUT a bit.
module pqs_sntrup_reduce
  import pqs_sntrup_pkg::*;
(
    input  logic               clk_i,
    input  logic               clear_i,
    input  logic signed [26:0] value_i,
    output logic [12:0]        residue_o
);

  typedef logic [63:0][15:0] residues_t;

  // Of the six bits from `lowest` on, whose values start again at `wrap`.
  function automatic residues_t residues(int lowest, int wrap);
    for (int n = 0; n < 64; n++)
      residues[n] = 16'((((n < wrap ? n : n - 64) << lowest) % int'(Q) + int'(Q)) % int'(Q));
  endfunction

  localparam residues_t Top = residues(21, 32), Middle = residues(15, 64), Low = residues(11, 64);

  logic [15:0] folded_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) {folded_q, residue_o} <= '0;
    else begin
      folded_q  <= 16'(value_i[14:0]) + Middle[value_i[20:15]] + Top[value_i[26:21]];
      residue_o <= 13'(folded_q[10:0]) + 13'(Low[{1'b0, folded_q[15:11]}]);
    end
  end

endmodule
