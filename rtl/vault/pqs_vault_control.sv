// Carries a job through pqs_vault_program_pkg: two cycles to pass a line, and three a word. The rest
// of a packet moves as fast as the mover can.
//
// Any two state codes differ in three bits, and no output is high in a state that has no name.
// Every other register has a shadow. So a flip raises fault_o at once, and alarm_i stops what it may
// have caused a cycle later, which is before a word or a status could reach the shell.
module pqs_vault_control
  import pqs_vault_pkg::*;
  import pqs_vault_program_pkg::*;
(
    input  logic       clk_i,
    input  logic       rst_ni,
    input  logic       clear_i,  // a wipe starts
    // The shell.
    input  logic       start_i,
    input  logic       run_i,
    output logic       done_o,
    output result_t    result_o,
    // The command.
    output logic       learns_o,
    input  result_t    refusal_i,
    input  traits_t    traits_i,
    input  tag_t       set_i,
    output logic       begins_o,   // the job is allowed
    output logic       commits_o,  // and has succeeded
    // The mover.
    output step_t      step_o,
    output logic [9:0] index_o,
    output logic       final_o,  // the string's last word
    output logic       reads_o,
    output logic       sends_o,
    input  logic       sent_i,
    input  logic       sent_last_i,
    output logic       delivers_o,
    input  logic       delivered_i,
    input  logic       holding_i,  // a word from the kernel waits
    output logic       settles_o,  // the run is over, and all its output has gone
    output logic       closes_o,
    input  logic       open_i,     // the output packet has begun
    // The run.
    output logic       launches_o,
    input  logic       running_i,
    input  result_t    outcome_i,
    input  logic       agreed_i,
    // The alarm.
    output logic       fault_o,
    output logic       wrong_o,  // a run has not ended as it must
    input  logic       alarm_i,
    input  logic       by_test_i
);

  typedef enum logic [6:0] {
    Idle    = 7'b0001011,
    Decode  = 7'b0010110,  // the kernels are shown the command
    Learn   = 7'b0011101,
    Judge   = 7'b0100111,
    Fetch   = 7'b0101100,
    Plan    = 7'b0110001,
    Launch  = 7'b0111010,
    Read    = 7'b1000101,  // a word's turn in the RAMs
    Send    = 7'b1001110,  // from its source
    Deliver = 7'b1010011,  // to its sink
    Await   = 7'b1011000,
    Finish  = 7'b1100010,
    Failed  = 7'b1101001   // until reset
  } state_e;

  localparam int unsigned PcBits = $clog2(Lines + 1);

  line_t rom[2**PcBits];

  for (genvar n = 0; n < 2 ** PcBits; n++) begin : g_rom
    assign rom[n] = n < Lines ? Program[(Lines-1-n%Lines)*LineBits+:LineBits] : '0;
  end

  (* fsm_encoding = "none" *) state_e state_q;
  state_e state_d, after;
  line_t line;
  step_t step;
  result_t result;
  logic [PcBits-1:0] pc;
  logic [4:0] faults;
  logic lost, rest, stops, starved, succeeded, excused, overruled;

  assign line  = rom[pc];
  assign rest  = step_o.size == SizeRest;
  assign stops = step_o.source == FromNowhere;

  always_comb begin
    step        = line.step;
    step.counts = |(line.when & traits_i);
    step.last   = |(line.last & traits_i) && !(|(line.unless & traits_i));
  end

  // A run may fail by the caller's fault only where it was given the caller's key or message.
  always_comb begin
    unique case (step_o.ending)
      EndsOk:       succeeded = outcome_i == Ok;
      EndsAccepted: succeeded = outcome_i == Accept;
      EndsVerified: succeeded = outcome_i == Accept && agreed_i;
      default:      succeeded = 1'b0;
    endcase
  end

  assign overruled = outcome_i.accept && !agreed_i;
  assign excused   = step_o.ending == EndsAnyhow ? !overruled :
      |(traits_i & (CheckEk | CheckDk | Encaps | Sign)) && !(outcome_i inside {Ok, Reject, Accept});
  assign starved   = step_o.source == FromKernel && !running_i && !holding_i;
  assign after     = step_o.ending == GoesOn ? Fetch : Await;

  always_comb begin
    state_d = state_q;
    lost    = 1'b0;
    case (state_q)
      Idle:   if (start_i) state_d = Decode;
      Decode: state_d = Learn;
      Learn:  state_d = Judge;
      Judge:  state_d = refusal_i == Ok ? Fetch : Finish;
      Fetch:  state_d = Plan;
      Plan:   state_d = stops ? Finish : !step_o.counts ? Fetch : step_o.run == NoRun ? Read : Launch;
      Launch: state_d = Read;
      Read:   state_d = step_o.source == FromKernel ? Deliver : Send;
      Send:   if (sent_i && (!rest || sent_last_i)) state_d = rest ? after : Deliver;
      Deliver: begin
        if (starved) state_d = Await;
        else if (delivered_i && !rest) state_d = final_o ? after : Read;
      end
      Await:  if (!running_i) state_d = succeeded ? Fetch : Finish;
      Finish, Failed: ;
      default: lost = 1'b1;
    endcase
    // The shell ends a job whose packet does not fit.
    if (!run_i && state_q != Idle) state_d = Finish;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) state_q <= Idle;
    else if (alarm_i) state_q <= Failed;
    else if (clear_i) state_q <= Idle;
    else state_q <= state_d;
  end

  assign learns_o   = state_q == Learn;
  assign begins_o   = state_q == Judge && refusal_i == Ok;
  assign commits_o  = state_q == Plan && stops;
  assign launches_o = state_q == Launch;
  assign reads_o    = state_q == Read;
  assign sends_o    = state_q == Send;
  assign delivers_o = state_q == Deliver && !alarm_i;
  assign settles_o  = state_q == Await && !running_i;
  assign closes_o   = (state_q == Finish && !alarm_i) || state_q == Failed;
  assign done_o     = closes_o && !open_i && !faults[4];
  assign fault_o    = lost || |faults;
  assign wrong_o    = (state_q == Await && (holding_i || (!running_i && !succeeded && !excused))) ||
                      (state_q == Deliver && starved && !rest && outcome_i == Ok);

  always_comb begin
    if (alarm_i) result = by_test_i ? SelfTestFailed : Fault;
    else if (state_q == Judge) result = refusal_i;
    else if (state_q == Await) result = outcome_i;
    else result = |(traits_i & (CheckEk | CheckDk)) ? Accept : Ok;
  end

  pqs_shadowed #(PcBits) u_pc (
      .clk_i,
      .clear_i,
      .load_i (state_q == Fetch),
      .d_i    (pc + 1'b1),
      .q_o    (pc),
      .fault_o(faults[0])
  );

  pqs_shadowed #($bits(step_t)) u_step (
      .clk_i,
      .clear_i,
      .load_i (state_q == Fetch),
      .d_i    (step),
      .q_o    (step_o),
      .fault_o(faults[1])
  );

  pqs_shadowed #(10) u_index (
      .clk_i,
      .clear_i(clear_i || state_q == Fetch),
      .load_i (delivered_i && !rest && !final_o),
      .d_i    (index_o + 10'd1),
      .q_o    (index_o),
      .fault_o(faults[2])
  );

  // The sizes as a table, so that no arithmetic is left to synthesis.
  logic [9:0] finals[128];

  for (genvar n = 0; n < 128; n++) begin : g_final
    assign finals[n] = 10'(words(size_e'(n / 8), level_t'(n / 2), 1'(n)) - 1);
  end

  pqs_shadowed u_final (
      .clk_i,
      .clear_i,
      .load_i (reads_o),
      .d_i    (index_o == finals[{step_o.size, set_i.level, set_i.dsa}]),
      .q_o    (final_o),
      .fault_o(faults[3])
  );

  pqs_shadowed #($bits(result_t)) u_result (
      .clk_i,
      .clear_i(!rst_ni || (clear_i && !alarm_i)),
      .load_i (alarm_i || state_q inside {Judge, Await} || commits_o),
      .d_i    (result),
      .q_o    (result_o),
      .fault_o(faults[4])
  );

  logic unused_limits;
  assign unused_limits = ^set_i.limits;

endmodule
