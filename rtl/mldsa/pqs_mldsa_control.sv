// Turns the program's steps (pqs_mldsa_program_pkg) into the four engines' instructions, for
// pqs_sequencer to queue, and decides when an attempt or the job ends.
//
// One step a cycle, unless the step's queue is full or it is a control step that has to wait. PACED
// spends two more cycles on reading and decoding each step, for a faster clock. It needs run_i
// low for two cycles between jobs, as the shell has it.
module pqs_mldsa_control
  import pqs_wipe_pkg::*;
  import pqs_job_pkg::*;
  import pqs_mldsa_pkg::*;
  import pqs_mldsa_isa_pkg::*;
  import pqs_mldsa_step_pkg::*;
  import pqs_mldsa_program_pkg::*;
#(
    parameter bit SIGN = 1'b1,
    parameter int unsigned MAX_ATTEMPTS = 821,
    parameter bit LOW_MEMORY = 1'b0,
    parameter bit EARLY_EXIT = 1'b0,
    parameter bit EXPANDER = 1'b0,
    parameter bit PACED = 1'b0,
    parameter bit RECALL = 1'b0,
    parameter logic [ProgramSteps*StepBits-1:0] PROGRAM = Program
) (
    input  logic       clk_i,
    input  logic       run_i,
    input  wipe_t      wipe_i,
    input  job_t       job_i,
    input  logic       has_context_i,
    input  logic       has_message_i,
    // The engines.
    output logic [3:0] valid_o,
    output ops_t       ops_o,
    input  logic [3:0] done_i,
    input  logic       bus_busy_i,  // the mover still holds a word
    input  logic       expanding_i, // an expander still needs the hash
    // Findings of the engines.
    input  logic       bad_key_i,
    input  logic       verified_i,
    input  logic       rejected_i,
    output logic       retry_o,     // another attempt has started
    output logic       done_o,
    output status_e    result_o
);

  localparam bit IsResident = SIGN && !LOW_MEMORY;
  localparam int unsigned Steps = SIGN ? ProgramSteps : EntryStart;
  localparam int unsigned Widths[4] = '{
      $bits(move_t), $bits(sample_t), $bits(arith_t), $bits(pack_t)
  };

  // This core's program is the steps that it has, one to a line.
  function automatic step_t step_at(int unsigned n);
    return PROGRAM[(ProgramSteps-1-n)*StepBits+:StepBits];
  endfunction

  function automatic bit has(int unsigned n);
    unique case (core_e'(step_at(n) >> StepBits - $bits(core_e)))
      Resident:   return IsResident;
      LowMemory:  return LOW_MEMORY;
      EarlyExit:  return EARLY_EXIT;
      NoExpander: return !EXPANDER;
      default:    return 1'b1;
    endcase
  endfunction

  function automatic int unsigned line_of(int unsigned start);
    int unsigned count = 0;
    for (int unsigned n = 0; n < start && n < Steps; n++) count += 32'(has(n));
    return count;
  endfunction

  localparam int unsigned Lines = line_of(Steps);
  typedef logic [$clog2(Lines+1)-1:0] pc_t;

  function automatic logic [Lines*StepBits-1:0] lines();
    logic [Lines-1:0][StepBits-1:0] kept = (Lines * StepBits)'(0);
    int unsigned at = Lines;
    for (int unsigned n = 0; n < Steps; n++) begin
      if (has(n)) begin
        at--;
        kept[at] = step_at(n);
      end
    end
    return kept;
  endfunction

  localparam pc_t EntryLine = pc_t'(line_of(EntryStart)), KeygenLine = pc_t'(line_of(KeygenStart));
  localparam pc_t SignLine = pc_t'(line_of(SignStart)), AttemptLine = pc_t'(line_of(AttemptStart));

  logic [9:0] addresses[128];
  for (genvar n = 0; n < 128; n++) begin : g_address
    localparam place_e Place = place_e'(SIGN || n / 8 < AtW1 ? n / 8 : int'(AtW1));
    assign addresses[n] = address(Place, LOW_MEMORY && Place == AtZ ? 0 : n % 8);
  end

  step_t line, now;
  options_t options;
  ops_t ops;
  logic [2:0] turn, row, column;
  logic [$clog2(MAX_ATTEMPTS+1)-1:0] failures_q;
  logic matrix_q, unused_core;

  assign options     = now.options;
  assign row         = options.pairs ? {turn[1:0], options.high} : turn;
  assign unused_core = ^now.core;

  // Whether the step applies.
  logic full_keygen, own_slot, applies;

  assign full_keygen = job_i.keygen && !job_i.form.seed;
  assign own_slot    = IsResident && row < OwnSlots;

  always_comb begin
    unique case (now.condition)
      IfKeygen:      applies = job_i.keygen;
      IfFullKeygen:  applies = full_keygen;
      IfHedged:      applies = job_i.sign && !job_i.dilithium;
      IfGivenKey:    applies = job_i.sign && !job_i.form.seed;
      IfMu:          applies = job_i.form.mu;
      UnlessMu:      applies = !job_i.form.mu;
      IfPrefix:      applies = !job_i.form.mu && !job_i.form.internal && !job_i.dilithium;
      UnlessMatrix:  applies = !matrix_q;
      IfFirstRow:    applies = turn == '0;
      IfOwnSlot:     applies = own_slot;
      UnlessOwnSlot: applies = !own_slot;
      default:       applies = 1'b1;
    endcase
    if (options.high && options.columns && row > last_column(job_i.level)) applies = 1'b0;
  end

  // What the step does to the sequencer and to the job.
  typedef struct packed {
    logic [3:0] wanted;
    logic [2:0] last_turn;
    logic       across;
    logic       waits;
    logic       skips;
    logic       retries;
    logic       ends_matrix;
    logic       stops;
    logic       fails;
  } effect_t;

  effect_t decoded, effect;
  control_e action;
  logic [3:0] empty;
  logic controls, tests, hopeless, goes, jumps, last_turn, unused_finished, unused_empty;

  assign action       = control_e'(now.op[2:0]);
  assign controls     = applies && now.unit == Control;
  assign tests        = SIGN && controls && action == Test;
  assign hopeless     = bad_key_i || (rejected_i &&
                                      failures_q == $bits(failures_q)'(MAX_ATTEMPTS - 1));
  assign unused_empty = empty[Samples] ^ empty[Computes];

  always_comb begin
    decoded.wanted = {4{applies}} &
        {now.unit == Packer, now.unit == Arith, now.unit == Sampler, now.unit == Mover};
    decoded.last_turn =
        (options.rows ? last_row(job_i.level) : last_column(job_i.level)) >> options.pairs;
    decoded.across = options.across && applies;
    decoded.skips = SIGN && controls && action == SkipKeygen;
    decoded.retries = tests && rejected_i;
    decoded.ends_matrix = controls && action == EndMatrix;
    decoded.stops = controls && action == Stop && empty[Moves] && !bus_busy_i;
    decoded.fails = tests && empty[Packs] && hopeless;
    decoded.waits = (controls && action == Stop) || (tests && (!empty[Packs] || hopeless)) ||
                    (decoded.ends_matrix && expanding_i);
  end

  if (PACED) begin : g_paced
    localparam effect_t Pause = '{waits: 1'b1, default: '0};
    logic started_q;  // the first cycle may be spent on getting to the job's entry
    logic read_q;     // `now` is the sequencer's line

    always_ff @(posedge clk_i) begin
      started_q <= run_i;
      read_q    <= run_i && started_q && !goes;
      now       <= line;
      effect    <= run_i && read_q && !goes ? decoded : Pause;
    end
  end else begin : g_at_once
    assign {now, effect} = {line, decoded};
  end

  assign jumps  = effect.skips || effect.retries;
  assign done_o = effect.stops || effect.fails;

  always_comb begin
    if (effect.fails) result_o = bad_key_i ? StatusBadPrivateKey : StatusGaveUp;
    else if (job_i.keygen || job_i.sign) result_o = StatusOk;
    else result_o = verified_i ? StatusAccept : StatusReject;
  end

  // A retry also ends the loop that it stands in.
  pqs_sequencer #(
      .WIDTH     (StepBits),
      .LINES     (Lines),
      .PROGRAM   (lines()),
      .INDEX_BITS(3),
      .ENGINES   (4),
      .WIDTHS    (Widths),
      .DEPTH     (32)
  ) u_sequencer (
      .*,
      .entry_i       (job_i.keygen ? KeygenLine : job_i.sign ? EntryLine : '0),
      .line_o        (line),
      .steps_o       (goes),
      .wanted_i      (effect.wanted),
      .instructions_i(ops),
      .waits_i       (effect.waits),
      .jumps_i       (jumps),
      .target_i      (effect.skips ? SignLine : AttemptLine),
      .in_loop_i     ((options.rows || options.columns) && !effect.retries),
      .closes_i      (options.again || effect.retries),
      .across_i      (effect.across),
      .last_row_i    (effect.last_turn),
      .last_column_i (last_column(job_i.level)),
      .row_o         (turn),
      .column_o      (column),
      .last_turn_o   (last_turn),
      .heads_o       (ops_o),
      .empty_o       (empty),
      .finished_o    (unused_finished)
  );

  always_ff @(posedge clk_i) begin
    if (!run_i) {failures_q, matrix_q, retry_o} <= '0;
    else begin
      retry_o <= goes && effect.retries;
      if (IsResident && effect.ends_matrix) matrix_q <= 1'b1;
      if (retry_o) failures_q <= failures_q + 1'b1;
    end
  end

  // The instructions.
  logic [2:0] index;
  logic [9:0] addr;
  logic recalls, recalled, from_stored_key, to_port, syncs, packet_goes_on, loads;
  source_e source;
  size_e size;
  arith_e arith_op;
  vector_e dst;

  assign index           = options.across ? column : row;
  assign addr            = addresses[{now.place, row}];
  assign size            = size_e'(now.op);
  assign arith_op        = arith_e'(now.op[2:0]);
  assign loads           = arith_op == Load;
  assign dst             = vector_e'(now.operand[7:4]);
  assign recalls         = RECALL && job_i.form.seed && !job_i.keygen && !job_i.sign;
  assign recalled        = recalls && size inside {Size32, Size64, SizeT1};
  assign from_stored_key = recalled || (options.key_source && (LOW_MEMORY || job_i.form.seed));
  assign source          = from_stored_key ? FromRam : source_e'(now.operand[4:3]);
  assign syncs           = options.sync || (options.sync_last && last_turn);
  assign to_port         = options.signature || (options.public_key && job_i.keygen) ||
                           (options.private_key && full_keygen);

  always_comb begin
    if (source != FromInput) packet_goes_on = options.public_key && full_keygen;
    else if (size == SizeMessage || now.condition == IfMu) packet_goes_on = 1'b0;
    else if (size == SizeContext) packet_goes_on = has_message_i;
    else packet_goes_on = has_context_i || has_message_i || (job_i.form.mu && !recalls);
  end

  assign ops.move = '{
          source: source,
          size: size,
          addr: addr,
          expand: expand_e'(now.operand[2:0]),
          row: row,
          to_ram: options.to_ram,
          to_hash: options.to_hash,
          to_sampler: options.to_sampler,
          to_port: to_port,
          compare: options.compare,
          awaits: syncs,
          ends_hash: options.ends_hash && last_turn,
          ends_packet: options.ends_packet && last_turn && !packet_goes_on
      };

  assign ops.sample = '{op: sample_e'(now.op), high: options.high, entry: {column, row}};

  assign ops.arith = '{
          op: arith_op,
          src: slot(vector_e'(now.operand[3:0]), index, !IsResident),
          dst: slot(dst, row, !IsResident),
          part: !options.pairs || arith_op != Finish ? Whole : options.high ? HighPart : LowPart,
          add: options.add || column != '0,
          show: options.show,
          fetch: '{
              ball: loads && dst == CHat,
              matrix: arith_op == Mac,
              fresh: loads ? !(IsResident && options.kept) : arith_op == Mac && !matrix_q,
              frees: !options.keep,
              entry: {column, row}
          }
      };

  assign ops.pack = '{op: pack_e'(now.op), addr: addr, row: row, to_port: to_port, posts: syncs};

endmodule
