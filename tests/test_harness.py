"""The harness, on a toy core that can be told to break each rule."""

import pytest

from pqsilicon import load_design
from pqsilicon.errors import AssertionFailed, Hung, InputError, ProtocolViolation, ToolError
from pqsilicon.sim import Beat, Job, Packet, Simulator, Status, Stimulus, command_word
from support import FAULTS, TOY, extending, faulty_toy

MESSAGE = bytes(range(1, 30))


def invert(message=MESSAGE):
    return Job("Toy-1", "invert", {"msg": message}, {"inverse": len(message)})


def works(simulator, stimulus=None, message=MESSAGE):
    outcome = simulator.run(invert(message), stimulus or Stimulus())
    assert outcome.status == Status.OK
    assert outcome.outputs == {"inverse": bytes(byte ^ 0xFF for byte in message)}
    return outcome.trace


def with_fault(simulator, fault, stimulus=None, message=MESSAGE):
    command = command_word(op=1, set=1, flags=FAULTS[fault])
    return simulator.transact(command, Packet.of(message), stimulus or Stimulus())


@pytest.fixture(scope="module")
def toy():
    with Simulator(TOY) as simulator:
        yield simulator


def test_cycles_run_from_the_command_to_the_status(toy):
    # Two cycles for each of four beats, one to see that the last has gone, then the status.
    assert works(toy).cycles == 10
    assert works(toy, Stimulus(status_stall=95)).cycles == 10


def test_an_empty_input_is_one_empty_beat_and_no_output(toy):
    trace = works(toy, message=b"")
    assert (trace.beats_taken, len(trace.output)) == (1, 0)
    assert list(toy.encode(invert(b""))[1]) == [Beat(0, 0, True)]


def test_raw_beats_go_through_unchanged(toy):
    beats = [Beat(0x1122, 0b0011, False), Beat(0xAB0000, 0b0100, True), Beat(1, 1, True)]
    trace = toy.transact(command_word(op=1), beats)
    assert list(trace.output) == [Beat(0xEEDD, 0b0011, False), Beat(0x540000, 0b0100, True)]
    assert trace.output.payload == b"\xdd\xee\x54"
    assert trace.beats_taken == 2
    assert toy.transact(command_word(op=9), Packet.of()).status == Status.BAD_COMMAND


def test_a_wide_stream():
    with Simulator(load_design(TOY, {"WIDTH": 128})) as wide:
        assert works(wide, Stimulus.stalling(30)).beats_taken == 2
        with pytest.raises(InputError, match="128 bits"):
            wide.transact(1, Packet.of(MESSAGE))


def test_stalls_come_at_their_rate_and_repeat_with_their_seed(toy):
    long = bytes(80_000)
    trace = works(toy, Stimulus(output_stall=30), long)
    assert trace.busy["held"] / (trace.busy["held"] + 10_000) == pytest.approx(0.3, abs=0.02)
    assert trace.busy["starved"] == 0
    assert works(toy, Stimulus(input_stall=30), long).busy["starved"] > 1000
    first, again, other = (works(toy, Stimulus.stalling(50, seed), long) for seed in (1, 1, 2))
    assert first.timing == again.timing != other.timing


def test_the_heaviest_stall_is_not_taken_for_a_hang(toy):
    assert works(toy, Stimulus.stalling(99), bytes(800)).cycles > 5000


@pytest.mark.parametrize("beat", range(4))
def test_a_bubble_is_one_that_the_core_sees(toy, beat):
    late = works(toy, Stimulus(input_bubble=beat))
    assert (late.busy["starved"], late.busy["held"], late.cycles) == (1, 0, 11)
    held = works(toy, Stimulus(output_bubble=beat, bubble_cycles=3))
    assert (held.busy["starved"], held.busy["held"], held.cycles) == (0, 3, 13)


def test_garbage_is_on_every_ignored_input_unless_turned_off(toy):
    junk = ("command-junk", "idle-junk", "tail-junk")
    assert all(works(toy).busy[probe] for probe in junk)
    assert not any(works(toy, Stimulus(garbage=False)).busy[probe] for probe in junk)


def test_input_can_come_before_the_command(toy):
    trace = works(toy, Stimulus(early_input=5))
    assert trace.waited == 5
    assert trace.busy["early"]
    toy.idle(1)
    assert not works(toy).busy["early"]


@pytest.mark.parametrize("cycle", range(12))
def test_zeroize_and_reset_come_in_their_cycle(toy, cycle):
    wiped = toy.run(invert(), Stimulus(zeroize_at=cycle))
    if cycle < 10:
        assert (wiped.status, wiped.cycles, wiped.outputs) == (Status.ZEROIZED, cycle + 1, {})
    else:
        assert (wiped.status, wiped.trace.interrupted) == (Status.OK, cycle == 10)
    assert toy.run(invert(), Stimulus(reset_at=cycle)).status == (None if cycle < 10 else Status.OK)
    works(toy)


@pytest.mark.parametrize(
    ("fault", "stimulus", "text"),
    [
        ("LeakWhileIdle", Stimulus(), "m_axis_tdata is not zero"),
        ("DropBeat", Stimulus(output_bubble=1), "m_axis_tvalid fell"),
        ("ChangeBeat", Stimulus(output_bubble=1), "beat changed"),
        ("EarlyVerdict", Stimulus(), "not REJECT"),
        ("StatusFirst", Stimulus(), "before the input's tlast"),
        ("EveryLast", Stimulus(), "after tlast"),
        ("NoLast", Stimulus(), "before the output's tlast"),
        ("DirtyTail", Stimulus(), "tkeep low is not zero"),
        ("DropStatus", Stimulus(status_stall=99), "status_valid_o fell"),
        ("ReadyWhileBusy", Stimulus(), "cmd_ready_o is high"),
        ("IgnoreZeroize", Stimulus(zeroize_at=3), "after zeroize_i"),
    ],
)
def test_each_broken_rule_is_caught_and_the_next_job_runs(toy, fault, stimulus, text):
    with pytest.raises(ProtocolViolation, match=f"{text}.*cycle"):
        with_fault(toy, fault, stimulus)
    works(toy)


def test_output_must_have_the_shape_of_its_segments(toy, tmp_path):
    with pytest.raises(ProtocolViolation, match="4 beats, and its segments make 5"):
        toy.run(Job("Toy-1", "invert", {"msg": MESSAGE}, {"inverse": 40}))
    with (
        Simulator(faulty_toy(tmp_path, "WrongKeep")) as broken,
        pytest.raises(ProtocolViolation, match="tkeep of output beat 3"),
    ):
        broken.run(invert())


def test_a_repeated_output_must_repeat(tmp_path):
    twice = 'operations.invert.output = ["inverse", "inverse"]'
    with Simulator(extending(tmp_path, TOY, twice)) as simulator:
        job = Job("Toy-1", "invert", {"msg": bytes(16)}, {"inverse": 8})
        assert simulator.run(job).outputs == {"inverse": b"\xff" * 8}
        with pytest.raises(ProtocolViolation, match="repeats a part of inverse"):
            simulator.run(Job("Toy-1", "invert", {"msg": bytes(15) + b"x"}, {"inverse": 8}))


def test_a_hang_ends_at_the_cycle_limit(toy):
    with pytest.raises(Hung, match="cycle 500 of the job, 4 of 4 beats in"):
        with_fault(toy, "Hang", Stimulus(cycle_limit=500))
    works(toy)


def test_an_assertion_names_its_file_and_label(toy):
    with pytest.raises(AssertionFailed, match=r"toy\.sv:\d+.*FaultIsOff"):
        with_fault(toy, "Assertion")
    works(toy)


def test_the_rtl_may_print(toy):
    assert with_fault(toy, "Chatter").status == Status.OK


def test_the_timing_hash_tells_a_leak_from_none(toy):
    assert works(toy, message=b"\0").timing == works(toy, message=b"\1").timing
    even, odd = (with_fault(toy, "SlowOnOdd", message=m).timing for m in (b"\0", b"\1"))
    assert even != odd


def test_the_dump_shows_ram_words_and_power_up_state(toy):
    with Simulator(TOY, state=True, power_up_seed=1) as simulator:
        works(simulator, message=b"a secret")
        before = simulator.dump()
        assert before["history_q[0]"] == int.from_bytes(b"a secret", "little")
        assert simulator.zeroize() == 0
        assert simulator.dump()["history_q[0]"] == 0
    for seed, same in ((1, True), (2, False)):
        with Simulator(TOY, state=True, power_up_seed=seed) as simulator:
            assert (simulator.dump()["never_reset_q"] == before["never_reset_q"]) == same
    with pytest.raises(InputError, match="state=True"):
        toy.dump()


def test_a_killed_simulator_is_a_tool_error():
    with Simulator(TOY) as simulator:
        simulator._process.kill()
        with pytest.raises(ToolError, match="was killed"):
            simulator.run(invert())


def test_a_probe_that_is_not_there_is_named(tmp_path):
    with pytest.raises(ToolError, match="u_gone"):
        Simulator(extending(tmp_path, TOY, 'probes.x = "u_gone.busy"')).__enter__()
