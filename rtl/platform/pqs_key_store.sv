// Key slots: eight words each, with a tag that says what they are, and a lock.
//
// A slot is vacated, written, and then filled, which sets its tag. Only an empty slot takes a write,
// and a locked one ignores all three. empty_i empties every slot, locked or not, and only reset lifts
// a lock. A wipe overwrites the words of every empty slot with data_i, which must be zero from its
// second cycle. Slot 0 is never filled, so it is room for secrets that last one job.
//
// A word is on data_o in the cycle after read_i. Each quarter of a word has a parity bit, and tags
// and locks have shadows. fault_o is high in the cycle after either is seen to be wrong.
//
// With MASKED, a word is the XOR of data and share, and pqs_mask_key_words renews both at each use.
module pqs_key_store
  import pqs_wipe_pkg::*;
#(
    parameter int unsigned SLOTS = 8,  // 1 to 15
    parameter int unsigned TAG = 1,    // bits
    parameter bit MASKED = 1'b0
) (
    input  logic           clk_i,
    input  logic           rst_ni,
    input  logic           empty_i,
    input  wipe_t          wipe_i,
    // One slot, from 0 to SLOTS. Any other is empty and locked, and its words must not be read.
    input  logic [3:0]     slot_i,
    output logic           filled_o,
    output logic           locked_o,
    output logic [TAG-1:0] tag_o,
    input  logic           vacate_i,
    input  logic           fill_i,
    input  logic [TAG-1:0] tag_i,
    input  logic           lock_i,
    // One word of that slot, or of slot 0.
    input  logic           scratch_i,
    input  logic [2:0]     index_i,
    input  logic           write_i,
    input  logic [63:0]    data_i,
    input  logic           read_i,
    output logic [63:0]    data_o,
    output logic           fault_o,
    input  logic [63:0]    masks_i,
    input  logic [63:0]    share_i,
    output logic [63:0]    share_o
);

  if (SLOTS < 1 || SLOTS > 15) begin : g_bad_slots
    $error("SLOTS must be 1 to 15");
  end

  localparam int unsigned Words = 8 * (SLOTS + 1), Bits = $clog2(Words);

  logic [15:0] filled, locked;
  logic [15:0][TAG-1:0] tags;
  logic [15:0][1:0] faults;

  assign {filled_o, locked_o, tag_o} = {filled[slot_i], locked[slot_i], tags[slot_i]};

  for (genvar n = 0; n < 16; n++) begin : g_slot
    if (n == 0 || n > SLOTS) begin : g_none
      assign {filled[n], tags[n], faults[n]} = '0;
      assign locked[n] = n != 0;
    end else begin : g_kept
      logic open;
      assign open = slot_i == 4'(n) && !locked[n];

      pqs_shadowed #(1 + TAG) u_tag (
          .clk_i,
          .clear_i(!rst_ni || empty_i || (open && vacate_i)),
          .load_i (open && fill_i),
          .d_i    ({1'b1, tag_i}),
          .q_o    ({filled[n], tags[n]}),
          .fault_o(faults[n][0])
      );

      pqs_shadowed u_lock (
          .clk_i,
          .clear_i(!rst_ni),
          .load_i (open && lock_i),
          .d_i    (1'b1),
          .q_o    (locked[n]),
          .fault_o(faults[n][1])
      );
    end
  end

  function automatic logic [3:0] parity(logic [3:0][15:0] word);
    return {^word[3], ^word[2], ^word[1], ^word[0]};
  endfunction

  logic [Bits-1:0] address, waddr;
  logic [67:0] wdata;
  logic [3:0] stored_parity;
  logic writes, we, share_fault;
  wipe_t wipe;

  assign address = Bits'({scratch_i || wipe_i.active ? 4'd0 : slot_i, index_i});
  assign writes  = write_i && !wipe_i.active && (scratch_i || !(filled_o || locked_o));

  always_comb begin
    wipe       = wipe_i;
    wipe.write = wipe_i.write && !filled[4'(wipe_i.address[Bits-1:3])];
  end

  if (MASKED) begin : g_shares
    pqs_mask_key_words #(Words) u_share (
        .*,
        .wipe_i   (wipe),
        .address_i(address),
        .write_i  (writes),
        .given_i  ({parity(data_i), data_i}),
        .stored_i ({stored_parity, data_o}),
        .we_o     (we),
        .waddr_o  (waddr),
        .wdata_o  (wdata),
        .fault_o  (share_fault)
    );
  end else begin : g_plain
    logic unused;
    assign {we, waddr, wdata} = {writes, address, parity(data_i), data_i};
    assign {share_o, share_fault, unused} = {65'd0, ^{masks_i, share_i}};
  end

  pqs_wiped_ram #(
      .WIDTH(68),
      .DEPTH(Words),
      .BLOCK(1'b0)
  ) u_words (
      .clk_i,
      .wipe_i (wipe),
      .we_i   (we),
      .waddr_i(waddr),
      .wdata_i(wdata),
      .re_i   (read_i),
      .raddr_i(address),
      .rdata_o({stored_parity, data_o})
  );

  // data_o holds a power-up value until the first wipe has ended.
  always_ff @(posedge clk_i) begin
    fault_o <= rst_ni && (|faults || (!wipe_i.active && (share_fault || stored_parity != parity(data_o))));
  end

endmodule
