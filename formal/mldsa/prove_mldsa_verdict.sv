// ML-DSA's control ends a verification with ACCEPT only after it has queued the comparison of the
// commitment, the mover has gone idle, and the engines have found no fault. The queues are cut out.
module prove_mldsa_verdict
  import pqs_job_pkg::*;
  import pqs_mldsa_pkg::*;
  import pqs_mldsa_isa_pkg::*;
  import pqs_mldsa_step_pkg::*;
#(
    parameter bit SIGN = 1'b1,
    parameter bit LOW_MEMORY = 1'b0,
    parameter bit FAST = 1'b0  // as in mldsa-fast and mldsa-wide
) (
    input logic       clk_i, again_i, has_context_i, has_message_i, bus_busy_i,
    input logic       bad_key_i, verified_i, rejected_i, expanding_i,
    input logic [3:0] done_i,
    input job_t       choice_i
);

  // The search for the cover keeps to one verification.
  localparam bit Directed = 1'b0;

  // The shell stops a kernel for at least two cycles.
  logic starts, started_q, clear_i;
  pqs_rule_start u_start (.clk_i, .again_i(again_i && !Directed), .clear_o(starts));

  always @(posedge clk_i) started_q <= starts;
  assign clear_i = starts || started_q;

  logic [3:0] valid_o, pushes;
  logic retry_o, done_o, mover_idle, idle_q, compared_q, read_z_q, read_hints_q;
  job_t job_i;
  ops_t ops_o, ops;
  status_e result_o;

  pqs_mldsa_control #(SIGN, 821, LOW_MEMORY, FAST, FAST, FAST) u_dut (
      .run_i(!clear_i), .wipe_i('0), .*
  );

  assign ops        = u_dut.ops;
  assign pushes     = u_dut.u_sequencer.issues ? u_dut.effect.wanted : '0;
  assign mover_idle = u_dut.empty[Moves] && !bus_busy_i;

  always @(posedge clk_i) begin
    assume (SIGN || !(choice_i.keygen || choice_i.sign));
    idle_q <= mover_idle;
    if (clear_i) {job_i, compared_q, read_z_q, read_hints_q} <= Directed ? '0 : {choice_i, 3'b000};
    else begin
      if (pushes[Moves] && ops.move.compare && ops.move.size == SizeCommit) compared_q <= 1'b1;
      if (pushes[Samples] && ops.sample.op == UnpackZ) read_z_q <= 1'b1;
      if (pushes[Samples] && ops.sample.op == UnpackHints) read_hints_q <= 1'b1;
      if (done_o && result_o == StatusAccept) begin
        Verifies : assert (!job_i.keygen && !job_i.sign);
        Earned : assert (compared_q && read_z_q && read_hints_q &&
            (FAST ? idle_q : mover_idle) && verified_i);
        Accepts : cover (1'b1);
      end
    end
  end

  // For the induction: a verification keeps to its own lines, and has issued those that it passed.
  logic [7:0] pc;
  logic verifies;

  assign pc       = 8'(u_dut.u_sequencer.pc_q);
  assign verifies = !clear_i && !job_i.keygen && !job_i.sign;

  always @(posedge clk_i) begin
    Line : assert (clear_i || u_dut.line == u_dut.u_sequencer.rom[u_dut.u_sequencer.pc_q]);
    Stays : assert (!verifies || (pc < 8'(u_dut.EntryLine) && 8'(u_dut.u_sequencer.loop_q) <= pc));
  end

  for (genvar n = 0; n < pqs_mldsa_program_pkg::EntryStart; n++) begin : g_line
    step_t line;
    assign line = u_dut.u_sequencer.rom[n];

    always @(posedge clk_i) begin
      if (verifies && pc > n) begin
        Compared : assert (compared_q || !(line.unit == Mover && line.options.compare));
        ReadZ : assert (read_z_q || !(line.unit == Sampler && line.op == UnpackZ));
        ReadHints : assert (read_hints_q || !(line.unit == Sampler && line.op == UnpackHints));
      end
    end
  end

endmodule
