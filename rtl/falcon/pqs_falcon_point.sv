// HashToPoint (Algorithm 3): rows of c from the sponge's output, a candidate a cycle.
//
// request_o asks to complete a row. With grant_i, row_o is whole in the next cycle, and then only.
// The coefficients are right modulo q, and lie between -4,101 and 8,191.
module pqs_falcon_point
  import pqs_falcon_pkg::*;
(
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        valid_i,
    output logic        ready_o,
    input  logic [63:0] data_i,
    output logic        request_o,
    input  logic        grant_i,
    output row_t        row_o
);

  function automatic logic [15:0][13:0] multiples();
    for (int top = 0; top < 16; top++) multiples[top] = 14'((top + 1) / 3 * Q);
  endfunction

  localparam logic [15:0][13:0] Multiples = multiples();

  logic [15:0] pair, candidate_q;
  logic [Lanes-1:0][13:0] row_q;
  logic [2:0] count_q;
  logic [1:0] place_q;
  logic held_q, kept, moves;

  assign pair      = data_i[{place_q, 4'd0}+:16];
  assign kept      = held_q && candidate_q < 16'(5 * Q);
  assign request_o = kept && &count_q;
  assign moves     = !request_o || grant_i;
  assign ready_o   = moves && &place_q;

  for (genvar i = 0; i < Lanes; i++) begin : g_lane
    assign row_o[i] = value_t'(signed'(row_q[i]));
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) {candidate_q, row_q, count_q, place_q, held_q} <= '0;
    else if (moves) begin
      held_q <= valid_i;
      if (valid_i) begin
        candidate_q <= {pair[7:0], pair[15:8]};
        place_q     <= place_q + 2'd1;
      end
      if (kept) begin
        row_q   <= {candidate_q[13:0] - Multiples[candidate_q[15:12]], row_q[Lanes-1:1]};
        count_q <= count_q + 3'd1;
      end
    end
  end

endmodule
