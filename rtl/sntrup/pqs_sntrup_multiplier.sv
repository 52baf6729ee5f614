// Multiplies the polynomial of digits, in place, by a small one of the store: 2,323 cycles.
//
// Each half of the small polynomial takes a pass, in which the digits stream through the filter and
// zeros then flush it. The product modulo 3 uses the same arithmetic, because its coefficients stay
// within 2P and so never wrap modulo Q. It works while clear_i is low, and the inputs must stay.
module pqs_sntrup_multiplier
  import pqs_sntrup_pkg::*;
  import pqs_sntrup_program_pkg::*;
  import pqs_wipe_pkg::*;
(
    input  logic         clk_i,
    input  logic         clear_i,
    input  wipe_t        wipe_i,
    input  action_e      action_i,
    input  address_t     address_i,
    output read_t        store_read_o,
    input  logic [63:0]  word_i,
    output read_t        pair_read_o,
    input  digit_t [1:0] pair_i,
    output digits_t      digits_o,
    output piece_t       piece_o,   // with TimesInverse
    output logic [9:0]   weight_o,  // likewise, at done_o
    output logic         done_o
);

  localparam int unsigned PassWords = SmallWords / 2, Taps = 32 * PassWords;

  typedef enum logic [1:0] {
    Load,
    Feed,
    Flush,
    Drain
  } state_e;

  state_e state_q;
  logic [9:0] count_q, last_count;
  logic second_q;

  assign last_count = state_q == Load ? 10'(PassWords - 1) :
      state_q == Feed ? 10'(P - 1) : second_q ? 10'(P - Taps - 1) : 10'(Taps - 1);
  assign store_read_o = '{
          valid: state_q == Load,
          address: address_i + (second_q ? 9'(PassWords) : '0) + 9'(count_q)
      };
  assign pair_read_o = '{state_q == Feed, count_q[9:1]};

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      state_q <= Load;
      {count_q, second_q} <= '0;
    end else if (count_q != last_count) count_q <= count_q + 1'b1;
    else begin
      count_q <= '0;
      if (state_q == Flush) second_q <= 1'b1;
      state_q <= state_q == Load ? Feed : state_q == Feed ? Flush : second_q ? Drain : Load;
    end
  end

  // Into the filter.
  logic [1:0] loaded_q, fed_q;
  logic [5:0] passing_q;
  logic last_word_q, odd_q;
  logic [63:0] word_q;
  digit_t digit_q, value_q;
  logic signed [20:0] sum;

  always_ff @(posedge clk_i) begin
    if (clear_i) {loaded_q, fed_q, passing_q, last_word_q, odd_q, word_q, digit_q, value_q} <= '0;
    else begin
      loaded_q    <= {loaded_q[0], state_q == Load};
      fed_q       <= {fed_q[0], state_q == Feed};
      passing_q   <= {passing_q[4:0], state_q inside {Feed, Flush}};
      last_word_q <= second_q && count_q == last_count;
      odd_q       <= count_q[0];
      if (loaded_q[0]) word_q <= last_word_q ? ended(word_i) : word_i;
      digit_q <= pair_i[odd_q];
      if (!fed_q[1]) value_q <= '0;
      else begin
        value_q <= digit_q + (action_i == TimesThrice ? digit_q << 1 : '0) -
            (action_i == TimesInverse ? 14'd1 : 14'(Half));
      end
    end
  end

  pqs_sntrup_filter u_filter (
      .clk_i,
      .clear_i,
      .shifts_i(loaded_q[1]),
      .codes_i (word_q),
      .value_i (value_q),
      .sum_o   (sum)
  );

  logic product_valid;
  logic [9:0] product_index;
  logic [12:0] product;

  pqs_sntrup_fold u_fold (
      .clk_i,
      .clear_i,
      .wipe_i,
      .thrice_i(action_i == TimesThrice),
      .second_i(second_q),
      .valid_i (passing_q[5]),
      .sum_i   (sum),
      .valid_o (product_valid),
      .index_o (product_index),
      .digit_o (product)
  );

  // Half is a multiple of 3. So a digit plus one, divided by 3, is the rounded digit, and leaves
  // the code of the coefficient modulo 3.
  digits_t exact_q;
  logic [25:0] thirds_q;
  digit_t rounded;
  code_t code;
  logic ends;

  assign rounded = (14'(thirds_q >> 14) + 14'd1) >> 1;
  assign code    = exact_q.digits[0][1:0] + 2'd1 + rounded[1:0];

  always_ff @(posedge clk_i) begin
    if (clear_i) {exact_q, thirds_q, digits_o, weight_o, done_o} <= '0;
    else begin
      exact_q  <= '{product_valid, product_index, {2{14'(product)}}};
      thirds_q <= 26'(product) * 26'((2 ** 15 + 1) / 3);
      digits_o <= exact_q;
      if (action_i != Times) digits_o.digits <= {2{action_i == TimesRounded ? rounded : 14'(code)}};
      if (piece_o.valid) weight_o <= weight_o + 10'(piece_o.data[1:0] != Zero);
      done_o <= ends;
    end
  end

  assign ends    = digits_o.valid && digits_o.index == 10'(P - 1);
  assign piece_o = piece_of(digits_o.valid && action_i == TimesInverse, ends, 2'(digits_o.digits));

endmodule
