// pqs_mldsa_round against the formulas of FIPS 204 for every r below q, with one instance for each
// use.
module round_bench;
  import pqs_mldsa_pkg::*;
  import pqs_mldsa_isa_pkg::*;

  localparam int Modulus = 8380417;
  localparam pack_e Ops[8] = '{
      PackW1, PackUseHint, PackT0, PackT1, PackZ, PackEta, CheckLow, MakeHints
  };

  logic clk_i = 1'b0;
  level_e level_i;
  coef_t r_i;
  logic [19:0] fields[8];
  logic [7:0] too_large, hints;
  int g1, g2, small_eta, beta, checked = 0;

  for (genvar n = 0; n < 8; n++) begin : g_use
    pqs_mldsa_round u_dut (
        .*,
        .clear_i    (1'b0),
        .enable_i   (1'b1),
        .op_i       (Ops[n]),
        .hint_i     (n == 1),
        .second_i   (1'b1),
        .field_o    (fields[n]),
        .too_large_o(too_large[n]),
        .hint_o     (hints[n])
    );
  end

  function automatic int centred(int r, int m);
    return r % m > m / 2 ? r % m - m : r % m;
  endfunction

  function automatic int size(int x);
    return x < 0 ? -x : x;
  endfunction

  // Algorithm 36.
  function automatic int high_bits(int r);
    return r - centred(r, 2 * g2) == Modulus - 1 ? 0 : (r - centred(r, 2 * g2)) / (2 * g2);
  endfunction

  function automatic int low_bits(int r);
    return centred(r, 2 * g2) - int'(r - centred(r, 2 * g2) == Modulus - 1);
  endfunction

  task automatic apply(int r);
    r_i = 23'(r);
    #1 clk_i = 1'b1;
    #1 clk_i = 1'b0;
  endtask

  task automatic check(int r);
    int m = (Modulus - 1) / (2 * g2), high = high_bits(r), low = low_bits(r);
    int z = centred(r, Modulus);
    if (int'(fields[0][5:0]) != high) $fatal(1, "HighBits(%0d)", r);
    if (int'(fields[1][5:0]) != (high + (low > 0 ? 1 : m - 1)) % m) $fatal(1, "UseHint(1, %0d)", r);
    if (int'(fields[2][12:0]) != 4096 - centred(r, 8192)) $fatal(1, "t0 of %0d", r);
    if (int'(fields[3][9:0]) != (r - centred(r, 8192)) / 8192) $fatal(1, "t1 of %0d", r);
    if (too_large[4] != size(z) >= g1 - beta) $fatal(1, "the norm of z = %0d", z);
    if (!too_large[4] && int'(fields[4]) != g1 - z) $fatal(1, "the field of z = %0d", z);
    if (size(z) <= small_eta && int'(fields[5][3:0]) != small_eta - z)
      $fatal(1, "the field of s = %0d", z);
    if (too_large[6] != size(low) >= g2 - beta) $fatal(1, "the norm of r0 = %0d", low);
    if (too_large[7] != size(z) >= g2) $fatal(1, "the norm of c t0 = %0d", z);
    checked++;
  endtask

  // Algorithm 39 changes its answer only where r + c t0 crosses an end of r's interval.
  task automatic check_hints(int r);
    for (int n = 0; n < 6; n++) begin
      int ct0 = (n < 3 ? g2 : -g2) - low_bits(r) + n % 3 - 1;
      if (size(ct0) < g2) begin
        apply(r);
        repeat (3) apply((ct0 + Modulus) % Modulus);
        if (hints[7] != (high_bits(r) != high_bits((r + ct0 + Modulus) % Modulus)))
          $fatal(1, "MakeHint(%0d, %0d)", ct0, r);
      end
    end
  endtask

  initial begin
    int level, stride;
    void'($value$plusargs("level=%d", level));
    void'($value$plusargs("gamma1=%d", g1));
    void'($value$plusargs("gamma2=%d", g2));
    void'($value$plusargs("eta=%d", small_eta));
    void'($value$plusargs("beta=%d", beta));
    void'($value$plusargs("stride=%d", stride));
    level_i = level_e'(level);
    apply(0);
    for (int r = 0; r < Modulus; r++) begin
      apply((r + 1) % Modulus);
      check(r);
    end
    for (int r = 0; r < Modulus; r += stride) check_hints(r);
    $display("checked %0d", checked);
    $finish;
  end

endmodule
