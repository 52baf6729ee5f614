// A dense vector times a sparse one modulo x^n - 1, plus the other terms of a product_t.
//
// The result is made 448 bits at a time, in order, and so needs no RAM. For bits b and up, a round
// adds the dense vector's window at (b - p) mod n for each position p, one a cycle. The same cycle
// flips the bit of one position of the sparse addend, if that lies in the round. A dense addend is
// one more cycle. So the time does not depend on the positions, but the RAM's addresses do.
//
// A round's seven words leave while the next is made, which waits at its end if they have not.
module pqs_hqc_multiplier
  import pqs_hqc_pkg::*;
(
    input  logic                  clk_i,
    input  logic                  clear_i,
    input  level_t                level_i,
    input  logic                  start_i,  // only while it is not busy
    input  product_t              product_i,
    output logic                  busy_o,
    // pqs_hqc_sampler's lists, and pqs_hqc_vectors.
    output logic                  list_read_o,
    output logic [7:0]            list_index_o,
    input  logic [2:0][15:0]      positions_i,
    output logic                  advance_o,
    output logic                  window_read_o,
    output vector_e               window_source_o,
    output logic [15:0]           window_start_o,
    input  logic [WindowBits-1:0] window_i,
    // The codeword.
    input  logic                  code_valid_i,
    output logic                  code_ready_o,
    input  logic [63:0]           code_i,
    // The result. A tail is zero beyond the n bits.
    output logic                  valid_o,
    input  logic                  ready_i,
    output use_e                  purpose_o,
    output logic [63:0]           word_o,
    output logic                  last_o,
    output logic                  tail_o
);

  localparam int unsigned Columns = 16, Rows = WindowBits / Columns;

  product_t product_q;
  logic [9:0] last_word_q;

  // The terms. A round has the dense addend first, and then the positions from the last.
  logic [9:0] base_q, next_base;  // the round's first word
  logic [7:0] last_index;
  logic starts_q, issues_q, dense_q, ends;

  assign last_index  = product_q.noisy ? Sets[level_i].last_noise : Sets[level_i].last_key;
  assign next_base   = base_q + 10'(WindowWords);
  assign ends        = dense_q ? !product_q.multiplies : list_index_o == '0;
  assign list_read_o = issues_q && advance_o;

  always_ff @(posedge clk_i) begin
    if (clear_i) {product_q, last_word_q, starts_q, issues_q, dense_q, base_q, list_index_o} <= '0;
    else begin
      starts_q <= start_i;
      if (start_i) product_q <= product_i;
      if (starts_q) begin
        last_word_q <= tail_word(level_i) - 10'(product_q.truncated);
        issues_q    <= 1'b1;
        {base_q, dense_q, list_index_o} <= {10'd0, product_q.adds_vector, last_index};
      end else if (list_read_o && ends) begin
        issues_q <= next_base <= last_word_q;
        {base_q, dense_q, list_index_o} <= {next_base, product_q.adds_vector, last_index};
      end else if (list_read_o) {dense_q, list_index_o} <= {1'b0, list_index_o - 8'(!dense_q)};
    end
  end

  // The pipeline. Bit n of these belongs to the term that left the counters n cycles ago.
  logic [5:1] valid_q, ends_q;
  logic [2:1] dense_term_q;
  logic [9:0] term_base_q;
  logic [16:0] offset_q, place_q;  // from the round's first bit, and signed
  logic [4:3][9:0] flip_q;         // whether a bit flips, and which
  logic [Rows-1:0] row_q;
  logic [Columns-1:0] column_q;
  logic [15:0] factor, addend;

  assign factor        = dense_term_q[1] ? '0 : positions_i[0];
  assign addend        = product_q.third_list ? positions_i[2] : positions_i[1];
  assign window_read_o = valid_q[3];

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {valid_q, ends_q, dense_term_q, term_base_q, offset_q, place_q} <= '0;
      {flip_q, row_q, column_q, window_source_o, window_start_o} <= '0;
    end else if (advance_o) begin
      valid_q      <= {valid_q[4:1], issues_q};
      ends_q       <= {ends_q[4:1], issues_q && ends};
      dense_term_q <= {dense_term_q[1], dense_q};
      term_base_q  <= base_q;

      offset_q <= 17'({term_base_q, 6'd0}) - 17'(factor);
      place_q  <= 17'(addend) - 17'({term_base_q, 6'd0});

      window_start_o  <= offset_q[15:0] + (offset_q[16] ? Sets[level_i].n : '0);
      window_source_o <= dense_term_q[2] ? product_q.addend : product_q.factor;
      flip_q[3] <= {product_q.adds_list && !dense_term_q[2] && place_q[16:9] == '0, place_q[8:0]};
      flip_q[4] <= flip_q[3];

      row_q    <= Rows'(flip_q[4][9]) << flip_q[4][8:4];
      column_q <= Columns'(1) << flip_q[4][3:0];
    end
  end

  // The sum, and the finished round.
  logic [Rows-1:0][Columns-1:0] flip;
  logic [WindowBits-1:0] sum_q, sum;
  logic [WindowWords-1:0][63:0] round_q;
  logic [63:0] word;
  logic [9:0] count_q;
  logic [2:0] slot_q;
  logic holds_q, finishes, moves;

  always_comb begin
    for (int i = 0; i < Rows; i++) flip[i] = column_q & {Columns{row_q[i]}};
  end

  always_comb begin
    word = '0;
    for (int i = 0; i < WindowWords; i++) if (slot_q == 3'(i)) word |= round_q[i];
  end

  assign sum          = sum_q ^ window_i ^ flip;
  assign advance_o    = !(ends_q[5] && holds_q);
  assign finishes     = ends_q[5] && !holds_q;
  assign valid_o      = holds_q && (code_valid_i || !product_q.adds_codeword);
  assign moves        = valid_o && ready_i;
  assign code_ready_o = moves && product_q.adds_codeword;
  assign purpose_o    = product_q.purpose;
  assign tail_o       = last_o && !product_q.truncated;
  assign word_o       = (word ^ (product_q.adds_codeword ? code_i : '0)) &
      (tail_o ? tail_mask(level_i) : '1);

  always_ff @(posedge clk_i) begin
    if (clear_i || finishes) sum_q <= '0;
    else if (valid_q[5] && !ends_q[5]) sum_q <= sum;

    if (clear_i) round_q <= '0;
    else if (finishes) round_q <= sum;

    if (clear_i || (moves && last_o)) {busy_o, holds_q, slot_q, count_q, last_o} <= '0;
    else if (start_i) {busy_o, count_q} <= {1'b1, 10'd1};
    else if (finishes) {holds_q, slot_q} <= {1'b1, 3'd0};
    else if (moves) begin
      {slot_q, count_q} <= {slot_q + 3'd1, count_q + 10'd1};
      holds_q <= slot_q != 3'(WindowWords - 1);
      last_o  <= count_q == last_word_q;
    end
  end

`ifndef SYNTHESIS
  pqs_assert StartsWhenIdle (.clk_i, .holds_i(clear_i || !(start_i && busy_o)));
`endif

endmodule
