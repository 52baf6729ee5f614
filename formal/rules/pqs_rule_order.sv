// Units leave in the order in which they came, unchanged, and none is lost or made up.
//
// In each cycle the low in_count_i units of in_data_i enter and the low out_count_i of out_data_i
// leave. The solver may pick any one unit to follow, so what is proved of it holds for all.
module pqs_rule_order #(
    parameter int unsigned UNIT = 1,
    parameter int unsigned IN = 1,
    parameter int unsigned OUT = 1,
    parameter int unsigned CAPACITY = 1,  // units that may be inside between two cycles
    localparam int unsigned Bits = $clog2(CAPACITY + IN + OUT + 1)
) (
    input  logic                     clk_i,
    input  logic                     clear_i,
    input  logic [7:0]               pick_i,  // free: the unit to follow, if there are so many
    input  logic [7:0]               in_count_i,
    input  logic [IN-1:0][UNIT-1:0]  in_data_i,
    input  logic [7:0]               out_count_i,
    input  logic [OUT-1:0][UNIT-1:0] out_data_i,
    // For a proof's own lemmas: the units inside, and the one followed with its place among them.
    output logic [7:0]               held_o,
    output logic                     follows_o,
    output logic [7:0]               place_o,
    output logic [UNIT-1:0]          value_o
);

  logic [Bits-1:0] held_q = '0, place_q, place, arriving, leaving;
  logic follows_q = 1'b0, follows, leaves;
  logic [UNIT-1:0] value_q, value;

  assign {arriving, leaving} = {Bits'(in_count_i), Bits'(out_count_i)};
  assign follows = follows_q || pick_i < in_count_i;
  assign place = follows_q ? place_q : held_q + Bits'(pick_i);
  assign value = follows_q ? value_q : in_data_i[32'(pick_i)];
  assign leaves = follows && place < leaving;
  assign {held_o, follows_o, place_o, value_o} = {8'(held_q), follows_q, 8'(place_q), value_q};

  always @(posedge clk_i) begin
    held_q <= clear_i ? '0 : held_q + arriving - leaving;
    {follows_q, place_q, value_q} <= {follows && !leaves && !clear_i, place - leaving, value};
    if (!clear_i) begin
      Counts : assert (32'(in_count_i) <= IN && 32'(out_count_i) <= OUT);
      NoneMadeUp : assert (leaving <= held_q + arriving);
      NoneLost : assert (32'(held_q) <= CAPACITY);
      IsInside : assert (!follows_q || place_q < held_q);
      Unchanged : assert (!leaves || out_data_i[32'(place)] == value);
      Leaves : cover (leaves && value != '0 && (follows_q || CAPACITY == 0));
    end
  end

endmodule
