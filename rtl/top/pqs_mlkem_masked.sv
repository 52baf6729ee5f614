// ML-KEM-512, -768 and -1024 (FIPS 203) with every secret in two shares: docs/masking.md.
module pqs_mlkem_masked
  import pqs_kernel_pkg::*;
  import pqs_mask_pkg::*;
  import pqs_mask_convert_pkg::*;
#(
    parameter int unsigned KECCAK_FOLDED = 0  // 1 makes the hash of public data small and slow
) (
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
    input  logic         split_output_i,
    input  logic         mask_present_i,
    input  logic         mask_valid_i,
    output logic         mask_ready_o,
    input  logic [63:0]  mask_data_i
);

  to_kernel_t to_kernel;
  from_kernel_t from_kernel;
  to_share_t to_share;
  from_share_t from_share;
  to_converter_t to_converter;
  from_converter_t from_converter;

  struct packed {
    logic [converter_masks(12)-1:0] converter;
    pqs_mlkem_mask_pkg::masks_t     kernel;
  } masks;

  pqs_mask_platform #(
      .WIPE_DEPTH  (512),
      .MASK_BITS   ($bits(masks)),
      .ABSORB_LANES(17),
      .FOLDED      (KECCAK_FOLDED != 0)
  ) u_platform (
      .*,
      .to_kernel_o  (to_kernel),
      .from_kernel_i(from_kernel),
      .to_share_o   (to_share),
      .from_share_i (from_share),
      .masks_o      (masks)
  );

  pqs_mask_converter #(pqs_mlkem_math_pkg::Q) u_converter (
      .clk_i,
      .masks_i (masks.converter),
      .word_i  ({to_share.in_data, to_kernel.in_data}),
      .kernel_i(to_converter),
      .kernel_o(from_converter)
  );

  pqs_mlkem_mask_kernel u_kernel (
      .clk_i,
      .platform_i (to_kernel),
      .platform_o (from_kernel),
      .share_i    (to_share),
      .share_o    (from_share),
      .converter_i(from_converter),
      .converter_o(to_converter),
      .masks_i    (masks.kernel)
  );

endmodule
