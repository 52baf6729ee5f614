"""The rare paths of the sampler and the decoder, implicit rejection, padding, and bad keys.

Each answer is held against the Python reference, and in `make test-full` against liboqs's C too.
"""

import ctypes
from functools import cache
from random import Random

import pytest

from pqsilicon import run_kat
from pqsilicon.hls import catalogue, crates
from pqsilicon.schemes.bike import SETS, R, reference, suite
from pqsilicon.sim import Status
from pqsilicon.tools import cache as store
from pqsilicon.tools.native import compile_c
from pqsilicon.vectors.model import flipped
from rtl.bike import cases
from rtl.bike.cases import PADDING, honest, job, opens, with_c0
from rtl.test_saber_reference import GIVEN
from support import VECTORS, needs_vectors

CYCLES = {512: {"encaps": 17_021, "decaps": 163_572}, 256: {"encaps": 27_197, "decaps": 309_012}}


@cache
def _library():
    def build(folder):
        sources = crates.package(catalogue.find("bike-l3")).sources
        flags = ["-O1", "-w", "-shared", "-fPIC", "-Drandombytes=PQCLEAN_randombytes"]
        compile_c(folder, [*flags, *sources.flags, *sources.files, GIVEN, "-o", "bike.so"])

    key = [catalogue.LIBOQS, GIVEN.read_bytes()]
    return ctypes.CDLL(store.entry("references", key, build) / "bike.so")


def liboqs(asked):
    """It draws 64 bytes to encapsulate, and takes the first 32 for m."""
    chosen, given = SETS[0], asked.inputs
    names = chosen.operations[asked.op].outputs
    outputs = {name: ctypes.create_string_buffer(chosen.sizes[name]) for name in names}
    drawn = given.get("m", b"") + bytes(32)
    ctypes.c_char_p.in_dll(_library(), "given").value = drawn
    keys = [given[name] for name in ("ct", "pk", "sk") if name in given]
    assert getattr(_library(), asked.op)(*outputs.values(), *keys) == 0
    return {name: buffer.raw for name, buffer in outputs.items()}


@pytest.fixture(params=[reference.reference, pytest.param(liboqs, marks=pytest.mark.full)])
def run(core, request):
    """Runs a job, and returns its outputs. They are the reference's, after the usual cycles."""

    def checked(op, values):
        outcome = core.run(job(op, values))
        assert (outcome.status, outcome.outputs) == (Status.OK, request.param(job(op, values)))
        assert outcome.cycles == CYCLES[core.design.parameters["LANES"]][op]
        return outcome.outputs

    return checked


@pytest.fixture
def accepts(run):
    return lambda values: opens(values, run("decaps", values)["ss"])


@pytest.mark.parametrize("name", cases.MESSAGES)
def test_the_samplers_rare_cases(run, accepts, name):
    run("encaps", cases.with_message(name))
    assert accepts(cases.with_message(name))


@pytest.mark.parametrize("seed", range(3))
def test_the_most_noise_that_the_decoder_overcomes_and_one_bit_more(accepts, seed):
    assert list(map(accepts, cases.edge(seed))) == [True, False]


@pytest.mark.parametrize("other", [52, 54])
def test_a_majority_is_53(run, other):
    run("decaps", cases.hinging_on(other))


def test_a_decoding_failure_on_an_honest_ciphertext(accepts):
    assert not accepts(suite.weak_exchange(Random(0)))


def test_a_key_with_ones_at_the_ends_of_rows(accepts):
    assert accepts(cases.with_ones_at(0, 82, 83, 511, 512, R - 84, R - 83, R - 1))


def test_a_wrong_ciphertext_is_rejected_implicitly(accepts):
    good = honest()["ct"]
    for ct in (flipped(good, 8 * len(good) - 1), bytes(len(good)), b"\xff" * len(good)):
        assert not accepts(honest() | {"ct": ct})


@pytest.mark.parametrize("bit", [0, 63, R - 1, R, 2 * R - 1])
def test_every_part_of_the_error_is_compared(accepts, bit):
    values = cases.other_error(bit)
    error = reference.find_error(reference.decode(values["ct"]), reference.halves_of(values["sk"]))
    drawn = reference.dense(reference.error_positions(values["m"]))
    assert (error[0] | error[1] << R) ^ drawn == 1 << bit
    assert not accepts(values)


def test_a_public_keys_padding_counts_as_higher_powers(run):
    assert len({run("encaps", values)["ct"] for values in cases.padded_keys()}) == len(PADDING)


@pytest.mark.parametrize("bit", [PADDING[0], PADDING[-1]])
def test_a_ciphertexts_padding_counts_as_higher_powers(accepts, bit):
    assert not accepts(with_c0(honest(), 1 << bit))
    assert accepts(with_c0(honest(), 1 << bit | 1 << bit - R))


def test_a_private_key_whose_parts_disagree_is_refused(core):
    keys = cases.bad_keys()
    ends = {name: core.run(job("decaps", honest() | {"sk": sk})) for name, sk in keys.items()}
    seen = {name: (end.status, len(end.trace.output), end.cycles) for name, end in ends.items()}
    cycles = ends["a position twice"].cycles
    assert seen == dict.fromkeys(keys, (Status.BAD_PRIVATE_KEY, 0, cycles))
    assert core.run(job("decaps", honest())).outputs == {"ss": honest()["ss"]}


@needs_vectors
def test_the_other_levels_file_is_skipped_and_this_ones_is_not():
    report = run_kat([VECTORS / "kat" / "bike"], design="bike", limit=1)
    assert (report.passed, report.failed, report.skipped) == (1, 0, 1)
