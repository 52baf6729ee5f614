// Holds the vault's command, judges it, and makes the commands of its runs (docs/vault.md).
//
// command_o follows run_i by a cycle. With NoRun it is a command that a kernel takes if and only if
// the set and the lengths are right, so the kernels do that part of the judging. learns_i samples
// their answer and the slot's state, two cycles after start_i at the earliest. From the next cycle
// on, refusal_o is OK or why the job cannot run, and traits_o holds.
module pqs_vault_command
  import pqs_job_pkg::*;
  import pqs_vault_pkg::*;
  import pqs_vault_program_pkg::*;
#(
    parameter int unsigned SLOTS = 8
) (
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        start_i,
    input  command_t    command_i,
    input  channels_t   present_i,
    output logic [23:0] job_o,  // for the private port
    // The kernels.
    input  run_e        run_i,
    output command_t    command_o,
    input  logic        legal_i,
    // The slot.
    output logic [3:0]  slot_o,
    output tag_t        tag_o,
    input  logic        filled_i,
    input  logic        locked_i,
    input  tag_t        tag_i,
    // The job.
    input  logic        learns_i,
    output result_t     refusal_o,
    output traits_t     traits_o,
    output logic        fills_o,
    output logic        locks_o,
    output logic        erases_o,
    output logic        fault_o
);

  localparam logic [3:0] Keygen = 4'(OpKeygen), Encapsulate = 4'(OpEncaps);
  localparam logic [3:0] Decapsulate = 4'(OpDecaps), Signing = 4'(OpSign), Verify = 4'(OpVerify);
  localparam logic [3:0] SeedForm = 4'b0001, MuForm = 4'b1000;

  typedef struct packed {
    logic       stray;  // a bit that no command has
    logic [3:0] slot;
    limits_t    limits;
    logic       secret, random;
    logic [3:0] form;
    logic [1:0] kernel;
    logic [2:0] member;
    logic [3:0] op;
  } asked_t;

  typedef struct packed {
    logic      legal, message, filled, locked;
    tag_t      tag;
    channels_t present;
  } facts_t;

  asked_t asked;
  facts_t facts;
  logic [1:0] faults;
  logic [31:0] msg_len_q, out_len_q;
  logic [7:0] ctx_len_q;
  logic stray, keyed, dsa, no_flags, no_set, uses_seed, legal;

  assign stray = |{command_i.reserved, command_i.key_slot[7:4], command_i.flags[15:11],
                   command_i.flags[7:6], command_i.set_code[7:6], command_i.set_code[3],
                   command_i.op[7:4]};

  pqs_shadowed #($bits(asked_t)) u_asked (
      .clk_i,
      .clear_i,
      .load_i (start_i),
      .d_i    ({stray, command_i.key_slot[3:0], command_i.flags[10:8], command_i.flags[5:0],
                command_i.set_code[5:4], command_i.set_code[2:0], command_i.op[3:0]}),
      .q_o    (asked),
      .fault_o(faults[0])
  );

  assign keyed    = asked.slot != '0;
  assign dsa      = asked.kernel == Dsa;
  assign no_flags = {asked.limits, asked.secret, asked.random} == '0;
  assign no_set   = {asked.kernel, asked.member} == '0;
  assign slot_o   = asked.slot;
  assign tag_o    = '{limits: asked.limits, dsa: asked.kernel[0], level: asked.member[1:0]};
  assign job_o    = {8'(asked.limits), 8'(asked.slot), 4'(asked.kernel), 4'(asked.member)};
  assign fault_o  = |faults;

  assign uses_seed = asked.form[0] && asked.limits == '0;

  // What the kernels cannot judge. To ML-DSA's, a verification with the flag SEED is RunRecheck.
  always_comb begin
    unique case (asked.op)
      Keygen:            legal = keyed ? {asked.form, asked.secret} == '0 : no_flags;
      Encapsulate:       legal = !keyed && asked.limits == '0;
      Decapsulate:       legal = keyed ? uses_seed && !asked.random : no_flags;
      Signing:           legal = keyed ? uses_seed && !asked.secret : no_flags;
      OpImport, OpLoad:  legal = keyed && {asked.form, asked.secret, asked.random} == '0;
      OpPublic:          legal = keyed && no_flags && asked.form == '0;
      OpLock, OpErase:   legal = keyed && no_flags && no_set;
      OpSelfTest:        legal = !keyed && no_flags && no_set;
      4'd15:             legal = 1'b0;
      default:           legal = !keyed && no_flags && !asked.form[0];
    endcase
    if (asked.stray || 32'(asked.slot) > SLOTS || (asked.limits.pure_only && !dsa)) legal = 1'b0;
  end

  pqs_shadowed #($bits(facts_t)) u_facts (
      .clk_i,
      .clear_i,
      .load_i (learns_i),
      .d_i    ({legal && legal_i, |{msg_len_q, ctx_len_q, asked.form & MuForm}, filled_i, locked_i,
                tag_i, present_i}),
      .q_o    (facts),
      .fault_o(faults[1])
  );

  logic makes, shows, encaps, decaps, signs, loads, checks, forbidden, absent;

  assign makes    = keyed && asked.op == Keygen;
  assign shows    = asked.op == OpPublic;
  assign encaps   = asked.op == Encapsulate && (asked.secret || asked.random);
  assign decaps   = keyed && asked.op == Decapsulate;
  assign signs    = keyed && asked.op == Signing;
  assign loads    = asked.op == OpLoad;
  assign checks   = asked.op inside {4'(OpCheckEk), 4'(OpCheckDk)};
  assign fills_o  = makes || loads || asked.op == OpImport;
  assign locks_o  = asked.op == OpLock;
  assign erases_o = asked.op == OpErase;

  function automatic traits_t only(logic holds, traits_t traits);
    return holds ? traits : '0;
  endfunction

  assign traits_o = only(!keyed && !checks && !encaps && asked.op != OpSelfTest, Plain) |
      only(checks, asked.op[0] ? CheckDk : CheckEk) |
      only(asked.op == OpSelfTest, Test) |
      only(loads, Load) |
      only(makes, dsa ? MakeDsa : MakeKem) |
      only(shows, dsa ? ShowDsa : ShowKem) |
      only(encaps, Encaps) |
      only(decaps, Decaps) |
      only(signs, Sign) |
      only(asked.op > OpImport || (asked.random && (makes || (signs && !facts.message))), NoInput) |
      only(makes || asked.op == OpImport, asked.random ? SeedDrawn : SeedGiven) |
      only(encaps || signs, asked.random ? CoinsDrawn : CoinsGiven) |
      only(signs && facts.message, Message) |
      only(encaps || decaps, asked.secret ? SecretKept : SecretShown);

  assign forbidden = (facts.tag.limits.no_public && shows) ||
      (facts.tag.limits.private_only && !shows && !asked.secret && !asked.random) ||
      (facts.tag.limits.pure_only && asked.form[3:1] != '0);
  assign absent = |(channels_t'{asked.secret, asked.random, loads} & ~facts.present);

  always_comb begin
    refusal_o = absent ? PortAbsent : Ok;
    if (shows || decaps || signs) begin
      if (!facts.filled) refusal_o = SlotEmpty;
      else if ({facts.tag.dsa, facts.tag.level} != {tag_o.dsa, tag_o.level}) refusal_o = SlotMismatch;
      else if (forbidden) refusal_o = SlotForbidden;
    end else if (facts.locked && !locks_o) refusal_o = SlotLocked;
    if (!facts.legal) refusal_o = BadCommand;
  end

  // The runs. Only a job's first can need the lengths that came with it.
  logic [3:0] op, op_q, form_q;
  logic [1:0] kernel_q;
  logic [2:0] member, member_q;
  logic own;

  assign op     = asked.op < OpImport ? asked.op : Keygen;
  assign member = asked.op >= OpLock ? 3'd1 : asked.member;
  assign own    = !(run_i inside {NoRun, RunAsAsked});

  always_ff @(posedge clk_i) begin
    member_q <= member;
    unique case (run_i)
      RunKemKeygen:           {op_q, kernel_q, form_q} <= {Keygen, Kem, 4'd0};
      RunEncaps:              {op_q, kernel_q, form_q} <= {Encapsulate, Kem, 4'd0};
      RunDecaps:              {op_q, kernel_q, form_q} <= {Decapsulate, Kem, SeedForm};
      RunDsaKeygen:           {op_q, kernel_q, form_q} <= {Keygen, Dsa, SeedForm};
      RunSignNothing:         {op_q, kernel_q, form_q} <= {Signing, Dsa, SeedForm};
      RunRecheck:             {op_q, kernel_q, form_q} <= {Verify, Dsa, SeedForm | MuForm};
      RunHashKem, RunHashDsa: {op_q, kernel_q, form_q} <= {4'(OpHash), Sha3, 4'd0};
      default:                {op_q, kernel_q, form_q} <= {op, asked.kernel, asked.form};
    endcase

    if (clear_i) {msg_len_q, out_len_q, ctx_len_q} <= '0;
    else if (own) begin
      msg_len_q <= run_i == RunHashKem ? HashedKem : run_i == RunHashDsa ? HashedDsa : 0;
      out_len_q <= run_i inside {RunHashKem, RunHashDsa} ? 32 : 0;
      ctx_len_q <= '0;
    end else if (start_i)
      {msg_len_q, out_len_q, ctx_len_q} <= {command_i.msg_len, command_i.out_len, command_i.ctx_len};
  end

  assign command_o = '{
          op: 8'(op_q),
          set_code: {4'(kernel_q), 4'(member_q)},
          flags: 16'(form_q),
          msg_len: msg_len_q,
          out_len: out_len_q,
          ctx_len: ctx_len_q,
          default: '0
      };

endmodule
