// Splits a stream of 64-bit words into pieces of count_i units, low bits first.
//
// In each cycle with want_i and enough bits, it cuts one piece, which is on out_data_o in the next;
// the bits above the piece are arbitrary. It reads WIDTH bits ahead, so the stream's last pieces
// come out only if one more word, of any value, follows. starved_o says that it needs a word to go
// on.
module pqs_mldsa_splitter #(
    parameter int unsigned UNIT  = 1,   // bits; a power of two
    parameter int unsigned WIDTH = 24,  // bits in the longest piece; a multiple of UNIT, under 64
    localparam int unsigned Bits = $clog2(64 / UNIT)
) (
    input  logic             clk_i,
    input  logic             clear_i,
    input  logic             in_valid_i,
    output logic             in_ready_o,
    input  logic [63:0]      in_data_i,
    input  logic [Bits-1:0]  count_i,
    input  logic             want_i,
    output logic             starved_o,
    output logic             out_valid_o,
    output logic [WIDTH-1:0] out_data_o
);

  logic [WIDTH+63:0] window_q, shifted;
  logic [Bits:0] used_q, used;  // units of the window that are spent
  logic cuts, loads;

  assign starved_o  = used_q[Bits];
  assign cuts       = want_i && !starved_o;
  assign used       = used_q + (cuts ? {1'b0, count_i} : '0);
  assign in_ready_o = used[Bits];
  assign loads      = in_valid_i && in_ready_o;

  always_comb begin
    shifted = window_q;
    for (int b = Bits - 1; b >= 0; b--) begin
      if (used_q[b]) shifted = shifted >> (UNIT << b);
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {window_q, out_valid_o, out_data_o} <= '0;
      used_q <= (Bits + 1)'((64 + WIDTH) / UNIT);
    end else begin
      if (loads) window_q <= {in_data_i, window_q[64+:WIDTH]};
      used_q      <= {used[Bits] && !loads, used[Bits-1:0]};
      out_valid_o <= cuts;
      out_data_o  <= shifted[WIDTH-1:0];
    end
  end

endmodule
