// The kernel of sntrup761, whose hash must be SHA-512. pqs_sntrup_program_pkg has the operations.
//
// No wait, count or address depends on data, so the schedule is fixed. In round figures of cycles:
//
//            input   sort   invert   decode   multiply   encode   hash   compare   output
//   keygen     760  1,650  112,000               2,320      860    850                380
//   encaps     380  1,650                        2,320      860    780
//   decaps     130                    2,410      6,970      860              260
//
// The rest of the input and of the hashing, and the decoding in encaps, run beside those.
module pqs_sntrup_kernel
  import pqs_kernel_pkg::*;
  import pqs_sntrup_pkg::*;
  import pqs_sntrup_program_pkg::*;
(
    input  logic         clk_i,
    input  to_kernel_t   platform_i,
    output from_kernel_t platform_o
);

  line_t line_now;
  action_e moving;
  from_kernel_t from_mover;
  piece_t small_q, sorted, computed;
  read_t [1:0] reads;
  logic [1:0][63:0] words;
  address_t write_address;
  logic [63:0] write_data;
  logic clear, legal, starts, computing, packing, sorting_q, drawn, last_word;
  logic write_valid, write_ready, wrong_weight, no_inverse;

  assign clear = !platform_i.run;

  always_comb begin
    platform_o       = from_mover;
    platform_o.legal = legal;
  end

  pqs_sntrup_control u_control (
      .clk_i,
      .command_i(platform_i.command),
      .start_i  (platform_i.start),
      .run_i    (platform_i.run),
      .legal_o  (legal),
      .busy_i   ({packing, computing, moving != Idle}),
      .line_o   (line_now),
      .starts_o (starts)
  );

  pqs_sntrup_mover u_mover (
      .clk_i,
      .platform_i,
      .platform_o     (from_mover),
      .line_i         (line_now),
      .starts_i       (starts && |(line_now.needs & Mover)),
      .action_o       (moving),
      .drawn_o        (drawn),
      .last_word_o    (last_word),
      .wrong_weight_i (wrong_weight),
      .no_inverse_i   (no_inverse),
      .read_o         (reads[0]),
      .read_data_i    (words[0]),
      .write_valid_o  (write_valid),
      .write_ready_i  (write_ready),
      .write_address_o(write_address),
      .write_data_o   (write_data)
  );

  pqs_sntrup_store u_store (
      .clk_i,
      .clear_i        (clear),
      .wipe_i         (platform_i.wipe),
      .opens_i        (starts && |(line_now.needs & Packer)),
      .first_address_i(line_now.action == TimesInverse ? R.address : line_now.span.address),
      .piece_i        (sorted.valid ? sorted : small_q.valid ? small_q : computed),
      .packing_o      (packing),
      .write_valid_i  (write_valid),
      .write_ready_o  (write_ready),
      .write_address_i(write_address),
      .write_data_i   (write_data),
      .reads_i        (reads),
      .words_o        (words)
  );

  // Small_random: the third of its range in which a word's low 30 bits lie.
  function automatic code_t third_of(logic [29:0] value);
    return value > 30'h2AAA_AAAA ? Plus : value > 30'h1555_5555 ? Zero : Minus;
  endfunction

  always_ff @(posedge clk_i) begin
    if (clear || moving != DrawSmall) small_q <= '0;
    else begin
      small_q <= '{
          valid: drawn,
          last: last_word,
          count: 6'd2,
          data: 32'({third_of(platform_i.in_data[61:32]), third_of(platform_i.in_data[29:0])})
      };
    end
    sorting_q <= !clear && (sorting_q ? packing : starts && line_now.action == DrawShort);
  end

  pqs_sntrup_sorter u_sorter (
      .clk_i,
      .clear_i(clear || !sorting_q),
      .wipe_i (platform_i.wipe),
      .valid_i(drawn),
      .beat_i (platform_i.in_data),
      .piece_o(sorted)
  );

  pqs_sntrup_arithmetic u_arithmetic (
      .clk_i,
      .clear_i       (clear),
      .wipe_i        (platform_i.wipe),
      .starts_i      (starts && |(line_now.needs & Arithmetic)),
      .action_i      (line_now.action),
      .span_i        (line_now.span),
      .busy_o        (computing),
      .store_read_o  (reads[1]),
      .word_i        (words[1]),
      .piece_o       (computed),
      .wrong_weight_o(wrong_weight),
      .no_inverse_o  (no_inverse)
  );

endmodule
