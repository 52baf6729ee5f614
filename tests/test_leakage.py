"""The leakage test: sound designs pass, and every kind of leak is found and named."""

import math
import shutil
from fractions import Fraction

import numpy as np
import pytest

from pqsilicon import CoreFault, InputError, load_design, run_leakage
from pqsilicon.leakage import jobs, lockstep, statistics
from pqsilicon.leakage.declaration import Declaration
from pqsilicon.leakage.steps import _lines
from support import CORES, VAULT, cli, cli_json, edited, extending

SPLIT, OPENER = CORES / "split.toml", CORES / "opener.toml"
NAMES = ["planted", "in_turn", "glitch", "word", "address", "verdict", "twice", "stale", "share"]
FLAGS = {name: 1 << bit for bit, name in enumerate([*NAMES, "wiped"])}


def split(folder, *flags, text=""):
    return extending(folder, SPLIT, f"operations.run.flags = {sum(map(FLAGS.get, flags))}\n{text}")


def found(report):
    assert report.leaks == bool(report.findings) == (not report.ok)
    return [(each.kind, each.signal, each.cycle) for each in report.findings]


def test_a_block_of_all_the_gadgets_passes_and_fails_without_masks(tmp_path):
    report = cli_json("leakage", OPENER, "--plot", tmp_path / "t.svg")
    assert (report["leaks"], report["findings"], report["complete"]) == (False, [], True)
    assert (report["traces"], report["secret_bytes"]) == (4096, {"key": 8})
    assert report["nets_tested"] > 10_000 and report["false_alarm_rate"] < 1e-3
    assert [each["gadget"] for each in report["gadgets"]] == ["pqs_mask_and", "pqs_mask_b2a"]
    assert "Threshold" in (tmp_path / "t.svg").read_text()

    done = cli("leakage", OPENER, "--masks", "off")
    assert done.returncode == 1
    assert "VALUE s_axis_tdata[0], cycle 1 (in the job; step_q = 0)" in done.stdout
    assert "POWER total power" in done.stdout


@pytest.mark.full
@pytest.mark.parametrize("seed", range(1, 7))
def test_it_passes_on_any_seed_with_stalls_and_a_wipe_in_mid_job(seed):
    case, at = ("good", "bad")[seed % 2], (None, 12 * seed, 3 * seed)[seed % 3]
    assert found(run_leakage(OPENER, case=case, seed=seed, stall=40, zeroize_at=at)) == []


def test_one_bit_in_one_cycle_is_found_on_one_thread_or_two(tmp_path, monkeypatch):
    reports = []
    for threads in (1, 2):
        monkeypatch.setattr(lockstep, "threads", lambda count=threads: count)
        reports.append(run_leakage(split(tmp_path, "planted")))
    assert reports[0] == reports[1]
    assert found(reports[0])[0] == ("value", "spy_o[0]", 5)
    assert (reports[0].leaking_nets, reports[0].findings[0].step) == (1, "in the job; step_q = 5")


@pytest.mark.parametrize(
    ("flags", "kinds", "finding"),
    [
        ("in_turn", "transition glitch", ("transition", "spy_o[1]", 7)),
        ("glitch", "glitch", ("glitch", "logic before spy_o[1]", None)),
        ("word", "transition glitch", ("transition", "u_spy.words[0][0]", 9)),
        ("address", "value transition glitch", ("value", "u_spy.waddr_i[0]", 10)),
        ("wiped", "value transition glitch", ("value", "spy_o[2]", 15)),
        ("stale", "masks transition power", ("masks", "masks_q[0]", 2)),
        ("verdict twice", "public", ("public", "u_verdict.value_o", 9)),
        ("verdict wiped", "value transition glitch", ("value", "spy_o[2]", 14)),
    ],
)
def test_each_kind_of_leak_is_found(tmp_path, flags, kinds, finding):
    findings = found(run_leakage(split(tmp_path, *flags.split())))
    assert finding in findings
    assert {kind for kind, *_ in findings} == set(kinds.split())


def test_a_public_bit_may_decide_the_timing_but_a_secret_one_ends_the_run(tmp_path):
    report = run_leakage(split(tmp_path, "verdict"), stall=50)
    assert found(report) == [] and [each.bits for each in report.public] == [8, 1]
    report = run_leakage(split(tmp_path, "verdict", text="leakage.public.verdict.bits.run = 0"))
    assert not report.complete and ("lockstep", "m_axis_tvalid", 11) in found(report)


def test_a_share_cannot_be_declared_public(tmp_path):
    report = run_leakage(split(tmp_path, "verdict", "share"))
    assert ("public", "u_verdict.value_o", 9) in found(report)


def test_secrets_in_the_clear_at_the_ports_must_be_declared(tmp_path):
    for name in ("split.sv", "split.rsp"):
        shutil.copy(CORES / name, tmp_path)
    text = SPLIT.read_text().replace("../..", str(CORES.parents[1])).replace("run = 8", "run = 0")
    (tmp_path / "bare.toml").write_text(text.replace("plain_input", "# "))
    signals = {signal for kind, signal, _ in found(run_leakage(tmp_path / "bare.toml"))}
    assert {"s_axis_tdata[0]", "m_axis_tdata[0]"} <= signals


def test_a_wrong_answer_is_no_pass(tmp_path):
    (tmp_path / "wrong.rsp").write_text("# Split-1\ncount = 0\nkey = B7\nresult = 00\n")
    with pytest.raises(CoreFault, match="result byte 0 is 27, expected 00"):
        run_leakage(split(tmp_path, text='scheme.known_answers = ["wrong.rsp"]'))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (".random_i(masks_q)", ".random_i({masks_q[15:1], masks_q[9]})", "is used twice"),
        (".random_i(masks_q)", ".random_i(masks_q ^ masks_q << 1)", "comes from logic"),
        (".c_i     ('0)", ".c_i({2{key_q[1]}})", "share 1 reaches the wrong input"),
        (".c_i     ('0)", ".c_i(product)", "comes back to it"),
        ("spy_o[2:0] = {^wiped_q,", "spy_o[2:0] = {key_q[0][0] ^ masks_q[0],", "and a mask"),
    ],
)
@pytest.mark.full
def test_gadgets_must_be_wired_as_their_proofs_assume(old, new, message):
    report = run_leakage(edited(SPLIT, "split.sv", old, new), zeroize_at=9)
    assert any(message in finding.message for finding in report.findings)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mask = []", r"mine\.toml: leakage\.mask: a manifest has no such key"),
        ('top = "other"', "leakage.top: no source has a module other"),
        ('secret = ["kee"]', r"leakage.secret\[0\]: the design has no field kee"),
        ('secret = [{ field = "key", length = 2 }]', "not within key"),
        ("secret = []", "takes no secret"),
        ('input_share = "mask_i"', "contradicts input_share"),
        ("public.result.bits.sign = 1", "has no operation sign"),
        *(
            pytest.param(*row, marks=pytest.mark.full)
            for row in [
                ('masks = ["spy_o"]', "leakage.masks: split has no input spy_o"),
                ("held.rst_ni = 1", "rst_ni has another use"),
                ('steps = ["pc"]', r"leakage.steps\[0\]: the netlist has no signal pc"),
                ('public.result.signal = "u_result.value"', "has no signal u_result.value"),
                (
                    'gadgets.pqs_mask_and.shared = ["a_i"]',
                    "its output z_o should be under `shared`",
                ),
            ]
        ),
    ],
)
def test_a_bad_declaration_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        run_leakage(split(tmp_path, text=f"leakage.{text}"))


@pytest.mark.parametrize(
    ("design", "options", "message"),
    [
        ("mlkem-tiny", {}, "--op is needed; there are keygen"),
        ("mlkem-tiny", {"op": "check-ek"}, "takes no secret"),
        ("mlkem-tiny", {"op": "encaps", "case": "bad"}, "--case cannot be 'bad' here"),
        ("keccak", {"traces": 0}, "--traces should be from 1"),
        ("keccak", {"plot": "t.txt"}, "a plot's name ends in"),
    ],
)
def test_bad_options_are_refused_before_synthesis(design, options, message):
    with pytest.raises(InputError, match=message):
        run_leakage(design, **options)


def made(name, set_name, op, case="good"):
    design = load_design(name)
    return jobs.trials(design, Declaration.of(design), design.find_set(set_name), op, case, 64, 0)


@pytest.mark.parametrize(
    ("design", "set_name", "op", "secret"),
    [
        ("keccak", "SHA3-512", "hash", {"msg": [0, 76]}),
        ("mlkem-tiny", "ML-KEM-512", "keygen", {"d": [0, 32], "z": [0, 32]}),
        ("mlkem-tiny", "ML-KEM-512", "encaps", {"m": [0, 32]}),
        ("mlkem-tiny", "ML-KEM-512", "decaps", {"dk": [0, 768, 1600, 1632]}),
        ("mlkem-tiny", "ML-KEM-512", "decaps:seed", {"d": [0, 32], "z": [0, 32]}),
        *(
            pytest.param(*row, marks=pytest.mark.full)
            for row in [
                ("mldsa-tiny", "ML-DSA-44", "sign", {"rnd": [0, 32], "sk": [32, 64, 128, 896]}),
                ("saber-compact", "LightSaber", "decaps", {"dk": [0, 832, 1536, 1568]}),
            ]
        ),
    ],
)
def test_only_the_secret_bytes_differ_between_the_groups(design, set_name, op, secret):
    (trial,) = made(design, set_name, op)
    edges = {
        name: np.flatnonzero(np.diff(marks, prepend=False, append=False)).tolist()
        for name, marks in trial.secret.items()
    }
    assert edges == secret
    for name, others in trial.others.items():
        assert others[0].tobytes() == trial.job.inputs[name]
        assert ((others != others[0]).any(axis=0) == trial.secret[name]).all()


def test_a_bad_ciphertext_is_one_bit_from_the_good_one():
    good, bad = (made(OPENER, None, "open", case)[0].job.inputs["c"] for case in ("good", "bad"))
    assert (int.from_bytes(good) ^ int.from_bytes(bad)).bit_count() == 1


@pytest.mark.full
def test_a_key_that_stays_inside_is_made_first_and_tested_too():
    design = load_design(VAULT)
    op = list(design.layouts[design.default_set])[1]
    assert len(made(VAULT, None, op)) == 2
    report = run_leakage(design, op=op)
    assert report.complete and min(f.cycle for f in report.findings if f.cycle is not None) < 0


def test_a_line_is_followed_through_its_engines_queue():
    counter = [0, 4, 5, 6, 6, 6, 6, 6]
    written = [0, 0, 1, 1, 2, 2, 2, 2]
    read = [0, 0, 0, 1, 1, 1, 2, 2]
    valid = [0, 0, 0, 1, 1, 1, 1, 0]
    lines = _lines(*map(np.array, (counter, written, read, valid)))
    assert lines.tolist() == [-1, -1, -1, 4, 4, 4, 6, -1]


@pytest.mark.parametrize(("traces", "tests"), [(40, 1), (96, 10**9)])
def test_the_limits_are_those_of_fishers_exact_test(traces, tests):
    allowed = Fraction(statistics.FALSE_ALARM) / tests
    for total, limit in enumerate(statistics.count_limits(traces, tests).tolist()):
        ways = [math.comb(traces, a) * math.comb(traces, total - a) for a in range(total + 1)]
        beyond, nearly = (
            Fraction(sum(n for a, n in enumerate(ways) if abs(2 * a - total) >= least), sum(ways))
            for least in (limit, limit - 2)
        )
        assert beyond <= allowed < nearly, total


@pytest.mark.full
@pytest.mark.parametrize(
    ("design", "op", "complete"),
    [
        ("keccak", "hash", True),
        ("mlkem-compact", "keygen", False),
        ("mlkem-compact", "encaps", True),
        ("mlkem-compact", "decaps", True),
    ],
)
def test_the_unmasked_cores_fail(design, op, complete):
    report = run_leakage(design, op=op)
    assert report.complete == complete and report.power.leaking_samples
    inside = [each for each in report.findings if "u_sponge" in each.signal]
    assert inside and (design == "keccak" or "program line" in inside[0].step)
