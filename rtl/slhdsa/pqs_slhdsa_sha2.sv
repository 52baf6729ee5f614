// The hash functions of the SHA-2 sets, behind the ports of pqs_slhdsa_hash and for the same words.
//
// It holds no block, and takes a word every other cycle as the compression needs it. A call of one
// block of SHA-256 takes 68 cycles, and one more if it starts with the last result. That result
// leaves at a word a cycle while the next call runs. clear_i wipes every register.
module pqs_slhdsa_sha2
  import pqs_sha2_pkg::*;
  import pqs_slhdsa_pkg::*;
(
    input  logic       clk_i,
    input  logic       clear_i,
    input  job_t       job_i,
    input  logic [2:0] words_i,
    input  word_t      word_i,
    output logic       in_ready_o,
    input  call_t      call_i,
    output logic       idle_o,
    input  logic       emit_ready_i,
    input  logic [1:0] peek_i,
    output result_t    result_o
);

  word_t word;
  message_t message, padded;
  state_t digest;
  route_t route, running_q, leaving_q;
  logic [2:0] bytes, index, word_q;
  logic word_ready, message_ready, padded_ready, between, ends, done, resting;
  logic pending_q, running_wide_q, wide_q, draining, leaves, left;

  pqs_buffer #(
      .WIDTH($bits(word_t) - 1),
      .SLOTS(1)
  ) u_buffer (
      .clk_i,
      .clear_i,
      .in_valid_i (word_i.valid),
      .in_ready_o,
      .in_data_i  ({word_i.last, word_i.bytes, word_i.data}),
      .out_valid_o(word.valid),
      .out_ready_i(word_ready),
      .out_data_o ({word.last, word.bytes, word.data})
  );

  pqs_slhdsa_framer u_framer (
      .clk_i,
      .clear_i,
      .job_i,
      .words_i,
      .word_i   (word),
      .ready_o  (word_ready),
      .call_i,
      .idle_o   (between),
      .message_o(message),
      .bytes_o  (bytes),
      .ready_i  (message_ready),
      .ends_o   (ends),
      .route_o  (route),
      .pending_i(pending_q),
      .index_o  (index),
      .digest_i (digest_word(wide_q, digest, index))
  );

  pqs_sha2_padder u_padder (
      .clk_i,
      .clear_i,
      .word_i (message),
      .bytes_i(bytes),
      .ready_o(message_ready),
      .word_o (padded),
      .ready_i(padded_ready)
  );

  pqs_sha2_core #(
      .MIDSTATES(1'b1)
  ) u_core (
      .clk_i,
      .clear_i,
      .word_i  (padded),
      .ready_o (padded_ready),
      .hold_i  (draining),
      .done_o  (done),
      .idle_o  (resting),
      .digest_o(digest)
  );

  // Where the result goes: that of the message that runs, and that in `digest`.
  assign draining = leaving_q.store || leaving_q.emit;
  assign leaves = draining && (!leaving_q.emit || emit_ready_i);
  assign left = leaves && word_q == (leaving_q.digest ? {wide_q, 2'd3} : words_i - 3'd1);
  assign result_o = '{
          store: leaving_q.store,
          emit: leaving_q.emit,
          address: {leaving_q.slot, 2'd0} | 9'(word_q),
          data: digest_word(wide_q, digest, draining ? word_q : 3'(peek_i))
      };

  always_ff @(posedge clk_i) begin
    if (clear_i) {pending_q, running_q, running_wide_q, wide_q} <= '0;
    else if (ends) {pending_q, running_q, running_wide_q} <= {1'b1, route, message.wide};
    else if (done) {pending_q, wide_q} <= {1'b0, running_wide_q};

    if (clear_i || left) {leaving_q, word_q} <= '0;
    else if (done) leaving_q <= running_q;
    else if (leaves) word_q <= word_q + 3'd1;

    // A call counts from its last word.
    if (clear_i) idle_o <= 1'b1;
    else if (word_i.valid && word_i.last) idle_o <= 1'b0;
    else if (between && !word.valid && !pending_q && !draining) idle_o <= 1'b1;
  end

  /* verilator lint_off UNUSEDSIGNAL */
  logic compressing;  // for the manifest's probe
  /* verilator lint_on UNUSEDSIGNAL */
  assign compressing = !resting;

`ifndef SYNTHESIS
  pqs_assert OneResultAtATime (.clk_i, .holds_i(clear_i || !done || (pending_q && !draining)));
`endif

endmodule
