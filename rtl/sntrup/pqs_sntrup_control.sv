// Decodes the command, and starts the lines of its program: one in three cycles at most.
//
// A line's wait for other units takes the place of pqs_sequencer's queues. starts_o is high for one
// cycle, and each unit that the line needs must show in busy_i from the next.
module pqs_sntrup_control
  import pqs_job_pkg::*;
  import pqs_sntrup_program_pkg::*;
(
    input  logic     clk_i,
    input  command_t command_i,
    input  logic     start_i,
    input  logic     run_i,
    output logic     legal_o,
    input  units_t   busy_i,
    output line_t    line_o,
    output logic     starts_o
);

  localparam int unsigned Bits = $clog2(Lines + 1);

  logic [Bits-1:0] entry, pc_q;
  line_t rom[2**Bits];
  logic fetched_q;

  assign legal_o = command_i.op inside {OpKeygen, OpEncaps, OpDecaps} && command_i[127:8] == 120'd1;
  assign entry = command_i.op[1:0] == 2'(OpKeygen) ? '0 :
      command_i.op[1:0] == 2'(OpEncaps) ? Bits'(KeygenLines) : Bits'(KeygenLines + EncapsLines);

  for (genvar n = 0; n < 2 ** Bits; n++) begin : g_rom
    assign rom[n] = n < Lines ? Program[n%Lines] : '0;
  end

  // The line after a job's last needs the mover, or is Idle, and so never starts.
  always_ff @(posedge clk_i) begin
    if (!run_i) begin
      pc_q <= start_i ? entry : '0;
      {line_o, fetched_q, starts_o} <= '0;
    end else begin
      if (starts_o) pc_q <= pc_q + 1'b1;
      if (!fetched_q) line_o <= rom[pc_q];
      fetched_q <= !starts_o;
      starts_o  <= fetched_q && !starts_o && line_o.action != Idle && ~|(line_o.awaits & busy_i);
    end
  end

endmodule
