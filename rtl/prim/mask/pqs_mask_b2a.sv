// From Boolean shares to arithmetic ones modulo Q. It adds the mask uniform_i under the Boolean
// shares and joins the sum, which is then uniform too. The latency is 2 Bits cycles.
//
// The value must be below Q in every cycle, even when the result is not wanted: a larger one leaks.
// uniform_i comes from pqs_mask_uniform.
(* dont_touch = "yes", syn_hier = "hard", syn_preserve = 1,
   altera_attribute = "-name ADV_NETLIST_OPT_ALLOWED NEVER_ALLOW; -name DONT_MERGE_REGISTER ON" *)
module pqs_mask_b2a #(
    parameter int unsigned Q = 3329,
    localparam int unsigned Bits = $clog2(Q)
) (
    input  logic                 clk_i,
    input  logic [1:0][Bits-1:0] a_i,
    input  logic [Bits-1:0]      uniform_i,
    input  logic [5*Bits-3:0]    random_i,
    output logic [1:0][Bits-1:0] z_o
);

  logic [1:0][Bits-1:0] sum, fresh;
  logic [2*Bits-1:0][Bits-1:0] negated_q;

  pqs_mask_add_mod #(Q) u_add (
      .clk_i,
      .a_i,
      .b_i     (uniform_i),
      .random_i(random_i[5*Bits-3:Bits]),
      .z_o     (sum)
  );

  // The join shows both shares of the sum, so they must say nothing of the shares of a_i.
  pqs_mask_refresh #(Bits) u_refresh (.clk_i, .a_i(sum), .random_i(random_i[Bits-1:0]), .z_o(fresh));

  always_ff @(posedge clk_i)
    negated_q <= {negated_q[2*Bits-2:0], uniform_i == '0 ? '0 : Bits'(Q) - uniform_i};

  assign z_o = {fresh[0] ^ fresh[1], negated_q[2*Bits-1]};

endmodule
