// The kernel of ML-DSA (FIPS 204) and Dilithium 3.1.
//
//            +---------------- sequencer: one queue for each engine ----------------+
//            v              v                       v                       v
//   ports - mover ------- sampler -- inbox -- arithmetic -- outbox -- packer - port
//            | hash                                                     |
//            +------------------------- byte RAM -----------------------+
//
// Its registers are clear whenever no job runs, except for the last command. Its RAMs keep their
// contents until a wipe; deepest_ram() gives the words of the deepest. No message fills more than
// 17 lanes of a block. A resident core with 8 or 16 butterflies also has pqs_mldsa_matrix, which
// stands between the mover and the hash and writes A to the inbox.
//
// A resident core keeps A and the transformed key in RAM between signing attempts. With LOW_MEMORY,
// each attempt makes A again a row at a time, transforms each part of the key when it needs it, and
// makes y twice; the z that passes is computed once more for the port.
//
// RECALL lets a caller check a signature that the kernel has made. A verification with the flags
// SEED and MU then takes the signature alone: pk is what the last key generation left in the byte
// RAM, and mu what the last signing did.
module pqs_mldsa_kernel
  import pqs_kernel_pkg::*;
  import pqs_mldsa_pkg::*;
  import pqs_mldsa_isa_pkg::*;
  import pqs_mldsa_step_pkg::*;
#(
    parameter int unsigned BUTTERFLIES = 2,
    parameter bit SIGN = 1'b1,
    parameter bit DILITHIUM = 1'b1,
    parameter int unsigned MAX_ATTEMPTS = 821,
    parameter bit LOW_MEMORY = 1'b0,
    parameter bit EARLY_EXIT = 1'b0,
    parameter bit RECALL = 1'b0
) (
    input  logic         clk_i,
    input  to_kernel_t   platform_i,
    output from_kernel_t platform_o
);

  if (!(BUTTERFLIES inside {2, 4, 8, 16})) begin : g_bad_butterflies
    $error("BUTTERFLIES must be 2, 4, 8 or 16");
  end
  if (MAX_ATTEMPTS < 1 || MAX_ATTEMPTS > 9000) begin : g_bad_attempts
    $error("MAX_ATTEMPTS must be 1 to 9000, for the mask's counter has 16 bits");
  end
  if (LOW_MEMORY && EARLY_EXIT) begin : g_bad_schedule
    $error("LOW_MEMORY checks the key during the tests, so it allows no EARLY_EXIT");
  end

  localparam bit IsResident = SIGN && !LOW_MEMORY, Wide = BUTTERFLIES >= 8;
  localparam int unsigned Expanders = IsResident ? BUTTERFLIES / 8 : 0;
  localparam int unsigned IndexBits = 8 - $clog2(BUTTERFLIES);
  localparam int unsigned ByteWords = SIGN ? SignWords : VerifyWords;

  // The job and the program.
  logic clear, bus_busy, sending, expanding, out_of_range, equal, bad_hints, rejected, retry;
  logic [3:0] valid, pop;
  logic [7:0] ctx_len;
  logic [31:0] msg_len;
  pqs_wipe_pkg::wipe_t wipe;
  job_t job;
  ops_t heads;

  // These reach far, so they have registers. `clear` is a cycle behind `run`, except for a wipe.
  level_e sampler_level, packer_level;

  assign wipe = platform_i.wipe;

  always_ff @(posedge clk_i) begin
    clear <= !platform_i.run || wipe.starts;
    {packer_level, sampler_level} <= {sampler_level, job.level};
  end

  pqs_mldsa_command #(
      .SIGN     (SIGN),
      .DILITHIUM(DILITHIUM),
      .RECALL   (RECALL)
  ) u_command (
      .clk_i,
      .wipe_i   (wipe.active),
      .command_i(platform_i.command),
      .legal_o  (platform_o.legal),
      .start_i  (platform_i.start),
      .job_o    (job),
      .ctx_len_o(ctx_len),
      .msg_len_o(msg_len)
  );

  pqs_mldsa_control #(
      .SIGN        (SIGN),
      .MAX_ATTEMPTS(MAX_ATTEMPTS),
      .LOW_MEMORY  (LOW_MEMORY),
      .EARLY_EXIT  (EARLY_EXIT),
      .EXPANDER    (Expanders != 0),
      .PACED       (Expanders != 0),
      .RECALL      (RECALL)
  ) u_control (
      .clk_i,
      .run_i        (platform_i.run),
      .wipe_i       (wipe),
      .job_i        (job),
      .has_context_i(ctx_len != '0),
      .has_message_i(msg_len != '0),
      .valid_o      (valid),
      .ops_o        (heads),
      .done_i       (pop),
      .bus_busy_i   (bus_busy || sending),
      .expanding_i  (expanding),
      .bad_key_i    (out_of_range),
      .verified_i   (equal && !out_of_range && !bad_hints),
      .rejected_i   (rejected),
      .retry_o      (retry),
      .done_o       (platform_o.done),
      .result_o     (platform_o.result)
  );

  // Bytes. The mover goes first at the RAM's write port.
  logic mover_we, ram_re, token, bus_valid, bus_ready;
  logic hash_valid, hash_ready, hash_stop, careful, resample, claim_hash;
  pqs_hash_pkg::hash_request_t request;
  pqs_hash_pkg::hash_response_t response;
  logic [9:0] mover_waddr, packed_addr, ram_raddr;
  logic mover_out, mover_last, packed_valid, packed_to_port, packer_out, port_ready;
  logic [7:0] mover_keep;
  logic [63:0] ram_rdata, bus, packed_word;
  logic unused_raddr;  // a core that only verifies has a smaller RAM

  assign unused_raddr = ^ram_raddr[9:8];

  pqs_mldsa_mover #(
      .SIGN      (SIGN),
      .LOW_MEMORY(LOW_MEMORY),
      .DECOUPLED (Wide)
  ) u_mover (
      .clk_i,
      .clear_i        (clear),
      .level_i        (job.level),
      .dilithium_i    (job.dilithium),
      .prehash_i      (job.form.prehash),
      .ctx_len_i      (ctx_len),
      .msg_len_i      (msg_len),
      .valid_i        (valid[Moves]),
      .move_i         (heads.move),
      .pop_o          (pop[Moves]),
      .token_i        (token),
      .busy_o         (bus_busy),
      .data_o         (bus),
      .ram_we_o       (mover_we),
      .ram_waddr_o    (mover_waddr),
      .sampler_valid_o(bus_valid),
      .sampler_ready_i(bus_ready),
      .port_valid_o   (mover_out),
      .port_ready_i   (port_ready),
      .port_keep_o    (mover_keep),
      .port_last_o    (mover_last),
      .in_valid_i     (platform_i.in_valid),
      .in_ready_o     (platform_o.in_ready),
      .in_data_i      (platform_i.in_data),
      .in_keep_o      (platform_o.in_keep),
      .in_last_o      (platform_o.in_last),
      .ram_re_o       (ram_re),
      .ram_raddr_o    (ram_raddr),
      .ram_rdata_i    (ram_rdata),
      .request_o      (request),
      .response_i     (response),
      .claim_o        (claim_hash),
      .hash_valid_o   (hash_valid),
      .hash_ready_i   (hash_ready),
      .hash_stop_i    (hash_stop),
      .careful_i      (careful),
      .resample_i     (resample),
      .equal_o        (equal)
  );

  pqs_wiped_ram #(
      .WIDTH(64),
      .DEPTH(ByteWords)
  ) u_bytes (
      .clk_i,
      .wipe_i (wipe),
      .we_i   (mover_we || (packed_valid && !packed_to_port)),
      .waddr_i($clog2(ByteWords)'(mover_we ? mover_waddr : packed_addr)),
      .wdata_i(mover_we ? bus : packed_word),
      .re_i   (ram_re),
      .raddr_i($clog2(ByteWords)'(ram_raddr)),
      .rdata_o(ram_rdata)
  );

  // Polynomials. The sampler is maker 0, and the expanders follow.
  coef_t [Expanders:0][BUTTERFLIES-1:0] put_word;
  logic [Expanders:0][IndexBits-1:0] put_index;
  logic [Expanders:0][5:0] put_slot;
  logic [Expanders:0] put_we, granted;
  coef_t [BUTTERFLIES-1:0] get_word, shown_word, out_word;
  logic [IndexBits-1:0] get_index, ball_index, out_index;
  logic [BUTTERFLIES-1:0] plus, minus;
  logic [5:0] ring_slot;
  fetch_t fetch;
  logic put_ring, in_room, made, there, get_re, ball_re, unused_granted;
  logic out_room, shown_we, out_re, out_second;
  logic [2:0] out_filled;
  logic [1:0] released;
  logic hint_valid, hints_full;
  logic [7:0] hint_byte;

  assign unused_granted = granted[0];

  if (Expanders != 0) begin : g_matrix
    pqs_mldsa_matrix #(
        .EXPANDERS(Expanders),
        .WORD     (BUTTERFLIES)
    ) u_matrix (
        .clk_i,
        .clear_i    (clear),
        .wipe_i     (wipe),
        .level_i    (job.level),
        .rho_we_i   (mover_we && mover_waddr / 10'd4 == address(AtRho, 0) / 10'd4),
        .rho_index_i(mover_waddr[1:0]),
        .rho_i      (bus),
        .expanding_o(expanding),
        .claim_i    (claim_hash),
        .request_i  (request),
        .response_o (response),
        .request_o  (platform_o.hash),
        .response_i (platform_i.hash),
        .we_o       (put_we[Expanders:1]),
        .granted_i  (granted[Expanders:1]),
        .slot_o     (put_slot[Expanders:1]),
        .index_o    (put_index[Expanders:1]),
        .word_o     (put_word[Expanders:1])
    );
  end else begin : g_no_matrix
    logic unused_claim;
    assign {expanding, unused_claim} = {1'b0, claim_hash};
    assign platform_o.hash = request;
    assign response = platform_i.hash;
  end

  pqs_mldsa_sampler #(
      .SIGN    (SIGN),
      .RESIDENT(IsResident),
      .MATRIX  (Expanders == 0),
      .LANES   (Wide ? 4 : BUTTERFLIES / 2),
      .WORD    (BUTTERFLIES)
  ) u_sampler (
      .clk_i,
      .clear_i       (clear),
      .wipe_i        (wipe),
      .level_i       (sampler_level),
      .valid_i       (valid[Samples]),
      .sample_i      (heads.sample),
      .pop_o         (pop[Samples]),
      .bus_valid_i   (bus_valid),
      .bus_ready_o   (bus_ready),
      .bus_data_i    (bus),
      .hash_valid_i  (hash_valid),
      .hash_ready_o  (hash_ready),
      .hash_data_i   (response.data),
      .hash_stop_o   (hash_stop),
      .careful_o     (careful),
      .resample_o    (resample),
      .ring_o        (put_ring),
      .room_i        (in_room),
      .slot_i        (ring_slot),
      .made_o        (made),
      .we_o          (put_we[0]),
      .slot_o        (put_slot[0]),
      .index_o       (put_index[0]),
      .word_o        (put_word[0]),
      .ball_re_i     (ball_re),
      .ball_index_i  (ball_index),
      .plus_o        (plus),
      .minus_o       (minus),
      .hint_valid_o  (hint_valid),
      .hint_byte_o   (hint_byte),
      .hints_full_i  (hints_full),
      .out_of_range_o(out_of_range)
  );

  pqs_mldsa_inbox #(
      .RESIDENT(IsResident),
      .RING    (LOW_MEMORY ? 4 : 8),
      .MAKERS  (1 + Expanders),
      .WORD    (BUTTERFLIES)
  ) u_inbox (
      .clk_i,
      .clear_i     (clear),
      .wipe_i      (wipe),
      .put_ring_i  (put_ring),
      .room_o      (in_room),
      .put_slot_o  (ring_slot),
      .made_i      (made),
      .we_i        (put_we),
      .granted_o   (granted),
      .wslot_i     (put_slot),
      .windex_i    (put_index),
      .wdata_i     (put_word),
      .next_i      (heads.arith.fetch),
      .there_o     (there),
      .starts_i    (pop[Computes]),
      .fetch_i     (fetch),
      .re_i        (get_re),
      .rindex_i    (get_index),
      .rdata_o     (get_word),
      .ball_re_o   (ball_re),
      .ball_index_o(ball_index),
      .drop_i      (retry)
  );

  pqs_mldsa_arith #(
      .LANES(BUTTERFLIES),
      .SLOTS(IsResident ? 32 : 16)
  ) u_arith (
      .clk_i,
      .clear_i   (clear),
      .wipe_i    (wipe),
      .valid_i   (valid[Computes]),
      .arith_i   (heads.arith),
      .pop_o     (pop[Computes]),
      .cancel_i  (retry),
      .in_there_i(there),
      .in_fetch_o(fetch),
      .in_re_o   (get_re),
      .in_index_o(get_index),
      .in_data_i (get_word),
      .in_plus_i (plus),
      .in_minus_i(minus),
      .out_room_i(out_room),
      .out_we_o  (shown_we),
      .out_data_o(shown_word)
  );

  pqs_mldsa_outbox #(
      .WORD (BUTTERFLIES),
      .SLOTS(Wide || LOW_MEMORY ? 2 : 4)
  ) u_outbox (
      .clk_i,
      .clear_i  (clear),
      .wipe_i   (wipe),
      .room_o   (out_room),
      .claim_i  (pop[Computes] && heads.arith.show),
      .we_i     (shown_we),
      .wdata_i  (shown_word),
      .filled_o (out_filled),
      .release_i(released),
      .re_i     (out_re),
      .second_i (out_second),
      .rindex_i (out_index),
      .rdata_o  (out_word)
  );

  pqs_mldsa_packer #(
      .SIGN (SIGN),
      .LANES(Wide ? 4 : 1),
      .WORD (BUTTERFLIES)
  ) u_packer (
      .clk_i,
      .clear_i      (clear),
      .wipe_i       (wipe),
      .level_i      (packer_level),
      .valid_i      (valid[Packs]),
      .pack_i       (heads.pack),
      .pop_o        (pop[Packs]),
      .token_o      (token),
      .filled_i     (out_filled),
      .release_o    (released),
      .re_o         (out_re),
      .second_o     (out_second),
      .index_o      (out_index),
      .word_i       (out_word),
      .out_valid_o  (packed_valid),
      .out_ready_i  (packed_to_port ? port_ready : !mover_we),
      .out_data_o   (packed_word),
      .out_to_port_o(packed_to_port),
      .out_addr_o   (packed_addr),
      .rejected_o   (rejected),
      .retry_i      (retry),
      .hint_valid_i (hint_valid),
      .hint_byte_i  (hint_byte),
      .hints_full_o (hints_full),
      .bad_hints_o  (bad_hints)
  );

  // The port. In a wide core its ready would have far to go, so a buffer takes the words first.
  logic [72:0] beat, sent;

  assign packer_out = packed_valid && packed_to_port;
  assign beat       = packer_out ? {packed_word, 8'hFF, 1'b0} : {bus, mover_keep, mover_last};
  assign {platform_o.out_data, platform_o.out_keep, platform_o.out_last} = sent;

  if (Wide && SIGN) begin : g_buffered
    assign platform_o.out_valid = sending;

    pqs_buffer #(
        .WIDTH(73)
    ) u_port (
        .clk_i,
        .clear_i    (clear),
        .in_valid_i (mover_out || packer_out),
        .in_ready_o (port_ready),
        .in_data_i  (beat),
        .out_valid_o(sending),
        .out_ready_i(platform_i.out_ready),
        .out_data_o (sent)
    );
  end else begin : g_direct
    assign platform_o.out_valid = mover_out || packer_out;
    assign {sent, port_ready, sending} = {beat, platform_i.out_ready, 1'b0};
  end

endmodule
