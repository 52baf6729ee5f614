// Falcon-512 and Falcon-1024 verification, on the job interface: docs/falcon.md.
//
// The key, the hashed point and the signature each arrive as rows of eight coefficients, and enter
// the RAM through the multipliers, between the instructions of the transforms.
module pqs_falcon
  import pqs_job_pkg::*;
  import pqs_keccak_pkg::*;
  import pqs_falcon_pkg::*;
(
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

  localparam logic [15:0] FlagSigned = 16'd16;
  localparam logic [31:0] Shortest = 32'd42;  // a header, the nonce and a byte of s2

  // The command. out_len is the length of a detached signature.
  command_t cmd;
  logic legal, start, run, wipe, big_q, signed_q;

  assign cmd = cmd_data_i;
  assign legal = cmd.op == OpVerify && cmd.set_code inside {[1 : 2]} &&
      {cmd.reserved, cmd.key_slot, cmd.ctx_len, cmd.out_len[31:16]} == '0 &&
      (cmd.flags == FlagSigned ? cmd.out_len == '0 && cmd.msg_len > Shortest :
                                 cmd.flags == '0 && cmd.out_len >= Shortest);

  always_ff @(posedge clk_i) begin
    if (wipe) {big_q, signed_q} <= '0;
    else if (start) {big_q, signed_q} <= {cmd.set_code[1], cmd.flags[4]};
  end

  // The verdict. A malformed input ends the job as soon as the packet has.
  logic ended, decoding, complete, computed, is_short, malformed_q, done_q;
  logic bad_key_header, bad_key, bad_frame, bad_encoding;
  status_e verdict;

  always_ff @(posedge clk_i) begin
    if (!run) {malformed_q, done_q} <= '0;
    else if (ended && !decoding) begin
      malformed_q <= bad_key_header || bad_key || bad_frame || bad_encoding || !complete;
      done_q      <= malformed_q || computed;
    end
  end

  assign verdict = bad_key_header || bad_key ? StatusBadPublicKey :
      computed && is_short && !malformed_q ? StatusAccept : StatusReject;

  logic in_valid, in_ready, in_last, wipe_write, wipe_read, unused_out_ready;
  logic [63:0] in_data;
  logic [7:0] in_keep, wipe_addr;

  pqs_job_shell #(
      .WIPE_DEPTH(256)
  ) u_shell (
      .*,
      .cmd_legal_i (legal),
      .start_o     (start),
      .run_o       (run),
      .done_i      (done_q),
      .result_i    (verdict),
      .in_valid_o  (in_valid),
      .in_ready_i  (in_ready),
      .in_data_o   (in_data),
      .in_keep_i   (in_keep),
      .in_last_i   (in_last),
      .out_valid_i (1'b0),
      .out_ready_o (unused_out_ready),
      .out_data_i  ('0),
      .out_keep_i  ('0),
      .out_last_i  (1'b0),
      .wipe_o      (wipe),
      .wipe_write_o(wipe_write),
      .wipe_read_o (wipe_read),
      .wipe_addr_o (wipe_addr)
  );

  // From bytes to rows.
  logic key_valid, hash_valid, hash_ready, hash_last, squeezed_valid, squeezed_ready, padded;
  logic key_request, signature_request, point_request, point_grant;
  logic [55:0] key_data;
  logic [63:0] squeezed;
  logic [15:0] body_data;
  logic [2:0] hash_bytes;
  logic [1:0] body_valid;
  row_t [2:0] rows;

  pqs_falcon_reader u_reader (
      .clk_i,
      .wipe_i         (wipe),
      .start_i        (start),
      .msg_len_i      (cmd.msg_len),
      .sig_len_i      (cmd.out_len[15:0]),
      .run_i          (run),
      .big_i          (big_q),
      .signed_i       (signed_q),
      .in_valid_i     (in_valid),
      .in_ready_o     (in_ready),
      .in_data_i      (in_data),
      .in_keep_o      (in_keep),
      .in_last_o      (in_last),
      .key_valid_o    (key_valid),
      .key_data_o     (key_data),
      .hash_valid_o   (hash_valid),
      .hash_ready_i   (hash_ready),
      .hash_last_o    (hash_last),
      .hash_bytes_o   (hash_bytes),
      .body_valid_o   (body_valid),
      .body_data_o    (body_data),
      .padded_o       (padded),
      .ended_o        (ended),
      .bad_key_o      (bad_key_header),
      .bad_signature_o(bad_frame)
  );

  pqs_falcon_key u_key (
      .clk_i,
      .clear_i  (!run),
      .valid_i  (key_valid),
      .data_i   (key_data),
      .request_o(key_request),
      .row_o    (rows[Key]),
      .bad_o    (bad_key)
  );

  pqs_falcon_decoder u_decoder (
      .clk_i,
      .clear_i   (!run),
      .big_i     (big_q),
      .padded_i  (padded),
      .valid_i   (body_valid),
      .data_i    (body_data),
      .request_o (signature_request),
      .row_o     (rows[Signature]),
      .busy_o    (decoding),
      .complete_o(complete),
      .bad_o     (bad_encoding)
  );

  pqs_keccak_sponge #(
      .ABSORB_LANES(int'(last_lane(Shake256)) + 1)
  ) u_sponge (
      .clk_i,
      .clear_i    (!run),
      .in_valid_i (hash_valid),
      .in_ready_o (hash_ready),
      .in_mode_i  (Shake256),
      .in_data_i  (in_data),
      .in_last_i  (hash_last),
      .in_bytes_i (hash_bytes),
      .in_blocks_i(3'd0),
      .out_valid_o(squeezed_valid),
      .out_ready_i(squeezed_ready),
      .out_data_o (squeezed),
      .out_stop_i (1'b0)
  );

  pqs_falcon_point u_point (
      .clk_i,
      .clear_i  (!run),
      .valid_i  (squeezed_valid),
      .ready_o  (squeezed_ready),
      .data_i   (squeezed),
      .request_o(point_request),
      .grant_i  (point_grant),
      .row_o    (rows[Point])
  );

  // From rows to the norm.
  instruction_t instruction;
  logic read;
  logic [1:0][7:0] read_address;
  logic [1:0][8:0] exponent;

  pqs_falcon_sequencer u_sequencer (
      .clk_i,
      .clear_i            (!run),
      .big_i              (big_q),
      .key_request_i      (key_request),
      .signature_request_i(signature_request),
      .point_request_i    (point_request),
      .point_grant_o      (point_grant),
      .instruction_o      (instruction),
      .read_o             (read),
      .read_address_o     (read_address),
      .exponent_o         (exponent),
      .done_o             (computed)
  );

  pqs_falcon_arith u_arith (
      .clk_i,
      .run_i         (run),
      .wipe_write_i  (wipe_write),
      .wipe_read_i   (wipe_read),
      .wipe_addr_i   (wipe_addr),
      .big_i         (big_q),
      .instruction_i (instruction),
      .read_i        (read),
      .read_address_i(read_address),
      .exponent_i    (exponent),
      .rows_i        (rows),
      .short_o       (is_short)
  );

endmodule
