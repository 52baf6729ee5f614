// pqs_mlkem_kernel with two shares: the same program and engines, for ML-KEM only, on two lanes.
//
// Each share has a byte store and an arithmetic engine of its own, and the two run in step. Words are in
// Boolean shares and polynomials in arithmetic ones. The masked unpacker and packer convert between them,
// and so hold all that is not linear but the hash, the comparison and the choice of the key.
//
// Public words lie in share 0's store, beside zeros. The ordinary unpacker decodes them, and its
// registers never hold anything else, so it may write to both inboxes: a factor goes to both, and the
// addend v to share 0 alone. Shares are joined in two places: rho here, and t or c in the packer.
module pqs_mlkem_mask_kernel
  import pqs_hash_pkg::*;
  import pqs_job_pkg::*;
  import pqs_kernel_pkg::*;
  import pqs_mask_pkg::*;
  import pqs_mask_convert_pkg::*;
  import pqs_mlkem_math_pkg::*;
  import pqs_mlkem_pkg::*;
  import pqs_mlkem_program_pkg::*;
  import pqs_mlkem_mask_pkg::*;
#(
    parameter int unsigned CONVERTER_BITS = 12  // of its larger modulus
) (
    input  logic            clk_i,
    input  to_kernel_t      platform_i,
    output from_kernel_t    platform_o,
    /* verilator lint_off UNUSEDSIGNAL */
    input  to_share_t       share_i,
    input  from_converter_t converter_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output from_share_t     share_o,
    output to_converter_t   converter_o,
    input  masks_t          masks_i
);

  localparam int unsigned Bases[4] = '{BaseT, BaseU, BaseV, BaseCells};

  logic clear, finished, decaps;
  logic [4:0] op_valid, op_done;
  jobs_t job;
  rank_e rank;
  ops_t ops;

  assign clear  = !platform_i.run;
  assign decaps = |(job & Decaps);

  pqs_mlkem_command #(
      .KYBER(1'b0)
  ) u_command (
      .clk_i,
      .command_i(platform_i.command),
      .start_i  (platform_i.start),
      .wipe_i   (platform_i.wipe.active),
      .legal_o  (platform_o.legal),
      .job_o    (job),
      .rank_o   (rank)
  );

  pqs_mlkem_control u_control (
      .clk_i,
      .run_i     (platform_i.run),
      .wipe_i    (platform_i.wipe),
      .job_i     (job),
      .rank_i    (rank),
      .valid_o   (op_valid),
      .ops_o     (ops),
      .done_i    (op_done),
      .finished_o(finished)
  );

  // What is secret follows from its place. With a seed, it is NTT(u) that is forwarded, and not s.
  logic of_t, of_cell, secret_input, secret_unpack;

  assign of_t = ops.store.span.first < 9'(BaseU);
  assign of_cell = &ops.store.span.first[8:6];
  assign secret_input = of_cell ? !(ops.store.span.first[5:2] inside {CellRho, CellHashEk}) :
                        !of_t && (ops.store.forwards || !decaps);
  assign secret_unpack = ops.unpack.kind inside {UnpackMsg, UnpackNoise2, UnpackNoise3} ||
                         (ops.unpack.kind == UnpackForwarded && |(job & DecapsDk));
  assign share_o.hash_secret = !(ops.hash.kind inside {HashH, HashXof});

  // What the two shares' parts share. The first index is the share's, and share 0's handshakes count.
  /* verilator lint_off UNUSEDSIGNAL */
  logic [1:0][3:0] valids, lasts, overs;
  logic [1:0][InboxSlots-1:0] inbox_full;
  logic [1:0] alu_done, outbox_has_row;
  logic [3:0] word_valid, word_last;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [1:0][3:0][63:0] word;
  logic [1:0][63:0] store_word, hash_word, result;
  logic [3:0] word_ready;
  logic store_write, hash_write, hash_span_done, send_span_done, seal, outbox_read;
  address_t store_address, hash_address;
  span_t send_span;
  logic [5:0] outbox_row;
  coef_t [1:0][1:0][1:0] secret_data, outbox_data;
  coef_t [1:0][1:0] public_data;

  // These are the two unpackers', by secrecy.
  logic [1:0] unpack_done, stored_ready, forward_ready, stream_ready, stream_stop, inbox_write;
  logic [1:0][5:0] inbox_row;

  assign {word_valid, word_last} = {valids[0], lasts[0]};
  assign {op_done[Alu], op_done[Unpack], word_ready[Unpack]} = {alu_done[0], |unpack_done, |stored_ready};

  for (genvar s = 0; s < 2; s++) begin : g_share
    pqs_byte_store #(
        .span_t   (span_t),
        .REGIONS  (3),
        .BASES    (Bases),
        .CELLS    (Cells),
        .CHOSEN   (CellChosen),
        .KEY      (CellKey),
        .FALLBACK (CellZ),
        .READERS  (4),
        .CHOOSERS (4'(1 << Send)),
        .PIPELINED(1'b1)
    ) u_bytes (
        .clk_i,
        .clear_i   (clear),
        .wipe_i    (platform_i.wipe),
        .write_i   ({store_write, hash_write}),
        .address_i ({store_address, hash_address}),
        .data_i    ({store_word[s], result[s]}),
        .seal_i    (seal),
        .rejected_i(1'b0),
        .active_i  ({op_valid[Unpack:Hash], op_valid[Store] && ops.store.compares}),
        .span_i    ({ops.unpack.span, send_span, ops.hash.span, ops.store.span}),
        .over_o    (overs[s]),
        .done_i    ({op_done[Unpack], send_span_done, hash_span_done, op_done[Store]}),
        .valid_o   (valids[s]),
        .ready_i   (word_ready),
        .word_o    (word[s]),
        .last_o    (lasts[s])
    );

    pqs_mlkem_alu u_alu (
        .clk_i,
        .clear_i         (clear),
        .wipe_i          (platform_i.wipe),
        .rank_i          (rank),
        .op_valid_i      (op_valid[Alu]),
        .op_i            (ops.alu),
        .op_done_o       (alu_done[s]),
        .inbox_full_o    (inbox_full[s]),
        .inbox_write_i   (|inbox_write),
        .inbox_slot_i    (ops.unpack.slot),
        .inbox_row_i     (inbox_row[0] | inbox_row[1]),
        .inbox_data_i    (secret_data[s] | (s == 1 && ops.unpack.kind == UnpackMinusV ? '0 : public_data)),
        .outbox_has_row_o(outbox_has_row[s]),
        .outbox_read_i   (outbox_read),
        .outbox_row_i    (outbox_row),
        .outbox_data_o   (outbox_data[s])
    );
  end

  logic [1:0][63:0] packed_word;
  logic [1:0] same;
  logic packing, packed_valid, packed_ready, forward_valid, store_last, bad_hash;

  pqs_mlkem_mask_store u_store (
      .clk_i,
      .clear_i        (clear),
      .masks_i        (masks_i.store),
      .valid_i        (op_valid[Store]),
      .op_i           (ops.store),
      .secret_i       (secret_input),
      .done_o         (op_done[Store]),
      .input_valid_i  (platform_i.in_valid),
      .input_ready_o  (platform_o.in_ready),
      .input_i        (platform_i.in_data),
      .fresh_i        (converter_i.fresh),
      .packing_o      (packing),
      .packed_valid_i (packed_valid),
      .packed_ready_o (packed_ready),
      .packed_i       (packed_word),
      .word_o         (store_word),
      .word_last_o    (store_last),
      .address_o      (store_address),
      .write_o        (store_write),
      .write_ready_i  (!hash_write),
      .forward_valid_o(forward_valid),
      .forward_ready_i(|forward_ready),
      .stored_valid_i (word_valid[Store]),
      .stored_ready_o (word_ready[Store]),
      .stored_i       (word[0][Store]),
      .input_differs_o(bad_hash),
      .same_o         (same),
      .seal_o         (seal)
  );

  // The RAMs' outputs may be another reader's, so a message takes only valid words. Each word of rho
  // waits a cycle for its join.
  logic [63:0] rho;
  logic stream_valid, makes_rho, joins, joined_q, unused_repeats;

  assign hash_word[1]      = share_i.hash_data;
  assign share_o.hash_data = word_valid[Hash] ? word[1][Hash] : '0;
  assign makes_rho         = op_valid[Hash] && ops.hash.kind == HashGRank && !hash_address[2];
  assign joins             = makes_rho && platform_i.hash.valid && !joined_q && !clear;
  assign result            = joined_q ? {64'd0, rho} : hash_word;

  always_ff @(posedge clk_i) joined_q <= joins;

  pqs_mask_reveal #(64) u_rho (.clk_i, .valid_i(joins), .a_i(hash_word), .value_o(rho));

  // A sponge with buffers would hold the matrix to its promise, and nothing here asks again.
  hash_task_t hashing;

  always_comb begin
    hashing = hash_task(ops.hash.kind, ops.hash.more, ops.hash.argument, rank, 1'b0);
    if (ops.hash.kind == HashXof) hashing.blocks = '0;
  end

  pqs_hash_engine #(
      .span_t(span_t)
  ) u_hash (
      .clk_i,
      .clear_i(clear),
      .task_i(hashing),
      .result_i(cell_span(
          ops.hash.argument, ops.hash.argument | 4'(ops.hash.kind inside {HashG, HashGRank})
      )),
      .done_o(op_done[Hash]),
      .repeats_o(unused_repeats),
      .word_valid_i(word_valid[Hash]),
      .word_ready_o(word_ready[Hash]),
      .word_i(word_valid[Hash] ? word[0][Hash] : '0),
      .word_last_i(word_last[Hash]),
      .span_done_o(hash_span_done),
      .write_o(hash_write),
      .write_ready_i(!makes_rho || joined_q),
      .address_o(hash_address),
      .data_o(hash_word[0]),
      .stream_valid_o(stream_valid),
      .stream_ready_i(|stream_ready),
      .stream_stop_i(|stream_stop),
      .enough_i(1'b0),
      .too_few_i(1'b0),
      .request_o(platform_o.hash),
      .response_i(platform_i.hash)
  );

  logic too_large_t, unused_dry;

  pqs_mlkem_unpack u_unpack (
      .clk_i,
      .clear_i          (clear),
      .rank_i           (rank),
      .op_valid_i       (op_valid[Unpack] && !secret_unpack),
      .kind_i           (ops.unpack.kind),
      .slot_free_i      (!inbox_full[0][ops.unpack.slot]),
      .op_done_o        (unpack_done[0]),
      .stored_valid_i   (word_valid[Unpack]),
      .stored_ready_o   (stored_ready[0]),
      .stored_i         (word[0][Unpack]),
      .forwarded_valid_i(forward_valid),
      .forwarded_ready_o(forward_ready[0]),
      .forwarded_i      (store_word[0]),
      .forwarded_last_i (store_last),
      .hashed_valid_i   (stream_valid),
      .hashed_ready_o   (stream_ready[0]),
      .hashed_i         (96'(hash_word[0])),
      .hashed_stop_o    (stream_stop[0]),
      .ran_dry_o        (unused_dry),
      .too_large_o      (too_large_t),
      .write_o          (inbox_write[0]),
      .row_o            (inbox_row[0]),
      .data_o           (public_data)
  );

  coef_t [1:0] boolean;

  assign converter_o.boolean = {23'(boolean[1]), 23'(boolean[0])};
  assign {converter_o.if_negative, converter_o.otherwise, converter_o.other} = {24'(Q), 24'd0, 1'b0};

  pqs_mlkem_mask_unpack #(arithmetic_latency(CONVERTER_BITS)) u_secrets (
      .clk_i,
      .clear_i          (clear),
      .masks_i          (masks_i.unpack),
      .op_valid_i       (op_valid[Unpack] && secret_unpack),
      .kind_i           (ops.unpack.kind),
      .slot_free_i      (!inbox_full[0][ops.unpack.slot]),
      .op_done_o        (unpack_done[1]),
      .stored_valid_i   (word_valid[Unpack]),
      .stored_ready_o   (stored_ready[1]),
      .stored_i         ({word[1][Unpack], word[0][Unpack]}),
      .forwarded_valid_i(forward_valid),
      .forwarded_ready_o(forward_ready[1]),
      .forwarded_i      (store_word),
      .forwarded_last_i (store_last),
      .hashed_valid_i   (stream_valid),
      .hashed_ready_o   (stream_ready[1]),
      .hashed_i         (hash_word),
      .hashed_stop_o    (stream_stop[1]),
      .value_o          (boolean),
      .converted_i      ({converter_i.arithmetic[1][11:0], converter_i.arithmetic[0][11:0]}),
      .write_o          (inbox_write[1]),
      .row_o            (inbox_row[1]),
      .data_o           (secret_data)
  );

  pqs_mlkem_mask_pack #(corrected_latency(CONVERTER_BITS)) u_pack (
      .clk_i,
      .wipe_i          (platform_i.wipe),
      .active_i        (packing),
      .rank_i          (rank),
      .code_i          (ops.store.code),
      .reveals_i       (of_t || |(job & Encaps)),
      .public_i        (ops.store.forwards),
      .outbox_has_row_i(outbox_has_row[0]),
      .outbox_read_o   (outbox_read),
      .outbox_row_o    (outbox_row),
      .outbox_data_i   (outbox_data),
      .addends_o       (converter_o.addends),
      .fraction_i      ({converter_i.sum[1][23:13], converter_i.sum[0][23:13]}),
      .whole_i         ({converter_i.corrected[1][11:0], converter_i.corrected[0][11:0]}),
      .word_valid_o    (packed_valid),
      .word_ready_i    (packed_ready),
      .word_o          (packed_word)
  );

  logic sending, bad_modulus_q;

  pqs_mlkem_mask_send u_send (
      .clk_i,
      .clear_i     (clear),
      .masks_i     (masks_i.send),
      .op_i        (ops.send),
      .op_done_o   (op_done[Send]),
      .chooses_i   (decaps),
      .same_i      (same),
      .span_o      (send_span),
      .span_done_o (send_span_done),
      .word_valid_i(word_valid[Send]),
      .word_ready_o(word_ready[Send]),
      .word_i      ({word[1][Send], word[0][Send]}),
      .word_last_i (word_last[Send]),
      .out_valid_o (sending),
      .out_ready_i (platform_i.out_ready),
      .out_data_o  ({share_o.out_data, platform_o.out_data}),
      .out_last_o  (platform_o.out_last)
  );

  // The key checks are those of pqs_mlkem_kernel, and test public words only.
  always_ff @(posedge clk_i)
    bad_modulus_q <= !clear && (bad_modulus_q || (too_large_t && |(job & (Encaps | CheckEk))));

  assign platform_o.result = bad_modulus_q ? StatusBadPublicKey : bad_hash ? StatusBadPrivateKey :
                             |(job & (CheckEk | CheckDk)) ? StatusAccept : StatusOk;

  assign platform_o.done      = finished && !sending;
  assign platform_o.in_keep   = 8'hFF;
  assign platform_o.in_last   = ops.store.last && store_last;
  assign platform_o.out_valid = sending && !bad_modulus_q && !bad_hash;
  assign platform_o.out_keep  = 8'hFF;

`ifndef SYNTHESIS
  pqs_assert InStep (.clk_i, .holds_i(clear || (valids[0] == valids[1] && alu_done[0] == alu_done[1])));
`endif

endmodule
