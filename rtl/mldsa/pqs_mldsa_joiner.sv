// Joins pieces of any length into 64-bit words, first piece in the low bits.
//
// A piece is the low in_count_i units of in_data_i. It is taken in one cycle, and the word that it
// completes is offered in that same cycle. After a piece with in_last_i, the rest (perhaps no unit
// at all) follows as one word with out_last_o. in_ready_o follows out_ready_i, but not in_valid_i.
module pqs_mldsa_joiner #(
    parameter int unsigned UNIT = 8,  // bits; a power of two
    localparam int unsigned Bits = $clog2(64 / UNIT)
) (
    input  logic            clk_i,
    input  logic            clear_i,
    input  logic            in_valid_i,
    output logic            in_ready_o,
    input  logic [63:0]     in_data_i,
    input  logic [Bits:0]   in_count_i,
    input  logic            in_last_i,
    output logic            out_valid_o,
    input  logic            out_ready_i,
    output logic [63:0]     out_data_o,
    output logic            out_last_o,
    output logic [Bits-1:0] out_count_o  // with out_last_o
);

  logic [63:0] held_q, turned;
  logic [64/UNIT-1:0] vacant;
  logic [Bits:0] total;
  logic takes;

  assign total       = {1'b0, out_count_o} + in_count_i;
  assign vacant      = '1 << out_count_o;
  assign in_ready_o  = out_ready_i && !out_last_o;
  assign takes       = in_valid_i && in_ready_o;
  assign out_valid_o = out_last_o || (in_valid_i && total[Bits]);

  always_comb begin
    turned = in_data_i;
    for (int b = 0; b < Bits; b++) begin
      if (out_count_o[b]) turned = turned << (UNIT << b) | turned >> (64 - (UNIT << b));
    end
  end

  for (genvar n = 0; n < 64 / UNIT; n++) begin : g_unit
    assign out_data_o[UNIT*n+:UNIT] = vacant[n] ? turned[UNIT*n+:UNIT] : held_q[UNIT*n+:UNIT];
    always_ff @(posedge clk_i) begin
      if (clear_i) held_q[UNIT*n+:UNIT] <= '0;
      else if (takes && (vacant[n] || total[Bits])) held_q[UNIT*n+:UNIT] <= turned[UNIT*n+:UNIT];
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i || (out_last_o && out_ready_i)) {out_last_o, out_count_o} <= '0;
    else if (takes) {out_last_o, out_count_o} <= {in_last_i, total[Bits-1:0]};
  end

endmodule
