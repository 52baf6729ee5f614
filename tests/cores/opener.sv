// A decapsulation in small, made of the blocks of rtl/prim/mask. The key's four 16-bit parts are x, y and
// two values. The result is the first value if (x + c) mod 3329 is y, and else the second.
// x has 11 bits. The operands stand still until the pipelines have settled.
module opener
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
    input  logic         split_output_i,
    input  logic         mask_present_i,
    input  logic         mask_valid_i,
    output logic         mask_ready_o,
    input  logic [63:0]  mask_data_i
);

  localparam int unsigned Q = 3329;
  localparam logic [6:0] Settled = 7'd64;

  /* verilator lint_off UNUSEDSIGNAL */
  to_kernel_t to_kernel;
  pqs_mask_pkg::to_share_t to_share;
  logic [1:0][3:0][15:0] key, held;
  /* verilator lint_on UNUSEDSIGNAL */
  from_kernel_t from_kernel;
  struct packed {
    logic [31:0] uniform;
    logic [57:0] b2a;
    logic [45:0] a2b;
    logic [29:0] equal;
    logic [31:0] select;
  } masks;

  logic [6:0] step_q;
  logic [11:0] c_q, uniform;
  logic [12:0] sum;
  logic [25:0] unused_sum;
  logic [1:0][11:0] x, moved_q, y;
  logic [1:0][15:0] result;
  logic [1:0] equal;
  logic moves;

  pqs_mask_platform #(
      .MASK_BITS($bits(masks)),
      .SPONGE   (1'b0)
  ) u_platform (
      .*,
      .to_kernel_o  (to_kernel),
      .from_kernel_i(from_kernel),
      .to_share_o   (to_share),
      .from_share_i ('{out_data: 64'(result[1]), default: '0}),
      .masks_o      (masks)
  );

  assign from_kernel = '{
          legal: 1'b1,
          done: step_q == Settled && to_kernel.out_ready,
          result: pqs_job_pkg::StatusOk,
          in_ready: step_q < 2,
          in_keep: 8'hFF,
          in_last: step_q == 1,
          out_valid: step_q == Settled,
          out_data: 64'(result[0]),
          out_keep: 8'h03,
          out_last: 1'b1,
          hash: '0
      };
  assign moves = step_q < 2 ? to_kernel.in_valid : step_q != Settled;
  assign sum = 13'(x[1]) + 13'(c_q);

  always_ff @(posedge clk_i) begin
    if (!to_kernel.run) {step_q, c_q} <= '0;
    else if (moves) begin
      step_q <= step_q + 1'b1;
      if (step_q == 1) c_q <= to_kernel.in_data[11:0];
    end
    moved_q <= {12'(sum < 13'(Q) ? sum : sum - 13'(Q)), x[0]};
  end

  for (genvar s = 0; s < 2; s++) begin : g_share
    pqs_wiped_ram #(
        .DEPTH(32)
    ) u_key (
        .clk_i,
        .wipe_i (to_kernel.wipe),
        .we_i   (to_kernel.run && step_q == 0),
        .waddr_i(5'd7),
        .wdata_i(s == 0 ? to_kernel.in_data : to_share.in_data),
        .re_i   (step_q == 2),
        .raddr_i(5'd7),
        .rdata_o(key[s])
    );
  end

  // The RAMs' outputs are cleared last of all in a wipe, too late for the pipelines to drain.
  assign held = step_q > 2 ? key : '0;

  pqs_mask_uniform #(Q) u_uniform (clk_i, masks.uniform, uniform);
  pqs_mask_b2a #(Q) u_b2a (clk_i, 1'b0, {12'(held[1][0][10:0]), 12'(held[0][0][10:0])}, uniform, masks.b2a, x);
  pqs_mask_a2b #(13) u_a2b (
      clk_i, {13'(moved_q[1]), 13'(moved_q[0]) - 13'(Q)}, 12'(Q), 12'd0, masks.a2b, unused_sum, y);
  pqs_mask_equal #(16) u_equal (clk_i, {16'(y[1]), 16'(y[0])}, {held[1][1], held[0][1]}, masks.equal, equal);
  pqs_mask_select #(16) u_select (
      .clk_i,
      .pick_i  (equal),
      .a_i     ({held[1][3], held[0][3]}),
      .b_i     ({held[1][2], held[0][2]}),
      .random_i(masks.select),
      .z_o     (result)
  );

endmodule
