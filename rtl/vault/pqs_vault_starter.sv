// Gives the vault a self-test as its first job after reset, and hides that job from the ports.
//
// A test that zeroize ends starts again. With ENABLED low this is only wires.
module pqs_vault_starter
  import pqs_job_pkg::*;
#(
    parameter bit ENABLED = 1'b0
) (
    input  logic         clk_i,
    input  logic         rst_ni,
    // The ports.
    input  logic         cmd_valid_i,
    output logic         cmd_ready_o,
    input  logic [127:0] cmd_data_i,
    input  logic         s_axis_tvalid,
    output logic         s_axis_tready,
    input  logic [7:0]   s_axis_tkeep,
    input  logic         s_axis_tlast,
    output logic         status_valid_o,
    input  logic         status_ready_i,
    output logic [15:0]  status_code_o,
    // The same, towards the shell.
    output logic         cmd_valid_o,
    input  logic         cmd_ready_i,
    output logic [127:0] cmd_data_o,
    output logic         beat_valid_o,
    input  logic         beat_ready_i,
    output logic [7:0]   beat_keep_o,
    output logic         beat_last_o,
    input  logic         status_valid_i,
    output logic         status_ready_o,
    input  logic [15:0]  status_code_i
);

  logic due_q, due;

  assign due = ENABLED && due_q;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) due_q <= 1'b1;
    else if (status_valid_i && status_code_i != StatusZeroized) due_q <= 1'b0;
  end

  assign {cmd_valid_o, cmd_data_o} =
      due ? {1'b1, 128'(pqs_vault_pkg::OpSelfTest)} : {cmd_valid_i, cmd_data_i};
  assign {beat_valid_o, beat_keep_o, beat_last_o} =
      due ? {1'b1, 8'h00, 1'b1} : {s_axis_tvalid, s_axis_tkeep, s_axis_tlast};
  assign {cmd_ready_o, s_axis_tready, status_valid_o, status_code_o} =
      due ? {3'b000, StatusReject} : {cmd_ready_i, beat_ready_i, status_valid_i, status_code_i};
  assign status_ready_o = due || status_ready_i;

endmodule
