// The kernel of SLH-DSA (FIPS 205), with six sets or all twelve. Its RAM has 512 words at most.
//
// The program issues moves; the mover builds each call's block while the hash runs the call before;
// the cursor holds the position in the hypertree. A signature passes through a value at a time. The
// hash feeds each result back, so it is the kernel's own, and the platform's is not used. With
// SHA2 a second hash takes the same words, and the one that a job does not use is held clear.
module pqs_slhdsa_kernel
  import pqs_job_pkg::*;
  import pqs_kernel_pkg::*;
  import pqs_slhdsa_pkg::*;
#(
    parameter int unsigned SIGN = 1,
    parameter int unsigned ROUNDS = 1,
    parameter bit SHA2 = 1'b0
) (
    input  logic         clk_i,
    input  to_kernel_t   platform_i,
    output from_kernel_t platform_o
);

  if (SIGN > 1) begin : g_bad_sign
    $error("SIGN must be 0 or 1");
  end

  localparam bit Sign = SIGN != 0;
  localparam logic [15:0] FlagInternal = 16'd2, FlagPrehash = 16'd4;

  // The command.
  command_t cmd;
  job_t asked, job_q, job;
  logic [2:0] set_q;
  params_t sizes;

  assign cmd = platform_i.command;
  assign asked = '{
          keygen: Sign && cmd.op == OpKeygen,
          sign: Sign && cmd.op == OpSign,
          verify: cmd.op == OpVerify,
          internal: cmd.flags[1],
          prehash: cmd.flags[2],
          ctx_len: cmd.ctx_len,
          msg_len: cmd.msg_len
      };
  assign platform_o.legal =
      (cmd.set_code inside {[1 : 6]} || (SHA2 && cmd.set_code inside {[9 : 14]})) &&
      {cmd.reserved, cmd.key_slot, cmd.out_len} == '0 &&
      (asked.keygen ? {cmd.flags, cmd.ctx_len, cmd.msg_len} == '0 :
       (asked.sign || asked.verify) &&
       (cmd.flags inside {16'd0, FlagPrehash} || (cmd.flags == FlagInternal && cmd.ctx_len == '0)));

  always_ff @(posedge clk_i) begin
    if (platform_i.wipe.active) {job_q, set_q} <= '0;
    else if (platform_i.start) {job_q, set_q} <= {asked, cmd.set_code[2:0]};
  end

  always_comb begin
    job = job_q;
    if (!Sign) {job.keygen, job.sign, job.verify} = 3'b001;
  end

  assign sizes = params_of(set_q);

  // The engines.
  position_t at;
  step_e step;
  move_t move;
  call_t call;
  word_t hashed;
  digit_t digit;
  result_t result;
  logic clear, ticks, ends, issue, ready, empty, idle, hash_ready, out_valid;
  logic [63:0] address;
  logic [2:0] equal_words;
  logic [1:0] word;

  assign clear = !platform_i.run;
  assign platform_o.result = !job.verify ? StatusOk :
      equal_words == sizes.words ? StatusAccept : StatusReject;
  assign {platform_o.out_valid, platform_o.out_keep} = {Sign && out_valid, 8'hFF};
  assign platform_o.hash = '0;

  pqs_slhdsa_program #(
      .SIGN(Sign)
  ) u_program (
      .clk_i,
      .clear_i   (clear),
      .job_i     (job),
      .params_i  (sizes),
      .at_i      (at),
      .ready_i   (ready),
      .empty_i   (empty),
      .draining_i(result.store || result.emit),
      .idle_i    (idle),
      .issue_o   (issue),
      .move_o    (move),
      .step_o    (step),
      .ticks_o   (ticks),
      .ends_o    (ends),
      .done_o    (platform_o.done)
  );

  pqs_slhdsa_cursor #(
      .SIGN(Sign)
  ) u_cursor (
      .clk_i,
      .clear_i    (clear),
      .job_i      (job),
      .params_i   (sizes),
      .step_i     (step),
      .ticks_i    (ticks),
      .ends_i     (ends),
      .bit_i      (digit),
      .at_o       (at),
      .word_i     (word),
      .address_o  (address),
      .call_o     (call)
  );

  pqs_slhdsa_mover #(
      .DEPTH(Sign ? 512 : 4 * (int'(SlotPkRoot) + 1))
  ) u_mover (
      .clk_i,
      .platform_i,
      .issue_i     (issue),
      .move_i      (move),
      .ready_o     (ready),
      .empty_o     (empty),
      .header_i    ({job.ctx_len, 7'd0, job.prehash}),
      .word_o      (word),
      .address_i   (address),
      .bit_o       (digit),
      .matches_o   (equal_words),
      .hash_o      (hashed),
      .hash_ready_i(hash_ready),
      .result_i    (result),
      .in_ready_o  (platform_o.in_ready),
      .in_keep_o   (platform_o.in_keep),
      .in_last_o   (platform_o.in_last),
      .out_valid_o (out_valid),
      .out_data_o  (platform_o.out_data),
      .out_last_o  (platform_o.out_last)
  );

  result_t shake_result;
  logic uses_sha2, shake_ready, shake_idle;

  pqs_slhdsa_hash #(
      .ROUNDS(ROUNDS)
  ) u_hash (
      .clk_i,
      .clear_i     (clear || uses_sha2),
      .words_i     (sizes.words),
      .word_i      (hashed),
      .in_ready_o  (shake_ready),
      .call_i      (call),
      .idle_o      (shake_idle),
      .emit_ready_i(platform_i.out_ready),
      .peek_i      (word),
      .result_o    (shake_result)
  );

  if (SHA2) begin : g_sha2
    result_t sha2_result;
    logic sha2_ready, sha2_idle;

    always_ff @(posedge clk_i) begin
      if (platform_i.wipe.active) uses_sha2 <= 1'b0;
      else if (platform_i.start) uses_sha2 <= cmd.set_code[3];
    end

    pqs_slhdsa_sha2 u_sha2 (
        .clk_i,
        .clear_i     (clear || !uses_sha2),
        .job_i       (job),
        .words_i     (sizes.words),
        .word_i      (hashed),
        .in_ready_o  (sha2_ready),
        .call_i      (call),
        .idle_o      (sha2_idle),
        .emit_ready_i(platform_i.out_ready),
        .peek_i      (word),
        .result_o    (sha2_result)
    );

    assign {hash_ready, idle} = {shake_ready && sha2_ready, shake_idle && sha2_idle};
    assign result = shake_result | sha2_result;
  end else begin : g_shake
    assign {uses_sha2, hash_ready, idle, result} = {1'b0, shake_ready, shake_idle, shake_result};
  end

endmodule
