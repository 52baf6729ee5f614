// The second share of pqs_key_store's words, and new shares for every word that is written or read.
//
// Such a word passes one gadget with its parity bits, so a flip on the way shows at the next read. It
// is written two cycles after read_i, or one after write_i. Those two are three cycles apart.
module pqs_mask_key_words
  import pqs_wipe_pkg::*;
#(
    parameter int unsigned WORDS = 72,
    localparam int unsigned Bits = $clog2(WORDS)
) (
    input  logic            clk_i,
    input  wipe_t           wipe_i,
    input  logic [63:0]     masks_i,
    input  logic [Bits-1:0] address_i,
    input  logic            write_i,
    input  logic [67:0]     given_i,   // share 0, with its parity
    input  logic [63:0]     share_i,
    input  logic            read_i,
    input  logic [67:0]     stored_i,  // share 0
    output logic [63:0]     share_o,
    // The write port of share 0's RAM.
    output logic            we_o,
    output logic [Bits-1:0] waddr_o,
    output logic [67:0]     wdata_o,
    output logic            fault_o    // a cycle late
);

  function automatic logic [67:0] with_parity(logic [3:0][15:0] word);
    return {^word[3], ^word[2], ^word[1], ^word[0], word};
  endfunction

  logic [1:0][67:0] fresh;
  logic [67:0] masks_q, stored;
  logic renews, writes, flipped, flipped_q, unequal_q;

  assign we_o    = writes && !flipped && !wipe_i.active;
  assign wdata_o = wipe_i.active ? '0 : fresh[0];
  assign share_o = stored[63:0];
  assign fault_o = flipped_q || unequal_q;

  always_ff @(posedge clk_i) begin
    masks_q   <= with_parity(masks_i);
    flipped_q <= !wipe_i.active && flipped;
    unequal_q <= !wipe_i.active && stored != with_parity(share_o);
  end

  logic [Bits+1:0] next;

  assign next = {read_i, write_i || (renews && !flipped), renews ? waddr_o : address_i};

  pqs_shadowed #(Bits + 2) u_pending (
      .clk_i,
      .clear_i(wipe_i.active),
      .load_i (1'b1),
      .d_i    (next),
      .q_o    ({renews, writes, waddr_o}),
      .fault_o(flipped)
  );

  pqs_mask_refresh #(68) u_refresh (
      .clk_i,
      .a_i     (renews ? {stored, stored_i} : {with_parity(share_i), given_i}),
      .random_i(masks_q),
      .z_o     (fresh)
  );

  pqs_wiped_ram #(
      .WIDTH(68),
      .DEPTH(WORDS),
      .BLOCK(1'b0)
  ) u_words (
      .clk_i,
      .wipe_i,
      .we_i   (we_o),
      .waddr_i(waddr_o),
      .wdata_i(wipe_i.active ? '0 : fresh[1]),
      .re_i   (read_i),
      .raddr_i(address_i),
      .rdata_o(stored)
  );

endmodule
