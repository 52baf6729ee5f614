// Takes a byte in the clear, splits it, and returns it ANDed with its own rotation. Each of the
// command's flags turns on one piece of logic that leaks, or that must be declared.
module split (
    input  logic         clk_i,
    input  logic         rst_ni,
    input  logic         zeroize_i,
    input  logic         cmd_valid_i,
    output logic         cmd_ready_o,
    /* verilator lint_off UNUSEDSIGNAL */
    input  logic [127:0] cmd_data_i,
    input  logic         s_axis_tkeep,
    input  logic         s_axis_tlast,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic         s_axis_tvalid,
    output logic         s_axis_tready,
    input  logic [7:0]   s_axis_tdata,
    output logic         m_axis_tvalid,
    input  logic         m_axis_tready,
    output logic [7:0]   m_axis_tdata,
    output logic         m_axis_tkeep,
    output logic         m_axis_tlast,
    output logic         status_valid_o,
    input  logic         status_ready_i,
    output logic [15:0]  status_code_o,
    input  logic [23:0]  mask_i,
    output logic [3:0]   spy_o
);

  struct packed {
    logic wiped;    // the wipe joins the shares of one bit
    logic share;    // u_verdict shows a share
    logic stale;    // the masks of u_and stand still
    logic twice;    // u_verdict shows a second bit
    logic verdict;  // u_verdict shows a bit, which decides the timing
    logic address;  // a bit is a RAM's address
    logic word;     // a RAM's word takes one share and later the other
    logic glitch;   // a multiplexer reads both shares, but never chooses the second
    logic in_turn;  // and here it does
    logic planted;  // one bit is joined in one cycle
  } on_q;

  logic [3:0] step_q;
  logic [1:0][7:0] entered, key_q, product;
  logic [7:0] stored;
  logic [15:0] masks_q;
  logic [1:0] planted_q, pair_q, word_q, address_q, wiped_q;
  logic verdict, in_turn_q, data_q, waits, wipes_q;

  assign {cmd_ready_o, s_axis_tready} = {step_q == 0 && !wipes_q, step_q == 1};
  assign {m_axis_tvalid, m_axis_tkeep, m_axis_tlast} = {3{step_q == 12}};
  assign {status_valid_o, status_code_o} = {step_q == 13, 15'd0, step_q != 13};
  assign waits = (step_q == 0 && !(cmd_valid_i && cmd_ready_o)) || (step_q == 1 && !s_axis_tvalid) ||
      (step_q == 12 && !m_axis_tready) || (step_q == 13 && !status_ready_i);

  function automatic logic [1:0] shares_of(logic [2:0] n, logic when);
    return when ? {key_q[1][n], key_q[0][n]} : 2'b00;
  endfunction

  always_ff @(posedge clk_i) begin
    wipes_q <= !rst_ni || zeroize_i;
    if (!rst_ni || zeroize_i) step_q <= '0;
    else if (!waits) step_q <= step_q == 13 ? 4'd0 : step_q + (step_q == 9 && verdict ? 4'd2 : 4'd1);
    if (!rst_ni) on_q <= '0;
    else if (cmd_valid_i && cmd_ready_o) on_q <= cmd_data_i[25:16];
    if (!rst_ni || zeroize_i) key_q <= '0;
    else if (step_q == 2) key_q <= entered;
    if (!on_q.stale) masks_q <= mask_i[23:8];

    planted_q <= shares_of(0, on_q.planted && step_q == 4);
    wiped_q   <= shares_of(0, on_q.wiped && zeroize_i);
    pair_q    <= shares_of(1, on_q.in_turn || on_q.glitch);
    in_turn_q <= on_q.in_turn && step_q == 6 ? pair_q[1] : pair_q[0];
    word_q    <= shares_of(2, on_q.word);
    data_q    <= step_q == 4 ? word_q[0] : step_q == 7 && word_q[1];
    address_q <= shares_of(3, on_q.address && step_q == 9);
  end

  assign spy_o[2:0] = {^wiped_q, in_turn_q, ^planted_q};

  pqs_ram #(1, 32) u_spy (
      .clk_i,
      .we_i   (step_q inside {3, 5, 8, 10}),
      .waddr_i({4'd0, ^address_q}),
      .wdata_i(data_q),
      .re_i   (step_q == 0),
      .raddr_i({4'd1, on_q.word}),
      .rdata_o(spy_o[3])
  );

  pqs_mask_reveal u_verdict (
      .clk_i,
      .valid_i((on_q.verdict && step_q == 8) || (on_q.twice && step_q == 5)),
      .a_i    (shares_of(step_q == 8 ? 4 : 5, 1'b1) & {!on_q.share, 1'b1}),
      .value_o(verdict)
  );

  pqs_mask_refresh #(8) u_split (clk_i, {8'd0, s_axis_tdata}, mask_i[7:0], entered);

  // Share 0 goes through a RAM, at an address that differs from trace to trace.
  pqs_ram #(8, 32) u_store (clk_i, step_q == 3, key_q[0][7:3], key_q[0], step_q == 4, key_q[0][7:3], stored);

  pqs_mask_and #(8) u_and (
      .clk_i,
      .a_i     ({key_q[1], stored}),
      .b_i     ({key_q[1][6:0], key_q[1][7], key_q[0][6:0], key_q[0][7]}),
      .c_i     ('0),
      .random_i(masks_q),
      .z_o     (product)
  );

  pqs_mask_reveal #(8) u_result (clk_i, step_q == 11 || (step_q == 12 && waits), product, m_axis_tdata);

endmodule
