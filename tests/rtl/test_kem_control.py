"""The KEM cores' wipes, and the settings that no built-in design has."""

import itertools

import pytest

from pqsilicon import load_design
from pqsilicon.sim import Simulator, Status, Stimulus, command_word
from rtl import promises
from rtl.kem import kinds, run_good

full = pytest.mark.full
WIPE_CYCLES = {"mlkem-compact": 514, "mlkem-fast": 514, "mlkem-wide": 514, "mlkem-tiny": 1026}
WIPE_CYCLES |= {"mlkem-masked": 514, "saber-compact": 2050, "saber-fast": 514}


@pytest.mark.parametrize("name", WIPE_CYCLES)
def test_the_wipe_has_its_documented_length(name):
    with Simulator(name) as core:
        assert core.zeroize() == WIPE_CYCLES[name]


def point(name, *marks, **parameters):
    return pytest.param(name, parameters, marks=marks, id=f"{name} {parameters}")


OTHER_POINTS = [
    point("mlkem-compact", LANES=4, KECCAK_ROUNDS=2, KECCAK_BUFFERS=1, KYBER=0),
    point("saber-compact", MULTIPLIERS=3, DATAPATH=256, KECCAK_BUFFERS=1),
    *(
        point("mlkem-compact", full, LANES=lanes, KECCAK_ROUNDS=rounds, KECCAK_BUFFERS=buffers)
        for lanes, rounds, buffers in itertools.product((1, 2, 4, 8, 16), (1, 2), (0, 1))
    ),
    *(point("mlkem-tiny", full, LANES=lanes) for lanes in (2, 4, 8)),
    point("mlkem-masked", full, KECCAK_FOLDED=1),
    *(
        point("saber-compact", full, MULTIPLIERS=count, UNITS=units, DATAPATH=width)
        for count, units, width in itertools.product((1, 2, 3, 4), (64, 128, 256), (64, 256))
    ),
]


@pytest.mark.parametrize(("name", "parameters"), OTHER_POINTS)
def test_other_design_points(name, parameters):
    with Simulator(load_design(name, parameters)) as core:
        for seed, kind in itertools.product(range(3), kinds(core.design)):
            run_good(core, *kind, Stimulus.stalling(30 * seed, seed), seed)
        if parameters.get("KYBER") == 0:
            for code in (5, 6, 7):
                command = command_word(op=1, set=code)
                promises.refuses(core, command, [(0, 0, True)], Status.BAD_COMMAND)
