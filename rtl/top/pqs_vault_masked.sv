// pqs_vault with every secret in two shares: docs/masking.md.
module pqs_vault_masked
  import pqs_kernel_pkg::*;
  import pqs_mask_pkg::*;
  import pqs_mask_convert_pkg::*;
  import pqs_vault_pkg::*;
#(
    parameter int unsigned SLOTS         = 8,  // 1 to 15
    parameter int unsigned TEST_AT_RESET = 0   // 1 runs the self-test before the first command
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
    input  logic [7:0]   s_axis_tkeep,
    input  logic         s_axis_tlast,
    output logic         m_axis_tvalid,
    input  logic         m_axis_tready,
    output logic [63:0]  m_axis_tdata,
    output logic [7:0]   m_axis_tkeep,
    output logic         m_axis_tlast,
    output logic         status_valid_o,
    input  logic         status_ready_i,
    output logic [15:0]  status_code_o,
    input  logic [2:0]   private_present_i,
    output logic [23:0]  private_job_o,
    input  logic         private_seed_valid_i,
    output logic         private_seed_ready_o,
    input  logic [63:0]  private_seed_data_i,
    input  logic         private_random_valid_i,
    output logic         private_random_ready_o,
    input  logic [63:0]  private_random_data_i,
    output logic         private_secret_valid_o,
    input  logic         private_secret_ready_i,
    output logic [63:0]  private_secret_data_o,
    output logic         alert_o,
    input  logic [63:0]  s_axis_tshare,
    output logic [63:0]  m_axis_tshare,
    input  logic [63:0]  private_seed_share_i,
    input  logic [63:0]  private_random_share_i,
    output logic [63:0]  private_secret_share_o,
    input  logic         split_output_i,
    input  logic         mask_present_i,
    input  logic         mask_valid_i,
    output logic         mask_ready_o,
    input  logic [63:0]  mask_data_i
);

  logic cmd_valid, cmd_ready, beat_valid, beat_ready, beat_last, status_valid, status_ready;
  logic [127:0] cmd_data;
  logic [15:0] status_code;
  logic [7:0] beat_keep;
  logic [63:0] inward_share;
  logic unused_mask;
  pqs_hash_pkg::hash_request_t public_request;
  pqs_hash_pkg::hash_response_t hash, public_response;
  to_kernel_t to_router;
  from_kernel_t from_router;
  to_kernel_t [2:0] to_kernels;
  from_kernel_t [2:0] from_kernels;
  to_share_t to_share;
  from_share_t from_share, from_kem, from_dsa;
  to_converter_t kem_converts, dsa_converts;
  from_converter_t converted;

  struct packed {
    logic [399:0]                   hash;
    logic [converter_masks(23)-1:0] converter;
    pqs_mlkem_mask_pkg::masks_t     kem;
    pqs_mldsa_mask_pkg::masks_t     dsa;
  } masks;

  // SHA-3's kernel only passes words on, and every message of its counts as a secret.
  assign to_share.in_data = inward_share;
  assign from_share = to_kernels[Kem].run ? from_kem : to_kernels[Dsa].run ? from_dsa :
      from_share_t'{out_data: to_share.hash_data, hash_data: inward_share, hash_secret: 1'b1};

  pqs_vault_starter #(
      .ENABLED(TEST_AT_RESET != 0)
  ) u_starter (
      .*,
      .cmd_valid_o   (cmd_valid),
      .cmd_ready_i   (cmd_ready),
      .cmd_data_o    (cmd_data),
      .beat_valid_o  (beat_valid),
      .beat_ready_i  (beat_ready),
      .beat_keep_o   (beat_keep),
      .beat_last_o   (beat_last),
      .status_valid_i(status_valid),
      .status_ready_o(status_ready),
      .status_code_i (status_code)
  );

  pqs_vault_guard #(
      .SLOTS     (SLOTS),
      .WIPE_DEPTH(pqs_mldsa_pkg::deepest_ram(2, 1'b1, 1'b1)),
      .MASK_BITS ($bits(masks))
  ) u_guard (
      .*,
      .cmd_valid_i   (cmd_valid),
      .cmd_ready_o   (cmd_ready),
      .cmd_data_i    (cmd_data),
      .s_axis_tvalid (beat_valid),
      .s_axis_tready (beat_ready),
      .s_axis_tkeep  (beat_keep),
      .s_axis_tlast  (beat_last),
      .status_valid_o(status_valid),
      .status_ready_i(status_ready),
      .status_code_o (status_code),
      .to_kernel_o   (to_router),
      .from_kernel_i (from_router),
      .hash_i        (hash),
      .masking_i     ({split_output_i, mask_present_i, mask_valid_i, mask_data_i, s_axis_tshare,
                       private_seed_share_i, private_random_share_i, from_share.out_data}),
      .masking_o     ({mask_ready_o, m_axis_tshare, private_secret_share_o, inward_share}),
      .masks_o       ({unused_mask, masks})
  );

  pqs_mask_hash u_hash (
      .clk_i,
      .clear_i   (!to_router.run),
      .random_i  (masks.hash),
      .secret_i  (from_share.hash_secret),
      .request_i (from_router.hash),
      .share_i   (from_share.hash_data),
      .response_o(hash),
      .share_o   (to_share.hash_data),
      .public_o  (public_request),
      .public_i  (public_response)
  );

  pqs_keccak_sponge #(
      .BUFFERS     (1'b1),
      .ABSORB_LANES(17)
  ) u_sponge (.clk_i, .clear_i(!to_router.run), .request_i(public_request), .response_o(public_response));

  pqs_mask_converter #(pqs_mlkem_math_pkg::Q, pqs_mldsa_pkg::Q) u_converter (
      .clk_i,
      .masks_i (masks.converter),
      .word_i  ({inward_share, to_router.in_data}),
      .kernel_i(to_kernels[Dsa].run ? dsa_converts : kem_converts),
      .kernel_o(converted)
  );

  pqs_router #(
      .KERNELS(3)
  ) u_router (
      .clk_i,
      .to_kernel_i   (to_router),
      .from_kernel_o (from_router),
      .to_kernels_o  (to_kernels),
      .from_kernels_i(from_kernels)
  );

  pqs_mlkem_mask_kernel #(
      .CONVERTER_BITS(23)
  ) u_mlkem (
      .clk_i,
      .platform_i (to_kernels[Kem]),
      .platform_o (from_kernels[Kem]),
      .share_i    (to_share),
      .share_o    (from_kem),
      .converter_i(converted),
      .converter_o(kem_converts),
      .masks_i    (masks.kem)
  );

  pqs_mldsa_mask_kernel u_mldsa (
      .clk_i,
      .platform_i (to_kernels[Dsa]),
      .platform_o (from_kernels[Dsa]),
      .share_i    (to_share),
      .share_o    (from_dsa),
      .converter_i(converted),
      .converter_o(dsa_converts),
      .masks_i    (masks.dsa)
  );

  pqs_sha3_kernel u_sha3 (.clk_i, .platform_i(to_kernels[Sha3]), .platform_o(from_kernels[Sha3]));

endmodule
