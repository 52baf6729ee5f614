// pqs_mlkem_pack from two outboxes of arithmetic shares to words in Boolean shares, a coefficient a
// cycle.
//
// Compress is pqs_mask_converter's sum of the shares as fractions of q, and a twelve-bit value is its
// corrected sum. With reveals_i the values are joined after that, and the words are public. With
// public_i each outbox holds the polynomial itself, and share 0 of the words is its encoding.
//
// The gadgets cannot stand still, so a coefficient starts only if the queue behind them has room.
module pqs_mlkem_mask_pack
  import pqs_wipe_pkg::*;
  import pqs_mlkem_math_pkg::*;
  import pqs_mlkem_pkg::*;
  import pqs_mask_convert_pkg::*;
#(
    parameter int unsigned LATENCY = 36  // from addends_o to whole_i
) (
    input  logic                  clk_i,
    input  wipe_t                 wipe_i,
    input  logic                  active_i,
    input  rank_e                 rank_i,
    input  code_e                 code_i,
    input  logic                  reveals_i,
    input  logic                  public_i,
    input  logic                  outbox_has_row_i,
    output logic                  outbox_read_o,
    output logic [5:0]            outbox_row_o,
    input  coef_t [1:0][1:0][1:0] outbox_data_i,  // by share, bank and lane
    output logic [1:0][23:0]      addends_o,
    input  logic [1:0][10:0]      fraction_i,     // the top of the sum
    input  coef_t [1:0]           whole_i,
    output logic                  word_valid_o,
    input  logic                  word_ready_i,
    output logic [1:0][63:0]      word_o
);

  // Stages after the outbox's read.
  localparam int unsigned Operand = 3, Compressed = Operand + SumLatency, Whole = Operand + LATENCY;

  logic [Whole:1] valid_q;
  logic [8:0] count_q;
  logic [6:0] owed_q;  // started, and not yet joined into a word
  logic [3:0] bits_q;
  logic busy, bank_q, lane_q, twelve_q, reveals_q, public_q, arrives, arrived_q;
  logic [1:0] leaves, word_valid;

  assign busy = active_i && !count_q[8] && !owed_q[6] && (outbox_has_row_i || count_q[1:0] != '0);
  assign outbox_read_o = busy && count_q[1:0] == '0;
  assign outbox_row_o = count_q[7:2];
  assign arrives = public_q ? valid_q[Operand] : twelve_q ? valid_q[Whole] : valid_q[Compressed];
  assign word_valid_o = word_valid[0];

  always_ff @(posedge clk_i) begin
    if (!active_i)
      {valid_q, count_q, owed_q, bits_q, bank_q, lane_q, twelve_q, reveals_q, public_q, arrived_q} <= '0;
    else begin
      valid_q <= {valid_q[Whole-1:1], busy};
      count_q <= count_q + 9'(busy);
      owed_q <= owed_q + 7'(busy) - 7'(leaves[0]);
      {lane_q, bank_q} <= {count_q[1], count_q[0] ^ count_q[2] ^ count_q[7]};
      twelve_q <= bits_q == 4'd12;
      {bits_q, reveals_q, public_q, arrived_q} <= {code_bits(code_i, rank_i), reveals_i, public_i, arrives};
    end
  end

  logic [1:0][23:0] fractions_q;
  coef_t [1:0] reduced_q, value;
  coef_t revealed;
  logic [23:0] half;

  assign half = {1'b0, bits_q == 4'd1, 2'b00, bits_q == 4'd4, bits_q == 4'd5, 4'd0,
                 bits_q == 4'd10, bits_q == 4'd11, 12'd0};

  pqs_mask_reveal #(12) u_reveal (
      .clk_i,
      .valid_i(arrives && reveals_q),
      .a_i    (value),
      .value_o(revealed)
  );

  for (genvar s = 0; s < 2; s++) begin : g_share
    coef_t coef_q, value_q, queued;
    logic [23:0] fraction;
    logic [63:0] joined;
    logic [9:0] unused_flags;
    logic queued_valid, joined_valid, free, moves;

    assign moves = free || !joined_valid;
    assign leaves[s] = queued_valid && moves;
    assign addends_o[s] = twelve_q ? 24'(reduced_q[s]) - 24'(s == 0 ? Q : 0) : fractions_q[s];

    pqs_mlkem_mask_scale u_scale (.share_i(coef_q), .fraction_o(fraction));

    always_comb begin
      unique case (bits_q)
        4'd1:    value[s] = 12'(fraction_i[s][10]);
        4'd4:    value[s] = 12'(fraction_i[s][10:7]);
        4'd5:    value[s] = 12'(fraction_i[s][10:6]);
        4'd10:   value[s] = 12'(fraction_i[s][10:1]);
        4'd11:   value[s] = 12'(fraction_i[s]);
        default: value[s] = whole_i[s];
      endcase
    end

    always_ff @(posedge clk_i) begin
      coef_q         <= valid_q[1] ? outbox_data_i[s][bank_q][lane_q] : '0;
      fractions_q[s] <= fraction + (s == 0 ? half : '0);
      reduced_q[s]   <= coef_q - (too_large(coef_q) ? coef_t'(Q) : '0);
      value_q        <= !arrives || reveals_q ? '0 : public_q ? reduced_q[s] : value[s];
    end

    pqs_wiped_queue #(
        .WIDTH(12),
        .DEPTH(64)
    ) u_queue (
        .clk_i,
        .run_i  (active_i),
        .wipe_i,
        .push_i (arrived_q),
        .data_i (value_q | (s == 0 ? revealed : '0)),
        .full_o (unused_flags[0]),
        .valid_o(queued_valid),
        .data_o (queued),
        .pop_i  (moves),
        .empty_o(unused_flags[1])
    );

    pqs_joiner #(
        .UNIT(1),
        .BITS(12)
    ) u_joiner (
        .clk_i,
        .clear_i    (!active_i),
        .in_valid_i (queued_valid),
        .in_ready_o (unused_flags[2]),
        .in_data_i  (queued),
        .in_count_i (7'(bits_q)),
        .in_last_i  (1'b0),
        .out_valid_o(joined_valid),
        .out_ready_i(moves),
        .out_data_o (joined),
        .out_last_o (unused_flags[3]),
        .out_count_o(unused_flags[9:4])
    );

    pqs_buffer #(
        .SLOTS(1)
    ) u_buffer (
        .clk_i,
        .clear_i    (!active_i),
        .in_valid_i (joined_valid),
        .in_ready_o (free),
        .in_data_i  (joined),
        .out_valid_o(word_valid[s]),
        .out_ready_i(word_ready_i),
        .out_data_o (word_o[s])
    );
  end

  logic unused_twin;
  assign unused_twin = leaves[1] ^ word_valid[1];

endmodule
