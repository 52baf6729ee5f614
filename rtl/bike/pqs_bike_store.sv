// The kernel's memory, which gives a window of LANES bits from any bit address in every cycle.
//
// Even and odd rows lie in two banks, so that both rows under a window are read at once, and a
// shifter cuts it out. window_o follows read_i by four cycles. A write, of a row or of one of its
// words from that word's own lanes, is seen by a read_i of the same cycle. The row that holds a
// window's start and the next must not be written in the cycle after read_i.
module pqs_bike_store
  import pqs_bike_pkg::*;
#(
    parameter int unsigned LANES = 512
) (
    input  logic                clk_i,
    input  logic                clear_i,
    input  pqs_wipe_pkg::wipe_t wipe_i,
    input  read_t               read_i,
    output logic [LANES-1:0]    window_o,
    input  write_t              write_i,
    input  logic [LANES-1:0]    row_i     // zero in a wipe
);

  localparam int unsigned Log = $clog2(LANES), Columns = LANES / 64;
  localparam int unsigned BankBits = AddressBits - Log - 1, Coarse = LANES + LANES / 2;
  localparam int unsigned Tail = R % LANES, PaddedTail = (Tail + 7) / 8 * 8;

  read_t read_q;
  logic [1:0][LANES-1:0] banks;

  for (genvar bank = 0; bank < 2; bank++) begin : g_bank
    logic [BankBits-1:0] address;
    assign address = read_q.at[Log+1+:BankBits] + BankBits'(bank == 0 && read_q.at[Log]);

    for (genvar column = 0; column < Columns; column++) begin : g_column
      logic hit;
      assign hit = write_i.row || (write_i.word && write_i.at[Log-7:0] == (Log - 6)'(column));

      pqs_wiped_ram #(
          .WIDTH(64),
          .DEPTH(2 ** BankBits)
      ) u_ram (
          .clk_i,
          .wipe_i,
          .we_i   (hit && write_i.at[Log-6] == 1'(bank)),
          .waddr_i(write_i.at[Log-5+:BankBits]),
          .wdata_i(row_i[64*column+:64]),
          .re_i   (read_q.valid),
          .raddr_i(address),
          .rdata_o(banks[bank][64*column+:64])
      );
    end
  end

  // The banks form a ring. Each step chooses among four, written as an OR so that Yosys gives it one
  // LUT a bit. Only the first fits in a cycle with the RAM.
  logic [Log:0] offset_q;
  logic [Log-2:0] fine_q;
  logic [Coarse-1:0] coarse, coarse_q, fine, shifted;
  zones_t [1:0] zones_q;

  always_comb begin
    coarse = '0;
    for (int n = 0; n < 4; n++)
      if (offset_q[Log-:2] == 2'(n)) coarse |= Coarse'({banks, banks} >> n * LANES / 2);
  end

  always_comb begin
    fine = coarse_q;
    for (int i = (Log - 2) / 2 * 2; i >= 0; i -= 2) begin
      shifted = '0;
      for (int n = 0; n < 4; n++) if (2'(fine_q >> i) == 2'(n)) shifted |= fine >> (n << i);
      fine = shifted;
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {read_q, offset_q, fine_q, zones_q} <= '0;
      coarse_q <= '0;
      window_o <= '0;
    end else begin
      read_q   <= read_i;
      offset_q <= read_q.at[Log:0];
      fine_q   <= offset_q[Log-2:0];
      zones_q  <= {zones_q[0], read_q.zones};
      coarse_q <= coarse;
      window_o <= fine[LANES-1:0];
      if (!zones_q[1].low) window_o[Tail-1:0] <= '0;
      if (!zones_q[1].pad) window_o[PaddedTail-1:Tail] <= '0;
      if (!zones_q[1].high) window_o[LANES-1:PaddedTail] <= '0;
    end
  end

endmodule
