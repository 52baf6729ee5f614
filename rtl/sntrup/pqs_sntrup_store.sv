// The byte strings of a job, in two equal RAMs so that the mover and the arithmetic each read one.
//
// The packer fills a string from pieces, which cannot wait and so go before the mover's writes. It
// is busy from opens_i until it has the last piece's word. A word can be read two cycles after
// that, or after its handshake. A read's word comes in the next cycle, and stays.
module pqs_sntrup_store
  import pqs_sntrup_pkg::*;
  import pqs_wipe_pkg::*;
(
    input  logic             clk_i,
    input  logic             clear_i,
    input  wipe_t            wipe_i,
    input  logic             opens_i,
    input  address_t         first_address_i,
    input  piece_t           piece_i,
    output logic             packing_o,
    input  logic             write_valid_i,
    output logic             write_ready_o,
    input  address_t         write_address_i,
    input  logic [63:0]      write_data_i,
    input  read_t [1:0]      reads_i,
    output logic [1:0][63:0] words_o
);

  piece_t piece_q;
  address_t next_address_q, address_q;
  logic [63:0] joined, data_q;
  logic joined_valid, joined_last, writes_q;

  /* verilator lint_off PINCONNECTEMPTY */
  pqs_joiner #(
      .UNIT(2),
      .BITS(32)
  ) u_packer (
      .clk_i,
      .clear_i,
      .in_valid_i (piece_q.valid),
      .in_ready_o (),
      .in_data_i  (piece_q.data),
      .in_count_i (piece_q.count),
      .in_last_i  (piece_q.last),
      .out_valid_o(joined_valid),
      .out_ready_i(1'b1),
      .out_data_o (joined),
      .out_last_o (joined_last),
      .out_count_o()
  );
  /* verilator lint_on PINCONNECTEMPTY */

  assign write_ready_o = !piece_q.valid && !joined_last;

  always_ff @(posedge clk_i) begin
    if (clear_i) {piece_q, packing_o, next_address_q, writes_q, address_q, data_q} <= '0;
    else begin
      piece_q <= piece_i;
      if (opens_i) {packing_o, next_address_q} <= {1'b1, first_address_i};
      else if (joined_valid) {packing_o, next_address_q} <= {!joined_last, next_address_q + 9'd1};
      writes_q  <= write_ready_o ? write_valid_i : joined_valid;
      address_q <= write_ready_o ? write_address_i : next_address_q;
      data_q    <= write_ready_o ? write_data_i : joined;
    end
  end

  for (genvar n = 0; n < 2; n++) begin : g_copy
    pqs_wiped_ram u_ram (
        .clk_i,
        .wipe_i,
        .we_i   (writes_q),
        .waddr_i(address_q),
        .wdata_i(data_q),
        .re_i   (reads_i[n].valid),
        .raddr_i(reads_i[n].address),
        .rdata_o(words_o[n])
    );
  end

`ifndef SYNTHESIS
  pqs_assert OpenedForAPiece (.clk_i, .holds_i(clear_i || !piece_q.valid || packing_o));
`endif

endmodule
