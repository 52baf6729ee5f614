// Streamlined NTRU Prime with the set sntrup761, on the job interface: docs/sntrup.md.
module pqs_sntrup
  import pqs_hash_pkg::*;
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

  to_kernel_t from_platform, to_kernel;
  from_kernel_t from_kernel;
  hash_response_t hashed;

  pqs_platform #(
      .WIPE_DEPTH(1024),
      .SPONGE    (1'b0)
  ) u_platform (.*, .to_kernel_o(from_platform), .from_kernel_i(from_kernel));

  pqs_sha2 #(
      .SHA256(1'b0),
      .SHA512(1'b1)
  ) u_sha2 (
      .clk_i,
      .clear_i   (!from_platform.run),
      .wide_i    (1'b1),
      .request_i (from_kernel.hash),
      .response_o(hashed)
  );

  always_comb begin
    to_kernel      = from_platform;
    to_kernel.hash = hashed;
  end

  pqs_sntrup_kernel u_kernel (.clk_i, .platform_i(to_kernel), .platform_o(from_kernel));

endmodule
