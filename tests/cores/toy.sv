// A small core on the job interface, for testing the bench. Operation 1 inverts a message, and
// operation 2 accepts one whose last beat starts with 0x42. The command's flags turn on one fault
// each; toy_faults.svh names them.
module toy #(
    parameter int WIDTH = 64
) (
    input  logic               clk_i,
    input  logic               rst_ni,
    input  logic               zeroize_i,
    input  logic               cmd_valid_i,
    output logic               cmd_ready_o,
    input  logic [127:0]       cmd_data_i,
    input  logic               s_axis_tvalid,
    output logic               s_axis_tready,
    input  logic [WIDTH-1:0]   s_axis_tdata,
    input  logic [WIDTH/8-1:0] s_axis_tkeep,
    input  logic               s_axis_tlast,
    output logic               m_axis_tvalid,
    input  logic               m_axis_tready,
    output logic [WIDTH-1:0]   m_axis_tdata,
    output logic [WIDTH/8-1:0] m_axis_tkeep,
    output logic               m_axis_tlast,
    output logic               status_valid_o,
    input  logic               status_ready_i,
    output logic [15:0]        status_code_o
);
  `include "toy_faults.svh"

  enum logic [1:0] {Idle, Read, Drain, Report} state_q;
  logic [7:0] op_q;
  logic [15:0] fault_q, code_q;
  logic [WIDTH-1:0] mask, data_q, history_q[4];
  logic [31:0] beats_q, never_reset_q;

  // What the harness does, for the manifest's probes to count.
  wire starved = s_axis_tready && !s_axis_tvalid;
  wire held = m_axis_tvalid && !m_axis_tready;
  wire command_junk = !cmd_valid_i && cmd_data_i != '0;
  wire idle_junk = !s_axis_tvalid && s_axis_tdata != '0;
  wire tail_junk = s_axis_tvalid && (s_axis_tdata & ~mask) != '0;
  logic early_q;

  always_comb for (int i = 0; i < WIDTH; i++) mask[i] = s_axis_tkeep[i/8];

  wire active = state_q != Idle;
  assign cmd_ready_o = !active || fault_q == ReadyWhileBusy;
  assign s_axis_tready = state_q == Read && !m_axis_tvalid;
  assign m_axis_tdata = m_axis_tvalid || active && fault_q == LeakWhileIdle ? data_q : '0;
  assign status_valid_o = state_q == Report;
  assign status_code_o = status_valid_o || active && fault_q == EarlyVerdict ? code_q : 16'h0001;

  always_ff @(posedge clk_i) begin
    if (m_axis_tready || fault_q == DropBeat) m_axis_tvalid <= 1'b0;
    if (held && fault_q == ChangeBeat) data_q[0] <= !data_q[0];
    unique case (state_q)
      Idle: begin
        early_q <= s_axis_tvalid && !cmd_valid_i || early_q && cmd_valid_i;
        if (cmd_valid_i) begin
          {op_q, fault_q, code_q, beats_q} <= {cmd_data_i[7:0], cmd_data_i[31:16], 48'd0};
          state_q <= cmd_data_i[31:16] == StatusFirst ? Report : Read;
          if (cmd_data_i[31:16] == Chatter) $display("the toy has a job");
          FaultIsOff : assert (cmd_data_i[31:16] != Assertion);
        end
      end
      Read:
      if (s_axis_tvalid && s_axis_tready) begin
        beats_q <= beats_q + 1;
        history_q[beats_q[1:0]] <= s_axis_tdata & mask;
        data_q <= ~s_axis_tdata & (fault_q == DirtyTail ? '1 : mask);
        if (fault_q == WrongByte && beats_q == 1) data_q[16] <= s_axis_tdata[16];
        m_axis_tvalid <= op_q == 1 && s_axis_tkeep != '0;
        m_axis_tkeep <= fault_q == WrongKeep ? '1 : s_axis_tkeep;
        m_axis_tlast <= s_axis_tlast && fault_q != NoLast || fault_q == EveryLast;
        if (op_q == 2) code_q <= s_axis_tdata[7:0] == 8'h42 ? 16'h7BA5 : 16'h0001;
        else if (op_q != 1 || fault_q == Refuse) code_q <= 16'h0002;
        if (s_axis_tlast) state_q <= Drain;
      end
      Drain:
      if (!m_axis_tvalid && fault_q == SlowOnOdd && history_q[0][0]) history_q[0][0] <= 1'b0;
      else if (!m_axis_tvalid && fault_q != Hang) state_q <= Report;
      Report: if (status_ready_i || fault_q == DropStatus) state_q <= Idle;
    endcase
    if (zeroize_i && fault_q != IgnoreZeroize || !rst_ni) begin
      {m_axis_tvalid, data_q} <= '0;
      for (int i = 0; i < 4; i++) history_q[i] <= '0;
      if (active ? state_q != Report : cmd_valid_i) {state_q, code_q} <= {Report, 16'h0007};
    end
    if (!rst_ni) {state_q, fault_q, early_q} <= {Idle, 17'd0};
  end
endmodule
