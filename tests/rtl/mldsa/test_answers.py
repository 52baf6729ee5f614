"""The ML-DSA cores against dilithium-py, and on unusual vector files."""

import hashlib
import json

import pytest

from pqsilicon import load_design, run_kat
from pqsilicon.schemes.mldsa.suite import DIGESTS
from pqsilicon.sim import Simulator, Status, Stimulus
from pqsilicon.vectors.model import flipped
from pqsilicon.vectors.prehash import prehash
from rtl.mldsa.cases import DESIGNS, SETS, SIGNERS, each_of, random_case, refused
from support import VECTORS, cli, cli_json, edited, needs_vectors

full = pytest.mark.full
ROUND_3 = VECTORS / "kat" / "dilithium-3.1"


@needs_vectors
def test_the_digests_are_the_published_ones():
    published = {}
    for name in ("sig-kats.json", "round3.json"):
        published |= json.loads((VECTORS / "digests" / name).read_text())
    assert {name: (published[name]["single"], published[name]["all"]) for name in SETS} == DIGESTS


def run_random_jobs(core, random, jobs):
    forms = [(name, op) for name, layouts in core.design.layouts.items() for op in layouts]
    random.shuffle(forms)
    for index in range(jobs):
        case = random_case(random, *forms[index % len(forms)])
        if case.status == Status.ACCEPT and random.random() < 0.4:
            # Only tr binds every bit of pk, and a given mu leaves tr out.
            loose = "pk" if "mu" in case.job.inputs else None
            name = random.choice([n for n, data in case.job.inputs.items() if data and n != loose])
            value = case.job.inputs[name]
            changed = flipped(value, random.randrange(8 * len(value)))
            case = refused(case, Status.REJECT, **{name: changed})
        stalls = (random.choice([0, 0, 30, 70]) for _ in range(3))
        case.check(core, Stimulus(*stalls, seed=index), f"job {index}")


@pytest.mark.parametrize("jobs", [57, pytest.param(3000, marks=full)])
@each_of(DESIGNS)
def test_random_jobs_of_every_form_agree_with_dilithium_py(cores, random, design, jobs):
    run_random_jobs(cores(design), random, jobs)


@full
@pytest.mark.parametrize(
    "parameters",
    [
        {"BUTTERFLIES": 4, "DILITHIUM": 0},
        {"BUTTERFLIES": 4, "SIGN": 0},
        {"BUTTERFLIES": 8, "SIGN": 0},
        {"BUTTERFLIES": 16, "LOW_MEMORY": 1},
        {"BUTTERFLIES": 8},
        {"EARLY_EXIT": 1},
    ],
    ids=str,
)
def test_other_parameter_values(random, parameters):
    with Simulator(load_design("mldsa-compact", parameters)) as core:
        run_random_jobs(core, random, 200)


def test_a_10_mb_message_signs_and_verifies(cores, random):
    given = {"seed": bytes(32), "rnd": bytes(32), "ctx": b"x", "msg": random.randbytes(10_000_003)}
    random_case(random, "ML-DSA-65", "sign", **given).check(cores("mldsa-fast"))
    random_case(random, "ML-DSA-65", "verify", **given).check(cores("mldsa-verify"))


def half_bytes_for_secrets(seed):
    """What each of ML-DSA-65's eleven secret polynomials reads from its hash."""
    rho = hashlib.shake_256(seed + bytes([6, 5])).digest(96)[32:]

    def needed(counter):
        data = hashlib.shake_256(rho + bytes([counter, 0])).digest(408)
        halves = (half for byte in data for half in (byte & 15, byte >> 4))
        return [n for n, half in enumerate(halves, 1) if half < 9][255]

    return list(map(needed, range(11)))


# Two blocks are 544 half bytes. About one seed in 10,000 needs a third.
@pytest.mark.parametrize(
    ("seed", "needs"),
    [(190, 530), (2918, 531), (70, 532), (6021, 533), (15952, 538), (4044, 539), (3979, 540),
     (22149, 543), (45245, 544), (14708, 545), (28918, 546), (10063, 554)],
)  # fmt: skip
@each_of(SIGNERS)
def test_secrets_that_end_on_a_block_edge_or_past_it(cores, random, design, seed, needs):
    seed = seed.to_bytes(32, "little")
    assert max(half_bytes_for_secrets(seed)) == needs
    random_case(random, "ML-DSA-65", "keygen", seed=seed).check(cores(design))


@each_of(SIGNERS)
def test_a_third_block_at_every_secret(cores, random, design):
    seeds = 229770, 140579, 183884, 188120, 127478, 137753, 14708, 34997, 59669, 10063, 28918
    for index, seed in enumerate(number.to_bytes(32, "little") for number in seeds):
        assert half_bytes_for_secrets(seed)[index] > 544
        for op in ("keygen", "sign:seed"):
            random_case(random, "ML-DSA-65", op, seed=seed).check(cores(design))


@pytest.mark.parametrize(
    "design", ["mldsa-verify", *(pytest.param(name, marks=full) for name in SIGNERS)]
)
def test_a_matrix_entry_that_needs_more_blocks_than_promised(cores, random, design):
    """No seed is known that needs six blocks, so this core promises four, which never suffice."""
    short = edited(design, "pqs_mldsa_isa_pkg.sv", "MatrixBlocks = 5", "MatrixBlocks = 4")
    with Simulator(short) as core:
        for op in filter(core.design.layouts["ML-DSA-87"].get, ("keygen", "sign", "verify")):
            case = random_case(random, "ML-DSA-87", op)
            longer, usual = (case.check(each).trace for each in (core, cores(design)))
            # A sampler that runs ahead of the arithmetic does the entry again in its spare time.
            assert (longer.cycles, longer.busy["sampler"]) > (usual.cycles, usual.busy["sampler"])


def acvp_file(folder, group, test):
    path = folder / "internalProjection.json"
    group = {"tgId": 1, "parameterSet": "ML-DSA-44", **group, "tests": [{"tcId": 7, **test}]}
    body = {"algorithm": "ML-DSA", "mode": group.pop("mode", "sigGen"), "testGroups": [group]}
    path.write_text(json.dumps(body, default=bytes.hex))
    return path


def test_an_old_acvp_file_means_the_internal_interface(tmp_path, random):
    case = random_case(random, "ML-DSA-44", "sign:internal", rnd=bytes(32), msg=b"old")
    test = {"sk": case.job.inputs["sk"], "message": b"old", "signature": case.outputs["sig"]}
    assert run_kat(acvp_file(tmp_path, {"deterministic": True}, test), design="mldsa-fast").passed
    external = {"deterministic": True, "signatureInterface": "external"}
    wrong = acvp_file(tmp_path, external, {**test, "context": b""})
    assert run_kat(wrong, design="mldsa-fast").failed


def test_an_acvp_key_given_as_a_seed_is_expanded_on_the_core(tmp_path, random):
    message = prehash("SHA2-384", b"new")
    case = random_case(random, "ML-DSA-44", "sign:seed-prehash", msg=message, ctx=b"c")
    group = {"deterministic": False, "signatureInterface": "external", "preHash": "preHash"}
    test = {**case.job.inputs, "message": b"new", "context": b"c", "hashAlg": "SHA2-384"}
    path = acvp_file(
        tmp_path, {**group, "keyFormat": "seed"}, {**test, "signature": case.outputs["sig"]}
    )
    assert run_kat(path, design="mldsa-fast").passed == 1


@pytest.mark.parametrize("change", [-8, -1, 1, 8])
def test_an_acvp_signature_of_another_length_is_a_refusal(tmp_path, random, change):
    given = random_case(random, "ML-DSA-44", "verify:internal", msg=b"length").job.inputs
    signature = (given["sig"] + bytes(8))[: len(given["sig"]) + change]
    test = {"pk": given["pk"], "message": b"length", "signature": signature, "testPassed": False}
    assert run_kat(acvp_file(tmp_path, {"mode": "sigVer"}, test), design="mldsa-verify").passed == 1


@pytest.mark.parametrize(
    ("group", "cause"),
    [
        ({"deterministic": False}, "tcId 7: rnd is missing"),
        ({"signatureInterface": "outer"}, "signatureInterface should be one of internal, external"),
        ({"signatureInterface": "external", "context": bytes(256)}, "context has 256 bytes"),
    ],
)
def test_a_bad_acvp_case_names_its_field(tmp_path, group, cause):
    test = {"sk": bytes(2560), "message": b"", "signature": bytes(2420)}
    acvp_file(tmp_path, group, test).rename(tmp_path / "prompt.json")
    done = cli("kat", tmp_path / "prompt.json", "--respond", tmp_path / "response.json")
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


@needs_vectors
def test_a_round_3_file_is_known_by_its_keys_and_can_be_answered(tmp_path):
    lines = (ROUND_3 / "PQCsignKAT_Dilithium2.rsp").read_text().splitlines(keepends=True)[:20]
    (tmp_path / "a.rsp").write_text("".join(["# ML-DSA-44\n", *lines[1:]]))
    report = run_kat(tmp_path / "a.rsp", design="mldsa-fast")
    assert (report.passed, report.sources[0].sets) == (2, ["Dilithium2"])

    answers = ("pk ", "sk ", "sm")
    questions = (
        line.partition("=")[0] + "=\n" if line.startswith(answers) else line for line in lines
    )
    (tmp_path / "b.req").write_text("".join(questions))
    run_kat(tmp_path / "b.req", design="mldsa-fast", respond=tmp_path / "b.rsp")
    assert (tmp_path / "b.rsp").read_text() == "".join(lines)


def test_the_bench_counts_attempts_that_explain_the_cycles():
    results = cli_json("bench", "mldsa-compact", "--set", "ML-DSA-44", "--runs", 30)["operations"]
    assert [results[op]["runs"] for op in ("keygen", "sign", "verify")] == [20, 30, 20]
    assert results["keygen"]["attempts"] is None
    cycles, attempts = results["sign"]["cycles"], results["sign"]["attempts"]
    for figure in ("mean", "max"):
        explained = cycles["min"] + (attempts[figure] - 1) * attempts["cycles_each"]
        assert cycles[figure] == pytest.approx(explained, rel=0.03)
