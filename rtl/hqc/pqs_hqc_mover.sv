// Carries out a Move: words from one source to any of the sinks, a word a cycle. It holds the store
// of seeds, and joins the pieces of a hash's message, which need not be whole words.
//
// Each word passes through a buffer, so no sink's ready reaches a source. The move is done when its
// last word has been taken. For implicit rejection, the store is read either way and the fallback
// key is in registers, so the secret selects data and no address.
module pqs_hqc_mover
  import pqs_hash_pkg::*;
  import pqs_hqc_pkg::*;
  import pqs_wipe_pkg::*;
(
    input  logic           clk_i,
    input  logic           clear_i,
    input  wipe_t          wipe_i,
    input  logic           active_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  instruction_t   instruction_i,
    input  hash_response_t response_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output hash_request_t  request_o,
    output logic           done_o,
    input  logic           rejected_i,
    // Sources.
    input  logic           input_valid_i,
    output logic           input_ready_o,
    input  logic [63:0]    input_i,
    output logic           input_last_o,  // of this move
    input  logic           message_valid_i,
    output logic           message_ready_o,
    input  logic [63:0]    message_i,
    // Sinks. All but the sampler see a word only in the cycle that moves it.
    output logic [63:0]    word_o,
    output logic           last_o,
    output logic           encoder_valid_o,
    output logic           vector_valid_o,
    input  logic           vector_ready_i,
    output logic           port_valid_o,
    input  logic           port_ready_i,
    output logic           sampler_valid_o,
    input  logic           sampler_ready_i,
    input  logic           sampler_enough_i
);

  source_e source;
  sinks_t sinks;
  logic [3:0][63:0] fallback_q;
  logic [63:0] stored, word;
  logic [9:0] fetched_q;
  logic [2:0] moved_q;
  logic started_q, drained_q, stops_q, samples, reads_store, offered, room, wants, fetches;
  logic valid, ready, moves, joiner_ready, closing;

  assign source      = instruction_i.step.source;
  assign sinks       = instruction_i.step.sinks;
  assign samples     = sinks.key_sampler || sinks.noise_sampler;
  assign reads_store = source inside {FromStore, FromChoice};

  always_comb begin
    unique case (source)
      FromInput:   {offered, word} = {input_valid_i, input_i};
      FromHash:    {offered, word} = {response_i.valid, response_i.data};
      FromDecoder: {offered, word} = {message_valid_i, message_i};
      FromStore:   {offered, word} = {started_q, stored};
      FromChoice:  {offered, word} = {started_q, rejected_i ? fallback_q[0] : stored};
      default:     {offered, word} = {1'b1, stored[63:8], 8'(instruction_i.step.domain)};
    endcase
  end

  assign wants           = active_i && !drained_q;
  assign fetches         = wants && offered && room;
  assign input_last_o    = fetched_q == instruction_i.last_word;
  assign input_ready_o   = wants && room && source == FromInput;
  assign message_ready_o = wants && room && source == FromDecoder;

  assign ready = (!sinks.hash || joiner_ready) && (!sinks.vector || vector_ready_i) &&
      (!sinks.port || port_ready_i);
  assign moves = valid && ready;
  assign encoder_valid_o = moves && sinks.encoder;
  assign vector_valid_o = moves && sinks.vector;
  assign port_valid_o = moves && sinks.port;
  assign sampler_valid_o = valid && samples;
  assign done_o = samples ? sampler_enough_i :
      source == FromDomain ? closing && response_i.ready : moves && last_o;

  always_ff @(posedge clk_i) begin
    if (clear_i || done_o) {started_q, drained_q, fetched_q, moved_q} <= '0;
    else begin
      started_q <= active_i;
      if (fetches) {drained_q, fetched_q} <= {input_last_o && !samples, fetched_q + 10'd1};
      if (moves) moved_q <= moved_q + 1'b1;
    end
    stops_q <= !clear_i && done_o && source == FromHash;
    // Like the RAM it stays until a wipe, which lets an FPGA keep it in shift-register LUTs.
    if (wipe_i.write || (moves && sinks.fallback) || (fetches && source == FromChoice))
      fallback_q <= {word_o, fallback_q[3:1]};
  end

  pqs_buffer #(
      .WIDTH(65)
  ) u_buffer (
      .clk_i,
      .clear_i    (clear_i || sampler_enough_i),
      .in_valid_i (wants && offered),
      .in_ready_o (room),
      .in_data_i  ({input_last_o, word}),
      .out_valid_o(valid),
      .out_ready_i(samples ? sampler_ready_i : ready),
      .out_data_o ({last_o, word_o})
  );

  pqs_wiped_ram #(
      .WIDTH(64),
      .DEPTH(64),
      .BLOCK(1'b0)
  ) u_store (
      .clk_i,
      .wipe_i,
      .we_i   (moves && sinks.store),
      .waddr_i({instruction_i.step.place + 4'(moved_q[2]), moved_q[1:0]}),
      .wdata_i(word_o),
      .re_i   (active_i && reads_store && (!started_q || room)),
      .raddr_i({instruction_i.step.place, fetched_q[1:0] + 2'(started_q)}),
      .rdata_o(stored)
  );

  assign request_o.mode   = instruction_i.step.mode;
  assign request_o.last   = closing;
  assign request_o.blocks = '0;
  assign request_o.ready  = wants && room && source == FromHash;
  assign request_o.stop   = stops_q;
  assign request_o.aborts = 1'b0;

  pqs_joiner u_joiner (
      .clk_i,
      .clear_i,
      .in_valid_i (moves && sinks.hash),
      .in_ready_o (joiner_ready),
      .in_data_i  (word_o),
      .in_count_i (last_o ? instruction_i.last_bytes : 4'd8),
      .in_last_i  (source == FromDomain),
      .out_valid_o(request_o.valid),
      .out_ready_i(response_i.ready),
      .out_data_o (request_o.data),
      .out_last_o (closing),
      .out_count_o(request_o.bytes)
  );

endmodule
