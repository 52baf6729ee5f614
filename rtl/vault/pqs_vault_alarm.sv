// Decides when the vault is wiped, and holds its alarm.
//
// The shell wipes after reset and zeroize, and here also with each job's status (scrub_o). It cannot
// wipe in a job without ending it as ZEROIZED, so the wipe of everything else is counted here, and an
// alarm starts that one at once. At all other times the two run in step, and each checks the other.
module pqs_vault_alarm
  import pqs_wipe_pkg::*;
#(
    parameter int unsigned WIPE_DEPTH = 1024
) (
    input  logic  clk_i,
    input  logic  rst_ni,
    input  logic  zeroize_i,
    // The shell.
    input  logic  ready_i,
    input  logic  start_i,
    input  logic  run_i,
    input  logic  status_valid_i,
    input  logic  wiping_i,
    output logic  scrub_o,
    output wipe_t wipe_o,
    // Causes.
    input  logic  fault_i,
    input  logic  wrong_i,    // a result
    input  logic  testing_i,  // which then counts as a failed self-test
    output logic  alarm_o,    // from the next cycle until reset
    output logic  by_test_o
);

  localparam int unsigned Bits = $clog2(WIPE_DEPTH);

  logic [Bits:0] count_q;
  logic [1:0] faults;
  logic busy, fault, flush, raised_q, active_q, read_q;

  assign scrub_o = busy && status_valid_i;
  assign flush   = !rst_ni || zeroize_i || scrub_o;
  assign fault   = fault_i || |faults || (busy ? ready_i : run_i) || active_q != wiping_i;

  pqs_shadowed u_busy (
      .clk_i,
      .clear_i(flush),
      .load_i (start_i),
      .d_i    (1'b1),
      .q_o    (busy),
      .fault_o(faults[0])
  );

  pqs_shadowed #(2) u_alarm (
      .clk_i,
      .clear_i(!rst_ni),
      .load_i (1'b1),
      .d_i    ({alarm_o || fault || wrong_i, alarm_o ? by_test_o : wrong_i && testing_i}),
      .q_o    ({alarm_o, by_test_o}),
      .fault_o(faults[1])
  );

  assign wipe_o = '{
          starts: flush || (alarm_o && !raised_q),
          active: active_q,
          write: active_q && !read_q,
          read: read_q,
          address: 13'(count_q[Bits-1:0])
      };

  always_ff @(posedge clk_i) begin
    raised_q <= rst_ni && alarm_o;
    if (wipe_o.starts) {active_q, read_q, count_q} <= {2'b10, {(Bits + 1) {1'b0}}};
    else begin
      {active_q, read_q} <= {wipe_o.write, wipe_o.write && count_q[Bits]};
      if (active_q) count_q <= count_q + 1'b1;
    end
  end

endmodule
