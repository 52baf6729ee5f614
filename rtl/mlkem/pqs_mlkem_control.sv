// The dispatcher and the five instruction queues. Bits 0 to 4 are store, hash, send, unpack and
// alu.
//
// An engine's instruction stays on its output until it raises done_i. finished_o says that the
// program is through and all engines are idle. A wipe flushes the queues with a constant
// instruction, which the engines ignore, so that it leaves no trace of a job at all.
module pqs_mlkem_control
  import pqs_mlkem_pkg::*;
  import pqs_mlkem_program_pkg::*;
#(
    parameter schedule_e SCHEDULE = LateT
) (
    input  logic       clk_i,
    input  logic       run_i,
    input  logic       wipe_write_i,
    input  jobs_t      next_job_i,
    input  jobs_t      job_i,
    input  rank_e      rank_i,
    output logic [4:0] valid_o,
    input  logic [4:0] done_i,
    output store_op_t  store_o,
    output hash_op_t   hash_o,
    output send_op_t   send_o,
    output unpack_op_t unpack_o,
    output alu_op_t    alu_o,
    output logic       finished_o
);

  localparam int unsigned Widths[5] = '{
      $bits(store_op_t),
      $bits(hash_op_t),
      $bits(send_op_t),
      $bits(unpack_op_t),
      $bits(alu_op_t)
  };

  function automatic int unsigned offset(int unsigned engine);
    int unsigned sum = 0;
    for (int unsigned i = 0; i < engine; i++) sum += Widths[i];
    return sum;
  endfunction

  store_op_t store;
  hash_op_t hash_op;
  send_op_t send_op;
  unpack_op_t unpack;
  alu_op_t alu_op;
  logic [offset(5)-1:0] pushed, heads;
  logic [4:0] push, full, empty;
  logic dispatched;

  pqs_mlkem_dispatch #(
      .SCHEDULE(SCHEDULE)
  ) u_dispatch (
      .clk_i,
      .run_i,
      .next_job_i,
      .job_i,
      .rank_i,
      .full_i       (|full),
      .finished_o   (dispatched),
      .store_push_o (push[0]),
      .store_o      (store),
      .hash_push_o  (push[1]),
      .hash_o       (hash_op),
      .send_push_o  (push[2]),
      .send_o       (send_op),
      .unpack_push_o(push[3]),
      .unpack_o     (unpack),
      .alu_push_o   (push[4]),
      .alu_o        (alu_op)
  );

  assign pushed = {alu_op, unpack, send_op, hash_op, store};
  assign {alu_o, unpack_o, send_o, hash_o, store_o} = heads;
  assign finished_o = dispatched && &empty;

  // As deep as the inbox, so that the samplers can be that far ahead.
  for (genvar i = 0; i < 5; i++) begin : g_engine
    pqs_queue #(
        .WIDTH(Widths[i]),
        .DEPTH(InboxSlots)
    ) u_queue (
        .clk_i,
        .clear_i(!run_i && !wipe_write_i),
        .push_i (push[i] || (wipe_write_i && !full[i])),
        .data_i (pushed[offset(i)+:Widths[i]]),
        .full_o (full[i]),
        .valid_o(valid_o[i]),
        .data_o (heads[offset(i)+:Widths[i]]),
        .pop_i  (done_i[i] || wipe_write_i),
        .empty_o(empty[i])
    );
  end

endmodule
