// The life of a job, for every core: command, packet framing, status, zeroize
// (docs/job-interface.md).
//
// The core decodes cmd_data_i, says whether it is legal, and latches what it needs on start_o. It
// works while run_o is high and holds its control state in reset while run_o is low. With each
// input word that it takes, it says which tkeep and tlast it expects; a beat that differs ends the
// job. It raises done_i with its result once its last output word has been taken.
//
// Both streams pass through one register each, at one beat a cycle. out_ready_o follows
// m_axis_tready combinationally, so in_ready_i must not depend on it.
//
// A wipe lasts WIPE_DEPTH + 2 cycles. The core clears its data registers while wipe_o is high,
// writes them (now zero) to wipe_addr_o of each RAM on wipe_write_o, and reads any address on
// wipe_read_o. Address 0 is written twice, because the registers are not yet clear in the first
// cycle.
//
// The input register keeps a job's last word until the next beat or a wipe.
//
// Even an empty input is a packet, because AXI4-Stream does not let a source withdraw a beat. A
// core that reads up to tlast in every job, good or bad, never takes one job's input for the
// next's.
module pqs_job_shell
  import pqs_job_pkg::*;
#(
    parameter int unsigned WIPE_DEPTH = 2  // words in the deepest RAM; a power of two
) (
    input  logic                          clk_i,
    input  logic                          rst_ni,
    input  logic                          zeroize_i,
    // The job interface, less cmd_data_i.
    input  logic                          cmd_valid_i,
    output logic                          cmd_ready_o,
    input  logic                          s_axis_tvalid,
    output logic                          s_axis_tready,
    input  logic [63:0]                   s_axis_tdata,
    input  logic [7:0]                    s_axis_tkeep,
    input  logic                          s_axis_tlast,
    output logic                          m_axis_tvalid,
    input  logic                          m_axis_tready,
    output logic [63:0]                   m_axis_tdata,
    output logic [7:0]                    m_axis_tkeep,
    output logic                          m_axis_tlast,
    output logic                          status_valid_o,
    input  logic                          status_ready_i,
    output logic [15:0]                   status_code_o,
    // The core's side.
    input  logic                          cmd_legal_i,
    output logic                          start_o,
    output logic                          run_o,
    input  logic                          done_i,
    input  status_e                       result_i,
    output logic                          in_valid_o,
    input  logic                          in_ready_i,
    output logic [63:0]                   in_data_o,   // bytes outside in_keep_i are arbitrary
    input  logic [7:0]                    in_keep_i,
    input  logic                          in_last_i,
    input  logic                          out_valid_i,
    output logic                          out_ready_o,
    input  logic [63:0]                   out_data_i,
    input  logic [7:0]                    out_keep_i,
    input  logic                          out_last_i,
    output logic                          wipe_o,
    output logic                          wipe_write_o,
    output logic                          wipe_read_o,
    output logic [$clog2(WIPE_DEPTH)-1:0] wipe_addr_o
);

  localparam int unsigned WipeBits = $clog2(WIPE_DEPTH);

  logic flush;
  assign flush = !rst_ni || zeroize_i;

  // Wipe.
  logic [WipeBits:0] wipe_count_q;

  assign wipe_addr_o  = wipe_count_q[WipeBits-1:0];
  assign wipe_write_o = wipe_o && !wipe_read_o;

  always_ff @(posedge clk_i) begin
    if (flush) begin
      wipe_o       <= 1'b1;
      wipe_read_o  <= 1'b0;
      wipe_count_q <= '0;
    end else begin
      wipe_o      <= wipe_write_o;
      wipe_read_o <= wipe_write_o && wipe_count_q[WipeBits];
      if (wipe_o) wipe_count_q <= wipe_count_q + 1'b1;
    end
  end

  // Input. open_q is high from the command to tlast; with run_o low, beats are dropped.
  logic open_q, held_last_q;
  logic [7:0] held_keep_q;
  logic in_free, in_taken, in_short, in_long;

  assign in_free       = !in_valid_o || in_ready_i || !run_o;
  assign s_axis_tready = open_q && in_free;
  assign in_taken      = in_valid_o && in_ready_i;
  assign in_short      = in_taken && (|(in_keep_i & ~held_keep_q) || (held_last_q && !in_last_i));
  assign in_long       = in_taken && (|(held_keep_q & ~in_keep_i) || (!held_last_q && in_last_i));

  always_ff @(posedge clk_i) begin
    if (flush) begin
      open_q     <= 1'b0;
      in_valid_o <= 1'b0;
    end else begin
      if (start_o) open_q <= 1'b1;
      else if (s_axis_tvalid && s_axis_tready && s_axis_tlast) open_q <= 1'b0;
      if (in_free) in_valid_o <= s_axis_tvalid && open_q && run_o;
    end
    if (wipe_o) {in_data_o, held_keep_q, held_last_q} <= '0;
    else if (s_axis_tvalid && s_axis_tready)
      {in_data_o, held_keep_q, held_last_q} <= {s_axis_tdata, s_axis_tkeep, s_axis_tlast};
  end

  // Output. Bytes that are not on offer are zero, so nothing else ever shows on the port.
  logic out_load;

  assign out_ready_o = !m_axis_tvalid || m_axis_tready;
  assign out_load    = out_valid_i && run_o;

  always_ff @(posedge clk_i) begin
    if (flush || (out_ready_o && !out_load)) {m_axis_tvalid, m_axis_tkeep, m_axis_tlast} <= '0;
    else if (out_ready_o)
      {m_axis_tvalid, m_axis_tkeep, m_axis_tlast} <= {1'b1, out_keep_i, out_last_i};
    for (int i = 0; i < 8; i++) begin
      if (flush || (out_ready_o && !(out_load && out_keep_i[i]))) m_axis_tdata[8*i+:8] <= '0;
      else if (out_ready_o) m_axis_tdata[8*i+:8] <= out_data_i[8*i+:8];
    end
  end

  // The job: idle, then run_o, then ending_q until the streams and the wipe are quiet, then the
  // status.
  logic ending_q;
  status_e verdict_q;

  assign cmd_ready_o = !(run_o || ending_q || status_valid_o || wipe_o);
  assign start_o     = cmd_valid_i && cmd_ready_o;

  always_ff @(posedge clk_i) begin
    if (!rst_ni || (status_valid_o && status_ready_i)) begin
      run_o          <= 1'b0;
      ending_q       <= 1'b0;
      verdict_q      <= StatusReject;
      status_valid_o <= 1'b0;
      status_code_o  <= StatusReject;
    end else if (zeroize_i) begin
      if (start_o || run_o || ending_q) begin
        run_o     <= 1'b0;
        ending_q  <= 1'b1;
        verdict_q <= StatusZeroized;
      end
    end else if (start_o) begin
      run_o     <= cmd_legal_i;
      ending_q  <= !cmd_legal_i;
      verdict_q <= StatusBadCommand;
    end else if (run_o && (in_short || in_long || done_i)) begin
      run_o     <= 1'b0;
      ending_q  <= 1'b1;
      verdict_q <= in_short ? StatusInputShort : in_long ? StatusInputLong : result_i;
    end else if (ending_q && !open_q && !wipe_o && out_ready_o) begin
      ending_q       <= 1'b0;
      status_valid_o <= 1'b1;
      status_code_o  <= verdict_q;
    end
  end

endmodule
