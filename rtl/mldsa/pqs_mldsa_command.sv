// Checks an ML-DSA command (docs/mldsa.md) and holds it for the job. legal_o is combinational.
module pqs_mldsa_command
  import pqs_job_pkg::*;
  import pqs_mldsa_pkg::*;
#(
    parameter bit SIGN = 1'b1,
    parameter bit DILITHIUM = 1'b1,
    parameter bit RECALL = 1'b0
) (
    input  logic        clk_i,
    input  logic        wipe_i,
    input  command_t    command_i,
    output logic        legal_o,
    input  logic        start_i,
    output job_t        job_o,
    output logic [7:0]  ctx_len_o,
    output logic [31:0] msg_len_o
);

  job_t job;
  form_t form;
  logic verify, plain, known, form_ok, lengths_ok;

  assign form   = command_i.flags[3:0];
  assign verify = command_i.op == OpVerify;
  assign plain  = !(form.mu || form.prehash || form.internal);

  always_comb begin
    job.keygen    = SIGN && command_i.op == OpKeygen;
    job.sign      = SIGN && command_i.op == OpSign;
    job.dilithium = DILITHIUM && command_i.set_code inside {[5 : 7]};
    job.level     = level_e'(command_i.set_code[1:0] - 2'd1);
    job.form      = form;
    job.form.seed = SIGN && form.seed;
  end

  assign known = (job.keygen || job.sign || verify) &&
      (job.dilithium || command_i.set_code inside {[1 : 3]}) &&
      {command_i.reserved, command_i.key_slot, command_i.out_len, command_i.flags[15:4]} == '0;
  assign form_ok = !(verify && form.seed && !(RECALL && form.mu)) &&
      (plain || (!job.keygen && !job.dilithium && form[3:1] inside {3'b001, 3'b010, 3'b100}));
  assign lengths_ok = (command_i.msg_len == '0 || !(job.keygen || form.mu)) &&
      (command_i.ctx_len == '0 || !(job.keygen || form.mu || form.internal || job.dilithium));
  assign legal_o = known && form_ok && lengths_ok;

  always_ff @(posedge clk_i) begin
    if (wipe_i) {job_o, ctx_len_o, msg_len_o} <= '0;
    else if (start_i) {job_o, ctx_len_o, msg_len_o} <= {job, command_i.ctx_len, command_i.msg_len};
  end

endmodule
