"""C as people write it. Each program is checked in the model against its native run."""

import struct
from pathlib import Path

import pytest

from pqsilicon import InputError, hls, load_design
from pqsilicon.hls import Calls, Options, compile_c, user
from pqsilicon.vectors import rsp

CHECKS_FIRST = """int top(uint16_t out[32], const uint16_t key[32]) {
    for (int i = 0; i < 32; i++) if (key[i] >= 3329 || key[i] < LEAST) return -1;
    for (int i = 0; i < 32; i++) for (int j = 0; j < 32; j++) out[i] += key[j] * key[i ^ j];
    return 0;
}"""


@pytest.fixture
def made(tmp_path, monkeypatch):
    """The report and the known answers, with no simulator built."""
    monkeypatch.setattr(hls, "_check", lambda subject, manifest: 0)

    def run(files, top="top", variant="baseline", defines=None, **calls):
        out, calls = tmp_path / "out", Calls(**{"cases": 3} | calls)
        report = compile_c(files, top, out, Options(variant), calls=calls, defines=defines)
        return report, rsp.parse("answers", (out / "answers.rsp").read_text()).records

    return run


def test_a_benchmark_that_prints_among_files_that_it_does_not_need(c_file, made):
    main = c_file(
        """#include <inttypes.h>
        #include <math.h>
        #include <memory.h>
        #include <stdio.h>
        #include <time.h>
        #include <vendor/trace.h>
        #include <stdarg.h>
        uint32_t mix(uint32_t);
        void dump(FILE *to, unsigned __int128 *x) { fprintf(to, "%f", sqrt(clock())); fclose(to); }
        static void say(const char *form, ...) {
            va_list rest; va_start(rest, form); vfprintf(stderr, form, rest); va_end(rest);
        }
        int main(int argc, char **argv) {
            uint32_t sum = mix(argc) + (int)log2(256);
            printf("%" PRIu32 " %f\\n", sum, sum / 3.0), puts(argv[0]), say("%d", 1);
            if (sum != 15) return 1;
        }"""
    )
    mix = c_file("uint32_t mix(uint32_t x) { return 7 * x; }\nint main() { return 2; }", "mix.c")
    unneeded = [c_file("#error x86 only", "avx.c"), c_file("int sum(void) {}", "other.c")]
    with pytest.raises(InputError, match=r"main is defined both at .*mine.c:16 and .*mix.c:5"):
        made([main, mix], "main")
    c_file("uint32_t mix(uint32_t x) { return 7 * x; }", "mix.c")
    report, answers = made([main, mix, *unneeded], "main")
    assert answers[0].hex("result") == bytes(4)
    assert report.left_out == list(map(str, unneeded))
    assert [text.partition(" was")[0] for text in report.warnings] == [
        f"{main}:9: <vendor/trace.h>"
    ]


def test_lengths_in_structs_and_outputs_that_are_partly_written(c_file, made):
    source = c_file(
        """#define top lib_top
        typedef struct { int16_t c[4]; } poly;
        typedef struct { uint8_t tag; size_t used; long sum; poly v[2]; } state;
        uint8_t *top(uint8_t out[8], size_t *length, state *s) {
            uint8_t scratch[s->used + 1];
            for (size_t i = 0; i <= s->used; i++) scratch[i] = 9;
            memcpy(out, scratch, *length = s->used);
            s->sum = s->v[1].c[3] - 1;
            return out;
        }"""
    )
    ranges = {"s.v": (-3328, 3328), "s.used": (0, 5)}
    calls = {"sizes": {"length": 1}, "outputs": ["out", "length"], "ranges": ranges}
    _, answers = made([source], **calls)
    states = [struct.unpack("<4xIi8h", record.hex("s_out")) for record in answers[1:]]
    assert states == [(0, -3329, *[-3328] * 8), (5, 3327, *[3328] * 8)]
    assert (answers[2].hex("out"), answers[2].hex("length")) == (b"\t" * 5 + bytes(3), b"\5\0\0\0")
    assert "result" not in answers[0]
    with pytest.raises(InputError, match=r"--range s: s\.tag holds 0 to 255"):
        made([source], **calls | {"ranges": {"s": (-3328, 3328)}})


def test_the_systems_randombytes_gives_way_to_the_jobs(c_file, made):
    head = "int randombytes(unsigned char *x, unsigned long long n)"
    system = c_file(f"#include <unistd.h>\n{head} {{ return read(3, x, n); }}", "rng.c")
    source = c_file(f"{head};\nuint16_t top() {{ uint16_t x; randombytes(&x, 2); return x; }}")
    _, answers = made([source, system])
    assert answers[0].hex("result") == answers[0].hex("random")


def test_the_call_that_does_the_work_is_profiled(c_file, made):
    report, answers = made([c_file(CHECKS_FIRST)], variant="pipeline", defines={"LEAST": "0"})
    assert answers[0].hex("result") == bytes(4) != answers[1].hex("result")
    assert "mine.c:6#1: this loop in top is costly, but only 1 of the 3" in report.warnings[0]
    outer, inner = report.loops[:2]
    assert (outer.at, inner.at, inner.pipelined) == ("mine.c:6#1", "mine.c:6#2", True)
    assert 32 * 32 <= inner.cycles < outer.cycles < report.cycles


def test_a_loop_that_no_call_reaches_is_named_until_real_inputs_are_given(c_file, made, tmp_path):
    source, file = c_file(CHECKS_FIRST), tmp_path / "in.rsp"
    short, _ = made([source], defines={"LEAST": "1"})
    assert "mine.c:6#1: this loop in top is costly, but the calls never" in short.warnings[0]
    assert short.warnings[0] in load_design(short.design).departures
    file.write_text(f"Key = {'0100' * 32}\n\nKey = {', '.join(['0x2'] * 32)}\n")
    report, answers = made([source], defines={"LEAST": "1"}, inputs=file, outputs=["out"])
    assert [record.hex("out")[:2] for record in answers] == [b"\x20\0", b"\x80\0"]
    assert (report.warnings, report.cycles > 10 * short.cycles) == ([], True)


def test_work_that_a_check_guards_is_missed_even_if_its_loops_ran(c_file, made):
    source = c_file(
        """static void stir(uint8_t *a) { for (int i = 1; i < 200; i++) a[i] += a[i - 1] + i; }
        int top(uint8_t a[200], uint32_t tag) {
            stir(a);
            if (tag != 0x1234u + a[199]) return -1;
            stir(a);
            return 0;
        }"""
    )
    assert "mine.c:8: this call of stir in top is costly" in made([source])[0].warnings[0]


def test_a_file_of_inputs_gives_sizes_and_names_its_faults(c_file, tmp_path):
    source = c_file("int top(const char *m, size_t n, const char k[2]) { return n + m[2] + k[0]; }")

    def subject(text):
        (tmp_path / "in.rsp").write_text(text)
        return user.subject([source], "top", [], Calls(inputs=tmp_path / "in.rsp"))

    found = subject("m = 01\nn = 10\nm = 010203\nn = 0x10\n")
    assert [(each.inputs["m"], each.inputs["n"][0]) for each in found.examples] == [
        (b"\1\0\0", 10),
        (b"\1\2\3", 16),
    ]
    assert found.warnings == [f"{tmp_path / 'in.rsp'} has no k, so its values are random"]
    for text, message in [
        ("m = 01\nk = 00", r"k \(line 2\) has 1 bytes, and should have 2"),
        ("m = 01\nn = -1", r"n \(line 2\) takes whole numbers from 0 to 4294967295, not '-1'"),
    ]:
        with pytest.raises(InputError, match=message):
            subject(text)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (
            ["int f(int);\nint top(int x) { return f(x); }", "int f(int x) {\nreturn y; }"],
            r"1\.c:5:\d+: error: use of undeclared identifier 'y'",
        ),
        (['#include "params.h"\nint top(void) { return 1; }'], r"0\.c:4.*its folder with -I"),
        (["int lib_top(void) { return 1; }"], "no function top is defined in .*; there is lib_top"),
        (
            ['#include <stdio.h>\nint top(void) { return fgetc(fopen("", "r")); }'],
            r"0\.c:5: in top: cannot compile a use of fopen",
        ),
        (
            ["int top(const uint8_t a[40], uint32_t i) {\nreturn a[i]; }"],
            r"0\.c:5: this access leaves its array; run natively, top ended on .* with i = \d+",
        ),
        (
            ["struct s { int *p; };\nint top(struct s *a) { return 1; }"],
            r"0\.c:5: a\.p of top is a",
        ),
    ],
)
def test_a_refusal_gives_its_cause_and_its_line(c_file, texts, message):
    files: list[Path] = [c_file(text, f"{index}.c") for index, text in enumerate(texts)]
    with pytest.raises(InputError, match=message):
        user.subject(files, "top", [], Calls())
