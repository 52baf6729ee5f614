// One hash (pqs_hash_pkg) of two sponges. A secret message goes to pqs_mask_sponge, and a public one
// to the platform's own, which is nine times as fast and whose output may decide the timing.
//
// Outputs come in the order of the messages, of which at most six may wait. A public message's words
// must be public in every bit, even beyond its end.
module pqs_mask_hash
  import pqs_hash_pkg::*;
(
    input  logic           clk_i,
    input  logic           clear_i,
    input  logic [399:0]   random_i,
    input  logic           secret_i,
    input  hash_request_t  request_i,
    input  logic [63:0]    share_i,
    output hash_response_t response_o,
    output logic [63:0]    share_o,
    output hash_request_t  public_o,
    input  hash_response_t public_i
);

  // By secrecy.
  hash_request_t [1:0] requests;
  hash_response_t [1:0] responses;
  logic [63:0] share;

  // A low bit of level_q for each message that has yet to be stopped, and whether it is secret.
  logic [5:0] level_q, secrets_q, level;

  always_comb begin
    for (int n = 0; n < 2; n++) begin
      requests[n] = request_i;
      requests[n].valid &= secret_i == 1'(n);
      requests[n].ready &= secrets_q[0] == 1'(n);
      requests[n].stop &= secrets_q[0] == 1'(n);
    end
    if (secret_i) requests[0].data = '0;
  end

  always_comb begin
    response_o       = responses[secrets_q[0]];
    response_o.ready = responses[secret_i].ready;
  end

  assign share_o = secrets_q[0] ? share : '0;
  assign level   = level_q >> request_i.stop;

  always_ff @(posedge clk_i) begin
    if (clear_i || request_i.aborts) {level_q, secrets_q} <= '0;
    else begin
      level_q   <= request_i.valid && request_i.last && response_o.ready ? {level[4:0], 1'b1} : level;
      secrets_q <= (level & secrets_q >> request_i.stop) | (~level & {6{secret_i}});
    end
  end

  pqs_hash_stage #(
      .SLOTS(1)
  ) u_stage (
      .clk_i,
      .clear_i,
      .request_i (requests[0]),
      .response_o(responses[0]),
      .request_o (public_o),
      .response_i(public_i)
  );

  pqs_mask_sponge u_sponge (
      .clk_i,
      .clear_i,
      .random_i,
      .request_i (requests[1]),
      .share_i,
      .response_o(responses[1]),
      .share_o   (share)
  );

`ifndef SYNTHESIS
  pqs_assert FewMessages (.clk_i, .holds_i(clear_i || !(level[5] && request_i.valid)));
`endif

endmodule
