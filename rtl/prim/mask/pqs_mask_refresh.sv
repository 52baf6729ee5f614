// The same value in new shares, one cycle later. With a second share of zero, it splits a value.
(* dont_touch = "yes", syn_hier = "hard", syn_preserve = 1,
   altera_attribute = "-name ADV_NETLIST_OPT_ALLOWED NEVER_ALLOW; -name DONT_MERGE_REGISTER ON" *)
module pqs_mask_refresh #(
    parameter int unsigned WIDTH = 1
) (
    input  logic                  clk_i,
    input  logic [1:0][WIDTH-1:0] a_i,
    input  logic [WIDTH-1:0]      random_i,
    output logic [1:0][WIDTH-1:0] z_o
);

  always_ff @(posedge clk_i) z_o <= a_i ^ {2{random_i}};

endmodule
