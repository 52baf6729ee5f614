// One polynomial of digits, and the four engines that work on it, one at a time.
//
// An engine is held clear unless its line runs, so each line starts it afresh. The outcomes of the
// two tests stay until the job ends, and are known from the second cycle in which busy_o is low.
module pqs_sntrup_arithmetic
  import pqs_sntrup_pkg::*;
  import pqs_sntrup_program_pkg::*;
  import pqs_wipe_pkg::*;
(
    input  logic        clk_i,
    input  logic        clear_i,
    input  wipe_t       wipe_i,
    input  logic        starts_i,
    input  action_e     action_i,
    input  span_t       span_i,
    output logic        busy_o,
    output read_t       store_read_o,
    input  logic [63:0] word_i,
    output piece_t      piece_o,
    output logic        wrong_weight_o,
    output logic        no_inverse_o
);

  typedef enum logic [1:0] {
    Decoder,
    Encoder,
    Inverter,
    Multiplier
  } engine_e;

  engine_e engine_q;
  action_e action_q;
  address_t address_q;
  logic [11:0] last_byte_q, delta;
  logic [9:0] weight;
  logic rounded_q;
  logic [3:0] working_q, rests, done;
  read_t store_reads[4], pair_reads[4], pair_read;
  digits_t digits[4], written, written_q;
  piece_t pieces[4];
  digit_t [1:0] pair;
  engine_e engine;

  assign engine = action_i == Decode ? Decoder : action_i == Encode ? Encoder :
      action_i == Invert ? Inverter : Multiplier;
  assign busy_o = working_q != '0;
  assign rests = clear_i ? '1 : ~working_q;

  assign store_read_o = busy_o ? store_reads[engine_q] : '0;
  assign pair_read    = busy_o ? pair_reads[engine_q] : '0;
  assign written      = digits[engine_q];
  assign piece_o      = pieces[engine_q];

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      engine_q <= Decoder;
      action_q <= Idle;
      {working_q, address_q, last_byte_q, rounded_q, written_q} <= '0;
    end else begin
      if (starts_i) begin
        engine_q    <= engine;
        working_q   <= 4'd1 << engine;
        action_q    <= action_i;
        address_q   <= span_i.address;
        last_byte_q <= {span_i.address, 3'd0} + 12'(span_i.bytes) - 12'd1;
        rounded_q   <= span_i.bytes == Rounded.bytes;
      end else if (done != '0) working_q <= '0;
      // A digit at an odd index is written together with the one before it.
      written_q <= written;
      if (!written.valid || written.index[0]) written_q.digits[0] <= written_q.digits[0];
    end
  end

  pqs_wiped_ram #(
      .WIDTH(2 * $bits(digit_t)),
      .DEPTH((P + 1) / 2)
  ) u_digits (
      .clk_i,
      .wipe_i,
      .we_i   (written_q.valid),
      .waddr_i(9'(written_q.index >> 1)),
      .wdata_i(written_q.digits),
      .re_i   (pair_read.valid),
      .raddr_i(pair_read.address),
      .rdata_o(pair)
  );

  assign {pieces[Decoder], store_reads[Encoder], pair_reads[Inverter]} = '0;

  pqs_sntrup_decoder u_decoder (
      .clk_i,
      .clear_i     (rests[Decoder]),
      .rounded_i   (rounded_q),
      .last_byte_i (last_byte_q),
      .store_read_o(store_reads[Decoder]),
      .word_i,
      .pair_read_o (pair_reads[Decoder]),
      .pair_i      (pair),
      .digits_o    (digits[Decoder]),
      .done_o      (done[Decoder])
  );

  pqs_sntrup_encoder u_encoder (
      .clk_i,
      .clear_i    (rests[Encoder]),
      .rounded_i  (rounded_q),
      .pair_read_o(pair_reads[Encoder]),
      .pair_i     (pair),
      .digits_o   (digits[Encoder]),
      .piece_o    (pieces[Encoder]),
      .done_o     (done[Encoder])
  );

  pqs_sntrup_inverter u_inverter (
      .clk_i,
      .clear_i     (rests[Inverter]),
      .wipe_i,
      .store_read_o(store_reads[Inverter]),
      .word_i,
      .digits_o    (digits[Inverter]),
      .piece_o     (pieces[Inverter]),
      .delta_o     (delta),
      .done_o      (done[Inverter])
  );

  pqs_sntrup_multiplier u_multiplier (
      .clk_i,
      .clear_i     (rests[Multiplier]),
      .wipe_i,
      .action_i    (action_q),
      .address_i   (address_q),
      .store_read_o(store_reads[Multiplier]),
      .word_i,
      .pair_read_o (pair_reads[Multiplier]),
      .pair_i      (pair),
      .digits_o    (digits[Multiplier]),
      .piece_o     (pieces[Multiplier]),
      .weight_o    (weight),
      .done_o      (done[Multiplier])
  );

  pqs_equal #(
      .WIDTH(10)
  ) u_weight (
      .clk_i,
      .clear_i,
      .valid_i  (done[Multiplier] && action_q == TimesInverse),
      .a_i      (weight),
      .b_i      (10'(Weight)),
      .differs_o(wrong_weight_o)
  );

  pqs_equal #(
      .WIDTH(12)
  ) u_degree (
      .clk_i,
      .clear_i,
      .valid_i  (done[Inverter] && working_q[Inverter]),
      .a_i      (delta),
      .b_i      ('0),
      .differs_o(no_inverse_o)
  );

endmodule
