// The unpack engine: words in, one polynomial of the inbox out.
//
// One pipeline does ByteDecode and Decompress (FIPS 203, Algorithm 6 and equation 4.8), SampleNTT
// (Algorithm 7) and SamplePolyCBD (Algorithm 8). It takes WAYS coefficients or candidates a cycle,
// and twice that for noise, and starts once its slot is free. 12-bit values pass as they are, since
// the lanes reduce them; too_large_o flags those of t that are q or more.
//
// The sampler reads for as long as it must. With GUESSES it first gets only XofBlocks blocks, and
// if they are too few, it raises ran_dry_o and starts again. That befalls 0.8% of the entries.
module pqs_mlkem_unpack
  import pqs_mlkem_math_pkg::*;
  import pqs_mlkem_pkg::*;
#(
    parameter int unsigned LANES = 2,
    parameter int unsigned WAYS = 2,
    parameter bit GUESSES = 1'b0,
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
    /* verilator lint_off UNUSEDSIGNAL */
    input  logic [95:0]            hashed_i,       // eight ways take SHAKE128 96 bits at a time
    /* verilator lint_on UNUSEDSIGNAL */
    output logic                   hashed_stop_o,
    output logic                   ran_dry_o,
    output logic                   too_large_o,
    output logic                   write_o,
    output logic [RowBits-1:0]     row_o,
    output coef_t [1:0][LANES-1:0] data_o
);

  // Where the words come from. The instruction is decoded in its first cycle.
  typedef enum logic [2:0] {
    Idle,
    Stored,
    Hashed,
    Forwarded,
    AllForwarded  // the words that the store engine has next are another instruction's
  } state_e;

  state_e state_q;
  logic busy, flush, stored, noise, noise_q, raw_q, negative_q;
  logic [3:0] bits_q;

  assign busy   = state_q != Idle;
  assign flush  = clear_i || op_done_o || ran_dry_o;
  assign stored = kind_i inside {UnpackT, UnpackU, UnpackMinusV, UnpackMsg};
  assign noise  = kind_i inside {UnpackNoise2, UnpackNoise3};

  always_ff @(posedge clk_i) begin
    if (flush) begin
      state_q <= Idle;
      {noise_q, raw_q, negative_q, bits_q} <= '0;
    end else if (!busy && op_valid_i && slot_free_i) begin
      state_q    <= stored ? Stored : kind_i == UnpackForwarded ? Forwarded : Hashed;
      noise_q    <= noise;
      raw_q      <= kind_i inside {UnpackT, UnpackForwarded, UnpackUniform};
      negative_q <= kind_i == UnpackMinusV;
      bits_q     <= stored ? code_bits(code_e'(kind_i), rank_i) :
                    kind_i == UnpackNoise2 ? 4'd8 : 4'd12;
    end else if (forwarded_valid_i && forwarded_ready_o && forwarded_last_i) begin
      state_q <= AllForwarded;
    end
  end

  // Stage 1: chunks.
  logic word_valid, word_ready, chunk_valid, cutting_q;
  logic [63:0] source;
  logic [12*WAYS-1:0] chunk;

  assign stored_ready_o    = word_ready && state_q == Stored;
  assign forwarded_ready_o = word_ready && state_q == Forwarded;
  assign hashed_ready_o    = word_ready && state_q == Hashed;
  assign hashed_stop_o     = op_done_o && state_q == Hashed;

  assign word_valid = state_q == Hashed ? hashed_valid_i :
      state_q == Stored ? stored_valid_i : state_q == Forwarded && forwarded_valid_i;

  assign source = state_q == Hashed ? hashed_i[63:0] : state_q == Stored ? stored_i : forwarded_i;

  always_ff @(posedge clk_i) cutting_q <= !flush && busy;

  if (WAYS == 8) begin : g_gearbox
    logic [95:0] bytes;
    logic enough;

    pqs_mlkem_gearbox u_gearbox (
        .clk_i,
        .clear_i    (flush),
        .in_valid_i (word_valid),
        .in_ready_o (word_ready),
        .in_bytes_i (kind_i == UnpackUniform ? 4'd12 : 4'd8),
        .in_data_i  ({hashed_i[95:64], source}),
        .out_valid_o(enough),
        .out_ready_i(cutting_q),
        .out_bytes_i(bits_q),
        .out_data_o (bytes)
    );

    always_ff @(posedge clk_i) {chunk_valid, chunk} <= flush ? '0 : {cutting_q && enough, bytes};
  end else begin : g_slicer
    logic unused_enough;

    pqs_slicer #(
        .UNIT  (WAYS),
        .BITS  (12 * WAYS),
        .TAIL  (12 * WAYS),
        .STEADY(1'b1)
    ) u_slicer (
        .clk_i,
        .clear_i     (flush),
        .word_valid_i(word_valid),
        .word_ready_o(word_ready),
        .word_i      (source),
        .units_i     ($clog2(64 / WAYS)'(bits_q)),
        .want_i      (cutting_q),
        .enough_o    (unused_enough),
        .valid_o     (chunk_valid),
        .chunk_o     (chunk)
    );
  end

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
  coef_t [WAYS-1:0] raw_values_q, coefs;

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
        .clear_i   (state_q != Stored || raw_q),
        .negative_i(negative_q),
        .value_i   (field),
        .other_i   (raw_values_q[i]),
        .coef_o    (coefs[i])
    );

    assign refused[i] = too_large(chunk[12*i+:12]);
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

  // The guess was wrong if its last chunk has passed the gatherer and the polynomial is not done.
  typedef enum logic [1:0] {
    Reading,
    Spent,
    Dry,
    Unlimited
  } guess_e;

  localparam int unsigned GuessedChunks = XofBlocks * 21 * 64 / (12 * WAYS);
  logic [$clog2(GuessedChunks):0] chunks_q;
  guess_e guess_q;

  assign ran_dry_o = GUESSES && guess_q == Dry;

  always_ff @(posedge clk_i) begin
    if (flush) chunks_q <= '0;
    else if (chunk_valid && kind_i == UnpackUniform) chunks_q <= chunks_q + 1'b1;
    if (clear_i || op_done_o) guess_q <= Reading;
    else if (guess_q == Reading && 32'(chunks_q) == GuessedChunks) guess_q <= Spent;
    else if (guess_q == Spent) guess_q <= Dry;
    else if (guess_q == Dry) guess_q <= Unlimited;
  end

  // Stage 3: words of the inbox. Outside the NTT domain, neighbours change places in the upper half
  // of the polynomial, as the inbox wants (pqs_mlkem_alu). One way swaps them only in the word.
  function automatic coef_t widen(logic [2:0] signed_noise);
    coef_t result;
    result = coef_t'(signed_noise[1:0]);
    for (int i = 4; i < 8; i++) if (signed_noise == 3'(i)) result = coef_t'(Q + i - 8);
    return result;
  endfunction

  coef_t [2*WAYS-1:0] noises;
  coef_t [2*LANES-1:0] word;
  logic [6:0] unused_count;
  logic upper, swap, swap_word;

  assign swap      = WAYS > 1 && upper && !raw_q;
  assign swap_word = WAYS == 1 && row_o[RowBits-1] && !raw_q;

  for (genvar n = 0; n < 2 * WAYS; n++) begin : g_noise
    assign noises[n] = widen(swap ? noise_values_q[n^1] : noise_values_q[n]);
  end

  for (genvar n = 0; n < 2 * LANES; n++) begin : g_bank
    assign data_o[n%2][n/2] = swap_word ? word[n^1] : word[n];
  end

  pqs_gather #(
      .WIDTH(12),
      .LANES(WAYS),
      .SIZE (2 * LANES)
  ) u_gather (
      .clk_i,
      .clear_i  (flush),
      .restart_i(1'b0),
      .accept_i (accept_q),
      .values_i (coefs),
      .swap_i   (swap),
      .double_i (noise_q),
      .doubles_i(noises),
      .count_o  ({op_done_o, upper, unused_count}),
      .write_o,
      .row_o,
      .word_o   (word)
  );

endmodule
