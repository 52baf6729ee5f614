// The byte store: keys, ciphertext and seeds as 64-bit words, with a cursor for each engine that
// uses it.
//
// Four engines read spans as valid/ready streams, each word as soon as it has been written. One is
// served a cycle, the lowest number first, and all share data_o. Engine 0, the store engine, also
// writes at its cursor, but not in a cycle in which the hash engine writes. Reading CellChosen
// gives the real key or the rejection key, in the same time for both.
module pqs_mlkem_bytes
  import pqs_mlkem_pkg::*;
(
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        wipe_write_i,
    input  logic        wipe_read_i,
    input  address_t    wipe_addr_i,
    input  logic [3:0]  active_i,
    input  span_t [3:0] span_i,
    input  logic [3:0]  done_i,
    input  logic [3:0]  ready_i,
    output logic [3:0]  valid_o,
    output logic [3:0]  last_o,
    output logic [63:0] data_o,
    output logic        store_started_o,
    output logic        store_at_last_o,
    input  logic        store_step_i,
    input  logic        store_write_i,
    input  logic [63:0] store_data_i,
    input  logic        hash_write_i,
    input  address_t    hash_address_i,
    input  logic [63:0] hash_data_i,
    input  logic        seal_i,
    input  logic        rejected_i
);

  filled_t filled_q;
  logic [3:0] request, granted;
  /* verilator lint_off UNUSEDSIGNAL */
  logic [3:0] started, at_last;
  /* verilator lint_on UNUSEDSIGNAL */
  address_t [3:0] cursor;

  for (genvar i = 0; i < 4; i++) begin : g_engine
    pqs_mlkem_cursor u_cursor (
        .clk_i,
        .active_i    (active_i[i] && !clear_i),
        .span_i      (span_i[i]),
        .done_i      (done_i[i]),
        .started_o   (started[i]),
        .address_o   (cursor[i]),
        .at_last_o   (at_last[i]),
        .step_i      (i == 0 && store_step_i),
        .filled_i    (filled_q),
        .ready_i     (ready_i[i]),
        .request_o   (request[i]),
        .granted_i   (granted[i]),
        .store_read_i(|request),
        .valid_o     (valid_o[i]),
        .last_o      (last_o[i])
    );
  end

  assign {store_started_o, store_at_last_o} = {started[0], at_last[0]};

  address_t asked, read_address, write_address;
  logic writes, to_cell;

  always_comb begin
    {granted, asked} = {4'd0, cursor[3]};
    for (int i = 3; i >= 0; i--) if (request[i]) {granted, asked} = {4'd1 << i, cursor[i]};
    read_address = asked;
    if (asked[8:2] == {3'b011, CellChosen}) read_address[5:2] = rejected_i ? CellZ : CellKey;
  end

  assign writes        = store_write_i || hash_write_i;
  assign write_address = hash_write_i ? hash_address_i : cursor[0];
  assign to_cell       = write_address[8:6] == 3'b011;

  always_ff @(posedge clk_i) begin
    if (clear_i) filled_q <= '0;
    else begin
      for (int half = 0; half < 2; half++) begin
        if (writes && !to_cell && write_address[8] == 1'(half))
          filled_q.words[half] <= filled_q.words[half] + 8'd1;
      end
      for (int i = 0; i < 16; i++) begin
        if (4'(i) == CellChosen ? seal_i : writes && write_address == {3'b011, 4'(i), 2'b11})
          filled_q.cells[i] <= 1'b1;
      end
    end
  end

  // In a wipe both sources of data are zero.
  pqs_ram #(
      .WIDTH(64),
      .DEPTH(512)
  ) u_ram (
      .clk_i,
      .we_i   (writes || wipe_write_i),
      .waddr_i(wipe_write_i ? wipe_addr_i : write_address),
      .wdata_i(hash_write_i ? hash_data_i : store_data_i),
      .re_i   (clear_i ? wipe_read_i : |request),
      .raddr_i(read_address),
      .rdata_o(data_o)
  );

endmodule
