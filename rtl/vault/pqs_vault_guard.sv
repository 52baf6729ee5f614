// All of the vault that stands between its ports and the kernels: wiring only.
//
//   job interface -- shell --+            +-- link -- kernels
//                            +-- mover ---+
//   private port ------------+   |    |   +-- witness
//                         key store  buffer
//
// The control steers the mover by the command, and the alarm watches them all. To the kernels it is
// a platform (pqs_kernel_pkg) whose hash, hash_i, must be clear whenever to_kernel_o.run is low.
//
// With MASK_BITS, all of that is share 0, and the parts at the end add share 1 and the masks.
module pqs_vault_guard
  import pqs_job_pkg::*;
  import pqs_kernel_pkg::*;
  import pqs_vault_pkg::*;
#(
    parameter int unsigned SLOTS = 8,
    parameter int unsigned WIPE_DEPTH = 1024,  // words in the deepest RAM; a power of two
    parameter int unsigned MASK_BITS = 0       // that the kernels and the hash take in each cycle
) (
    input  logic                         clk_i,
    input  logic                         rst_ni,
    input  logic                         zeroize_i,
    input  logic                         cmd_valid_i,
    output logic                         cmd_ready_o,
    input  logic [127:0]                 cmd_data_i,
    input  logic                         s_axis_tvalid,
    output logic                         s_axis_tready,
    input  logic [63:0]                  s_axis_tdata,
    input  logic [7:0]                   s_axis_tkeep,
    input  logic                         s_axis_tlast,
    output logic                         m_axis_tvalid,
    input  logic                         m_axis_tready,
    output logic [63:0]                  m_axis_tdata,
    output logic [7:0]                   m_axis_tkeep,
    output logic                         m_axis_tlast,
    output logic                         status_valid_o,
    input  logic                         status_ready_i,
    output logic [15:0]                  status_code_o,
    input  logic [2:0]                   private_present_i,
    output logic [23:0]                  private_job_o,
    input  logic                         private_seed_valid_i,
    output logic                         private_seed_ready_o,
    input  logic [63:0]                  private_seed_data_i,
    input  logic                         private_random_valid_i,
    output logic                         private_random_ready_o,
    input  logic [63:0]                  private_random_data_i,
    output logic                         private_secret_valid_o,
    input  logic                         private_secret_ready_i,
    output logic [63:0]                  private_secret_data_o,
    output logic                         alert_o,
    output to_kernel_t                   to_kernel_o,
    input  from_kernel_t                 from_kernel_i,
    input  pqs_hash_pkg::hash_response_t hash_i,
    input  to_masking_t                  masking_i,
    output from_masking_t                masking_o,
    output logic [MASK_BITS:0]           masks_o  // all but the top bit
);

  localparam bit Masked = MASK_BITS != 0;

  pqs_wipe_pkg::wipe_t wipe;
  beat_t in, out, inward;
  result_t result, refusal, outcome;
  command_t command;
  step_t step;
  traits_t traits;
  tag_t tag, stored_tag;
  logic [$clog2(WIPE_DEPTH)+1:0] unused_wipe;
  logic [63:0] in_data, key, word;
  logic [9:0] index;
  logic [8:0] framing_q;
  logic [7:0] in_keep;
  logic [3:0] slot, faults;
  logic [1:0] wrongs;
  logic start, run, done, wiping, scrub, by_test, stuck;
  logic in_valid, in_ready, in_last, out_valid, out_ready, inward_valid, made_ready;
  logic learns, begins, commits, fills, locks, erases, filled, locked;
  logic is_final, reads, sends, sent, delivers, delivered, holding, settles, closes, open, waiting;
  logic idle, seeded, shell_run, shell_done, shell_ready, shell_last, compares, holds, differs;
  logic [63:0] sent_data, secret_data, stored, key_masks, key_share;
  logic [7:0] shell_keep;
  status_e status, shell_status;
  step_t plain_step;
  logic key_scratch, key_read, key_write, offered, witnessed, agreed, launches, running;

  // The shell does not show the tkeep and tlast of the beat that it holds, so here is a copy.
  assign in = {in_data, framing_q};
  assign status = status_e'({result.accept ? StatusAccept[15:4] : 12'd0, result.code});
  assign cmd_ready_o = idle && seeded;

  always_ff @(posedge clk_i) begin
    if (wiping) framing_q <= '0;
    else if (s_axis_tvalid && s_axis_tready) framing_q <= {s_axis_tkeep, s_axis_tlast};
  end

  pqs_job_shell #(
      .WIPE_DEPTH(WIPE_DEPTH)
  ) u_shell (
      .*,
      .zeroize_i   (zeroize_i || scrub),
      .cmd_valid_i (cmd_valid_i && seeded),
      .cmd_ready_o (idle),
      .m_axis_tdata(sent_data),
      .cmd_legal_i (1'b1),
      .start_o     (start),
      .run_o       (shell_run),
      .done_i      (shell_done),
      .result_i    (shell_status),
      .in_valid_o  (in_valid),
      .in_ready_i  (shell_ready),
      .in_data_o   (in_data),
      .in_keep_i   (shell_keep),
      .in_last_i   (shell_last),
      .out_valid_i (out_valid),
      .out_ready_o (out_ready),
      .out_data_i  (out.data),
      .out_keep_i  (out.keep),
      .out_last_i  (out.last),
      .wipe_o      (wiping),
      .wipe_write_o(unused_wipe[0]),
      .wipe_read_o (unused_wipe[1]),
      .wipe_addr_o (unused_wipe[$clog2(WIPE_DEPTH)+1:2])
  );

  pqs_vault_alarm #(
      .WIPE_DEPTH(WIPE_DEPTH)
  ) u_alarm (
      .clk_i,
      .rst_ni,
      .zeroize_i,
      .ready_i       (idle),
      .start_i       (start),
      .run_i         (shell_run),
      .status_valid_i(status_valid_o),
      .wiping_i      (wiping),
      .scrub_o       (scrub),
      .wipe_o        (wipe),
      .fault_i       (|faults || stuck),
      .wrong_i       (|wrongs || differs),
      .testing_i     (|(traits & (Test | MakeKem | MakeDsa))),
      .alarm_o       (alert_o),
      .by_test_o     (by_test)
  );

  pqs_vault_command #(
      .SLOTS(SLOTS)
  ) u_command (
      .clk_i,
      .clear_i  (wipe.starts),
      .start_i  (start),
      .command_i(cmd_data_i),
      .present_i(private_present_i),
      .job_o    (private_job_o),
      .run_i    (step.counts ? step.run : NoRun),
      .command_o(command),
      .legal_i  (from_kernel_i.legal),
      .slot_o   (slot),
      .tag_o    (tag),
      .filled_i (filled),
      .locked_i (locked),
      .tag_i    (stored_tag),
      .learns_i (learns),
      .refusal_o(refusal),
      .traits_o (traits),
      .fills_o  (fills),
      .locks_o  (locks),
      .erases_o (erases),
      .fault_o  (faults[0])
  );

  pqs_vault_control u_control (
      .clk_i,
      .rst_ni,
      .clear_i    (wipe.starts),
      .start_i    (start),
      .run_i      (run),
      .done_o     (done),
      .result_o   (result),
      .learns_o   (learns),
      .refusal_i  (refusal),
      .traits_i   (traits),
      .set_i      (tag),
      .begins_o   (begins),
      .commits_o  (commits),
      .step_o     (step),
      .index_o    (index),
      .final_o    (is_final),
      .reads_o    (reads),
      .sends_o    (sends),
      .sent_i     (sent),
      .sent_last_i(in.last),
      .delivers_o (delivers),
      .delivered_i(delivered),
      .holding_i  (holding),
      .settles_o  (settles),
      .closes_o   (closes),
      .open_i     (open),
      .launches_o (launches),
      .running_i  (running),
      .outcome_i  (outcome),
      .agreed_i   (agreed),
      .fault_o    (faults[1]),
      .wrong_o    (wrongs[0]),
      .alarm_i    (alert_o),
      .by_test_i  (by_test)
  );

  pqs_key_store #(
      .SLOTS(SLOTS),
      .TAG  ($bits(tag_t)),
      .MASKED(Masked)
  ) u_keys (
      .clk_i,
      .rst_ni,
      .empty_i  (zeroize_i || alert_o),
      .wipe_i   (wipe),
      .slot_i   (slot),
      .filled_o (filled),
      .locked_o (locked),
      .tag_o    (stored_tag),
      .vacate_i ((begins && fills) || (commits && erases)),
      .fill_i   (commits && fills),
      .tag_i    (tag),
      .lock_i   (commits && locks),
      .scratch_i(key_scratch),
      .index_i  (index[2:0]),
      .write_i  (key_write),
      .data_i   (inward.data),
      .read_i   (key_read),
      .data_o   (key),
      .fault_o  (faults[2]),
      .masks_i  (key_masks),
      .share_i  (masking_o.inward),
      .share_o  (key_share)
  );

  always_comb begin
    plain_step = step;
    if (compares) plain_step.sink = ToNowhere;
  end

  pqs_vault_mover u_mover (
      .*,
      .private_secret_data_o(secret_data),
      .stored_o      (stored),
      .wipe_i        (wipe),
      .step_i        (plain_step),
      .level_i       (tag.level),
      .index_i       (index),
      .final_i       (is_final),
      .reads_i       (reads),
      .sends_i       (sends),
      .sent_o        (sent),
      .delivers_i    (delivers && !holds),
      .delivered_o   (delivered),
      .holding_o     (holding),
      .settles_i     (settles),
      .closes_i      (closes),
      .open_o        (open),
      .waiting_o     (waiting),
      .wrong_o       (wrongs[1]),
      .run_i         (run),
      .in_valid_i    (in_valid),
      .in_ready_o    (in_ready),
      .in_i          (in),
      .in_keep_o     (in_keep),
      .in_last_o     (in_last),
      .out_valid_o   (out_valid),
      .out_ready_i   (out_ready),
      .out_o         (out),
      .key_scratch_o (key_scratch),
      .key_read_o    (key_read),
      .key_i         (key),
      .key_write_o   (key_write),
      .offered_o     (offered),
      .word_o        (word),
      .witnessed_i   (witnessed),
      .running_i     (running),
      .inward_valid_o(inward_valid),
      .inward_ready_i(from_kernel_i.in_ready),
      .inward_o      (inward),
      .made_valid_i  (from_kernel_i.out_valid),
      .made_ready_o  (made_ready),
      .made_i        ({from_kernel_i.out_data, from_kernel_i.out_keep, from_kernel_i.out_last})
  );

  pqs_vault_link u_link (
      .clk_i,
      .clear_i      (wipe.starts),
      .launch_i     (launches),
      .running_o    (running),
      .outcome_o    (outcome),
      .takes_i      (inward_valid && from_kernel_i.in_ready),
      .keep_i       (inward.keep),
      .last_i       (inward.last),
      .wanted_keep_i(from_kernel_i.in_keep),
      .wanted_last_i(from_kernel_i.in_last),
      .done_i       (from_kernel_i.done),
      .result_i     (from_kernel_i.result),
      .alive_i      (waiting || (from_kernel_i.hash.valid && hash_i.ready)),
      .stuck_o      (stuck),
      .fault_o      (faults[3])
  );

  pqs_vault_witness u_witness (
      .clk_i,
      .wipe_i    (wipe),
      .level_i   (tag.level),
      .launch_i  (launches),
      .verifies_i(command.op == OpVerify),
      .has_key_i (!command.flags[0]),
      .offered_i (offered),
      .word_i    (word),
      .ready_o   (witnessed),
      .sent_i    (sent),
      .request_i (from_kernel_i.hash),
      .response_i(hash_i),
      .agrees_o  (agreed)
  );

  assign to_kernel_o = '{
          command: command,
          start: launches,
          run: running,
          wipe: wipe,
          in_valid: inward_valid,
          in_data: inward.data,
          out_ready: made_ready,
          hash: hash_i
      };

  if (Masked) begin : g_masking
    /* verilator lint_off UNUSEDSIGNAL */
    to_kernel_t asked, allowed;
    from_kernel_t own, answer;
    /* verilator lint_on UNUSEDSIGNAL */
    logic [63:0] bus_share, outward_share, secret_join;
    logic [29:0] equal_masks;

    // The self-test has no secret, so it needs no seed. After an alarm the control answers every job.
    always_comb begin
      asked = '0;
      asked.start = start && !alert_o && cmd_data_i != 128'(OpSelfTest);
      {asked.command, asked.run, asked.wipe} = {cmd_data_i, shell_run, wipe};
      {asked.in_valid, asked.in_data} = {in_valid, in_data};
    end

    always_comb begin
      own = '0;
      {own.done, own.result, own.in_ready, own.in_keep, own.in_last} = {done, status, in_ready, in_keep, in_last};
    end

    assign {run, shell_done, shell_status} = {allowed.run, answer.done, answer.result};
    assign {shell_ready, shell_keep} = {answer.in_ready, answer.in_keep};
    assign {shell_last, masks_o[MASK_BITS]} = {answer.in_last, 1'b0};
    assign private_secret_data_o = secret_data ^ secret_join;

    pqs_mask_source #(MASK_BITS + 94) u_source (
        .clk_i,
        .rst_ni,
        .mask_present_i(masking_i.mask_present),
        .mask_valid_i  (masking_i.mask_valid),
        .mask_ready_o  (masking_o.mask_ready),
        .mask_data_i   (masking_i.mask_data),
        .platform_i    (asked),
        .platform_o    (answer),
        .kernel_o      (allowed),
        .kernel_i      (own),
        .ready_o       (seeded),
        .masks_o       ({key_masks, equal_masks, masks_o[MASK_BITS-1:0]})
    );

    pqs_mask_streams u_streams (
        .*,
        .wipe_i        ('{starts: !rst_ni || zeroize_i || scrub, active: wiping, default: '0}),
        .split_output_i(masking_i.split_output),
        .s_axis_tshare (masking_i.bus),
        .m_axis_tshare (masking_o.bus),
        .in_share_o    (bus_share),
        .out_ready_i   (out_ready),
        .out_bytes_i   (out_valid && shell_run ? out.keep : '0),
        .out_share_i   (outward_share),
        .sent_i        (sent_data)
    );

    pqs_vault_shares u_shares (
        .clk_i,
        .wipe_i        (wipe),
        .masks_i       (equal_masks),
        .step_i        (step),
        .index_i       (index),
        .reads_i       (reads),
        .sent_i        (sent),
        .passes_i      (delivers && holding),
        .room_i        (made_ready),
        .running_i     (running),
        .settles_i     (settles),
        .compares_o    (compares),
        .holds_o       (holds),
        .differs_o     (differs),
        .outward_i     (out.data),
        .stored_i      (stored),
        .bus_i         (bus_share),
        .seed_i        (masking_i.seed),
        .random_i      (masking_i.random),
        .key_i         (key_share),
        .made_i        (masking_i.made),
        .inward_o      (masking_o.inward),
        .outward_o     (outward_share),
        .split_i       (masking_i.split_output),
        .secret_taken_i(private_secret_valid_o && private_secret_ready_i),
        .secret_share_o(masking_o.secret),
        .secret_join_o (secret_join)
    );
  end else begin : g_plain
    logic unused;
    assign unused = ^{masking_i, stored, key_share};
    assign {masking_o, masks_o, key_masks, compares, holds, differs} = '0;
    assign {run, seeded, m_axis_tdata, private_secret_data_o} = {shell_run, 1'b1, sent_data, secret_data};
    assign {shell_done, shell_status, shell_ready, shell_keep, shell_last} = {done, status, in_ready, in_keep, in_last};
  end

endmodule
