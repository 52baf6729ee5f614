// HintBitUnpack (FIPS 204, Algorithm 21): stores a signature's hint bytes, then gives the hints of
// each row, LANES positions a step, and says whether the encoding is the one valid form.
//
// A row takes two cycles to start and one more cycle for each hint, so no input makes it wait
// longer than omega cycles in all. bad_o is final once the last row has finished.
module pqs_mldsa_hint_reader
  import pqs_wipe_pkg::*;
  import pqs_mldsa_pkg::*;
#(
    parameter int unsigned LANES = 1
) (
    input  logic             clk_i,
    input  logic             clear_i,
    input  wipe_t            wipe_i,
    input  level_e           level_i,
    input  logic             load_i,
    input  logic [7:0]       byte_i,
    output logic             full_o,
    input  logic             start_i,
    input  logic [2:0]       row_i,
    input  logic [7:0]       position_i,  // of the step's first lane
    output logic             ready_o,     // hints_o is complete for this step
    output logic [LANES-1:0] hints_o,
    input  logic             step_i,
    input  logic             finish_i,
    output logic             bad_o
);

  typedef enum logic [1:0] {
    Idle,
    Counting,  // the RAM gives the row's count
    Walking    // and then its indices
  } state_e;

  state_e state_q;
  logic [6:0] limit, length, loaded_q, used_q, next_q, end_q, raddr;
  logic [7:0] rdata;
  logic [LANES-1:0] lane;
  logic loads, counting, walking, bad_count, due, bad_q;

  assign counting  = state_q == Counting;
  assign walking   = state_q == Walking;
  assign full_o    = loaded_q == length;
  assign loads     = load_i && !full_o;
  assign bad_count = rdata > 8'(limit) || rdata < 8'(next_q);
  assign due       = walking && next_q != end_q && rdata / 8'(LANES) == position_i / 8'(LANES);
  assign lane      = LANES'(1) << rdata % 8'(LANES);
  assign ready_o   = walking && !due;
  assign raddr     = state_q == Idle ? limit + 7'(row_i) : next_q + 7'(walking);

  // An index that is not above the one before it meets a hint in its own step, or is left at the
  // row's end. used_q is just past the last index byte that is not zero; what no row takes must be
  // padding.
  assign bad_o     = bad_q || next_q < used_q;

  always_ff @(posedge clk_i) begin
    {limit, length} <= {7'(omega(level_i)), 7'(derived(HintBytes, level_i))};

    if (clear_i || finish_i) state_q <= Idle;
    else if (start_i) state_q <= Counting;
    else if (counting) state_q <= Walking;

    if (clear_i) {loaded_q, used_q, next_q, end_q, hints_o, bad_q} <= '0;
    else begin
      if (loads) loaded_q <= loaded_q + 7'd1;
      if (loads && loaded_q < limit && byte_i != '0) used_q <= loaded_q + 7'd1;
      if (counting && !bad_count) end_q <= rdata[6:0];
      if (due) next_q <= raddr;
      if (due || step_i) hints_o <= due ? hints_o | lane : '0;
      if (counting && bad_count) bad_q <= 1'b1;
      if (due && hints_o >= lane) bad_q <= 1'b1;
      if (finish_i && next_q != end_q) bad_q <= 1'b1;
    end
  end

  pqs_wiped_ram #(
      .WIDTH(8),
      .DEPTH(128),
      .BLOCK(1'b0)
  ) u_ram (
      .clk_i,
      .wipe_i,
      .we_i   (loads),
      .waddr_i(loaded_q),
      .wdata_i(byte_i),
      .re_i   (start_i || counting || due),
      .raddr_i(raddr),
      .rdata_o(rdata)
  );

`ifndef SYNTHESIS
  pqs_assert OneRowAtATime (.clk_i, .holds_i(clear_i || !start_i || state_q == Idle));
`endif

endmodule
