// Makes A beside the other engines, with one or two expanders.
//
// The last expander borrows the platform's hash whenever the mover has no claim on it, and gives it
// back when the entries that it has begun are made. The first of two has a sponge to itself, which
// sees only public data. The mover must raise claim_i at least a cycle before its first word, and
// hold it until its last `stop`. Registers stand in the mover's way to the hash and back, for the
// sponge is far from both the mover and the sampler.
//
// An entry of A takes five permutations, which bounds key generation and verification with 8
// butterflies.
module pqs_mldsa_matrix
  import pqs_wipe_pkg::*;
  import pqs_hash_pkg::*;
  import pqs_mldsa_pkg::*;
#(
    parameter int unsigned EXPANDERS = 1,
    parameter int unsigned WORD = 8
) (
    input  logic                                   clk_i,
    input  logic                                   clear_i,
    input  wipe_t                                  wipe_i,
    input  level_e                                 level_i,
    input  logic                                   rho_we_i,
    input  logic [1:0]                             rho_index_i,
    input  logic [63:0]                            rho_i,
    output logic                                   expanding_o,  // it still needs the hash
    // The mover's side of the hash, and the platform's.
    input  logic                                   claim_i,
    input  hash_request_t                          request_i,
    output hash_response_t                         response_o,
    output hash_request_t                          request_o,
    input  hash_response_t                         response_i,
    // The inbox.
    output logic [EXPANDERS-1:0]                   we_o,
    input  logic [EXPANDERS-1:0]                   granted_i,
    output logic [EXPANDERS-1:0][5:0]              slot_o,
    output logic [EXPANDERS-1:0][7-$clog2(WORD):0] index_o,
    output coef_t [EXPANDERS-1:0][WORD-1:0]        word_o
);

  for (genvar n = 0; n < EXPANDERS; n++) begin : g_expander
    hash_request_t request, staged, to_hash;
    /* verilator lint_off UNUSEDSIGNAL */
    hash_response_t from_hash;
    logic idle, done;
    /* verilator lint_on UNUSEDSIGNAL */
    logic [63:0] word_q;
    logic lent, allowed, valid_q, stop_q;

    // An expander is always ready, so one register does what pqs_hash_stage would.
    always_ff @(posedge clk_i) begin
      word_q <= from_hash.data;
      if (clear_i || request.aborts) {stop_q, valid_q} <= '0;
      else {stop_q, valid_q} <= {request.stop, from_hash.valid && lent && !request.stop && !stop_q};
    end

    always_comb begin
      staged      = request;
      staged.stop = stop_q;
    end

    pqs_mldsa_expander #(
        .WORD  (WORD),
        .FIRST (n),
        .STRIDE(EXPANDERS)
    ) u_expander (
        .clk_i,
        .clear_i,
        .wipe_i,
        .level_i,
        .rho_we_i,
        .rho_index_i,
        .rho_i,
        .allowed_i   (allowed),
        .idle_o      (idle),
        .done_o      (done),
        .request_o   (request),
        .hash_ready_i(from_hash.ready),
        .hash_valid_i(valid_q),
        .hash_data_i (word_q),
        .we_o        (we_o[n]),
        .granted_i   (granted_i[n]),
        .slot_o      (slot_o[n]),
        .index_o     (index_o[n]),
        .word_o      (word_o[n])
    );

    if (n == EXPANDERS - 1) begin : g_borrowed
      hash_request_t asked, waiting;
      hash_response_t answer;

      always_ff @(posedge clk_i) lent <= !clear_i && (!claim_i || (lent && !idle));

      assign allowed     = lent && !claim_i;
      assign expanding_o = !done;
      assign request_o   = to_hash;
      assign from_hash   = response_i;
      assign {answer.valid, answer.extra, answer.data} =
          {from_hash.valid && !lent, from_hash.extra, from_hash.data};
      assign {waiting.ready, waiting.stop, waiting.aborts} = '0;

      pqs_hash_stage u_stage (
          .clk_i,
          .clear_i,
          .request_i,
          .response_o,
          .request_o (asked),
          .response_i(answer)
      );

      pqs_buffer #(
          .WIDTH($bits(hash_request_t) - 4)
      ) u_message (
          .clk_i,
          .clear_i    (clear_i || asked.aborts),
          .in_valid_i (asked.valid),
          .in_ready_o (answer.ready),
          .in_data_i  ({asked.mode, asked.data, asked.last, asked.bytes, asked.blocks}),
          .out_valid_o(waiting.valid),
          .out_ready_i(from_hash.ready && !lent),
          .out_data_o ({waiting.mode, waiting.data, waiting.last, waiting.bytes, waiting.blocks})
      );

      // While the hash is lent the mover's stage is empty, and so ready.
      always_comb begin
        to_hash        = lent ? staged : waiting;
        to_hash.ready  = asked.ready;
        to_hash.stop   = staged.stop || asked.stop;
        to_hash.aborts = staged.aborts || asked.aborts;
      end
    end else begin : g_own
      assign {lent, allowed, to_hash} = {2'b11, staged};

      pqs_keccak_sponge #(
          .BUFFERS     (1'b1),
          .ABSORB_LANES(5)
      ) u_sponge (
          .clk_i,
          .clear_i,
          .request_i (to_hash),
          .response_o(from_hash)
      );
    end
  end

endmodule
