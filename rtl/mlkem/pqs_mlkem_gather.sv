// Gathers coefficients into the inbox's words, closing the gaps that rejection sampling leaves.
//
// Each cycle brings the accepted ones of WAYS candidates, or 2 * WAYS noise values. A word of 2 *
// LANES coefficients is written in the cycle after its last one comes; done_o goes with the last
// word, and the caller then clears. Outside the NTT domain all candidates are accepted, and
// neighbours are exchanged in the upper half of the polynomial, as the inbox wants (pqs_mlkem_alu).
module pqs_mlkem_gather
  import pqs_mlkem_math_pkg::*;
#(
    parameter int unsigned LANES = 2,
    parameter int unsigned WAYS = 2,  // at most LANES
    localparam int unsigned RowBits = $clog2(128 / LANES)
) (
    input  logic                    clk_i,
    input  logic                    clear_i,
    input  logic                    ntt_domain_i,
    input  logic                    is_noise_i,
    input  logic [WAYS-1:0]         accept_i,  // all ones for noise, zero for nothing
    input  coef_t [WAYS-1:0]        coefs_i,
    input  logic [2*WAYS-1:0][2:0]  noise_i,   // signed
    output logic                    write_o,
    output logic [RowBits-1:0]      row_o,
    output coef_t [1:0][LANES-1:0]  data_o,
    output logic                    done_o
);

  localparam int unsigned WayBits = $clog2(WAYS), Size = 2 * LANES, SizeBits = $clog2(Size);

  function automatic coef_t widen(logic [2:0] noise);
    coef_t result;
    result = coef_t'(noise[1:0]);
    for (int i = 4; i < 8; i++) if (noise == 3'(i)) result = coef_t'(Q + i - 8);
    return result;
  endfunction

  logic [8:0] count_q, count;
  logic exchange;

  assign done_o   = count_q[8];
  assign exchange = count_q[7] && !ntt_domain_i;

  // Coefficient n of the polynomial passes through column n mod WAYS. `place` is one-hot: where the
  // next accepted candidate goes, counted from the start of the group of WAYS that is being filled.
  logic [2*WAYS-1:0] place, taken;
  logic [WAYS-1:0][WayBits-1:0] choice;
  logic [WayBits+1:0] accepted;

  always_comb begin
    place  = (2 * WAYS)'(1) << count_q[WayBits-1:0];
    taken  = '0;
    choice = '0;
    for (int i = 0; i < WAYS; i++) begin
      if (accept_i[i]) begin
        for (int column = 0; column < WAYS; column++) begin
          if (place[column] || place[column+WAYS])
            choice[column] |= WayBits'(i) ^ WayBits'(exchange);
        end
        taken |= place;
        place <<= 1;
      end
    end
    accepted = '0;
    for (int mask = 0; mask < 2 ** WAYS; mask++) begin
      if (accept_i == WAYS'(mask)) accepted = (WayBits + 2)'($countones(mask));
    end
    if (is_noise_i) accepted = {accept_i[0], {(WayBits + 1) {1'b0}}};
  end

  assign count = count_q + 9'(accepted);

  // A word's first entries may be overwritten by the next word's in the cycle that completes it, so
  // they are written from a copy that is one cycle old. Only noise can fill a whole word at once.
  coef_t [Size-1:0] word_q;
  coef_t [WAYS-2:0] early_q;
  logic [SizeBits-WayBits-1:0] group;

  assign group = count_q[SizeBits-1:WayBits];

  for (genvar n = 0; n < Size; n++) begin : g_entry
    localparam int unsigned Column = n % WAYS, Group = n / WAYS, Groups = Size / WAYS;
    logic load;

    assign load = is_noise_i ? accept_i[0] && 32'(group) / 2 == Group / 2 :
        (taken[Column] && 32'(group) == Group) ||
        (taken[Column+WAYS] && 32'(group) == (Group + Groups - 1) % Groups);

    always_ff @(posedge clk_i) begin
      if (clear_i) word_q[n] <= '0;
      else if (load) begin
        word_q[n] <= !is_noise_i ? coefs_i[choice[Column]] :
            widen(exchange ? noise_i[(n^1)%(2*WAYS)] : noise_i[n%(2*WAYS)]);
      end
    end

    if (n < WAYS - 1) begin : g_early
      assign data_o[n%2][n/2] = WAYS == LANES && is_noise_i ? word_q[n] : early_q[n];
    end else begin : g_late
      assign data_o[n%2][n/2] = word_q[n];
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) {count_q, write_o, row_o, early_q} <= '0;
    else begin
      count_q <= count;
      write_o <= count[SizeBits] != count_q[SizeBits];
      row_o   <= count_q[7:SizeBits];
      early_q <= word_q[WAYS-2:0];
    end
  end

endmodule
