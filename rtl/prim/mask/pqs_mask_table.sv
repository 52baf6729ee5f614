// TABLE[x] on Boolean shares, for an x of four bits. The latency is two cycles.
//
// Any function of the bits is an XOR of their products, and eleven ANDs make all of those.
module pqs_mask_table #(
    parameter int unsigned WIDTH = 1,
    parameter logic [15:0][WIDTH-1:0] TABLE = '0
) (
    input  logic                  clk_i,
    input  logic [1:0][3:0]       x_i,
    input  logic [21:0]           random_i,
    output logic [1:0][WIDTH-1:0] z_o
);

  // Where the product of the bits that are set in n belongs.
  function automatic logic [WIDTH-1:0] weight(logic [3:0] n);
    logic [WIDTH-1:0] sum = '0;
    for (int x = 0; x < 16; x++) if ((4'(x) & ~n) == '0) sum ^= TABLE[x];
    return sum;
  endfunction

  logic [1:0][5:0] left, right, twos;
  logic [1:0][4:0] pair, further, more;

  pqs_mask_and #(6) u_twos (clk_i, left, right, 12'd0, random_i[11:0], twos);
  pqs_mask_and #(5) u_more (clk_i, pair, further, 10'd0, random_i[21:12], more);

  for (genvar s = 0; s < 2; s++) begin : g_share
    logic [15:0] products;
    logic [5:0] twos_q;
    logic [3:0] x, x_q, later_q;

    assign x          = x_i[s];
    assign left[s]    = {x[3], x[3], x[3], x[2], x[2], x[1]};
    assign right[s]   = {x[2], x[1], x[0], x[1], x[0], x[0]};
    assign pair[s]    = {{3{twos[s][5]}}, {2{twos[s][0]}}};
    assign further[s] = {twos[s][0], x_q[1], x_q[0], x_q[3], x_q[2]};
    assign products = {
      more[s][4:2], twos_q[5], more[s][1], twos_q[4:3], later_q[3],
      more[s][0], twos_q[2:1], later_q[2], twos_q[0], later_q[1:0], s == 0
    };

    always_ff @(posedge clk_i) {twos_q, later_q, x_q} <= {twos[s], x_q, x};

    always_comb begin
      z_o[s] = '0;
      for (int n = 0; n < 16; n++) z_o[s] ^= weight(4'(n)) & {WIDTH{products[n]}};
    end
  end

endmodule
