// The masks and their seed: docs/masking.md. It stands between the job shell and what runs the jobs.
//
// After a reset it takes four words from the mask port. It runs the job `seed-masks` itself, which
// adds four more. Until there is a seed it ends every other job with UNSEEDED, or, if mask_present_i
// promises one, holds ready_o low. Every wipe renews the generator, DRAIN cycles after it began: by
// then the secrets must have left all gadgets, as they must that long after a job.
module pqs_mask_source
  import pqs_kernel_pkg::*;
  import pqs_mask_pkg::*;
#(
    parameter int unsigned BITS  = 64,
    parameter int unsigned DRAIN = 64   // a power of two
) (
    input  logic            clk_i,
    input  logic            rst_ni,
    input  logic            mask_present_i,
    input  logic            mask_valid_i,
    output logic            mask_ready_o,
    input  logic [63:0]     mask_data_i,
    input  to_kernel_t      platform_i,
    output from_kernel_t    platform_o,
    output to_kernel_t      kernel_o,
    input  from_kernel_t    kernel_i,
    output logic            ready_o,  // for a command
    output logic [BITS-1:0] masks_o
);

  logic [$clog2(DRAIN):0] calm_q;
  logic [63:0] word_q;
  logic [2:0] port_words_q, job_words_q;
  logic asked, own_q, seeding_q, seeded_q, waits_q, from_port, from_job, word_valid_q, running;

  assign asked        = platform_i.command == 128'(OpSeedMasks);
  assign mask_ready_o = !port_words_q[2];
  assign from_port    = mask_valid_i && mask_ready_o;
  assign from_job     = platform_i.run && own_q && platform_i.in_valid && platform_o.in_ready;
  assign ready_o      = running && !waits_q;

  always_comb begin
    kernel_o     = platform_i;
    kernel_o.run = platform_i.run && !own_q;
  end

  always_comb begin
    platform_o       = kernel_i;
    platform_o.legal = kernel_i.legal || asked;
    if (own_q) begin
      platform_o.done = !seeding_q || job_words_q[2];
      platform_o.result = pqs_job_pkg::status_e'(seeding_q ? pqs_job_pkg::StatusOk : StatusUnseeded);
      platform_o.in_ready = seeding_q && !job_words_q[2];
      platform_o.in_keep = 8'hFF;
      platform_o.in_last = &job_words_q[1:0];
    end
  end

  always_ff @(posedge clk_i) begin
    if (platform_i.wipe.active) {own_q, seeding_q} <= '0;
    else if (platform_i.start) {own_q, seeding_q} <= {asked || !seeded_q, asked};

    port_words_q <= !rst_ni ? '0 : port_words_q + 3'(from_port);
    job_words_q <= !platform_i.run ? '0 : job_words_q + 3'(from_job);
    seeded_q <= rst_ni &&
        (seeded_q || port_words_q[2] || (platform_i.run && job_words_q[2] && !mask_present_i));
    waits_q <= mask_present_i && !seeded_q;

    // The input register holds shares in other jobs, and this keeps them from the generator's logic.
    {word_valid_q, word_q} <= rst_ni && from_job ? {1'b1, platform_i.in_data} : '0;

    if (platform_i.run || platform_i.wipe.starts) calm_q <= '0;
    else if (!calm_q[$clog2(DRAIN)]) calm_q <= calm_q + 1'b1;
  end

  pqs_mask_generator #(BITS) u_generator (
      .clk_i,
      .clear_i(!rst_ni),
      .adds_i (from_port || word_valid_q),
      .word_i (word_q ^ (from_port ? mask_data_i : '0)),
      .renew_i(platform_i.wipe.starts),
      .quiet_i(calm_q[$clog2(DRAIN)] && !platform_i.run),
      .ready_o(running),
      .masks_o
  );

endmodule
