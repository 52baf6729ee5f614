"""The t-test on measured traces, however they were saved."""

import gzip
import math
import tracemalloc

import numpy as np
import pytest

from pqsilicon import InputError, run_ttest
from pqsilicon.leakage import measured, statistics
from support import cli, cli_json

RANDOM = np.random.default_rng(1)
GROUPS = RANDOM.integers(2, size=1001)
QUIET = RANDOM.integers(90, 110, (1001, 37)).astype(np.int16)
LEAKY = QUIET + 4 * np.outer(GROUPS, np.arange(37) == 20).astype(np.int16)


def welch(a, b):
    return (a.mean() - b.mean()) / math.sqrt(a.var(ddof=1) / len(a) + b.var(ddof=1) / len(b))


def test_the_command_finds_one_leaking_sample(tmp_path):
    np.savez(tmp_path / "run.npz", quiet=QUIET, leaky=LEAKY, groups=GROUPS)
    groups = ["--groups", "run.npz:groups"]
    assert cli("ttest", "run.npz:quiet", *groups, cwd=tmp_path).returncode == 0
    report = cli_json("ttest", "run.npz:leaky", *groups, "--plot", "t.png", cwd=tmp_path, status=1)
    fixed, random = (np.split(LEAKY[n == GROUPS, 20], [(n == GROUPS).sum() // 2]) for n in (0, 1))
    wanted = round(min(abs(welch(a, b)) for a, b in zip(fixed, random, strict=True)), 2)
    power = {"samples": 37, "threshold": 4.5, "leaking_samples": 1, "first_leak": 20}
    assert report["power"] == {**power, "largest_t": wanted}
    assert (tmp_path / "t.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "saved",
    [
        np.asfortranarray(LEAKY),
        LEAKY.astype(">f4"),
        LEAKY + 1e9,
        LEAKY[:, None],
        LEAKY.astype("u1"),
    ],
)
def test_every_way_of_saving_gives_the_same_result(tmp_path, monkeypatch, saved):
    wanted = run_ttest(LEAKY[GROUPS == 0], LEAKY[GROUPS == 1])
    monkeypatch.setattr(measured, "_BLOCK", 3000)
    np.save(tmp_path / "t.npy", saved)
    np.savez_compressed(tmp_path / "t.npz", saved)
    (tmp_path / "t.gz").write_bytes(gzip.compress((tmp_path / "t.npy").read_bytes()))
    for name in ("t.npy", "t.npz", "t.gz"):
        assert run_ttest(tmp_path / name, groups=GROUPS[:, None] == 1) == wanted


def test_a_difference_in_one_half_alone_or_with_no_spread():
    drift = np.vstack([LEAKY[:400] * 2 - QUIET[:400], QUIET[400:]])
    assert run_ttest(drift, groups=GROUPS).ok
    assert run_ttest(np.full((1001, 2), 0.1), groups=GROUPS).power.largest_t == 0
    assert not run_ttest(GROUPS * 0.1, groups=GROUPS).ok


def test_memory_does_not_grow_with_the_traces(tmp_path, monkeypatch):
    monkeypatch.setattr(measured, "_BLOCK", 1 << 14)
    np.save(tmp_path / "t.npy", RANDOM.integers(256, size=(4000, 2000), dtype=np.uint8))
    tracemalloc.start()
    try:
        assert run_ttest(tmp_path / "t.npy", tmp_path / "t.npy").ok
        assert tracemalloc.get_traced_memory()[1] < 2 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("high", [1, 8, 20, 40, 128, 512])
def test_the_threshold_holds_for_the_exact_law_of_two_valued_power(high):
    """`high` of a half's 1,024 traces draw more than the rest, which is far from a normal law."""
    traces, samples = 512, 100_000
    threshold, chance = statistics.t_threshold(traces, samples), 0.0
    for a in range(high + 1):
        fixed, random = (np.arange(traces) < count for count in (a, high - a))
        if a > high - a and (a == traces or welch(fixed, random) > threshold):
            ways = math.comb(traces, a) * math.comb(traces, high - a)
            chance += ways / math.comb(2 * traces, high)
    assert 2 * chance**2 * samples < statistics.FALSE_ALARM and threshold < 4.7


def test_bad_files_get_clear_errors(tmp_path):
    def refused(message, content, groups=GROUPS, name="t.npy"):
        path = tmp_path / name
        if isinstance(content, bytes):
            path.write_bytes(content)
        elif content is not None:
            np.save(path, content)
        with pytest.raises(InputError, match=message):
            run_ttest(path, groups=groups)

    refused("t.npy: cannot read it: No such file", None)
    refused(
        "t.npy: trace 3, sample 0 is nan", np.where(np.arange(1001)[:, None] == 3, np.nan, QUIET)
    )
    whole = (tmp_path / "t.npy").read_bytes()
    refused("t.npy: the file is cut short", whole[:5000])
    for content in (b"", b"1,2,3\n", b"PK", b"\x1f\x8b", whole[:40], whole.replace(b"}", b"(", 1)):
        refused("t.npy: it is damaged, or not a file of NumPy's", content)
    refused("it holds object", np.array([[{}]]))
    refused("it holds complex", QUIET * 1j)
    refused(r"its shape is \(2, 3, 4\)", np.zeros((2, 3, 4)))
    refused(r"its shape is \(1001, 0\)", QUIET[:, :0])
    refused("one value for each of the 37 traces", QUIET.T)
    refused("value 0 is 2, and should be 0", QUIET, np.full(1001, 2))
    refused("1,001 fixed and 0 random traces", QUIET, np.zeros(1001))
    refused("give either", QUIET, None)
    np.savez(tmp_path / "t.npz", a=QUIET, b=QUIET)
    refused("add :NAME for one of its arrays, a, b", None, name="t.npz")
    with pytest.raises(InputError, match=r"37 samples in a trace.* has 36"):
        run_ttest(QUIET, QUIET[:, 1:])
