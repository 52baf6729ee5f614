// Stands before pqs_mldsa_packer, and turns polynomials in arithmetic shares into what may be known of
// them, a coefficient a cycle. The packer gets that through a third outbox, and so holds no secret.
//
// With m values of HighBits, and r = 2 gamma2 r1 + r0, the product m r is q r1 + (m r0 - r1). So r1 is
// m r / q, rounded, and r0 is in range exactly if m r mod q is. Each share is scaled alone, and
// pqs_mask_converter adds the remainders: its carry completes r1, and its corrected sum is the value,
// or is negative if the value is in range.
//
// The verdicts on all of r0 and z become one bit, which is joined after the last polynomial of z. No
// whole coefficient is joined between w1 and a verdict that accepts.
module pqs_mldsa_mask_packer
  import pqs_wipe_pkg::*;
  import pqs_mask_convert_pkg::*;
  import pqs_mldsa_pkg::*;
  import pqs_mldsa_isa_pkg::*;
  import pqs_mldsa_mask_pkg::*;
(
    input  logic             clk_i,
    input  logic             clear_i,
    input  wipe_t            wipe_i,
    input  pack_masks_t      masks_i,
    input  level_e           level_i,
    input  logic             valid_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  pack_t            pack_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic             alone_o,  // pack_i is not for the packer
    output logic             pop_o,    // and has ended
    input  logic             popped_i, // by either
    // The shares' outboxes.
    input  logic             filled_i,
    output logic             release_o,
    output logic             re_o,
    output logic [6:0]       index_o,
    input  coef_t [1:0][1:0] word_i,   // by share and lane
    // The converter.
    output logic [1:0][23:0] addends_o,
    output logic [23:0]      if_negative_o,
    output logic [23:0]      otherwise_o,
    input  logic [1:0]       negative_i,  // the sum
    input  logic [1:0][23:0] corrected_i,
    // The packer's outbox.
    output logic             we_o,
    output coef_t [1:0]      word_o,
    // The words of s1 or s2, in Boolean shares.
    output logic             out_valid_o,
    input  logic             out_ready_i,
    output logic [1:0][63:0] out_data_o,
    output logic [9:0]       out_addr_o,
    output logic             rejected_o,
    input  logic             retry_i
);

  // Stages after the outboxes' read.
  localparam int unsigned Operand = 6, Summed = Operand + SumLatency, Rounded = Summed + 13;
  localparam int unsigned Corrected = Operand + corrected_latency(23), Judged = Corrected + 3;

  typedef enum logic [2:0] {
    Nothing,
    Join,
    HighBits,
    Encode,
    CheckR,
    CheckZ
  } task_e;

  function automatic int unsigned factor(task_e kind, level_e level);
    return kind inside {HighBits, CheckR} ? (Q - 1) / (2 * gamma2(level)) : 1;
  endfunction

  // A value is in range if it is under this in size.
  function automatic int unsigned bound(task_e kind, level_e level);
    return (kind == CheckR ? gamma2(level) : gamma1(level)) - tau(level) * eta(level);
  endfunction

  function automatic int unsigned offset(task_e kind, level_e level);
    unique case (kind)
      HighBits:       return (Q - 1) / 2;
      Encode:         return 15 - eta(level);  // which leaves the field, inverted
      CheckR, CheckZ: return factor(kind, level) * bound(kind, level) - 1;
      default:        return 0;
    endcase
  endfunction

  function automatic int unsigned width(task_e kind, level_e level);
    return kind inside {CheckR, CheckZ} ? factor(kind, level) * (2 * bound(kind, level) - 1) : 0;
  endfunction

  logic [70:0] constants[32];

  for (genvar n = 0; n < 32; n++) begin : g_constants
    localparam task_e Kind = task_e'(n / 4);
    localparam level_e Level = level_e'(n % 4);
    localparam int unsigned Offset = offset(Kind, Level), Width = width(Kind, Level);
    assign constants[n] = {23'(Offset), 24'(Q - Width), 24'(-Width)};
  end

  task_e asked, task_q;
  coef_t offset_q;
  logic [Judged+2:1] valid_q;
  logic [9:0] count_q;
  logic [5:0] modulus;
  logic flush, two_q, decides_q, scales_q, checks_q, level44_q, eta4_q, lane_q, ended_q, queue_empty;

  always_comb begin
    unique case (pack_i.op)
      PackT0, MakeHints: asked = Join;
      PackW1:            asked = HighBits;
      PackEta:           asked = Encode;
      CheckLow:          asked = CheckR;
      PackZ:             asked = pack_i.to_port ? Join : CheckZ;
      default:           asked = Nothing;
    endcase
  end

  assign alone_o   = asked inside {Encode, CheckR, CheckZ};
  assign flush     = clear_i || popped_i;
  assign re_o      = task_q != Nothing && !(two_q ? count_q[9] : count_q[8]) && filled_i;
  assign index_o   = count_q[7:1];
  assign release_o = re_o && &count_q[7:0];
  assign modulus   = level44_q ? 6'd44 : 6'd16;

  always_ff @(posedge clk_i) begin
    {offset_q, if_negative_o, otherwise_o} <= constants[{task_q, level_i}];
    {scales_q, checks_q} <= {task_q inside {HighBits, CheckR}, task_q inside {CheckR, CheckZ}};
    {level44_q, eta4_q} <= {level_i == Level44, eta(level_i) == 4};
    if (flush) begin
      task_q <= Nothing;
      {valid_q, count_q, two_q, decides_q, lane_q, ended_q, pop_o} <= '0;
    end else begin
      if (valid_i) task_q <= asked;
      two_q     <= pack_i.op == MakeHints;
      decides_q <= task_q == CheckZ && pack_i.row == last_column(level_i);
      valid_q   <= {valid_q[Judged+1:1], re_o};
      count_q   <= count_q + 10'(re_o);
      lane_q    <= count_q[0];
      ended_q   <= ended_q || valid_q[Judged+2-:2] == 2'b10;
      pop_o     <= alone_o && ended_q && queue_empty;
    end
  end

  // r1 is the sum of the two quotients and the carry, modulo m. The carry comes in at an extra low bit.
  logic [1:0][SumLatency-1:0][6:0] highs_q;
  logic [1:0][7:0] unused_sum;
  logic [1:0][6:0] doubled;
  logic [1:0] in_range_q, passed;

  pqs_mask_add_mod #(8) u_high (
      .clk_i,
      .a_i          ({highs_q[1][SumLatency-1], negative_i[1], 7'd0, !negative_i[0]}),
      .b_i          ({highs_q[0][SumLatency-1], 1'b1}),
      .if_negative_i({modulus, 1'b0}),
      .otherwise_i  ('0),
      .random_i     (masks_i.high),
      .sum_o        (unused_sum),
      .z_o          (doubled)
  );

  pqs_mask_all u_all (
      .clk_i,
      .clear_i (clear_i || task_q == HighBits),
      .a_i     (in_range_q),
      .random_i(masks_i.all),
      .z_o     (passed)
  );

  // What is joined.
  coef_t whole, middles[128];
  logic [5:0] w1;
  logic shows_w1, shows_whole, judges, accepted, judged_q, undecided_q, shown_q, odd_q, unused_bits;

  assign shows_w1    = task_q == HighBits && valid_q[Rounded];
  assign shows_whole = task_q == Join && valid_q[Corrected];
  assign judges      = decides_q && valid_q[Judged-:2] == 2'b10;
  assign unused_bits = doubled[1][0] ^ doubled[0][0];

  pqs_mask_reveal #(6) u_w1 (clk_i, shows_w1, {doubled[1][6:1], doubled[0][6:1]}, w1);
  pqs_mask_reveal u_verdict (clk_i, judges, passed, accepted);

  pqs_mask_reveal #(23) u_whole (
      .clk_i,
      .valid_i(shows_whole && !undecided_q),
      .a_i    ({corrected_i[1][22:0], corrected_i[0][22:0]}),
      .value_o(whole)
  );

  // For w1 the packer gets a number with those high bits.
  for (genvar n = 0; n < 128; n++) begin : g_middle
    assign middles[n] = n < 64 ? 23'(n % 16 * 2 * gamma2(Level87)) : 23'(n % 64 * 2 * gamma2(Level44));
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) {judged_q, undecided_q, rejected_o, shown_q, odd_q, we_o, word_o} <= '0;
    else begin
      judged_q    <= judges;
      undecided_q <= task_q == HighBits || (undecided_q && !accepted);
      rejected_o  <= !retry_i && (rejected_o || (judged_q && !accepted));
      shown_q     <= shows_w1 || shows_whole;
      odd_q       <= odd_q ^ shown_q;
      we_o        <= odd_q && shown_q;
      word_o      <= {whole | middles[{level44_q, w1}], word_o[1]};
    end
  end

  /* verilator lint_off UNUSEDSIGNAL */
  logic [1:0] queued, empty;
  /* verilator lint_on UNUSEDSIGNAL */
  logic encodes_q;

  assign {out_valid_o, queue_empty} = {queued[0], empty[0]};

  always_ff @(posedge clk_i) begin
    encodes_q <= !clear_i && task_q == Encode && valid_q[Corrected];
    if (task_q == Nothing) out_addr_o <= pack_i.addr;
    else if (out_valid_o && out_ready_i) out_addr_o <= out_addr_o + 10'd1;
  end

  for (genvar s = 0; s < 2; s++) begin : g_share
    coef_t coef_q, low;
    logic [63:0] joined;
    logic [8:0] unused_flags;
    logic [5:0] high;
    logic [3:0] field_q;
    logic joined_valid;

    pqs_mldsa_mask_scale u_scale (
        .clk_i,
        .scales_i (scales_q),
        .level44_i(level44_q),
        .offset_i (s == 0 ? offset_q : '0),
        .share_i  (coef_q),
        .high_o   (high),
        .low_o    (low)
    );

    assign addends_o[s] = 24'(low) - 24'(s == 0 ? Q : 0);

    // Share 0 takes m away beforehand. Its offset can make its quotient m, which counts as 0.
    always_ff @(posedge clk_i) begin
      coef_q <= valid_q[1] ? word_i[s][lane_q] : '0;
      highs_q[s] <= {
        highs_q[s][SumLatency-2:0], s == 1 ? 7'(high) : (high == modulus ? '0 : 7'(high)) - 7'(modulus)
      };
      in_range_q[s] <= checks_q && valid_q[Corrected] ? corrected_i[s][23] : s == 0;
      field_q <= task_q == Encode && valid_q[Corrected] ? corrected_i[s][3:0] ^ {4{s == 0}} : '0;
    end

    pqs_joiner #(
        .UNIT(1),
        .BITS(4)
    ) u_joiner (
        .clk_i,
        .clear_i,
        .in_valid_i (encodes_q),
        .in_ready_o (unused_flags[0]),
        .in_data_i  (field_q),
        .in_count_i (eta4_q ? 7'd4 : 7'd3),
        .in_last_i  (1'b0),
        .out_valid_o(joined_valid),
        .out_ready_i(1'b1),
        .out_data_o (joined),
        .out_last_o (unused_flags[1]),
        .out_count_o(unused_flags[7:2])
    );

    // The converter cannot stand still, so this has room for a whole polynomial.
    pqs_wiped_queue #(
        .WIDTH(64),
        .DEPTH(16)
    ) u_queue (
        .clk_i,
        .run_i  (!clear_i),
        .wipe_i,
        .push_i (joined_valid),
        .data_i (joined),
        .full_o (unused_flags[8]),
        .valid_o(queued[s]),
        .data_o (out_data_o[s]),
        .pop_i  (out_ready_i),
        .empty_o(empty[s])
    );
  end

endmodule
