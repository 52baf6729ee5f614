// The byte strings of the masked kernel: a mover and a byte RAM for each share, which run in step.
//
// What is secret follows from the instruction. A secret word of the input gets new shares, and takes
// two cycles. A public one lies in share 0, beside zeros. Shares are joined only for rho.
module pqs_mldsa_mask_bytes
  import pqs_wipe_pkg::*;
  import pqs_hash_pkg::*;
  import pqs_mldsa_pkg::*;
  import pqs_mldsa_isa_pkg::*;
  import pqs_mldsa_step_pkg::*;
(
    input  logic             clk_i,
    input  logic             clear_i,
    input  wipe_t            wipe_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  job_t             job_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic [7:0]       ctx_len_i,
    input  logic [31:0]      msg_len_i,
    // These are pqs_mldsa_mover's, and the first index of a word is the share's.
    input  logic             valid_i,
    input  move_t            move_i,
    output logic             pop_o,
    input  logic             token_i,
    output logic             busy_o,
    output logic [1:0][63:0] data_o,
    output logic             sampler_valid_o,
    input  logic             sampler_ready_i,
    output logic             port_valid_o,
    input  logic             port_ready_i,
    output logic [7:0]       port_keep_o,
    output logic             port_last_o,
    input  logic             in_valid_i,
    output logic             in_ready_o,
    input  logic [63:0]      in_data_i,
    input  logic [1:0][63:0] fresh_i,  // from pqs_mask_converter
    output logic [7:0]       in_keep_o,
    output logic             in_last_o,
    output hash_request_t    request_o,
    output logic [63:0]      hash_share_o,
    output logic             hash_secret_o,
    input  hash_response_t   response_i,
    input  logic [63:0]      hash_share_i,
    output logic             hash_valid_o,
    input  logic             hash_ready_i,
    input  logic             hash_stop_i,
    input  logic             careful_i,
    input  logic             resample_i,
    output logic             equal_o,
    // The packers' way into the RAMs.
    input  logic             packed_valid_i,
    output logic             packed_ready_o,
    input  logic [9:0]       packed_addr_i,
    input  logic [1:0][63:0] packed_data_i
);

  typedef struct packed {
    logic          pop, busy, sampler_valid, port_valid, port_last, in_last, hash_valid, equal;
    logic [7:0]    port_keep, in_keep;
    logic          in_ready, claim, we;
    hash_request_t request;
  } outputs_t;

  /* verilator lint_off UNUSEDSIGNAL */
  outputs_t [1:0] movers;  // share 0's handshakes count
  /* verilator lint_on UNUSEDSIGNAL */
  logic reads, seed, secret_input, secret_q, public_q, fresh_q, waits;

  assign {pop_o, busy_o, sampler_valid_o} = {movers[0].pop, movers[0].busy, movers[0].sampler_valid};
  assign {port_valid_o, port_keep_o} = {movers[0].port_valid, movers[0].port_keep};
  assign {port_last_o, in_keep_o} = {movers[0].port_last, movers[0].in_keep};
  assign {in_last_o, hash_valid_o, equal_o} = {movers[0].in_last, movers[0].hash_valid, movers[0].equal};

  assign reads          = valid_i && move_i.source == FromInput;
  assign seed           = move_i.source == FromInput && move_i.size == Size32 && !move_i.to_ram;
  assign secret_input   = seed || move_i.size == SizeEta || at(AtKey) || at(AtRnd);
  assign waits          = !public_q && !fresh_q;
  assign in_ready_o     = movers[0].in_ready && !waits;
  assign packed_ready_o = !movers[0].we;

  function automatic logic at(place_e place);
    return move_i.addr == address(place, 0);
  endfunction

  // A message is as secret as its first string.
  always_ff @(posedge clk_i) begin
    {secret_q, public_q} <= clear_i || !reads || pop_o ? '0 : {secret_input, !secret_input};
    fresh_q <= !clear_i && in_valid_i && !in_ready_o;
    if (clear_i) hash_secret_o <= 1'b0;
    else if (!movers[0].claim) hash_secret_o <= seed || at(AtKey) || at(AtRhoPrime);
  end

  // Each word of rho waits a cycle for its join.
  logic [63:0] rho;
  logic [2:0] rho_words_q;
  logic makes_rho, joins, joined_q;

  assign joins = makes_rho && response_i.valid && !joined_q && !clear_i;

  always_ff @(posedge clk_i) begin
    joined_q    <= joins;
    rho_words_q <= clear_i ? '0 : rho_words_q + 3'(joined_q);
    makes_rho   <= !clear_i && valid_i && move_i.size == Size128 && rho_words_q + 3'(joined_q) < 3'd4;
  end

  pqs_mask_reveal #(64) u_rho (clk_i, joins, {hash_share_i, response_i.data}, rho);

  // A public message must be public beyond its end too. In a secret one, the bytes of the last word
  // are a counter or k and l, which both movers supply.
  always_comb begin
    request_o = movers[0].request;
    for (int n = 0; n < 8; n++) begin
      if (!request_o.valid || (request_o.last && 3'(n) >= request_o.bytes)) request_o.data[8*n+:8] = '0;
    end
  end

  assign hash_share_o = request_o.last ? '0 : movers[1].request.data;

  for (genvar s = 0; s < 2; s++) begin : g_share
    hash_response_t response;
    logic [63:0] stored;
    logic [9:0] waddr, raddr;
    logic re;

    always_comb begin
      response       = response_i;
      response.valid = makes_rho ? joined_q : response_i.valid;
      if (s == 0 && joined_q) response.data = rho;
      if (s == 1) response.data = joined_q ? '0 : hash_share_i;
    end

    pqs_mldsa_mover #(
        .LOW_MEMORY(1'b1)
    ) u_mover (
        .*,
        .level_i        (job_i.level),
        .dilithium_i    (1'b0),
        .prehash_i      (job_i.form.prehash),
        .pop_o          (movers[s].pop),
        .busy_o         (movers[s].busy),
        .data_o         (data_o[s]),
        .ram_we_o       (movers[s].we),
        .ram_waddr_o    (waddr),
        .sampler_valid_o(movers[s].sampler_valid),
        .port_valid_o   (movers[s].port_valid),
        .port_keep_o    (movers[s].port_keep),
        .port_last_o    (movers[s].port_last),
        .in_valid_i     (in_valid_i && !waits),
        .in_ready_o     (movers[s].in_ready),
        .in_data_i      (secret_q ? fresh_i[s] : s == 0 && public_q ? in_data_i : '0),
        .in_keep_o      (movers[s].in_keep),
        .in_last_o      (movers[s].in_last),
        .ram_re_o       (re),
        .ram_raddr_o    (raddr),
        .ram_rdata_i    (stored),
        .request_o      (movers[s].request),
        .response_i     (response),
        .claim_o        (movers[s].claim),
        .hash_valid_o   (movers[s].hash_valid),
        .equal_o        (movers[s].equal)
    );

    pqs_wiped_ram #(
        .WIDTH(64),
        .DEPTH(SignWords)
    ) u_ram (
        .clk_i,
        .wipe_i,
        .we_i   (movers[s].we || packed_valid_i),
        .waddr_i(movers[s].we ? waddr : packed_addr_i),
        .wdata_i(movers[s].we ? data_o[s] : packed_data_i[s]),
        .re_i   (re),
        .raddr_i(raddr),
        .rdata_o(stored)
    );
  end

`ifndef SYNTHESIS
  pqs_assert InStep (.clk_i, .holds_i(clear_i || movers[0].pop == movers[1].pop));
  pqs_assert TakesRho (.clk_i, .holds_i(clear_i || !joined_q || request_o.ready));
`endif

endmodule
