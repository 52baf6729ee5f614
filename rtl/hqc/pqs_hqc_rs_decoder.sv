// Decodes one Reed-Solomon word in a job, with up to t wrong symbols, in the same cycles for any
// word.
//
// All its work is passes over three lanes of t entries, from the last entry down, in t + 2 cycles:
// - one for each symbol as it comes, which adds it to the 2 t syndromes;
// - 2 t of the reformulated inversionless Berlekamp-Massey algorithm (RiBM, of Sarwate and
//   Shanbhag). They leave the error evaluator in lane 0, and the locator in lane 1 and
//   entry 0 of lane 2;
// - one for each of the message's symbols, which pqs_hqc_forney mends in two more cycles.
//
// The symbols come lowest first, so Horner's rule gives the syndromes of the word reversed, at the
// inverse roots. With more than t errors the message means nothing, and the ciphertext is rejected.
module pqs_hqc_rs_decoder
  import pqs_hqc_pkg::*;
  import pqs_wipe_pkg::*;
(
    input  logic        clk_i,
    input  logic        clear_i,
    input  wipe_t       wipe_i,
    input  level_t      level_i,
    input  logic        symbol_valid_i,
    output logic        symbol_ready_o,
    input  gf_t         symbol_i,  // zero in a wipe
    output logic        valid_o,
    input  logic        ready_i,
    output logic [63:0] word_o     // of the message
);

  typedef enum logic [1:0] {
    Syndromes,
    Solving,
    Correcting
  } phase_e;

  typedef enum logic [2:0] {
    Idle,
    Opening,   // a pass
    Sweeping,  // the entries are read
    Closing,   // the last is worked on
    Dividing,  // this and the next only when correcting
    Mending,
    Over
  } state_e;

  phase_e phase_q;
  state_e state_q;
  logic [6:0] passes_q;  // of this phase, after this one
  logic [4:0] index_q, work_index_q, write_index_q;
  logic first_q, works_q, writes_q, summing, solving, opens;

  assign summing        = phase_q == Syndromes;
  assign solving        = phase_q == Solving;
  assign symbol_ready_o = state_q == Opening && summing;
  assign opens          = state_q == Opening && (summing ? symbol_valid_i : !valid_o);

  always_ff @(posedge clk_i) begin
    {works_q, work_index_q}   <= {state_q == Sweeping, index_q};
    {writes_q, write_index_q} <= {works_q && phase_q != Correcting, work_index_q};
    if (ready_i) valid_o <= 1'b0;

    unique case (state_q)
      Idle: {state_q, passes_q, first_q} <= {Opening, Sets[level_i].n1 - 7'd1, 1'b1};
      Opening: if (opens) {state_q, index_q} <= {Sweeping, Sets[level_i].t - 5'd1};
      Sweeping: begin
        index_q <= index_q - 1'b1;
        if (index_q == '0) state_q <= Closing;
      end
      Closing: begin
        {state_q, first_q} <= {phase_q == Correcting ? Dividing : Opening, 1'b0};
        if (phase_q != Correcting) begin
          if (passes_q != '0) passes_q <= passes_q - 1'b1;
          else if (summing) {phase_q, passes_q} <= {Solving, 1'b0, Sets[level_i].t - 5'd1, 1'b1};
          else {phase_q, passes_q} <= {Correcting, 7'(Sets[level_i].k) - 7'd1};
        end
      end
      Dividing: state_q <= Mending;
      Mending: begin
        {state_q, passes_q} <= {passes_q == '0 ? Over : Opening, passes_q - 7'd1};
        valid_o <= passes_q[2:0] == '0;
      end
      default: ;
    endcase

    if (clear_i) begin
      {state_q, phase_q} <= {Idle, Syndromes};
      {passes_q, index_q, work_index_q, write_index_q, first_q, works_q, writes_q, valid_o} <= '0;
    end
  end

  // RiBM's control. Its entry 3 t is top_q, and that of theta is 1 until the first swap.
  gf_t [2:0] result_q, entries;
  gf_t [3:1] borders;  // the entry above each lane
  gf_t discrepancy, discrepancy_q, gamma_q, top_q;
  logic [6:0] balance_q;  // signed
  logic swaps, swaps_q, swapped_q;

  assign discrepancy = result_q[0];
  assign swaps       = discrepancy != '0 && !balance_q[6];
  assign borders     = {top_q, result_q[2:1]};

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {gamma_q, top_q} <= {2{8'd1}};
      {discrepancy_q, balance_q, swaps_q, swapped_q} <= '0;
    end else if (opens && solving) begin
      {discrepancy_q, swaps_q, swapped_q} <= {discrepancy, swaps, swapped_q || swaps};
      balance_q <= swaps ? ~balance_q : balance_q + 1'b1;
      top_q     <= swapped_q ? '0 : discrepancy;
    end else if (state_q == Closing && swaps_q) gamma_q <= discrepancy_q;
  end

  // delta[i] = gamma delta[i + 1] + discrepancy theta[i], where above_q is the old delta[i + 1].
  // For a syndrome, gamma is 1, above_q is the symbol, and the factor is the syndrome's root.
  for (genvar lane = 0; lane < 3; lane++) begin : g_lane
    gf_t roots[4];
    gf_t theta, above_q, factor_q, result, theta_q;

    for (genvar level = 0; level < 4; level++) begin : g_root
      localparam gf_t Root = lane < 2 ? alpha_to(-(lane + 1) * int'(Sets[level].t)) : '0;
      assign roots[level] = Root;
    end

    assign result = times(gamma_q, above_q) ^ times(factor_q, theta);

    always_ff @(posedge clk_i) begin
      if (clear_i) {above_q, factor_q, result_q[lane], theta_q} <= '0;
      else if (opens && summing) begin
        above_q  <= lane < 2 ? symbol_i : '0;
        factor_q <= first_q ? '0 : roots[level_i];
      end else if (opens) {above_q, factor_q} <= {borders[lane+1], discrepancy};
      else if (works_q && summing) begin
        {result_q[lane], theta_q} <= {2{result}};
        factor_q <= times_alpha(factor_q);
      end else if (works_q && solving) begin
        {result_q[lane], theta_q} <= {result, swaps_q ? above_q : theta};
        above_q <= entries[lane];
      end
    end

    pqs_wiped_ram #(
        .WIDTH(16),
        .DEPTH(32),
        .BLOCK(1'b0)
    ) u_ram (
        .clk_i,
        .wipe_i,
        .we_i   (writes_q),
        .waddr_i(write_index_q),
        .wdata_i({result_q[lane], theta_q}),
        .re_i   (state_q == Sweeping),
        .raddr_i(index_q),
        .rdata_o({entries[lane], theta})
    );
  end

  // The last 32 symbols stay, and the message is among them.
  gf_t received, error;

  pqs_wiped_ram #(
      .WIDTH(8),
      .DEPTH(32),
      .BLOCK(1'b0)
  ) u_received (
      .clk_i,
      .wipe_i,
      .we_i   (opens && summing),
      .waddr_i(passes_q[4:0]),
      .wdata_i(symbol_i),
      .re_i   (state_q == Dividing),
      .raddr_i(passes_q[4:0]),
      .rdata_o(received)
  );

  pqs_hqc_forney u_forney (
      .clk_i,
      .clear_i,
      .level_i,
      .first_i    (state_q == Idle),
      .next_i     (state_q == Mending),
      .open_i     (opens),
      .step_i     (works_q && phase_q == Correcting),
      .evaluator_i(entries[0]),
      .locator_i  (entries[1]),
      .leading_i  (result_q[2]),
      .error_o    (error)
  );

  always_ff @(posedge clk_i) begin
    if (clear_i) word_o <= '0;
    else if (state_q == Mending) word_o <= {received ^ error, word_o[63:8]};
  end

endmodule
