"""Whether the profiled call did the function's real work.

On random inputs, a function that checks them first returns at once, and its figures mean nothing.
What a loop would have cost is estimated from its bounds in the C.
"""

import math
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from . import native
from .back.model import Model
from .compiler import Compiled, Options, compile_subject
from .directives import label
from .front import reader
from .front.clang import LIBRARY
from .ir import ACCESSES, COMPARISONS, JOB, TRANSFERS, Block, Function, Op, Place, Program, signed
from .subject import Subject

_COSTLY = 0.25  # of the cycles that the call did take, without moving its fields
_CUT_SHORT = 1 / 8  # of a loop's passes
_GUESSED_TRIPS, _GUESSED_OUTER_TRIPS = 32, 4
_ADVICE = "give valid inputs with --inputs FILE, or bound them with --range"


@dataclass(frozen=True)
class _Loop:
    trips: int | None
    cycles: int


def compile_reaching(subject: Subject, options: Options) -> tuple[Subject, Compiled]:
    """If the first example misses a costly loop, the one that does most takes its place, and the
    subject gets a note."""
    compiled = compile_subject(subject, options)
    if not (missed := _missed(compiled)):
        return subject, compiled
    place, examples = missed[0], subject.examples
    work = list(_work(subject, compiled.program))
    best = work.index(max(work))
    if work[best] > (1 + _COSTLY) * work[0]:
        ordered = [examples[best], *examples[:best], *examples[best + 1 :]]
        compiled = compile_subject(subject := replace(subject, examples=ordered), options)
        missed = _missed(compiled)
    if missed:
        place = missed[0]
        how = "leave it early" if place in compiled.profile.loops else "never reach it"
        what = f"the calls {how}, so the cycles are too few if real inputs run it"
    else:
        busy = sum(each * (1 + _COSTLY) > work[best] for each in work)
        what = (
            f"only {busy} of the {len(work)} calls did as much as the one that is profiled, and "
            "bench takes the mean of all"
        )
    note = f"{label(place)}: this loop in {place.function} is costly, but {what}; {_ADVICE}"
    return replace(subject, notes=[note]), compiled


def _missed(compiled: Compiled) -> list[Place]:
    """The costly loops that did not run, or hardly did, the costliest first."""
    profile, lost = compiled.profile, {}
    left = {block.loop for each in compiled.program.functions.values() for block in each.blocks}
    for place, loop in _estimates(reader.read(compiled.program.text)).items():
        ran = profile.loops.get(place)
        short = ran and ran.iterations < _CUT_SHORT * (loop.trips or 0)
        own = place.function != JOB and Path(place.file).parent != LIBRARY
        if own and place in left and (short or not ran):
            lost[place] = loop.cycles
    moving = sum(loop.cycles for place, loop in profile.loops.items() if place.function == JOB)
    costly = [place for place in lost if lost[place] > _COSTLY * (profile.cycles - moving)]
    return sorted(costly, key=lambda place: -lost[place])


def _work(subject: Subject, program: Program) -> Iterator[int]:
    """The operations that each example runs."""
    model = Model(program)
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "model.c").write_text(model.text)
        executable = native.link(Path(folder), "model", ["-Og", "model.c"])
        for example in subject.examples:
            runs = native.run(executable, subject.interface, example.inputs).counts[::2]
            yield sum(n * (1 + len(block.ops)) for n, block in zip(runs, model.blocks, strict=True))


def _estimates(program: Program) -> dict[Place, _Loop]:
    """For each loop, the cycles of one entry, with the loops and the calls inside it."""
    loops: dict[Place, _Loop] = {}
    begun: set[str] = set()

    def of_op(op: Op) -> int:
        if op.kind == "call" and op.callee in program.functions and op.callee not in begun:
            return of_function(op.callee)
        if op.kind in TRANSFERS and (length := _plain(op.args[2])).kind == "const":
            return length.value // 4
        return int(op.kind in ACCESSES)

    @cache
    def of_function(name: str) -> int:
        function = program.functions[name]
        begun.add(name)
        cycles = {block: 1 + sum(map(of_op, block.ops)) for block in function.blocks}
        begun.remove(name)
        bodies = {header: function.loop_body(header) for header in function.blocks if header.loop}
        for header, body in sorted(bodies.items(), key=lambda item: len(item[1])):
            trips = _trips(function, header, body)
            outer = any(b.loop for b in body[1:]) or any(o.callee for b in body for o in b.ops)
            for block in body:
                cycles[block] *= trips or (_GUESSED_OUTER_TRIPS if outer else _GUESSED_TRIPS)
            # A loop that is copied, or unrolled with a second one for the rest, counts once.
            assert header.loop
            total, other = sum(cycles[block] for block in body), loops.get(header.loop)
            loops[header.loop] = _Loop(
                min(trips or 0, other.trips or 0) if other else trips,
                max(total, other.cycles if other else 0),
            )
        return sum(cycles.values())

    of_function(JOB)
    return loops


def _plain(op: Op) -> Op:
    return _plain(op.args[0]) if op.kind == "alias" else op


def _trips(function: Function, header: Block, body: list[Block]) -> int | None:
    """If a counter goes in fixed steps between constants."""
    exits = [block for block in body if any(edge.target not in body for edge in block.edges)]
    tests = [op for block in exits for op in block.ops if op.kind in COMPARISONS]
    edges, found = [edge for _, edge in function.entries()[header]], []
    for index, counter in enumerate(header.params):
        values = [_plain(edge.args[index]) for edge in edges]
        starts = [value for value in values if value.kind == "const"]
        for step in (value for value in values if starts and value.kind == "add"):
            base, by = map(_plain, step.args)
            for test in tests if base is counter and by.kind == "const" and by.value else ():
                sides = set(map(_plain, test.args))
                bounds = [side for side in sides if side.kind == "const"]
                if bounds and sides & {counter, step}:
                    start, end, size = (
                        signed(x.value, x.width) for x in (starts[0], bounds[0], by)
                    )
                    found.append(math.ceil(abs((end - start) / size)))
    return min(filter(None, found), default=None)
