// Two copies of pqs_vault_guard differ in every word of every slot, and in the seeds and randomness
// on the private port. They get the same commands and streams, and the same answers from the kernels,
// which may be any. Then all their ports are alike in every cycle, and so is all that a kernel is
// told, but for its input data. This holds from any state that they share, even one that no reset
// leads to.
//
// The RAMs are cut out. The key store's may give anything whose parity is right. The other two give
// the same word in both copies, as all that is written to them is shown to be the same.

// With two copies, the linter sets the arguments of functions in the guard's parts against its signals.
`ifdef VERILATOR
`verilator_config
lint_off -rule VARHIDDEN
`verilog
`endif

module prove_vault_secrecy
  import pqs_kernel_pkg::*;
(
    input logic                         clk_i, rst_ni, zeroize_i, cmd_valid_i, status_ready_i,
    input logic [127:0]                 cmd_data_i,
    input logic                         s_axis_tvalid, s_axis_tlast, m_axis_tready,
    input logic [7:0]                   s_axis_tkeep,
    input logic [63:0]                  s_axis_tdata,
    input logic [2:0]                   private_present_i,
    input logic                         private_seed_valid_i, private_random_valid_i,
    input logic                         private_secret_ready_i,
    input logic [1:0][63:0]             seeds_i, randoms_i,
    input from_kernel_t                 from_kernel_i,
    input pqs_hash_pkg::hash_response_t hash_i
);

  logic [1:0][2047:0] ports, state;
  logic [1:0][255:0] written, read;
  logic [1:0][63:0] given;

  for (genvar n = 0; n < 2; n++) begin : g_copy
    logic cmd_ready_o, s_axis_tready, m_axis_tvalid, m_axis_tlast, status_valid_o, alert_o;
    logic private_seed_ready_o, private_random_ready_o, private_secret_valid_o;
    logic [7:0] m_axis_tkeep;
    logic [15:0] status_code_o;
    logic [23:0] private_job_o;
    logic [63:0] m_axis_tdata, private_secret_data_o;
    to_kernel_t to_kernel_o, told;
    pqs_vault_pkg::from_masking_t unused_masking;
    logic unused_masks;

    pqs_vault_guard u (
        .*,
        .private_seed_data_i  (seeds_i[n]),
        .private_random_data_i(randoms_i[n]),
        .masking_i            ('0),
        .masking_o            (unused_masking),
        .masks_o              (unused_masks)
    );

    always_comb begin
      told         = to_kernel_o;
      told.in_data = '0;
    end

    assign given[n] = to_kernel_o.in_data;
    assign ports[n] = 2048'({
      cmd_ready_o, s_axis_tready, m_axis_tvalid, m_axis_tdata, m_axis_tkeep, m_axis_tlast,
      status_valid_o, status_code_o, alert_o, private_job_o, private_seed_ready_o,
      private_random_ready_o, private_secret_valid_o, private_secret_data_o, told
    });

    assign written[n] = 256'({u.u_mover.outward.data, u.u_witness.word_i});
    assign read[n]    = 256'({u.u_mover.stored, u.u_witness.commitment});

    // The induction needs every register that is no port and holds no secret.
    logic [8:1][15:0] slots;

    for (genvar k = 1; k <= 8; k++) begin : g_slot
      assign slots[k] = {
        u.u_keys.g_slot[k].g_kept.u_tag.q_o, u.u_keys.g_slot[k].g_kept.u_tag.shadow_q,
        u.u_keys.g_slot[k].g_kept.u_lock.q_o, u.u_keys.g_slot[k].g_kept.u_lock.shadow_q
      };
    end

    assign state[n] = 2048'({
      slots, u.u_keys.fault_o, u.framing_q,
      u.u_shell.wipe_o, u.u_shell.wipe_read_o, u.u_shell.wipe_count_q, u.u_shell.open_q,
      u.u_shell.in_valid_o, u.u_shell.in_data_o, u.u_shell.held_keep_q, u.u_shell.held_last_q,
      u.u_shell.run_o, u.u_shell.ending_q, u.u_shell.verdict_q,
      u.u_alarm.busy, u.u_alarm.u_busy.shadow_q, u.u_alarm.by_test_o, u.u_alarm.u_alarm.shadow_q,
      u.u_alarm.raised_q, u.u_alarm.active_q, u.u_alarm.read_q, u.u_alarm.count_q,
      u.u_command.asked, u.u_command.u_asked.shadow_q,
      u.u_command.facts, u.u_command.u_facts.shadow_q,
      u.u_control.state_q, u.u_control.pc, u.u_control.u_pc.shadow_q,
      u.step, u.u_control.u_step.shadow_q, u.index, u.u_control.u_index.shadow_q,
      u.is_final, u.u_control.u_final.shadow_q, u.result, u.u_control.u_result.shadow_q,
      u.inward.keep, u.inward.last, u.u_mover.inward_valid, u.u_mover.outward, u.holding,
      u.u_mover.open_o, u.u_mover.misframed_q, u.u_mover.differs, u.u_mover.u_equal.unequal_q,
      u.outcome, u.u_link.u_state.shadow_q, u.u_link.quiet_q, u.u_link.alive_q, u.u_link.taken_q,
      u.u_link.keep_q, u.u_link.last_q, u.u_link.wanted_keep_q, u.u_link.wanted_last_q,
      u.u_witness.phase_q, u.u_witness.seen_q, u.u_witness.count_q, u.u_witness.byte_q,
      u.u_witness.lane_q, u.u_witness.window_q, u.u_witness.field_q, u.u_witness.held_q,
      u.u_witness.shifted_q, u.u_witness.whole_q, u.u_witness.outside_q, u.u_witness.rises_q,
      u.u_witness.totals_q, u.u_witness.previous_q, u.u_witness.at_q, u.u_witness.used_q,
      u.u_witness.first_q, u.u_witness.digest_q, u.u_witness.absorbed_q, u.u_witness.read_q,
      u.u_witness.absorbs_q, u.u_witness.closes_q, u.u_witness.aborts_q, u.u_witness.reads_q,
      u.u_witness.right_length_q, u.u_witness.complete_q, u.u_witness.differs,
      u.u_witness.u_equal.unequal_q
    });

    always @(posedge clk_i) begin
      for (int k = 0; k < 4; k++) assume (u.u_keys.stored_parity[k] == ^u.key[16*k+:16]);
    end
  end

  logic started_q;
  initial started_q = 1'b0;

  always @(posedge clk_i) begin
    started_q <= 1'b1;
    assume (read[0] == read[1]);
    if (!started_q) assume (ports[0] == ports[1] && state[0] == state[1]);

    Ports : assert (ports[0] == ports[1]);
    State : assert (state[0] == state[1]);
    Written : assert (written[0] == written[1]);
    Uses : cover (started_q && g_copy[0].to_kernel_o.in_valid && given[0] != given[1]);
    Sends : cover (started_q && g_copy[0].m_axis_tvalid && g_copy[0].u.key != g_copy[1].u.key);
  end

endmodule
