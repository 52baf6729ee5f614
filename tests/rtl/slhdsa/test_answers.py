"""The SLH-DSA cores against the package slh-dsa, and on made-up vector files."""

import hashlib
import json

import pytest

from pqsilicon import InputError, load_design
from pqsilicon.host.accelerator import design_for
from pqsilicon.model import Status
from pqsilicon.run.kat import run_kat
from pqsilicon.run.load import load
from pqsilicon.schemes import known_sets
from pqsilicon.schemes.slhdsa import reference
from pqsilicon.schemes.slhdsa.suite import SEEDS, signed
from pqsilicon.sim import Simulator, Stimulus
from pqsilicon.vectors.drbg import Drbg
from pqsilicon.vectors.model import flipped
from pqsilicon.vectors.prehash import prehash
from rtl.mldsa.cases import refused
from rtl.slhdsa.cases import FAST, NARROW, SETS, SMALL, WIDE, case, case_of, designs_of, values

full = pytest.mark.full


def sets(quick):
    return [name if name in quick else pytest.param(name, marks=full) for name in SETS]


@pytest.mark.parametrize("name", sets([SMALL]))
def test_signatures_equal_the_librarys(cores, name):
    """The permutation also rests for under two cycles a call, and SHA-2 for a seventh at most."""
    core = cores(designs_of(name)[0])
    trace, floors = case(name, "sign").check(core).trace, core.design.floor(case(name, "sign").job)
    assert trace.busy["keccak"] == floors["keccak"]
    assert trace.cycles < 25.1 / 24 * floors["keccak"] + 7 / 6 * floors.get("sha2", 0)


@full
@pytest.mark.parametrize("op", [op for op in known_sets()[SMALL].operations if "sign:" in op])
@pytest.mark.parametrize("name", [SMALL, NARROW])
def test_every_form_of_signing(cores, name, op):
    case(name, op).check(cores(designs_of(name)[0]), Stimulus.stalling(30))


@pytest.mark.parametrize("name", sets([*FAST[:3], WIDE]))
def test_good_signatures_are_accepted(cores, name):
    for design in designs_of(name):
        trace = case(name, "verify").check(cores(design)).trace
        assert trace.cycles < 26 * trace.busy["keccak"] / 24 + 1.02 * trace.busy.get("sha2", 0)
        case(name, "verify").check(cores(design), Stimulus.stalling(30))


def test_a_signature_holds_for_its_own_form_only(cores):
    core, forms = cores("slhdsa-verify"), ("verify", "verify:prehash", "verify:internal")
    for made in forms:
        fields = values(SMALL, made.replace("verify", "sign"))
        for op in forms:
            status = core.run(case_of(SMALL, op, fields).job).status
            assert status == (Status.ACCEPT if op == made else Status.REJECT), (made, op)


def parts(name, every):
    """(first value, values) of R, each FORS tree's secret and path, and each layer's chains and
    path; or else of the first and the last of those."""
    s = known_sets()[name].symbols
    trees = [[1, s["a"]]] * s["k"]
    layers = [[s["chains"], s["h"] // s["d"]]] * s["d"]
    at = 0
    for group in ([[1]], trees, layers):
        for index, sizes in enumerate(group):
            for size in sizes:
                if every or index in (0, len(group) - 1):
                    yield at, size
                at += size
    assert at * s["n"] == known_sets()[name].sizes["sig"]


@pytest.mark.parametrize(
    ("name", "every"),
    [(SMALL, False), *(pytest.param(name, True, marks=full) for name in SETS)],
)
def test_a_change_in_any_part_is_refused(cores, random, name, every):
    good, bits = case(name, "verify"), 8 * known_sets()[name].symbols["n"]
    given = good.job.inputs
    places = [first * bits + random.randrange(size * bits) for first, size in parts(name, every)]
    changes = [{"sig": flipped(given["sig"], bit)} for bit in (*places, 8 * len(given["sig"]) - 1)]
    changes += [{"pk": flipped(given["pk"], bit)} for bit in (0, 2 * bits - 1)]
    changes += [{field: flipped(given[field], 9)} for field in ("ctx", "msg")]
    changes += [{"ctx": b"", "msg": given["ctx"] + given["msg"]}, {"sig": bytes(len(given["sig"]))}]
    core = cores(designs_of(name)[-1])
    for index, change in enumerate(changes):
        refused(good, Status.REJECT, **change).check(core, about=f"{index}")


def wrong_roots(random, name):
    """Signatures by a key whose root is one bit off, in each word. Only the last comparison can
    refuse them."""
    chosen, good = known_sets()[name], values(name)
    n = chosen.symbols["n"]
    for word in range(n // 8):
        sk = flipped(good["sk"], 24 * n + 64 * word + random.randrange(64))
        fields = {**good, "sk": sk, "pk": sk[2 * n :]}
        fields["sig"] = reference.signature(case_of(name, "sign", fields).job)
        yield refused(case_of(name, "verify", fields), Status.REJECT)


@pytest.mark.parametrize("name", [SMALL, *(pytest.param(name, marks=full) for name in FAST[1:])])
def test_every_word_of_the_root_is_compared(cores, random, name):
    for each in wrong_roots(random, name):
        for design in designs_of(name):
            each.check(cores(design))


@full
def test_two_rounds_a_cycle():
    with Simulator(load_design("slhdsa", {"KECCAK_ROUNDS": 2})) as core:
        cycles = {case(SMALL, "sign", seed).check(core).cycles for seed in (0, 1)}
        assert len(cycles) == 1
        for name in FAST[:3]:
            for op in ("keygen", "verify"):
                case(name, op).check(core, Stimulus.stalling(30))


@pytest.mark.parametrize(
    "size", [100_003, pytest.param(10_000_001, marks=full)], ids=["100 kB", "10 MB"]
)
def test_a_long_message(cores, size):
    given = {**values(SMALL), "msg": hashlib.shake_128(b"image").digest(size)}
    given["sig"] = reference.signature(case_of(SMALL, "sign", given).job)
    trace = case_of(SMALL, "verify", given).check(cores("slhdsa-verify")).trace
    assert trace.cycles < 26 * trace.busy["keccak"] / 24


@full
@pytest.mark.parametrize("name", [NARROW, WIDE])
def test_a_long_message_for_sha2(cores, name):
    given = {**values(name), "msg": hashlib.shake_128(b"image").digest(1_000_003)}
    given["sig"] = reference.signature(case_of(name, "sign", given).job)
    case_of(name, "verify", given).check(cores("slhdsa-all"))


def test_the_second_hash_costs_the_first_no_cycle(cores):
    for each in (case(SMALL, "keygen"), case(SMALL, "verify")):
        assert each.check(cores("slhdsa-all")).cycles == each.check(cores("slhdsa")).cycles


@full
def test_twelve_sets_for_verification_only():
    with Simulator(load_design("slhdsa-all", {"SIGN": 0})) as core:
        for name in FAST:
            case(name, "verify").check(core, Stimulus.stalling(30))


def test_a_command_takes_the_smallest_design_with_the_set():
    found = [design_for(*job).name for job in ((SMALL, "verify"), (SMALL, "sign"), (NARROW,))]
    assert found == ["slhdsa-verify", "slhdsa", "slhdsa-all"]


def acvp(folder, mode, groups):
    """A made-up internal projection."""
    for number, group in enumerate(groups, 1):
        group |= {"tgId": number, "parameterSet": SMALL}
        for index, test in enumerate(group["tests"], 1):
            test["tcId"] = index
    body = {"algorithm": "SLH-DSA", "mode": mode, "revision": "FIPS205", "testGroups": groups}
    path = folder / f"{mode}.json"
    path.write_text(json.dumps(body, default=bytes.hex))
    return path


def test_acvp_files_of_signing_and_verification(tmp_path):
    given = values(SMALL)
    test = {"message": given["msg"], "context": given["ctx"], "hashAlg": "SHA2-256"}
    hashed = {**given, "msg": prehash("SHA2-256", given["msg"])}
    sig = reference.signature(case_of(SMALL, "sign:deterministic-prehash", hashed).job)
    external = {"signatureInterface": "external", "preHash": "preHash"}

    signing = {"deterministic": True, "tests": [{**test, "sk": given["sk"], "signature": sig}]}
    assert run_kat(acvp(tmp_path, "sigGen", [external | signing])).passed == 1
    with pytest.raises(InputError, match="tcId 1: additionalRandomness is missing"):
        run_kat(acvp(tmp_path, "sigGen", [external | signing | {"deterministic": False}]))

    tests = [
        {**test, "pk": given["pk"], "signature": each, "testPassed": each == sig}
        for each in (sig, sig[:-1], sig + b"\0", given["sig"])
    ]
    path = acvp(tmp_path, "sigVer", [external | {"tests": tests}])
    assert run_kat(path, design="slhdsa-verify").passed == 4


@pytest.mark.parametrize("name", [SMALL, NARROW])
def test_nist_records_are_told_from_those_of_sphincs(tmp_path, name):
    seed, message, drbg = bytes(range(48)), b"record", Drbg(bytes(range(48)))
    seeds = drbg.draw(48)
    drawn = {name: seeds[16 * at :][:16] for at, name in enumerate(SEEDS)}
    made = signed(known_sets()[name], **drawn, rnd=drbg.draw(16), msg=message)

    def write(sm):
        record = {"seed": seed, "msg": message, "pk": made["pk"], "sk": made["sk"], "sm": sm}
        lines = [f"{name} = {value.hex()}" for name, value in record.items()]
        text = "\n".join(["count = 0", "mlen = 6", f"smlen = {len(sm)}", *lines])
        (tmp_path / "kat.rsp").write_text(text)
        return tmp_path / "kat.rsp"

    path = write(made["sig"] + message)
    assert [case.set for case in load([path], known_sets())[0].cases] == [name]
    if name == SMALL:
        assert run_kat(path, design="slhdsa-verify").passed == 1
    with pytest.raises(InputError, match="looks like SPHINCS"):
        run_kat(write(flipped(made["sig"], 0) + message))
