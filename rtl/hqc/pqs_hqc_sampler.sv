// HQC's two fixed-weight samplers, a draw a cycle, and the three lists of positions that they fill.
//
// A key is y and then x, in lists 0 and 1. Its sampler rejects draws, so it always makes 2 w +
// SPARE of them and ignores those left over. Should that be too few, it goes on until the key is
// whole. The positions gather in shift registers, and only then move to the lists, so that no
// rejection reaches an address.
//
// Noise is r2, e and r1, in lists 0 to 2. Each takes w_r draws, and is then sifted from its end:
// position i becomes i if a later one equals it.
module pqs_hqc_sampler
  import pqs_hqc_pkg::*;
  import pqs_wipe_pkg::*;
#(
    parameter int unsigned SPARE = 48
) (
    input  logic             clk_i,
    input  logic             clear_i,
    input  wipe_t            wipe_i,
    input  level_t           level_i,
    input  logic             key_i,    // this or the next starts it, if it is not busy
    input  logic             noise_i,
    output logic             busy_o,
    input  logic             word_valid_i,
    output logic             word_ready_o,
    input  logic [63:0]      word_i,
    output logic             enough_o,  // for a cycle: it takes no more words
    // The lists, as a RAM, while it is not busy.
    input  logic             read_i,
    input  logic [7:0]       index_i,
    output logic [2:0][15:0] positions_o
);

  localparam int unsigned LastOfAnyKey = 32'(Hqc5.last_key), ListDepth = 192;

  typedef enum logic [2:0] {
    Idle,
    Drawing,    // y and x
    Unloading,  // those, to their lists
    Scaling,    // draws, to a list of noise
    Sifting     // that list
  } state_e;

  state_e state_q;
  logic [1:0] list_q;     // being drawn, or sifted
  logic [8:0] draws_q;    // that a key still has to make
  logic [7:0] missing_q;  // positions of y or x, less one
  logic [7:0] next_q;     // the index to draw, or to read back
  logic [7:0] slot_q;     // the index to write when sifting or unloading
  logic asks_q;           // next_q is still to be drawn or read
  logic [7:0] last_key, last_noise;
  logic drawing, unloading, scaling, sifting, draws_none;

  assign last_key   = Sets[level_i].last_key;
  assign last_noise = Sets[level_i].last_noise;
  assign drawing    = state_q == Drawing;
  assign unloading  = state_q == Unloading;
  assign scaling    = state_q == Scaling;
  assign sifting    = state_q == Sifting;
  assign busy_o     = state_q != Idle;
  assign draws_none = clear_i || !(drawing || scaling || sifting);

  // From words to positions.
  logic [31:0] draw;
  logic [15:0] position;
  logic [7:0] draw_index_q, position_index;
  logic wants, can_cut, slicer_ready, draw_valid, position_valid, refused;

  assign wants        = drawing || (scaling && asks_q);
  assign word_ready_o = slicer_ready && busy_o;

  pqs_slicer #(
      .UNIT(8),
      .BITS(32),
      .TAIL(32)
  ) u_slicer (
      .clk_i,
      .clear_i     (draws_none),
      .word_valid_i,
      .word_ready_o(slicer_ready),
      .word_i,
      .units_i     (drawing ? 3'd3 : 3'd4),
      .want_i      (wants),
      .enough_o    (can_cut),
      .valid_o     (draw_valid),
      .chunk_o     (draw)
  );

  pqs_hqc_position u_position (
      .clk_i,
      .clear_i   (draws_none),
      .level_i,
      .for_key_i (drawing),
      .valid_i   (draw_valid),
      .draw_i    (draw),
      .index_i   (draw_index_q),
      .valid_o   (position_valid),
      .position_o(position),
      .index_o   (position_index),
      .refused_o (refused)
  );

  // A position is probed in one cycle, and judged in the next.
  logic [LastOfAnyKey:0][15:0] y_q;
  logic [15:0] probe_q, judged, sifted, oldest_x;
  logic [1:0] refused_q;
  logic read_q, probes_q, judges_q, repeated, accepts, completes;

  assign accepts   = drawing && judges_q && !list_q[1] && !refused_q[1] && !repeated;
  assign completes = accepts && missing_q == '0;
  assign sifted    = sifting && repeated ? 16'(slot_q) : judged;

  pqs_hqc_repeats #(
      .ENTRIES(32'(Hqc5.last_noise)),
      .OLDEST (LastOfAnyKey)
  ) u_repeats (
      .clk_i,
      .clear_i,
      .empty_i   (!busy_o || scaling || (completes && !list_q[0])),
      .probe_i   (probe_q),
      .value_o   (judged),
      .repeated_o(repeated),
      .keep_i    (accepts || unloading || (sifting && judges_q)),
      .kept_i    (sifted),
      .oldest_o  (oldest_x)
  );

  always_ff @(posedge clk_i) begin
    if (clear_i) {draw_index_q, read_q, probe_q, probes_q, judges_q, refused_q} <= '0;
    else begin
      draw_index_q <= next_q;
      read_q       <= sifting && asks_q;
      probe_q      <= drawing ? position : positions_o[list_q];
      probes_q     <= drawing ? position_valid : read_q;
      judges_q     <= probes_q;
      refused_q    <= {refused_q[0], refused};
    end
    // Like a RAM it stays until a wipe, which lets an FPGA keep it in shift-register LUTs.
    if ((accepts && !list_q[0]) || unloading || wipe_i.write)
      y_q <= {y_q[LastOfAnyKey-1:0], judged};
  end

  always_ff @(posedge clk_i) begin
    enough_o <= 1'b0;
    unique case (state_q)
      Drawing: begin
        if (judges_q && draws_q != '0) draws_q <= draws_q - 1'b1;
        if (accepts) missing_q <= missing_q == '0 ? last_key : missing_q - 1'b1;
        if (completes) list_q <= list_q + 1'b1;
        if (list_q[1] && draws_q == '0)
          {state_q, enough_o, slot_q} <= {Unloading, 1'b1, 8'(LastOfAnyKey)};
      end
      Unloading: begin
        slot_q <= slot_q - 1'b1;
        if (slot_q == '0) state_q <= Idle;
      end
      Scaling: begin
        slot_q <= last_noise;
        if (asks_q && can_cut) begin
          if (next_q == last_noise) asks_q <= 1'b0;
          else next_q <= next_q + 1'b1;
        end
        if (position_valid && position_index == last_noise) {state_q, asks_q} <= {Sifting, 1'b1};
      end
      Sifting: begin
        if (next_q == '0) asks_q <= 1'b0;
        else next_q <= next_q - 1'b1;
        if (judges_q) slot_q <= slot_q - 1'b1;
        if (judges_q && slot_q == '0) begin
          if (list_q[1]) {state_q, enough_o} <= {Idle, 1'b1};
          else {state_q, asks_q, list_q} <= {Scaling, 1'b1, list_q + 2'd1};
        end
      end
      default: begin
        {list_q, next_q, asks_q, missing_q} <= {2'd0, 8'd0, 1'b1, last_key};
        draws_q <= {last_key, 1'b0} + 9'(2 + SPARE);
        if (key_i) state_q <= Drawing;
        else if (noise_i) state_q <= Scaling;
      end
    endcase
    if (clear_i) begin
      state_q <= Idle;
      {enough_o, list_q, draws_q, missing_q, next_q, slot_q, asks_q} <= '0;
    end
  end

  // The lists. Nothing is written while a key is drawn.
  logic writes_noise;
  assign writes_noise = scaling ? position_valid : sifting && judges_q;

  for (genvar n = 0; n < 3; n++) begin : g_list
    logic [15:0] noise, key;

    assign noise = sifting ? sifted : position;
    assign key   = n == 0 ? y_q[LastOfAnyKey] : oldest_x;

    pqs_wiped_ram #(
        .WIDTH(16),
        .DEPTH(ListDepth),
        .BLOCK(1'b0)
    ) u_ram (
        .clk_i,
        .wipe_i,
        .we_i   (unloading ? n < 2 : list_q == 2'(n) && writes_noise),
        .waddr_i(scaling ? position_index : slot_q),
        .wdata_i(unloading && n < 2 ? key : noise),
        .re_i   (sifting ? asks_q : read_i),
        .raddr_i(sifting ? next_q : index_i),
        .rdata_o(positions_o[n])
    );
  end

`ifndef SYNTHESIS
  pqs_assert ReadsWhenIdle (.clk_i, .holds_i(clear_i || !(read_i && busy_o)));
`endif

endmodule
