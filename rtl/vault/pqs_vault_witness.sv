// Reaches the verdict on an ML-DSA signature a second time, with none of the kernel's registers.
//
// From the words that go to the kernel it checks the bound on z and the form of the hints (FIPS 204,
// Algorithms 8 and 21), a byte a cycle, and keeps c~. From the kernel's use of the hash it checks that
// the last message had the length of mu || w1Encode(w1), and that its whole digest is c~. It does not
// compute w1 again. agrees_o is final three cycles after the digest's last word.
module pqs_vault_witness
  import pqs_wipe_pkg::*;
  import pqs_hash_pkg::*;
  import pqs_vault_pkg::*;
(
    input  logic           clk_i,
    input  wipe_t          wipe_i,
    input  level_t         level_i,
    input  logic           launch_i,  // of any run
    input  logic           verifies_i,
    input  logic           has_key_i,
    // A word stays on offer until it has been sent, which has to wait for ready_o.
    input  logic           offered_i,
    input  logic [63:0]    word_i,
    output logic           ready_o,
    input  logic           sent_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  hash_request_t  request_i,
    input  hash_response_t response_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic           agrees_o
);

  typedef enum logic [2:0] {
    Idle,
    Key,      // this and the next two count words
    Commit,
    Z,
    Indices,  // this and the next count bytes
    Counts,
    Walk,     // through the indices, row by row
    Sound     // the hints are well formed
  } phase_e;

  localparam int unsigned MostHints = 80, MostRows = 8;

  logic clear;
  logic [6:0] omega;

  assign clear = wipe_i.active || launch_i;
  assign omega = 7'(by_level(level_i, 80, 55, 75));

  // The parts of the packet. A word whose bytes are looked at is sent with the last of them.
  phase_e phase_q, seen_q;  // seen_q says what byte_q is
  logic [9:0] count_q, limit;
  logic [7:0] byte_q;
  logic [2:0] lane_q;
  logic by_bytes, looks, counts, ends, next_row, gives_up;

  always_comb begin
    unique case (phase_q)
      Key:     limit = 10'(by_level(level_i, 163, 243, 323));
      Commit:  limit = 10'(by_level(level_i, 3, 5, 7));
      Z:       limit = 10'(by_level(level_i, 4 * 72 - 1, 5 * 80 - 1, 7 * 80 - 1));
      Indices: limit = 10'(by_level(level_i, 79, 54, 74));
      default: limit = 10'(by_level(level_i, 3, 5, 7));
    endcase
  end

  assign by_bytes = phase_q inside {Z, Indices, Counts};
  assign ready_o  = !by_bytes || &lane_q;
  assign looks    = by_bytes && (&lane_q ? sent_i : offered_i);
  assign counts   = phase_q inside {Key, Commit, Z} ? sent_i : looks || next_row;
  assign ends     = counts && count_q == limit;

  always_ff @(posedge clk_i) begin
    if (wipe_i.active || gives_up) phase_q <= Idle;
    else if (launch_i) phase_q <= !verifies_i ? Idle : has_key_i ? Key : Commit;
    else if (ends) phase_q <= phase_e'(phase_q + 3'd1);

    if (clear || ends) count_q <= '0;
    else if (counts) count_q <= count_q + 10'd1;

    if (clear) lane_q <= '0;
    else if (looks) lane_q <= lane_q + 3'd1;

    byte_q <= looks ? word_i[8*lane_q+:8] : '0;
    seen_q <= looks ? phase_q : Idle;
  end

  // A field of z is gamma1 - z, in 18 or 20 bits. It is out of range within beta of either end.
  logic [25:0] window_q;
  logic [19:0] field_q, field;
  logic [4:0] held_q, width;
  logic [1:0] spare;
  logic shifted_q, whole, whole_q, outside, outside_q;

  assign width = 5'(by_level(level_i, 18, 20, 20));
  assign whole = held_q >= width;
  assign spare = 2'(held_q[2:1] - width[2:1]);
  assign field = width[1] ? {{2{field_q[19]}}, field_q[19:2]} : field_q;
  assign outside = field[19] ?
      &field[18:8] && field[7:0] >= 8'(by_level(level_i, 256 - 78, 256 - 196, 256 - 120)) :
      ~|field[18:8] && field[7:0] <= 8'(by_level(level_i, 78, 196, 120));

  always_ff @(posedge clk_i) begin
    if (clear) {window_q, held_q, shifted_q, whole_q, outside_q} <= '0;
    else begin
      if (seen_q == Z) begin
        window_q <= {byte_q, window_q[25:8]};
        held_q   <= (whole ? 5'({spare, 1'b0}) : held_q) + 5'd8;
      end
      shifted_q <= seen_q == Z;
      whole_q   <= shifted_q && whole;
      if (whole_q && outside) outside_q <= 1'b1;
    end
    field_q <= 20'(window_q >> {~spare, 1'b0});
  end

  // The counts come last, so each index leaves a bit that says whether it is above the one before.
  // A count that falls or exceeds omega is one that the walk does not meet.
  logic [MostHints-1:0] rises_q;
  logic [MostRows-1:0][7:0] totals_q;
  logic [7:0] previous_q, total;
  logic [6:0] at_q, used_q;
  logic first_q, walks, steps, rises;

  assign total    = level_i == 2'd3 ? totals_q[7] : level_i == 2'd2 ? totals_q[5] : totals_q[3];
  assign rises    = level_i == 2'd3 ? rises_q[74] : level_i == 2'd2 ? rises_q[54] : rises_q[79];
  assign walks    = phase_q == Walk && seen_q == Idle;
  assign next_row = walks && total == 8'(at_q);
  assign steps    = walks && total != 8'(at_q);
  assign gives_up = steps && (at_q == omega || !(first_q || rises));

  always_ff @(posedge clk_i) begin
    if (clear) {rises_q, totals_q, previous_q, used_q} <= '0;
    else begin
      if (seen_q == Indices || steps) rises_q <= {rises_q[MostHints-2:0], byte_q > previous_q};
      if (seen_q == Counts || next_row) totals_q <= {totals_q[MostRows-2:0], byte_q};
      if (seen_q == Indices) previous_q <= byte_q;
      if (seen_q == Indices && byte_q != '0) used_q <= at_q + 7'd1;
    end
    if (clear || seen_q == Counts) at_q <= '0;
    else if (seen_q == Indices || steps) at_q <= at_q + 7'd1;
    first_q <= !steps;
  end

  // The hash. Each message starts the comparison afresh, so that the last one's stands.
  logic [63:0] digest_q, commitment;
  logic [7:0] absorbed_q;
  logic [3:0] read_q;
  logic absorbs_q, closes_q, aborts_q, reads_q, right_length_q, complete_q, differs;

  always_ff @(posedge clk_i) begin
    absorbs_q <= request_i.valid && response_i.ready && !wipe_i.active;
    reads_q   <= request_i.ready && response_i.valid;
    {closes_q, aborts_q, digest_q} <= {request_i.last, request_i.aborts, response_i.data};

    if (clear || aborts_q || (absorbs_q && closes_q)) absorbed_q <= '0;
    else if (absorbs_q) absorbed_q <= absorbed_q + 8'd1;

    if (clear) {right_length_q, read_q} <= '0;
    else if (absorbs_q) begin
      right_length_q <= closes_q && absorbed_q == 8'(by_level(level_i, 8 + 96, 8 + 96, 8 + 128));
      read_q         <= '0;
    end else if (reads_q) read_q <= read_q + 4'd1;

    complete_q <= right_length_q && read_q == 4'(by_level(level_i, 4, 6, 8)) &&
        phase_q == Sound && !outside_q && used_q <= at_q;
  end

  assign agrees_o = complete_q && !differs;

  pqs_wiped_ram #(
      .WIDTH(64),
      .DEPTH(8),
      .BLOCK(1'b0)
  ) u_commitment (
      .clk_i,
      .wipe_i,
      .we_i   (phase_q == Commit),
      .waddr_i(count_q[2:0]),
      .wdata_i(word_i),
      .re_i   (phase_q == Sound),
      .raddr_i(read_q[2:0] + 3'(reads_q)),
      .rdata_o(commitment)
  );

  pqs_equal u_equal (
      .clk_i,
      .clear_i  (clear || absorbs_q),
      .valid_i  (reads_q && phase_q == Sound),
      .a_i      (digest_q),
      .b_i      (commitment),
      .differs_o(differs)
  );

endmodule
