// ML-KEM, ML-DSA and SHA-3 on one sponge, with key slots and a private port: docs/vault.md.
module pqs_vault
  import pqs_kernel_pkg::*;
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
    output logic         alert_o
);

  logic cmd_valid, cmd_ready, beat_valid, beat_ready, beat_last, status_valid, status_ready;
  logic [127:0] cmd_data;
  logic [15:0] status_code;
  logic [7:0] beat_keep;
  pqs_hash_pkg::hash_response_t hash;
  from_masking_t unused_masking;
  logic unused_masks;
  to_kernel_t to_router;
  from_kernel_t from_router;
  to_kernel_t [2:0] to_kernels;
  from_kernel_t [2:0] from_kernels;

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
      .WIPE_DEPTH(pqs_mldsa_pkg::deepest_ram(2, 1'b1, 1'b1))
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
      .masking_i     ('0),
      .masking_o     (unused_masking),
      .masks_o       (unused_masks)
  );

  pqs_keccak_sponge #(
      .BUFFERS(1'b1)
  ) u_sponge (.clk_i, .clear_i(!to_router.run), .request_i(from_router.hash), .response_o(hash));

  pqs_router #(
      .KERNELS(3)
  ) u_router (
      .clk_i,
      .to_kernel_i   (to_router),
      .from_kernel_o (from_router),
      .to_kernels_o  (to_kernels),
      .from_kernels_i(from_kernels)
  );

  pqs_mlkem_kernel #(
      .BUFFERS(1'b1),
      .KYBER  (1'b0)
  ) u_mlkem (.clk_i, .platform_i(to_kernels[Kem]), .platform_o(from_kernels[Kem]));

  pqs_mldsa_kernel #(
      .DILITHIUM (1'b0),
      .LOW_MEMORY(1'b1),
      .RECALL    (1'b1)
  ) u_mldsa (.clk_i, .platform_i(to_kernels[Dsa]), .platform_o(from_kernels[Dsa]));

  pqs_sha3_kernel u_sha3 (.clk_i, .platform_i(to_kernels[Sha3]), .platform_o(from_kernels[Sha3]));

endmodule
