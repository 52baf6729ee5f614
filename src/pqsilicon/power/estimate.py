"""Power and energy from real jobs on the mapped netlist, whose answers are checked."""

import statistics
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .. import progress
from ..design import Design, DesignLike, as_design
from ..errors import CoreFault, InputError
from ..flows import Process, asic, find_target
from ..io.files import read_bytes
from ..model import Job, ParameterSet
from ..report import Report
from ..run.cases import Runner, at_least_one
from ..run.remember import recipe_for
from ..run.workload import main_cases
from ..sim import Outcome, Simulator, Stimulus
from ..tools import cache
from .model import EnergyModel, energy_model, energy_uj

LEFT_OUT = ("wires", "glitches", "the clock tree's buffers", "pads")


@dataclass(frozen=True)
class ModulePower:
    dynamic_mw: float
    static_mw: float
    energy_uj: float


@dataclass(frozen=True)
class PowerOverTime:
    """The first job's power, leakage included, in windows of equal cycles but for the last."""

    cycles: int
    window_cycles: int
    mw: list[float]


@dataclass(frozen=True)
class OperationPower:
    """Means over the runs. `dynamic_mw` is the sum of the four figures after it, of which
    `memory_mw` is that of the RAMs' accesses. `static_mw` includes `memory_static_mw`.
    `sampling_error` is two standard errors of one sampled run's dynamic power, as a share of it."""

    runs: int
    cycles: float
    latency_us: float
    energy_uj: float
    total_mw: float
    dynamic_mw: float
    internal_mw: float
    switching_mw: float
    clock_mw: float
    memory_mw: float
    static_mw: float
    memory_static_mw: float
    by_module: dict[str, ModulePower]
    over_time: PowerOverTime
    model: EnergyModel
    sampling_error: float | None = None


@dataclass(frozen=True, kw_only=True)
class PowerReport(Report):
    """`memory_kind` says where the RAMs' figures come from, if there is any RAM macro."""

    design: str
    parameters: dict[str, int]
    set: str
    target: str
    kind: str = "estimated before layout"
    mhz: float
    fmax_mhz: float
    seed: int
    operations: dict[str, OperationPower]
    left_out: list[str]
    memory_kind: str | None
    departures: list[str]
    tools: dict[str, str]
    cached: bool


def estimate_power(
    design: DesignLike,
    set: str | None = None,
    target: str | Process = "sky130hd",
    *,
    mhz: float | None = None,
    runs: int = 1,
    seed: int = 0,
    sample: bool = False,
) -> PowerReport:
    """Run each main operation `runs` times on the netlist. The clock is by default its fastest.
    With `sample`, the RTL runs the jobs, and the netlist only short windows of them.

    Raises CoreFault if the netlist gives a wrong answer.
    """
    at_least_one("the number of runs", runs)
    if mhz is not None and not 1e-6 <= mhz <= 1e6:
        raise InputError(f"the clock should be from 1e-6 to 1e6 MHz, not {mhz:g}")
    design, process = as_design(design), find_target(target)
    chosen = design.find_set(set)
    if not isinstance(process, Process):
        raise InputError(
            f"{process} is an FPGA, whose power is not estimated here\n"
            "Measure it with `power measured`, or give the SAIF of `export` to the vendor's tool."
        )
    area = asic.measure(design, process)
    answers = [read_bytes(path) for path in design.known_answers]
    key = [design.identity, answers, process.identity, chosen.name, runs, seed, sample]
    key += recipe_for("power", [chosen.name])
    profiles, cached = cache.result(
        "power", key, lambda _: _profiles(design, process, chosen, runs, seed, sample)
    )
    clock = mhz or area.fmax_mhz
    top = max(clock, area.fmax_mhz)
    return PowerReport(
        design=design.name,
        parameters=dict(design.parameters),
        set=chosen.name,
        target=process.name,
        mhz=clock,
        fmax_mhz=area.fmax_mhz,
        seed=seed,
        operations={op: _at_clock(profile, clock, top) for op, profile in profiles.items()},
        left_out=list(LEFT_OUT),
        memory_kind=area.memory_kind if area.memory_bits else None,
        departures=list(design.departures),
        tools=area.tools,
        cached=cached,
    )


def _profiles(
    design: Design, process: Process, chosen: ParameterSet, runs: int, seed: int, sample: bool
) -> dict[str, object]:
    # These need numpy, which asic.measure has asked for.
    from ..flows.asic import area, timing
    from ..flows.asic.gatesim import GateSimulator
    from ..flows.asic.profile import Tally
    from ..flows.asic.sampling import SamplingSimulator, sampling_error
    from .ties import hold_inputs

    gates, cases = area.mapped(design, process), main_cases(design, chosen, runs, seed)
    tallies: dict[str, Tally] = {}
    hold_inputs(gates, design.extra_ports)

    def observe(job: Job, outcome: Outcome) -> None:
        activity = simulator.activity()
        tallies.setdefault(job.op, Tally(activity)).add(activity)

    with (SamplingSimulator if sample else GateSimulator)(design, gates) as simulator:
        runner = Runner(simulator, Stimulus(garbage=False), observe)
        with progress.step(f"Running {chosen.name} on the netlist", len(cases)) as advance:
            for case in cases:
                if failure := runner.judge("the netlist", case)[1]:
                    with Simulator(design) as rtl:
                        own = Runner(rtl, Stimulus()).judge("the RTL", case)[1]
                    hint = "The RTL passes. Does it rely on initial values, which an ASIC lacks?"
                    raise CoreFault(str(own) if own else f"{failure}\n{hint}")
                advance()
    slews = timing.analyse(gates).slews
    profiles = {op: tally.profile(gates, slews) for op, tally in tallies.items()}
    for profile in profiles.values() if sample else ():
        profile["sampling_error"] = sampling_error(profile["pj_by_window"])
    return dict(profiles)


def _at_clock(profile: Mapping[str, Any], mhz: float, top_mhz: float) -> OperationPower:
    cycles, static = max(statistics.fmean(profile["cycles"]), 1), profile["leakage_mw"]

    def milliwatts(picojoules: float, over: float = cycles) -> float:
        return picojoules * mhz / over / 1000

    def module(name: str) -> ModulePower:
        own, leak = milliwatts(profile["pj_by_module"][name]), profile["leakage_by_module"][name]
        return ModulePower(own, leak, energy_uj(own + leak, cycles, mhz))

    kinds = {f"{kind}_mw": milliwatts(pj) for kind, pj in profile["pj_by_kind"].items()}
    dynamic, window = sum(kinds.values()), profile["window"]
    series = [
        static + milliwatts(pj, min(window, profile["cycles"][0] - index * window))
        for index, pj in enumerate(profile["pj_by_window"])
    ]
    return OperationPower(
        runs=len(profile["cycles"]),
        cycles=cycles,
        latency_us=cycles / mhz,
        energy_uj=energy_uj(dynamic + static, cycles, mhz),
        total_mw=dynamic + static,
        dynamic_mw=dynamic,
        **kinds,
        static_mw=static,
        memory_static_mw=profile["memory_leakage_mw"],
        by_module={name: module(name) for name in profile["pj_by_module"]},
        over_time=PowerOverTime(profile["cycles"][0], window, series),
        model=energy_model(dynamic / mhz, static, cycles, top_mhz),
        sampling_error=profile.get("sampling_error"),
    )
