"""Whether the profiled call did the function's real work.

On random inputs, a function that checks them first returns at once, and its figures mean nothing.
What a loop or a call would have cost is estimated from the loops' bounds in the C.
"""

import math
import tempfile
from collections import Counter
from collections.abc import Generator, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from . import native
from .back.model import Model
from .compiler import Compiled, Options, compile_subject
from .directives import Directive, Directives, label
from .front import reader
from .front.clang import LIBRARY
from .front.syntax import short_name
from .ir import ACCESSES, COMPARISONS, JOB, TRANSFERS, Block, Function, Op, Place, Program, signed
from .subject import Subject

_COSTLY = 0.25  # of the cycles that the call did take, without moving its fields
_CUT_SHORT = 1 / 8  # of a loop's passes
_FAR_MORE = 2
_GUESSED_TRIPS, _GUESSED_OUTER_TRIPS = 32, 4
_ADVICE = "give valid inputs with --inputs FILE, or bound them with --range"


_Counts = Mapping[Block, int]


def compile_reaching(subject: Subject, options: Options) -> tuple[Subject, Compiled]:
    """If the first example misses something costly, the subject gets a note, and an example that
    does far more is profiled in its place."""
    compiled = compile_subject(subject, options)
    program, examples = compiled.program, subject.examples
    estimates = _Estimates(reader.read(program.text), compiled.directives)
    with closing(_counts(subject, program)) as each:
        runs = [next(each)]
        if not (missed := estimates.missed(runs[0], _least(compiled))):
            return subject, compiled
        runs += each
    work = [sum(count * (1 + len(block.ops)) for block, count in run.items()) for run in runs]
    best, what = work.index(max(work)), ""
    if work[best] > _FAR_MORE * work[0]:
        ordered = [examples[best], *examples[:best], *examples[best + 1 :]]
        compiled = compile_subject(subject := replace(subject, examples=ordered), options)
        busy = sum(_FAR_MORE * each > work[best] for each in work)
        what = (
            f"{missed} is costly, but only {busy} of the {len(work)} calls did about as much as "
            "the one that is profiled, and bench takes the mean of all"
        )
    most = {block: max(run[block] for run in runs) for block in runs[0]}
    if missed := estimates.missed(most, _least(compiled)):
        what = (
            f"{missed} is costly, but the calls never reach it or leave it at once, so the cycles "
            "are too few if real inputs run it"
        )
    return replace(subject, notes=[f"{what}; {_ADVICE}"] * bool(what)), compiled


def _least(compiled: Compiled) -> float:
    """The cycles from which something is costly."""
    loops = compiled.profile.loops
    moving = sum(loop.cycles for place, loop in loops.items() if place.function == JOB)
    return _COSTLY * (compiled.profile.cycles - moving)


def _counts(subject: Subject, program: Program) -> Generator[_Counts, None, None]:
    """How often each example runs each block."""
    model = Model(program)
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "model.c").write_text(model.text)
        executable = native.link(Path(folder), "model", ["-Og", "model.c"])
        for example in subject.examples:
            run = native.run(executable, subject.interface, example.inputs)
            yield dict(zip(model.blocks, run.counts[::2], strict=True))


class _Estimates:
    """The cycles of each function and of each loop, with all that they call. They are taken from
    a program that has just been read, whose loops still have the form that LLVM gave them."""

    def __init__(self, program: Program, directives: Directives) -> None:
        self._program, self._directives = program, directives
        self._functions: dict[str, int] = {}
        self._loops: dict[Place, int] = {}
        self._trips: dict[Place, int] = {}
        self._of_function(JOB)

    def missed(self, counts: _Counts, least: float) -> str:
        """The costliest loop or call of the user's that did not run, or hardly did."""
        passes, calls = Counter[Place](), Counter[tuple[Place, str]]()
        for block, count in counts.items():
            passes.update({block.loop: count} if block.loop else {})
            calls.update({(op.place, op.callee): count for op in block.ops if op.kind == "call"})
        lost = [
            (self._loops.get(place, 0), place, "this loop")
            for place, count in passes.items()
            if count * self._directives.get(place, Directive()).unroll
            <= _CUT_SHORT * self._trips.get(place, 0)
        ]
        lost += [
            (self._functions.get(callee, 0), place, f"this call of {short_name(callee)}")
            for (place, callee), count in calls.items()
            if not count
        ]
        own = [each for each in lost if each[0] > least and _is_the_users(each[1])]
        if not own:
            return ""
        _, place, what = max(own, key=lambda each: each[0])
        return f"{label(place)}: {what} in {place.function}"

    def _of_op(self, op: Op) -> int:
        if op.kind == "call" and op.callee in self._program.functions:
            return self._of_function(op.callee)
        if op.kind in TRANSFERS and (length := _plain(op.args[2])).kind == "const":
            return length.value // 4
        return int(op.kind in ACCESSES)

    def _of_function(self, name: str) -> int:
        if name in self._functions:
            return self._functions[name]
        self._functions[name], function = 0, self._program.functions[name]  # it may call itself
        cycles = {block: 1 + sum(map(self._of_op, block.ops)) for block in function.blocks}
        loops = [(b.loop, function.loop_body(b)) for b in function.blocks if b.loop]
        for place, body in sorted(loops, key=lambda loop: len(loop[1])):
            trips = _trips(function, body[0], body) if body else 0
            outer = any(b.loop for b in body[1:]) or any(o.callee for b in body for o in b.ops)
            for block in body:
                cycles[block] *= trips or (_GUESSED_OUTER_TRIPS if outer else _GUESSED_TRIPS)
            # A loop may have been copied, or unrolled with a second one for what is left over.
            self._loops[place] = max(sum(map(cycles.__getitem__, body)), self._loops.get(place, 0))
            self._trips[place] = min(trips, self._trips.get(place, trips))
        self._functions[name] = sum(cycles.values())
        return self._functions[name]


def _is_the_users(place: Place) -> bool:
    return place.function != JOB and Path(place.file).parent != LIBRARY


def _plain(op: Op) -> Op:
    return _plain(op.args[0]) if op.kind == "alias" else op


def _trips(function: Function, header: Block, body: list[Block]) -> int:
    """If a counter goes in fixed steps between constants, and otherwise 0."""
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
    return min(filter(None, found), default=0)
