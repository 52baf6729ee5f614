// SHA-256 and SHA-512 (FIPS 180-4), behind the requests and responses of pqs_hash_pkg.
//
// It hashes one message at a time, and takes the next after `stop`. The output is the digest's 4 or
// 8 words, again and again; `mode` and `blocks` are not used. The digest of a message of B blocks
// is on offer 68 B + 7 or 84 B + 7 cycles after its first word was taken, if no word is late.
//
// A hash that is left out costs nothing. An abort, like clear_i, wipes every register.
module pqs_sha2
  import pqs_hash_pkg::*;
  import pqs_sha2_pkg::*;
#(
    parameter bit SHA256 = 1'b1,
    parameter bit SHA512 = 1'b1
) (
    input  logic           clk_i,
    input  logic           clear_i,
    input  logic           wide_i,  // with each word, if both are built: 1 for SHA-512
    input  hash_request_t  request_i,
    output hash_response_t response_o
);

  typedef enum logic [1:0] {
    Reading,
    Hashing,
    Offering
  } phase_e;

  phase_e phase_q;
  message_t word, padded;
  state_t digest;
  logic [63:0] data_q;
  logic [2:0] bytes_q, index_q;
  logic valid_q, wide_q, last_q, drop, takes, word_ready, padded_ready, done, unused_idle;

  assign drop = clear_i || request_i.aborts;
  assign takes = request_i.valid && response_o.ready;
  assign word = '{
          valid: valid_q,
          wide: SHA512 && (!SHA256 || wide_q),
          last: last_q,
          data: data_q,
          default: 1'b0
      };
  assign response_o = '{
          ready: phase_q == Reading && (!valid_q || padded_ready),
          valid: phase_q == Offering,
          extra: '0,
          data: digest_word(word.wide, digest, index_q)
      };

  always_ff @(posedge clk_i) begin
    if (drop) {valid_q, wide_q, last_q, bytes_q, data_q} <= '0;
    else if (takes) begin
      {valid_q, wide_q} <= {1'b1, wide_i};
      {last_q, bytes_q, data_q} <= {request_i.last, request_i.bytes, request_i.data};
    end else if (word_ready) valid_q <= 1'b0;

    if (drop || request_i.stop) phase_q <= Reading;
    else if (takes && request_i.last) phase_q <= Hashing;
    else if (done) phase_q <= Offering;

    if (drop || request_i.stop) index_q <= '0;
    else if (response_o.valid && request_i.ready) index_q <= index_q + 3'd1;
  end

  pqs_sha2_padder u_padder (
      .clk_i,
      .clear_i(drop),
      .word_i (word),
      .bytes_i(bytes_q),
      .ready_o(word_ready),
      .word_o (padded),
      .ready_i(padded_ready)
  );

  pqs_sha2_core #(
      .SHA256(SHA256),
      .SHA512(SHA512)
  ) u_core (
      .clk_i,
      .clear_i (drop),
      .word_i  (padded),
      .ready_o (padded_ready),
      .hold_i  (1'b0),
      .done_o  (done),
      .idle_o  (unused_idle),
      .digest_o(digest)
  );

  logic unused;
  assign unused = ^{request_i.mode, request_i.blocks};

`ifndef SYNTHESIS
  pqs_assert StopsAnOffer (.clk_i, .holds_i(drop || !request_i.stop || response_o.valid));
`endif

endmodule
