// The second share of the job shell's two streams, in registers that follow the shell's own.
//
// Unless split_output_i asks for shares, the output is joined behind the last registers, so that only
// the port's wires carry it in the clear.
module pqs_mask_streams
  import pqs_wipe_pkg::*;
(
    input  logic        clk_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  wipe_t       wipe_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic        split_output_i,
    input  logic        s_axis_tvalid,
    input  logic        s_axis_tready,
    input  logic [63:0] s_axis_tshare,
    output logic [63:0] m_axis_tdata,
    output logic [63:0] m_axis_tshare,
    output logic [63:0] in_share_o,
    input  logic        out_ready_i,
    input  logic [7:0]  out_bytes_i,  // those that the shell loads
    input  logic [63:0] out_share_i,
    input  logic [63:0] sent_i        // the shell's m_axis_tdata
);

  logic [7:0][7:0] joins_q;

  assign m_axis_tdata = sent_i ^ joins_q;

  always_ff @(posedge clk_i) begin
    if (wipe_i.active) in_share_o <= '0;
    else if (s_axis_tvalid && s_axis_tready) in_share_o <= s_axis_tshare;
    for (int i = 0; i < 8; i++) begin
      if (wipe_i.starts || (out_ready_i && !(out_bytes_i[i] && split_output_i))) m_axis_tshare[8*i+:8] <= '0;
      else if (out_ready_i) m_axis_tshare[8*i+:8] <= out_share_i[8*i+:8];
      if (wipe_i.starts || (out_ready_i && !(out_bytes_i[i] && !split_output_i))) joins_q[i] <= '0;
      else if (out_ready_i) joins_q[i] <= out_share_i[8*i+:8];
    end
  end

endmodule
