"""Commands, packet lengths, pauses and the order of jobs on the ML-DSA cores."""

import itertools
from dataclasses import replace

import pytest

from pqsilicon import load_design
from pqsilicon.design import command_word
from pqsilicon.sim import Packet, Simulator, Status, Stimulus
from rtl.mldsa.cases import DESIGNS, SETS, SIGNERS, Case, Forger, quick_case, random_case

full = pytest.mark.full
SMALL = "ML-DSA-44"


def main_operations(design):
    return ("keygen", "sign", "verify") if design in SIGNERS else ("verify",)


LENGTHS = range(2 * 136 + 9)
CONTEXTS = [*range(9), 255]


@pytest.mark.parametrize(
    "pairs",
    [
        pytest.param(
            [*zip(itertools.cycle(CONTEXTS), LENGTHS), *((n, 0) for n in CONTEXTS)], id="some"
        ),
        pytest.param(list(itertools.product(CONTEXTS, LENGTHS)), id="all", marks=full),
    ],
)
def test_every_message_length(cores, random, pairs):
    """Signing and verification share these steps, and only verification is quick."""
    forger = Forger(SMALL, random)
    for context, length in pairs:
        given = {"ctx": random.randbytes(context), "msg": random.randbytes(length)}
        forger.case(Status.ACCEPT, **given).check(cores("mldsa-fast"), about=f"{context}, {length}")


@pytest.mark.parametrize(
    ("set_name", "op"), [(SMALL, "sign"), (SMALL, "sign:seed-internal"), ("Dilithium2", "sign")]
)
def test_message_lengths_at_word_and_block_edges_in_signing(cores, random, set_name, op):
    for length in (0, 1, 6, 7, 8, 9, 69, 70, 71, 72, 73, 103, 104, 105):
        case = random_case(random, set_name, op, ctx=b"", msg=random.randbytes(length))
        case.check(cores("mldsa-fast"), about=f"{length} bytes")


@pytest.mark.parametrize("stride", [41, pytest.param(1, marks=full)])
@pytest.mark.parametrize("design", DESIGNS)
def test_a_pause_at_each_beat(cores, random, design, stride):
    for op in main_operations(design):
        case = quick_case(random, SMALL, op, ctx=b"abc", msg=bytes(21))
        trace = case.check(cores(design)).trace
        for side, beats in (("input", trace.beats_taken), ("output", len(trace.output))):
            for beat in range(beats):
                if beat % stride == 0 or beat < 2 or beat >= beats - 6:
                    pause = {f"{side}_bubble": beat, "bubble_cycles": random.choice([1, 1, 2, 300])}
                    case.check(cores(design), Stimulus(**pause), f"{pause}")


@pytest.mark.parametrize("design", DESIGNS)
def test_streams_that_hardly_move(cores, random, design):
    for op in main_operations(design):
        quick_case(random, "ML-DSA-65", op).check(cores(design), Stimulus.stalling(98))


@pytest.mark.parametrize(
    "sets", [("ML-DSA-44", "Dilithium3"), pytest.param(SETS, marks=full)], ids=["two", "all"]
)
@pytest.mark.parametrize("design", DESIGNS)
def test_every_order_of_jobs(cores, random, design, sets):
    ops = main_operations(design) + ("sign:seed",) * (design in SIGNERS and sets == SETS)
    cases = [quick_case(random, name, op) for name in sets for op in ops]
    for seed, case in enumerate(cases):
        with Simulator(design, power_up_seed=seed + 1) as fresh:
            case.check(fresh, about="first after power-up")
    for first, second in itertools.product(cases, repeat=2):
        first.check(cores(design))
        second.check(cores(design), about=f"after {first.job.set} {first.job.op}")


def legal_commands(design):
    """(op, set, flags) to whether it takes a message and a context, by the manifest."""
    legal = {}
    for layouts in design.layouts.values():
        for layout in layouts.values():
            fields, inputs = layout.command, layout.operation.inputs
            context = "ctx" in inputs and layout.parameter_set.sizes["ctx"] is None
            legal[fields["op"], fields["set"], fields["flags"]] = "msg" in inputs, context
    return legal


@pytest.mark.parametrize(
    ("design", "parameters"),
    [
        ("mldsa-fast", {}),
        ("mldsa-verify", {}),
        pytest.param("mldsa-verify", {"DILITHIUM": 0}, marks=full),
    ],
)
def test_exactly_the_manifests_commands_are_legal(random, design, parameters):
    """A legal command with an empty packet ends as too short, and any other as bad."""
    with Simulator(load_design(design, parameters)) as core:
        legal = legal_commands(core.design)

        def status(**fields):
            trace = core.transact(command_word(**fields), Packet.of())
            assert not trace.output
            return trace.status

        for key in itertools.product(range(9), range(9), range(16)):
            command = dict(zip(("op", "set", "flags"), key, strict=True))
            message, context = legal.get(key, (False, False))
            for fields, allowed in (
                ({}, key in legal),
                ({"msg_len": 1 << 31}, message),
                ({"ctx_len": 1}, context),
            ):
                expected = Status.INPUT_SHORT if allowed else Status.BAD_COMMAND
                assert status(**command, **fields) == expected, (command, fields)

        good = random_case(random, SMALL, "verify")
        command, packet = core.encode(good.job)
        for bit in (*range(3, 8), *range(11, 16), *range(20, 32), *range(64, 96), *range(104, 128)):
            assert core.transact(command ^ 1 << bit, packet).status == Status.BAD_COMMAND, bit
        good.check(core)


@pytest.mark.parametrize("design", DESIGNS)
def test_a_packet_that_ends_early_or_late(cores, random, design):
    core = cores(design)
    forms = [(SMALL, op, {}) for op in core.design.layouts[SMALL] if "prehash" not in op]
    forms += [("Dilithium2", op, {"msg": b""}) for op in main_operations(design)]
    for set_name, op, given in forms:
        case = quick_case(random, set_name, op, **given)
        command, packet = core.encode(case.job)
        beats = list(packet)
        last = beats[-1]
        faults = [
            ([*beats[:-1], last._replace(last=False), last], Status.INPUT_LONG),
            ([*beats[:-1], last._replace(keep=last.keep >> 1)], Status.INPUT_SHORT),
            ([beats[0]._replace(keep=0x7F), *beats[1:]], Status.INPUT_SHORT),
        ]
        if last.keep != 0xFF:
            faults.append(([*beats[:-1], last._replace(keep=0xFF)], Status.INPUT_LONG))
        for end in {0, len(beats) - 2, random.randrange(len(beats) - 1)}:
            faults.append(([*beats[:end], beats[end]._replace(last=True)], Status.INPUT_SHORT))
        for faulty, expected in faults:
            trace = core.transact(command, faulty)
            assert (trace.status, len(trace.output)) == (expected, 0), op
        case.check(core, about="after the faults")


def test_a_fault_in_the_packets_length_wins_over_a_bad_key(cores, random):
    core, case = cores("mldsa-fast"), random_case(random, SMALL, "sign", msg=bytes(4000))
    job = replace(case.job, inputs={**case.job.inputs, "sk": b"\xff" * 2560})
    Case(job, Status.BAD_PRIVATE_KEY, {}).check(core)
    command, packet = core.encode(job)
    assert core.transact(command + (8 << 32), packet).status == Status.INPUT_SHORT


def test_every_bit_of_the_message_length_counts(cores, random):
    """A core that dropped one would take the message for complete, and accept."""
    core = cores("mldsa-verify")
    command, packet = core.encode(random_case(random, SMALL, "verify", msg=bytes(5)).job)
    for bit in range(3, 32):
        assert core.transact(command | 1 << 32 + bit, packet).status == Status.INPUT_SHORT
