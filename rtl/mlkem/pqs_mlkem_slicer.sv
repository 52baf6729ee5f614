// Cuts 64-bit words into chunks of WAYS * bits_i bits, lowest first: the front of ByteDecode.
//
// One chunk a cycle while words keep coming; the consumer cannot stall. The chunk's bits above its
// length are arbitrary. Latency 3 from a first word. word_ready_o depends on no input but bits_i.
module pqs_mlkem_slicer #(
    parameter int unsigned WAYS = 2  // 2 or 4
) (
    input  logic               clk_i,
    input  logic               clear_i,
    input  logic [3:0]         bits_i,  // 1 to 12
    input  logic               word_valid_i,
    output logic               word_ready_o,
    input  logic [63:0]        word_i,
    output logic               chunk_valid_o,
    output logic [12*WAYS-1:0] chunk_o
);

  localparam int unsigned OffsetBits = $clog2(64 / WAYS);

  logic [63:0] next_q, this_q;
  logic next_valid_q, this_valid_q, fits, cuts, advances;
  logic [OffsetBits-1:0] offset_q;  // in units of WAYS bits
  logic [OffsetBits:0] beyond;

  assign beyond       = (OffsetBits + 1)'(offset_q) + (OffsetBits + 1)'(bits_i);
  assign fits         = !beyond[OffsetBits] || beyond[OffsetBits-1:0] == '0;
  assign cuts         = this_valid_q && (next_valid_q || fits);
  assign advances     = !this_valid_q || (cuts && beyond[OffsetBits]);
  assign word_ready_o = !next_valid_q || advances;

  // The widest step comes first, so that each later one is narrower.
  logic [127:0] window;
  always_comb begin
    window = {next_q, this_q};
    for (int i = OffsetBits - 1; i >= 0; i--) if (offset_q[i]) window = window >> (WAYS << i);
  end

  always_ff @(posedge clk_i) begin
    if (clear_i)
      {next_q, next_valid_q, this_q, this_valid_q, offset_q, chunk_o, chunk_valid_o} <= '0;
    else begin
      if (word_ready_o) next_valid_q <= word_valid_i;
      if (word_ready_o && word_valid_i) next_q <= word_i;
      if (advances) {this_q, this_valid_q} <= {next_q, next_valid_q};
      if (cuts) {offset_q, chunk_o} <= {beyond[OffsetBits-1:0], window[12*WAYS-1:0]};
      chunk_valid_o <= cuts;
    end
  end

endmodule
