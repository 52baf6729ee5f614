// Expands an instruction of the multiplier into its products, one a cycle while ready_i.
//
// The loops are over the result's rows, then its blocks of UNITS coefficients, then the terms of a
// block's sum. The message or c_m is a term too, times the secret -1. It comes first, because it is
// known before the secret is.
module pqs_saber_terms
  import pqs_saber_pkg::*;
#(
    parameter int unsigned UNITS = 256
) (
    input  logic      clk_i,
    input  logic      clear_i,
    input  level_e    level_i,
    input  logic      valid_i,
    input  multiply_e op_i,
    output logic      done_o,
    input  logic      ready_i,
    output logic      push_o,
    output public_t   public_o,
    output span_t     public_span_o,
    output secret_t   secret_o,
    output span_t     secret_span_o
);

  localparam int unsigned Quarters = UNITS / 64;

  // The tables are indexed by {which, level, index}.
  function automatic span_t [63:0] matrix_table();
    span_t [63:0] spans;
    for (int unsigned n = 0; n < 64; n++) begin
      spans[n] = span_in(RegionMatrix, 52 * (n / 16 * (n / 4 % 4 + 2) + n % 4), 52);
    end
    return spans;
  endfunction

  function automatic span_t [63:0] vector_table();
    span_t [63:0] spans;
    for (int unsigned n = 0; n < 64; n++) begin
      int unsigned index = n % 4, bits = epsilon_t(level_e'(n / 4 % 4));
      case (n / 16)
        0: spans[n] = span_in(RegionB, 40 * index, 40);
        1: spans[n] = span_in(RegionU, 40 * index, 40);
        2: spans[n] = span_in(RegionCells, 4 * CellMsg + index, Quarters);
        default: spans[n] = span_in(RegionV, bits * index, bits * Quarters);
      endcase
    end
    return spans;
  endfunction

  function automatic span_t [31:0] secret_table();
    span_t [31:0] spans;
    for (int unsigned n = 0; n < 32; n++) begin
      int unsigned words = n >= 16 ? 52 : 4 * mu(level_e'(n / 4 % 4));
      spans[n] = span_in(n >= 16 ? RegionS : RegionNoise, words * (n % 4), words);
    end
    return spans;
  endfunction

  localparam span_t [63:0] Matrix = matrix_table(), Vectors = vector_table();
  localparam span_t [31:0] Secrets = secret_table();

  logic [1:0] row_q, block_q, term_q, last_index;
  logic begun_q, copies, decrypts, single, message, last_term, last_block, last_row;

  assign last_index = 2'(level_i) + 2'd1;
  assign copies     = op_i == MultiplyCopy;
  assign decrypts   = op_i == MultiplyDecrypt;
  assign single     = op_i == MultiplyEncrypt || decrypts;
  assign message    = single && !begun_q;
  assign last_term  = copies || (!message && term_q == last_index);
  assign last_block = block_q == 2'(4 - Quarters);
  assign last_row   = single || row_q == last_index;
  assign push_o     = valid_i && ready_i && !clear_i;
  assign done_o     = push_o && last_term && last_block && last_row;

  assign public_o = '{
          is_one: copies,
          code: !single ? CodeQ : !message ? CodeP : decrypts ? CodeT : Code1,
          closes: last_term
      };
  assign secret_o = '{is_minus_one: message, from_key: decrypts, block: block_q};
  assign secret_span_o = Secrets[{decrypts, level_i, copies ? row_q : term_q}];
  assign public_span_o =
      single ? Vectors[{message, decrypts, level_i, message ? block_q : term_q}] :
      op_i == MultiplyMatrix ? Matrix[{row_q, level_i, term_q}] : Matrix[{term_q, level_i, row_q}];

  always_ff @(posedge clk_i) begin
    if (clear_i || done_o) {row_q, block_q, term_q, begun_q} <= '0;
    else if (push_o) begin
      begun_q <= !last_term;
      if (!message) term_q <= last_term ? 2'd0 : term_q + 2'd1;
      if (last_term) block_q <= block_q + 2'(Quarters);
      if (last_term && last_block) row_q <= row_q + 2'd1;
    end
  end

endmodule
