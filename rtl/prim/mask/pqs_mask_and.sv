// z = c ^ (a & b) on two shares, bit by bit: the gadget HPC3 (Knichel and Moradi, 2022), with the
// terms of one share in one register.
//
// Like every block in this folder, it takes new operands in each cycle and never stalls, and
// random_i must be fresh in each cycle and come straight from registers. The latency is one cycle.
// z_o must pass a register before it comes back to the same instance. docs/masking.md has the rules.
(* dont_touch = "yes", syn_hier = "hard", syn_preserve = 1,
   altera_attribute = "-name ADV_NETLIST_OPT_ALLOWED NEVER_ALLOW; -name DONT_MERGE_REGISTER ON" *)
module pqs_mask_and #(
    parameter int unsigned WIDTH = 1
) (
    input  logic                  clk_i,
    input  logic [1:0][WIDTH-1:0] a_i,
    input  logic [1:0][WIDTH-1:0] b_i,
    input  logic [1:0][WIDTH-1:0] c_i,
    input  logic [1:0][WIDTH-1:0] random_i,
    output logic [1:0][WIDTH-1:0] z_o
);

  // random_i[0] hides b on its way to the other share, and random_i[1] renews the result's shares.
  logic [1:0][WIDTH-1:0] a_q, hidden_q, own_q;

  for (genvar s = 0; s < 2; s++) begin : g_share
    always_ff @(posedge clk_i) begin
      a_q[s]      <= a_i[s];
      hidden_q[s] <= b_i[s] ^ random_i[0];
      own_q[s]    <= c_i[s] ^ (a_i[s] & (b_i[s] ^ random_i[0])) ^ random_i[1];
    end
    assign z_o[s] = own_q[s] ^ (a_q[s] & hidden_q[1-s]);
  end

endmodule
