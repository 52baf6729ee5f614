// Carries out the program's lines on byte strings, a word a cycle.
//
// A word that is read passes two registers, the RAM's and word_q, which pause together. A line on
// twins reads both, whatever it then chooses. Drawn beats are only counted here, and must be taken
// by their sampler in the cycle of drawn_o.
module pqs_sntrup_mover
  import pqs_hash_pkg::*;
  import pqs_job_pkg::*;
  import pqs_kernel_pkg::*;
  import pqs_sntrup_pkg::*;
  import pqs_sntrup_program_pkg::*;
(
    input  logic         clk_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  to_kernel_t   platform_i,
    input  line_t        line_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output from_kernel_t platform_o,  // but for `legal`
    input  logic         starts_i,
    output action_e      action_o,
    output logic         drawn_o,
    output logic         last_word_o,
    input  logic         wrong_weight_i,
    input  logic         no_inverse_i,
    // The store.
    output read_t        read_o,
    input  logic [63:0]  read_data_i,
    output logic         write_valid_o,
    input  logic         write_ready_i,
    output address_t     write_address_o,
    output logic [63:0]  write_data_o
);

  typedef struct packed {
    logic valid;
    logic twin;  // the second of a pair
    logic last;
  } stage_t;

  address_t read_address_q, left_q;  // left_q: the words after this one
  logic [11:0] bytes;
  logic [2:0] tail_q;
  logic ends_q, twin_next_q, all_read_q;
  stage_t fetched_q, held_q;
  logic [63:0] word_q, word_before_q, forced, compared;
  logic draws, reads, pairs, takes, offered, taken, advances, counts, finishes;
  logic hash_ready, partial, rejected;

  assign draws = action_o inside {DrawSmall, DrawShort};
  assign pairs = action_o inside {Compare, SendChosen};
  assign reads = pairs || action_o inside {Send, Prefix, Absorb, ForceWeight};
  assign bytes = line_i.action inside {DrawSmall, DrawShort} ? 12'(4 * P) : 12'(line_i.span.bytes);
  assign last_word_o = left_q == '0;

  // Words from the input and the hash.
  assign drawn_o = draws && platform_i.in_valid;
  assign takes   = drawn_o || (write_valid_o && write_ready_i && !reads);

  // Words from the store.
  assign offered  = held_q.valid && held_q.twin == pairs;
  assign advances = !offered || taken;
  assign read_o   = '{
          valid: reads && !all_read_q && advances && action_o != Prefix,
          address: read_address_q ^ (twin_next_q ? Twin : '0)
      };
  assign counts   = takes || (reads && !all_read_q && advances && twin_next_q == pairs);
  assign finishes = reads ? offered && taken && held_q.last :
      action_o == NeedInverse || (takes && last_word_o);

  always_comb begin
    unique case (action_o)
      Send, SendChosen: taken = platform_i.out_ready;
      Prefix, Absorb: taken = hash_ready;
      ForceWeight: taken = write_ready_i;
      default: taken = 1'b1;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (!platform_i.run) begin
      action_o <= Idle;
      {read_address_q, write_address_o, left_q, tail_q, ends_q, twin_next_q, all_read_q} <= '0;
      {fetched_q, held_q, word_q, word_before_q} <= '0;
    end else if (starts_i) begin
      action_o        <= line_i.action;
      read_address_q  <= line_i.span.address;
      write_address_o <= line_i.span.address;
      ends_q          <= line_i.last;
      all_read_q      <= 1'b0;
      left_q          <= 9'((bytes - 12'd1) >> 3);
      tail_q          <= bytes[2:0];
    end else begin
      if (finishes) action_o <= Idle;
      if (counts) begin
        read_address_q <= read_address_q + 1'b1;
        left_q         <= left_q - 1'b1;
        all_read_q     <= last_word_o;
      end
      if (write_valid_o && write_ready_i) write_address_o <= write_address_o + 1'b1;
      if (advances) begin
        twin_next_q <= pairs && !all_read_q && !twin_next_q;
        fetched_q   <= '{valid: reads && !all_read_q, twin: twin_next_q, last: last_word_o};
        held_q      <= fetched_q;
      end
      if (advances && fetched_q.valid) begin
        word_q <= read_data_i;
        if (action_o == Prefix) word_q[7:0] <= write_address_o[7:0];
        word_before_q <= word_q;
      end
    end
  end

  // The store's writes.
  always_comb begin
    for (int i = 0; i < 32; i++) begin
      forced[2*i+:2] = write_address_o[4:0] < 5'((Weight + 31 - i) / 32) ? Plus :
          write_address_o[4:0] < 5'((P + 31 - i) / 32) ? Zero : 2'b00;
    end
    unique case (action_o)
      Receive: {write_valid_o, write_data_o} = {platform_i.in_valid, platform_i.in_data};
      Digest: {write_valid_o, write_data_o} = {platform_i.hash.valid, platform_i.hash.data};
      default: begin
        write_valid_o = action_o == ForceWeight && offered;
        write_data_o  = wrong_weight_i ? forced : word_q;
      end
    endcase
  end

  // Of the strings that are compared, only Rounded ends within a word, and by one byte.
  assign partial  = held_q.last && tail_q != '0;
  assign compared = {partial ? word_before_q[63:56] : word_q[63:56], word_q[55:0]};

  pqs_equal u_ciphertext (
      .clk_i,
      .clear_i  (!platform_i.run),
      .valid_i  (action_o == Compare && offered),
      .a_i      (word_before_q),
      .b_i      (compared),
      .differs_o(rejected)
  );

  // The prefix puts every message out of step with its words.
  hash_request_t request;

  pqs_joiner u_message (
      .clk_i,
      .clear_i    (!platform_i.run),
      .in_valid_i (offered && action_o inside {Prefix, Absorb}),
      .in_ready_o (hash_ready),
      .in_data_i  (word_q),
      .in_count_i (partial ? {1'b0, tail_q} : 4'd8),
      .in_last_i  (held_q.last && ends_q),
      .out_valid_o(request.valid),
      .out_ready_i(platform_i.hash.ready),
      .out_data_o (request.data),
      .out_last_o (request.last),
      .out_count_o(request.bytes)
  );

  assign request.ready = action_o == Digest && write_ready_i;
  assign request.stop  = action_o == Digest && finishes;
  assign {request.mode, request.blocks, request.aborts} = '0;

  logic sends;
  assign sends = offered && action_o inside {Send, SendChosen};

  assign platform_o = '{
          legal: 1'b0,
          done: action_o == NeedInverse ? no_inverse_i : sends && finishes && ends_q,
          result: action_o == NeedInverse ? StatusGaveUp : StatusOk,
          in_ready: draws || (action_o == Receive && write_ready_i),
          in_keep: last_word_o ? tail_keep(tail_q) : 8'hFF,
          in_last: last_word_o && ends_q,
          out_valid: sends,
          out_data: pairs && !rejected ? word_before_q : word_q,
          out_keep: held_q.last ? tail_keep(tail_q) : 8'hFF,
          out_last: held_q.last && ends_q,
          hash: request
      };

endmodule
