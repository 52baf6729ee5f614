"""A paper's findings, each judged from the stored results."""

from collections.abc import Callable, Iterable, Mapping

from pqsilicon.rounding import figure

from ..cells import table
from .stored import Points

Verdict = tuple[str, Iterable[bool]]
"""What we find, and whether each part of the paper's claim agrees with it."""

Findings = Mapping[str, Callable[[Points], Verdict]]


def judged(findings: Findings) -> str:
    points, rows = Points(), []
    for claim, judge in findings.items():
        here, parts = judge(points)
        agree = list(parts)
        rows.append([claim, here, "Yes" if all(agree) else "In part" if any(agree) else "No"])
    return table(["The paper finds that", "Here", "Holds"], rows)


def _span(texts: Iterable[str]) -> str:
    return " to ".join(dict.fromkeys(texts))


def times(*ratios: float) -> str:
    """The least and the greatest."""
    return _span(figure(ratio, 2) for ratio in (min(ratios), max(ratios))) + " times"


def percent(*shares: float, signed: bool = False) -> str:
    style = "+.1%" if signed else ".0%"
    return _span(format(share, style) for share in (min(shares), max(shares)))


def order(figures: Mapping[str, float]) -> list[str]:
    """The least first."""
    return sorted(figures, key=figures.__getitem__)
