// The arithmetic engine's sequencer: turns an instruction into one step a cycle for all lanes.
//
// With R = 128 / LANES, a transform is 7 layers of R steps (the even coefficients, then the odd),
// an addition R steps, and a row of base multiplications R (3k + 1) + 1. Layers go back and forth
// between the result's place and TMP. A result can be read Latency cycles after its step. The other
// parity hides that between layers and nearly so between instructions; `pause` makes up the rest.
//
// A step waits while its inbox slot is empty or the outbox is in use, but a transform starts once
// its first rows are in. Where the latency allows, the last layer of an inverse that goes to the
// outbox takes even and odd in turn, so that packing starts at once. Outputs are combinational.
module pqs_mlkem_steps
  import pqs_mlkem_pkg::*;
#(
    parameter int unsigned LANES = 2,
    localparam int unsigned RowBits = $clog2(128 / LANES)
) (
    input  logic                  clk_i,
    input  logic                  clear_i,
    input  rank_e                 rank_i,
    input  logic                  op_valid_i,
    input  alu_op_t               op_i,
    output logic                  op_done_o,
    input  logic [InboxSlots-1:0] inbox_full_i,
    input  slot_t                 filling_slot_i,
    input  logic [RowBits-1:0]    filled_rows_i,
    input  logic                  outbox_free_i,
    output logic                  go_o,           // the rest describes a step only with this
    output lane_step_t            step_o,
    output logic [2:0]            layer_o,        // of the forward transform
    output logic [RowBits-1:0]    count_o,
    output logic                  twist_o,
    output logic                  read_inbox_o,
    output slot_t                 slot_o,
    output logic                  free_slot_o,
    output logic                  read_work_o,
    output logic [2:0]            source_o,
    output logic                  write_work_o,
    output logic [2:0]            target_o,
    output logic                  write_outbox_o
);

  localparam int Latency = 9, Half = 64 / LANES;
  localparam int LayerPause = Latency > 3 * Half / 2 ? Latency - 3 * Half / 2 : 0;
  localparam int OpPause = Latency > Half ? Latency - Half : 0;
  localparam logic [2:0] Acc = 3'd4, Tmp = 3'd5;

  typedef enum logic [1:0] {
    Twist,
    Odd,
    Even,
    Sum
  } phase_e;

  phase_e phase_q;
  logic [2:0] pass_q, pause_q;
  logic [1:0] term_q;
  logic begun_q;  // a base multiplication is past its first step, which only fetches addends
  slot_t head_q;

  logic ntt, mac, intt, add, first_term, last_term, last_pass, last_count, writes;
  logic [2:0] place;

  assign {ntt, mac, intt, add} = {op_i.kind == AluNtt, op_i.kind == AluMac,
                                  op_i.kind == AluIntt, op_i.kind == AluAdd};
  assign first_term = term_q == '0;
  assign last_term  = term_q == 2'(rank_i) + 2'd1;
  assign last_pass  = mac || add || pass_q == 3'd6;
  assign last_count = &count_o;
  assign twist_o    = mac && phase_q == Twist;
  assign writes     = !mac || (twist_o && begun_q);
  assign place      = op_i.to_acc ? Acc : {1'b0, op_i.index};

  assign layer_o        = intt ? 3'd6 - pass_q : pass_q;
  assign read_inbox_o   = mac ? !twist_o : ntt ? pass_q == '0 : last_pass;
  assign slot_o         = head_q + slot_t'(term_q);
  assign free_slot_o    = read_inbox_o && last_count && (!mac || phase_q == Sum);
  assign read_work_o    = mac ? !twist_o || op_i.to_outbox : !(ntt && pass_q == '0);
  assign write_outbox_o = writes && last_pass && op_i.to_outbox;
  assign write_work_o   = writes && (ntt || !write_outbox_o);

  always_comb begin
    unique case (op_i.kind)
      AluNtt:  {source_o, target_o} = pass_q[0] ? {place, Tmp} : {Tmp, place};
      AluMac:  {source_o, target_o} = {twist_o ? Acc : {1'b0, term_q}, Acc};
      AluIntt: {source_o, target_o} = pass_q[0] ? {Tmp, Acc} : {Acc, Tmp};
      default: {source_o, target_o} = {Tmp, Tmp};
    endcase
  end

  // Step j of a transform reads rows j and j + Half. early_q says that the step after it could too.
  logic early_q, has_input, alternates;
  logic [RowBits-1:0] in_turn;

  always_ff @(posedge clk_i) begin
    early_q <= !clear_i && filling_slot_i == head_q &&
        32'(filled_rows_i) > 32'({1'b1, count_o[RowBits-2:0]}) + 1;
  end

  assign has_input = inbox_full_i[slot_o] || (ntt && early_q);
  assign alternates = OpPause == 0 && intt && write_outbox_o;
  assign in_turn = {!count_o[RowBits-1], count_o[RowBits-2:0] + (RowBits - 1)'(count_o[RowBits-1])};

  assign go_o = op_valid_i && pause_q == '0 && (!read_inbox_o || has_input) &&
      (!write_outbox_o || outbox_free_i);
  assign op_done_o = go_o && (mac ? writes && count_o == '0 : last_pass && last_count);

  always_comb begin
    step_o = '0;
    if (!mac) begin
      step_o.from_inbox = ntt && read_inbox_o;
      step_o.add_inbox  = !ntt && read_inbox_o;
      {step_o.use_u, step_o.minus_v, step_o.mean} = {3{intt}};
      {step_o.use_v, step_o.use_even, step_o.use_twiddle, step_o.pass_u} = '1;
      {step_o.advance, step_o.x_load, step_o.y_load} = '1;
      {step_o.x_product, step_o.y_side, step_o.y_addend} = {ntt, ntt, !ntt};
    end else begin
      step_o.x_product = 1'b1;
      unique case (phase_q)
        Odd: begin
          {step_o.use_u, step_o.use_odd, step_o.minus_odd, step_o.x_load, step_o.y_load} = '1;
          {step_o.x_sums, step_o.y_sums, step_o.save} = {!first_term, !first_term, last_term};
        end
        Even: begin
          {step_o.use_v, step_o.minus_v, step_o.use_even, step_o.x_load, step_o.y_load} = '1;
          {step_o.x_sums, step_o.y_sums, step_o.y_addend} = {1'b1, !first_term, first_term};
        end
        Sum: begin
          {step_o.use_u, step_o.use_v, step_o.use_even, step_o.use_odd} = '1;
          {step_o.x_load, step_o.x_sums} = '1;
        end
        default: begin
          {step_o.use_saved, step_o.use_even, step_o.use_twiddle, step_o.advance} = '1;
          {step_o.y_load, step_o.y_sums} = '1;
          {step_o.pass_u, step_o.add_v} = {2{op_i.to_outbox}};
        end
      endcase
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i || op_done_o) begin
      phase_q <= Twist;
      pass_q  <= '0;
      term_q  <= '0;
      count_o <= '0;
      begun_q <= 1'b0;
    end else if (go_o && !mac) begin
      count_o <= alternates ? in_turn : count_o + 1'b1;
      if (last_count) pass_q <= pass_q + 3'd1;
    end else if (go_o) begin
      begun_q <= 1'b1;
      term_q  <= twist_o || last_term ? '0 : term_q + 2'd1;
      if (twist_o || last_term) phase_q <= phase_e'(phase_q + 2'd1);
      if (phase_q == Sum && last_term) count_o <= count_o + 1'b1;
    end

    if (clear_i) head_q <= '0;
    else if (go_o && free_slot_o && (!mac || last_term)) head_q <= slot_o + 1'b1;

    // With k = 2 the twist would come five steps after the sum that it needs, one too few.
    if (clear_i) pause_q <= '0;
    else if (op_done_o) pause_q <= 3'(OpPause);
    else if (go_o && !mac && last_count) pause_q <= 3'(LayerPause);
    else if (go_o && phase_q == Sum && last_term && rank_i == Rank2) pause_q <= 3'd1;
    else if (pause_q != '0) pause_q <= pause_q - 3'd1;
  end

endmodule
