// From Boolean shares to arithmetic ones modulo Q, or with other_i modulo OTHER. It adds the mask
// uniform_i under the Boolean shares and joins the sum, which is then uniform too. The latency is
// 2 Bits cycles.
//
// The value must be below the modulus in every cycle, even when the result is not wanted: a larger
// one leaks. uniform_i comes from pqs_mask_uniform.
(* dont_touch = "yes", syn_hier = "hard", syn_preserve = 1,
   altera_attribute = "-name ADV_NETLIST_OPT_ALLOWED NEVER_ALLOW; -name DONT_MERGE_REGISTER ON" *)
module pqs_mask_b2a #(
    parameter int unsigned Q = 3329,
    parameter int unsigned OTHER = Q,  // no less than Q
    localparam int unsigned Bits = $clog2(OTHER)
) (
    input  logic                 clk_i,
    input  logic                 other_i,
    input  logic [1:0][Bits-1:0] a_i,
    input  logic [Bits-1:0]      uniform_i,
    input  logic [5*Bits-3:0]    random_i,
    output logic [1:0][Bits-1:0] z_o
);

  logic [1:0][Bits-1:0] sum, fresh;
  logic [1:0][Bits:0] unused_sum;
  logic [2*Bits-1:0][Bits-1:0] negated_q;
  logic [Bits-1:0] others_q;  // a value keeps its modulus, or a wipe in mid-job would show it
  logic [Bits:0] less;

  assign less = {1'b0, uniform_i} - (Bits + 1)'(other_i ? OTHER : Q);

  pqs_mask_add_mod #(Bits + 1) u_add (
      .clk_i,
      .a_i          ({1'b0, a_i[1], 1'b0, a_i[0]}),
      .b_i          (less),
      .if_negative_i(Bits'(others_q[Bits-1] ? OTHER : Q)),
      .otherwise_i  ('0),
      .random_i     (random_i[5*Bits-3:Bits]),
      .sum_o        (unused_sum),
      .z_o          (sum)
  );

  // The join shows both shares of the sum, so they must say nothing of the shares of a_i.
  pqs_mask_refresh #(Bits) u_refresh (.clk_i, .a_i(sum), .random_i(random_i[Bits-1:0]), .z_o(fresh));

  always_ff @(posedge clk_i) begin
    others_q  <= {others_q[Bits-2:0], other_i};
    negated_q <= {negated_q[2*Bits-2:0], uniform_i == '0 ? '0 : Bits'(other_i ? OTHER : Q) - uniform_i};
  end

  assign z_o = {fresh[0] ^ fresh[1], negated_q[2*Bits-1]};

endmodule
