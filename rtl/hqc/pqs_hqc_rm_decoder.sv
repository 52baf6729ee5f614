// Decodes repeated Reed-Muller words to the nearest symbols, in the same cycles whatever they hold.
//
// It counts the ones at each of the 128 places over a symbol's copies, and feeds those counts, four
// a cycle, to a pipelined Hadamard transform. The symbol is the first index of the greatest
// magnitude, with the sign as its top bit. The pipeline moves only while it is fed, so a symbol
// comes out during the second one after it. After last_i it feeds itself, and further symbols are
// junk.
module pqs_hqc_rm_decoder
  import pqs_hqc_pkg::*;
(
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        wipe_i,  // for at least 33 cycles, with clear_i
    input  level_t      level_i,
    input  logic        valid_i,
    output logic        ready_o,
    input  logic [63:0] word_i,
    input  logic        last_i,
    output logic        symbol_valid_o,
    input  logic        symbol_ready_i,
    output gf_t         symbol_o
);

  localparam int unsigned Lanes = 4;

  // The index in the register before stage n is phase_q less this. A stage takes 2^(4 - n) + 1
  // steps.
  function automatic int lag(int n);
    return 1 + n + 32 - (32 >> n);
  endfunction

  localparam int unsigned PeakLag = lag(5) + 5;

  typedef enum logic [1:0] {
    Counting,
    Feeding,
    Flushing
  } state_e;

  state_e state_q;
  logic [127:0][2:0] ones_q;
  logic [31:0][Lanes-1:0][2:0] groups;
  logic [4:0] phase_q;
  logic [3:0] words_q;
  logic advances, takes;

  assign ready_o  = state_q == Counting;
  assign takes    = valid_i && ready_o;
  assign advances = !ready_o && !symbol_valid_o;
  assign groups   = ones_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) {state_q, phase_q, words_q} <= {Counting, 9'd0};
    else if (takes) begin
      words_q <= words_q + 1'b1;
      if (words_q == {Sets[level_i].copies - 3'd1, 1'b1}) state_q <= last_i ? Flushing : Feeding;
    end else if (advances) begin
      {phase_q, words_q} <= {phase_q + 5'd1, 4'd0};
      if (&phase_q && state_q == Feeding) state_q <= Counting;
    end

    // The halves change places with each word.
    if (clear_i || (advances && &phase_q)) ones_q <= '0;
    else if (takes) begin
      ones_q[63:0] <= ones_q[127:64];
      for (int x = 0; x < 64; x++) begin
        ones_q[64+x] <= ones_q[x] ^ {3{word_i[x]}} & {&ones_q[x][1:0], ones_q[x][0], 1'b1};
      end
    end
  end

  // The transform, of ones less zeros. Stage n has values of 4 + n bits, and gives one bit more.
  logic signed [10:0] values[8][Lanes];

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    logic signed [3:0] lead_q;

    assign values[0][lane] = 11'(lead_q);

    always_ff @(posedge clk_i) begin
      if (clear_i) lead_q <= '0;
      else if (advances) lead_q <= {groups[phase_q][lane], 1'b0} - 4'(Sets[level_i].copies);
    end

    for (genvar n = 0; n < 7; n++) begin : g_stage
      localparam int unsigned Bits = 5 + n;
      logic signed [3+n:0] value, first, second;
      logic signed [4+n:0] addend, result_q;
      logic subtracts;

      assign value             = values[n][lane][3+n:0];
      assign addend            = subtracts ? ~Bits'(second) : Bits'(second);
      assign values[n+1][lane] = 11'(result_q);

      if (n < 5) begin : g_in_time
        localparam int unsigned Distance = 16 >> n;
        // Like a RAM it stays until a wipe, which lets an FPGA keep it in shift-register LUTs.
        logic [2*Distance:1][3+n:0] past_q;

        assign subtracts = 1'((phase_q - 5'(lag(n) + Distance)) >> 4 - n);
        assign first     = subtracts ? past_q[2*Distance] : value;
        assign second    = past_q[Distance];

        always_ff @(posedge clk_i) begin
          if (advances || wipe_i) past_q <= {past_q[2*Distance-1:1], value};
        end
      end else begin : g_across
        localparam int unsigned Distance = 64 >> n;

        assign subtracts = (lane & Distance) != 0;
        assign first     = subtracts ? values[n][lane^Distance][3+n:0] : value;
        assign second    = subtracts ? value : values[n][lane^Distance][3+n:0];
      end

      always_ff @(posedge clk_i) begin
        if (clear_i) result_q <= '0;
        else if (advances) result_q <= Bits'(first) + addend + Bits'(subtracts);
      end
    end
  end

  // The peak. Every value is even, as it is the sum of 128 odd numbers.
  typedef struct packed {
    logic [8:0] magnitude;
    logic       positive;
    logic [1:0] lane;
  } peak_t;

  function automatic peak_t greater(peak_t one, peak_t later);
    return later.magnitude > one.magnitude ? later : one;
  endfunction

  peak_t [Lanes-1:0] singles_q;
  peak_t [1:0] pairs_q;
  peak_t group_q;
  logic [8:0] best_q;
  logic [4:0] index;
  logic [1:0] junk_q;  // frames that came before the first word

  assign index = phase_q - 5'(PeakLag);

  always_ff @(posedge clk_i) begin
    if (clear_i) {singles_q, pairs_q, group_q, best_q, symbol_o, symbol_valid_o, junk_q} <= '0;
    else if (advances) begin
      for (int lane = 0; lane < Lanes; lane++) begin
        singles_q[lane] <= '{
            magnitude: (values[7][lane][9:1] ^ {9{values[7][lane][10]}}) + 9'(values[7][lane][10]),
            positive: !values[7][lane][10],
            lane: 2'(lane)
        };
      end
      pairs_q <= {greater(singles_q[2], singles_q[3]), greater(singles_q[0], singles_q[1])};
      group_q <= greater(pairs_q[0], pairs_q[1]);
      if (index == '0 || group_q.magnitude > best_q)
        {best_q, symbol_o} <= {group_q.magnitude, group_q.positive, index, group_q.lane};
      if (&index && junk_q[1]) symbol_valid_o <= 1'b1;
      else if (&index) junk_q <= junk_q + 1'b1;
    end else if (symbol_ready_i) symbol_valid_o <= 1'b0;
  end

endmodule
