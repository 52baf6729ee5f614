"""The table and findings of Xing and Li."""

import itertools

from pqsilicon.schemes.peers import peers_of

from ..cells import means, table
from ..measurements import bench, benched, study, synth
from .findings import Findings, Verdict, percent, times
from .stored import CELLS, CELLS_HEADER, Points, in_cells

_CORE, _SET = "mlkem-compact", "ML-KEM-768"
_MAIN = ("keygen", "encaps", "decaps")


def lanes() -> str:
    points = [p for p in study("lanes")["points"] if p["target"] == CELLS]
    rows = [[f"`{p['design']}`", str(p["parameters"]["LANES"]), *in_cells(p)] for p in points]
    return table(["Design", "Lanes", *CELLS_HEADER], rows)


def _cycles(design: str) -> float:
    return sum(means(bench(design, _SET))[op] for op in _MAIN)


def _two_butterflies_do(_: Points) -> Verdict:
    theirs, area = next(p for p in peers_of(_SET) if p.name == "Xing and Li"), synth(_CORE)
    size, taken = area["lut"] / theirs.lut, _cycles(_CORE) / sum(theirs.cycles.values())
    here = f"`{_CORE}` has {area['dsp']} DSPs and {area['bram36']:g} BRAM36. It takes "
    here += f"{percent(size)} of their LUTs in our flow, and {percent(taken)} of their cycles"
    return here, (size <= 1, taken <= 1, area["dsp"] <= 2, area["bram36"] <= 3)


def _hashing_hides(_: Points) -> Verdict:
    results = (bench(_CORE, name)["operations"] for name in benched()[_CORE])
    shares = [each[op]["floor"] / each[op]["cycles"]["mean"] for each in results for op in _MAIN]
    here = f"The multiplications alone need {percent(*shares)} of each operation's cycles"
    return here, (share > 3 / 4 for share in shares)


def _the_matrix_does_not_show(_: Points) -> Verdict:
    results = [bench(_CORE, name)["operations"] for name in benched()[_CORE]]
    same = [
        each[op]["cycles"]["min"] == each[op]["cycles"]["max"] for each in results for op in _MAIN
    ]
    return f"{sum(same)} of {len(same)} operations take the same cycles in every run", same


def _keccak_is_large(_: Points) -> Verdict:
    share = synth("keccak")["lut"] / synth(_CORE)["lut"]
    return f"`keccak`, with its job shell, has {percent(share)} of `{_CORE}`'s", [share > 0.4]


def _more_butterflies(_: Points) -> Verdict:
    taken = [_cycles(design) for design in (_CORE, "mlkem-fast", "mlkem-wide")]
    gains = [times(taken[0] / each) for each in taken[1:]]
    here = f"`mlkem-fast` is {gains[0]} as fast in cycles, and `mlkem-wide` {gains[1]}"
    return here, (a > b for a, b in itertools.pairwise(taken))


def _a_folded_keccak(_: Points) -> Verdict:
    size, taken = synth("mlkem-tiny")["lut"] / synth(_CORE)["lut"], _cycles("mlkem-tiny")
    here = f"`mlkem-tiny`, which also has one multiplier, takes {percent(size)} of the LUTs"
    return f"{here} and {times(taken / _cycles(_CORE))} the cycles", [size < 1]


FINDINGS: Findings = {
    "Two butterflies do all of Kyber in a small FPGA, with 2 DSPs and 3 RAMs": _two_butterflies_do,
    "Hashing and sampling hide behind the arithmetic": _hashing_hides,
    "So the cycles do not depend on the public matrix": _the_matrix_does_not_show,
    "Keccak takes over 40% of the LUTs": _keccak_is_large,
    "A faster core needs more butterflies, which it leaves untried": _more_butterflies,
    "A smaller core needs a Keccak that takes several cycles a round, also untried": (
        _a_folded_keccak
    ),
}
