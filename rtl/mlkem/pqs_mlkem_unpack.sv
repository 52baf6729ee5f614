// The unpack engine: words in, one polynomial of the inbox out.
//
// One pipeline does ByteDecode and Decompress (FIPS 203, Algorithm 6 and equation 4.8), SampleNTT
// (Algorithm 7) and SamplePolyCBD (Algorithm 8). It takes WAYS coefficients or candidates a cycle,
// and twice that for noise, and starts once its slot is free. 12-bit values pass as they are, since
// the lanes reduce them; too_large_o flags those of t that are q or more.
//
// The sampler reads for as long as it must. With BETS it first gets only XofBlocks blocks, and if
// they are too few, it raises ran_dry_o and starts again.
module pqs_mlkem_unpack
  import pqs_mlkem_math_pkg::*;
  import pqs_mlkem_pkg::*;
#(
    parameter int unsigned LANES = 2,
    parameter int unsigned WAYS = 2,
    parameter bit BETS = 1'b0,
    localparam int unsigned RowBits = $clog2(128 / LANES)
) (
    input  logic                   clk_i,
    input  logic                   clear_i,
    input  rank_e                  rank_i,
    input  logic                   op_valid_i,
    input  unpack_e                kind_i,
    input  logic                   slot_free_i,
    output logic                   op_done_o,
    input  logic                   stored_valid_i,
    output logic                   stored_ready_o,
    input  logic [63:0]            stored_i,
    input  logic                   forwarded_valid_i,
    output logic                   forwarded_ready_o,
    input  logic [63:0]            forwarded_i,
    input  logic                   forwarded_last_i,
    input  logic                   hashed_valid_i,
    output logic                   hashed_ready_o,
    input  logic [63:0]            hashed_i,
    output logic                   hashed_stop_o,
    output logic                   ran_dry_o,
    output logic                   too_large_o,
    output logic                   write_o,
    output logic [RowBits-1:0]     row_o,
    output coef_t [1:0][LANES-1:0] data_o
);

  // For profiles only.
  /* verilator lint_off UNUSEDSIGNAL */
  logic busy;
  /* verilator lint_on UNUSEDSIGNAL */

  // The instruction, decoded in its first cycle.
  logic flush, stored_q, forwarded_q, hashed_q, noise_q, raw_q, negative_q, all_in_q;
  logic [3:0] bits_q;
  logic stored, noise;

  assign flush  = clear_i || op_done_o || ran_dry_o;
  assign stored = kind_i inside {UnpackT, UnpackU, UnpackMinusV, UnpackMsg};
  assign noise  = kind_i inside {UnpackNoise2, UnpackNoise3};

  always_ff @(posedge clk_i) begin
    if (flush) {busy, stored_q, forwarded_q, hashed_q, noise_q, raw_q, negative_q, bits_q} <= '0;
    else if (op_valid_i && slot_free_i) begin
      busy        <= 1'b1;
      stored_q    <= stored;
      forwarded_q <= kind_i == UnpackForwarded;
      hashed_q    <= noise || kind_i == UnpackUniform;
      noise_q     <= noise;
      raw_q       <= kind_i inside {UnpackT, UnpackForwarded, UnpackUniform};
      negative_q  <= kind_i == UnpackMinusV;
      bits_q      <= stored ? code_bits(code_e'(kind_i), rank_i) :
                     kind_i == UnpackNoise2 ? 4'd8 : 4'd12;
    end
    if (flush) all_in_q <= 1'b0;
    else if (forwarded_valid_i && forwarded_ready_o) all_in_q <= forwarded_last_i;
  end

  // Stage 1: chunks.
  logic word_valid, word_ready, enough, chunk_valid;
  logic [12*WAYS-1:0] chunk;

  assign stored_ready_o    = word_ready && stored_q;
  assign forwarded_ready_o = word_ready && forwarded_q && !all_in_q;
  assign hashed_ready_o    = word_ready && hashed_q;
  assign hashed_stop_o     = op_done_o && hashed_q;

  assign word_valid = hashed_q ? hashed_valid_i : stored_q ? stored_valid_i :
                                                  forwarded_q && forwarded_valid_i && !all_in_q;

  pqs_slicer #(
      .UNIT(WAYS),
      .BITS(12 * WAYS)
  ) u_slicer (
      .clk_i,
      .clear_i     (flush),
      .word_valid_i(word_valid),
      .word_ready_o(word_ready),
      .word_i      (hashed_q ? hashed_i : stored_q ? stored_i : forwarded_i),
      .units_i     ($clog2(64 / WAYS)'(bits_q)),
      .enough_o    (enough),
      .cut_i       (enough),
      .chunk_o     (chunk)
  );

  always_ff @(posedge clk_i) chunk_valid <= !flush && enough;

  // Stage 2: coefficients.
  function automatic logic [2:0] binomial(logic [2:0] plus, logic [2:0] minus);
    logic [2:0] result;
    result = '0;
    for (int i = 0; i < 64; i++) begin
      if ({plus, minus} == 6'(i)) result = 3'($countones(i / 8) - $countones(i % 8));
    end
    return result;
  endfunction

  logic [WAYS-1:0] refused, accept_q;
  logic [2*WAYS-1:0][2:0] noise_values_q;
  coef_t [WAYS-1:0] raw_values_q, decompressed, coefs;

  for (genvar i = 0; i < WAYS; i++) begin : g_way
    logic [10:0] field;

    always_comb begin
      unique case (code_e'(kind_i))
        CodeV:   field = ~(rank_i == Rank4 ? {chunk[5*i+:5], 6'd0} : {chunk[4*i+:4], 7'd0});
        Code1:   field = {chunk[i], 10'd0};
        default: field = rank_i == Rank4 ? chunk[11*i+:11] : {chunk[10*i+:10], 1'b0};
      endcase
    end

    pqs_mlkem_decompress u_decompress (
        .clk_i,
        .clear_i   (!stored_q),
        .negative_i(negative_q),
        .value_i   (field),
        .coef_o    (decompressed[i])
    );

    assign refused[i] = too_large(chunk[12*i+:12]);
    assign coefs[i]   = raw_q ? raw_values_q[i] : decompressed[i];
  end

  always_ff @(posedge clk_i) begin
    accept_q     <= flush || !chunk_valid ? '0 : kind_i == UnpackUniform ? ~refused : '1;
    too_large_o  <= !flush && chunk_valid && kind_i == UnpackT && |refused;
    raw_values_q <= !raw_q ? '0 : chunk;
    for (int i = 0; i < 2 * WAYS; i++) begin
      noise_values_q[i] <= !noise_q ? '0 : kind_i == UnpackNoise3 ? binomial(
          chunk[6*i+:3], chunk[6*i+3+:3]) : binomial(3'(chunk[4*i+:2]), 3'(chunk[4*i+2+:2]));
    end
  end

  // The bet is lost if its last chunk has passed the gatherer and the polynomial is not done.
  localparam int unsigned BetChunks = XofBlocks * 21 * 64 / (12 * WAYS);
  logic [$clog2(BetChunks):0] chunks_q;
  logic spent_q, lost_q;

  always_ff @(posedge clk_i) begin
    if (flush) chunks_q <= '0;
    else if (chunk_valid && kind_i == UnpackUniform && !lost_q) chunks_q <= chunks_q + 1'b1;
    spent_q   <= !flush && 32'(chunks_q) == BetChunks;
    ran_dry_o <= BETS && !flush && spent_q;
    if (clear_i || op_done_o) lost_q <= 1'b0;
    else if (ran_dry_o) lost_q <= 1'b1;
  end

  // Stage 3: words of the inbox.
  pqs_mlkem_gather #(
      .LANES(LANES),
      .WAYS (WAYS)
  ) u_gather (
      .clk_i,
      .clear_i     (flush),
      .ntt_domain_i(raw_q),
      .is_noise_i  (noise_q),
      .accept_i    (accept_q),
      .coefs_i     (coefs),
      .noise_i     (noise_values_q),
      .write_o,
      .row_o,
      .data_o,
      .done_o      (op_done_o)
  );

endmodule
