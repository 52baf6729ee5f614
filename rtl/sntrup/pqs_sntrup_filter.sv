// Multiplies a stream of coefficients by 384 small ones that stand still: a transposed FIR filter.
//
// The small ones are shifted in as twelve words, lowest first, while the stream is zero. Each lane
// has two of them, and so adds or subtracts one of four values that all lanes share: the newest
// coefficient, the one before, their sum or their difference. A coefficient of the product, not
// reduced, leaves in each cycle, three cycles after the last one that it depends on came in.
module pqs_sntrup_filter
  import pqs_sntrup_pkg::*;
(
    input  logic               clk_i,
    input  logic               clear_i,
    input  logic               shifts_i,
    input  code_t [31:0]       codes_i,
    input  logic signed [13:0] value_i,  // at most Half either way
    output logic signed [20:0] sum_o
);

  localparam int unsigned Lanes = 192;

  typedef struct packed {
    logic       used;
    logic       adds;
    logic [1:0] value;
  } choice_t;

  function automatic choice_t choice_of(code_t first, code_t second);
    if (first[0]) return '{used: !second[0], adds: second[1], value: 2'd1};
    return '{used: 1'b1, adds: first[1], value: second[0] ? 2'd0 : {1'b1, first[1] != second[1]}};
  endfunction

  choice_t [Lanes-1:0] choices_q;
  logic [3:0][15:0] values_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      choices_q <= '0;
      values_q  <= '0;
    end else begin
      if (shifts_i) begin
        choices_q[Lanes-17:0] <= choices_q[Lanes-1:16];
        for (int n = 0; n < 16; n++)
          choices_q[Lanes-16+n] <= choice_of(codes_i[2*n], codes_i[2*n+1]);
      end
      values_q[0][13:0] <= value_i;
      values_q[1][13:0] <= values_q[0][13:0];
      values_q[2][13:0] <= value_i + values_q[0][13:0];
      values_q[3][13:0] <= value_i - values_q[0][13:0];
    end
  end

  for (genvar n = 0; n < Lanes; n++) begin : g_lane
    localparam int unsigned Bits = $clog2((Lanes - n) * 2 * Half + 1) + 1;
    logic signed [13:0] term_q;
    logic signed [Bits-1:0] above_q, sum_q;

    if (n < Lanes - 1) begin : g_above
      always_ff @(posedge clk_i) above_q <= clear_i ? '0 : Bits'(g_lane[n+1].sum_q);
    end else begin : g_top
      assign above_q = '0;
    end

    // Adding is subtracting the complement with a borrow, which takes one LUT a bit.
    always_ff @(posedge clk_i) begin
      if (clear_i || !choices_q[n].used) term_q <= '0;
      else term_q <= values_q[choices_q[n].value][13:0];
      if (clear_i) sum_q <= '0;
      else begin
        sum_q <= Bits'(
            {above_q, 1'b0} - ({Bits'(term_q), 1'b0} ^ {(Bits + 1) {choices_q[n].adds}}) >> 1
        );
      end
    end
  end

  assign sum_o = g_lane[0].sum_q;

endmodule
