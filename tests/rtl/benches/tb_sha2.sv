// Hashes the messages on standard input in turn, and prints each one's cycles and digest.
//
// A message is four numbers in hex, and then its words: whether it is for SHA-512, its bytes, how
// many cycles in 256 the streams pause, and the cycle of an abort, or 0.
module tb_sha2
  import pqs_hash_pkg::*;
#(
    parameter bit SHA256 = 1'b1,
    parameter bit SHA512 = 1'b1
) (
    input logic clk_i,
    input logic rst_ni
);

  localparam int Input = 32'h8000_0000, unused_rate = pqs_keccak_pkg::MaxRate;

  hash_request_t request;
  hash_response_t response;
  logic [63:0] message[1<<14], noise_q;
  logic [7:0][63:0] digest_q;
  logic wide_q, ended_q, aborted_q;
  logic [7:0] pauses_q;
  int length_q, abort_q, sent_q, read_q, cycle_q, waited_q, words;

  pqs_sha2 #(SHA256, SHA512) u_dut (
      clk_i, !rst_ni, request.valid ? wide_q : noise_q[20], request, response
  );

  assign words = wide_q ? 8 : 4;

  always_comb begin
    request        = hash_request_t'({noise_q[12:0], noise_q});
    request.valid  = !ended_q && 8 * sent_q <= length_q && noise_q[47:40] >= pauses_q;
    request.ready  = noise_q[55:48] >= pauses_q;
    request.aborts = !ended_q && abort_q != 0 && cycle_q == abort_q;
    request.stop   = response.valid &&
        (read_q == words || (request.ready && read_q == words - 1 && noise_q[0]));
    if (request.valid) {request.data, request.last} = {message[sent_q], sent_q == length_q / 8};
    if (request.valid && request.last) request.bytes = length_q[2:0];
  end

  always @(posedge clk_i) begin
    noise_q <= {$urandom, $urandom};
    cycle_q <= cycle_q + 1;
    if (request.valid && response.ready) sent_q <= sent_q + 1;
    if (!response.valid) waited_q <= waited_q + 1;
    if (response.valid && request.ready && read_q < words)
      {read_q, digest_q[read_q]} <= {read_q + 1, response.data};
    if (rst_ni) assert (response.extra == '0 && cycle_q < 1_000_000);
    aborted_q <= rst_ni && request.aborts;
    if (rst_ni && aborted_q) begin
      assert ({u_dut.data_q, u_dut.u_core.w_q, u_dut.u_core.kw_q, u_dut.u_core.early_q} == '0);
      assert ({u_dut.u_core.work_q, u_dut.u_core.chain_q} == '0);
    end
    if (!rst_ni) {ended_q, cycle_q, read_q} <= {1'b1, 64'd0};
    else if (ended_q || request.aborts) next_message();
    else ended_q <= request.stop;
  end

  // After an abort the next message starts at once.
  task automatic next_message();
    logic wide;
    logic [7:0] pauses;
    logic [63:0] word;
    int length, abort;
    if (ended_q && read_q != 0) $display("digest %0d %h", waited_q, digest_q);
    if ($fscanf(Input, "%h %h %h %h", wide, length, pauses, abort) != 4) $finish;
    else begin
      for (int i = 0; i <= length / 8; i++) begin
        assert ($fscanf(Input, "%h", word) == 1);
        /* verilator lint_off BLKSEQ */
        message[i] = word;
        /* verilator lint_on BLKSEQ */
      end
    end
    {wide_q, length_q, pauses_q, abort_q} <= {wide, length, pauses, abort};
    {ended_q, sent_q, read_q, cycle_q, waited_q, digest_q} <= '0;
  endtask

endmodule
