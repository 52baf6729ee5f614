// Joins the shares of a value that is public by design, one cycle after valid_i. At other times
// value_o is zero, and no glitch of a_i reaches the join. List value_o under [leakage.public].
(* dont_touch = "yes", syn_hier = "hard", syn_preserve = 1,
   altera_attribute = "-name ADV_NETLIST_OPT_ALLOWED NEVER_ALLOW; -name DONT_MERGE_REGISTER ON" *)
module pqs_mask_reveal #(
    parameter int unsigned WIDTH = 1
) (
    input  logic                  clk_i,
    input  logic                  valid_i,
    input  logic [1:0][WIDTH-1:0] a_i,
    output logic [WIDTH-1:0]      value_o
);

  logic [1:0][WIDTH-1:0] shares_q;

  always_ff @(posedge clk_i) shares_q <= valid_i ? a_i : '0;
  assign value_o = shares_q[0] ^ shares_q[1];

endmodule
