// Runs through the program for one job, a line a cycle, and makes the engines' instructions.
//
// It resolves loops, spans, nonces and inbox slots, all from public values, and runs ahead of the
// engines until a queue is full. The first instruction is pushed in the second cycle of run_i.
module pqs_mlkem_dispatch
  import pqs_mlkem_pkg::*;
  import pqs_mlkem_program_pkg::*;
#(
    parameter schedule_e SCHEDULE = LateT
) (
    input  logic       clk_i,
    input  logic       run_i,
    input  jobs_t      next_job_i,  // in the cycle before run_i rises
    input  jobs_t      job_i,
    input  rank_e      rank_i,
    input  logic       full_i,
    output logic       finished_o,
    output logic       store_push_o,
    output store_op_t  store_o,
    output logic       send_push_o,
    output send_op_t   send_o,
    output logic       hash_push_o,
    output hash_op_t   hash_o,
    output logic       unpack_push_o,
    output unpack_op_t unpack_o,
    output logic       alu_push_o,
    output alu_op_t    alu_o
);

  // For constants only.
  function automatic span_t span_of(logic [4:0] place, int unsigned k, int unsigned i);
    int unsigned u = k == 4 ? 44 : 40, first, words;
    case (place)
      AllT, AllS:     {first, words} = {32'd0, 48 * k};
      RowT, RowS:     {first, words} = {48 * i, 32'd48};
      HeadT:          {first, words} = {32'd0, 48 * (k - 32'd1)};
      TailT:          {first, words} = {48 * (k - 32'd1), 32'd48};
      AllU:           {first, words} = {32'd0, u * k};
      RowU:           {first, words} = {u * i, u};
      AllV:           return cell_span(CellV, k == 4 ? 5 : 4);
      ChosenAndHashC: return cell_span(CellChosen, 2);
      MsgAndHashEk:   return cell_span(CellMsg, 2);
      HashEkAndZ:     return cell_span(CellHashEk, 2);
      default:        return cell_span(place[3:0], 1);
    endcase
    return '{place inside {AllS, RowS, AllU, RowU}, 8'(first), 8'(first + words - 1)};
  endfunction

  function automatic span_t [511:0] span_table();
    span_t [511:0] spans;
    for (int unsigned n = 0; n < 512; n++) begin
      spans[n] = span_of(5'(n / 16), n % 16 >= 8 ? 4 : n / 4 % 2 + 2, n % 4);
    end
    return spans;
  endfunction

  function automatic logic [63:0][3:0] nonce_table();
    logic [63:0][3:0] nonces = '0;
    for (int unsigned n = 0; n < 64; n++) nonces[n] = 4'(n / 16 * (n / 4 % 4 + 2) + n % 4);
    return nonces;
  endfunction

  localparam span_t [511:0] Spans = span_table();
  localparam logic [63:0][3:0] Nonces = nonce_table();
  localparam program_t Program = assemble(Listing, SCHEDULE);
  localparam logic [9:0][5:0] Entries = entries(Program);

  // Fetch.
  line_t line;
  logic [5:0] pc_q, loop_q, entry;
  logic [1:0] i_q, j_q, last_index;
  logic counts, repeats, looping_q, looping, again, ended_q;

  always_comb begin
    entry = '0;
    for (int job = 0; job < 10; job++) if (next_job_i[job]) entry |= Entries[job];
  end

  assign line       = Program[pc_q];
  assign last_index = 2'(rank_i) + 2'd1;
  assign counts     = |(line.jobs & job_i) && !ended_q;
  assign repeats    = counts && line.unpack_kind == UnpackUniform && j_q != last_index;
  assign looping    = line.opens ? counts : looping_q;
  assign again      = line.closes && looping && i_q != last_index;

  always_ff @(posedge clk_i) begin
    if (!run_i) {pc_q, loop_q, i_q, j_q, looping_q, ended_q} <= {entry, 12'd0};
    else if (!full_i && !ended_q) begin
      j_q       <= repeats ? j_q + 2'd1 : 2'd0;
      looping_q <= looping;
      ended_q   <= &pc_q;
      if (line.opens) loop_q <= pc_q;
      if (line.closes) i_q <= again ? i_q + 2'd1 : 2'd0;
      if (!repeats && !(again && line.opens)) pc_q <= again ? loop_q : pc_q + 6'd1;
    end
  end

  // Issue.
  /* verilator lint_off UNUSEDSIGNAL */
  line_t line_q;
  /* verilator lint_on UNUSEDSIGNAL */
  logic valid_q, issues, round3;
  logic [1:0] row_q, column_q;
  slot_t slot_q, k;
  span_t span;

  assign issues     = valid_q && !full_i && run_i;
  assign finished_o = ended_q && !valid_q;
  assign round3     = |(job_i & Round3);
  assign k          = slot_t'(last_index) + 1'b1;
  assign span       = Spans[{line_q.place, rank_i, row_q}];

  always_ff @(posedge clk_i) begin
    if (!run_i) {valid_q, line_q, row_q, column_q, slot_q} <= '0;
    else if (!full_i) begin
      {valid_q, line_q, row_q, column_q} <= {counts, line, i_q, j_q};
      if (valid_q && (line_q.skips || (line_q.unpack && !line_q.ahead)))
        slot_q <= slot_q + (line_q.skips ? k : slot_t'(1));
    end
  end

  assign {store_push_o, send_push_o, hash_push_o, unpack_push_o, alu_push_o} =
      {5{issues}} & {line_q.store, line_q.send, line_q.hash, line_q.unpack, line_q.alu};

  assign store_o = '{
          action: |(line_q.compares & job_i) ? StoreCompare : line_q.action,
          packs: |(line_q.packs & job_i),
          code: line_q.code,
          last: |(line_q.last & job_i),
          span: span
      };
  assign send_o = '{last: store_o.last, span: span};
  assign alu_o = '{
          kind: line_q.alu_kind,
          to_outbox: |(line_q.to_outbox & job_i),
          to_acc: |(line_q.to_acc & job_i),
          index: row_q
      };

  always_comb begin
    hash_o   = '{kind: line_q.hash_kind, more: line_q.more, argument: line_q.argument, span: span};
    unpack_o = '{kind: line_q.unpack_kind, slot: slot_q, span: span};
    if (line_q.ahead) unpack_o.slot = slot_q + slot_t'(Nonces[{2'd1, rank_i, row_q}]);
    if (line_q.hash_kind == HashGRank && round3) hash_o.kind = HashG;
    if (line_q.hash_kind == HashPrf3 && rank_i != Rank2) begin
      hash_o.kind   = HashPrf2;
      unpack_o.kind = UnpackNoise2;
    end
    if (line_q.hash_kind == HashXof)
      hash_o.argument = line_q.argument[0] ? {column_q, row_q} : {row_q, column_q};
    else if (line_q.unpack) hash_o.argument = Nonces[{line_q.argument[1:0], rank_i, row_q}];
  end

endmodule
