// Cuts the public key into rows of coefficients, and checks that each is under q.
//
// request_o says that row_o will be whole in the next cycle, and then only. bad_o follows a
// coefficient by two cycles.
module pqs_falcon_key
  import pqs_falcon_pkg::*;
(
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        valid_i,
    input  logic [55:0] data_i,     // seven bytes, the first in bits 7:0
    output logic        request_o,
    output row_t        row_o,
    output logic        bad_o
);

  logic [Lanes-1:0][13:0] row_q;
  logic [55:0] bits;
  logic second_q;

  for (genvar i = 0; i < 7; i++) begin : g_byte
    assign bits[48-8*i+:8] = data_i[8*i+:8];
  end

  for (genvar i = 0; i < Lanes; i++) begin : g_lane
    assign row_o[i] = value_t'(row_q[i]);
  end

  assign request_o = valid_i && second_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) {row_q, second_q, bad_o} <= '0;
    else begin
      if (valid_i) begin
        row_q    <= {bits[13:0], bits[27:14], bits[41:28], bits[55:42], row_q[7:4]};
        second_q <= !second_q;
      end
      for (int i = 4; i < Lanes; i++) if (row_q[i] >= 14'(Q)) bad_o <= 1'b1;
    end
  end

endmodule
