// SLH-DSA (FIPS 205) on the job interface: docs/slhdsa.md.
module pqs_slhdsa
  import pqs_kernel_pkg::*;
#(
    parameter int unsigned SIGN = 1,  // 0 leaves key generation and signing out
    parameter int unsigned KECCAK_ROUNDS = 1,  // rounds a cycle: 1 or 2
    parameter bit SHA2 = 1'b0  // 1 adds the six SHA-2 sets to the six with SHAKE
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
    output logic [15:0]  status_code_o
);

  to_kernel_t   to_kernel;
  from_kernel_t from_kernel;

  pqs_platform #(
      .WIPE_DEPTH(512),
      .SPONGE    (1'b0)
  ) u_platform (.*, .to_kernel_o(to_kernel), .from_kernel_i(from_kernel));

  pqs_slhdsa_kernel #(
      .SIGN  (SIGN),
      .ROUNDS(KECCAK_ROUNDS),
      .SHA2  (SHA2)
  ) u_kernel (.clk_i, .platform_i(to_kernel), .platform_o(from_kernel));

endmodule
