// The second share of pqs_vault_mover's lanes, buffer and secret port, in registers that follow the
// mover's own, and the comparison of secrets.
//
// The buffer's secrets are a dk that is being checked, and the words from AtSecret on. A secret word
// is compared in four pieces, and is held until their verdicts are out. Only those are joined, and they
// are all "equal" unless there is a fault.
module pqs_vault_shares
  import pqs_wipe_pkg::*;
  import pqs_vault_pkg::*;
(
    input  logic             clk_i,
    input  wipe_t            wipe_i,
    input  logic [29:0]      masks_i,
    // The control and the mover; see there.
    /* verilator lint_off UNUSEDSIGNAL */
    input  step_t            step_i,
    input  logic [9:0]       index_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic             reads_i,
    input  logic             sent_i,
    input  logic             passes_i,  // the outward lane has a word for its sink
    input  logic             room_i,    // it is empty
    input  logic             running_i,
    input  logic             settles_i,
    output logic             compares_o,  // the step is a comparison of secrets
    output logic             holds_o,     // and its word must stay
    output logic             differs_o,
    input  logic [3:0][15:0] outward_i,   // this and the next are share 0
    input  logic [3:0][15:0] stored_i,
    // Share 1.
    input  logic [63:0]      bus_i,
    input  logic [63:0]      seed_i,
    input  logic [63:0]      random_i,
    input  logic [63:0]      key_i,
    input  logic [63:0]      made_i,
    output logic [63:0]      inward_o,
    output logic [3:0][15:0] outward_o,
    // The secret port, as in pqs_mask_streams.
    input  logic             split_i,
    input  logic             secret_taken_i,
    output logic [63:0]      secret_share_o,
    output logic [63:0]      secret_join_o
);

  logic [3:0][15:0] stored;
  logic [63:0] word, incoming;
  logic [8:0] address;
  logic late, secret;

  assign late    = step_i.place inside {AtSecret, AtSpare};
  assign secret  = late || step_i.size == SizeDk;
  assign address = (late ? {6'h3F, step_i.place == AtSpare, 2'd0} : '0) | index_i[8:0];
  assign word    = step_i.source == FromBus ? bus_i : step_i.source == FromBuffer && secret ? stored : '0;

  always_comb begin
    unique case (step_i.source)
      FromSeedPort:          incoming = seed_i;
      FromRandomPort:        incoming = random_i;
      FromSlot, FromScratch: incoming = key_i;
      default:               incoming = word;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (wipe_i.active) inward_o <= '0;
    else if (sent_i) inward_o <= incoming;

    if (wipe_i.active || settles_i) outward_o <= '0;
    else if (room_i) outward_o <= running_i ? made_i : word;

    if (wipe_i.starts || secret_taken_i) {secret_share_o, secret_join_o} <= '0;
    else if (passes_i && step_i.sink == ToSecretPort)
      {secret_share_o, secret_join_o} <= split_i ? {outward_o, 64'd0} : {64'd0, outward_o};
  end

  pqs_wiped_ram #(
      .WIDTH(64),
      .DEPTH(512)
  ) u_buffer (
      .clk_i,
      .wipe_i,
      .we_i   (passes_i && step_i.sink == ToBuffer && secret),
      .waddr_i(address),
      .wdata_i(outward_o),
      .re_i   (reads_i),
      .raddr_i(address),
      .rdata_o(stored)
  );

  // A piece's verdict is joined five cycles after its turn, and counts in the next.
  logic [1:0][15:0] difference_q;
  logic [3:0] turn_q;
  logic [1:0] equal, piece;
  logic runs, judges, unequal;

  assign compares_o = step_i.sink == ToCompare && late;
  assign runs       = compares_o && passes_i;
  assign holds_o    = compares_o && turn_q != 4'd9;
  assign judges     = turn_q inside {[5 : 8]};
  assign piece      = turn_q[1:0];

  always_ff @(posedge clk_i) begin
    turn_q <= runs && holds_o && !wipe_i.active ? turn_q + 4'd1 : '0;
    difference_q <= runs ? {outward_o[piece] ^ stored[piece], outward_i[piece] ^ stored_i[piece]} : '0;
    differs_o <= !wipe_i.starts && !wipe_i.active && (differs_o || unequal);
  end

  pqs_mask_equal #(16) u_equal (clk_i, difference_q, 32'd0, masks_i, equal);
  pqs_mask_reveal u_unequal (clk_i, judges, equal ^ 2'b01, unequal);

endmodule
