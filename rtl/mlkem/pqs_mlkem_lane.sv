// One multiplier lane: a unified butterfly for the NTT, its inverse and base multiplication.
//
//   forward (FIPS 203, Algorithm 9)   x = u + w v               y = u - w v
//   inverse (Algorithm 10), halved    x = (u + v) / 2 + e       y = e' - w (u - v)
//   addition                          x = u + e                 y = e' - (-1) v
//
// Base multiplication (Algorithm 12) uses Karatsuba, summed over a row of k pairs a = a0 + a1 X
// from the inbox and b = v + u X from the work RAM. It takes 3k + 1 steps, since the twist comes
// last:
//
//   k steps of -a1 u               x = (addend) - S2        y = S2, which is saved
//   k steps of -a0 v               x -= S0                  y = (addend) + S0
//   k steps of (a0 + a1)(u + v)    x += S1
//   1 step of -gamma S2                                     y += gamma S2
//
// x is then the odd coefficient and y the even one. The twist also fetches the next pair's addends.
//
// The operands come in stage 1, and the results are on x_o and y_o in stage 8; step_i[n] is the
// step that is in stage n. The saved sum can be used six steps after the step that saves it. The
// inbox's pair may be any 12 bits as a factor, and up to q as an addend. Operands that a step does
// not use are cleared in their registers, which costs no logic and keeps an idle lane still.
module pqs_mlkem_lane
  import pqs_mlkem_math_pkg::*;
  import pqs_mlkem_pkg::*;
(
    input  logic             clk_i,
    input  logic             clear_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  lane_step_t [7:1] step_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  coef_t            u_i,
    input  coef_t            v_i,
    input  coef_t [1:0]      banks_i,  // from the inbox: a0 and a1, or a pair in either order
    input  logic             swap_i,   // the pair's first is in bank 1
    input  coef_t            twiddle_i,
    output coef_t            x_o,
    output coef_t            y_o
);

  // Stage 1: choose the operands.
  coef_t inbox_u, inbox_v, u_q, v_q, even_q, odd_q, side_u_q;
  coef_t [7:2] x_addend_q, y_addend_q;

  assign inbox_u = banks_i[swap_i];
  assign inbox_v = banks_i[!swap_i];

  always_ff @(posedge clk_i) begin
    u_q           <= !step_i[1].use_u ? '0 : u_i;
    v_q           <= !step_i[1].use_v ? '0 : step_i[1].from_inbox ? inbox_v : v_i;
    side_u_q      <= !step_i[1].pass_u ? '0 : step_i[1].from_inbox ? inbox_u : u_i;
    even_q        <= !step_i[1].use_even ? '0 : step_i[1].use_twiddle ? twiddle_i : banks_i[0];
    odd_q         <= !step_i[1].use_odd ? '0 : banks_i[1];
    x_addend_q[2] <= !step_i[1].add_inbox ? '0 : inbox_u;
    y_addend_q[2] <= !(step_i[1].add_inbox || step_i[1].add_v) ? '0 :
                     step_i[1].add_v ? v_i : inbox_v;
  end

  // Stages 2 to 6: add, multiply, reduce.
  function automatic logic [13:0] add_or_subtract(coef_t a, coef_t b, logic minus);
    return 14'(({2'b00, a, 1'b1} + {14'(b) ^ {14{minus}}, minus}) >> 1);
  endfunction

  logic signed [13:0] left_q, right_q;
  logic signed [26:0] product_q;
  coef_t saved_q, residue;

  always_ff @(posedge clk_i) begin
    left_q    <= step_i[2].use_saved ? 14'(saved_q) : add_or_subtract(u_q, v_q, step_i[2].minus_v);
    right_q   <= add_or_subtract(even_q, odd_q, step_i[2].minus_odd);
    product_q <= left_q * right_q;
  end

  pqs_mlkem_reduce u_reduce (
      .clk_i,
      .clear_i,
      .product_i(product_q),
      .residue_o(residue)
  );

  // Beside the multiplier: (u + v) / 2, or u as (u + u) / 2, and the addends.
  logic [12:0] sum_q;
  coef_t [7:4] side_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) {sum_q, side_q, x_addend_q[7:3], y_addend_q[7:3]} <= '0;
    else begin
      sum_q           <= 13'(side_u_q) + 13'(step_i[2].mean ? v_q : side_u_q);
      side_q[6:4]     <= {side_q[5:4], halve(sum_q)};
      x_addend_q[7:3] <= x_addend_q[6:2];
      y_addend_q[6:3] <= y_addend_q[5:2];
      if (step_i[6].advance) {side_q[7], y_addend_q[7]} <= {side_q[6], y_addend_q[6]};
    end
  end

  // Stage 7: the two sums.
  coef_t x_base, y_base, y_next;

  assign x_base = step_i[7].x_sums ? x_o : side_q[7];
  assign y_base = {12{step_i[7].y_sums}} & y_o | {12{step_i[7].y_side}} & side_q[7] |
                  {12{step_i[7].y_addend}} & y_addend_q[7];
  assign y_next = sub_mod(y_base, residue);

  always_ff @(posedge clk_i) begin
    if (clear_i) {x_o, y_o, saved_q} <= '0;
    else begin
      if (step_i[7].x_load) x_o <= add_mod(x_base, step_i[7].x_product ? residue : x_addend_q[7]);
      if (step_i[7].y_load) y_o <= y_next;
      if (step_i[7].save) saved_q <= y_next;
    end
  end

endmodule
