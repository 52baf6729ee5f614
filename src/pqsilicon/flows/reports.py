"""What the reports of all targets share."""

from dataclasses import dataclass

from ..report import Report


@dataclass(frozen=True)
class PathStep:
    arrival_ns: float
    cell: str
    net: str | None


@dataclass(frozen=True)
class CriticalPath:
    start: str
    end: str
    steps: list[PathStep]


@dataclass(frozen=True, kw_only=True)
class AreaReport(Report):
    """`adapter` holds the figures of a manifest's adapter, which the totals include."""

    design: str
    parameters: dict[str, int]
    target: str
    kind: str = "estimated before layout"
    flow: str
    adapter: dict[str, float] | None = None
    tools: dict[str, str]
    cached: bool
