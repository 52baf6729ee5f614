// Joins chunks of any length up to BITS into 64-bit words, lowest bits first.
//
// A length is given in units of UNIT bits. The chunks are rotated into a ring of 32 units, whose
// flip-flops' enables do the rest. One chunk a cycle while ready_o, which is high unless a word is
// waiting. The chunk's bits above its length may be anything. A word is on offer in the cycle after
// its last chunk.
module pqs_joiner #(
    parameter int unsigned UNIT = 2,  // 2 or 4
    parameter int unsigned BITS = 24  // under 16 units
) (
    input  logic            clk_i,
    input  logic            clear_i,
    input  logic [3:0]      units_i,
    input  logic            chunk_valid_i,
    output logic            ready_o,
    input  logic [BITS-1:0] chunk_i,
    output logic            word_valid_o,
    input  logic            word_ready_i,
    output logic [63:0]     word_o
);

  logic [1:0][15:0][UNIT-1:0] ring_q;
  logic [15:0][UNIT-1:0] rotated;
  logic [4:0] offset_q, beyond;
  logic joins, crosses;

  assign ready_o = !word_valid_o || word_ready_i;
  assign joins   = chunk_valid_i && ready_o;
  assign beyond  = offset_q + 5'(units_i);
  assign crosses = beyond[4] != offset_q[4];

  always_comb begin
    rotated = (16 * UNIT)'(chunk_i);
    for (int i = 0; i < 4; i++) begin
      if (offset_q[i]) rotated = rotated << (UNIT << i) | rotated >> (16 * UNIT - (UNIT << i));
    end
  end

  // All 16 units from the offset are written; those past the chunk's end are written again later.
  function automatic logic [31:0] reach(logic [4:0] offset);
    return 32'({2{32'h0000_FFFF}} << offset >> 32);
  endfunction

  logic [31:0] written;
  assign written = reach(offset_q);

  for (genvar unit = 0; unit < 32; unit++) begin : g_unit
    always_ff @(posedge clk_i) begin
      if (clear_i) ring_q[unit/16][unit%16] <= '0;
      else if (joins && written[unit]) ring_q[unit/16][unit%16] <= rotated[unit%16];
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) {offset_q, word_valid_o} <= '0;
    else if (ready_o) begin
      if (chunk_valid_i) offset_q <= beyond;
      word_valid_o <= chunk_valid_i && crosses && (UNIT == 4 || offset_q[4]);
    end
  end

  if (UNIT == 4) begin : g_two_words
    assign word_o = ring_q[!offset_q[4]];
  end else begin : g_one_word
    // The low half is whole when the offset reaches the high half, and is copied before the next
    // chunk can wrap into it.
    logic [31:0] low_q;
    logic copy_q;

    assign word_o = {ring_q[1], low_q};

    always_ff @(posedge clk_i) begin
      if (clear_i) {low_q, copy_q} <= '0;
      else begin
        copy_q <= !offset_q[4];
        if (copy_q && offset_q[4]) low_q <= ring_q[0];
      end
    end
  end

endmodule
