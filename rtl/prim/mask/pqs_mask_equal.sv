// Whether a equals b, on Boolean shares and with the answer in shares: a tree of ANDs, whose latency
// is log2(WIDTH) cycles.
module pqs_mask_equal #(
    parameter int unsigned WIDTH = 2  // a power of two
) (
    input  logic                  clk_i,
    input  logic [1:0][WIDTH-1:0] a_i,
    input  logic [1:0][WIDTH-1:0] b_i,
    input  logic [2*WIDTH-3:0]    random_i,
    output logic [1:0]            equal_o
);

  if (WIDTH < 2 || WIDTH != 2 ** $clog2(WIDTH)) begin : g_bad_width
    $error("WIDTH must be a power of two, from 2");
  end

  // The level with N bits is at [N +: N], so the leaves are at the top and the answer is bit 1.
  logic [1:0][2*WIDTH-1:1] tree;

  assign tree[0][WIDTH+:WIDTH] = ~(a_i[0] ^ b_i[0]);
  assign tree[1][WIDTH+:WIDTH] = a_i[1] ^ b_i[1];
  assign equal_o = {tree[1][1], tree[0][1]};

  for (genvar level = 0; level < $clog2(WIDTH); level++) begin : g_level
    localparam int unsigned N = 2 ** level;
    pqs_mask_and #(N) u_and (
        .clk_i,
        .a_i     ({tree[1][2*N+:N], tree[0][2*N+:N]}),
        .b_i     ({tree[1][3*N+:N], tree[0][3*N+:N]}),
        .c_i     ('0),
        .random_i(random_i[2*N-2+:2*N]),
        .z_o     ({tree[1][N+:N], tree[0][N+:N]})
    );
  end

endmodule
