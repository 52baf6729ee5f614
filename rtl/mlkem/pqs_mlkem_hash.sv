// The hash engine: absorbs spans of the byte store, and runs H, G, J, PRF and XOF (FIPS 203, 4.1).
//
// An instruction absorbs its span at a word a cycle, then the suffix (k, a nonce, or two indices).
// The results of H, G and J go back to the store's cells before the next instruction starts. PRF
// and XOF are lent to the unpacker, which reads them in order and stops each; the engine goes on
// meanwhile.
//
// With BUFFERS the engine bets that three blocks of an XOF are enough, as they are for 99.2% of the
// matrix's entries, and lets the next message into the sponge behind them. That instruction stays
// at the head of the queue until the unpacker has its entry. If the unpacker runs dry instead, the
// engine drops all work, repeats the XOF with no limit, and starts the instruction again.
module pqs_mlkem_hash
  import pqs_keccak_pkg::*;
  import pqs_mlkem_pkg::*;
#(
    parameter int unsigned ROUNDS = 1,
    parameter bit BUFFERS = 1'b0
) (
    input  logic        clk_i,
    input  logic        clear_i,
    input  rank_e       rank_i,
    input  logic        op_valid_i,
    input  hash_op_t    op_i,
    output logic        op_done_o,
    output logic        span_valid_o,
    output span_t       span_o,
    output logic        span_over_o,
    input  logic        word_valid_i,
    output logic        word_ready_o,
    input  logic [63:0] word_i,
    input  logic        word_last_i,
    output logic [63:0] data_o,
    output logic        write_o,
    output address_t    address_o,
    output logic        lent_valid_o,
    input  logic        lent_ready_i,
    input  logic        lent_stop_i,
    input  logic        entry_done_i,  // with lent_stop_i: that was an XOF
    input  logic        ran_dry_i
);

  hash_op_t op;
  logic betting_q, repeating_q;
  logic [3:0] bet_q;

  // A repeat must not wait for the next instruction: the dispatcher may be held up before that one,
  // by a queue that waits for the entry.
  assign op           = repeating_q ? '{HashXof, 1'b0, bet_q, cell_span(CellRho, 1)} : op_i;
  assign span_valid_o = repeating_q || op_valid_i;
  assign span_o       = op.span;

  mode_e mode;
  logic [15:0] suffix;
  logic [2:0] suffix_bytes, blocks;
  logic lends;

  always_comb begin
    {suffix, suffix_bytes, blocks, lends} = {16'd0, 3'd0, 3'd1, 1'b0};
    unique case (op.kind)
      HashH: mode = Sha3x256;
      HashG: mode = Sha3x512;
      HashGRank: begin
        mode = Sha3x512;
        {suffix, suffix_bytes} = {rank_i == Rank2 ? 16'd2 : rank_i == Rank3 ? 16'd3 : 16'd4, 3'd1};
      end
      HashJ: mode = Shake256;
      HashPrf2, HashPrf3: begin
        mode = Shake256;
        {suffix, suffix_bytes, lends} = {16'(op.argument), 3'd1, 1'b1};
        if (op.kind == HashPrf3) blocks = 3'd2;
      end
      default: begin
        mode = Shake128;
        {suffix, suffix_bytes, lends} = {8'(op.argument[3:2]), 8'(op.argument[1:0]), 3'd2, 1'b1};
        blocks = repeating_q ? 3'd0 : 3'(XofBlocks);
      end
    endcase
  end

  logic closing_q, squeezing_q;  // offering the suffix; writing the result
  logic [2:0] word_q, lent_q;  // words written; outputs that the unpacker has yet to stop
  logic span_done, closed, squeezed, absorbed, absorbed_q, out_valid, restart;

  assign span_done    = word_valid_i && word_ready_o && word_last_i;
  assign closed       = closing_q && word_ready_o;
  assign write_o      = squeezing_q && out_valid && lent_q == '0;
  assign address_o    = {3'b011, op.argument | 4'(word_q[2]), word_q[1:0]};
  assign squeezed     = write_o && &word_q[1:0] && (word_q[2] || mode != Sha3x512);
  assign lent_valid_o = out_valid && lent_q != '0;
  assign absorbed     = absorbed_q || (span_done && op.more) || (closed && lends);
  assign restart      = clear_i || ran_dry_i;
  assign span_over_o  = (absorbed && !betting_q) || squeezed || ran_dry_i;
  assign op_done_o    = span_over_o && !repeating_q && !ran_dry_i;

  always_ff @(posedge clk_i) begin
    if (clear_i || span_over_o) {closing_q, squeezing_q, absorbed_q, word_q} <= '0;
    else begin
      closing_q  <= (span_done && !op.more) || (closing_q && !closed);
      absorbed_q <= BUFFERS && absorbed;
      if (closed && !lends) squeezing_q <= 1'b1;
      if (write_o) word_q <= word_q + 3'd1;
    end
    if (restart) lent_q <= '0;
    else if ((closed && lends) != lent_stop_i) lent_q <= lent_q + {{2{lent_stop_i}}, 1'b1};

    if (restart || entry_done_i) betting_q <= 1'b0;
    else if (span_over_o) betting_q <= BUFFERS && op.kind == HashXof;
    if (clear_i || span_over_o) repeating_q <= !clear_i && ran_dry_i;
    if (clear_i) bet_q <= '0;
    else if (op_done_o) bet_q <= op.argument;
  end

  // The XOF's message is short, so no block is longer than SHA3-256's 17 lanes.
  pqs_keccak_sponge #(
      .ROUNDS      (ROUNDS),
      .BUFFERS     (BUFFERS),
      .ABSORB_LANES(17)
  ) u_sponge (
      .clk_i,
      .clear_i    (restart),
      .in_valid_i (word_valid_i || closing_q),
      .in_ready_o (word_ready_o),
      .in_mode_i  (mode),
      .in_data_i  ({word_i[63:16], closing_q ? suffix : word_i[15:0]}),
      .in_last_i  (closing_q),
      .in_bytes_i (suffix_bytes),
      .in_blocks_i(blocks),
      .out_valid_o(out_valid),
      .out_ready_i(lent_q != '0 ? lent_ready_i : squeezing_q),
      .out_data_o (data_o),
      .out_stop_i (lent_stop_i || squeezed)
  );

endmodule
