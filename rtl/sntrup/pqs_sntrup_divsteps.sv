// The division steps of Bernstein and Yang, modulo Q or 3, on a row of 16 coefficients a cycle.
//
// It holds F and G, of 96 rows each, and delta. A step is
//     (delta, F, G) <- (1 - delta, G, C / x) if delta > 0 and G(0) != 0, else (1 + delta, F, C / x)
// with C = F(0) G - G(0) F. pqs_sntrup_inverter says what they hold, and which rows a step needs.
//
// Rows are loaded once, with codes_i as G's. A step's rows come in rising order from row 0, without
// a gap, because each takes its top coefficient from the one after it. A row is written back within
// seven cycles. A row of F that is only read is on row_o in the next cycle.
module pqs_sntrup_divsteps
  import pqs_sntrup_pkg::*;
  import pqs_wipe_pkg::*;
#(
    parameter int unsigned MODULUS = Q,  // or 3
    parameter int unsigned UNIT = 1,     // G's highest coefficient at the start
    localparam int unsigned Bits = $clog2(MODULUS)
) (
    input  logic                  clk_i,
    input  logic                  clear_i,
    input  wipe_t                 wipe_i,
    input  logic [6:0]            row_i,
    input  logic                  loads_i,
    input  code_t [15:0]          codes_i,
    input  logic                  steps_i,
    input  logic                  reads_i,
    output logic [15:0][Bits-1:0] row_o,
    output logic [Bits-1:0]       f0_o,
    output logic signed [11:0]    delta_o
);

  localparam int unsigned Latency = MODULUS == 3 ? 1 : 4;  // of C
  localparam int FirstDelta = 1 - (768 - int'(P));

  typedef logic [Bits-1:0] residue_t;

  typedef struct packed {
    logic       valid;
    logic [6:0] row;
  } place_t;

  residue_t [15:0] g, combined, new_f_q, new_g_q;
  residue_t next_g0_q, f0_q;
  /* verilator lint_off UNUSEDSIGNAL */
  logic signed [Bits:0] minus_g0_q;  // so that a DSP's own adder can join the two products
  /* verilator lint_on UNUSEDSIGNAL */
  place_t places_q[Latency+1], f_place_q, g_place_q;
  logic loaded_q, swaps_q, swaps_next_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {f_place_q, g_place_q, loaded_q, swaps_q, swaps_next_q} <= '0;
      {f0_o, next_g0_q, f0_q, minus_g0_q} <= '0;
      places_q <= '{default: '0};
      delta_o  <= 12'(FirstDelta);
    end else begin
      places_q[0] <= '{steps_i, row_i};
      for (int n = 1; n <= Latency; n++) places_q[n] <= places_q[n-1];
      f_place_q <= loads_i ? '{1'b1, row_i} : places_q[0];
      g_place_q <= loads_i ? '{1'b1, row_i} : places_q[Latency];
      loaded_q  <= loads_i;
      if (f_place_q.valid && f_place_q.row == '0) f0_o <= new_f_q[0];
      if (g_place_q.valid && g_place_q.row == '0) next_g0_q <= new_g_q[0];
      swaps_next_q <= delta_o > 0 && next_g0_q != '0 && next_g0_q != Bits'(MODULUS);
      if (steps_i && row_i == '0) begin
        {f0_q, swaps_q} <= {f0_o, swaps_next_q};
        minus_g0_q <= (Bits + 1)'(
            MODULUS == 3 ? int'({next_g0_q[0], next_g0_q[1]}) : -int'(next_g0_q)
        );
        delta_o <= swaps_next_q ? 12'd1 - delta_o : 12'd1 + delta_o;
      end
    end
  end

  // F starts as x^P - x - 1, reversed.
  function automatic residue_t first_f(int unsigned lane, logic [6:0] row);
    if (lane == 0 && row == '0) return Bits'(1);
    return lane inside {(P - 1) % 16, P % 16} && row == 7'(P / 16) ? Bits'(MODULUS - 1) : '0;
  endfunction

  function automatic residue_t first_g(int unsigned lane, logic [6:0] row, code_t code);
    if (lane == 8 && row == 7'd95) return Bits'(UNIT);
    return code == Minus ? Bits'(MODULUS - 1) : Bits'(code == Plus);
  endfunction

  // Modulo 3, the two bits stand for -1 and 1.
  function automatic logic [1:0] product3(logic [1:0] a, logic [1:0] b);
    return {a[1] && b[0] || a[0] && b[1], |(a & b)};
  endfunction

  function automatic logic [1:0] sum3(logic [1:0] a, logic [1:0] b);
    return a == '0 || b == '0 ? a | b : ~(a | b);
  endfunction

  for (genvar n = 0; n < 16; n++) begin : g_lane
    always_ff @(posedge clk_i) begin
      if (clear_i) {new_f_q[n], new_g_q[n]} <= '0;
      else if (loads_i) begin
        new_f_q[n] <= first_f(n, row_i);
        new_g_q[n] <= first_g(n, row_i, codes_i[n]);
      end else begin
        new_f_q[n] <= swaps_q ? g[n] : row_o[n];
        if (n < 15) new_g_q[n] <= combined[(n+1)%16];
      end
    end

    if (MODULUS == 3) begin : g_combine
      always_ff @(posedge clk_i) begin
        if (clear_i) combined[n] <= '0;
        else combined[n] <= sum3(product3(f0_q, g[n]), product3(2'(minus_g0_q), row_o[n]));
      end
    end else begin : g_combine
      logic signed [26:0] of_g_q, of_f_q, sum_q;

      always_ff @(posedge clk_i) begin
        if (clear_i) {of_g_q, of_f_q, sum_q} <= '0;
        else begin
          of_g_q <= signed'(27'(f0_q)) * signed'(27'(g[n]));
          of_f_q <= 27'(minus_g0_q) * signed'(27'(row_o[n]));
          sum_q  <= of_g_q + of_f_q;
        end
      end

      pqs_sntrup_reduce u_reduce (.clk_i, .clear_i, .value_i(sum_q), .residue_o(combined[n]));
    end
  end

  pqs_wiped_ram #(
      .WIDTH(16 * Bits),
      .DEPTH(96),
      .BLOCK(1'b0)
  ) u_f (
      .clk_i,
      .wipe_i,
      .we_i   (f_place_q.valid),
      .waddr_i(f_place_q.row),
      .wdata_i(new_f_q),
      .re_i   (steps_i || reads_i),
      .raddr_i(row_i),
      .rdata_o(row_o)
  );

  pqs_wiped_ram #(
      .WIDTH(16 * Bits),
      .DEPTH(96),
      .BLOCK(1'b0)
  ) u_g (
      .clk_i,
      .wipe_i,
      .we_i   (g_place_q.valid),
      .waddr_i(g_place_q.row),
      .wdata_i({loaded_q ? new_g_q[15] : combined[0], new_g_q[14:0]}),
      .re_i   (steps_i),
      .raddr_i(row_i),
      .rdata_o(g)
  );

endmodule
