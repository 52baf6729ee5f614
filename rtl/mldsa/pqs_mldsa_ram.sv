// A pqs_ram that takes part in the wipe. Its user must bring wdata_i to zero by the wipe's second
// cycle.
module pqs_mldsa_ram
  import pqs_mldsa_pkg::*;
#(
    parameter int unsigned WIDTH = 64,
    parameter int unsigned DEPTH = 512,
    parameter bit BLOCK = 1'b1
) (
    input  logic                     clk_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  wipe_t                    wipe_i,  // a small RAM needs only the low address bits
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic                     we_i,
    input  logic [$clog2(DEPTH)-1:0] waddr_i,
    input  logic [WIDTH-1:0]         wdata_i,
    input  logic                     re_i,
    input  logic [$clog2(DEPTH)-1:0] raddr_i,
    output logic [WIDTH-1:0]         rdata_o
);

  logic [$clog2(DEPTH)-1:0] wipe_addr;
  assign wipe_addr = wipe_i.addr[$clog2(DEPTH)-1:0];

  // In the wipe's last cycle the user is idle, so its read address is steady and in range.
  pqs_ram #(
      .WIDTH(WIDTH),
      .DEPTH(DEPTH),
      .BLOCK(BLOCK)
  ) u_ram (
      .clk_i,
      .we_i   (wipe_i.write ? 32'(wipe_addr) < DEPTH : we_i),
      .waddr_i(wipe_i.write ? wipe_addr : waddr_i),
      .wdata_i,
      .re_i   (wipe_i.read || (re_i && !wipe_i.write)),
      .raddr_i,
      .rdata_o
  );

endmodule
