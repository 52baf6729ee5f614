// The arithmetic engine's sequencer: turns an instruction into one step a cycle for all lanes.
//
// With R = 128 / LANES, a transform is 7 layers of R steps (the even coefficients, then the odd),
// an addition R steps, and a row of base multiplications R (3k + 1) + 1. Layers go back and forth
// between the result's place and TMP. A result can be read LATENCY cycles after its step. The other
// parity hides that between layers and nearly so between instructions; a pause makes up the rest.
//
// A step waits while its rows of the inbox are missing or the outbox is in use. Where the latency
// allows, the last layer of an inverse that goes to the outbox takes even and odd in turn, so that
// packing starts at once. Outputs are combinational.
//
// An inverse and an addition read the inbox LATE cycles after their step. A forward transform must
// not follow them within that time.
//
// Interleaving a polynomial's two parities, and not two polynomials, needs no second operand in
// RAM.
module pqs_mlkem_steps
  import pqs_mlkem_pkg::*;
#(
    parameter int unsigned LANES = 2,
    parameter int LATENCY = 8,  // at most 3 R / 2
    parameter int LATE = 4,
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
    output logic                  read_inbox_o,   // late, if step_o.adds
    output slot_t                 slot_o,
    output logic                  free_slot_o,
    output logic                  read_work_o,
    output logic                  exchange_o,     // u is the even coefficient, and not the odd
    output logic [2:0]            source_o,
    output logic                  write_work_o,
    output logic [2:0]            target_o,
    output logic                  write_outbox_o
);

  localparam int Half = 64 / LANES, OpPause = LATENCY > Half ? LATENCY - Half : 0;
  localparam logic [2:0] Acc = 3'd4, Tmp = 3'd5;

  typedef enum logic [1:0] {
    Twist,
    Odd,
    Even,
    Sum
  } phase_e;

  phase_e phase_q;
  logic [6:0] pass_q;   // one-hot
  logic [2:0] pass;
  logic [2:0] pause_q;  // a low bit for each cycle
  logic [1:0] term_q, last_index;
  logic begun_q;  // a base multiplication is past its first step, which only fetches addends
  logic last_count_q;
  slot_t head_q, tail;

  logic ntt, mac, intt, add, odd, first_term, last_term, last_pass, writes, advances;
  logic [2:0] place;

  always_comb begin
    pass = '0;
    for (int i = 0; i < 7; i++) if (pass_q[i]) pass |= 3'(i);
  end

  assign {ntt, mac, intt, add} = {op_i.kind == AluNtt, op_i.kind == AluMac,
                                  op_i.kind == AluIntt, op_i.kind == AluAdd};
  assign odd        = count_o[RowBits-1];
  assign last_index = 2'(rank_i) + 2'd1;
  assign first_term = term_q == '0;
  assign last_term  = term_q == last_index;
  assign last_pass  = mac || add || pass_q[6];
  assign twist_o    = mac && phase_q == Twist;
  assign writes     = !mac || (twist_o && begun_q);
  assign place      = op_i.to_acc ? Acc : {1'b0, op_i.index};

  assign layer_o        = intt ? 3'd6 - pass : pass;
  assign read_inbox_o   = mac ? !twist_o : ntt ? pass_q[0] : last_pass;
  assign slot_o         = head_q + slot_t'(term_q);
  assign free_slot_o    = read_inbox_o && last_count_q && (!mac || phase_q == Sum);
  assign read_work_o    = mac ? !twist_o || op_i.to_outbox : !(ntt && pass_q[0]);
  assign exchange_o     = phase_q == Even;
  assign write_outbox_o = writes && last_pass && op_i.to_outbox;
  assign write_work_o   = writes && (ntt || !write_outbox_o);

  always_comb begin
    unique case (op_i.kind)
      AluNtt:  {source_o, target_o} = pass[0] ? {place, Tmp} : {Tmp, place};
      AluMac:  {source_o, target_o} = {twist_o ? Acc : {1'b0, term_q}, Acc};
      AluIntt: {source_o, target_o} = pass[0] ? {Tmp, Acc} : {Acc, Tmp};
      default: {source_o, target_o} = {Tmp, Tmp};
    endcase
  end

  // Whether the inbox has what this step or the next could need: rows j and j + Half of the head
  // slot, or row j of k slots, which fill in order.
  logic has_pair_q, has_row_q;

  function automatic logic has(slot_t slot, logic [RowBits-1:0] row);
    return inbox_full_i[slot] || (filling_slot_i == slot && filled_rows_i > row &&
                                  filled_rows_i != row + 1'b1);
  endfunction

  assign tail     = head_q + slot_t'(last_index);
  assign advances = go_o && free_slot_o && (!mac || last_term);

  always_ff @(posedge clk_i) begin
    has_pair_q <= !clear_i && !advances && has(head_q, {1'b1, count_o[RowBits-2:0]});
    has_row_q  <= !clear_i && !advances && has(tail, count_o);
  end

  assign go_o = op_valid_i && !(pause_q[0] && (mac || intt)) &&
      (!read_inbox_o || (mac ? has_row_q : has_pair_q)) && (!write_outbox_o || outbox_free_i);
  assign op_done_o = go_o && (mac ? writes && count_o == '0 : last_pass && last_count_q);

  always_comb begin
    step_o = '0;
    step_o.choose.use_u  = 1'b1;
    step_o.sum.x_product = ntt || mac;
    if (!mac) begin
      {step_o.choose.use_v, step_o.choose.use_even, step_o.choose.use_twiddle} = '1;
      {step_o.sum.x_load, step_o.sum.y_load} = '1;
      step_o.combine.left = intt ? LeftMinusU : LeftAlone;
      step_o.combine.mean = intt;
      step_o.adds         = !ntt && last_pass;
      step_o.passes       = 1'b1;
      // The inbox gives x's addend in bank 0 for the even coefficients, and in bank 1 for the odd.
      step_o.sum.x_second = step_o.adds && odd;
      step_o.sum.y_base   = ntt ? BaseSide : step_o.adds && !odd ? BaseSecond : BaseFirst;
      // The first layer has one twiddle factor, so v can stay on the inbox's side of the product.
      if (ntt && pass_q[0]) begin
        {step_o.choose.from_inbox, step_o.combine.plus_zeta} = '1;
        {step_o.choose.use_v, step_o.choose.use_twiddle} = '0;
        {step_o.choose.use_even, step_o.choose.use_odd} = {odd, !odd};
      end
    end else begin
      {step_o.sum.x_load, step_o.sum.y_load} = {phase_q != Twist, phase_q != Sum};
      step_o.combine.left = LeftMinusU;
      step_o.sum.x_sums   = 1'b1;
      step_o.sum.y_base   = BaseOwn;
      unique case (phase_q)
        Odd: begin
          step_o.choose.use_odd = 1'b1;
          step_o.sum.save       = last_term;
          step_o.sum.x_sums     = !first_term;
          if (first_term) step_o.sum.y_base = BaseFirst;
        end
        Even: begin
          step_o.choose.use_even = 1'b1;
          if (first_term) step_o.sum.y_base = op_i.to_outbox ? BaseSecond : BaseFirst;
        end
        Sum: begin
          {step_o.choose.use_v, step_o.choose.use_even, step_o.choose.use_odd} = '1;
          step_o.combine.left = LeftPlusU;
        end
        default: begin
          {step_o.choose.use_even, step_o.choose.use_twiddle, step_o.passes} = '1;
          {step_o.choose.use_u, step_o.choose.fetches} = {2{op_i.to_outbox}};
          step_o.combine.left = LeftMinusSaved;
        end
      endcase
    end
  end

  logic [RowBits-1:0] in_turn;
  logic alternates, row_ends;

  assign alternates = OpPause == 0 && intt && pass_q[6] && op_i.to_outbox;
  assign in_turn = {!odd, count_o[RowBits-2:0] + (RowBits - 1)'(odd)};
  assign row_ends = phase_q == Sum && last_term;

  always_ff @(posedge clk_i) begin
    if (clear_i || op_done_o) begin
      phase_q <= Twist;
      pass_q  <= 7'd1;
      {term_q, count_o, last_count_q, begun_q} <= '0;
    end else if (go_o) begin
      if (!mac || row_ends) begin
        count_o      <= alternates ? in_turn : count_o + 1'b1;
        last_count_q <= count_o == (alternates ? '1 >> 1 : ~RowBits'(1));
      end
      if (!mac && last_count_q) pass_q <= pass_q << 1;
      if (mac) begin
        begun_q <= 1'b1;
        term_q  <= twist_o || last_term ? '0 : term_q + 2'd1;
        if (twist_o || last_term) phase_q <= phase_e'(phase_q + 2'd1);
      end
    end

    if (clear_i) head_q <= '0;
    else if (advances) head_q <= slot_o + 1'b1;

    // With k = 2, the twist would fetch the next addend a cycle before the last one is used.
    if (clear_i) pause_q <= '0;
    else if (op_done_o) pause_q <= intt || add ? ~(3'b111 << LATE - 1) : ~(3'b111 << OpPause);
    else if (go_o && row_ends && op_i.to_outbox && rank_i == Rank2) pause_q <= 3'd1;
    else pause_q <= pause_q >> 1;
  end

endmodule
