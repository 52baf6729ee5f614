// The specification's Encode, a pair of digits a cycle: 860 cycles. It overwrites the digits.
//
// Each level is complete before the next starts. It works while clear_i is low.
module pqs_sntrup_encoder
  import pqs_sntrup_pkg::*;
(
    input  logic         clk_i,
    input  logic         clear_i,
    input  logic         rounded_i,
    output read_t        pair_read_o,
    input  digit_t [1:0] pair_i,
    output digits_t      digits_o,
    output piece_t       piece_o,
    output logic         done_o
);

  typedef enum logic [1:0] {
    Prepare,
    Run,
    Drain
  } state_e;

  state_e state_q;
  /* verilator lint_off UNUSEDSIGNAL */
  level_t level_q;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [3:0] depth_q, valid_q;
  logic [4:0] last_q;  // it goes on until the pair's digit is written
  address_t pair_q, written_q;
  digit_t high_q, low_q[2];
  logic [27:0] product_q;
  logic [29:0] sum_q;
  logic [1:0] bytes;
  logic last, top;

  assign last        = state_q == Run && pair_q == level_q.last_pair;
  assign top         = depth_q == 4'(Levels - 1);
  assign bytes       = last_q[3] ? level_q.last_bytes : level_q.bytes;
  assign pair_read_o = '{state_q == Run, pair_q};
  assign digits_o    = '{valid_q[3], 10'(written_q), {2{14'(sum_q >> 8 * bytes)}}};
  assign piece_o     = '{valid: valid_q[3], last: top, count: 6'(4 * bytes), data: 32'(sum_q)};
  assign done_o      = top && last_q[4];

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      state_q <= Prepare;
      {level_q, depth_q, valid_q, last_q, pair_q, written_q} <= '0;
      {high_q, low_q[0], low_q[1], product_q, sum_q} <= '0;
    end else begin
      if (valid_q[3]) written_q <= written_q + 1'b1;
      unique case (state_q)
        Prepare: begin
          {level_q, pair_q, written_q} <= {LevelTable[{depth_q, rounded_i}], 18'd0};
          state_q <= Run;
        end
        Run: begin
          pair_q <= pair_q + 1'b1;
          if (last) state_q <= Drain;
        end
        default:
        if (last_q[4] && !top) begin
          depth_q <= depth_q + 1'b1;
          state_q <= Prepare;
        end
      endcase
      valid_q   <= {valid_q[2:0], state_q == Run};
      last_q    <= {last_q[3:0], last};
      high_q    <= last_q[0] && level_q.odd ? '0 : pair_i[1];
      low_q     <= '{pair_i[0], low_q[0]};
      product_q <= 28'(high_q) * 28'(level_q.modulus);
      sum_q     <= 30'(product_q) + 30'(low_q[1]);
    end
  end

endmodule
