// Decodes one noisy codeword after another, from hexadecimal words on standard input. It prints the
// symbols between the two decoders, the message's words, and each codeword's cycles.
module decoder_bench
  import pqs_hqc_pkg::*;
(
    input logic clk_i,
    input logic rst_ni
);

  level_t level_i;
  initial void'($value$plusargs("level=%d", level_i));

  logic [63:0] word, message;
  logic clear_i, valid, ready, symbol_valid, symbol_ready, message_valid, unused;
  int unsigned given, taken, cycles;
  gf_t symbol;

  assign clear_i = !rst_ni || taken == 32'(Sets[level_i].k) / 8;
  assign unused  = ^{WindowBits, pqs_keccak_pkg::MaxRate};

  pqs_hqc_rm_decoder u_rm (
      .*,
      .wipe_i        (1'b0),
      .valid_i       (valid),
      .ready_o       (ready),
      .word_i        (word),
      .last_i        (given == 32'(tail_word(level_i))),
      .symbol_valid_o(symbol_valid),
      .symbol_ready_i(symbol_ready),
      .symbol_o      (symbol)
  );

  pqs_hqc_rs_decoder u_rs (
      .*,
      .wipe_i        ('0),
      .symbol_valid_i(symbol_valid),
      .symbol_ready_o(symbol_ready),
      .symbol_i      (symbol),
      .valid_o       (message_valid),
      .ready_i       (cycles % 200 == 0),
      .word_o        (message)
  );

  always_ff @(posedge clk_i) begin
    automatic logic [63:0] next = '0;
    if (clear_i) begin
      if (rst_ni) $display("cycles %0d", cycles);
      {valid, given, taken, cycles} <= '0;
    end else begin
      cycles <= cycles + 1;
      if (!valid || ready) begin
        valid <= 1'b0;
        if (given != 32'(tail_word(level_i))) begin
          if ($fscanf(32'h8000_0000, "%h", next) != 1) $finish;
          {valid, word, given} <= {1'b1, next, given + 32'd1};
        end
      end
      if (symbol_valid && symbol_ready) $display("symbol %0d", symbol);
      if (message_valid && cycles % 200 == 0) begin
        $display("message %0d", message);
        taken <= taken + 1;
      end
      if (cycles > 20_000) $finish;
    end
  end

endmodule
