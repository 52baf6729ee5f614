// pqs_slhdsa says ACCEPT only to a verification in which as many words as the root has were
// compared and equal. The program, the hash and the RAM are cut out, so this holds whatever they
// do.
module prove_slhdsa_verdict
  import pqs_job_pkg::*;
#(
    parameter bit SHA2 = 1'b0
) (
    input logic         clk_i, again_i, zeroize_i, cmd_valid_i, status_ready_i,
    input logic [127:0] cmd_data_i,
    input logic         s_axis_tvalid, s_axis_tlast, m_axis_tready,
    input logic [7:0]   s_axis_tkeep,
    input logic [63:0]  s_axis_tdata
);

  logic reset, cmd_ready_o, s_axis_tready, m_axis_tvalid, m_axis_tlast, status_valid_o;
  logic [7:0] m_axis_tkeep;
  logic [15:0] status_code_o;
  logic [63:0] m_axis_tdata;

  pqs_rule_start u_start (.clk_i, .again_i, .clear_o(reset));
  pqs_slhdsa #(.SHA2(SHA2)) u_dut (.rst_ni(!reset), .*);

  logic verifies_q, equal;
  logic [2:0] equal_q, wanted_q;

  assign equal = u_dut.to_kernel.run && u_dut.u_kernel.u_mover.valid_q &&
      u_dut.u_kernel.u_mover.move_q.to_compare &&
      u_dut.u_kernel.u_mover.stored == u_dut.u_kernel.result.data;

  always @(posedge clk_i) begin
    if (cmd_ready_o) begin
      // Sets 1 and 2 have a root of 16 bytes, 3 and 4 of 24, and 5 and 6 of 32. SHA-2 adds 8.
      wanted_q <= 3'((cmd_data_i[15:8] % 8'd8 + 8'd3) / 8'd2);
      {verifies_q, equal_q} <= {cmd_data_i[7:0] == OpVerify, 3'd0};
    end else if (equal && !(&equal_q)) equal_q <= equal_q + 3'd1;
    if (!reset) begin
      Earned : assert (status_code_o != StatusAccept || (verifies_q && equal_q >= wanted_q));
      Accepts : cover (status_code_o == StatusAccept);
    end
  end

endmodule
