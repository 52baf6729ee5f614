// Whether a shared bit has been 1 in every cycle since clear_i, which must last two cycles. The
// answer is in shares too, and has a latency of two cycles.
module pqs_mask_all (
    input  logic       clk_i,
    input  logic       clear_i,
    input  logic [1:0] a_i,
    input  logic [3:0] random_i,
    output logic [1:0] z_o
);

  // A gadget's result must pass a register on its way back, so the even and the odd cycles each have
  // their own verdict.
  logic [1:0] so_far, before_q;

  always_ff @(posedge clk_i) before_q <= clear_i ? 2'b01 : so_far;

  pqs_mask_and u_so_far (clk_i, a_i, before_q, 2'b00, random_i[1:0], so_far);
  pqs_mask_and u_both (clk_i, so_far, before_q, 2'b00, random_i[3:2], z_o);

endmodule
