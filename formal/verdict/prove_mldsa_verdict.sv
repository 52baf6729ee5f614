// ML-DSA's sequencer ends a verification with ACCEPT only after it has given the mover the
// comparison of the commitment, the mover has gone idle, and the engines have found no fault.
module prove_mldsa_verdict
  import pqs_job_pkg::*;
  import pqs_mldsa_pkg::*;
  import pqs_mldsa_isa_pkg::*;
#(
    parameter bit SIGN = 1'b1
) (
    input logic       clk_i, again_i, has_context_i, has_message_i, mover_idle_i, packer_idle_i,
    input logic       bad_key_i, verified_i, rejected_i,
    input logic [3:0] full_i,
    input job_t       choice_i
);

  // The search for the cover keeps to one verification, with queues that are never full.
  localparam bit Directed = 1'b0;

  logic clear_i;
  pqs_rule_start u_start (.clk_i, .again_i(again_i && !Directed), .clear_o(clear_i));

  logic [3:0] push_o;
  logic retry_o, done_o, compared_q, read_z_q, read_hints_q;
  job_t job_i;
  move_t move_o;
  sample_t sample_o;
  arith_t arith_o;
  pack_t pack_o;
  status_e result_o;

  pqs_mldsa_sequencer #(SIGN) u_dut (.full_i(Directed ? '0 : full_i), .*);

  always @(posedge clk_i) begin
    if (clear_i) {job_i, compared_q, read_z_q, read_hints_q} <= Directed ? '0 : {choice_i, 3'b000};
    else begin
      if (push_o[0] && move_o.compare && move_o.size == SizeCommit) compared_q <= 1'b1;
      if (push_o[1] && sample_o.op == UnpackZ) read_z_q <= 1'b1;
      if (push_o[1] && sample_o.op == UnpackHints) read_hints_q <= 1'b1;
      if (done_o && result_o == StatusAccept) begin
        Verifies : assert (!job_i.keygen && !job_i.sign);
        Earned : assert (compared_q && read_z_q && read_hints_q && mover_idle_i && verified_i);
        Accepts : cover (1'b1);
      end
    end
  end

endmodule
