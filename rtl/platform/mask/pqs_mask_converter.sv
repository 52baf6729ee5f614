// The conversions between Boolean and arithmetic shares, for all the kernels of a design, and new
// shares for their input. It takes operands in every cycle, and never stalls.
module pqs_mask_converter
  import pqs_mask_convert_pkg::*;
#(
    parameter int unsigned Q = 3329,
    parameter int unsigned OTHER = Q,  // from Q to 2^23
    localparam int unsigned Bits = $clog2(OTHER)
) (
    input  logic                             clk_i,
    input  logic [converter_masks(Bits)-1:0] masks_i,
    input  logic [1:0][63:0]                 word_i,
    input  to_converter_t                    kernel_i,
    output from_converter_t                  kernel_o
);

  struct packed {
    logic [63:0]       refresh;
    logic [2*Bits+45:0] a2b;
    logic [Bits+19:0]  uniform;
    logic [5*Bits-3:0] b2a;
  } masks;

  /* verilator lint_off UNUSEDSIGNAL */
  to_converter_t given_q;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [1:0][Bits:0] corrected;
  logic [1:0][Bits-1:0] arithmetic;
  logic [Bits-1:0] uniform_q, below_other;
  logic [$clog2(Q)-1:0] below_q;

  assign masks               = masks_i;
  assign kernel_o.corrected  = {24'(corrected[1]), 24'(corrected[0])};
  assign kernel_o.arithmetic = {23'(arithmetic[1]), 23'(arithmetic[0])};

  always_ff @(posedge clk_i) begin
    given_q   <= kernel_i;
    uniform_q <= kernel_i.other ? below_other : Bits'(below_q);
  end

  pqs_mask_refresh #(64) u_refresh (.clk_i, .a_i(word_i), .random_i(masks.refresh), .z_o(kernel_o.fresh));
  pqs_mask_uniform #(Q) u_below_q (clk_i, masks.uniform[$clog2(Q)+19:0], below_q);
  pqs_mask_uniform #(OTHER) u_below_other (clk_i, masks.uniform, below_other);

  pqs_mask_a2b #(24, Bits + 1) u_a2b (
      .clk_i,
      .a_i          (given_q.addends),
      .if_negative_i(given_q.if_negative[Bits:0]),
      .otherwise_i  (given_q.otherwise[Bits:0]),
      .random_i     (masks.a2b),
      .sum_o        (kernel_o.sum),
      .z_o          (corrected)
  );

  pqs_mask_b2a #(Q, OTHER) u_b2a (
      .clk_i,
      .other_i  (given_q.other),
      .a_i      ({given_q.boolean[1][Bits-1:0], given_q.boolean[0][Bits-1:0]}),
      .uniform_i(uniform_q),
      .random_i (masks.b2a),
      .z_o      (arithmetic)
  );

endmodule
