// Samples a key or noise from the hexadecimal words on standard input, and prints the cycles and the
// lists. With +sweep=N, it checks every Nth draw of 24 bits against the division instead.
module sampler_bench
  import pqs_hqc_pkg::*;
(
    input logic clk_i,
    input logic rst_ni
);

  level_t level_i;
  bit key = 1'b0;
  int unsigned sweep = 0;

  initial begin
    void'($value$plusargs("level=%d", level_i));
    void'($value$plusargs("key=%d", key));
    void'($value$plusargs("sweep=%d", sweep));
  end

  logic [63:0] word;
  logic [2:0][15:0] positions;
  logic [7:0] index, unused_index;
  logic clear_i, ready, busy, over, reads, unused, unused_enough;
  int unsigned cycles;

  assign clear_i = !rst_ni;
  assign over    = cycles > 1 && !busy;
  assign unused  = ^{WindowBits, pqs_keccak_pkg::MaxRate};

  pqs_hqc_sampler u_sampler (
      .*,
      .wipe_i      ('0),
      .key_i       (cycles == 1 && key),
      .noise_i     (cycles == 1 && !key),
      .busy_o      (busy),
      .word_valid_i(1'b1),
      .word_ready_o(ready),
      .word_i      (word),
      .enough_o    (unused_enough),
      .read_i      (over),
      .index_i     (index),
      .positions_o (positions)
  );

  always_ff @(posedge clk_i) begin
    automatic logic [63:0] next = '0;
    if (clear_i || sweep != 0) {cycles, index, reads} <= '0;
    else begin
      if ((cycles == 0 || ready) && $fscanf(32'h8000_0000, "%h", next) == 1) word <= next;
      if (over) {reads, index} <= {1'b1, index + 8'd1};
      else cycles <= cycles + 1;
      if (reads) $display("positions %0d %0d %0d", positions[0], positions[1], positions[2]);
      if (index > Hqc5.last_noise || cycles > 20_000) begin
        $display("cycles %0d", cycles);
        $finish;
      end
    end
  end

  logic [15:0] position;
  logic valid, refused;
  int unsigned drawn, judged, wrong, n;

  assign n = 32'(Sets[level_i].n);

  pqs_hqc_position u_position (
      .*,
      .for_key_i (1'b1),
      .valid_i   (sweep != 0),
      .draw_i    ({8'hA5, drawn[23:0]}),
      .index_i   ('0),
      .valid_o   (valid),
      .position_o(position),
      .index_o   (unused_index),
      .refused_o (refused)
  );

  always_ff @(posedge clk_i) begin
    if (clear_i) {drawn, judged, wrong} <= '0;
    else if (judged >= 2 ** 24) begin
      $display("swept %0d %0d", judged / sweep, wrong);
      $finish;
    end else begin
      drawn <= drawn + sweep;
      if (valid) judged <= judged + sweep;
      if (valid && (32'(position) != judged % n || refused != (judged >= 2 ** 24 / n * n)))
        wrong <= wrong + 1;
    end
  end

endmodule
