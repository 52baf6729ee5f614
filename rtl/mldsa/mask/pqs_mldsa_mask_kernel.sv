// pqs_mldsa_kernel with two shares: the same engines, for ML-DSA only, with LOW_MEMORY and RECALL.
//
//   bytes --+-- masked sampler --+-- inbox -- arithmetic -- outbox -- masked packer --+-- bytes
//           +-- sampler ---------+      (one of each for each share)     |            |
//                                                                      outbox -- packer
//
// Strings are in Boolean shares and polynomials in arithmetic ones. The sampler and the packer hold
// only what is public. A factor, A or c, goes to both shares, and an addend to share 0 alone. So a
// verification is whole in share 0, whose arithmetic then writes to the packer's outbox itself.
module pqs_mldsa_mask_kernel
  import pqs_kernel_pkg::*;
  import pqs_mask_pkg::*;
  import pqs_mask_convert_pkg::*;
  import pqs_mldsa_pkg::*;
  import pqs_mldsa_isa_pkg::*;
  import pqs_mldsa_mask_pkg::*;
(
    input  logic            clk_i,
    input  to_kernel_t      platform_i,
    output from_kernel_t    platform_o,
    /* verilator lint_off UNUSEDSIGNAL */
    input  to_share_t       share_i,
    input  from_converter_t converter_i,  // whose OTHER is q
    /* verilator lint_on UNUSEDSIGNAL */
    output from_share_t     share_o,
    output to_converter_t   converter_o,
    input  masks_t          masks_i
);

  // The job and the program. A pair of signals is the two samplers' or packers', the masked one at 1.
  logic clear, verifies, bus_busy, equal, bad_hints, retry;
  logic [1:0] out_of_range, rejected, sampled, packed_all;
  logic [3:0] valid, pop;
  logic [7:0] ctx_len;
  logic [31:0] msg_len;
  pqs_wipe_pkg::wipe_t wipe;
  level_e level;
  job_t job;
  ops_t heads;

  assign wipe = platform_i.wipe;
  assign {pop[Samples], pop[Packs], converter_o.other} = {|sampled, |packed_all, 1'b1};

  always_ff @(posedge clk_i) begin
    clear    <= !platform_i.run || wipe.starts;
    verifies <= !job.keygen && !job.sign;
    level    <= job.level;
  end

  pqs_mldsa_command #(
      .DILITHIUM(1'b0),
      .RECALL   (1'b1)
  ) u_command (
      .clk_i,
      .wipe_i   (wipe.active),
      .command_i(platform_i.command),
      .legal_o  (platform_o.legal),
      .start_i  (platform_i.start),
      .job_o    (job),
      .ctx_len_o(ctx_len),
      .msg_len_o(msg_len)
  );

  pqs_mldsa_control #(
      .LOW_MEMORY(1'b1),
      .RECALL    (1'b1),
      .PROGRAM   (Unpaired)
  ) u_control (
      .clk_i,
      .run_i        (platform_i.run),
      .wipe_i       (wipe),
      .job_i        (job),
      .has_context_i(ctx_len != '0),
      .has_message_i(msg_len != '0),
      .valid_o      (valid),
      .ops_o        (heads),
      .done_i       (pop),
      .bus_busy_i   (bus_busy),
      .expanding_i  (1'b0),
      .bad_key_i    (|out_of_range),
      .verified_i   (equal && !out_of_range[0] && !bad_hints),
      .rejected_i   (|rejected),
      .retry_o      (retry),
      .done_o       (platform_o.done),
      .result_o     (platform_o.result)
  );

  // Bytes.
  logic [1:0] bus_ready, hash_ready, hash_stop, packed_valid;
  logic [1:0][63:0] bus, secret_word, packed_word;
  logic [1:0][9:0] packed_addr;
  logic [63:0] public_word;
  logic [7:0] mover_keep;
  logic token, bus_valid, hash_valid, careful, resample, mover_out, mover_last;
  logic ram_ready, packed_ready, packer_out, unused_to_port;

  assign packed_word  = packed_valid[1] ? secret_word : {64'd0, public_word};
  assign packed_ready = heads.pack.to_port ? platform_i.out_ready : ram_ready;
  assign packer_out   = |packed_valid && heads.pack.to_port;

  assign platform_o.out_valid = mover_out || packer_out;
  assign {share_o.out_data, platform_o.out_data, platform_o.out_keep, platform_o.out_last} =
      packer_out ? {packed_word, 8'hFF, 1'b0} : {bus, mover_keep, mover_last};

  pqs_mldsa_mask_bytes u_bytes (
      .clk_i,
      .clear_i        (clear),
      .wipe_i         (wipe),
      .job_i          (job),
      .ctx_len_i      (ctx_len),
      .msg_len_i      (msg_len),
      .valid_i        (valid[Moves]),
      .move_i         (heads.move),
      .pop_o          (pop[Moves]),
      .token_i        (token),
      .busy_o         (bus_busy),
      .data_o         (bus),
      .sampler_valid_o(bus_valid),
      .sampler_ready_i(|bus_ready),
      .port_valid_o   (mover_out),
      .port_ready_i   (platform_i.out_ready),
      .port_keep_o    (mover_keep),
      .port_last_o    (mover_last),
      .in_valid_i     (platform_i.in_valid),
      .in_ready_o     (platform_o.in_ready),
      .in_data_i      (platform_i.in_data),
      .fresh_i        (converter_i.fresh),
      .in_keep_o      (platform_o.in_keep),
      .in_last_o      (platform_o.in_last),
      .request_o      (platform_o.hash),
      .hash_share_o   (share_o.hash_data),
      .hash_secret_o  (share_o.hash_secret),
      .response_i     (platform_i.hash),
      .hash_share_i   (share_i.hash_data),
      .hash_valid_o   (hash_valid),
      .hash_ready_i   (|hash_ready),
      .hash_stop_i    (|hash_stop),
      .careful_i      (careful),
      .resample_i     (resample),
      .equal_o        (equal),
      .packed_valid_i (|packed_valid && !heads.pack.to_port),
      .packed_ready_o (ram_ready),
      .packed_addr_i  (packed_addr[packed_valid[1]]),
      .packed_data_i  (packed_word)
  );

  // What the two shares' engines say. Share 0's handshakes count.
  /* verilator lint_off UNUSEDSIGNAL */
  logic [1:0] in_room, starts, ball_re, shown_we;
  logic [1:0][5:0] ring_slot;
  logic [1:0][6:0] ball_index;
  logic [1:0][2:0] filled;
  /* verilator lint_on UNUSEDSIGNAL */
  coef_t [1:0][1:0] secret_coefs, shown_word, out_word;
  coef_t [1:0] public_coefs;
  logic [1:0][6:0] put_index;
  logic [1:0] put_we, plus, minus;
  logic [5:0] put_slot;
  logic [6:0] out_index;
  logic [7:0] hint_byte;
  logic secret_sample, factor_q, put_ring, made, hint_valid, hints_full, public_room, released, out_re;

  assign secret_sample = heads.sample.op inside {SampleEta, SampleMask, UnpackS1, UnpackMinusS2};
  assign pop[Computes] = starts[0];

  always_ff @(posedge clk_i) factor_q <= heads.sample.op == SampleUniform;

  pqs_mldsa_sampler #(
      .RESIDENT(1'b0)
  ) u_sampler (
      .clk_i,
      .clear_i       (clear),
      .wipe_i        (wipe),
      .level_i       (level),
      .valid_i       (valid[Samples] && !secret_sample),
      .sample_i      (heads.sample),
      .pop_o         (sampled[0]),
      .bus_valid_i   (bus_valid),
      .bus_ready_o   (bus_ready[0]),
      .bus_data_i    (bus[0]),
      .hash_valid_i  (hash_valid),
      .hash_ready_o  (hash_ready[0]),
      .hash_data_i   (platform_i.hash.data),
      .hash_stop_o   (hash_stop[0]),
      .careful_o     (careful),
      .resample_o    (resample),
      .ring_o        (put_ring),
      .room_i        (in_room[0]),
      .slot_i        (ring_slot[0]),
      .made_o        (made),
      .we_o          (put_we[0]),
      .slot_o        (put_slot),
      .index_o       (put_index[0]),
      .word_o        (public_coefs),
      .ball_re_i     (ball_re[0]),
      .ball_index_i  (ball_index[0]),
      .plus_o        (plus),
      .minus_o       (minus),
      .hint_valid_o  (hint_valid),
      .hint_byte_o   (hint_byte),
      .hints_full_i  (hints_full),
      .out_of_range_o(out_of_range[0])
  );

  pqs_mldsa_mask_sampler u_secrets (
      .clk_i,
      .clear_i       (clear),
      .masks_i       (masks_i.sample),
      .level_i       (level),
      .valid_i       (valid[Samples] && secret_sample && in_room[0]),
      .op_i          (heads.sample.op),
      .pop_o         (sampled[1]),
      .bus_valid_i   (bus_valid),
      .bus_ready_o   (bus_ready[1]),
      .bus_data_i    (bus),
      .hash_valid_i  (hash_valid),
      .hash_ready_o  (hash_ready[1]),
      .hash_data_i   ({share_i.hash_data, platform_i.hash.data}),
      .hash_stop_o   (hash_stop[1]),
      .value_o       (converter_o.boolean),
      .converted_i   (converter_i.arithmetic),
      .we_o          (put_we[1]),
      .index_o       (put_index[1]),
      .word_o        (secret_coefs),
      .out_of_range_o(out_of_range[1])
  );

  for (genvar s = 0; s < 2; s++) begin : g_share
    coef_t [1:0] get_word;
    logic [6:0] get_index;
    fetch_t fetch;
    logic there, get_re, out_room, unused_granted;

    pqs_mldsa_inbox #(
        .RESIDENT(1'b0),
        .RING    (4)
    ) u_inbox (
        .clk_i,
        .clear_i     (clear),
        .wipe_i      (wipe),
        .put_ring_i  (put_ring),
        .room_o      (in_room[s]),
        .put_slot_o  (ring_slot[s]),
        .made_i      (made || sampled[1]),
        .we_i        (|put_we),
        .granted_o   (unused_granted),
        .wslot_i     (put_slot),
        .windex_i    (put_index[put_we[1]]),
        .wdata_i     (put_we[1] ? secret_coefs[s] : s == 0 || factor_q ? public_coefs : '0),
        .next_i      (heads.arith.fetch),
        .there_o     (there),
        .starts_i    (starts[s]),
        .fetch_i     (fetch),
        .re_i        (get_re),
        .rindex_i    (get_index),
        .rdata_o     (get_word),
        .ball_re_o   (ball_re[s]),
        .ball_index_o(ball_index[s]),
        .drop_i      (retry)
    );

    pqs_mldsa_arith #(
        .SLOTS(16)
    ) u_arith (
        .clk_i,
        .clear_i   (clear),
        .wipe_i    (wipe),
        .valid_i   (valid[Computes]),
        .arith_i   (heads.arith),
        .pop_o     (starts[s]),
        .cancel_i  (retry),
        .in_there_i(there),
        .in_fetch_o(fetch),
        .in_re_o   (get_re),
        .in_index_o(get_index),
        .in_data_i (get_word),
        .in_plus_i (plus),
        .in_minus_i(minus),
        .out_room_i(out_room && public_room),
        .out_we_o  (shown_we[s]),
        .out_data_o(shown_word[s])
    );

    pqs_mldsa_outbox #(
        .SLOTS(2)
    ) u_outbox (
        .clk_i,
        .clear_i  (clear || verifies),
        .wipe_i   (wipe),
        .room_o   (out_room),
        .claim_i  (starts[s] && heads.arith.show),
        .we_i     (shown_we[s]),
        .wdata_i  (shown_word[s]),
        .filled_o (filled[s]),
        .release_i(2'(released)),
        .re_i     (out_re),
        .second_i (1'b0),
        .rindex_i (out_index),
        .rdata_o  (out_word[s])
    );
  end

  coef_t [1:0] joined_word, known_word;
  logic [6:0] known_index;
  logic [2:0] known;
  logic [1:0] used;
  logic alone, joined_we, known_re, known_second, known_room;

  assign public_room = known_room || !verifies;

  pqs_mldsa_mask_packer u_joins (
      .clk_i,
      .clear_i      (clear),
      .wipe_i       (wipe),
      .masks_i      (masks_i.pack),
      .level_i      (level),
      .valid_i      (valid[Packs]),
      .pack_i       (heads.pack),
      .alone_o      (alone),
      .pop_o        (packed_all[1]),
      .popped_i     (pop[Packs]),
      .filled_i     (filled[0] != '0),
      .release_o    (released),
      .re_o         (out_re),
      .index_o      (out_index),
      .word_i       (out_word),
      .addends_o    (converter_o.addends),
      .if_negative_o(converter_o.if_negative),
      .otherwise_o  (converter_o.otherwise),
      .negative_i   ({converter_i.sum[1][23], converter_i.sum[0][23]}),
      .corrected_i  (converter_i.corrected),
      .we_o         (joined_we),
      .word_o       (joined_word),
      .out_valid_o  (packed_valid[1]),
      .out_ready_i  (packed_ready),
      .out_data_o   (secret_word),
      .out_addr_o   (packed_addr[1]),
      .rejected_o   (rejected[1]),
      .retry_i      (retry)
  );

  pqs_mldsa_outbox #(
      .SLOTS(2)
  ) u_outbox (
      .clk_i,
      .clear_i  (clear),
      .wipe_i   (wipe),
      .room_o   (known_room),
      .claim_i  (starts[0] && heads.arith.show),
      .we_i     (verifies ? shown_we[0] : joined_we),
      .wdata_i  (verifies ? shown_word[0] : joined_word),
      .filled_o (known),
      .release_i(used),
      .re_i     (known_re),
      .second_i (known_second),
      .rindex_i (known_index),
      .rdata_o  (known_word)
  );

  pqs_mldsa_packer u_packer (
      .clk_i,
      .clear_i      (clear),
      .wipe_i       (wipe),
      .level_i      (level),
      .valid_i      (valid[Packs] && !alone),
      .pack_i       (heads.pack),
      .pop_o        (packed_all[0]),
      .token_o      (token),
      .filled_i     (known),
      .release_o    (used),
      .re_o         (known_re),
      .second_o     (known_second),
      .index_o      (known_index),
      .word_i       (known_word),
      .out_valid_o  (packed_valid[0]),
      .out_ready_i  (packed_ready),
      .out_data_o   (public_word),
      .out_to_port_o(unused_to_port),
      .out_addr_o   (packed_addr[0]),
      .rejected_o   (rejected[0]),
      .retry_i      (retry),
      .hint_valid_i (hint_valid),
      .hint_byte_i  (hint_byte),
      .hints_full_o (hints_full),
      .bad_hints_o  (bad_hints)
  );

`ifndef SYNTHESIS
  pqs_assert InStep (.clk_i, .holds_i(clear || starts[0] == starts[1]));
`endif

endmodule
