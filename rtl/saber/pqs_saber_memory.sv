// The core's one memory: WORDS banks of 64 bits, read side by side, with a reader for each engine.
//
// One reader is served a cycle, the lowest number first, and gets each line as soon as it has been
// written. Words are written one at a time. Reading CellChosen gives the real key or z, in the same
// time for both, once seal_i has said that the comparison is over.
module pqs_saber_memory
  import pqs_saber_pkg::*;
#(
    parameter int unsigned WORDS = 1,  // 1 or 4
    parameter int unsigned READERS = 5,
    localparam int unsigned Lines = 2048 / WORDS
) (
    input  logic                     clk_i,
    input  logic                     clear_i,
    input  logic                     wipe_write_i,
    input  logic                     wipe_read_i,
    input  logic [$clog2(Lines)-1:0] wipe_addr_i,
    input  logic                     write_i,
    input  address_t                 address_i,
    input  logic [63:0]              data_i,        // zero in a wipe
    input  logic                     seal_i,
    input  logic                     rejected_i,
    input  logic [READERS-1:0]       valid_i,
    input  span_t [READERS-1:0]      span_i,
    output logic [READERS-1:0]       done_o,
    output logic [READERS-1:0]       word_valid_o,
    input  logic [READERS-1:0]       word_ready_i,
    output logic [READERS-1:0][63:0] word_o,
    output logic [READERS-1:0]       word_last_o
);

  function automatic logic is_in(address_t address, logic [2:0] region);
    return (address & ~Masks[region]) == Bases[region];
  endfunction

  // How much is written, counted in fours of words.
  logic [5:0][7:0] fours_q;
  logic [15:0] cells_q;
  logic completes;

  assign completes = write_i && &address_i[1:0];

  always_ff @(posedge clk_i) begin
    if (clear_i) {fours_q, cells_q} <= '0;
    else begin
      for (int region = 0; region < 6; region++) begin
        if (completes && is_in(address_i, 3'(region)))
          fours_q[region] <= (fours_q[region] + 8'd1) & 8'(Masks[region] >> 2);
      end
      for (int i = 0; i < Cells; i++) begin
        if (4'(i) == CellChosen ? seal_i : completes && address_i[10:2] == {5'h1F, 4'(i)})
          cells_q[i] <= 1'b1;
      end
    end
  end

  function automatic logic written(address_t address);
    logic [7:0] fours, offset;
    {fours, offset} = '0;
    for (int region = 0; region < 6; region++) begin
      if (is_in(address, 3'(region)))
        {fours, offset} = {fours_q[region], 8'((address & Masks[region]) >> 2)};
    end
    return is_in(address, RegionCells) ? cells_q[address[5:2]] : offset < fours;
  endfunction

  logic [READERS-1:0] request, granted;
  address_t [READERS-1:0] cursor;
  logic [WORDS-1:0][63:0] line;
  /* verilator lint_off UNUSEDSIGNAL */
  address_t asked;  // its low bits are zero with four banks
  /* verilator lint_on UNUSEDSIGNAL */

  for (genvar i = 0; i < READERS; i++) begin : g_reader
    logic is_written;
    always_comb is_written = written(cursor[i]);

    pqs_saber_reader #(
        .WORDS(WORDS)
    ) u_reader (
        .clk_i,
        .clear_i,
        .valid_i      (valid_i[i]),
        .span_i       (span_i[i]),
        .done_o       (done_o[i]),
        .address_o    (cursor[i]),
        .written_i    (is_written),
        .request_o    (request[i]),
        .granted_i    (granted[i]),
        .memory_read_i(|request),
        .line_i       (line),
        .word_valid_o (word_valid_o[i]),
        .word_ready_i (word_ready_i[i]),
        .word_o       (word_o[i]),
        .word_last_o  (word_last_o[i])
    );
  end

  always_comb begin
    {granted, asked} = {READERS'(0), cursor[READERS-1]};
    for (int i = READERS - 1; i >= 0; i--) begin
      if (request[i]) {granted, asked} = {READERS'(1) << i, cursor[i]};
    end
    if (asked[10:2] == {5'h1F, CellChosen}) asked[5:2] = rejected_i ? CellZ : CellKey;
  end

  for (genvar bank = 0; bank < WORDS; bank++) begin : g_bank
    pqs_ram #(
        .WIDTH(64),
        .DEPTH(Lines)
    ) u_ram (
        .clk_i,
        .we_i   ((write_i && 32'(address_i) % WORDS == bank) || wipe_write_i),
        .waddr_i(wipe_write_i ? wipe_addr_i : address_i[10:$clog2(WORDS)]),
        .wdata_i(data_i),
        .re_i   (clear_i ? wipe_read_i : |request),
        .raddr_i(asked[10:$clog2(WORDS)]),
        .rdata_o(line[bank])
    );
  end

endmodule
