// Stands in for the host of pqs_keccak_masked, so that kat, bench and audit can run it: it seeds the
// core, splits the message and joins the digest. It protects nothing, so never build it into a chip.
module host (
    input  logic         clk_i,
    input  logic         rst_ni,
    input  logic         zeroize_i,
    input  logic         cmd_valid_i,
    output logic         cmd_ready_o,
    input  logic [127:0] cmd_data_i,
    input  logic         s_axis_tvalid,
    output logic         s_axis_tready,
    input  logic [63:0]  s_axis_tdata,
    input  logic [7:0]   s_axis_tkeep,
    input  logic         s_axis_tlast,
    output logic         m_axis_tvalid,
    input  logic         m_axis_tready,
    output logic [63:0]  m_axis_tdata,
    output logic [7:0]   m_axis_tkeep,
    output logic         m_axis_tlast,
    output logic         status_valid_o,
    input  logic         status_ready_i,
    output logic [15:0]  status_code_o
);

  // It has no reset, so each power-up state of a simulation gives other masks.
  logic [63:0] noise_q, first, second;
  logic unused_ready;

  always_ff @(posedge clk_i) noise_q <= {noise_q[62:0], ~^(noise_q & 64'hD800_0000_0000_0000)};
  assign m_axis_tdata = first ^ second;

  pqs_keccak_masked u_core (
      .*,
      .s_axis_tdata (s_axis_tdata ^ noise_q),
      .s_axis_tshare(noise_q),
      .m_axis_tdata (first),
      .m_axis_tshare(second),
      .mask_valid_i (1'b1),
      .mask_ready_o (unused_ready),
      .mask_data_i  (noise_q[31:0])
  );

endmodule
