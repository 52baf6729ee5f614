// The dense vectors h, s, u and v. They come in a word a cycle, and are read as windows of 448 bits
// that start at any bit.
//
// Eight banks give eight neighbouring words, which always cover a window. Each vector is followed
// by a copy of its own start, from bit n on, so that a window runs round the end by itself. Writing
// the copy costs a cycle for each of the first eight words.
module pqs_hqc_vectors
  import pqs_hqc_pkg::*;
  import pqs_wipe_pkg::*;
(
    input  logic                  clk_i,
    input  logic                  clear_i,
    input  wipe_t                 wipe_i,
    input  level_t                level_i,
    // A vector's words, in order. Each can be read two cycles after it was taken.
    input  logic                  valid_i,
    output logic                  ready_o,
    input  vector_e               vector_i,
    input  logic [63:0]           word_i,
    input  logic                  last_i,
    output logic                  s_overruns_o,  // its last byte had a bit set beyond the n bits
    output logic                  u_overruns_o,
    // The window is on window_o two cycles with advance_i later.
    input  logic                  advance_i,
    input  logic                  read_i,
    input  vector_e               source_i,
    input  logic [15:0]           start_i,  // less than n
    output logic [WindowBits-1:0] window_o
);

  localparam int unsigned Banks = WindowWords + 1, RingBits = 64 * Banks;

  // Writing. head_q is the part of the copy that shares the tail's word.
  logic [63:0] word_q, older_q, head_q, copy, mask, data;
  logic [9:0] count_q, index_q;
  logic writes_q, copies_q, early, at_tail_q, overruns;
  vector_e vector_q;

  assign mask    = tail_mask(level_i);
  assign early   = index_q < 10'(Banks);
  assign ready_o = !(writes_q && early);
  assign data    = copies_q ? copy : at_tail_q ? word_q & mask | head_q & ~mask : word_q;

  always_comb begin
    {copy, overruns} = '0;
    for (int level = 1; level < 4; level++) begin
      if (level_i == 2'(level)) begin
        copy     = 64'({word_q, older_q} >> 64 - 32'(Sets[level].n[5:0]));
        overruns = |(word_q & ~tail_mask(2'(level)) & ~({64{1'b1}} << 8 * tail_bytes(2'(level))));
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {word_q, older_q, head_q, count_q, index_q, writes_q, copies_q, at_tail_q} <= '0;
      {s_overruns_o, u_overruns_o} <= '0;
      vector_q <= H;
    end else begin
      writes_q <= valid_i && ready_o;
      copies_q <= !ready_o;
      if (valid_i && ready_o) begin
        {word_q, older_q, index_q} <= {word_i, word_q, count_q};
        vector_q  <= vector_i;
        at_tail_q <= count_q == tail_word(level_i);
        count_q   <= last_i ? '0 : count_q + 1'b1;
      end else if (!ready_o) index_q <= index_q + tail_word(level_i);
      if (copies_q && index_q == tail_word(level_i)) head_q <= copy;
      if (at_tail_q && overruns && vector_q == S) s_overruns_o <= 1'b1;
      if (at_tail_q && overruns && vector_q == U) u_overruns_o <= 1'b1;
    end
  end

  // Reading. Word i of a vector is in bank i mod 8, so the banks' outputs form a ring.
  logic [Banks-1:0][63:0] ring;
  logic [Banks-1:0] wrapped;
  logic [6:0] row, next_row;

  assign wrapped  = ~({Banks{1'b1}} << start_i[8:6]);
  assign row      = start_i[15:9];
  assign next_row = row + 1'b1;

  for (genvar bank = 0; bank < Banks; bank++) begin : g_bank
    pqs_wiped_ram #(
        .WIDTH(64),
        .DEPTH(512)
    ) u_ram (
        .clk_i,
        .wipe_i,
        .we_i   ((writes_q || copies_q) && index_q[2:0] == 3'(bank)),
        .waddr_i({vector_q, index_q[9:3]}),
        .wdata_i(data),
        .re_i   (read_i && advance_i),
        .raddr_i({source_i, wrapped[bank] ? next_row : row}),
        .rdata_o(ring[bank])
    );
  end

  // Each step chooses among four, written as an OR so that Yosys gives it one LUT a bit.
  function automatic logic [RingBits-1:0] turned(logic [RingBits-1:0] bits, logic [1:0] steps,
                                                 int step);
    logic [RingBits-1:0] result = '0;
    for (int n = 0; n < 4; n++) begin
      if (steps == 2'(n)) result |= bits >> n * step | bits << RingBits - n * step;
    end
    return result;
  endfunction

  logic [WindowBits+30:0] coarse_q;
  logic [8:0] shift_q;
  logic [4:0] fine_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) {coarse_q, shift_q, fine_q} <= '0;
    else if (advance_i) begin
      {shift_q, fine_q} <= {start_i[8:0], shift_q[4:0]};
      coarse_q <= $bits(coarse_q)'(turned(turned(ring, shift_q[8:7], 128), shift_q[6:5], 32));
    end
  end

  assign window_o = WindowBits'(
      turned(turned(RingBits'(coarse_q), fine_q[4:3], 8), fine_q[2:1], 2) >> fine_q[0]);

endmodule
