// pqs_keccak on two shares: docs/masking.md. A beat's bytes are the XOR of tdata and tshare.
module pqs_keccak_masked
  import pqs_kernel_pkg::*;
(
    input  logic         clk_i,
    input  logic         rst_ni,
    input  logic         zeroize_i,
    input  logic         cmd_valid_i,
    output logic         cmd_ready_o,
    input  logic [127:0] cmd_data_i,
    input  logic         s_axis_tvalid,
    output logic         s_axis_tready,
    input  logic [63:0]  s_axis_tdata,
    input  logic [63:0]  s_axis_tshare,
    input  logic [7:0]   s_axis_tkeep,
    input  logic         s_axis_tlast,
    output logic         m_axis_tvalid,
    input  logic         m_axis_tready,
    output logic [63:0]  m_axis_tdata,
    output logic [63:0]  m_axis_tshare,
    output logic [7:0]   m_axis_tkeep,
    output logic         m_axis_tlast,
    output logic         status_valid_o,
    input  logic         status_ready_i,
    output logic [15:0]  status_code_o,
    input  logic         mask_valid_i,
    output logic         mask_ready_o,
    input  logic [31:0]  mask_data_i
);

  to_kernel_t from_platform, to_kernel;
  from_kernel_t from_kernel;
  pqs_hash_pkg::hash_response_t response;
  logic [63:0] message_share, digest_share;
  logic [399:0] masks;

  always_comb begin
    to_kernel      = from_platform;
    to_kernel.hash = response;
  end

  pqs_mask_platform #(
      .MASK_BITS(400)
  ) u_platform (
      .*,
      .to_kernel_o  (from_platform),
      .from_kernel_i(from_kernel),
      .in_share_o   (message_share),
      .out_share_i  (digest_share),
      .masks_o      (masks)
  );

  pqs_mask_sponge u_sponge (
      .clk_i,
      .clear_i   (!from_platform.run),
      .random_i  (masks),
      .request_i (from_kernel.hash),
      .share_i   (message_share),
      .response_o(response),
      .share_o   (digest_share)
  );

  pqs_sha3_kernel u_kernel (.clk_i, .platform_i(to_kernel), .platform_o(from_kernel));

endmodule
