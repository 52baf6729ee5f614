"""Manifests with several schemes, further ports and key slots; and `kat` and `bench` on slots."""

import json

import pytest

from pqsilicon import InputError, list_designs, load_design, run_bench, run_kat
from pqsilicon.design import command_word
from pqsilicon.host.accelerator import design_for
from pqsilicon.run import kat
from pqsilicon.run.cases import known_answers
from pqsilicon.sim import Job, KeyFlag, Simulator, Status
from support import ROOT, SLOTS, TOY, cli, edited, extending

BOTH = f"""
key_slots = 4
schemes.dsa.extends = {json.dumps(str(ROOT / "designs" / "base" / "mldsa.toml"))}
schemes.dsa.sets.ML-DSA-65 = 18
schemes.hash = {{ extends = "keccak", sets.SHAKE128 = 35, constants.ROUNDS = 2 }}
"""


@pytest.fixture
def both(tmp_path):
    return load_design(extending(tmp_path, "mlkem-compact", BOTH))


def blank(design, name, op, **keyed):
    layout = design.layout(Job(name, op, {}, **keyed))
    sizes = {field: size or 32 for field, size in layout.parameter_set.sizes.items()}
    return Job(name, op, {f: bytes(sizes[f]) for f in layout.operation.inputs}, sizes, **keyed)


@pytest.mark.parametrize(
    ("name", "op", "alone", "code"),
    [
        ("ML-KEM-768", "keygen", ("mlkem-compact", {}), 2),
        ("ML-DSA-65", "keygen", ("mldsa-compact", {}), 18),
        ("ML-DSA-65", "sign:mu", ("mldsa-compact", {}), 18),
        ("SHAKE128", "hash", ("keccak", {"ROUNDS": 2}), 35),
    ],
)
def test_each_scheme_keeps_its_segments_floors_and_limit(both, name, op, alone, code):
    job, single = blank(both, name, op), load_design(*alone)
    ours, theirs = both.plan(job), single.plan(job)
    assert (ours.input, ours.output) == (theirs.input, theirs.output)
    assert ours.command == theirs.command & ~0xFF00 | code << 8
    assert (both.floor(job), both.cycle_limit(job)) == (single.floor(job), single.cycle_limit(job))
    assert ROOT / "designs" / "keccak.toml" in both.files


@pytest.mark.parametrize(
    ("name", "op", "flags", "command", "packets"),
    [
        ("ML-KEM-512", "keygen:slot", 0, (1, 1, 0), "d z > ek"),
        ("ML-KEM-512", "keygen:slot", KeyFlag.PRIVATE_RANDOM, (1, 1, 0x10), "> ek"),
        ("ML-KEM-512", "decaps:slot", KeyFlag.PRIVATE_SECRET, (3, 1, 0x21), "c >"),
        ("ML-KEM-512", "import", KeyFlag.NO_PUBLIC, (9, 1, 0x100), "d z >"),
        ("ML-DSA-65", "sign:slot-mu", 0, (6, 18, 9), "rnd mu > sig"),
        ("ML-DSA-65", "sign:slot", KeyFlag.PRIVATE_RANDOM, (6, 18, 0x11), "ctx msg > sig"),
        ("ML-DSA-65", "load", 0, (10, 18, 0), ">"),
        ("ML-DSA-65", "public", 0, (11, 18, 0), "> pk"),
        ("ML-DSA-65", "erase", 0, (13, 0, 0), ">"),
    ],
)
def test_the_jobs_of_a_slot(both, name, op, flags, command, packets):
    plan = both.plan(blank(both, name, op, slot=4, flags=flags))
    codes = dict(zip(("op", "set", "flags"), command, strict=True))
    sizes = {f"{field}_len": plan.lengths.get(field, 0) for field in ("msg", "ctx")}
    assert plan.command == command_word(**codes, **sizes, key_slot=4)
    fields = [*(s.field for s in plan.input), ">", *(s.field for s in plan.output)]
    assert " ".join(fields) == packets


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("schemes.x.extends = 'keccak'", r"schemes\.x\.sets: it is missing"),
        ("schemes.x.extends = 3", r"schemes\.x\.extends: should be a path"),
        ("schemes.x.extends = 'gone'", r"schemes\.x\.extends: there is no file"),
        ("schemes.x.extends = 'mine.toml'", "should hold one scheme"),
        ("schemes.x = 1", r"schemes\.x: should be a table"),
        ("schemes.x = {extends='keccak', sets.SHAKE128=2}", "code 2 is that of ML-KEM-768"),
        ("schemes.x = {extends='mlkem-fast', sets.mlkem512=9}", "another scheme has this set"),
        ("schemes.x = {extends='keccak', sets.SHAKE128=9, floors.y='z'}", r"x\.floors\.y: "),
        ("ports.clk_i.direction = 'input'", r"ports\.clk_i: it is a port of the job interface"),
        ("ports.x.direction = 'in'", r"ports\.x\.direction: should be 'input' or 'output'"),
        ("ports.x = {direction='input', bits='LANES - 2'}", r"x\.bits: it is 0"),
        ("ports.x = {direction='input', bits=2, tie=4}", "does not fit in 2 bits"),
        ("ports.x = {direction='output', tie=1}", "only an input is tied"),
        ("key_slots = 256", "key_slots: it is 256"),
        ("key_slots = 1\noperations.keygen.when = 0", "key_slots: no set has keygen"),
    ],
)
def test_a_wrong_manifest_names_the_file_the_key_and_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=rf"mine\.toml: .*{message}"):
        load_design(extending(tmp_path, "mlkem-compact", text))


@pytest.mark.parametrize(
    ("name", "single"),
    [("ML-KEM-512", "mlkem-compact"), ("ML-DSA-44", "mldsa-compact"), ("SHA3-256", "keccak")],
)
def test_with_no_design_a_single_core_goes_before_the_vault(name, single):
    case = known_answers(load_design("vault"), name, 1)[0].cases[0]
    assert kat._best_design(list_designs(), case).name == design_for(name).name == single


def test_an_input_is_held_at_its_tie(tmp_path):
    load, public = (Job("Slots-1", op, {}, slot=2) for op in ("load", "public"))
    with Simulator(SLOTS) as core:
        assert [core.run(job).status for job in (load, public)] == [
            Status.PORT_ABSENT,
            Status.SLOT_EMPTY,
        ]
    with Simulator(extending(tmp_path, SLOTS, "ports.private_i.tie = 0x0500000000000001")) as core:
        assert core.run(load).status == Status.OK
        assert core.run(public).outputs == {"pk": bytes([3, 0, 0, 0, 0, 0, 0, 15])}


def test_kat_and_bench_use_the_slot():
    report = run_kat(design=SLOTS, slot=3, stall=30)
    assert (report.passed, report.failed, report.slot_jobs) == (1, 0, 3)
    assert {"keygen:slot", "public", "import", "sign:slot"} < set(run_bench(SLOTS).operations)


def test_a_slot_that_keeps_another_key_fails_them():
    broken = edited(SLOTS, "slots.sv", "<= {key, 1'b1}", "<= {op_q == Import ? ~key : key, 1'b1}")
    assert run_kat(design=broken).ok
    assert "sig byte" in run_kat(design=broken, slot=1).failures[0].message
    assert not run_bench(broken).ok


@pytest.mark.parametrize(
    ("design", "slot", "message"),
    [(SLOTS, 0, "slots 1 to 3, not 0"), (SLOTS, 4, "not 4"), (TOY, 1, "toy has no key slots")],
)
def test_a_slot_that_is_not_there(design, slot, message):
    done = cli("kat", "--design", design, "--slot", slot)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
