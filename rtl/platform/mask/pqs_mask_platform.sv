// pqs_platform for a kernel with two shares: it adds the second share of both streams, the masks, and
// the masked sponge. The kernel's gadgets must be empty of secrets 64 cycles after its job has ended.
module pqs_mask_platform
  import pqs_kernel_pkg::*;
  import pqs_mask_pkg::*;
#(
    parameter int unsigned WIPE_DEPTH = 256,  // at least that, so that a wipe renews all masks
    parameter int unsigned MASK_BITS = 64,
    parameter bit SPONGE = 1'b1,  // these are pqs_platform's
    parameter int unsigned ABSORB_LANES = pqs_keccak_pkg::MaxRate,
    parameter bit FOLDED = 1'b0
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
    input  logic                 split_output_i,
    input  logic                 mask_present_i,
    input  logic                 mask_valid_i,
    output logic                 mask_ready_o,
    input  logic [63:0]          mask_data_i,
    output to_kernel_t           to_kernel_o,
    input  from_kernel_t         from_kernel_i,
    output to_share_t            to_share_o,
    input  from_share_t          from_share_i,
    output logic [MASK_BITS-1:0] masks_o
);

  localparam int unsigned Bits = MASK_BITS + (SPONGE ? 400 : 0);

  to_kernel_t from_shell, seeded;
  from_kernel_t to_shell, hashed;
  pqs_hash_pkg::hash_request_t public_request;
  pqs_hash_pkg::hash_response_t response;
  logic [Bits-1:0] masks;
  logic [63:0] sent;
  logic idle, masks_ready;

  assign cmd_ready_o = idle && masks_ready;
  assign masks_o     = masks[MASK_BITS-1:0];

  always_comb begin
    to_kernel_o      = seeded;
    to_kernel_o.hash = response;
  end

  always_comb begin
    hashed      = from_kernel_i;
    hashed.hash = public_request;
  end

  pqs_platform #(
      .WIPE_DEPTH  (WIPE_DEPTH),
      .SPONGE      (SPONGE),
      .ABSORB_LANES(ABSORB_LANES),
      .FOLDED      (FOLDED)
  ) u_public (
      .*,
      .cmd_valid_i  (cmd_valid_i && masks_ready),
      .cmd_ready_o  (idle),
      .m_axis_tdata (sent),
      .to_kernel_o  (from_shell),
      .from_kernel_i(to_shell)
  );

  pqs_mask_streams u_streams (
      .*,
      .wipe_i     (from_shell.wipe),
      .in_share_o (to_share_o.in_data),
      .out_ready_i(from_shell.out_ready),
      .out_bytes_i(to_shell.out_valid && from_shell.run ? to_shell.out_keep : '0),
      .out_share_i(from_share_i.out_data),
      .sent_i     (sent)
  );

  pqs_mask_source #(Bits) u_source (
      .*,
      .platform_i(from_shell),
      .platform_o(to_shell),
      .kernel_o  (seeded),
      .kernel_i  (hashed),
      .ready_o   (masks_ready),
      .masks_o   (masks)
  );

  if (SPONGE) begin : g_hash
    pqs_mask_hash u_hash (
        .clk_i,
        .clear_i   (!from_shell.run),
        .random_i  (masks[Bits-1-:400]),
        .secret_i  (from_share_i.hash_secret),
        .request_i (from_kernel_i.hash),
        .share_i   (from_share_i.hash_data),
        .response_o(response),
        .share_o   (to_share_o.hash_data),
        .public_o  (public_request),
        .public_i  (from_shell.hash)
    );
  end else begin : g_no_hash
    logic unused;
    assign unused = ^{from_share_i.hash_secret, from_share_i.hash_data};
    assign {public_request, response, to_share_o.hash_data} = '0;
  end

endmodule
