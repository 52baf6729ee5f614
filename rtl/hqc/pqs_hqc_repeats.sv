// Tells whether a position is among those kept so far, one a cycle, by comparing with all at once.
//
// probe_i is on value_o a cycle later, with repeated_o. That takes in every keep_i before its own
// cycle. The entries are a shift register, so no secret is an address, and each comes out on
// oldest_o after OLDEST more. empty_i wins over keep_i.
module pqs_hqc_repeats #(
    parameter int unsigned ENTRIES = 2,
    parameter int unsigned OLDEST  = 1
) (
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        empty_i,
    input  logic [15:0] probe_i,
    output logic [15:0] value_o,
    output logic        repeated_o,
    input  logic        keep_i,
    input  logic [15:0] kept_i,
    output logic [15:0] oldest_o
);

  logic [ENTRIES-1:0][15:0] entries_q;  // all ones, which is no position, where empty
  logic matched, matched_q;

  always_comb begin
    matched = 1'b0;
    for (int i = 0; i < ENTRIES; i++) matched |= entries_q[i] == probe_i;
  end

  // The newest entry may have come too late for `matched`.
  assign repeated_o = matched_q || entries_q[0] == value_o;
  assign oldest_o   = entries_q[OLDEST];

  always_ff @(posedge clk_i) begin
    value_o   <= clear_i ? '0 : probe_i;
    matched_q <= !clear_i && !empty_i && matched;
    if (clear_i || empty_i) entries_q <= '1;
    else if (keep_i) entries_q <= {entries_q[ENTRIES-2:0], kept_i};
  end

endmodule
