"""The compiler's stages, on the IR alone or on a few lines of C."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pqsilicon import InputError
from pqsilicon.hls import Calls
from pqsilicon.hls.builder import Builder
from pqsilicon.hls.front import reader
from pqsilicon.hls.ir import Array, Op, Place, const
from pqsilicon.hls.passes import expand, facts, pointers
from pqsilicon.hls.passes.dependence import Addresses
from pqsilicon.hls.passes.simplify import simplify

LLVM = """@left = global [4 x i32] zeroinitializer, align 4
@right = global [4 x i32] zeroinitializer, align 4
@alone = global i16 7, align 2
define i16 @pqs_job(i32 %msg_len, i32 %ctx_len) {
entry:
  %empty = icmp eq i32 %msg_len, 0
  %either = select i1 %empty, ptr @left, ptr @right
  %at = and i32 %ctx_len, 3
  %word = getelementptr inbounds i32, ptr %either, i32 %at
  store i32 1, ptr %word, align 4
  %got = load i16, ptr @alone, align 2
  ret i16 %got
}
"""


def test_reading_points_to_and_ranges():
    program = reader.read(LLVM)
    simplify(program.functions["pqs_job"])
    pointers.analyse(program)
    ops = {op.kind: op for op in program.ops()}
    assert {array.name for array in ops["store"].arrays} == {"left", "right"}
    assert [array.content for array in ops["load"].arrays] == [b"\7\0"]
    assert facts.analyse(program)[ops["mul"]] == facts.Fact(low=0, high=12, zeros=2)


def test_accesses_overlap_only_where_their_bytes_do():
    build, base = Builder([], Place()), Op("param", 32)
    like = Op("span", 32, arrays=frozenset([Array("a", 64, 4)]))
    word = build.load(like, build("add", base, 4), 4, 1)
    overlap = Addresses(facts.Facts()).may_overlap
    hit = [at for at in range(12) if overlap(word, build.load(like, build("add", base, at), 2, 1))]
    assert hit == [3, 4, 5, 6, 7]


@given(st.integers(1, 2**32 - 1), st.integers(1, 32), st.data())
def test_division_by_a_constant_is_exact(divisor, bits, data):
    most = (1 << bits) - 1
    for value in (most, max(0, most - most % divisor - 1), data.draw(st.integers(0, most))):
        quotient = expand._quotient(Builder([], Place()), const(64, value), most, divisor)
        assert quotient.value == value // divisor


def test_arrays_share_a_memory_only_if_one_access_reaches_both(compiled):
    text = """static const uint8_t squares[9] = {0, 1, 4, 9, 16, 25, 36, 49, 64};
    void top(uint8_t a[64], uint8_t b[64], uint8_t c[64], uint8_t which) {
        for (int i = 0; i < 64; i++) (which ? a : b)[i] += squares[c[i] & 7];
    }"""
    memories = compiled(text).program.memories
    groups = {frozenset(a.name.rpartition("_")[2] for a in m.arrays): m for m in memories}
    assert {frozenset("ab"), frozenset("c")} <= set(groups)
    assert groups[frozenset(["squares"])].content[8] == 64


@pytest.mark.parametrize(
    ("body", "interval", "limit"),
    [
        ("b[i] = a[i] + 1", 1, ""),
        ("b[i] = a[i] + a[199 - i]", 2, "the read port of"),
        ("a[b[i] & 127] += i", 2, "a dependence through"),
        ("x = x * x + a[i], b[i] = x", 2, "the value x"),
    ],
)
def test_a_pipelined_loop_names_what_limits_it(compiled, tmp_path, body, interval, limit):
    text = f"""void top(uint16_t a[200], uint16_t b[200], uint16_t x) {{
        for (int i = 0; i < 200; i++) {body};
    }}"""
    (tmp_path / "d.toml").write_text('format = 1\n[[loops]]\nat = "mine.c:5"\npipeline = true\n')
    result = compiled(text, "pipeline", directives=tmp_path / "d.toml")
    (loop,) = (cost for at, cost in result.profile.loops.items() if at.function == "top")
    plan = result.schedules[loop.busiest]
    assert (plan.interval, plan.limit[: len(limit)], loop.iterations) == (interval, limit, 200)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("int top(int x) {\nreturn x * 1.5; }", r"mine.c:5: in top: .*floating point"),
        ("int top(int x) { return y; }", r"mine.c:4:\d+: error: .*undeclared"),
        ("int f(int);\nint top(int x) { return f(x); }", r"mine.c:5: .*f, which none of the files"),
        (
            "int top(void) { volatile int n = 2000, a[n]; a[n - 1] = 1; return a[n - 1]; }",
            "needs more than --heap 4096",
        ),
        ('int top(int x) {\n__asm__ volatile("nop"); return x; }', r"mine.c:5: .*inline assembly"),
        ("void top(uint8_t *out) { *out = 1; }", "give --size out=N"),
        ("void top(uint8_t **out) { }", "leads to a pointer"),
        ("void top(uint_fast16_t out[2]) { out[0] = 1; }", "use the exact types of stdint.h"),
        ("void top(const uint8_t in[2]) { }", "returns nothing and writes through no pointer"),
        ("int other(void) { return 1; }", "no function top is defined"),
        ("int top(uint32_t i) { return *(volatile char *)(size_t)(i & 255); }", "give --range"),
        (
            "int top(const uint8_t a[40], uint8_t i) {\nreturn a[i & 63]; }",
            r"mine.c:5: this access leaves its array",
        ),
    ],
)
def test_what_cannot_be_compiled_is_named(compiled, text, message):
    with pytest.raises(InputError, match=message):
        compiled(text)


def test_recursion_and_the_pool_have_their_bounds(compiled):
    text = """static uint32_t walk(uint32_t n) {
        volatile uint32_t *cell = malloc(40);
        if (!cell) abort();
        *cell = n;
        uint32_t sum = n < 2 ? 1 : walk(n - 1) * 3 + walk(n - 2);
        sum ^= *cell;
        free((void *)cell);
        return sum;
    }
    uint32_t top(uint8_t n) { return walk(n); }"""
    calls = Calls(ranges={"n": (0, 6)}, cases=3)
    assert compiled(text, calls=calls, depth=6, heap=240).profile.cycles
    for bounds in ({"depth": 5}, {"heap": 232}):
        with pytest.raises(InputError, match="gives up"):
            compiled(text, calls=calls, **bounds)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('at = "mine.c:9"', "that file has mine.c:4"),
        ('at = "top"\nunroll = 0', "unroll"),
        ('at = "top"\npipelined = true', "pipelined"),
    ],
)
def test_a_bad_directive_names_its_place(compiled, tmp_path, entry, message):
    (tmp_path / "d.toml").write_text(f"format = 1\n[[loops]]\n{entry}\n")
    text = "void top(uint8_t a[99]) { for (int i = 0; i < 99; i++) a[i]++; }"
    with pytest.raises(InputError, match=f"d.toml.*{message}"):
        compiled(text, directives=tmp_path / "d.toml")
