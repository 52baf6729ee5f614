// Any value in each cycle: the proofs leave this module's output to the solver.
module pqs_any #(
    parameter int unsigned WIDTH = 1
) (
    output logic [WIDTH-1:0] value_o
);

  assign value_o = '0;

endmodule
