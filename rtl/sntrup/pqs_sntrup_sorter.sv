// Short_random: sorts P words of 32 bits, whose low bits are then a small polynomial of weight 286.
//
// It takes the words two to a beat, in any cycle with valid_i, and fills them up to 768 with ones.
// The sort is Batcher's bitonic one, so no address depends on a word. Phase n sorts runs of 2^n
// words, downward and upward in turn. The 256 words that 1,024 would add are thought of as greater
// than all others, and never move.
//
// The words lie in 96 rows of eight. A row's parity is its bank, so two rows whose numbers differ
// in one bit are read together. They pass four ranks of comparators: one across the rows, and three
// within each, which work only in a phase's last pass. That makes 31 passes of 53 cycles.
module pqs_sntrup_sorter
  import pqs_sntrup_pkg::*;
  import pqs_wipe_pkg::*;
(
    input  logic        clk_i,
    input  logic        clear_i,
    input  wipe_t       wipe_i,
    input  logic        valid_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  logic [63:0] beat_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output piece_t      piece_o
);

  localparam int unsigned Depth = 48, Ranks = 4, Phases = 10;
  localparam int unsigned Latency = Ranks + 1;

  typedef logic [31:0] key_t;

  typedef struct packed {
    logic [7:0]      writes;     // for each RAM, which holds two words of a row
    logic [1:0][5:0] address;    // in each bank
    logic            downward;
    logic            exchanged;  // bank 1 has the lower row
    logic            result;
  } step_t;

  // Loading. The first 286 words get the code of -1 or 1, and the others that of 0.
  logic [8:0] beats_q;
  logic loading, loads;
  key_t drawn[2];

  assign loading = beats_q[8:3] != 6'(Depth);
  assign loads   = loading && (valid_i || beats_q >= 9'(RandomBeats));

  for (genvar n = 0; n < 2; n++) begin : g_drawn
    assign drawn[n] = beats_q >= 9'((P + 1 - n) / 2) ? '1 :
        {beat_i[32*n+2+:30], beats_q < 9'(Weight / 2) ? {beat_i[32*n+1], 1'b0} : Zero};
  end

  // The passes. One compares the rows that differ in the bit `distance_q`.
  logic [3:0] phases_done_q;
  logic [5:0] distance_q, count_q;  // distance_q: ones below that bit
  logic [6:0] lower;
  logic [5:0] upper_address;
  logic within_rows, reads;
  step_t step, steps_q[Latency+1];

  assign lower         = {count_q & ~distance_q, 1'b0} | {1'b0, count_q & distance_q};
  assign upper_address = lower[6:1] | 6'((7'(distance_q) + 7'd1) >> 1);
  assign within_rows   = distance_q == '0;
  assign reads = !loading && phases_done_q != 4'(Phases) &&
      count_q < (distance_q[4] ? 6'd32 : 6'(Depth));
  assign step = '{
          writes: {8{reads}},
          address: ^count_q ? {lower[6:1], upper_address} : {upper_address, lower[6:1]},
          downward: 1'(~{1'b1, lower, 2'b00} >> phases_done_q),
          exchanged: ^count_q,
          result: reads && within_rows && phases_done_q == 4'(Phases - 1)
      };

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {beats_q, phases_done_q, distance_q, count_q} <= '0;
      steps_q <= '{default: '0};
    end else begin
      if (loads) beats_q <= beats_q + 1'b1;
      if (count_q != 6'(Depth + Latency - 1)) count_q <= count_q + 6'(!loading);
      else if (phases_done_q != 4'(Phases)) begin
        count_q       <= '0;
        phases_done_q <= phases_done_q + 4'(within_rows);
        distance_q    <= within_rows ? 6'(~(8'hFF << phases_done_q) >> 2) : distance_q >> 1;
      end
      steps_q[0] <= step;
      for (int n = 1; n <= Latency; n++) steps_q[n] <= steps_q[n-1];
      if (loads) begin
        steps_q[Latency].writes  <= 8'd1 << beats_q[2:0];
        steps_q[Latency].address <= {2{beats_q[8:3]}};
      end
    end
  end

  // The banks and the comparators. Places 0 to 7 are bank 0's.
  key_t keys[Ranks+1][16];

  function automatic logic [63:0] ordered(key_t low, key_t high, logic works, logic downward);
    return works && (low > high) != downward ? {low, high} : {high, low};
  endfunction

  for (genvar n = 0; n < 8; n++) begin : g_pair
    pqs_wiped_ram #(
        .DEPTH(Depth),
        .BLOCK(1'b0)
    ) u_ram (
        .clk_i,
        .wipe_i,
        .we_i   (steps_q[Latency].writes[n]),
        .waddr_i(steps_q[Latency].address[n/4]),
        .wdata_i({keys[Ranks][2*n+1], keys[Ranks][2*n]}),
        .re_i   (steps_q[0].writes[0]),
        .raddr_i(steps_q[0].address[n/4]),
        .rdata_o({keys[0][2*n+1], keys[0][2*n]})
    );

    for (genvar rank = 0; rank < Ranks; rank++) begin : g_rank
      localparam int unsigned Apart = 8 >> rank, Low = n / Apart * 2 * Apart + n % Apart;
      logic works, downward;
      logic [63:0] pair_q;

      // Runs shorter than two rows take their direction from their place.
      assign works = phases_done_q + 4'(rank) >= 4'd3 && (rank == 0 || within_rows);
      assign downward = phases_done_q < 4'd3 ? 1'(~Low >> 1 >> phases_done_q[1:0]) :
          steps_q[rank+1].downward ^ (rank == 0 && steps_q[1].exchanged);
      assign {keys[rank+1][Low+Apart], keys[rank+1][Low]} = pair_q;

      always_ff @(posedge clk_i) begin
        if (clear_i) pair_q <= '0;
        else if (rank == Ranks - 1 && loading) pair_q <= {drawn[1], drawn[0]};
        else pair_q <= ordered(keys[rank][Low], keys[rank][Low+Apart], works, downward);
      end
    end
  end

  // The last pass has two rows in order in each cycle. Its last piece ends with a whole byte.
  always_comb begin
    piece_o.valid = steps_q[Latency].result;
    piece_o.last  = steps_q[Latency].address[0] == 6'(Depth - 1);
    piece_o.count = piece_o.last ? 6'd12 : 6'd16;
    for (int n = 0; n < 16; n++) begin
      piece_o.data[2*n+:2] = piece_o.last && n >= P % 16 ? 2'b00 :
          steps_q[Latency].exchanged ? keys[Ranks][n^8][1:0] : keys[Ranks][n][1:0];
    end
  end

endmodule
