"""What makes the hardware small and fast. The model checks each program against its C."""

import pytest

from pqsilicon import InputError
from pqsilicon.hls.back import registers, schedule
from pqsilicon.hls.back.lifetimes import Lifetimes

ROUNDS = """#define R(x, y, z, k) x += (y << 7 | y >> 57) + (z ^ k); z ^= x + (y & ~x);
uint64_t top(uint64_t a, uint64_t b, uint64_t c) {{ {} return a ^ b ^ c; }}"""
BUTTERFLIES = """void top(uint16_t r[256], uint16_t zeta) {{
    for (unsigned j, len = 64; len >= 4; len >>= 1)
        for (unsigned start = 0; start < 128; start = j + {})
            for (j = start; j < start + len; j++) {{
                uint16_t t = zeta * r[j + len];
                r[j + len] = r[j] - t, r[j] += t;
            }}
}}"""
MATRIX = """void top(uint16_t out[8], const uint16_t m[320], uint16_t v[40]) {{
    for (int row = 0; row < 8; row++) {{
        uint16_t sum = 0;
        for (int j = 0; j < 40; j++) sum += (uint32_t)m[40 * row + j] * v[j];
        {}[row] = sum;
    }}
}}"""


@pytest.fixture
def directed(compiled, tmp_path):
    """Compiles with one directive, and gives that loop's cost and schedule."""

    def run(text, line, keys):
        entry = "\n".join([f'at = "mine.c:{line}"', "pipeline = true", *keys])
        (tmp_path / "d.toml").write_text(f"format = 1\n[[loops]]\n{entry}\n")
        result = compiled(text, "pipeline", directives=tmp_path / "d.toml")
        (loop,) = (cost for at, cost in result.profile.loops.items() if at.line == line)
        return loop, result.schedules[loop.busiest]

    return run


def rounds(count):
    turns = ("a, b, c", "b, c, a", "c, a, b")
    return " ".join(f"R({turns[n % 3]}, {pow(3, 40 + n, 1 << 63)}ull)" for n in range(count))


def test_repeated_rounds_become_one_loop(compiled):
    result = compiled(ROUNDS.format(rounds(30)))
    loops = [cost for at, cost in result.profile.loops.items() if at.function == "top"]
    assert [loop.iterations for loop in loops] == [30]
    assert sum(op.kind == "add" and op.width == 64 for op in result.program.ops()) == 3


def test_long_code_that_never_repeats_shares_registers(compiled):
    steps = (
        f"a += (b << {n} | b >> {64 - n}) + c; c -= a + b; b += c - (a >> 1);" for n in range(1, 40)
    )
    result = compiled(ROUNDS.format(" ".join(steps)))
    function = max(result.program.functions.values(), key=lambda each: len(list(each.ops())))
    shared = registers.share(Lifetimes(function, result.schedules))
    assert len(shared) > 100
    assert len(set(shared.values())) < len(shared) / 5


def test_functions_share_the_multipliers(compiled):
    text = """static void scale(uint16_t *a) {
        for (int i = 0; i < 20; i++) a[i] = a[i] * 20159u >> 16;
    }
    static void square(uint16_t *a) { for (int i = 0; i < 20; i++) a[i] *= (uint32_t)a[i]; }
    void top(uint16_t a[20]) { square(a), scale(a), square(a); }"""
    result = compiled(text)
    assert sum(op.kind == "product" for op in result.program.ops()) == 2
    assert len(schedule.multipliers(result.schedules)) == 1


@pytest.mark.parametrize(("step", "overlap"), [("len", False), ("len / 2", True)])
def test_a_collapsed_transform_is_fast_only_if_its_groups_are_apart(directed, step, overlap):
    loop, plan = directed(BUTTERFLIES.format(step), 7, ["unroll = 4", "collapse = true"])
    assert loop.entries == 5
    assert (plan.interval > 2, plan.limit.startswith("a dependence")) == (overlap, overlap)


def test_jammed_rows_share_their_loads(directed):
    loop, _ = directed(MATRIX.format("out"), 7, ["unroll = 4", "jam = 2"])
    loads = sum(op.kind == "load" for op in loop.busiest.ops)
    assert (loop.iterations, loads) == (8 * 40 // 8, 3)


def test_a_jam_that_would_change_the_result_is_refused(directed):
    with pytest.raises(InputError, match=r"d.toml.*cannot jam 'mine.c:7'"):
        directed(MATRIX.format("v"), 7, ["jam = 2"])


def test_pointers_that_never_meet_in_one_call_are_apart(directed):
    text = """static void step(uint8_t *to, const uint8_t *from) {
        for (int i = 0; i < 50; i++) to[i] = from[49 - i] + 1;
    }
    void top(uint8_t a[50], uint8_t b[50]) { step(a, b), step(b, a); }"""
    assert directed(text, 5, [])[1].interval == 1
    assert directed(text.replace("step(b, a)", "step(b, b)"), 5, [])[1].interval > 1


def test_pipeline_beats_unroll_on_a_convolution(compiled):
    text = """void top(uint16_t r[61], const uint16_t a[61], const uint16_t b[61]) {
        for (int k = 0; k < 61; k++)
            for (int i = 0; i <= k; i++) r[k] += (uint32_t)a[k - i] * b[i];
    }"""
    unrolled, pipelined = (compiled(text, each).profile.cycles for each in ("unroll", "pipeline"))
    assert pipelined < 0.8 * unrolled
    assert pipelined < 61 * 62 / 2
