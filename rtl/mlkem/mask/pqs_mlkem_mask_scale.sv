// One arithmetic share x as a fraction of q: nearly x 2^24 / q, modulo 2^24. Combinational.
//
// Add the results of two shares and 2^(23 - d), and the top d bits are Compress_d (FIPS 203, equation
// 4.7) of the shares' sum, for any d up to 11. That is exact: the true sum is at least 2^13 / 2q = 1.23
// from a boundary, and each result is too low by at most 1 and too high by at most 1/2. x is any 12 bits.
module pqs_mlkem_mask_scale
  import pqs_mlkem_math_pkg::*;
(
    input  coef_t       share_i,
    output logic [23:0] fraction_o
);

  function automatic logic [63:0][31:0] halves(int unsigned weight);
    logic [63:0][31:0] entries;
    for (int unsigned i = 0; i < 64; i++)
      entries[i] = 32'(((64'(i) * 64'(weight) << 26) / 64'(Q) + 1) >> 1);
    return entries;
  endfunction

  localparam logic [63:0][31:0] High = halves(64), Low = halves(1);

  assign fraction_o = 24'((High[share_i[11:6]] + Low[share_i[5:0]]) >> 1);

endmodule
