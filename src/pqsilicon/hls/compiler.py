"""The stages in order, from a subject's C to a scheduled program with its profile."""

import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from .. import progress
from ..errors import InputError, ToolError
from ..model import status_name
from . import choice, native, profile
from .back import area, model, schedule
from .directives import VARIANTS, DirectiveFile, Directives
from .front import clang, reader
from .ir import FAULT, Block, Program
from .passes import copying, loops, pipeline
from .subject import Subject

KECCAK = "KeccakF1600_StatePermute"
KECCAKS = {
    "source": None,
    "small": "keccak_small.c",
    "fast": "keccak_fast.c",
    "rtl": "keccak_fast.c",
}


@dataclass(frozen=True)
class Options:
    variant: str = "baseline"
    keccak: str = "source"
    directives: Path | None = None
    replace: Mapping[str, Path] = field(default_factory=dict)
    heap: int = 4096
    depth: int = 16

    def __post_init__(self) -> None:
        for name, value, known in (
            ("variant", self.variant, VARIANTS),
            ("Keccak", self.keccak, KECCAKS),
        ):
            if value not in known:
                raise InputError(f"there is no {name} {value!r}; there are {', '.join(known)}")
        for name, number, least, most in (
            ("heap", self.heap, 8, 1 << 24),
            ("depth", self.depth, 1, 4096),
        ):
            if not least <= number <= most:
                raise InputError(f"the {name} should be from {least} to {most:,}, not {number}")
        for file in self.replace.values():
            if not file.is_file():
                raise InputError(f"{file}: there is no such file")

    @property
    def in_rtl(self) -> tuple[str, ...]:
        return (KECCAK,) if self.keccak == "rtl" else ()


@dataclass(frozen=True)
class Compiled:
    program: Program
    schedules: schedule.Schedules
    directives: Directives
    profile: profile.Profile


def compile_subject(subject: Subject, options: Options) -> Compiled:
    file = DirectiveFile(options.directives) if options.directives else None
    with tempfile.TemporaryDirectory() as folder, progress.step(f"Compiling {subject.name}"):
        return _Compiler(subject, options, Path(folder)).run(file)


class _Compiler:
    def __init__(self, subject: Subject, options: Options, work: Path) -> None:
        self._subject, self._options, self._work = subject, options, work

    def run(self, file: DirectiveFile | None) -> Compiled:
        variant, text = self._options.variant, self._optimise()
        program, widths = self._lower(text)
        if file:
            return self._as_directed(text, program, widths, file)
        if variant == "baseline":
            return self._finish(program, widths, {})
        survey = self._survey(program)
        if variant == "unroll":
            return self._finish(program, widths, choice.unrolled(survey))
        chosen, unrolled_cycles = choice.pipelined(survey)
        compiled = self._finish(copying.whole(program)[0], widths, chosen)
        if compiled.profile.cycles < choice.CLEARLY_FASTER * unrolled_cycles:
            return compiled
        unrolled = self._finish(program, widths, choice.unrolled(survey))
        return min(compiled, unrolled, key=lambda each: each.profile.cycles)

    def _survey(self, program: Program) -> choice.Survey:
        copy, blocks = copying.whole(program)
        plain = self._finish(copy, None, {})
        costs = plain.profile.headers
        return choice.Survey(
            program,
            plain.profile.cycles,
            area.of_program(copy, plain.schedules),
            {block: costs[own] for block, own in blocks.items() if own in costs},
        )

    def _as_directed(
        self, text: str, program: Program, widths: pipeline.Widths, file: DirectiveFile
    ) -> Compiled:
        """LLVM unrolls the loops that have a loop or a call inside."""
        functions = program.functions.values()
        asked = file.resolve({b.loop for f in functions for b in f.blocks if b.loop})
        inner = {header.loop for f in functions for header in loops.inner_loops(f)}
        outer = {
            at: each.unroll for at, each in asked.items() if at not in inner and each.unroll > 1
        }
        if outer:
            program, widths = self._lower(clang.unroll(text, outer, self._work))
        rest = {at: replace(each, unroll=1) if at in outer else each for at, each in asked.items()}
        compiled = self._finish(program, widths, rest)
        file.confirm(compiled.directives)
        done = {at: replace(d, unroll=asked[at].unroll) for at, d in compiled.directives.items()}
        return replace(compiled, directives=done)

    def _optimise(self) -> str:
        given, options = self._subject.sources, self._options
        job = self._work / pipeline.WRAPPER
        job.write_text(self._subject.interface.source())
        shutil.copy(clang.LIBRARY / "pqs_port.h", self._work)
        replacements = dict(options.replace)
        if own := KECCAKS[options.keccak]:
            replacements[KECCAK] = clang.LIBRARY / own
        sources = replace(given, files=(job, *given.files), replacements=replacements)
        return clang.optimise(sources, options.heap, self._work)

    def _lower(self, text: str) -> tuple[Program, pipeline.Widths]:
        program, options = reader.read(text), self._options
        return program, pipeline.lower(program, options.depth, options.variant != "baseline")

    def _finish(self, program: Program, widths: pipeline.Widths, chosen: Directives) -> Compiled:
        done = pipeline.finish(program, widths, chosen)
        schedules = schedule.schedule(program)
        measured = profile.measure(program, schedules, self._check(program), self._options.in_rtl)
        return Compiled(program, schedules, done, measured)

    def _check(self, program: Program) -> dict[Block, tuple[int, int]]:
        """Run the examples on the model, and return the first one's counts."""
        made, counts = model.Model(program), list[int]()
        (self._work / "model.c").write_text(made.text)
        executable = native.link(self._work, "model", ["-Og", "model.c"])
        for number, example in enumerate(self._subject.examples):
            run = native.run(executable, self._subject.interface, example.inputs)
            where = f"on known answer {number} of {self._subject.name}"
            if run.outside is not None:
                raise InputError(
                    f"{made.accesses[run.outside].place}: this access leaves its array, {where}"
                )
            if run.status == FAULT:
                raise InputError(
                    f"the compiled program gives up {where}: it called exit or abort, or needs "
                    f"more than --heap {self._options.heap} or --depth {self._options.depth}"
                )
            if (run.status, run.outputs) != (example.status, example.outputs):
                wrong = [
                    name
                    for name, value in run.outputs.items()
                    if value != example.outputs.get(name)
                ]
                what = (
                    run.ending
                    or f"gives {f'another {wrong[0]}' if wrong else status_name(run.status)}"
                )
                raise ToolError(
                    f"the compiled program {what} {where}\nThe C may have undefined behaviour, or "
                    "need a long or a size_t of 64 bits. If not, this is a fault in the compiler."
                )
            counts = counts or run.counts
        return dict(zip(made.blocks, zip(counts[::2], counts[1::2], strict=True), strict=True))
