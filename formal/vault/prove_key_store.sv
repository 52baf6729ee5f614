// pqs_key_store, from any state and with any slot number, word and strobes: until reset a lock stays,
// and its slot keeps its words and its tag. It can only be emptied, with all the others.
module prove_key_store
  import pqs_wipe_pkg::*;
#(
    parameter int unsigned SLOTS = 8
) (
    input logic        clk_i, rst_ni, empty_i, vacate_i, fill_i, lock_i, scratch_i, write_i, read_i,
    input wipe_t       wipe_i,
    input logic [3:0]  slot_i,
    input logic [2:0]  index_i,
    input logic [5:0]  tag_i,
    input logic [63:0] data_i
);

  logic filled_o, locked_o, fault_o;
  logic [5:0] tag_o;
  logic [63:0] data_o, unused_share;

  pqs_key_store #(SLOTS, 6) u_dut (.*, .masks_i('0), .share_i('0), .share_o(unused_share));

  logic started_q, emptied_q, reset_q;
  logic [15:0] locked_q, filled_q;
  logic [15:0][5:0] tags_q;
  logic [3:0] written;

  initial started_q = 1'b0;
  assign written = 4'(u_dut.u_words.u_ram.waddr_i >> 3);

  always @(posedge clk_i) begin
    assume (!wipe_i.write || data_i == '0);
    {started_q, emptied_q, reset_q} <= {1'b1, empty_i, !rst_ni};
    {locked_q, filled_q, tags_q}    <= {u_dut.locked, u_dut.filled, u_dut.tags};

    if (u_dut.u_words.u_ram.we_i) begin
      Keeps : assert (!u_dut.filled[written]);
      OnlyWiped : assert (!u_dut.locked[written] || wipe_i.write);
      Writes : cover (written == 4'(SLOTS) && !wipe_i.write);
    end
    if (started_q && !reset_q) begin
      Stays : assert ((locked_q & ~u_dut.locked) == '0);
      Fills : cover (!filled_q[1] && u_dut.filled[1]);
    end
  end

  for (genvar n = 1; n <= SLOTS; n++) begin : g_slot
    always @(posedge clk_i) begin
      if (started_q && !reset_q && locked_q[n])
        assert ({u_dut.filled[n], u_dut.tags[n]} == (emptied_q ? '0 : {filled_q[n], tags_q[n]}));
    end
  end

endmodule
