// pqs_saber_reader, which turns lines of the shared memory into a stream: it gives the words of
// each span in order, whoever else reads. Here a word holds its own address.
module prove_saber_reader
  import pqs_saber_pkg::*;
#(
    parameter int unsigned WORDS = 1
) (
    input logic     clk_i, again_i, begin_i, written_i, grant_i, other_i, ready_i,
    input address_t first_i, last_i
);

  logic clear, asking_q, giving_q, done, request, valid, last;
  logic [WORDS-1:0][63:0] line_q;
  logic [63:0] word;
  address_t address, next_q;
  span_t span_q;

  pqs_rule_start u_start (.clk_i, .again_i, .clear_o(clear));

  pqs_saber_reader #(WORDS) u_dut (
      .clk_i, .clear_i(clear), .valid_i(asking_q), .span_i(span_q), .done_o(done),
      .address_o(address), .written_i, .request_o(request), .granted_i(request && grant_i),
      .memory_read_i(request || other_i), .line_i(line_q), .word_valid_o(valid),
      .word_ready_i(ready_i), .word_o(word), .word_last_o(last)
  );

  pqs_rule_stream #(65) u_out (clk_i, clear, valid, ready_i, {last, word});

  always @(posedge clk_i) begin
    for (int n = 0; n < WORDS; n++) begin
      if (request || other_i) line_q[n] <= request && grant_i ? 64'(address) + 64'(n) : '1;
    end
    if (clear) {asking_q, giving_q} <= '0;
    else if (!giving_q && begin_i && first_i <= last_i) begin
      {asking_q, giving_q} <= '1;
      {span_q, next_q} <= {first_i, last_i, first_i};
    end else begin
      if (done) asking_q <= 1'b0;
      if (valid && ready_i) {giving_q, next_q} <= {!last, next_q + 11'd1};
    end

    if (!clear) begin
      InOrder : assert (!valid || (giving_q && word == 64'(next_q)));
      Ends : assert (!valid || last == (next_q == span_q.last));
      Written : assert (!request || written_i);
      StepsBack : cover (u_dut.lost);
      Finishes : cover (valid && last && span_q.last > span_q.first + 11'd4);
    end
  end

  // Lemmas: which lines are in the buffer, on their way, and still to be asked for.
  localparam address_t Low = address_t'(WORDS - 1);
  address_t buffered, coming;

  assign buffered = next_q & ~Low;
  assign coming   = buffered + (valid ? 11'(WORDS) : '0);

  always @(posedge clk_i) begin
    if (!clear) begin
      assert (!giving_q || (span_q.first <= next_q && next_q <= span_q.last));
      assert (asking_q == (giving_q && !(valid && u_dut.ends_q)));
      assert (u_dut.started_q || (u_dut.fresh_q && !u_dut.arrived_q && !u_dut.all_asked_q));
      assert (asking_q || !u_dut.started_q);
      if (asking_q) begin
        assert (u_dut.fresh_q == (!valid && next_q == span_q.first));
        assert (valid || u_dut.fresh_q || next_q == buffered);
      end
      if (u_dut.started_q) begin
        assert (address == coming + (u_dut.arrived_q ? 11'(WORDS) : '0));
        assert (u_dut.all_asked_q == (u_dut.arrived_q && coming == (span_q.last & ~Low)));
      end
      if (valid) begin
        assert (u_dut.ends_q == (buffered == (span_q.last & ~Low)));
        assert (WORDS == 1 || u_dut.index_q == next_q[1:0]);
        assert (u_dut.final_q == (u_dut.ends_q ? span_q.last[1:0] : 2'd3));
      end
      for (int n = 0; n < WORDS; n++) begin
        assert (!valid || u_dut.line_q[n] == 64'(buffered) + 64'(n));
        assert (!u_dut.arrived_q || line_q[n] == 64'(coming) + 64'(n));
      end
    end
  end

endmodule
