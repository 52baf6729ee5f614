// A core that keeps every promise of the job interface, for testing the audit: tag = key ^ msg. The
// flags turn on one fault for a job; their high byte is the low one inverted.
module sealed
  import pqs_job_pkg::*;
(
    input  logic         clk_i, rst_ni, zeroize_i, cmd_valid_i,
    output logic         cmd_ready_o,
    input  logic [127:0] cmd_data_i,
    input  logic         s_axis_tvalid, s_axis_tlast, m_axis_tready, status_ready_i,
    input  logic [63:0]  s_axis_tdata,
    input  logic [7:0]   s_axis_tkeep,
    output logic         s_axis_tready, m_axis_tvalid, m_axis_tlast, status_valid_o,
    output logic [63:0]  m_axis_tdata,
    output logic [7:0]   m_axis_tkeep,
    output logic [15:0]  status_code_o
);
  localparam logic [7:0] SlowOnOddKey = 1, EarlyOnOddKey = 2, KeptAfterWipe = 3, KeptInJob = 4;
  localparam logic [7:0] NeverReset = 5, Stale = 6, Impatient = 7, Confused = 8, AnyLength = 9;
  localparam logic [7:0] AnyReserved = 10, HangsOnOnes = 11;

  command_t cmd;
  logic [7:0] fault, fault_q;
  logic [3:0] step_q;
  logic [63:0] sum_q, spare_q, in_data;
  logic legal, start, run, wipe, in_valid, out_ready, sends, waits, spoilt;
  logic op_q, sent_q, cut_q, never_reset_q;
  logic used_q = 1'b0;
  logic unused_write, unused_read, unused_address;

  assign cmd = cmd_data_i;
  assign fault = cmd.flags[7:0];
  assign legal = cmd.op inside {1, 2} && cmd.set_code == 1 && cmd.flags[15:8] == ~fault &&
      (cmd[127:32] == '0 || fault == AnyReserved);
  assign spoilt = fault == Stale && op_q && cmd.op[1] || fault == Confused && cut_q && used_q ||
      fault == NeverReset && never_reset_q;
  assign sends = !sent_q && step_q >= (fault_q == EarlyOnOddKey && sum_q[0] ? 4'd4 : 4'd6);
  assign waits = step_q < 2 ? !in_valid && !(fault_q == Impatient && step_q == 1) :
      fault_q == HangsOnOnes && &spare_q || step_q == 15;

  always_ff @(posedge clk_i) begin
    if (start) {fault_q, op_q} <= {fault, cmd.op[1]};
    if (!run) {step_q, sent_q} <= '0;
    else if (!waits) step_q <= step_q + 1;
    if (run && sends && out_ready) sent_q <= 1'b1;
    if (start) sum_q <= 64'(spoilt);
    else if (run && step_q < 2 && in_valid) sum_q <= sum_q ^ in_data;
    if (run && step_q == 0 && in_valid) spare_q <= in_data;
    if (wipe) {sum_q, op_q} <= '0;
    if (wipe && fault_q != KeptAfterWipe && !(fault_q == KeptInJob && cut_q)) spare_q <= '0;
    if (start) {cut_q, never_reset_q, used_q} <= 3'b001;
    if (run && (zeroize_i || !rst_ni)) cut_q <= 1'b1;
  end

  pqs_job_shell u_shell (
      .*,
      .cmd_legal_i (legal),
      .start_o     (start),
      .run_o       (run),
      .done_i      (sent_q && step_q >= (fault_q == SlowOnOddKey && spare_q[0] ? 4'd12 : 4'd10)),
      .result_i    (StatusOk),
      .in_valid_o  (in_valid),
      .in_ready_i  (step_q < 2),
      .in_data_o   (in_data),
      .in_keep_i   ('1),
      .in_last_i   (fault_q == AnyLength ? u_shell.held_last_q : step_q == 1),
      .out_valid_i (sends),
      .out_ready_o (out_ready),
      .out_data_i  (sum_q),
      .out_keep_i  ('1),
      .out_last_i  (1'b1),
      .wipe_o      (wipe),
      .wipe_write_o(unused_write),
      .wipe_read_o (unused_read),
      .wipe_addr_o (unused_address)
  );
endmodule
