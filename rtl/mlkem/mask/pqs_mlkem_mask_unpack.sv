// pqs_mlkem_unpack for secrets: from words in Boolean shares to a polynomial in arithmetic ones, a
// coefficient a cycle. All outputs are zero while it rests.
//
// Each kind makes a value below q for pqs_mask_converter. Noise is the number of ones on one side and of zeros
// on the other, which is 3 too many. Decompress_1 is linear in Boolean shares. A coefficient of s that
// is q or more gives the right result, but is not protected.
module pqs_mlkem_mask_unpack
  import pqs_mlkem_math_pkg::*;
  import pqs_mlkem_pkg::*;
  import pqs_mlkem_mask_pkg::*;
#(
    parameter int unsigned LATENCY = 25  // from value_o to converted_i
) (
    input  logic                  clk_i,
    input  logic                  clear_i,
    input  unpack_masks_t         masks_i,
    input  logic                  op_valid_i,
    input  unpack_e               kind_i,  // UnpackMsg, UnpackForwarded or noise
    input  logic                  slot_free_i,
    output logic                  op_done_o,
    input  logic                  stored_valid_i,
    output logic                  stored_ready_o,
    input  logic [1:0][63:0]      stored_i,
    input  logic                  forwarded_valid_i,
    output logic                  forwarded_ready_o,
    input  logic [1:0][63:0]      forwarded_i,
    input  logic                  forwarded_last_i,
    input  logic                  hashed_valid_i,
    output logic                  hashed_ready_o,
    input  logic [1:0][63:0]      hashed_i,
    output logic                  hashed_stop_o,
    output coef_t [1:0]           value_o,
    input  coef_t [1:0]           converted_i,
    output logic                  write_o,
    output logic [5:0]            row_o,
    output coef_t [1:0][1:0][1:0] data_o   // by share, bank and lane
);

  // Stages after the chunk.
  localparam int unsigned Counted = 3, Converted = Counted + LATENCY;

  // Where the words come from.
  typedef enum logic [2:0] {
    Idle,
    Stored,
    Hashed,
    Forwarded,
    Spent
  } state_e;

  state_e state_q;
  logic [Converted:1] valid_q;
  logic [8:0] cuts_q, count_q;
  logic [3:0] bits_q;
  logic [1:0] word_ready, enough, chunk_valid;
  logic busy, flush, cutting_q, cuts, word_valid, noise_q, three_q, raw_q, arrives;

  assign busy              = state_q != Idle;
  assign op_done_o         = count_q[8];
  assign flush             = clear_i || op_done_o;
  assign cuts              = cutting_q && !cuts_q[8];
  assign arrives           = noise_q ? valid_q[Converted] : valid_q[Converted-Counted];
  assign stored_ready_o    = word_ready[0] && state_q == Stored;
  assign forwarded_ready_o = word_ready[0] && state_q == Forwarded;
  assign hashed_ready_o    = word_ready[0] && state_q == Hashed;
  assign hashed_stop_o     = cuts_q[8] && state_q == Hashed;

  assign word_valid = state_q == Hashed ? hashed_valid_i :
      state_q == Stored ? stored_valid_i : state_q == Forwarded && forwarded_valid_i;

  always_ff @(posedge clk_i) begin
    if (flush) begin
      state_q <= Idle;
      {bits_q, noise_q, three_q, raw_q} <= '0;
    end else if (!busy && op_valid_i && slot_free_i) begin
      unique case (kind_i)
        UnpackMsg:       {state_q, bits_q} <= {Stored, 4'd1};
        UnpackForwarded: {state_q, bits_q, raw_q} <= {Forwarded, 4'd12, 1'b1};
        UnpackNoise2:    {state_q, bits_q, noise_q} <= {Hashed, 4'd4, 1'b1};
        default:         {state_q, bits_q, noise_q, three_q} <= {Hashed, 4'd6, 2'b11};
      endcase
    end else if (hashed_stop_o || (forwarded_valid_i && forwarded_ready_o && forwarded_last_i)) begin
      state_q <= Spent;
    end

    if (flush) {cutting_q, cuts_q, valid_q, count_q, write_o, row_o} <= '0;
    else begin
      cutting_q <= busy;
      cuts_q    <= cuts_q + 9'(cuts && enough[0]);
      valid_q   <= {valid_q[Converted-1:1], chunk_valid[0]};
      count_q   <= count_q + 9'(arrives);
      write_o   <= arrives && &count_q[1:0];
      row_o     <= count_q[7:2];
    end
  end

  // Two full adders count the three bits of each side: x ^ ((x ^ y) & (x ^ z)) is their carry.
  logic [1:0][1:0] x, y, z, twos, ones_q;
  logic [1:0][2:0] plus, minus, noise;

  pqs_mask_and #(2) u_count (
      .clk_i,
      .a_i     (x ^ y),
      .b_i     (x ^ z),
      .c_i     (x),
      .random_i(masks_i.count),
      .z_o     (twos)
  );

  pqs_mask_add #(3) u_sum (.clk_i, .a_i(plus), .b_i(minus), .random_i(masks_i.sum), .z_o(noise));

  for (genvar s = 0; s < 2; s++) begin : g_share
    coef_t chunk, coef;
    logic [2:0] first, second;

    pqs_slicer #(
        .BITS  (12),
        .TAIL  (12),
        .STEADY(1'b1)
    ) u_slicer (
        .clk_i,
        .clear_i     (flush),
        .word_valid_i(word_valid),
        .word_ready_o(word_ready[s]),
        .word_i      (state_q == Hashed ? hashed_i[s] : state_q == Stored ? stored_i[s] : forwarded_i[s]),
        .units_i     (6'(bits_q)),
        .want_i      (cuts),
        .enough_o    (enough[s]),
        .valid_o     (chunk_valid[s]),
        .chunk_o     (chunk)
    );

    assign first = three_q ? chunk[2:0] : 3'(chunk[1:0]);
    assign second = (three_q ? chunk[5:3] : 3'(chunk[3:2])) ^ {3{s == 0}};
    assign {z[s], y[s], x[s]} = {second[2], first[2], second[1], first[1], second[0], first[0]};
    assign {plus[s], minus[s]} = {1'b0, twos[s][0], ones_q[s][0], 1'b0, twos[s][1], ones_q[s][1]};
    assign coef = s == 0 ? narrow(14'(converted_i[s]) - (noise_q ? 14'd3 : 14'd0)) : converted_i[s];

    always_ff @(posedge clk_i) ones_q[s] <= x[s] ^ y[s] ^ z[s];

    always_comb begin
      if (noise_q ? !valid_q[Counted] : !chunk_valid[0]) value_o[s] = '0;
      else value_o[s] = noise_q ? 12'(noise[s]) : raw_q ? chunk : chunk[0] ? coef_t'(Q / 2 + 1) : '0;
    end

    // Outside the NTT domain, neighbours change places in the upper half (pqs_mlkem_alu).
    for (genvar n = 0; n < 4; n++) begin : g_entry
      always_ff @(posedge clk_i) begin
        if (flush) data_o[s][n%2][n/2] <= '0;
        else if (arrives && (count_q[1:0] ^ 2'(count_q[7] && !raw_q)) == 2'(n))
          data_o[s][n%2][n/2] <= coef;
      end
    end
  end

  logic unused_twin;
  assign unused_twin = ^{word_ready[1], enough[1], chunk_valid[1]};

endmodule
