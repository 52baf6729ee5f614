"""What an audit found."""

from dataclasses import dataclass, field

from ..report import Report

PARTS = ("constant-time", "zeroize", "robustness", "faults")
PASSED, FAILED, SKIPPED = "passed", "failed", "skipped"


@dataclass(frozen=True)
class Check:
    """`trials` of the `planned` ones ran: fewer if one failed, or the budget ran out."""

    part: str
    name: str
    result: str
    trials: int = 0
    planned: int = 0
    cycles: int = 0
    message: str = ""
    effects: dict[str, int] = field(default_factory=dict)
    """Of a fault campaign: how many flips had each effect."""


@dataclass(frozen=True, kw_only=True)
class AuditReport(Report):
    """`exceptions` says what the scheme lets show in the timing, which was therefore held equal."""

    design: str
    parameters: dict[str, int]
    sets: list[str]
    kind: str = "simulated"
    seed: int
    passed: int
    failed: int
    skipped: int
    checks: list[Check]
    exceptions: list[str]
    departures: list[str]
    tools: dict[str, str]
    cached: bool = False

    @property
    def ok(self) -> bool:
        return not self.failed
