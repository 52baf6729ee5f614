// The first 256 accepted values leave in order, in rows of OUT. Each row is written once, LATENCY
// cycles after its last value came. The solver may pick any one value to follow.
module pqs_rule_gather #(
    parameter int unsigned WIDTH = 1,
    parameter int unsigned IN = 1,
    parameter int unsigned OUT = 2,
    parameter int unsigned LATENCY = 1,
    localparam int unsigned Bits = $clog2(OUT)
) (
    input logic                      clk_i, clear_i,
    input logic                      restart_i,  // only with full_i
    input logic [7:0]                pick_i,
    input logic [IN-1:0]             accept_i,
    input logic [IN-1:0][WIDTH-1:0]  values_i,
    input logic                      full_i, write_i,
    input logic [7-Bits:0]           row_i,
    input logic [OUT-1:0][WIDTH-1:0] word_i
);

  typedef struct packed {
    logic             valid, checks;
    logic [7-Bits:0]  row;
    logic [Bits-1:0]  column;
    logic [WIDTH-1:0] value;
  } due_t;

  logic [8:0] count_q, count;
  due_t followed_q, followed, now;
  due_t [LATENCY-1:0] due_q;

  always_comb begin
    {count, followed, now} = {count_q, followed_q, due_t'(0)};
    for (int n = 0; n < IN; n++) begin
      if (accept_i[n] && !count[8]) begin
        if (pick_i == 8'(n) && !followed.checks) followed = {2'b11, count[7:0], values_i[n]};
        if (&count[Bits-1:0]) begin
          {now, followed} = {followed, due_t'(0)};
          {now.valid, now.row} = {1'b1, count[7:Bits]};
        end
        count = count + 9'd1;
      end
    end
  end

  due_t due;
  assign due = due_q[LATENCY-1];

  always @(posedge clk_i) begin
    {count_q, followed_q} <= clear_i || restart_i ? '0 : {count, followed};
    due_q <= clear_i ? '0 : $bits(due_q)'({due_q, now});
    if (!clear_i) begin
      Full : assert (full_i == count_q[8]);
      Writes : assert (write_i == due.valid && (!write_i || row_i == due.row));
      Unchanged : assert (!due.checks || word_i[due.column] == due.value);
      Leaves : cover (due.checks && due.value != '0 && due.row != '0);
    end
  end

endmodule
