"""All four tests on one operation of a design."""

import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..design import Design
from ..errors import Hung, InputError
from ..model import Answer, Status, match_name
from ..sim import Stimulus
from ..sim.packets import unpack
from . import findings, jobs, slots, statistics, structure
from .circuit import Circuit
from .declaration import Declaration
from .lockstep import Kind, Lockstep, Phase, Run
from .ports import Ports
from .proof import prove
from .report import Finding, LeakageReport, Revealed
from .statistics import Moments
from .steps import Steps
from .synthesis import PROCESS, synthesise


@dataclass(frozen=True)
class Options:
    """`traces` are those of one group."""

    traces: int
    seed: int
    masks: bool
    stall: int
    zeroize_at: int | None
    plot: Path | None
    private: bool


def examine(
    design: Design, set_name: str | None, op: str | None, case: str | None, options: Options
) -> LeakageReport:
    chosen, declared = design.find_set(set_name), Declaration.of(design)
    ops = slots.ordinary_ops(design, chosen.name)
    op = _choice("--op", op, ops) if op or len(ops) > 1 else next(iter(ops))
    cases = jobs.cases_of(chosen, ops[op])
    case, traces = _choice("--case", case or cases[0], cases), options.traces
    trials = jobs.trials(design, declared, chosen, ops[op], case, traces, options.seed)
    if options.private or ops[op] != op:
        trials = slots.in_slot(design, trials[-1], op, options.private)

    public = sorted({entry.signal for entry in declared.table.public.values()})
    mapped, cuts = synthesise(declared.rtl, declared.gadgets, public)
    circuit = Circuit(mapped, cuts)
    ports = Ports(design, declared, circuit, [trial.job for trial in trials])
    steps = Steps(design, declared, circuit)
    _ = mapped.clock  # it raises if anything has another
    present = sorted({cut.gadget for cut in circuit.cuts.values() if cut.gadget})
    proofs = [prove(declared.rtl, name, declared.gadgets) for name in present]

    nets = circuit.nets - 2 - len(ports.excused)
    with tempfile.TemporaryDirectory() as folder:
        engine = Lockstep(circuit, ports, traces, Path(folder))
        engine.load(design, trials, steps.watched, options.stall, options.zeroize_at)
        one = _rehearse(engine, design, trials, options)
        limits = statistics.count_limits(traces, 2 * nets * len(one.cycles))
        run = engine.compare(options.seed, options.masks, len(one.cycles), limits)

    commands = np.flatnonzero(one.cycles["phase"] == Phase.COMMAND)
    start, sums = -int(commands[-1]), run.cycles["sums"].astype(float)

    def place(cycles: Iterable[int]) -> dict[int, tuple[int, str]]:
        return {n: (n + start, text) for n, text in steps.describe(run.cycles, cycles).items()}

    def moments(group: int, half: int) -> Moments:
        return Moments.of_sums(traces // 2, *sums[:, group, half].T)

    halves = np.array([statistics.welch(moments(0, half), moments(1, half)) for half in (0, 1)])
    power = statistics.judge(halves, traces // 2, start)
    found = findings.of_events(circuit, run.events, traces, place)
    if not any(event.kind == Kind.DIVERGED for event in run.events):
        found += _other_timing(one, run, place)
    if power.first_leak is not None:
        (at,) = place([power.first_leak - start]).values()
        text = f"|t| passes {power.threshold} in both halves in {power.leaking_samples:,} cycles"
        found.append(Finding("power", "total power", *at, nets, text))
    faults = structure.faults(circuit, ports.domains, run.varied, ports.pinned)
    found += findings.of_faults(circuit, list(faults))
    found += [
        Finding("gadget", proof.gadget, None, None, 1, f"its proof fails at {proof.failure}")
        for proof in proofs
        if proof.failure
    ]
    if options.plot:
        title = f"{design.name}, {chosen.name} {op}{'' if options.masks else ', masks off'}"
        title += f": total power in {2 * traces:,} simulated traces"
        statistics.plot(options.plot, halves, power, title, "Cycle", start)
    return LeakageReport(
        design=design.name,
        parameters=dict(design.parameters),
        set=chosen.name,
        operation=op,
        case=case,
        private=options.private,
        masks=options.masks,
        seed=options.seed,
        process=PROCESS,
        leaks=bool(found),
        complete=run.finished,
        traces=2 * traces,
        cycles=len(run.cycles),
        cells=circuit.cells,
        nets_tested=nets,
        leaking_nets=len({e.net for e in run.events if e.kind in (Kind.VALUE, Kind.TRANSITION)}),
        false_alarm_rate=2 * statistics.FALSE_ALARM,
        resolution=round(int(limits[traces]) / traces, 3),
        secret_bytes={n: int(s.sum()) for trial in trials for n, s in trial.secret.items()},
        plain_input=declared.table.plain_input,
        public=[
            Revealed(each.signal, each.reasons, bits, each.allowed)
            for each, bits in zip(ports.public, run.revealed, strict=True)
        ],
        gadgets=proofs,
        power=power,
        findings=found,
    )


def _choice(option: str, given: str | None, known: Iterable[str]) -> str:
    names = list(known)
    if (found := match_name(given or "", names)) is None:
        start = f"{option} cannot be {given!r} here" if given else f"{option} is needed"
        raise InputError(f"{start}; there are {', '.join(names)}")
    return found


def _rehearse(engine: Lockstep, design: Design, trials: list[jobs.Trial], options: Options) -> Run:
    plans, stalls = [design.plan(trial.job) for trial in trials], Stimulus.stalling(options.stall)
    moved = sum(span.length for plan in plans for span in plan.input + plan.output)
    limit = sum(design.cycle_limit(trial.job) for trial in (*trials, trials[-1]))  # and the wipe
    most = stalls.allowance(limit, 8 * moved // design.stream_width + 1)
    one = engine.rehearse(options.seed, options.masks, most)
    if not one.finished:
        waits = one.cycles["phase"][-1] != Phase.RUNNING
        cause = "cmd_ready_o stayed low; does [leakage] name its mask port?" * waits
        raise Hung(f"the core hung: {cause or 'no status came'} ({most:,} cycles)")
    answers = []
    for trial, plan, (status, packet, kept) in zip(trials, plans, one.answers, strict=False):
        outputs = unpack(plan, packet, design.stream_width) if status == Status.OK else {}
        answers.append(Answer(status, {**outputs, trial.kept: kept} if trial.kept else outputs))
    jobs.check_answers(design, trials, answers)
    return one


def _other_timing(one: Run, run: Run, place: findings.Place) -> list[Finding]:
    """All traces agree with each other, but not with the single one before them."""
    phases = run.cycles["phase"]
    if run.finished and run.answers == one.answers and np.array_equal(phases, one.cycles["phase"]):
        return []
    (at,) = place([len(phases) - 1]).values()
    return [Finding("lockstep", "status_valid_o", *at, 1, "the job depends on the masks")]
