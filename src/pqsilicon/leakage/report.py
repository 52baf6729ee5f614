"""What the tests report."""

from dataclasses import dataclass

from ..report import Report


@dataclass(frozen=True)
class Finding:
    """The first event of one `kind` on the `nets` of one signal. docs/leakage.md has the kinds.
    One that holds in every cycle has no `cycle` and no `step`."""

    kind: str
    signal: str
    cycle: int | None
    step: str | None
    nets: int
    message: str


@dataclass(frozen=True)
class Proof:
    """`failure` names a probe that leaks."""

    gadget: str
    parameters: dict[str, int]
    probes: int
    failure: str | None


@dataclass(frozen=True)
class Revealed:
    """A signal that is public by design, and the bits that it revealed of those that it may."""

    signal: str
    reasons: list[str]
    bits: int
    allowed: int


@dataclass(frozen=True)
class TTest:
    """`largest_t` is the largest that both halves of the traces reach, with the same sign."""

    samples: int
    threshold: float
    largest_t: float
    leaking_samples: int
    first_leak: int | None


@dataclass(frozen=True, kw_only=True)
class LeakageReport(Report):
    """`resolution` is the least difference between the groups, as a share of their traces, that
    counts on a net that is high half of the time. The run is not `complete` if it lost lockstep."""

    design: str
    parameters: dict[str, int]
    set: str
    operation: str
    case: str
    private: bool = False
    masks: bool
    seed: int
    kind: str = "simulated"
    process: str
    leaks: bool
    complete: bool
    traces: int
    cycles: int
    cells: int
    nets_tested: int
    leaking_nets: int
    false_alarm_rate: float
    resolution: float
    secret_bytes: dict[str, int]
    plain_input: str | None
    public: list[Revealed]
    gadgets: list[Proof]
    power: TTest
    findings: list[Finding]

    @property
    def ok(self) -> bool:
        return not self.leaks


@dataclass(frozen=True, kw_only=True)
class TTestReport(Report):
    kind: str = "measured"
    leaks: bool
    fixed_traces: int
    random_traces: int
    power: TTest

    @property
    def ok(self) -> bool:
        return not self.leaks
