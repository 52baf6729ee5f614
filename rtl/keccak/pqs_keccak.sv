// SHA3-256, SHA3-512, SHAKE128 and SHAKE256 (FIPS 202) on the job interface: docs/keccak.md.
//
// The input packet is the message, of msg_len bytes; the output is out_len bytes of its hash.
module pqs_keccak
  import pqs_job_pkg::*;
  import pqs_keccak_pkg::*;
#(
    parameter int unsigned ROUNDS  = 1,  // rounds a cycle: 1 or 2
    parameter int unsigned BUFFERS = 0   // 1 overlaps the streams with the permutation
) (
    input  logic         clk_i,
    input  logic         rst_ni,
    input  logic         zeroize_i,
    input  logic         cmd_valid_i,
    output logic         cmd_ready_o,
    input  logic [127:0] cmd_data_i,
    input  logic         s_axis_tvalid,
    output logic         s_axis_tready,
    input  logic [63:0]  s_axis_tdata,
    input  logic [7:0]   s_axis_tkeep,
    input  logic         s_axis_tlast,
    output logic         m_axis_tvalid,
    input  logic         m_axis_tready,
    output logic [63:0]  m_axis_tdata,
    output logic [7:0]   m_axis_tkeep,
    output logic         m_axis_tlast,
    output logic         status_valid_o,
    input  logic         status_ready_i,
    output logic [15:0]  status_code_o
);

  command_t cmd;
  mode_e cmd_mode, mode_q;
  logic cmd_legal, start, run, wipe;

  assign cmd = cmd_data_i;
  assign cmd_mode = mode_e'(cmd.set_code[1:0] - 2'd1);
  assign cmd_legal = cmd.op == OpHash && cmd.set_code inside {[1 : 4]} &&
      {cmd.reserved, cmd.key_slot, cmd.ctx_len, cmd.flags} == '0 &&
      (cmd_mode != Sha3x256 || cmd.out_len == 32) && (cmd_mode != Sha3x512 || cmd.out_len == 64);

  // Bytes still to go. The message is whole words, then a tail of 0 to 7 bytes for the sponge. An
  // empty tail takes no beat from the stream, unless it is the whole message.
  logic [31:0] in_left_q, out_left_q;
  logic first_q, absorbed_q;
  logic in_tail, in_one_word, needs_beat, out_none, out_last;
  logic in_valid, word_valid, word_ready, out_valid, out_ready;
  logic [63:0] in_data, out_data;

  assign in_tail     = in_left_q[31:3] == '0;
  assign in_one_word = in_left_q == 32'd8;
  assign needs_beat  = !absorbed_q && (first_q || in_left_q != '0);
  assign word_valid  = needs_beat ? in_valid : !absorbed_q;
  assign out_none    = out_left_q == '0;
  assign out_last    = out_left_q[31:3] == '0 || out_left_q == 32'd8;

  always_ff @(posedge clk_i) begin
    if (wipe) begin
      mode_q <= Sha3x256;
      {in_left_q, out_left_q, first_q, absorbed_q} <= '0;
    end else if (start) begin
      mode_q     <= cmd_mode;
      in_left_q  <= cmd.msg_len;
      out_left_q <= cmd.out_len;
      first_q    <= 1'b1;
      absorbed_q <= 1'b0;
    end else if (run) begin
      if (word_valid && word_ready) begin
        in_left_q[31:3] <= in_left_q[31:3] - 1'b1;
        first_q         <= 1'b0;
        absorbed_q      <= in_tail;
      end
      if (out_valid && out_ready) out_left_q[31:3] <= out_left_q[31:3] - 1'b1;
    end
  end

  // The sponge is cleared after every job, so the shell's shortest wipe is enough.
  logic [2:0] unused_wipe;

  pqs_job_shell u_shell (
      .*,
      .cmd_legal_i (cmd_legal),
      .start_o     (start),
      .run_o       (run),
      .done_i      (out_valid && out_ready && out_last),
      .result_i    (StatusOk),
      .in_valid_o  (in_valid),
      .in_ready_i  (needs_beat && word_ready),
      .in_data_o   (in_data),
      .in_keep_i   (in_tail ? ~(8'hFF << in_left_q[2:0]) : 8'hFF),
      .in_last_i   (in_tail || in_one_word),
      .out_valid_i (out_valid && !out_none),
      .out_ready_o (out_ready),
      .out_data_i  (out_data),
      .out_keep_i  (out_last ? tail_keep(out_left_q[2:0]) : 8'hFF),
      .out_last_i  (out_last),
      .wipe_o      (wipe),
      .wipe_write_o(unused_wipe[1]),
      .wipe_read_o (unused_wipe[2]),
      .wipe_addr_o (unused_wipe[0])
  );

  pqs_keccak_sponge #(
      .ROUNDS (ROUNDS),
      .BUFFERS(BUFFERS != 0)
  ) u_sponge (
      .clk_i,
      .clear_i    (!run),
      .in_valid_i (word_valid),
      .in_ready_o (word_ready),
      .in_mode_i  (mode_q),
      .in_data_i  (in_data),
      .in_last_i  (in_tail),
      .in_bytes_i (in_left_q[2:0]),
      .in_blocks_i(3'd0),
      .out_valid_o(out_valid),
      .out_ready_i(out_ready),
      .out_data_o (out_data),
      .out_stop_i (1'b0)
  );

endmodule
