// The error in each of a message's symbols in turn, by Chien's search and Forney's formula.
//
// Symbol j has the point z = alpha^(k - 1 - j). If the locator's even and odd terms are equal
// there, the error is z^(2 t + 1) evaluator(z) / odd terms, and otherwise zero. Both are always
// computed. After open_i, each step_i brings a coefficient of both polynomials, from degree t - 1
// down. error_o is right in the second cycle after the last.
module pqs_hqc_forney
  import pqs_hqc_pkg::*;
(
    input  logic   clk_i,
    input  logic   clear_i,
    input  level_t level_i,
    input  logic   first_i,  // goes to symbol 0
    input  logic   next_i,
    input  logic   open_i,
    input  logic   step_i,
    input  gf_t    evaluator_i,
    input  gf_t    locator_i,
    input  gf_t    leading_i,  // with open_i: the locator's coefficient of degree t
    output gf_t    error_o
);

  localparam gf_t Back = alpha_to(-1);

  function automatic gf_t [255:0] inverse_table();
    gf_t [255:0] inverses = '0;
    gf_t up = 8'd1, down = 8'd1;
    for (int i = 0; i < 255; i++) begin
      inverses[up] = down;
      up           = times_alpha(up);
      down         = times(down, Back);
    end
    return inverses;
  endfunction

  localparam gf_t [255:0] Inverses = inverse_table();

  gf_t first_points[4], first_scales[4], scale_steps[4], inverses[256];

  for (genvar level = 0; level < 4; level++) begin : g_level
    localparam int Last = int'(Sets[level].k) - 1, Power = 2 * int'(Sets[level].t) + 1;
    localparam gf_t Point = alpha_to(Last), Scale = alpha_to(Last * Power), Step = alpha_to(-Power);
    assign {first_points[level], first_scales[level], scale_steps[level]} = {Point, Scale, Step};
  end

  for (genvar i = 0; i < 256; i++) begin : g_inverse
    assign inverses[i] = Inverses[i];
  end

  gf_t point_q, scale_q, evaluator_q, even_q, odd_q, numerator_q, inverse_q;

  assign error_o = times(numerator_q, inverse_q);

  always_ff @(posedge clk_i) begin
    if (clear_i) {point_q, scale_q, evaluator_q, even_q, odd_q, numerator_q, inverse_q} <= '0;
    else begin
      if (first_i) {point_q, scale_q} <= {first_points[level_i], first_scales[level_i]};
      else if (next_i)
        {point_q, scale_q} <= {times(point_q, Back), times(scale_q, scale_steps[level_i])};

      // Each step of Horner's rule makes the even terms odd, and the odd ones even.
      if (open_i) {evaluator_q, even_q, odd_q} <= {8'd0, leading_i, 8'd0};
      else if (step_i) begin
        evaluator_q <= times(point_q, evaluator_q) ^ evaluator_i;
        even_q      <= times(point_q, odd_q) ^ locator_i;
        odd_q       <= times(point_q, even_q);
      end

      numerator_q <= even_q == odd_q ? times(scale_q, evaluator_q) : '0;
      inverse_q   <= inverses[odd_q];
    end
  end

endmodule
