// Seeds a mask generator, renews it, adds to its seed, and prints the first masks after each. It
// prints each share as ML-KEM's packer scales it. Meanwhile the blocks of rtl/prim/mask get new random
// operands in every cycle, and their results are checked.
module tb_mask (
    input logic clk_i,
    input logic rst_ni
);

  localparam int Q = 3329, Cycles = 200_000;
  localparam logic [15:0][3:0] Table = 64'h243F6A8885A308D3;

  int cycle_q;
  logic ready, was_ready_q;
  logic [300:0] masks;
  logic [23:0] fraction;

  pqs_mask_generator #(301) u_generator (
      .clk_i,
      .clear_i(!rst_ni),
      .adds_i (cycle_q inside {2, 3, 5, 8, 200}),
      .word_i (64'h9E3779B97F4A7C15 * 64'(cycle_q)),
      .renew_i(cycle_q == 100),
      .quiet_i(cycle_q % 100 > 10),
      .ready_o(ready),
      .masks_o(masks)
  );

  pqs_mlkem_mask_scale u_scale (12'(cycle_q), fraction);

  always @(posedge clk_i) begin
    was_ready_q <= ready;
    if (rst_ni && ready && !was_ready_q) $display("masks %0d", masks);
    if (rst_ni && cycle_q < 4096) $display("fraction %0d %0d", cycle_q, fraction);
    if (rst_ni && cycle_q inside {[101 : 111]}) assert (masks != '0 && !ready);
  end

  // Element n of each history is the operand of n cycles ago.
  logic [24:0][11:0] x_q, y_q;
  logic [24:0] pick_q;
  logic [127:0] random_q;
  logic [11:0] hide_x_q, hide_y_q, uniform;
  logic [1:0][11:0] x, y, sum, converted, arithmetic, selected;
  logic [25:0] unused_sum;
  logic [1:0][3:0] looked_up;
  logic [1:0] equal;

  assign x = {hide_x_q, hide_x_q ^ x_q[0]};
  assign y = {hide_y_q, hide_y_q ^ y_q[0]};

  pqs_mask_uniform #(Q) u_uniform (clk_i, random_q[127:96], uniform);
  pqs_mask_add #(12) u_add (clk_i, x, y, random_q[21:0], sum);
  pqs_mask_a2b #(13) u_a2b (clk_i, {13'(x_q[0]), 13'(y_q[0]) - 13'(Q)}, 12'(Q), 12'd0, random_q[45:0], unused_sum, converted);
  pqs_mask_b2a #(Q) u_b2a (clk_i, 1'b0, x, uniform, random_q[57:0], arithmetic);
  pqs_mask_equal #(8) u_equal (clk_i, {x[1][7:0], x[0][7:0]}, {y[1][7:0], y[0][7:0]}, random_q[13:0], equal);
  pqs_mask_select #(12) u_select (clk_i, {random_q[95], random_q[95] ^ pick_q[0]}, x, y, random_q[23:0], selected);
  pqs_mask_table #(4, Table) u_table (clk_i, {x[1][3:0], x[0][3:0]}, random_q[21:0], looked_up);

  function automatic logic [11:0] operand();
    return 12'($urandom % 4 == 0 ? (Q - 2 + $urandom % 4) % Q : $urandom % Q);
  endfunction

  int highest_q, lowest_q;

  always @(posedge clk_i) begin
    cycle_q <= rst_ni ? cycle_q + 1 : 0;
    {x_q, y_q, pick_q} <= {x_q[23:0], operand(), y_q[23:0], operand(), pick_q[23:0], 1'($urandom)};
    {hide_x_q, hide_y_q, random_q} <= {24'($urandom), $urandom, $urandom, $urandom, $urandom};
    if (!rst_ni) {highest_q, lowest_q} <= {32'd0, Q};
    else if (cycle_q > 30) begin
      assert ((sum[0] ^ sum[1]) == x_q[11] + y_q[11]);
      assert ((converted[0] ^ converted[1]) == 12'((32'(x_q[23]) + 32'(y_q[23])) % Q));
      assert (12'((32'(arithmetic[0]) + 32'(arithmetic[1])) % Q) == x_q[24]);
      assert (32'(arithmetic[0]) < Q && 32'(arithmetic[1]) < Q);
      assert (^equal == (x_q[3][7:0] == y_q[3][7:0]));
      assert ((selected[0] ^ selected[1]) == (pick_q[1] ? y_q[1] : x_q[1]));
      assert ((looked_up[0] ^ looked_up[1]) == Table[x_q[2][3:0]]);
      if (32'(uniform) > highest_q) highest_q <= 32'(uniform);
      if (32'(uniform) < lowest_q) lowest_q <= 32'(uniform);
    end
    if (rst_ni && cycle_q == Cycles) begin
      $display("checked %0d %0d %0d", cycle_q, lowest_q, highest_q);
      $finish;
    end
  end

  logic unused;
  assign unused = ^{y_q[24], pick_q[24], random_q};

endmodule
