"""The user's own C and random programs: simulated RTL against the C run natively."""

import pytest

from hls.programs import any_directives, program
from pqsilicon import CoreFault, InputError, load_design, run_bench
from pqsilicon.hls import Calls, Options, choice, compile_c
from pqsilicon.hls.back import values
from pqsilicon.sim import Job, Simulator, Status, Stimulus
from pqsilicon.tools import verilator
from support import ROOT, cli, cli_json

full = pytest.mark.full
VARIANTS = ("pipeline", "unroll", "any", "baseline", "any")


@pytest.mark.parametrize(
    "seed", [0, 2, *(pytest.param(n, marks=full) for n in (1, *range(3, 100)))]
)
def test_a_random_program(tmp_path, monkeypatch, seed):
    variant = VARIANTS[seed % len(VARIANTS)]
    if variant == "any":
        variant = "pipeline"
        monkeypatch.setattr(choice, "pipelined", any_directives(seed))
    (tmp_path / "random.c").write_text(program(seed))
    report = compile_c([tmp_path / "random.c"], "top", tmp_path, Options(variant))
    assert report.checked == 8
    assert report.cycles == pytest.approx(report.simulated_cycles, rel=0.01, abs=30)
    verilator.lint(load_design(report.design).rtl)


def test_the_example_is_an_ordinary_design(tmp_path):
    source, out = ROOT / "examples" / "hls" / "ntt.c", tmp_path / "my désign"
    command = ["hls", source, "--top", "ntt", "--range", "a=0:3328", "--variant", "pipeline"]
    report = cli_json(*command, "--out", out)
    assert cli_json("kat", "--design", report["design"], "--stall", 30)["passed"] == 8
    simulated = run_bench(report["design"]).operations["run"].cycles.mean
    assert report["cycles"] == pytest.approx(simulated, rel=0.01)
    with Simulator(report["design"]) as core:
        impulse = Job("ntt", "run", {"a": b"\5".ljust(512, b"\0")})
        assert core.run(impulse, Stimulus(zeroize_at=500)).status == Status.ZEROIZED
        assert core.run(impulse).outputs["a_out"] == b"\5\0" * 256

    before = (out / "rtl" / "hls_ntt_ntt.sv").read_text()
    (tmp_path / "kept.toml").write_text((out / "directives.toml").read_text())
    cli_json(*command, "--out", out, "--directives", tmp_path / "kept.toml")
    assert (out / "rtl" / "hls_ntt_ntt.sv").read_text() == before


def test_every_kind_of_parameter_and_a_replaced_function(c_file, tmp_path):
    main = c_file(
        """#include <stdbool.h>
        #include <stdio.h>
        typedef struct { int16_t x, y; } point;
        typedef uint8_t seed[SEED];
        int randombytes(uint8_t *, size_t);
        uint32_t mix(uint32_t);
        static int64_t top(uint8_t *restrict out, const void *msg, size_t Count, point *p,
                           const seed key, bool negate, const int8_t grid[2][3], point by) {
            randombytes(out, 4);
            for (size_t i = 0; i < Count; i++) out[i % 4] ^= ((char *)msg)[i] + key[i % SEED];
            volatile int16_t spare[Count + 1];
            spare[Count] = by.y;
            p->x ^= spare[Count];
            return (negate ? -1 : 1) * (int64_t)mix((uint8_t)grid[1][2]);
        }
        int main(void) { printf("%p", (void *)top); }"""
    )
    slow = c_file("uint32_t mix(uint32_t x) { return x * x % 1000003 / (x | 1); }", "slow.c")
    fast = c_file("uint32_t mix(uint32_t x) { return x & 1 ? x : x ? x - 1 : 0; }", "fast.c")
    calls = Calls({"out": 4, "msg": 21}, {"Count": (0, 21)}, ["out"])
    options = Options(replace={"mix": fast})
    report = compile_c(
        [slow, main], "top", tmp_path / "out", options, calls=calls, defines={"SEED": "5"}
    )
    operation = load_design(report.design).find_set(None).operations["run"]
    assert operation.inputs == ("random", "msg", "count_", "p", "key", "negate", "grid", "by")
    assert operation.outputs == ("out", "p_out", "result")
    assert not any("divide" in function.name for function in report.functions)


def test_a_fault_in_the_back_end_is_caught(c_file, tmp_path, monkeypatch):
    monkeypatch.setattr(values, "OPERATORS", values.OPERATORS | {"xor": "|"})
    source = c_file("uint8_t top(uint8_t a, uint8_t b) { return a ^ b; }")
    with pytest.raises(CoreFault, match="case 0: the hardware gives another result"):
        compile_c([source], "top", tmp_path / "out")


def test_only_an_earlier_runs_files_are_replaced(c_file, tmp_path):
    (tmp_path / "design.toml").write_text("mine")
    with pytest.raises(InputError, match="not from an earlier hls run"):
        compile_c([c_file("int top(void) { return 1; }")], "top", tmp_path)
    assert (tmp_path / "design.toml").read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("kyber --op encaps", "hls --list"),
        ("bike-l3 --op keygen", "it has encaps, decaps"),
        ("kyber512-r3 --op encaps --variant fast", "there are baseline, unroll, pipeline"),
        ("kyber512-r3", "one scheme goes with --op"),
        ("missing.c --top f", "missing.c"),
        ("missing.c --top f --size a", "expected NAME=N"),
    ],
)
def test_bad_usage(tmp_path, arguments, message):
    done = cli("hls", *arguments.split(), "--out", tmp_path / "out")
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert not (tmp_path / "out").exists()
