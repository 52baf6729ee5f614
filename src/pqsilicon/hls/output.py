"""A compiled program as an ordinary design in a folder, and the report of what was made."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ..design import built_in
from ..report import Report
from ..tools import install
from . import directives
from .back import top
from .compiler import Compiled, Options
from .folder import ANSWERS, DIRECTIVES, FIRST_LINE, MANIFEST, PROFILE, Folder, top_module
from .front.syntax import short_name
from .interface import records
from .subject import Subject

_SHARED = (
    "platform/pqs_job_pkg",
    "platform/pqs_job_shell",
    "prim/pqs_ram",
    "hls/pqs_hls_port",
    "hls/pqs_hls_banks",
)
_KECCAK = ("hash/pqs_keccak_pkg", "hash/pqs_keccak_round", "hls/pqs_hls_keccak")
_PROBES = 4
_NOTES = (
    "Compiled from C: zeroize ends the job, but clears no register and no RAM",
    "Compiled from C: its cycles depend on secrets wherever the C or its compiler branches on one",
)


@dataclass(frozen=True)
class FunctionCost:
    name: str
    cycles: int
    calls: int


@dataclass(frozen=True)
class LoopCost:
    """`interval` and `depth` are in cycles, where the loop is one block."""

    at: str
    function: str
    cycles: int
    iterations: int
    unroll: int
    pipelined: bool
    interval: int | None
    depth: int | None
    limited_by: str | None
    jam: int = 1
    collapsed: bool = False


@dataclass(frozen=True)
class MemorySize:
    name: str
    kind: str
    bytes: int
    lanes: int
    lane_bits: int
    arrays: list[str]


@dataclass(frozen=True, kw_only=True)
class HlsReport(Report):
    """The cycles are those of the first known answer, from the software model and the schedule."""

    kind: str = "modelled"
    design: str
    name: str
    set: str
    operation: str
    variant: str
    keccak: str
    cycles: int
    states: int
    functions: list[FunctionCost]
    loops: list[LoopCost]
    memories: list[MemorySize]
    tools: dict[str, str]
    checked: int = 0
    """The calls of the user's own C on which the simulated RTL agreed with it."""
    directives: str = DIRECTIVES
    """The file in the folder that says what was done with each loop."""
    answers: str = ""
    """Where the known answers come from."""
    simulated_cycles: int | None = None
    """Of the first known answer, where the RTL was simulated."""
    warnings: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """The files that were given, and that the job does not need."""


def open_folder(out: Path, options: Options, sources: Iterable[Path] = ()) -> Folder:
    inputs = [*sources, options.directives, *options.replace.values()]
    return Folder(out, inputs, [f"rtl/{Path(file).name}.sv" for file in (*_SHARED, *_KECCAK)])


def shared_rtl(keccak: bool) -> dict[str, str]:
    library = next(iter(built_in().values())).parents[1] / "rtl"
    files = (*_SHARED, *(_KECCAK if keccak else ()))
    return {f"{Path(file).name}.sv": (library / f"{file}.sv").read_text() for file in files}


def write(subject: Subject, options: Options, compiled: Compiled, folder: Folder) -> HlsReport:
    name = "-".join(
        [
            subject.name,
            options.variant,
            *[f"keccak-{options.keccak}"] * (options.keccak != "source"),
        ]
    )
    module, interface = top_module(subject.name), subject.interface
    rtl = shared_rtl(bool(options.in_rtl))
    rtl |= top.write(compiled.program, compiled.schedules, module, interface, options.in_rtl)
    report = _report(subject, options, compiled, name, folder)

    files = {f"rtl/{file}": text for file, text in rtl.items()}
    manifest = _manifest(subject, options, compiled, name, module, list(files))
    files[PROFILE] = profile_text(report)
    if subject.scheme:
        files[ANSWERS] = records(interface, f"{subject.set}: {subject.origin}", subject.examples)
    folder.write(manifest, files, compiled.directives)
    return report


def profile_text(report: HlsReport) -> str:
    return json.dumps(report.to_json() | {"design": MANIFEST}, indent=2) + "\n"


def _manifest(
    subject: Subject, options: Options, compiled: Compiled, name: str, module: str, files: list[str]
) -> str:
    lines = [FIRST_LINE, "format = 1", f'name = "{name}"']
    lines += [f'description = "{subject.name}, compiled from C"', f'top = "{module}"']
    lines += ["sources = [", *(f'    "{file}",' for file in files), "]"]
    lines.append(f"cycle_limit = {1_000_000 + 100 * compiled.profile.cycles}")
    notes = (json.dumps(note, ensure_ascii=False) for note in (*_NOTES, *subject.notes))
    lines += ["", "[departures]", "notes = [", *(f"    {note}," for note in notes), "]"]
    lines += [f"{key} = {json.dumps(value)}" for key, value in subject.departures.items()]
    if subject.scheme:
        lines += ["", "[scheme]", *subject.scheme, 'known_answers = ["answers.rsp"]']
    lines += ["", "[sets]", f'"{subject.set}" = 1', "", *subject.interface.manifest_table()]
    modules = {
        short_name(f): own
        for f, own in top.names_of(compiled.program).items()
        if f not in options.in_rtl
    }
    costly = [modules[f] for f in compiled.profile.functions if f in modules][:_PROBES]
    lines += ["", "# Each is busy from its call to its return.", "[probes]"]
    return "\n".join([*lines, *(f'{own} = "u_{own}.state_q"' for own in costly)]) + "\n"


def _report(
    subject: Subject, options: Options, compiled: Compiled, name: str, folder: Folder
) -> HlsReport:
    loops = []
    for place, loop in compiled.profile.loops.items():
        asked = compiled.directives.get(place, directives.Directive())
        plan = compiled.schedules[loop.busiest] if loop.busiest and loop.busiest.back_edge else None
        limit = (plan.limit or None) if plan else "a call or a loop inside it"
        loops.append(
            LoopCost(
                directives.label(place),
                place.function,
                loop.cycles,
                loop.iterations,
                asked.unroll,
                bool(plan and plan.stages > 1),
                plan.interval if plan else None,
                plan.length if plan else None,
                limit if asked.pipeline else None,
                asked.jam,
                asked.collapse,
            )
        )
    return HlsReport(
        design=str(folder.path / MANIFEST),
        directives=folder.directives,
        name=name,
        set=subject.set,
        operation=subject.interface.op,
        variant=options.variant,
        keccak=options.keccak,
        cycles=compiled.profile.cycles,
        states=sum(plan.interval for plan in compiled.schedules.values()),
        functions=[FunctionCost(f, *cost) for f, cost in compiled.profile.functions.items()],
        loops=loops,
        memories=[
            MemorySize(
                memory.name,
                "RAM" if memory.content is None else "ROM",
                memory.size,
                memory.lanes,
                8 * memory.lane,
                [array.name for array in memory.arrays],
            )
            for memory in compiled.program.memories
        ],
        answers=subject.origin,
        warnings=[*subject.warnings, *subject.notes],
        left_out=list(subject.left_out),
        tools={"clang": install.llvm("clang").version},
    )
