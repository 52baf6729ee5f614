// Turns a draw into a position, one a cycle with a latency of four, for either of HQC's samplers.
//
// For a key, the position is the draw's low 24 bits modulo n, and is refused if they lie beyond the
// last whole multiple of n. For noise, it is i + floor(draw * (n - i) / 2^32), and never refused.
module pqs_hqc_position
  import pqs_hqc_pkg::*;
(
    input  logic        clk_i,
    input  logic        clear_i,
    input  level_t      level_i,
    input  logic        for_key_i,  // steady while a draw is inside
    input  logic        valid_i,
    input  logic [31:0] draw_i,
    input  logic [7:0]  index_i,    // i
    output logic        valid_o,
    output logic [15:0] position_o,
    output logic [7:0]  index_o,
    output logic        refused_o
);

  // A key's top ten bits fold into two residues. The low 14 are less than any n.
  logic [15:0] middles[128], highs[128];
  logic [24:0] most[4];

  for (genvar level = 0; level < 4; level++) begin : g_level
    localparam int unsigned N = 32'(Sets[level].n);
    assign most[level] = 25'(2 ** 24 / N * N - 1);
    for (genvar bits = 0; bits < 32; bits++) begin : g_residue
      assign middles[32*level+bits] = 16'((bits << 14) % N);
      assign highs[32*level+bits]   = 16'((bits << 19) % N);
    end
  end

  function automatic logic [17:0] reduced(logic [17:0] value, logic [15:0] n);
    logic [18:0] less = 19'(value) - 19'(n);
    return less[18] ? value : less[17:0];
  endfunction

  logic [31:0] draw_q, low_q, high_q;
  logic [17:0] sum_q, once_q;
  logic [15:0] n, range_q, middle_residue_q, high_residue_q, scaled_q;
  logic [2:0][7:0] index_q;
  logic [2:0] valid_q;
  logic [1:0] refused_q;
  logic outside;

  assign n = Sets[level_i].n;

  pqs_range #(25) u_range (
      .value_i  ({1'b0, draw_q[23:0]}),
      .least_i  ('0),
      .most_i   (most[level_i]),
      .outside_o(outside)
  );

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {draw_q, range_q, middle_residue_q, high_residue_q, low_q, high_q, sum_q} <= '0;
      {scaled_q, once_q, position_o} <= '0;
      {valid_o, valid_q, index_o, index_q, refused_o, refused_q} <= '0;
    end else begin
      {valid_o, valid_q}     <= {valid_q, valid_i};
      {index_o, index_q}     <= {index_q, index_i};
      {refused_o, refused_q} <= {refused_q, for_key_i && outside};

      draw_q           <= draw_i;
      range_q          <= n - 16'(index_i);
      middle_residue_q <= middles[{level_i, draw_i[18:14]}];
      high_residue_q   <= highs[{level_i, draw_i[23:19]}];

      low_q  <= 32'(draw_q[15:0]) * 32'(range_q);
      high_q <= 32'(draw_q[31:16]) * 32'(range_q);
      sum_q  <= 18'(draw_q[13:0]) + 18'(middle_residue_q) + 18'(high_residue_q);

      scaled_q <= 16'((high_q + (low_q >> 16)) >> 16);
      once_q   <= reduced(sum_q, n);

      position_o <= for_key_i ? 16'(reduced(once_q, n)) : scaled_q + 16'(index_q[2]);
    end
  end

endmodule
