// Both inversions of key generation side by side: 1 / 3f modulo Q, and 1 / g modulo 3.
//
// The reference code takes 1,521 division steps on the reversed polynomials, and applies each to
// two more, v and r, that become the inverse. Here those ride in the upper rows of F and G: G
// starts with r's 1 at x^1528, which each step moves down, and which never reaches the constant
// term that decides a step. At the end F is a constant, and above it the reversed inverse times
// that constant. Reversing 768 coefficients in place of P adds seven steps that only shift.
//
// A step needs the lower 48 rows, and 49 from where r has got to: those between are zero, and those
// above can no longer reach the result. So the time is the same for every f and g, about 112,000
// cycles. g has an inverse if delta_o is zero at done_o. It works while clear_i is low.
module pqs_sntrup_inverter
  import pqs_sntrup_pkg::*;
  import pqs_sntrup_program_pkg::F, pqs_sntrup_program_pkg::G;
  import pqs_wipe_pkg::*;
(
    input  logic        clk_i,
    input  logic        clear_i,
    input  wipe_t       wipe_i,
    output read_t       store_read_o,
    input  logic [63:0] word_i,
    output digits_t     digits_o,  // 1 / 3f
    output piece_t      piece_o,   // 1 / g
    output logic [11:0] delta_o,
    output logic        done_o
);

  localparam int unsigned Steps = 2 * P - 1 + 768 - P, Third = (2 * Q + 1) / 3;
  localparam logic [6:0] LastLowRow = 7'd47, LastRow = 7'd95;

  typedef enum logic [2:0] {
    Load,
    Step,
    Power,
    Unload,
    Drain
  } state_e;

  // What the division steps do two cycles later, when the store's word is at hand.
  typedef struct packed {
    logic [1:0] loads;  // g, and f
    logic       steps;
    logic       reads;
    logic [6:0] row;
    logic [3:0] lane;
  } order_t;

  state_e state_q;
  order_t orders_q[2];
  logic [6:0] row_q, window, last_row_q;
  logic [3:0] lane_q, read_lane_q;
  logic [10:0] steps_left_q;  // after this one
  logic [9:0] index_q;
  logic [5:0] unloaded_q;
  logic second_q, scaler_ready, last_read_q;

  assign window = steps_left_q[10:4];

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      state_q      <= Load;
      steps_left_q <= 11'(Steps - 1);
      {row_q, lane_q, last_row_q, second_q} <= '0;
    end else begin
      last_row_q <= window >= LastLowRow ? LastRow : window + LastLowRow + 7'd1;
      unique case (state_q)
        Load: begin
          second_q <= !second_q;
          if (second_q) row_q <= row_q == LastRow ? '0 : row_q + 1'b1;
          if (second_q && row_q == LastRow) state_q <= Step;
        end
        Step:
        if (row_q == last_row_q) begin
          row_q        <= '0;
          steps_left_q <= steps_left_q - 1'b1;
          if (steps_left_q == '0) state_q <= Power;
        end else row_q <= row_q == LastLowRow && window > LastLowRow ? window : row_q + 1'b1;
        Power: begin
          {row_q, lane_q} <= 11'(P);
          if (scaler_ready) state_q <= Unload;
        end
        Unload: begin
          {row_q, lane_q} <= {row_q, lane_q} - 1'b1;
          if ({row_q, lane_q} == 11'd1) state_q <= Drain;
        end
        default: ;
      endcase
    end
  end

  // A row is half a word of the store, from the end and backward.
  code_t [15:0] half, codes_q;
  logic [63:0] word;

  assign store_read_o = '{
          valid: state_q == Load && row_q <= LastLowRow,
          address: (second_q ? G.address : F.address) + 9'(SmallWords - 1) - 9'(row_q[6:1])
      };
  assign word = orders_q[0].row == '0 ? ended(word_i) : word_i;
  assign half = orders_q[0].row[0] ? word[31:0] : word[63:32];

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      orders_q <= '{default: '0};
      {codes_q, read_lane_q, last_read_q, unloaded_q, index_q} <= '0;
    end else begin
      orders_q[0] <= '{
          loads: state_q == Load ? {second_q, !second_q} : 2'b00,
          steps: state_q == Step,
          reads: state_q == Unload,
          row: row_q,
          lane: lane_q
      };
      orders_q[1] <= orders_q[0];
      if (orders_q[0].loads != '0)
        for (int n = 0; n < 16; n++) codes_q[n] <= orders_q[0].row > LastLowRow ? Zero : half[15-n];
      read_lane_q <= orders_q[1].lane;
      last_read_q <= !orders_q[0].reads;
      unloaded_q  <= {unloaded_q[4:0], orders_q[1].reads};
      if (digits_o.valid) index_q <= index_q + 1'b1;
    end
  end

  logic [15:0][12:0] row_of_f;
  logic [15:0][1:0] row_of_g;
  logic [12:0] constant_of_f;
  logic [1:0] constant_of_g, coefficient;
  code_t code;
  digit_t digit;

  /* verilator lint_off PINCONNECTEMPTY */
  pqs_sntrup_divsteps #(
      .UNIT(Third)
  ) u_modulo_q (
      .clk_i,
      .clear_i,
      .wipe_i,
      .row_i  (orders_q[1].row),
      .loads_i(orders_q[1].loads[0]),
      .codes_i(codes_q),
      .steps_i(orders_q[1].steps),
      .reads_i(orders_q[1].reads),
      .row_o  (row_of_f),
      .f0_o   (constant_of_f),
      .delta_o()  // the ring is a field
  );
  /* verilator lint_on PINCONNECTEMPTY */

  pqs_sntrup_divsteps #(
      .MODULUS(3)
  ) u_modulo_3 (
      .clk_i,
      .clear_i,
      .wipe_i,
      .row_i  (orders_q[1].row),
      .loads_i(orders_q[1].loads[1]),
      .codes_i(codes_q),
      .steps_i(orders_q[1].steps),
      .reads_i(orders_q[1].reads),
      .row_o  (row_of_g),
      .f0_o   (constant_of_g),
      .delta_o(delta_o)
  );

  pqs_sntrup_scaler u_scaler (
      .clk_i,
      .clear_i,
      .divisor_i(constant_of_f),
      .starts_i (state_q >= Power),
      .ready_o  (scaler_ready),
      .value_i  (row_of_f[read_lane_q]),
      .digit_o  (digit)
  );

  assign coefficient = row_of_g[read_lane_q];
  assign code = coefficient == '0 ? Zero : coefficient == constant_of_g ? Plus : Minus;
  assign piece_o = piece_of(unloaded_q[0], last_read_q, code);
  assign digits_o = '{valid: unloaded_q[5], index: index_q, digits: {2{digit}}};
  assign done_o = index_q == 10'(P);

endmodule
