"""The samplers on crafted draws, which no seed that can be found would give."""

import pytest

from pqsilicon.schemes.hqc.reference import Hqc
from rtl.hqc.cases import BY_NAME, run_bench, words_of

SPARE = 48
each_set = pytest.mark.parametrize("name", BY_NAME)


def sampled(name, draws, bits):
    stream = sum(draw << bits * n for n, draw in enumerate(draws))
    words = words_of(stream, bits * len(draws) + 1024)
    printed = run_bench("sampler_bench", name, words, key=int(bits == 24))
    return [list(each) for each in zip(*printed["positions"], strict=True)], printed["cycles"][0][0]


def key_cycles(name, draws):
    hqc, stream = Hqc(name), iter(draws)
    lists, cycles = sampled(name, draws, 24)
    for found in lists[:2]:
        assert found[: hqc.w][::-1] == hqc.key_positions(stream)
    return cycles


@each_set
def test_a_key_takes_the_same_cycles_until_the_spare_draws_run_out(random, name):
    hqc = Hqc(name)
    n, w, limit = hqc.n, hqc.w, (1 << 24) // hqc.n * hqc.n
    y, x = ([0, *random.sample(range(1, n - 1), w - 2), limit - 1] for _ in range(2))
    cycles = key_cycles(name, y + x)
    streams = {
        "out of range": lambda k: [limit] * k + y + x,
        "the first again": lambda k: y[:-1] + [y[0] + n] * k + y[-1:] + x,
        "the latest again": lambda k: y[:1] * k + y + x,
        "each distance": lambda k: y[:-1] + y[-2::-1][:k] + y[-1:] + x,
        "between y and x": lambda k: y + [(1 << 24) - 1] * k + x,
        "at the very end": lambda k: y + x[:-1] + (x[:-1] * 9)[:k] + x[-1:],
    }
    for about, stream in streams.items():
        for refused in (1, 2, SPARE - 1, SPARE):
            assert key_cycles(name, stream(refused)) == cycles, (about, refused)
        assert key_cycles(name, stream(SPARE + 1)) == cycles + 1, about
    assert key_cycles(name, streams["at the very end"](500)) > cycles
    assert key_cycles(name, y + y[::-1]) == cycles, "x may share positions with y"


@each_set
def test_noise_takes_the_same_cycles_whatever_repeats(random, name):
    hqc = Hqc(name)
    n, indices = hqc.n, range(hqc.w_r)

    def draws_for(positions):
        return [-(-(position - i << 32) // (n - i)) for i, position in enumerate(positions)]

    lists = [
        [0 for _ in indices],
        [(1 << 32) - 1 for _ in indices],
        [random.getrandbits(32) for _ in indices],
        # A position that is replaced by its index makes the one before it a repeat.
        draws_for([*indices[1:], indices[-1]]),
        draws_for([n - 1, *(1000 + i for i in indices[2:]), n - 1]),
        [draw - 1 for draw in draws_for([2000 + 7 * i for i in indices])],
        *(draws_for([random.randrange(i, top) for i in indices]) for top in (160, 200, 1000)),
    ]
    times = set()
    for start in range(0, len(lists), 3):
        draws = [draw for each in lists[start:][:3] for draw in each]
        (found, cycles), stream = sampled(name, draws, 32), iter(draws)
        assert [each[: hqc.w_r] for each in found] == [hqc.noise_positions(stream) for _ in found]
        times.add(cycles)
    assert len(times) == 1


@pytest.mark.parametrize("stride", [127, pytest.param(1, marks=pytest.mark.full)])
@each_set
def test_the_reduction_and_the_bound_of_a_keys_draws(name, stride):
    assert run_bench("sampler_bench", name, sweep=stride)["swept"][0] == [-(-(2**24) // stride), 0]
