// A RAM that may read as anything. What is proved with it holds for every content.
module pqs_ram #(
    parameter int unsigned WIDTH = 64,
    parameter int unsigned DEPTH = 512,
    parameter bit BLOCK = 1'b1
) (
    input  logic                     clk_i, we_i, re_i,
    input  logic [$clog2(DEPTH)-1:0] waddr_i, raddr_i,
    input  logic [WIDTH-1:0]         wdata_i,
    output logic [WIDTH-1:0]         rdata_o
);

  logic [WIDTH-1:0] word;

  pqs_any #(WIDTH) u_any (word);

  always_ff @(posedge clk_i) if (re_i) rdata_o <= word;

endmodule
