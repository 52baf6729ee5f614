// The hash engine: absorbs a span of the memory and writes the result to another, a word a cycle.
//
// The result is written before the next instruction starts. The store engine has the memory's write
// port first, so write_ready_i may stall it.
module pqs_saber_hash
  import pqs_keccak_pkg::*;
  import pqs_saber_pkg::*;
#(
    parameter int unsigned ROUNDS = 1,
    parameter bit BUFFERS = 1'b0
) (
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        op_valid_i,
    input  mode_e       mode_i,
    input  logic        more_i,
    input  span_t       result_i,
    output logic        op_done_o,
    output logic        read_o,
    input  logic        read_done_i,
    input  logic        word_valid_i,
    output logic        word_ready_o,
    input  logic [63:0] word_i,
    input  logic        word_last_i,
    input  logic        write_ready_i,
    output logic        write_o,
    output address_t    address_o,
    output logic [63:0] data_o
);

  logic all_read_q, closing_q, span_done, out_valid, squeezed;

  assign read_o    = op_valid_i && !all_read_q;
  assign span_done = word_valid_i && word_ready_o && word_last_i;
  assign write_o   = out_valid && write_ready_i;
  assign squeezed  = write_o && address_o == result_i.last;
  assign op_done_o = (span_done && more_i) || squeezed;

  always_ff @(posedge clk_i) begin
    if (clear_i || op_done_o) {all_read_q, closing_q} <= '0;
    else begin
      all_read_q <= all_read_q || read_done_i;
      closing_q  <= span_done || (closing_q && !word_ready_o);
    end
    if (clear_i) address_o <= '0;
    else address_o <= closing_q ? result_i.first : address_o + 11'(write_o);
  end

  // SHAKE128 only absorbs seeds, so no block is longer than SHA3-256's 17 lanes.
  pqs_keccak_sponge #(
      .ROUNDS      (ROUNDS),
      .BUFFERS     (BUFFERS),
      .ABSORB_LANES(17)
  ) u_sponge (
      .clk_i,
      .clear_i,
      .in_valid_i (word_valid_i || closing_q),
      .in_ready_o (word_ready_o),
      .in_mode_i  (mode_i),
      .in_data_i  (word_i),
      .in_last_i  (closing_q),
      .in_bytes_i (3'd0),
      .in_blocks_i(3'd0),
      .out_valid_o(out_valid),
      .out_ready_i(write_ready_i),
      .out_data_o (data_o),
      .out_stop_i (squeezed)
  );

endmodule
