// BITS fresh mask bits in every cycle, from registers: the key stream of Trivium (De Canniere and
// Preneel), in as many copies as it takes to keep each to 256 steps a cycle.
//
// After clear_i it takes five words of seed for each copy, the first copy's first. Their 160 bits,
// from bit 0 of the first word, are the cipher's K1 to K80 and then IV1 to IV80. It drops at least
// the 1,152 steps that Trivium asks for, in whole cycles, and then raises seeded_o. Until then
// masks_o is zero.
module pqs_mask_generator #(
    parameter int unsigned BITS = 64
) (
    input  logic            clk_i,
    input  logic            clear_i,
    input  logic            seed_valid_i,
    output logic            seed_ready_o,
    input  logic [31:0]     seed_i,
    output logic            seeded_o,
    output logic [BITS-1:0] masks_o
);

  localparam int unsigned Copies = (BITS + 255) / 256, Steps = (BITS + Copies - 1) / Copies;
  localparam int unsigned Words = 5 * Copies, Warm = Words + (1152 + Steps - 1) / Steps;
  localparam int unsigned CountBits = $clog2(Warm + 1);

  logic [CountBits-1:0] count_q;  // of the seed's words, and then of the cycles of warming up
  logic [Copies:0][31:0] passed;
  logic [Copies*Steps-1:0] stream;
  logic loads, warm, unused;

  assign seed_ready_o   = count_q < CountBits'(Words);
  assign loads          = seed_valid_i && seed_ready_o;
  assign warm           = count_q == CountBits'(Warm);
  assign passed[Copies] = seed_i;
  assign unused         = ^{passed[0], stream};

  always_ff @(posedge clk_i) begin
    if (clear_i) count_q <= '0;
    else if (loads || !(seed_ready_o || warm)) count_q <= count_q + 1'b1;
    if (clear_i || !warm) {seeded_o, masks_o} <= '0;
    else {seeded_o, masks_o} <= {1'b1, stream[BITS-1:0]};
  end

  for (genvar n = 0; n < Copies; n++) begin : g_copy
    logic [288:1] state_q, s;
    logic [159:0] seed;

    assign seed      = {state_q[173:94], state_q[80:1]};
    assign passed[n] = seed[31:0];

    always_comb begin
      s = state_q;
      for (int step = 0; step < Steps; step++) begin
        logic t1, t2, t3;
        {t1, t2, t3} = {s[66] ^ s[93], s[162] ^ s[177], s[243] ^ s[288]};
        stream[n*Steps+step] = t1 ^ t2 ^ t3;
        t1 ^= (s[91] & s[92]) ^ s[171];
        t2 ^= (s[175] & s[176]) ^ s[264];
        t3 ^= (s[286] & s[287]) ^ s[69];
        s = {s[287:178], t2, s[176:94], t1, s[92:1], t3};
      end
    end

    always_ff @(posedge clk_i) begin
      if (clear_i) state_q <= {3'b111, 285'd0};
      else if (loads) {state_q[173:94], state_q[80:1]} <= {passed[n+1], seed[159:32]};
      else if (!seed_ready_o) state_q <= s;
    end
  end

endmodule
