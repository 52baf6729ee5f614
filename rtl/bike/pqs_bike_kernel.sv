// BIKE-L3 encapsulation and decapsulation (round 4, with the Black-Gray-Flip decoder).
//
// Nearly all the work is one loop: for each row of a result, add up windows of a polynomial at the
// positions of a sparse one. Modulo 2 that is a product, and as counts it is a pass of the decoder.
// The kernel does one window a cycle. With n = R / LANES + 1 rows, which is 49 with 512 lanes:
//
//   encapsulation   e1 * h, with a window for each of the T errors       199 n
//   decapsulation   the key's check, and the first syndrome            2 * 103 n
//                   seven passes, with a new syndrome between two     26 * 103 n
//
// Sampling takes 2,300 cycles, and SHA3-384 3,400. Both use the store, whose read port the loop
// keeps busy. So one line of pqs_bike_program_pkg runs at a time, on one of three engines, and
// becomes terms for the store and the lanes. No line's length depends on any data.
module pqs_bike_kernel
  import pqs_job_pkg::*;
  import pqs_kernel_pkg::*;
  import pqs_bike_pkg::*;
  import pqs_bike_program_pkg::*;
#(
    parameter int unsigned LANES = 512
) (
    input  logic         clk_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  to_kernel_t   platform_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output from_kernel_t platform_o
);

  if (LANES != 256 && LANES != 512) begin : g_bad_lanes
    $error("LANES must be 256 or 512");
  end

  command_t cmd;
  logic run;

  assign cmd = platform_i.command;
  assign run = platform_i.run;
  assign platform_o.legal = cmd.op inside {OpEncaps, OpDecaps} && cmd.set_code == 8'd1 &&
      cmd[127:16] == '0;

  // The program. A line's last write is in the store when the next line first reads.
  typedef enum logic [1:0] {
    Fetching,
    Working,
    Draining
  } state_e;

  localparam int unsigned PcBits = $clog2(Lines);

  state_e state_q;
  line_t lines[2**PcBits], line_q;
  logic [PcBits-1:0] pc_q;
  logic [1:0] drain_q;
  logic working, moved_all, sampled_all, swept_all;

  for (genvar n = 0; n < 2 ** PcBits; n++) begin : g_line
    assign lines[n] = n < Lines ? Program[n%Lines] : '0;
  end

  always_ff @(posedge clk_i) begin
    if (!run) begin
      state_q <= Fetching;
      {line_q, drain_q} <= '0;
      pc_q <= PcBits'((platform_i.start && cmd.op == OpEncaps ? Lines : DecapsLines) - 1);
    end else begin
      case (state_q)
        Fetching: {state_q, line_q, pc_q} <= {Working, lines[pc_q], pc_q - 1'b1};
        Working: begin
          if (moved_all || sampled_all || swept_all || line_q.step == Verdict) state_q <= Draining;
          drain_q <= 2'd2;
        end
        default: begin
          if (drain_q == '0) state_q <= Fetching;
          drain_q <= drain_q - 2'd1;
        end
      endcase
    end
  end

  logic takes, sends, samples, sweeps, from_hash;

  assign working   = run && state_q == Working;
  assign takes     = working && line_q.step inside {Take, Squeeze};
  assign sends     = working && line_q.step inside {Give, Absorb, Weigh, TestKey, TestError};
  assign samples   = working && line_q.step inside {Sample, Enlist};
  assign sweeps    = working && line_q.step inside {Add, Choose, Double, Multiply, Mark, Flip};
  assign from_hash = line_q.step inside {Squeeze, Sample};

  // The store and the lanes.
  term_t term, mover_term, sampler_term, sweep_term;
  write_t write;
  logic [LANES-1:0] window, sums;
  logic window_sent;

  assign term = mover_term | sampler_term | sweep_term;

  pqs_bike_store #(LANES) u_store (
      .clk_i,
      .clear_i (!run),
      .wipe_i  (platform_i.wipe),
      .read_i  (term.read),
      .window_o(window),
      .write_i (write),
      .row_i   (sums)
  );

  pqs_bike_lanes #(LANES) u_lanes (
      .clk_i,
      .clear_i (!run),
      .action_i(term.action),
      .window_i(window),
      .sends_o (window_sent),
      .write_o (write),
      .sums_o  (sums)
  );

  // Words that come in, from the input or the hash, and words that go out.
  logic [63:0] in_data, out_data, hash_data;
  logic [3:0] bytes;
  logic in_valid, in_ready, sampler_ready, hash_valid, out_valid, out_ready, joiner_ready, last;

  assign in_valid  = from_hash ? hash_valid : platform_i.in_valid;
  assign in_data   = from_hash ? hash_data : platform_i.in_data;
  assign in_ready  = takes || sampler_ready;
  assign out_ready = line_q.step == Give ? platform_i.out_ready :
                                           line_q.step != Absorb || joiner_ready;

  pqs_bike_mover u_mover (
      .clk_i,
      .run_i       (run),
      .wipe_i      (platform_i.wipe),
      .takes_i     (takes),
      .sends_i     (sends),
      .place_i     (line_q.a),
      .term_o      (mover_term),
      .in_valid_i  (in_valid),
      .in_data_i   (in_data),
      .read_valid_i(window_sent),
      .read_data_i (window[63:0]),
      .out_valid_o (out_valid),
      .out_ready_i (out_ready),
      .out_data_o  (out_data),
      .last_o      (last),
      .bytes_o     (bytes),
      .finished_o  (moved_all)
  );

  // The hash. Its messages are made of byte strings that are no whole number of words.
  logic [63:0] joined;
  logic [2:0] joined_bytes;
  logic joined_valid, joined_ready, joined_last, shake_q, spent_q;

  always_ff @(posedge clk_i) begin
    if (!run || line_q.step == Absorb) shake_q <= run && line_q.shake;
    spent_q <= run && state_q == Draining && from_hash;
  end

  pqs_joiner u_joiner (
      .clk_i,
      .clear_i    (!run),
      .in_valid_i (out_valid && line_q.step == Absorb),
      .in_ready_o (joiner_ready),
      .in_data_i  (out_data),
      .in_count_i (bytes),
      .in_last_i  (last && line_q.ends),
      .out_valid_o(joined_valid),
      .out_ready_i(joined_ready),
      .out_data_o (joined),
      .out_last_o (joined_last),
      .out_count_o(joined_bytes)
  );

  pqs_bike_sponge u_sponge (
      .clk_i,
      .clear_i    (!run || spent_q),
      .shake_i    (shake_q),
      .in_valid_i (joined_valid),
      .in_ready_o (joined_ready),
      .in_data_i  (joined),
      .in_last_i  (joined_last),
      .in_bytes_i (joined_bytes),
      .out_valid_o(hash_valid),
      .out_ready_i(from_hash && in_ready),
      .out_data_o (hash_data)
  );

  // The list of positions, from the sampler to the sweep.
  entry_t new_entry, entry;
  logic [7:0] new_index, index;
  logic [6:0] threshold;
  logic lists, listing, bad_position, key_differs, error_differs;

  pqs_bike_sampler #(LANES) u_sampler (
      .clk_i,
      .clear_i     (!run),
      .go_i        (samples),
      .key_i       (line_q.step == Enlist),
      .word_valid_i(in_valid),
      .word_ready_o(sampler_ready),
      .word_i      (in_data),
      .term_o      (sampler_term),
      .seen_i      (window[0]),
      .lists_o     (lists),
      .index_o     (new_index),
      .entry_o     (new_entry),
      .bad_o       (bad_position),
      .finished_o  (sampled_all)
  );

  pqs_wiped_ram #(
      .WIDTH($bits(entry_t)),
      .DEPTH(256),
      .BLOCK(1'b0)
  ) u_list (
      .clk_i,
      .wipe_i (platform_i.wipe),
      .we_i   (lists),
      .waddr_i(new_index),
      .wdata_i(new_entry),
      .re_i   (listing),
      .raddr_i(index),
      .rdata_o(entry)
  );

  pqs_bike_sweep #(LANES) u_sweep (
      .clk_i,
      .go_i       (sweeps),
      .line_i     (line_q),
      .threshold_i(threshold),
      .rejects_i  (error_differs),
      .listing_o  (listing),
      .entry_o    (index),
      .entry_i    (entry),
      .term_o     (sweep_term),
      .finished_o (swept_all)
  );

  // A product comes before every Weigh, and starts the count again.
  pqs_bike_threshold u_threshold (
      .clk_i,
      .clear_i    (!run || line_q.step == Multiply),
      .valid_i    (out_valid && line_q.step == Weigh),
      .word_i     (out_data),
      .threshold_o(threshold)
  );

  pqs_equal u_key_test (
      .clk_i,
      .clear_i  (!run),
      .valid_i  (out_valid && line_q.step == TestKey),
      .a_i      (out_data),
      .b_i      ('0),
      .differs_o(key_differs)
  );

  pqs_equal u_error_test (
      .clk_i,
      .clear_i  (!run),
      .valid_i  (out_valid && line_q.step == TestError),
      .a_i      (out_data),
      .b_i      ('0),
      .differs_o(error_differs)
  );

  logic refused;
  logic [7:0] keep;

  assign refused = line_q.step == Verdict && (bad_position || key_differs);
  assign keep    = tail_keep(bytes[2:0]);

  assign platform_o.done      = refused || (line_q.step == Give && line_q.ends && moved_all);
  assign platform_o.result    = refused ? StatusBadPrivateKey : StatusOk;
  assign platform_o.in_ready  = !from_hash && in_ready;
  assign platform_o.in_keep   = keep;
  assign platform_o.in_last   = last && line_q.ends;
  assign platform_o.out_valid = out_valid && line_q.step == Give;
  assign platform_o.out_data  = out_data;
  assign platform_o.out_keep  = keep;
  assign platform_o.out_last  = last && line_q.ends;
  assign platform_o.hash      = '0;

endmodule
