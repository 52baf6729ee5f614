// Encodes one message in a job: Reed-Solomon, and then each symbol as repeated Reed-Muller words.
//
// The 2 t parities are the remainder of the message by the generator. That division takes a symbol
// from the message's end in each pass, and has one multiplier, so k (2 t + 1) cycles in all. The
// codeword then follows as 64-bit words, with two cycles between symbols; words past its end are
// junk.
module pqs_hqc_encoder
  import pqs_hqc_pkg::*;
  import pqs_wipe_pkg::*;
(
    input  logic        clk_i,
    input  logic        clear_i,
    input  wipe_t       wipe_i,
    input  level_t      level_i,
    input  logic        message_valid_i,  // always taken
    input  logic [63:0] message_i,        // zero in a wipe
    input  logic        message_last_i,
    output logic        valid_o,
    input  logic        ready_i,
    output logic [63:0] word_o
);

  // The product of x + alpha^i for i from 1 to `degree`.
  function automatic gf_t [63:0] generator(int degree);
    gf_t [63:0] product = 512'd1;
    gf_t root = 8'd1;
    for (int i = 0; i < degree; i++) begin
      root = times_alpha(root);
      for (int j = i + 1; j > 0; j--) product[j] = times(product[j], root) ^ product[j-1];
      product[0] = times(product[0], root);
    end
    return product;
  endfunction

  gf_t coefficients[256];

  for (genvar level = 0; level < 4; level++) begin : g_level
    localparam gf_t [63:0] Generator = generator(2 * 32'(Sets[level].t));
    for (genvar i = 0; i < 64; i++) begin : g_coefficient
      assign coefficients[64*level+i] = Generator[i];
    end
  end

  typedef enum logic [2:0] {
    Loading,
    Dividing,
    Settling,  // the last parity is written
    Reading,
    Latching,
    Offering
  } state_e;

  state_e state_q;
  logic [5:0] tap_q, parities;  // parity i is at address i + 1
  logic [4:0] place_q;          // in the message
  logic [3:0] words_q;          // of this symbol, so far
  logic first_q, in_message_q;
  logic [7:0][7:0] message;
  gf_t parity, symbol_q;

  assign parities = {Sets[level_i].t, 1'b0};
  assign valid_o  = state_q == Offering;

  // A step of the division, a cycle after its reads. A pass's first step only finds the feedback.
  logic [5:0] step_tap_q;
  logic [2:0] byte_q;
  logic steps_q, opens_q, blank_q;
  gf_t coefficient_q, feedback_q, below;

  assign below = blank_q ? '0 : parity;

  always_ff @(posedge clk_i) begin
    {steps_q, opens_q, blank_q} <= {state_q == Dividing, tap_q == parities, first_q || tap_q == '0};
    {step_tap_q, byte_q} <= {tap_q + 6'd1, place_q[2:0]};
    coefficient_q <= coefficients[{level_i, tap_q}];
    if (steps_q && opens_q) feedback_q <= message[byte_q] ^ below;

    unique case (state_q)
      Dividing: begin
        tap_q <= tap_q == '0 ? parities : tap_q - 1'b1;
        if (tap_q == '0) begin
          first_q <= 1'b0;
          if (place_q == '0) state_q <= Settling;
          else place_q <= place_q - 1'b1;
        end
      end
      Settling: {state_q, tap_q} <= {Reading, 6'd1};
      Reading:  state_q <= Latching;
      Latching: begin
        {state_q, words_q} <= {Offering, 4'd0};
        symbol_q <= in_message_q ? message[byte_q] : parity;
        if (in_message_q) place_q <= place_q + 1'b1;
        else if (tap_q == parities) in_message_q <= 1'b1;
        else tap_q <= tap_q + 1'b1;
      end
      Offering: begin
        if (ready_i) words_q <= words_q + 1'b1;
        if (ready_i && words_q == {Sets[level_i].copies - 3'd1, 1'b1}) state_q <= Reading;
      end
      default: begin
        {tap_q, first_q} <= {parities, 1'b1};
        if (message_valid_i && message_last_i) {state_q, place_q[2:0]} <= {Dividing, 3'd7};
        else if (message_valid_i) place_q[4:3] <= place_q[4:3] + 1'b1;
      end
    endcase

    if (clear_i) begin
      state_q <= Loading;
      {tap_q, place_q, words_q, first_q, in_message_q, symbol_q} <= '0;
      {step_tap_q, byte_q, steps_q, opens_q, coefficient_q, feedback_q} <= '0;
      blank_q <= 1'b1;
    end
  end

  // RM(1, 7): bit x is the symbol's top bit, plus the inner product of x with its other seven.
  always_comb begin
    for (int x = 0; x < 64; x++) word_o[x] = ^(symbol_q & {1'b1, words_q[0], 6'(x)});
  end

  pqs_wiped_ram #(
      .WIDTH(64),
      .DEPTH(4),
      .BLOCK(1'b0)
  ) u_message (
      .clk_i,
      .wipe_i,
      .we_i   (message_valid_i),
      .waddr_i(place_q[4:3]),
      .wdata_i(message_i),
      .re_i   (state_q inside {Dividing, Reading}),
      .raddr_i(place_q[4:3]),
      .rdata_o(message)
  );

  pqs_wiped_ram #(
      .WIDTH(8),
      .DEPTH(64),
      .BLOCK(1'b0)
  ) u_parities (
      .clk_i,
      .wipe_i,
      .we_i   (steps_q && !opens_q),
      .waddr_i(step_tap_q),
      .wdata_i(below ^ times(coefficient_q, feedback_q)),
      .re_i   (state_q inside {Dividing, Reading}),
      .raddr_i(tap_q),
      .rdata_o(parity)
  );

`ifndef SYNTHESIS
  pqs_assert OneMessage (.clk_i, .holds_i(clear_i || !message_valid_i || state_q == Loading));
`endif

endmodule
