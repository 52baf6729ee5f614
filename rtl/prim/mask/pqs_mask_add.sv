// z = a + b modulo 2^WIDTH on Boolean shares: a ripple-carry adder with a stage for each carry, and
// so a latency of WIDTH - 1 cycles.
module pqs_mask_add #(
    parameter int unsigned WIDTH = 2  // at least 2
) (
    input  logic                  clk_i,
    input  logic [1:0][WIDTH-1:0] a_i,
    input  logic [1:0][WIDTH-1:0] b_i,
    input  logic [2*WIDTH-3:0]    random_i,
    output logic [1:0][WIDTH-1:0] z_o
);

  // Each stage uses up the lowest bit of both operands, and puts a bit of the sum at the top of a.
  for (genvar n = 0; n < WIDTH; n++) begin : g_stage
    logic [1:0][WIDTH-1:0] a, next;
    logic [1:0][WIDTH-1:n] b;
    logic [1:0] a_bit, b_bit, carry;

    if (n == 0) begin : g_first
      assign {a, b, carry} = {a_i, b_i, 2'b00};
    end else begin : g_later
      always_ff @(posedge clk_i) begin
        a <= g_stage[n-1].next;
        b <= {g_stage[n-1].b[1][WIDTH-1:n], g_stage[n-1].b[0][WIDTH-1:n]};
      end

      // The majority of a, b and the carry is a ^ ((a ^ b) & (a ^ carry)).
      pqs_mask_and u_carry (
          .clk_i,
          .a_i     (g_stage[n-1].a_bit ^ g_stage[n-1].b_bit),
          .b_i     (g_stage[n-1].a_bit ^ g_stage[n-1].carry),
          .c_i     (g_stage[n-1].a_bit),
          .random_i(random_i[2*n-2+:2]),
          .z_o     (carry)
      );
    end

    for (genvar s = 0; s < 2; s++) begin : g_share
      assign {a_bit[s], b_bit[s]} = {a[s][0], b[s][n]};
      assign next[s] = {a_bit[s] ^ b_bit[s] ^ carry[s], a[s][WIDTH-1:1]};
    end
  end

  assign z_o = g_stage[WIDTH-1].next;

endmodule
