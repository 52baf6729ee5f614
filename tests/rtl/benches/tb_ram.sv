// Writes and reads one address each of a RAM of 6 words, in the same cycle.
module tb_ram (
    input logic clk_i,
    input logic rst_ni
);

  logic [2:0] write_address, read_address;
  logic [1:0] cycle;
  logic [7:0] unused_data;

  initial begin
    if ($value$plusargs("write=%d", write_address) == 0) $fatal(1, "no +write");
    if ($value$plusargs("read=%d", read_address) == 0) $fatal(1, "no +read");
  end

  pqs_ram #(
      .WIDTH(8),
      .DEPTH(6)
  ) u_ram (
      .clk_i,
      .we_i   (rst_ni),
      .waddr_i(write_address),
      .wdata_i(8'h5A),
      .re_i   (rst_ni),
      .raddr_i(read_address),
      .rdata_o(unused_data)
  );

  always_ff @(posedge clk_i) begin
    cycle <= rst_ni ? cycle + 1'b1 : '0;
    if (rst_ni && &cycle) $finish;
  end

endmodule
