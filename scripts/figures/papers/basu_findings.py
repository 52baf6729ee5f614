"""What Basu et al. conclude, judged on our compiled designs."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from pqsilicon.hls.directives import VARIANTS

from . import basu
from .basu import KEM_LEVELS, SCHEMES, SIGNATURE_LEVELS, operations, product
from .findings import Findings, Verdict, order, percent, times
from .stored import CELLS, PUBLISHED, Points, cycles, lut

_KEMS = [name for name, scheme in SCHEMES.items() if "encaps" in operations(scheme)]
_SIGNATURES = [name for name in SCHEMES if name not in _KEMS]
_LEVEL_1 = _KEMS[:5]  # as the paper counts them
_HARDLY = 0.1


def _variants(points: Points, name: str, wanted: Sequence[str], op: int = 0) -> list[Any]:
    scheme = SCHEMES[name]
    return [points.compiled(scheme, operations(scheme)[op], variant) for variant in wanted]


def _pays(variant: str, op: int, points: Points) -> Verdict:
    pairs = [_variants(points, name, ("baseline", variant), op) for name in SCHEMES]
    gains = [cycles(plain) / cycles(other) for plain, other in pairs]
    costs = [lut(other) / lut(plain) for plain, other in pairs]
    here = f"On {len(pairs)} schemes it is {times(*gains)} as fast, in {times(*costs)} the LUTs"
    return here, (gain > 1 and cost > 1 for gain, cost in zip(gains, costs, strict=True))


def _neither_is_always_faster(points: Points) -> Verdict:
    pairs = [_variants(points, name, ("unroll", "pipeline")) for name in SCHEMES]
    wins = sum(cycles(pipelined) <= cycles(unrolled) for unrolled, pipelined in pairs)
    return f"`pipeline` is at least as fast on {wins} of {len(pairs)}", [0 < wins < len(pairs)]


def _pipelining_has_the_best_product(points: Points) -> Verdict:
    found = [_variants(points, name, VARIANTS) for name in _KEMS]
    wins = sum(min(each, key=product)["design"].endswith("pipeline") for each in found)
    return f"It does for {wins} of {len(found)} KEMs", [2 * wins > len(found)]


def _ranked(points: Points, names: Sequence[str], measure: Callable[[Any], float]) -> list[str]:
    """By the best variant of each."""
    return order({name: min(map(measure, _variants(points, name, VARIANTS))) for name in names})


def _best(names: Sequence[str], claimed: str, place: int, points: Points) -> Verdict:
    fast, lean = (_ranked(points, names, measure) for measure in (cycles, product))
    here = f"By cycles: {', '.join(fast)}. By the product: {', '.join(lean)}"
    if fast == lean:
        here = f"By both, the best first: {', '.join(fast)}"
    return here, (ranking[place] == claimed for ranking in (fast, lean))


def _qtesla_is_best(op: str, levels: Sequence[int], points: Points) -> Verdict:
    def ranking(level: int) -> list[str]:
        found = {n: points.compiled(sets[level], op) for n, sets in SIGNATURE_LEVELS.items()}
        return order({name: product(point) for name, point in found.items()})

    found = {("1", "3")[level]: ranking(level) for level in levels}
    here = ". ".join(f"At level {level}: {', '.join(names)}" for level, names in found.items())
    return here, (names[0] == "qTESLA" for names in found.values())


def _growth(points: Points, schemes: Sequence[str], op: str) -> float:
    counts = [lut(points.compiled(scheme, op)) for scheme in schemes]
    return max(counts) / min(counts) - 1


def _kyber_grows(points: Points) -> Verdict:
    small, large = (lut(points.compiled(s, "encaps")) for s in KEM_LEVELS["Kyber"][:2])
    grown = large / small - 1
    return f"Its LUTs change by {percent(grown, signed=True)}", [grown > 2 * _HARDLY]


def _only_frodo_grows(points: Points) -> Verdict:
    grown = {name: _growth(points, schemes, "decaps") for name, schemes in KEM_LEVELS.items()}
    frodo = grown.pop("FrodoKEM")
    here = f"FrodoKEM's LUTs differ by {percent(frodo)}, the others' by {percent(*grown.values())}"
    return here, (frodo > 2 * _HARDLY, max(grown.values()) < _HARDLY)


def _swapped(points: Points, measure: Callable[[Any], float], *variants: str) -> list[float]:
    return [
        measure(points.compiled(*swap, "small")) / measure(points.compiled(*swap))
        for swap in basu.keccak_swaps()
        if swap[2] in variants
    ]


def _a_small_keccak_trades_time_for_area(points: Points) -> Verdict:
    size, taken = (_swapped(points, measure, *VARIANTS) for measure in (lut, cycles))
    here = f"It leaves {percent(*size)} of the LUTs, and takes {times(*taken)} the cycles"
    return here, (a < 1 < b for a, b in zip(size, taken, strict=True))


def _a_small_keccak_and_the_product(points: Points) -> Verdict:
    plain, tuned = _swapped(points, product, "baseline"), _swapped(points, product, *VARIANTS[1:])
    falls, rises = sum(ratio < 1 for ratio in plain), sum(ratio > 1 for ratio in tuned)
    here = f"It falls for {falls} of {len(plain)} baselines, and rises for {rises} of {len(tuned)}"
    return f"{here} others", (2 * falls > len(plain), 2 * rises > len(tuned))


def _smallest_asics(points: Points) -> Verdict:
    names = {scheme: name for name, scheme in SCHEMES.items()}
    found = {names[what.scheme]: points.find(what.name, CELLS) for what in basu.table_x()}
    small = order({name: point["area"]["area_um2"] for name, point in found.items()})[:2]
    frugal = order({name: basu.milliwatts(point) for name, point in found.items()})[:2]
    here = f"The smallest are {' and '.join(small)}; {' and '.join(frugal)} draw the least"
    return here, (name in best for name in ("FrodoKEM", "SPHINCS+") for best in (small, frugal))


def same_function(name: str) -> bool:
    """Their names differ from PQClean's in a prefix, a suffix or the letters' case."""
    ours = next(iter(basu.profile(SCHEMES[name])["function_cycles"])).lower()
    theirs = (each.removeprefix("frodo_").lower() for each in PUBLISHED["critical_functions"][name])
    return any(each in ours for each in theirs)


def _critical_functions(_: Points) -> Verdict:
    same = [name for name in SCHEMES if same_function(name)]
    here = f"It is our costliest for {len(same)} of {len(SCHEMES)}: {', '.join(same) or 'none'}"
    return here, (name in same for name in SCHEMES)


FINDINGS: Findings = {
    "Unrolling speeds up encapsulation and signing, and costs area": partial(_pays, "unroll", 0),
    "So does pipelining": partial(_pays, "pipeline", 0),
    "Unrolling does the same for decapsulation and verification": partial(_pays, "unroll", 1),
    "Neither of the two is always the faster": _neither_is_always_faster,
    "Pipelining gives most KEMs their best product": _pipelining_has_the_best_product,
    "Of its five level-1 KEMs, NTRU-HRSS is best in cycles and product": partial(
        _best, _LEVEL_1, "NTRU-HRSS", 0
    ),
    "Dilithium is the best signer": partial(_best, _SIGNATURES, "Dilithium", 0),
    "SPHINCS+ is the worst signer": partial(_best, _SIGNATURES, "SPHINCS+", -1),
    "qTESLA verifies with the best product": partial(_qtesla_is_best, "verify", (0, 1)),
    "At level 3, qTESLA also signs with the best product": partial(_qtesla_is_best, "sign", (1,)),
    "Kyber768's encapsulation is 40% larger than Kyber512's": _kyber_grows,
    "Only FrodoKEM's decapsulation grows with the level": _only_frodo_grows,
    "A compact Keccak saves area and costs cycles": _a_small_keccak_trades_time_for_area,
    "It mostly lowers a baseline's product and raises the others'": _a_small_keccak_and_the_product,
    "FrodoKEM and SPHINCS+ make the smallest and most frugal ASICs": _smallest_asics,
    "The function that Table V names limits each scheme": _critical_functions,
}
