// pqs_store_engine for words in two shares.
//
// A secret word of the input gets new shares, or its first ones, and takes two cycles. Packed words are
// compared with the stored ciphertext in four pieces, a piece a cycle. From seal_o on, same_o says
// in shares whether all were equal.
module pqs_mlkem_mask_store
  import pqs_mlkem_pkg::*;
  import pqs_mlkem_mask_pkg::*;
(
    input  logic                  clk_i,
    input  logic                  clear_i,
    input  store_masks_t          masks_i,
    input  logic                  valid_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  store_op_t             op_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic                  secret_i,  // of input
    output logic                  done_o,
    input  logic                  input_valid_i,
    output logic                  input_ready_o,
    input  logic [63:0]           input_i,
    input  logic [1:0][63:0]      fresh_i,   // from pqs_mask_converter
    output logic                  packing_o,
    input  logic                  packed_valid_i,
    output logic                  packed_ready_o,
    input  logic [1:0][3:0][15:0] packed_i,
    output logic [1:0][63:0]      word_o,
    output logic                  word_last_o,
    output address_t              address_o,
    output logic                  write_o,
    input  logic                  write_ready_i,
    output logic                  forward_valid_o,
    input  logic                  forward_ready_i,
    input  logic                  stored_valid_i,
    output logic                  stored_ready_o,
    input  logic [3:0][15:0]      stored_i,
    output logic                  input_differs_o,
    output logic [1:0]            same_o,
    output logic                  seal_o
);

  logic [1:0] piece_q;
  logic secret_q, public_q, fresh_q, whole, ready, offered, packed_all, unused_rejected;

  assign input_ready_o  = ready && (public_q || fresh_q);
  assign whole          = !op_i.packs || &piece_q;
  assign stored_ready_o = offered && (whole || !stored_valid_i);
  assign word_o[1]      = op_i.packs ? packed_i[1] : secret_q ? fresh_i[1] : '0;

  always_ff @(posedge clk_i) begin
    {secret_q, public_q} <= clear_i || !valid_i || done_o ? '0 : {secret_i, !secret_i};
    fresh_q <= !clear_i && input_valid_i && !input_ready_o;
  end

  pqs_store_engine #(
      .span_t(span_t)
  ) u_engine (
      .*,
      .packs_i       (op_i.packs),
      .compares_i    (op_i.compares),
      .forwards_i    (op_i.forwards),
      .last_i        (op_i.last),
      .span_i        (op_i.span),
      .input_valid_i (input_valid_i && (public_q || fresh_q)),
      .input_ready_o (ready),
      .input_i       (secret_q ? fresh_i[0] : public_q ? input_i : '0),
      .packed_i      (packed_i[0]),
      .word_o        (word_o[0]),
      .stored_valid_i(stored_valid_i && whole),
      .stored_ready_o(offered),
      .rejected_o    (unused_rejected),
      .seal_o        (packed_all)
  );

  // The verdict starts with the first piece, when an earlier job's pieces have long left.
  logic [1:0][15:0] difference_q;
  logic [1:0] equal;
  logic [5:0] sealing_q;
  logic compares, begun_q;

  assign compares = offered && op_i.packs && op_i.compares && stored_valid_i;
  assign seal_o   = sealing_q[5];

  always_ff @(posedge clk_i) begin
    if (clear_i) {piece_q, begun_q, sealing_q} <= '0;
    else {piece_q, begun_q, sealing_q} <= {piece_q + 2'(compares), begun_q || compares, sealing_q[4:0], packed_all};
    difference_q <= compares ? {packed_i[1][piece_q], packed_i[0][piece_q] ^ stored_i[piece_q]} : '0;
  end

  pqs_mask_equal #(16) u_equal (
      .clk_i,
      .a_i     (difference_q),
      .b_i     ('0),
      .random_i(masks_i.equal),
      .equal_o (equal)
  );

  pqs_mask_all u_all (.clk_i, .clear_i(!begun_q), .a_i(equal), .random_i(masks_i.all), .z_o(same_o));

endmodule
