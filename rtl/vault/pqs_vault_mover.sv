// The vault's data paths: two lanes, and the buffer that holds a result until it is confirmed.
//
//   bus, private inputs, key store, buffer --> inward  --> kernel, key store
//   bus, kernel, buffer                    --> outward --> bus, secret port, buffer, comparison
//
// No wire leads from the inward lane to the outward one, so a seed reaches a port only through a
// kernel. While a kernel runs it is the inward lane's sink and the outward lane's source. Each lane
// is one register, which cuts every path between the shell and the kernels, and passes a word every
// other cycle.
module pqs_vault_mover
  import pqs_wipe_pkg::*;
  import pqs_vault_pkg::*;
  import pqs_vault_program_pkg::*;
(
    input  logic        clk_i,
    input  wipe_t       wipe_i,
    // The control; see there.
    /* verilator lint_off UNUSEDSIGNAL */
    input  step_t       step_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  level_t      level_i,
    input  logic [9:0]  index_i,
    input  logic        final_i,
    input  logic        reads_i,
    input  logic        sends_i,
    output logic        sent_o,
    input  logic        delivers_i,
    output logic        delivered_o,
    output logic        holding_o,
    input  logic        settles_i,
    input  logic        closes_i,
    output logic        open_o,
    output logic        waiting_o,  // for the bus
    output logic        wrong_o,    // a comparison failed, or a run's output has another length
    // The shell. It holds its beat against in_keep_o and in_last_o.
    input  logic        run_i,
    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  beat_t       in_i,
    output logic [7:0]  in_keep_o,
    output logic        in_last_o,
    output logic        out_valid_o,
    input  logic        out_ready_i,
    output beat_t       out_o,
    // The private port.
    input  logic        private_seed_valid_i,
    output logic        private_seed_ready_o,
    input  logic [63:0] private_seed_data_i,
    input  logic        private_random_valid_i,
    output logic        private_random_ready_o,
    input  logic [63:0] private_random_data_i,
    output logic        private_secret_valid_o,
    input  logic        private_secret_ready_i,
    output logic [63:0] private_secret_data_o,
    // The key store, which writes inward_o.
    output logic        key_scratch_o,
    output logic        key_read_o,
    input  logic [63:0] key_i,
    output logic        key_write_o,
    // The witness sees each word of the bus or the buffer before a lane does, and may hold it up.
    output logic        offered_o,
    output logic [63:0] word_o,
    input  logic        witnessed_i,
    // The kernel.
    input  logic        running_i,
    output logic        inward_valid_o,
    input  logic        inward_ready_i,
    output beat_t       inward_o,
    input  logic        made_valid_i,
    output logic        made_ready_o,
    input  beat_t       made_i,
    // For pqs_vault_shares.
    output logic [63:0] stored_o
);

  source_e source;
  sink_e sink;
  logic [63:0] stored;
  logic [7:0] keep;
  logic last, rest, to_keys, goes_in, valid, room, inward_room;

  assign stored_o = stored;
  assign {source, sink} = {step_i.source, step_i.sink};
  assign rest    = step_i.size == SizeRest;
  assign to_keys = sink inside {ToSlot, ToScratch};
  assign goes_in = to_keys || sink == ToKernel;

  // Sources. The rest of a packet keeps its own framing, which the run then checks.
  always_comb begin
    {keep, last} = {8'hFF, step_i.last && final_i};
    if (step_i.size == SizeNull) keep = '0;
    if (step_i.size == SizeSig && final_i) keep = signature_keep(level_i);
    if (rest) {keep, last} = {in_i.keep, in_i.last};

    unique case (source)
      FromBus:        valid = in_valid_i;
      FromSeedPort:   valid = private_seed_valid_i;
      FromRandomPort: valid = private_random_valid_i;
      default:        valid = 1'b1;
    endcase
  end

  // Only a run can leave a lane full.
  assign room   = sends_i && inward_room && witnessed_i;
  assign sent_o = room && valid;

  assign {in_keep_o, in_last_o} = {keep, last};
  assign in_ready_o             = room && source == FromBus;
  assign private_seed_ready_o   = room && source == FromSeedPort;
  assign private_random_ready_o = room && source == FromRandomPort;
  assign key_scratch_o          = source == FromScratch || sink == ToScratch;
  assign key_read_o             = reads_i && source inside {FromSlot, FromScratch};
  assign offered_o              = sends_i && valid;

  function automatic logic [63:0] only(logic chosen, logic [63:0] word);
    return chosen ? word : '0;
  endfunction

  assign word_o = only(source == FromBus, in_i.data) | only(source == FromBuffer, stored) |
      only(source == FromPattern, {8{Pattern | 8'(index_i[2:0])}}) |
      only(source == FromAnswer, Answer[index_i[1:0]]);

  logic [63:0] incoming;
  logic inward_valid;

  always_comb begin
    unique case (source)
      FromSeedPort:          incoming = private_seed_data_i;
      FromRandomPort:        incoming = private_random_data_i;
      FromSlot, FromScratch: incoming = key_i;
      default:               incoming = word_o;
    endcase
  end

  pqs_buffer #($bits(beat_t), 1) u_inward (
      .clk_i,
      .clear_i    (wipe_i.active),
      .in_valid_i (sent_o && goes_in),
      .in_ready_o (inward_room),
      .in_data_i  ({incoming, keep, last}),
      .out_valid_o(inward_valid),
      .out_ready_i(inward_ready_i || !running_i),
      .out_data_o (inward_o)
  );

  assign inward_valid_o = inward_valid && running_i;
  assign key_write_o    = delivers_i && to_keys;

  // The lane is emptied after each run, because it has carried the parts of dk that were dropped.
  beat_t outward;
  logic taken, passes;

  pqs_buffer #($bits(beat_t), 1) u_outward (
      .clk_i,
      .clear_i    (wipe_i.active || settles_i),
      .in_valid_i (running_i ? made_valid_i : sent_o && !goes_in),
      .in_ready_o (made_ready_o),
      .in_data_i  (running_i ? made_i : {word_o, keep, last}),
      .out_valid_o(holding_o),
      .out_ready_i(delivers_i && !goes_in && taken),
      .out_data_o (outward)
  );

  // Sinks.
  assign passes      = delivers_i && holding_o;
  assign taken       = sink == ToBus ? out_ready_i :
                       sink != ToSecretPort || (private_secret_valid_o && private_secret_ready_i);
  assign delivered_o = delivers_i && (goes_in || (holding_o && taken));
  assign waiting_o   = (sends_i && !valid) || (passes && sink == ToBus);

  // A packet that a fault cuts short ends with a null beat.
  assign out_valid_o = closes_i ? open_o : passes && sink == ToBus;
  assign out_o       = '{outward.data, closes_i ? 8'h00 : outward.keep, closes_i || outward.last};

  logic misframed_q, differs;

  always_ff @(posedge clk_i) begin
    if (!run_i) open_o <= 1'b0;
    else if (out_valid_o && out_ready_i) open_o <= !out_o.last;

    if (wipe_i.starts || (private_secret_valid_o && private_secret_ready_i))
      {private_secret_valid_o, private_secret_data_o} <= '0;
    else if (passes && sink == ToSecretPort)
      {private_secret_valid_o, private_secret_data_o} <= {1'b1, outward.data};

    misframed_q <= !wipe_i.starts && passes && source == FromKernel && !rest && outward.last != last;
  end

  assign wrong_o = misframed_q || differs;

  pqs_equal u_equal (
      .clk_i,
      .clear_i  (wipe_i.starts),
      .valid_i  (passes && sink == ToCompare),
      .a_i      (outward.data),
      .b_i      (stored),
      .differs_o(differs)
  );

  pqs_wiped_ram #(
      .WIDTH(64),
      .DEPTH(BufferWords)
  ) u_buffer (
      .clk_i,
      .wipe_i,
      .we_i   (passes && sink == ToBuffer),
      .waddr_i(base(step_i.place) | index_i),
      .wdata_i(outward.data),
      .re_i   (reads_i),
      .raddr_i(base(step_i.place) | index_i),
      .rdata_o(stored)
  );

endmodule
