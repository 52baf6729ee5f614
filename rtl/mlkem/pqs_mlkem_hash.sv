// The hash engine: absorbs spans of the byte store, and runs H, G, J, PRF and XOF (FIPS 203, 4.1).
//
// An instruction absorbs its span at a word a cycle, then the suffix (k, a nonce, or two indices). The
// results of H, G and J go back to the store's cells before the next instruction starts. PRF and XOF
// are lent to the unpacker, which reads them in order and stops each; the engine goes on meanwhile.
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
    input  hash_e       kind_i,
    input  logic        more_i,
    input  logic [3:0]  argument_i,
    output logic        op_done_o,
    input  logic        word_valid_i,
    output logic        word_ready_o,
    input  logic [63:0] word_i,
    input  logic        word_last_i,
    output logic [63:0] data_o,
    output logic        write_o,
    output address_t    address_o,
    output logic        lent_valid_o,
    input  logic        lent_ready_i,
    input  logic        lent_stop_i
);

  mode_e mode;
  logic [15:0] suffix;
  logic [2:0] suffix_bytes, blocks;
  logic lends;

  always_comb begin
    {suffix, suffix_bytes, blocks, lends} = {16'd0, 3'd0, 3'd1, 1'b0};
    unique case (kind_i)
      HashH: mode = Sha3x256;
      HashG: mode = Sha3x512;
      HashGRank: begin
        mode = Sha3x512;
        {suffix, suffix_bytes} = {rank_i == Rank2 ? 16'd2 : rank_i == Rank3 ? 16'd3 : 16'd4, 3'd1};
      end
      HashJ: mode = Shake256;
      HashPrf2, HashPrf3: begin
        mode = Shake256;
        {suffix, suffix_bytes, lends} = {16'(argument_i), 3'd1, 1'b1};
        if (kind_i == HashPrf3) blocks = 3'd2;
      end
      default: begin
        mode = Shake128;
        {suffix, suffix_bytes, lends} = {8'(argument_i[3:2]), 8'(argument_i[1:0]), 3'd2, 1'b1};
        blocks = 3'd0;
      end
    endcase
  end

  logic closing_q, squeezing_q;  // offering the suffix; writing the result
  logic [2:0] word_q, lent_q;    // words written; outputs that the unpacker has yet to stop
  logic span_done, closed, squeezed, out_valid;

  assign span_done    = word_valid_i && word_ready_o && word_last_i;
  assign closed       = closing_q && word_ready_o;
  assign write_o      = squeezing_q && out_valid && lent_q == '0;
  assign address_o    = {3'b011, argument_i | 4'(word_q[2]), word_q[1:0]};
  assign squeezed     = write_o && &word_q[1:0] && (word_q[2] || mode != Sha3x512);
  assign lent_valid_o = out_valid && lent_q != '0;
  assign op_done_o    = op_valid_i && ((span_done && more_i) || (closed && lends) || squeezed);

  always_ff @(posedge clk_i) begin
    if (clear_i || op_done_o) {closing_q, squeezing_q, word_q} <= '0;
    else begin
      closing_q <= span_done || (closing_q && !closed);
      if (closed) squeezing_q <= 1'b1;
      if (write_o) word_q <= word_q + 3'd1;
    end
    if (clear_i) lent_q <= '0;
    else if ((closed && lends) != lent_stop_i) lent_q <= lent_q + {{2{lent_stop_i}}, 1'b1};
  end

  // The XOF's message is short, so no block is longer than SHA3-256's 17 lanes.
  pqs_keccak_sponge #(
      .ROUNDS      (ROUNDS),
      .BUFFERS     (BUFFERS),
      .ABSORB_LANES(17)
  ) u_sponge (
      .clk_i,
      .clear_i,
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
