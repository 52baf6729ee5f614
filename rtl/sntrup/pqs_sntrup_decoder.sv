// The specification's Decode, a byte a cycle: the string's length, and 123 cycles more.
//
// It goes through the levels, their pairs and the string backward, and so can work in place. As in
// the specification, every string decodes: a quotient past its modulus is reduced, and it is never
// past twice that. It works while clear_i is low.
module pqs_sntrup_decoder
  import pqs_sntrup_pkg::*;
(
    input  logic            clk_i,
    input  logic            clear_i,
    input  logic            rounded_i,
    input  logic [11:0]     last_byte_i,  // its address in the store
    output read_t           store_read_o,
    input  logic [7:0][7:0] word_i,
    output read_t           pair_read_o,
    input  digit_t [1:0]    pair_i,
    output digits_t         digits_o,
    output logic            done_o
);

  localparam int unsigned Latency = 8;

  typedef enum logic [1:0] {
    Prepare,
    Run,
    Drain
  } state_e;

  typedef struct packed {
    logic       starts;     // the pair's first byte
    logic       completes;
    logic       last;       // the level's last pair, which comes first
    logic       odd;        // its digit is the upper one of the RAM's word
    logic [2:0] lane;
  } turn_t;

  state_e state_q;
  /* verilator lint_off UNUSEDSIGNAL */
  level_t level, level_q;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [16:0] reciprocals[32], reciprocal_q;
  logic [3:0] depth_q;
  address_t pair_q, written_q;
  logic [11:0] byte_q;
  logic [1:0] bytes;
  logic first_pair_q, second_byte_q, top, level_ends_q;
  turn_t turn, turns_q[Latency];

  for (genvar n = 0; n < 32; n++) begin : g_reciprocal
    localparam logic [16:0] Reciprocal = reciprocal_of(LevelTable[n].modulus);
    assign reciprocals[n] = Reciprocal;
  end

  assign level = LevelTable[{depth_q, rounded_i}];
  assign top   = depth_q == 4'(Levels - 1);
  assign bytes = first_pair_q ? level_q.last_bytes : level_q.bytes;
  assign turn  = '{
          starts: !second_byte_q,
          completes: state_q == Run && (second_byte_q || bytes != 2'd2),
          last: first_pair_q,
          odd: pair_q[0],
          lane: byte_q[2:0]
      };
  assign store_read_o = '{state_q == Run, byte_q[11:3]};
  assign pair_read_o  = '{state_q == Run, pair_q >> 1};
  assign done_o       = level_ends_q && depth_q == '0;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      state_q <= Prepare;
      depth_q <= 4'(Levels - 1);
      {level_q, reciprocal_q, pair_q, written_q, byte_q} <= '0;
      {first_pair_q, second_byte_q, level_ends_q} <= '0;
    end else begin
      level_ends_q <= digits_o.valid && written_q == '0;
      if (digits_o.valid) written_q <= written_q - 1'b1;
      unique case (state_q)
        Prepare: begin
          {level_q, reciprocal_q} <= {level, reciprocals[{depth_q, rounded_i}]};
          {pair_q, written_q, first_pair_q} <= {level.last_pair, level.last_pair, 1'b1};
          if (top) byte_q <= last_byte_i;
          state_q <= Run;
        end
        Run: begin
          if (bytes != '0) byte_q <= byte_q - 1'b1;
          second_byte_q <= !turn.completes;
          if (turn.completes) {pair_q, first_pair_q} <= {pair_q - 9'd1, 1'b0};
          if (turn.completes && pair_q == '0) state_q <= Drain;
        end
        default:
        if (level_ends_q && depth_q != '0) begin
          depth_q <= depth_q - 1'b1;
          state_q <= Prepare;
        end
      endcase
    end
  end

  // A digit with no partner passes by the divider.
  digit_t digit_q, lone_q, quotient, remainder, bound;
  logic [7:0] data_q;
  logic [26:0] value_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      turns_q <= '{default: '0};
      {digit_q, lone_q, data_q, value_q} <= '0;
    end else begin
      turns_q[0] <= turn;
      for (int n = 1; n < Latency; n++) turns_q[n] <= turns_q[n-1];
      digit_q <= top ? '0 : pair_i[turns_q[0].odd];
      data_q  <= word_i[turns_q[0].lane];
      value_q <= {turns_q[1].starts ? 19'(digit_q) : value_q[18:0], data_q};
      if (turns_q[1].last) lone_q <= digit_q;
    end
  end

  pqs_sntrup_divider u_divider (
      .clk_i,
      .clear_i,
      .modulus_i   (level_q.modulus),
      .reciprocal_i(reciprocal_q),
      .value_i     (value_q),
      .quotient_o  (quotient),
      .remainder_o (remainder)
  );

  assign bound = turns_q[Latency-1].last ? level_q.last_modulus : level_q.modulus;
  assign digits_o = '{
          valid: turns_q[Latency-1].completes,
          index: {written_q, 1'b0},
          digits: {
            quotient >= bound ? quotient - bound : quotient,
            turns_q[Latency-1].last && level_q.last_bytes == '0 ? lone_q : remainder
          }
      };

endmodule
