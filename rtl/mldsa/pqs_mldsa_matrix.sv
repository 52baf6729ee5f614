// Makes A beside the other engines, with one or two expanders.
//
// The last expander borrows the platform's hash whenever the mover has no claim on it, and gives it
// back when the entries that it has begun are made. The first of two has a sponge to itself, which
// sees only public data. The mover must raise claim_i at least a cycle before its first word, and
// hold it until its last `stop`.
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
    hash_request_t request, to_stage, to_hash;
    hash_response_t from_hash;
    /* verilator lint_off UNUSEDSIGNAL */
    hash_response_t response;
    logic idle, done;
    /* verilator lint_on UNUSEDSIGNAL */
    logic lent, allowed;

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
        .hash_ready_i(response.ready),
        .hash_valid_i(response.valid && lent),
        .hash_data_i (response.data),
        .we_o        (we_o[n]),
        .granted_i   (granted_i[n]),
        .slot_o      (slot_o[n]),
        .index_o     (index_o[n]),
        .word_o      (word_o[n])
    );

    pqs_hash_stage u_stage (
        .clk_i,
        .clear_i,
        .request_i (to_stage),
        .response_o(response),
        .request_o (to_hash),
        .response_i(from_hash)
    );

    if (n == EXPANDERS - 1) begin : g_borrowed
      always_ff @(posedge clk_i) lent <= !clear_i && (!claim_i || (lent && !idle));

      assign allowed     = lent && !claim_i;
      assign expanding_o = !done;
      assign request_o   = to_hash;
      assign from_hash   = response_i;

      always_comb begin
        to_stage         = lent ? request : request_i;
        to_stage.stop    = request.stop || request_i.stop;
        to_stage.aborts  = request.aborts || request_i.aborts;
        response_o       = response;
        response_o.ready = response.ready && !lent;
        response_o.valid = response.valid && !lent;
      end
    end else begin : g_own
      assign {lent, allowed, to_stage} = {2'b11, request};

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
