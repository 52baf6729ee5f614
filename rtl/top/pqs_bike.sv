// BIKE-L3 encapsulation and decapsulation, on the job interface: docs/bike.md.
module pqs_bike
  import pqs_kernel_pkg::*;
#(
    parameter int unsigned LANES = 512  // bits added in a cycle: 256 or 512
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
      .WIPE_DEPTH(2 ** pqs_bike_pkg::AddressBits / LANES / 2),
      .SPONGE    (1'b0)
  ) u_platform (.*, .to_kernel_o(to_kernel), .from_kernel_i(from_kernel));

  pqs_bike_kernel #(LANES) u_kernel (.clk_i, .platform_i(to_kernel), .platform_o(from_kernel));

endmodule
