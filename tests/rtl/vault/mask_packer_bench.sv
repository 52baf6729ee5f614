// The masked packer and the converter, on random shares: HighBits around every boundary, and the
// verdict on a polynomial with one coefficient at either side of every bound on r0 and on z.
module mask_packer_bench
  import pqs_mask_convert_pkg::*;
  import pqs_mldsa_pkg::*;
  import pqs_mldsa_isa_pkg::*;
;

  logic clk_i = 1'b0, clear_i = 1'b1, valid_i = 1'b0, popped_i = 1'b0, retry_i = 1'b0;
  logic pop_o, re_o, we_o, rejected_o;
  logic [383:0] masks_q;
  logic [6:0] index_o;
  coef_t [1:0][1:0] word_i;
  coef_t [1:0] word_o;
  coef_t shares[2][256];
  level_e level_i;
  pack_t pack_i;
  to_converter_t asked;
  from_converter_t answer;
  int values[256], highs = 0, verdicts[2] = '{0, 0};

  always #1 clk_i = !clk_i;

  always @(posedge clk_i) begin
    for (int n = 0; n < 12; n++) masks_q[32*n+:32] <= $urandom;
    for (int n = 0; n < 4; n++) if (re_o) word_i[n/2][n%2] <= shares[n/2][2*index_o+n%2];
  end

  assign {asked.boolean, asked.other} = '0;

  pqs_mask_converter #(3329, Q) u_converter (clk_i, masks_q[311:0], '0, asked, answer);

  pqs_mldsa_mask_packer u_dut (
      .*,
      .wipe_i       ('0),
      .masks_i      (masks_q[383:354]),
      .filled_i     (1'b1),
      .addends_o    (asked.addends),
      .if_negative_o(asked.if_negative),
      .otherwise_o  (asked.otherwise),
      .negative_i   ({answer.sum[1][23], answer.sum[0][23]}),
      .corrected_i  (answer.corrected),
      .out_ready_i  (1'b1),
      .alone_o(), .release_o(), .out_valid_o(), .out_data_o(), .out_addr_o()
  );

  function automatic int reduced(int value);
    return (value + 2 * int'(Q)) % int'(Q);
  endfunction

  // FIPS 204, Algorithm 36.
  function automatic int high_bits(int r);
    int gamma = gamma2(level_i), high = (reduced(r) + gamma - 1) / (2 * gamma);
    return 2 * gamma * high == Q - 1 ? 0 : high;
  endfunction

  function automatic int low_size(int r);
    int low = reduced(r - 2 * gamma2(level_i) * high_bits(r));
    return low > Q / 2 ? Q - low : low;
  endfunction

  task automatic run(pack_e op);
    for (int n = 0; n < 256; n++) begin
      int share = $urandom % 4 == 0 ? reduced($urandom % 5 - 2) : $urandom % Q, s = $urandom % 2;
      {shares[s][n], shares[1-s][n]} = {23'(share), 23'(reduced(values[n] - share))};
    end
    {pack_i, valid_i} = {pack_t'{op: op, row: last_column(level_i), default: '0}, 1'b1};
    if (op != PackW1) do @(negedge clk_i); while (!pop_o);
    else begin
      for (int n = 0; n < 256; n += 2) begin
        do @(negedge clk_i); while (!we_o);
        for (int lane = 0; lane < 2; lane++) assert (word_o[lane] == 2 * gamma2(level_i) * high_bits(values[n+lane]));
        highs += 2;
      end
    end
    popped_i = 1'b1;
    @(negedge clk_i) {popped_i, valid_i} = '0;
  endtask

  task automatic attempt(int r, int z);
    int beta = tau(level_i) * eta(level_i), gamma = gamma2(level_i);
    bit fails = low_size(r) >= gamma - beta || (z < 0 ? -z : z) >= gamma1(level_i) - beta;
    foreach (values[n]) values[n] = n < 220 ? n / 5 * 2 * gamma % (Q - 1) + gamma + n % 5 - 2 : n < 230 ? n - 225 : $urandom % Q;
    run(PackW1);
    values = '{default: 0};
    values[$urandom%2==0 ? $urandom%256 : 255*($urandom%2)] = r;
    run(CheckLow);
    assert (!rejected_o);  // no verdict is known before the last
    values = '{default: 0};
    values[$urandom%2==0 ? $urandom%256 : 255*($urandom%2)] = z;
    run(PackZ);
    assert (rejected_o == fails);
    verdicts[fails]++;
    retry_i = 1'b1;
    @(negedge clk_i) retry_i = 1'b0;
  endtask

  initial begin
    for (int level = 0; level < 3; level++) begin
      {level_i, clear_i} = {2'(level), 1'b1};
      repeat (100) @(negedge clk_i);
      clear_i = 1'b0;
      for (int sign = -1; sign <= 1; sign += 2) begin
        for (int beyond = 0; beyond < 2; beyond++) begin
          automatic int slack = tau(level_i) * eta(level_i) + 1 - beyond, gamma = gamma2(level_i);
          for (int middle = 0; middle < Q - 1; middle += 2 * gamma) attempt(middle + sign * (gamma - slack), 0);
          repeat (4) attempt(0, sign * (gamma1(level_i) - slack));
        end
      end
    end
    $display("checked %0d %0d %0d", highs, verdicts[0], verdicts[1]);
    $finish;
  end

endmodule
