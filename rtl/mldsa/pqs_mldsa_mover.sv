// The engine for byte strings: moves them between the ports, the byte RAM, the sponge and the
// sampler.
//
// An instruction takes one cycle to start, then one a word, and the word reaches all its sinks
// together from the bus register. An expansion feeds the sponge its seed and a counter once for
// each polynomial, running ahead of the sampler, and ends when the sampler has made them all. If
// the sampler needs more blocks than were promised (resample_i), the mover aborts the hash, and the
// expansion resumes at that polynomial.
//
// claim_o is high from before a hash's first word until its last output has been read.
//
// DECOUPLED adds a spare register to the bus, so that no source waits for a sink's ready.
// in_ready_o does not depend on port_ready_i. A write to the RAM never waits.
module pqs_mldsa_mover
  import pqs_job_pkg::*;
  import pqs_keccak_pkg::*;
  import pqs_hash_pkg::*;
  import pqs_mldsa_pkg::*;
  import pqs_mldsa_isa_pkg::*;
#(
    parameter bit SIGN = 1'b1,
    parameter bit LOW_MEMORY = 1'b0,
    parameter bit DECOUPLED = 1'b0
) (
    input  logic        clk_i,
    input  logic        clear_i,
    input  level_e      level_i,
    input  logic        dilithium_i,
    input  logic        prehash_i,
    input  logic [7:0]  ctx_len_i,
    input  logic [31:0] msg_len_i,
    input  logic        valid_i,
    input  move_t       move_i,
    output logic        pop_o,
    input  logic        token_i,        // from the packer
    // The bus, and its sinks other than the sponge.
    output logic        busy_o,
    output logic [63:0] data_o,
    output logic        ram_we_o,
    output logic [9:0]  ram_waddr_o,
    output logic        sampler_valid_o,
    input  logic        sampler_ready_i,
    output logic        port_valid_o,
    input  logic        port_ready_i,
    output logic [7:0]  port_keep_o,
    output logic        port_last_o,
    // Sources.
    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  logic [63:0] in_data_i,
    output logic [7:0]  in_keep_o,
    output logic        in_last_o,
    output logic        ram_re_o,
    output logic [9:0]  ram_raddr_o,
    input  logic [63:0] ram_rdata_i,
    // The hash, whose output is the sampler's during an expansion.
    output hash_request_t  request_o,
    /* verilator lint_off UNUSEDSIGNAL */
    input  hash_response_t response_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic        claim_o,
    output logic        hash_valid_o,
    input  logic        hash_ready_i,
    input  logic        hash_stop_i,
    input  logic        careful_i,      // promise the sponge nothing
    input  logic        resample_i,
    output logic        equal_o         // a comparison has run to its end with no difference
);

  typedef enum logic [1:0] {
    Start,
    Body,
    Counter,  // of an expansion
    Drain     // wait for the sampler
  } phase_e;

  phase_e phase_q;
  logic [31:0] left_q, size;
  logic [9:0] addr_q;
  logic [3:0] tokens_q;

  always_comb begin
    unique case (move_i.size)
      Size32:      size = 32;
      Size64:      size = 64;
      Size128:     size = 128;
      SizeTr:      size = dilithium_i ? 32 : 64;
      SizeCommit:  size = dilithium_i ? 32 : by_level(level_i, 32, 48, 64);
      SizeDims:    size = dilithium_i ? 0 : 2;
      SizePrefix:  size = 2;
      SizeContext: size = 32'(ctx_len_i);
      SizeMessage: size = msg_len_i;
      SizeEta:     size = by_level(level_i, 32 * 3, 32 * 4, 32 * 3);
      SizeT0:      size = 32 * 13;
      SizeT1:      size = 32 * 10;
      SizeZ:       size = by_level(level_i, 32 * 18, 32 * 20, 32 * 20);
      SizeW1:      size = by_level(level_i, 32 * 6, 32 * 4, 32 * 4);
      default:     size = derived(HintBytes, level_i);
    endcase
  end

  // Expansions. fed_q and sampled_q count polynomials; kappa_q is the counter of the first.
  logic [2:0] fed_q, sampled_q, last_index, blocks;
  logic [15:0] kappa_q, counter, pair;
  logic expanding, on_last_q, repeats, sampled, expanded;

  // Both are a cycle late, and so off the path from the sampler to the queue. Neither counts in an
  // instruction's first cycle.
  always_ff @(posedge clk_i) begin
    expanding <= !clear_i && valid_i && !pop_o && move_i.expand != ExpandNone;
    on_last_q <= sampled_q == last_index;
  end

  assign repeats     = LOW_MEMORY && move_i.expand == ExpandMaskAgain;
  assign sampled     = expanding && hash_stop_i;
  assign expanded    = sampled && on_last_q;
  assign counter     = kappa_q +
      (repeats ? ~16'(3'(last_column(level_i) - move_i.row)) : 16'(fed_q));

  always_comb begin
    unique case (move_i.expand)
      ExpandRow:  {last_index, blocks} = {last_column(level_i), 3'(MatrixBlocks)};
      ExpandS1:   {last_index, blocks} = {last_column(level_i), 3'(EtaBlocks)};
      ExpandS2:   {last_index, blocks} = {last_row(level_i), 3'(EtaBlocks)};
      ExpandMask: {last_index, blocks} = {last_column(level_i), 3'(MaskBlocks)};
      default:    {last_index, blocks} = {3'd0, repeats ? 3'(MaskBlocks) : 3'd0};
    endcase
    if (move_i.size == SizePrefix) pair = {ctx_len_i, 7'd0, prehash_i};
    else if (!SIGN || move_i.expand == ExpandRow) pair = {5'd0, move_i.row, 5'd0, fed_q};
    else if (move_i.size == SizeDims)
      pair = {8'(last_column(level_i)) + 8'd1, 8'(last_row(level_i)) + 8'd1};
    else pair = counter;
  end

  // Take a word from the source.
  typedef struct packed {
    logic valid;
    logic to_ram;
    logic to_hash;
    logic to_sampler;
    logic to_port;
  } sinks_t;

  typedef struct packed {
    logic [63:0] data;
    logic [3:0]  bytes;
    logic [9:0]  addr;
    logic        ends_hash;
    logic        ends_packet;
  } beat_t;

  sinks_t sinks, sinks_q, spare_sinks_q;
  beat_t beat, beat_q, spare_q;
  logic starts, in_body, last_word, empty, offered, inner_ready, free, room, takes, ends, reads;
  logic has_spare, join_ready;
  logic [3:0] bytes;
  source_e source;  // FromJob outside the body

  assign starts    = valid_i && phase_q == Start && (!move_i.awaits || tokens_q != '0);
  assign in_body   = phase_q == Body;
  assign bytes     = !in_body ? (move_i.expand == ExpandBall ? 4'd0 : 4'd2) :
                     last_word ? left_q[3:0] : 4'd8;

  assign has_spare   = DECOUPLED && spare_sinks_q.valid;
  assign inner_ready = (!sinks_q.to_hash || join_ready) && (!sinks_q.to_sampler || sampler_ready_i);
  assign free        = inner_ready && (!sinks_q.to_port || port_ready_i);
  assign room        = DECOUPLED ? !has_spare : free;
  assign in_ready_o  = source == FromInput && !empty &&
                       (DECOUPLED ? room : inner_ready && !sinks_q.to_port);
  assign in_keep_o   = last_word ? tail_keep(left_q[2:0]) : 8'hFF;
  assign in_last_o   = last_word && move_i.ends_packet;

  assign offered = phase_q == Counter || (in_body && (source != FromSponge || response_i.valid));
  assign takes   = source == FromInput && !empty ? in_valid_i && in_ready_o : offered && room;
  assign ends    = takes && in_body && last_word;
  assign pop_o   = expanding ? expanded : ends;

  assign reads       = move_i.source == FromRam || move_i.compare;
  assign ram_re_o    = reads && (starts || (takes && in_body && !last_word));
  assign ram_raddr_o = in_body ? addr_q + 10'd1 : move_i.addr;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      phase_q <= Start;
      source  <= FromJob;
      {left_q, last_word, empty, addr_q, tokens_q, fed_q, sampled_q, kappa_q, claim_o} <= '0;
    end else begin
      tokens_q <= tokens_q + 4'(token_i) - 4'(starts && move_i.awaits);
      if (phase_q == Start) begin
        left_q    <= size;
        last_word <= size[31:4] == '0 && size[3:0] <= 4'd8;
        empty     <= size == '0;
      end else if (takes) begin
        left_q[31:3] <= left_q[31:3] - 1'b1;
        last_word    <= left_q[31:5] == '0 && left_q[4:0] <= 5'd16;
      end
      if (starts && move_i.to_hash) claim_o <= 1'b1;
      else if (pop_o && (expanding || source == FromSponge)) claim_o <= 1'b0;
      if (starts || takes) addr_q <= ram_raddr_o;

      if (pop_o || resample_i) phase_q <= Start;
      else if (starts) phase_q <= Body;
      else if (ends) phase_q <= Counter;
      else if (takes && !in_body) phase_q <= fed_q == last_index ? Drain : Start;
      if (ends || resample_i) source <= FromJob;
      else if (starts) source <= move_i.source;

      if (expanded) {fed_q, sampled_q} <= '0;
      else begin
        if (sampled) sampled_q <= sampled_q + 3'd1;
        if (resample_i) fed_q <= sampled_q;
        else if (takes && !in_body && fed_q != last_index) fed_q <= fed_q + 3'd1;
      end
      // s2 counts on from s1, and the first mask from zero.
      if (expanded && move_i.expand == ExpandS2) kappa_q <= '0;
      else if (expanded && move_i.expand inside {ExpandS1, ExpandMask}) kappa_q <= counter + 16'd1;
    end
  end

  // The bus.
  logic [63:0] word;

  always_comb begin
    unique case (source)
      FromInput:  word = in_data_i;
      FromRam:    word = ram_rdata_i;
      FromSponge: word = response_i.data;
      default:    word = {in_data_i[63:16], pair};
    endcase
  end

  always_comb begin
    sinks = {1'b1, move_i.to_ram, move_i.to_hash, move_i.to_sampler, SIGN && move_i.to_port};
    beat  = '{word, bytes, addr_q, !in_body || (last_word && move_i.ends_hash), in_last_o};
    if (!takes) sinks = '0;
    if (has_spare) {sinks, beat} = {spare_sinks_q, spare_q};
  end

  always_ff @(posedge clk_i) begin
    if (clear_i || resample_i) sinks_q <= '0;
    else if (free) sinks_q <= sinks;
    else sinks_q.to_ram <= 1'b0;
    if (clear_i) beat_q <= '0;
    else if (free) beat_q <= beat;
    spare_sinks_q <= clear_i || resample_i || free ? '0 : sinks;
    spare_q       <= beat;
  end

  // compared_q[1] rises with the verdict on the last word.
  logic [1:0] compared_q;
  logic compares, differs;

  assign compares = takes && move_i.compare;

  always_ff @(posedge clk_i) begin
    if (clear_i) compared_q <= '0;
    else compared_q <= {compared_q[0], compares ? last_word : compared_q[0]};
  end

  pqs_equal u_equal (
      .clk_i,
      .clear_i,
      .valid_i  (compares),
      .a_i      (response_i.data),
      .b_i      (ram_rdata_i),
      .differs_o(differs)
  );

  assign equal_o         = compared_q[1] && !differs;
  assign busy_o          = sinks_q.valid;
  assign data_o          = beat_q.data;
  assign ram_we_o        = sinks_q.to_ram;
  assign ram_waddr_o     = beat_q.addr;
  assign sampler_valid_o = sinks_q.to_sampler && (!sinks_q.to_hash || join_ready);
  assign port_valid_o    = sinks_q.to_port && (!sinks_q.to_hash || join_ready);
  assign port_keep_o     = tail_keep(beat_q.bytes[2:0]);
  assign port_last_o     = beat_q.ends_packet;

  // The sponge. A hash is read to its end before the next instruction feeds it, so the instruction
  // at the head always has the mode of the words in flight.
  logic absorb_valid, absorb_last, reads_digest;
  logic [63:0] absorb_data;
  logic [2:0] absorb_bytes;

  assign reads_digest = takes && source == FromSponge;
  assign hash_valid_o = response_i.valid && expanding;

  pqs_joiner u_joiner (
      .clk_i,
      .clear_i    (clear_i || resample_i),
      .in_valid_i (sinks_q.to_hash && (!sinks_q.to_sampler || sampler_ready_i) &&
                   (!sinks_q.to_port || port_ready_i)),
      .in_ready_o (join_ready),
      .in_data_i  (data_o),
      .in_count_i (beat_q.bytes),
      .in_last_i  (beat_q.ends_hash),
      .out_valid_o(absorb_valid),
      .out_ready_i(response_i.ready),
      .out_data_o (absorb_data),
      .out_last_o (absorb_last),
      .out_count_o(absorb_bytes)
  );

  assign request_o = '{
          valid: absorb_valid,
          mode: move_i.expand == ExpandRow ? Shake128 : Shake256,
          data: absorb_data,
          last: absorb_last,
          bytes: absorb_bytes,
          blocks: careful_i ? 3'd0 : blocks,
          ready: reads_digest || (expanding && hash_ready_i),
          stop: sampled || (reads_digest && last_word),
          aborts: resample_i
      };

endmodule
