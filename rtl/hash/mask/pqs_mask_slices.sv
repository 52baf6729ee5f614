// Keccak-f[1600] on two shares and eight slices a cycle, as pqs_keccak_slices does it on one.
//
// Only chi mixes the shares. Its gadget takes a cycle, so a pass has nine: steps 0 to 7 read a byte of
// each lane, and steps 1 to 8 write one. rate_i and rate_o count in the steps with writes_o.
module pqs_mask_slices
  import pqs_keccak_pkg::*;
(
    input  logic                         clk_i,
    input  logic                         clear_i,
    input  logic                         run_i,
    input  logic [399:0]                 random_i,
    output logic                         due_o,
    output logic                         writes_o,
    output logic                         ends_o,  // the pass's last cycle
    input  logic [1:0][MaxRate-1:0][7:0] rate_i,
    output logic [1:0][MaxRate-1:0][7:0] rate_o
);

  localparam logic [31:0][6:0] Constants = round_constants();
  localparam logic [4:0] Resting = 5'd24;  // a round number whose constant is zero

  logic [4:0] round_q;
  logic [3:0] step_q;
  logic [2:0] written;
  logic [1:0][24:0][7:0] moved, right, further, chi;
  logic [63:0] iota;

  assign ends_o   = step_q[3];
  assign writes_o = step_q != '0;
  assign written  = step_q[2:0] - 3'd1;

  always_ff @(posedge clk_i) begin
    if (clear_i) {round_q, due_o, step_q} <= {Resting, 1'b1, 4'd0};
    else if (run_i) begin
      step_q <= ends_o ? '0 : step_q + 4'd1;
      if (ends_o) {round_q, due_o} <= {due_o ? 5'd0 : round_q + 5'd1, round_q == 5'd22};
    end
  end

  always_comb begin
    iota = '0;
    for (int j = 0; j < 7; j++) iota[2**j-1] = Constants[round_q][j];
  end

  pqs_mask_and #(200) u_chi (
      .clk_i,
      .a_i({right[1], ~right[0]}),
      .b_i(further),
      .c_i(moved),
      .random_i,
      .z_o(chi)
  );

  for (genvar s = 0; s < 2; s++) begin : g_share
    logic [24:0][7:0] state;
    logic [4:0][7:0] parity;
    logic [4:0] top, carry_q, wrap_q;

    assign rate_o[s] = state[MaxRate-1:0];

    always_ff @(posedge clk_i) begin
      carry_q <= clear_i || !writes_o ? '0 : top;
      if (clear_i) wrap_q <= '0;
      else if (ends_o) wrap_q <= top;
    end

    for (genvar x = 0; x < 5; x++) begin : g_parity
      assign parity[x] = state[x] ^ state[x+5] ^ state[x+10] ^ state[x+15] ^ state[x+20];
      assign top[x] = parity[x][7];
    end

    for (genvar i = 0; i < 25; i++) begin : g_lane
      localparam int unsigned X = i % 5, Y = i / 5, Right = (X + 1) % 5, Rho = rho_offset(i);
      logic [7:0] theta;

      assign {right[s][i], further[s][i]} = {moved[s][Right+5*Y], moved[s][(X+2)%5+5*Y]};
      assign state[i] = chi[s][i] ^ (s == 0 && i == 0 ? iota[{written, 3'd0}+:8] : '0) ^
          (i < MaxRate ? rate_i[s][i%MaxRate] : '0);
      assign theta = state[i] ^ parity[(X+4)%5] ^ {parity[Right][6:0], carry_q[Right]};

      // What step 0 shifts in is of no use, and has left at the top by the end of the pass.
      for (genvar b = 0; b < 8; b++) begin : g_bit
        localparam int Lag = (b + Rho) / 8 % 8;
        localparam logic [7:0] Late = 8'hFF << Lag;
        logic [7:0] bits_q;
        logic [8:0] chain;
        logic early;

        assign chain = {bits_q, theta[b]};
        assign early = Lag != 0 && step_q <= 4'(Lag - 1);
        assign moved[s][Y+5*((2*X+3*Y)%5)][(b+Rho)%8] = (early ? bits_q[(Lag+7)%8] : chain[8]) ^
            (b == 0 && step_q == 4'(Lag) && wrap_q[Right]);

        always_ff @(posedge clk_i) begin
          if (clear_i) bits_q <= '0;
          else if (run_i) bits_q <= early ? (bits_q & Late) | (chain[7:0] & ~Late) : chain[7:0];
        end
      end
    end
  end

`ifndef SYNTHESIS
  pqs_assert AddsWhenDue (.clk_i, .holds_i(clear_i || due_o || rate_i == '0));
  pqs_assert RunsWholePasses (.clk_i, .holds_i(clear_i || run_i || !writes_o));
`endif

endmodule
