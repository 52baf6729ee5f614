// Sees one run through: starts the kernel, checks the framing of its input, and keeps its status.
//
// A beat is checked in the cycle after the kernel took it, and no kernel answers sooner. stuck_o
// says that the kernel has neither hashed nor waited for the bus in 2^15 cycles. The longest such
// stretch of a sound run, the hints of an ML-DSA-87 signature, is about half that.
module pqs_vault_link
  import pqs_job_pkg::*;
  import pqs_vault_pkg::*;
(
    input  logic       clk_i,
    input  logic       clear_i,  // ends the run
    input  logic       launch_i,
    output logic       running_o,
    output result_t    outcome_o,
    // The kernel takes a beat, and says what it should be like.
    input  logic       takes_i,
    input  logic [7:0] keep_i,
    input  logic       last_i,
    input  logic [7:0] wanted_keep_i,
    input  logic       wanted_last_i,
    input  logic       done_i,
    input  status_e    result_i,
    input  logic       alive_i,
    output logic       stuck_o,
    output logic       fault_o
);

  logic [7:0] keep_q, wanted_keep_q;
  logic [15:0] quiet_q;
  logic taken_q, last_q, wanted_last_q, alive_q, too_short, too_long;
  result_t outcome;

  always_ff @(posedge clk_i) begin
    if (!running_o) {taken_q, keep_q, last_q, wanted_keep_q, wanted_last_q, alive_q} <= '0;
    else begin
      {taken_q, keep_q, last_q}               <= {takes_i, keep_i, last_i};
      {wanted_keep_q, wanted_last_q, alive_q} <= {wanted_keep_i, wanted_last_i, alive_i};
    end
    quiet_q <= clear_i || !running_o || alive_q ? '0 : quiet_q + 16'd1;
  end

  assign stuck_o   = quiet_q[15];
  assign too_short = taken_q && (|(wanted_keep_q & ~keep_q) || (last_q && !wanted_last_q));
  assign too_long  = taken_q && (|(keep_q & ~wanted_keep_q) || (!last_q && wanted_last_q));
  assign outcome   = too_short ? InputShort : too_long ? InputLong :
                     {result_i == StatusAccept, result_i[3:0]};

  pqs_shadowed #(1 + $bits(result_t)) u_state (
      .clk_i,
      .clear_i,
      .load_i (launch_i || (running_o && (done_i || too_short || too_long))),
      .d_i    ({!running_o, outcome}),
      .q_o    ({running_o, outcome_o}),
      .fault_o
  );

endmodule
