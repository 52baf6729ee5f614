// pqs_platform for a kernel with two shares: the second share of both streams, and the masks.
//
// to_kernel_o and from_kernel_i carry share 0, and there is no sponge behind them. The mask port takes
// a seed after every wipe, and no command is taken until it has. The masks keep coming until a wipe's
// last cycle, so WIPE_DEPTH must also outlast the kernel's longest pipeline of gadgets.
module pqs_mask_platform
  import pqs_kernel_pkg::*;
#(
    parameter int unsigned WIPE_DEPTH = 2,
    parameter int unsigned MASK_BITS  = 64
) (
    input  logic                 clk_i,
    input  logic                 rst_ni,
    input  logic                 zeroize_i,
    input  logic                 cmd_valid_i,
    output logic                 cmd_ready_o,
    input  logic [127:0]         cmd_data_i,
    input  logic                 s_axis_tvalid,
    output logic                 s_axis_tready,
    input  logic [63:0]          s_axis_tdata,
    input  logic [63:0]          s_axis_tshare,
    input  logic [7:0]           s_axis_tkeep,
    input  logic                 s_axis_tlast,
    output logic                 m_axis_tvalid,
    input  logic                 m_axis_tready,
    output logic [63:0]          m_axis_tdata,
    output logic [63:0]          m_axis_tshare,
    output logic [7:0]           m_axis_tkeep,
    output logic                 m_axis_tlast,
    output logic                 status_valid_o,
    input  logic                 status_ready_i,
    output logic [15:0]          status_code_o,
    input  logic                 mask_valid_i,
    output logic                 mask_ready_o,
    input  logic [31:0]          mask_data_i,
    output to_kernel_t           to_kernel_o,
    input  from_kernel_t         from_kernel_i,
    output logic [63:0]          in_share_o,   // beside to_kernel_o.in_data
    input  logic [63:0]          out_share_i,  // beside from_kernel_i.out_data
    output logic [MASK_BITS-1:0] masks_o
);

  logic idle, seeded, wants_seed, out_load;

  assign cmd_ready_o  = idle && seeded;
  assign mask_ready_o = wants_seed && !to_kernel_o.wipe.active;
  assign out_load     = from_kernel_i.out_valid && to_kernel_o.run;

  pqs_platform #(
      .WIPE_DEPTH(WIPE_DEPTH),
      .SPONGE    (1'b0)
  ) u_plain (.*, .cmd_valid_i(cmd_valid_i && seeded), .cmd_ready_o(idle));

  pqs_mask_generator #(MASK_BITS) u_generator (
      .clk_i,
      .clear_i     (to_kernel_o.wipe.read),
      .seed_valid_i(mask_valid_i && mask_ready_o),
      .seed_ready_o(wants_seed),
      .seed_i      (mask_data_i),
      .seeded_o    (seeded),
      .masks_o
  );

  // These follow the registers of share 0 in pqs_job_shell.
  always_ff @(posedge clk_i) begin
    if (to_kernel_o.wipe.active) in_share_o <= '0;
    else if (s_axis_tvalid && s_axis_tready) in_share_o <= s_axis_tshare;
    for (int i = 0; i < 8; i++) begin
      if (to_kernel_o.wipe.starts) m_axis_tshare[8*i+:8] <= '0;
      else if (to_kernel_o.out_ready)
        m_axis_tshare[8*i+:8] <= out_load && from_kernel_i.out_keep[i] ? out_share_i[8*i+:8] : '0;
    end
  end

endmodule
