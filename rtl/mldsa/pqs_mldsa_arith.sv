// The engine for polynomial arithmetic: LANES butterflies over a RAM of two banks.
//
// A word is LANES coefficients. A pointwise instruction takes 256 / LANES cycles and a transform
// four times that, with no gap between layers or instructions. The transforms have constant
// geometry: each Ntt layer reads positions j and j + 128 and writes 2j and 2j + 1, and each Intt
// layer does the reverse. Intt uses the same Cooley-Tukey butterfly as Ntt, which leaves
// coefficient n times zeta^n; Finish takes that out and adds another polynomial on the way.
//
// A layer writes to the two addresses that it read, so after t layers of Ntt a word's address is
// its index rotated right by t bits. Its bank is the parity of that address, inverted on side 1. So
// the two words of a butterfly are in different banks, and so are those of slots on opposite sides.
//
// A result can be read eight cycles after its operands were. Only the layers of 16 lanes would need
// it sooner, and they pause for four cycles.
module pqs_mldsa_arith
  import pqs_wipe_pkg::*;
  import pqs_mldsa_pkg::*;
  import pqs_mldsa_isa_pkg::*;
#(
    parameter int unsigned LANES = 2,
    parameter int unsigned SLOTS = 32,
    localparam int unsigned Bits = 8 - $clog2(LANES)
) (
    input  logic              clk_i,
    input  logic              clear_i,
    input  wipe_t             wipe_i,
    input  logic              valid_i,
    input  arith_t            arith_i,
    output logic              pop_o,       // arith_i starts
    input  logic              cancel_i,    // drop an Intt that is running
    // The inbox, whose word comes two cycles after in_re_o.
    input  logic              in_there_i,  // what arith_i fetches
    output fetch_t            in_fetch_o,  // of the running instruction
    output logic              in_re_o,
    output logic [Bits-1:0]   in_index_o,
    input  coef_t [LANES-1:0] in_data_i,
    input  logic [LANES-1:0]  in_plus_i,   // the challenge; zero unless it was asked for
    input  logic [LANES-1:0]  in_minus_i,
    // The outbox.
    input  logic              out_room_i,
    output logic              out_we_o,
    output coef_t [LANES-1:0] out_data_o
);

  localparam int unsigned Words = 2 ** Bits;
  localparam int unsigned Pause = Words < 32 ? 8 - Words / 4 : 0;
  localparam int unsigned Depth = SLOTS * Words / 2;
  localparam int unsigned AddrBits = $clog2(Depth);

  typedef coef_t [LANES-1:0] word_t;
  typedef logic [Bits-1:0] index_t;

  function automatic index_t rotate(index_t index, logic [2:0] by);
    index_t turned = index;
    for (int b = 0; b < 3; b++) if (by[b]) turned = Bits'({turned, turned} >> 2 ** b % Bits);
    return turned;
  endfunction

  // The running instruction.
  arith_t now_q;
  arith_e op;
  index_t step_q;
  logic [2:0] layer_q;
  logic busy_q, forward, inverse, transform, last_pass, pass_ends, free, issues;

  assign op        = now_q.op;
  assign forward   = op == Ntt;
  assign inverse   = op == Intt;
  assign transform = forward || inverse;
  assign last_pass = !transform || layer_q == 3'd7;
  assign pass_ends = step_q ==
      Bits'(!transform ? Words - 1 : Words / 2 - 1 + (last_pass ? 0 : Pause));
  assign free      = !busy_q || (pass_ends && last_pass) || (cancel_i && inverse);
  assign issues    = busy_q && !(Pause != 0 && transform && step_q[Bits-1]);
  assign pop_o     = valid_i && free && in_there_i && (!arith_i.show || out_room_i);

  assign in_fetch_o = now_q.fetch;
  assign in_re_o    = busy_q && op inside {Load, Mac};
  assign in_index_o = step_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) {busy_q, now_q} <= '0;
    else if (free) {busy_q, now_q} <= {pop_o, arith_i};
    if (clear_i || free) {layer_q, step_q} <= '0;
    else if (pass_ends) {layer_q, step_q} <= {layer_q + 3'd1, Bits'(0)};
    else step_q <= step_q + 1'b1;
  end

  // A step reads two words, `first` and `second`, and writes one or two.
  typedef enum logic [1:0] {
    FactorBank0,
    FactorBank1,
    FactorInbox,
    FactorTable
  } factor_e;

  typedef struct packed {
    logic    swap;  // `first` is in bank 1
    logic    inverse;
    logic    uses_u;
    logic    uses_v;
    logic    uses_w;
    factor_e factor;
  } operands_t;

  typedef struct packed {
    logic [1:0]           enables;
    logic                 swap;  // the sums go to bank 1
    logic                 forward;
    logic                 show;
    part_e                part;
    logic [4:0]           slot;
    logic [1:0][Bits-2:0] rows;
  } write_t;

  operands_t [1:0] operands_q;
  write_t [7:0] write_q;
  logic [1:0][4:0] read_slots_q;
  logic [1:0] read_enables_q;
  logic [2:0] turns;
  logic [Bits-2:0] first_row, second_row;
  logic [4:0] first_slot, second_slot;
  logic reads_src, reads_first, reads_second, read_swap, write_swap;

  assign turns = forward ? layer_q : inverse ? ~layer_q :
                 op inside {Mac, Product} ? 3'(8 % Bits) : '0;

  assign reads_src    = op inside {Mac, Product, Finish};
  assign reads_first  = issues && (now_q.add || !(op inside {Load, Mac, Finish}));
  assign reads_second = issues && (reads_src || transform);
  assign first_slot   = op == Product ? SlotChallenge.number : now_q.dst.number;
  assign second_slot  = reads_src ? now_q.src.number : now_q.dst.number;
  assign first_row    = (Bits - 1)'(rotate(step_q, turns) >> 1);
  assign second_row   = first_row | (Bits - 1)'(rotate({transform, (Bits - 1)'(0)}, turns) >> 1);
  assign write_swap   = ^step_q ^ now_q.dst.side;
  assign read_swap    = reads_src ? ^step_q ^ !now_q.src.side : write_swap;

  // The challenge is loaded as the difference of its plus and minus ones.
  always_ff @(posedge clk_i) begin
    if (clear_i) {operands_q, write_q, read_slots_q, read_enables_q} <= '0;
    else begin
      read_enables_q <= read_swap ? {reads_first, reads_second} : {reads_second, reads_first};
      read_slots_q <= read_swap ? {first_slot, second_slot} : {second_slot, first_slot};
      operands_q[1] <= operands_q[0];
      operands_q[0] <= '{
          swap: read_swap,
          inverse: inverse,
          uses_u: reads_first && op != Product,
          uses_v: reads_second,
          uses_w: issues && op != Copy && !now_q.fetch.ball,
          factor: op inside {Load, Mac} ? FactorInbox : op != Product ? FactorTable :
                  read_swap ? FactorBank1 : FactorBank0
      };
      write_q[7:1] <= write_q[6:0];
      write_q[0] <= '{
          enables: {2{issues}} & {transform || write_swap, transform || !write_swap},
          swap: write_swap ^ now_q.fetch.ball,
          forward: forward,
          show: issues && now_q.show,
          part: now_q.part,
          slot: now_q.dst.number,
          rows: write_swap ? {first_row, second_row} : {second_row, first_row}
      };
    end
  end

  // Cycle 0 reads the RAM. Cycle 1: choose the operands.
  operands_t operands;
  word_t rdata[2], twiddles, u_q, v_q, w_q, first, second;
  coef_t [2*LANES-1:0] both;

  pqs_mldsa_twiddles #(
      .LANES(LANES)
  ) u_twiddles (
      .clk_i,
      .op_i     (op),
      .layer_i  (layer_q),
      .step_i   (step_q),
      .factors_o(twiddles)
  );

  assign operands = operands_q[1];
  assign first    = rdata[operands.swap];
  assign second   = rdata[!operands.swap];
  assign both     = {second, first};

  always_ff @(posedge clk_i) begin
    for (int n = 0; n < LANES; n++) begin
      u_q[n] <= !operands.uses_u ? 23'(in_plus_i[n]) : operands.inverse ? both[2*n] : first[n];
      v_q[n] <= !operands.uses_v ? One : operands.inverse ? both[2*n+1] : second[n];
      if (!operands.uses_w) w_q[n] <= 23'(in_minus_i[n]);
      else if (operands.factor == FactorInbox) w_q[n] <= in_data_i[n];
      else if (operands.factor == FactorTable) w_q[n] <= twiddles[n];
      else w_q[n] <= rdata[operands.factor[0]][n];
    end
  end

  // Cycles 2 to 6: the butterflies.
  word_t sums, differences;

  for (genvar n = 0; n < LANES; n++) begin : g_lane
    part_e part_q;  // the lanes lie far apart, so each keeps a copy
    (* keep *) always_ff @(posedge clk_i) part_q <= write_q[5].part;

    pqs_mldsa_butterfly u_butterfly (
        .clk_i,
        .clear_i,
        .u_i         (u_q[n]),
        .v_i         (v_q[n]),
        .w_i         (w_q[n]),
        .part_i      (part_q),
        .sum_o       (sums[n]),
        .difference_o(differences[n])
    );
  end

  // Cycle 7: write one word or two.
  write_t write;
  word_t [1:0] results;
  coef_t [2*LANES-1:0] woven;
  logic unused_part;

  assign write       = write_q[7];
  assign results     = write.forward ? woven : {differences, sums};
  assign out_we_o    = write.show;
  assign out_data_o  = sums;
  assign unused_part = ^write.part;

  for (genvar n = 0; n < LANES; n++) begin : g_weave
    assign woven[2*n+:2] = {differences[n], sums[n]};
  end

  // Block RAMs are 36 bits wide. A wide word has a few bits more than fill them, and those are
  // cheaper in LUTs.
  localparam int unsigned Width = 23 * LANES, InBlocks = LANES < 8 ? Width : Width / 36 * 36;

  for (genvar b = 0; b < 2; b++) begin : g_bank
    logic [Width-1:0] written, read;

    assign written  = results[write.swap != 1'(b)];
    assign rdata[b] = read;

    for (genvar low = 0; low < Width; low += InBlocks) begin : g_columns
      localparam int unsigned Columns = low == 0 ? InBlocks : Width - InBlocks;

      pqs_wiped_ram #(
          .WIDTH(Columns),
          .DEPTH(Depth),
          .BLOCK(low == 0)
      ) u_ram (
          .clk_i,
          .wipe_i,
          .we_i   (write.enables[b]),
          .waddr_i(AddrBits'({write.slot, write.rows[b]})),
          .wdata_i(written[low+:Columns]),
          .re_i   (read_enables_q[b]),
          .raddr_i(AddrBits'({read_slots_q[b], write_q[0].rows[b]})),
          .rdata_o(read[low+:Columns])
      );
    end
  end

`ifndef SYNTHESIS
  logic first_side;
  assign first_side = op == Product ? SlotChallenge.side : now_q.dst.side;
  pqs_assert OppositeSides (
      .clk_i,
      .holds_i(clear_i || !(reads_src && reads_first) || first_side != now_q.src.side)
  );
`endif

endmodule
