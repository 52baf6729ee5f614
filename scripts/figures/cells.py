"""Markdown tables, and the figures in their cells."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pqsilicon.schemes import known_sets

Row = Sequence[str]
NONE = "-"


def table(header: Row, rows: Iterable[Row]) -> str:
    lines = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([f"| {' | '.join(header)} |", "|---" * len(header) + "|", *lines])


def whole(value: float | None) -> str:
    return NONE if value is None else f"{value:,.0f}"


def joined(set_name: str, figures: Mapping[str, float | None]) -> str:
    """A figure for each main operation."""
    return " / ".join(whole(figures.get(op)) for op in known_sets()[set_name].main)


def means(result: Any) -> dict[str, float]:
    return {op: each["cycles"]["mean"] for op, each in result["operations"].items()}
