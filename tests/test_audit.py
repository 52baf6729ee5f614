"""The audit passes cores that keep the promises, and each of its checks fails one that does not."""

import re

import pytest

from pqsilicon import InputError, list_designs, run_audit
from support import CORES, NTT, VAULT, cli, cli_json, edited, extending, faulty_toy

full = pytest.mark.full
SEALED = CORES / "sealed.toml"
FAULTS = dict(re.findall(r"([A-Z]\w+) = (\d+)[,;]", (CORES / "sealed.sv").read_text()))
OURS = [design.name for design in list_designs()]


def broken(folder, fault):
    flags = (255 - int(FAULTS[fault])) << 8 | int(FAULTS[fault])
    text = "\n".join(f"operations.{op}.flags = {flags}" for op in ("tag", "again"))
    return extending(folder, SEALED, text)


def failures(report):
    return {check.name: check.message for check in report.checks if check.result == "failed"}


def test_a_sound_core_passes_every_check():
    report = cli_json("audit", SEALED, "--trials", 30)
    assert (report["passed"], report["failed"], report["skipped"]) == (11, 0, 0)
    assert all(check["trials"] == check["planned"] > 1 for check in report["checks"])


@pytest.mark.parametrize(
    ("fault", "part", "check", "message"),
    [
        ("SlowOnOddKey", "constant-time", "Sealed-1 tag, over key", r"it took \d+ cycles, and"),
        ("EarlyOnOddKey", "constant-time", "Sealed-1 tag, over key", "its handshakes differ"),
        ("KeptAfterWipe", "zeroize", "a wipe after a job", "differ in spare_q"),
        ("KeptInJob", "zeroize", "a wipe in a job", r"wiped in cycle \d+: .* differ in spare_q"),
        ("NeverReset", "robustness", "each job first after a random power-up", "tag byte 0"),
        ("Stale", "robustness", "every order of two jobs", "again after Sealed-1 again"),
        ("Impatient", "robustness", "stalls", "stalled"),
        ("Confused", "robustness", "a reset or a wipe in a job", "the next job"),
        ("AnyLength", "robustness", "short and long streams", "hung|expected INPUT_"),
        ("AnyReserved", "robustness", "garbage commands", "expected BAD_COMMAND"),
        ("HangsOnOnes", "robustness", "garbage inputs", "with ones for .*hung"),
    ],
)
def test_each_check_catches_its_fault(tmp_path, fault, part, check, message):
    # A value from power-up can spoil the plain jobs that come first, which is found as such.
    reports = (run_audit(broken(tmp_path, fault), only=part, seed=seed) for seed in range(8))
    found = next(filter(lambda found: "plain jobs" not in found, map(failures, reports)), {})
    assert re.search(message, found.get(check, "")), found


def test_a_failure_is_shown_and_sets_the_exit_status(tmp_path):
    done = cli("audit", broken(tmp_path, "KeptAfterWipe"))
    assert done.returncode == 1
    assert "FAIL a wipe after a job: " in done.stdout


def test_a_core_with_wrong_answers_is_not_audited(tmp_path):
    report = run_audit(faulty_toy(tmp_path, "WrongByte"))
    assert (report.passed, list(failures(report))) == (0, ["plain jobs"])


def test_what_a_core_does_not_promise_fails_all_the_same():
    report = run_audit(NTT, trials=1)
    assert {"a wipe after a job", "short and long streams"} <= set(failures(report))
    assert report.passed
    assert any("zeroize" in text for text in report.departures)


def test_a_key_that_stays_inside_is_made_before_its_use():
    report = run_audit(VAULT, only=["constant-time", "robustness"], trials=2)
    passed = {check.name for check in report.checks if check.result == "passed"}
    assert {"Vault-1 tag, over word", "every order of two jobs"} <= passed


def test_the_budget_cuts_checks_short_and_leaves_long_jobs_out():
    report = run_audit(SEALED, only="robustness", budget=50)
    assert any(check.trials < check.planned for check in report.checks)
    report = run_audit("mlkem-compact", "ML-KEM-512", only="constant-time", trials=1, budget=4000)
    assert "ML-KEM-512 decaps" in {c.name for c in report.checks if c.result == "skipped"}
    with pytest.raises(InputError, match=r"no check could run.*more than the budget"):
        run_audit(SEALED, budget=3)


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--only", "speed"], "no part 'speed'"), (["--trials", 0], "at least 1")],
)
def test_bad_options(options, message):
    done = cli("audit", SEALED, *options)
    assert (done.returncode, message in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("design", "name"),
    [("mlkem-compact", "ML-KEM-512"), ("saber-compact", "LightSaber"), ("mldsa-fast", "ML-DSA-44")],
)
def test_a_short_audit_and_soak_of_each_scheme(design, name):
    only = ["constant-time", "robustness"]
    report = run_audit(design, name, only=only, trials=2, budget=100_000, soak_jobs=12)
    assert not failures(report)
    assert {check.part for check in report.checks if check.trials} == {*only, "soak"}


@full
def test_the_soak_and_the_twins_catch_a_broken_decapsulation():
    lax = edited("saber-compact", "pqs_store_engine.sv", "compared && packs_i", "1'b0")
    assert "decaps: ss byte" in run_audit(lax, "LightSaber", soak_jobs=20).checks[0].message
    old = "done_o && packs_i && last_i"
    hasty = edited("saber-compact", "pqs_store_engine.sv", old, f"({old} || rejected_o)")
    found = failures(run_audit(hasty, "LightSaber", only="constant-time"))
    assert list(found) == ["LightSaber decaps, over keys, and good and bad ciphertexts"]


@full
@pytest.mark.parametrize("design", OURS)
def test_our_designs_pass(design):
    assert not failures(run_audit(design))
