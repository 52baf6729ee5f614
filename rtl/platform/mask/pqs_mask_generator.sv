// BITS fresh mask bits in every cycle, from registers: the key stream of Trivium (De Canniere and
// Preneel), in as many copies as it takes to keep each to 256 steps a cycle.
//
// From its top, the seed is the cipher's IV1 to IV80 and K1 to K80, and copy n adds n to the IV. Each new
// word is added to the seed, so nobody can set it. After a word, or renew_i, the generator starts
// again as soon as quiet_i allows. It then drops at least the 1,152 steps that Trivium asks for, and
// takes the next 160 bits as its next seed, which leaves nothing of the earlier masks. masks_o is zero
// meanwhile. clear_i zeroes the seed, but the masks go on until the new start.
module pqs_mask_generator #(
    parameter int unsigned BITS = 64
) (
    input  logic            clk_i,
    input  logic            clear_i,
    input  logic            adds_i,
    input  logic [63:0]     word_i,
    input  logic            renew_i,
    input  logic            quiet_i,  // no gadget holds a secret
    output logic            ready_o,  // the masks will go on until the next adds_i or renew_i
    output logic [BITS-1:0] masks_o
);

  localparam int unsigned Copies = (BITS + 255) / 256;
  localparam int unsigned Steps = BITS < 160 ? 160 : (BITS + Copies - 1) / Copies;
  localparam int unsigned Warm = (1152 + Steps - 1) / Steps, CountBits = $clog2(Warm + 2);

  logic [CountBits-1:0] count_q;
  logic [159:0] seed_q;
  logic [Copies*Steps-1:0] stream;
  logic due_q, starts, runs, unused;

  assign starts  = due_q && quiet_i;
  assign runs    = count_q == CountBits'(Warm + 1);
  assign unused  = ^stream;

  always_ff @(posedge clk_i) begin
    due_q   <= clear_i || adds_i || renew_i || (due_q && !quiet_i);
    ready_o <= runs && !(clear_i || adds_i || renew_i || due_q);
    masks_o <= runs ? stream[BITS-1:0] : '0;

    if (clear_i) count_q <= CountBits'(Warm + 1);
    else if (starts) count_q <= '0;
    else if (!runs) count_q <= count_q + 1'b1;

    if (clear_i) seed_q <= '0;
    else if (adds_i) seed_q <= {seed_q[63:0] ^ word_i, seed_q[159:64]};
    else if (count_q == CountBits'(Warm) && !due_q) seed_q <= stream[159:0];
  end

  // Each register of the cipher is a window on a sequence of bits, of which 64 more can be had at once.
  for (genvar n = 0; n < Copies; n++) begin : g_copy
    logic [92:0] a_q;
    logic [83:0] b_q;
    logic [110:0] c_q;
    /* verilator lint_off UNUSEDSIGNAL */
    logic [383:0] a, b, c;
    logic [255:0] z;
    /* verilator lint_on UNUSEDSIGNAL */

    always_comb begin
      a = 384'(a_q);
      b = 384'(b_q);
      c = 384'(c_q);
      for (int t = 0; t < 256; t += 64) begin
        logic [63:0] from_a, from_b, from_c;
        from_a       = a[t+:64] ^ a[t+27+:64];
        from_b       = b[t+:64] ^ b[t+15+:64];
        from_c       = c[t+:64] ^ c[t+45+:64];
        z[t+:64]     = from_a ^ from_b ^ from_c;
        a[t+93+:64]  = from_c ^ (c[t+1+:64] & c[t+2+:64]) ^ a[t+24+:64];
        b[t+84+:64]  = from_a ^ (a[t+1+:64] & a[t+2+:64]) ^ b[t+6+:64];
        c[t+111+:64] = from_b ^ (b[t+1+:64] & b[t+2+:64]) ^ c[t+24+:64];
      end
    end

    assign stream[n*Steps+:Steps] = z[Steps-1:0];

    always_ff @(posedge clk_i) begin
      a_q <= starts ? {seed_q[79:0], 13'd0} : a[Steps+:93];
      b_q <= starts ? {seed_q[159:80] ^ 80'(n), 4'd0} : b[Steps+:84];
      c_q <= starts ? 111'b111 : c[Steps+:111];
    end
  end

endmodule
