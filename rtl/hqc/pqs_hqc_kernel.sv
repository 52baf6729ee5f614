// The kernel for HQC-1, HQC-3 and HQC-5, as specified in 2025: docs/hqc.md.
//
// pqs_hqc_program_pkg has the schedule. The mover carries words between the ports, the hash and the
// other parts. The multiplier, which takes most of the cycles, sends its result straight on:
//
//   input, hash -> mover -> sampler, vectors, encoder -> multiplier -> output, vectors, comparison
//                    ^                                       |
//                    +---- RS decoder <---- RM decoder <-----+
module pqs_hqc_kernel
  import pqs_hqc_pkg::*;
  import pqs_hqc_program_pkg::*;
  import pqs_job_pkg::*;
  import pqs_kernel_pkg::*;
(
    input  logic         clk_i,
    input  to_kernel_t   platform_i,
    output from_kernel_t platform_o
);

  pqs_wipe_pkg::wipe_t wipe;
  command_t cmd;
  jobs_t job_q;
  level_t level_q;
  logic clear;

  assign wipe  = platform_i.wipe;
  assign clear = !platform_i.run;
  assign cmd   = platform_i.command;
  assign platform_o.legal = {cmd[127:16], cmd.set_code[7:2], cmd.op[7:2]} == '0 &&
      cmd.set_code[1:0] != '0 && cmd.op[1:0] != '0;

  always_ff @(posedge clk_i) begin
    if (wipe.active) {job_q, level_q} <= '0;
    else if (platform_i.start)
      {job_q, level_q} <= {Keygen << cmd.op[1:0] - 2'd1, cmd.set_code[1:0]};
  end

  // The program.
  line_t line;
  instruction_t decoded, head;
  logic active, done, moving, moved, multiplies, multiplier_busy, sampler_busy, bad_key;

  assign decoded = '{
          step: line.step,
          last_word: last_word(line.size, level_q),
          last_bytes: last_bytes(line.size, level_q)
      };
  assign moving = active && head.step.action == Move;
  assign multiplies = active && head.step.action == Multiply && !multiplier_busy && !sampler_busy;

  always_comb begin
    unique case (head.step.action)
      Move:     done = moved;
      Multiply: done = multiplies;
      Finish:   done = !multiplier_busy;
      default:  done = !bad_key;
    endcase
  end

  /* verilator lint_off PINCONNECTEMPTY */
  pqs_sequencer #(
      .WIDTH     ($bits(line_t)),
      .LINES     (Lines),
      .PROGRAM   (Program),
      .INDEX_BITS(1),
      .WIDTHS    ('{$bits(instruction_t)})
  ) u_sequencer (
      .clk_i,
      .run_i         (platform_i.run),
      .wipe_i        (wipe),
      .entry_i       ('0),
      .line_o        (line),
      .steps_o       (),
      .wanted_i      (|(line.jobs & job_q)),
      .instructions_i(decoded),
      .waits_i       (1'b0),
      .jumps_i       (1'b0),
      .target_i      ('0),
      .in_loop_i     (1'b0),
      .closes_i      (1'b0),
      .across_i      (1'b0),
      .last_row_i    ('0),
      .last_column_i ('0),
      .row_o         (),
      .column_o      (),
      .last_turn_o   (),
      .valid_o       (active),
      .heads_o       (head),
      .done_i        (active && done),
      .empty_o       (),
      .finished_o    ()
  );
  /* verilator lint_on PINCONNECTEMPTY */

  // The mover, and what it feeds.
  logic [63:0] word, message, code;
  logic [2:0][15:0] positions;
  logic [7:0] list_index;
  logic encodes, loads, moves_out, word_last, input_last;
  logic message_valid, message_ready, vector_ready, differs, bad_u;
  logic sampler_valid, sampler_ready, sampler_enough, list_read, code_valid, code_ready;

  pqs_hqc_mover u_mover (
      .clk_i,
      .clear_i         (clear),
      .wipe_i          (wipe),
      .active_i        (moving),
      .instruction_i   (head),
      .response_i      (platform_i.hash),
      .request_o       (platform_o.hash),
      .done_o          (moved),
      .rejected_i      (differs || bad_u),
      .input_valid_i   (platform_i.in_valid),
      .input_ready_o   (platform_o.in_ready),
      .input_i         (platform_i.in_data),
      .input_last_o    (input_last),
      .message_valid_i (message_valid),
      .message_ready_o (message_ready),
      .message_i       (message),
      .word_o          (word),
      .last_o          (word_last),
      .encoder_valid_o (encodes),
      .vector_valid_o  (loads),
      .vector_ready_i  (vector_ready),
      .port_valid_o    (moves_out),
      .port_ready_i    (platform_i.out_ready),
      .sampler_valid_o (sampler_valid),
      .sampler_ready_i (sampler_ready),
      .sampler_enough_i(sampler_enough)
  );

  pqs_hqc_sampler u_sampler (
      .clk_i,
      .clear_i     (clear),
      .wipe_i      (wipe),
      .level_i     (level_q),
      .key_i       (moving && head.step.sinks.key_sampler && !sampler_enough),
      .noise_i     (moving && head.step.sinks.noise_sampler && !sampler_enough),
      .busy_o      (sampler_busy),
      .word_valid_i(sampler_valid),
      .word_ready_o(sampler_ready),
      .word_i      (word),
      .enough_o    (sampler_enough),
      .read_i      (list_read),
      .index_i     (list_index),
      .positions_o (positions)
  );

  pqs_hqc_encoder u_encoder (
      .clk_i,
      .clear_i        (clear),
      .wipe_i         (wipe),
      .level_i        (level_q),
      .message_valid_i(encodes),
      .message_i      (word),
      .message_last_i (word_last),
      .valid_o        (code_valid),
      .ready_i        (code_ready),
      .word_o         (code)
  );

  // The products. While one is sent or kept, the program gives the mover nothing for that sink.
  logic [WindowBits-1:0] window;
  logic [63:0] product;
  logic [15:0] window_start;
  logic advance, window_read, product_valid, product_ready, product_last, product_tail;
  logic decoder_ready, sends, keeps;
  vector_e window_source;
  use_e purpose;

  assign sends = product_valid && purpose inside {Sent, SentAndKept};
  assign keeps = product_valid && purpose == SentAndKept;

  always_comb begin
    unique case (purpose)
      Sent:        product_ready = platform_i.out_ready;
      SentAndKept: product_ready = platform_i.out_ready && vector_ready;
      Decoded:     product_ready = decoder_ready;
      default:     product_ready = 1'b1;
    endcase
  end

  pqs_hqc_vectors u_vectors (
      .clk_i,
      .clear_i     (clear),
      .wipe_i      (wipe),
      .level_i     (level_q),
      .valid_i     (keeps ? platform_i.out_ready : loads),
      .ready_o     (vector_ready),
      .vector_i    (keeps ? S : head.step.vector),
      .word_i      (keeps ? product : word),
      .last_i      (keeps ? product_last : word_last),
      .s_overruns_o(bad_key),
      .u_overruns_o(bad_u),
      .advance_i   (advance),
      .read_i      (window_read),
      .source_i    (window_source),
      .start_i     (window_start),
      .window_o    (window)
  );

  pqs_hqc_multiplier u_multiplier (
      .clk_i,
      .clear_i        (clear),
      .level_i        (level_q),
      .start_i        (multiplies),
      .product_i      (head.step.product),
      .busy_o         (multiplier_busy),
      .list_read_o    (list_read),
      .list_index_o   (list_index),
      .positions_i    (positions),
      .advance_o      (advance),
      .window_read_o  (window_read),
      .window_source_o(window_source),
      .window_start_o (window_start),
      .window_i       (window),
      .code_valid_i   (code_valid),
      .code_ready_o   (code_ready),
      .code_i         (code),
      .valid_o        (product_valid),
      .ready_i        (product_ready),
      .purpose_o      (purpose),
      .word_o         (product),
      .last_o         (product_last),
      .tail_o         (product_tail)
  );

  pqs_equal u_secret (
      .clk_i,
      .clear_i  (clear),
      .valid_i  (product_valid && purpose == Compared),
      .a_i      (product),
      .b_i      ('0),
      .differs_o(differs)
  );

  // The decoders.
  gf_t symbol;
  logic symbol_valid, symbol_ready;

  pqs_hqc_rm_decoder u_rm_decoder (
      .clk_i,
      .clear_i       (clear),
      .wipe_i        (wipe.write),
      .level_i       (level_q),
      .valid_i       (product_valid && purpose == Decoded),
      .ready_o       (decoder_ready),
      .word_i        (product),
      .last_i        (product_last),
      .symbol_valid_o(symbol_valid),
      .symbol_ready_i(symbol_ready),
      .symbol_o      (symbol)
  );

  pqs_hqc_rs_decoder u_rs_decoder (
      .clk_i,
      .clear_i       (clear),
      .wipe_i        (wipe),
      .level_i       (level_q),
      .symbol_valid_i(symbol_valid),
      .symbol_ready_o(symbol_ready),
      .symbol_i      (symbol),
      .valid_o       (message_valid),
      .ready_i       (message_ready),
      .word_o        (message)
  );

  // The ports.
  logic refuses;
  assign refuses = active && head.step.action == CheckKey && bad_key;

  assign platform_o.in_keep   = input_last ? tail_keep(head.last_bytes[2:0]) : 8'hFF;
  assign platform_o.in_last   = input_last && head.step.ends_input;
  assign platform_o.out_valid = moves_out || (sends && product_ready);
  assign platform_o.out_data  = sends ? product : word;
  assign platform_o.out_keep  = sends && product_tail ? tail_keep(3'(tail_bytes(level_q))) : 8'hFF;
  assign platform_o.out_last  = moves_out && word_last && head.step.ends_output;
  assign platform_o.done      = platform_o.out_last || refuses;
  assign platform_o.result    = !bad_key ? StatusOk :
      job_q == Decaps ? StatusBadPrivateKey : StatusBadPublicKey;

`ifndef SYNTHESIS
  pqs_assert OneSender (.clk_i, .holds_i(clear || !(sends && moves_out)));
  pqs_assert OneLoader (.clk_i, .holds_i(clear || !(keeps && loads)));
`endif

endmodule
