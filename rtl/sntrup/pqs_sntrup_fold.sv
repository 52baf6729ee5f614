// Adds the filter's two passes up, modulo x^P - x - 1 and Q.
//
// A pass is an unbroken run of valid_i. The first starts at x^0 and the second at x^384, and
// second_i says which one comes next. From x^P on, a coefficient counts at two places, P and P - 1
// lower. The last P of the second pass complete the product, whose digits come six cycles later.
module pqs_sntrup_fold
  import pqs_sntrup_pkg::*;
  import pqs_wipe_pkg::*;
(
    input  logic               clk_i,
    input  logic               clear_i,
    input  wipe_t              wipe_i,
    input  logic               thrice_i,  // the product is tripled
    input  logic               second_i,
    input  logic               valid_i,
    input  logic signed [20:0] sum_i,
    output logic               valid_o,
    output logic [9:0]         index_o,
    output logic [12:0]        digit_o
);

  localparam int unsigned Latency = 6;

  typedef struct packed {
    logic       valid;
    logic       second;
    logic       wrapped;
    logic [9:0] index;
  } place_t;

  place_t place, done, places_q[Latency];
  logic [9:0] index_q;
  logic second_q, wrapped_q;
  logic signed [20:0] wrapped_sum_q;
  logic signed [21:0] both_q;
  logic signed [23:0] scaled_q, total_q;
  logic [12:0] stored, earlier_q, residue;

  assign place   = '{valid_i, second_q, wrapped_q, index_q};
  assign done    = places_q[Latency-1];
  assign valid_o = done.valid && done.second && done.wrapped;
  assign index_o = done.index;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {index_q, second_q, wrapped_q} <= '0;
      {wrapped_sum_q, both_q, scaled_q, earlier_q, total_q, digit_o} <= '0;
      places_q <= '{default: '0};
    end else begin
      if (!valid_i) {second_q, wrapped_q, index_q} <= {second_i, 1'b0, second_i ? 10'd384 : 10'd0};
      else if (index_q == 10'(P - 1)) {wrapped_q, index_q} <= {1'b1, 10'd0};
      else index_q <= index_q + 1'b1;
      places_q[0] <= place;
      for (int n = 1; n < Latency; n++) places_q[n] <= places_q[n-1];

      wrapped_sum_q <= wrapped_q ? sum_i : '0;
      both_q        <= 22'(sum_i) + 22'(wrapped_sum_q);
      scaled_q      <= 24'(both_q) + (thrice_i ? 24'(both_q) <<< 1 : '0);
      earlier_q     <= places_q[0].second || places_q[0].wrapped ? stored : 13'(Half);
      total_q       <= scaled_q + 24'(earlier_q);
      digit_o       <= residue >= 13'(Q) ? residue - 13'(Q) : residue;
    end
  end

  pqs_sntrup_reduce u_reduce (.clk_i, .clear_i, .value_i(27'(total_q)), .residue_o(residue));

  pqs_wiped_ram #(
      .WIDTH(13),
      .DEPTH(P)
  ) u_sums (
      .clk_i,
      .wipe_i,
      .we_i   (done.valid),
      .waddr_i(index_o),
      .wdata_i(digit_o),
      .re_i   (valid_i),
      .raddr_i(index_q),
      .rdata_o(stored)
  );

endmodule
