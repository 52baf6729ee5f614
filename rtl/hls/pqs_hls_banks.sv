// A RAM that reads and writes up to LANES neighbouring words at once, from any address. Word i is
// in bank i mod LANES. Bit 0 of read_i and write_i stands for the word at the address, which is in
// the low bits of the data. Otherwise the contract is that of pqs_ram, word by word.
//
// A caller that uses only some addresses and lengths can leave out logic. The data is rotated by 1,
// 2, 4... words in stages, and bit (stage * LANES + i) of *_TURNS says that word i of that stage's
// output ever has to be a rotated one. Bit i of *_WRAPS says that an access ever reaches bank i in
// the row after its first.
module pqs_hls_banks #(
    parameter int unsigned WIDTH       = 8,
    parameter int unsigned LANES       = 8,     // 2, 4 or 8
    parameter int unsigned DEPTH       = 64,    // of each bank
    parameter bit          BLOCK       = 1'b1,
    parameter bit [31:0]   WRITE_TURNS = '1,
    parameter bit [31:0]   WRITE_WRAPS = '1,
    parameter bit [31:0]   READ_TURNS  = '1,
    parameter bit [31:0]   READ_WRAPS  = '1
) (
    input  logic                           clk_i,
    input  logic [LANES-1:0]               write_i,
    input  logic [$clog2(LANES*DEPTH)-1:0] waddr_i,
    input  logic [LANES*WIDTH-1:0]         wdata_i,
    input  logic [LANES-1:0]               read_i,
    input  logic [$clog2(LANES*DEPTH)-1:0] raddr_i,
    output logic [LANES*WIDTH-1:0]         rdata_o
);

  localparam int unsigned LaneBits = $clog2(LANES), RowBits = $clog2(DEPTH), Bits = LANES * WIDTH;

  function automatic logic [LaneBits-1:0][Bits-1:0] bit_by_bit(input bit [31:0] turns);
    for (int i = 0; i < LaneBits * LANES; i++) begin
      bit_by_bit[i/LANES][i%LANES*WIDTH+:WIDTH] = {WIDTH{turns[i]}};
    end
  endfunction

  localparam logic [LaneBits-1:0][Bits-1:0] WriteTurns = bit_by_bit(WRITE_TURNS);
  localparam logic [LaneBits-1:0][Bits-1:0] ReadTurns = bit_by_bit(READ_TURNS);

  logic [LaneBits-1:0] write_lane, read_lane, read_lane_q;
  logic [RowBits-1:0] write_row, read_row;
  logic [LANES-1:0] writes, reads, write_wraps, read_wraps;
  logic [Bits-1:0] wdata, rdata;

  assign {write_row, write_lane} = waddr_i;
  assign {read_row, read_lane} = raddr_i;

  // A bank below the first one holds its word in the next row.
  assign write_wraps = ~({LANES{1'b1}} << write_lane) & WRITE_WRAPS[LANES-1:0];
  assign read_wraps = ~({LANES{1'b1}} << read_lane) & READ_WRAPS[LANES-1:0];

  always_comb begin
    {writes, reads, wdata} = {write_i, read_i, wdata_i};
    for (int i = 0; i < LaneBits; i++) begin
      if (write_lane[i]) begin
        writes = writes << 2 ** i | writes >> LANES - 2 ** i;
        wdata = wdata & ~WriteTurns[i]
            | (wdata << WIDTH * 2 ** i | wdata >> Bits - WIDTH * 2 ** i) & WriteTurns[i];
      end
      if (read_lane[i]) reads = reads << 2 ** i | reads >> LANES - 2 ** i;
    end
  end

  always_comb begin
    rdata_o = rdata;
    for (int i = LaneBits - 1; i >= 0; i--) begin
      if (read_lane_q[i]) begin
        rdata_o = rdata_o & ~ReadTurns[i]
            | (rdata_o >> WIDTH * 2 ** i | rdata_o << Bits - WIDTH * 2 ** i) & ReadTurns[i];
      end
    end
  end

  always_ff @(posedge clk_i) read_lane_q <= read_lane;

  for (genvar i = 0; i < LANES; i++) begin : g_bank
    pqs_ram #(
        .WIDTH(WIDTH),
        .DEPTH(DEPTH),
        .BLOCK(BLOCK)
    ) u_ram (
        .clk_i,
        .we_i   (writes[i]),
        .waddr_i(write_wraps[i] ? write_row + 1'b1 : write_row),
        .wdata_i(wdata[i*WIDTH+:WIDTH]),
        .re_i   (reads[i]),
        .raddr_i(read_wraps[i] ? read_row + 1'b1 : read_row),
        .rdata_o(rdata[i*WIDTH+:WIDTH])
    );
  end

endmodule
