// A register with an inverted copy, so that a flip in either raises fault_o in the same cycle.
//
// The copy is inverted because synthesis would merge two equal registers. fault_o is combinational,
// and q_o is wrong while it is high: the user must keep that one cycle from doing lasting harm.
module pqs_shadowed #(
    parameter int unsigned WIDTH = 1
) (
    input  logic             clk_i,
    input  logic             clear_i,
    input  logic             load_i,
    input  logic [WIDTH-1:0] d_i,
    output logic [WIDTH-1:0] q_o,
    output logic             fault_o
);

  logic [WIDTH-1:0] shadow_q;

  assign fault_o = q_o != ~shadow_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) {q_o, shadow_q} <= {{WIDTH{1'b0}}, {WIDTH{1'b1}}};
    else if (load_i) {q_o, shadow_q} <= {d_i, ~d_i};
  end

endmodule
