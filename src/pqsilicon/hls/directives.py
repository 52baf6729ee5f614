"""What to do with each loop: from a file, or chosen from the profile."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field

from ..io.tomlfile import Table, error_at, read_model
from .ir import ACCESSES, Place, Program
from .passes.dependence import Addresses, Loop, accesses
from .passes.facts import Facts
from .profile import Profile

FORMAT = 1
VARIANTS = ("baseline", "unroll", "pipeline")

_WORTH_PIPELINING = 0.001  # of all cycles
_WORTH_UNROLLING = 0.004
_MOST_OPS = 320  # in an unrolled body
_MOST_PRODUCTS = 8


@dataclass(frozen=True)
class Directive:
    unroll: int = 1
    pipeline: bool = False


Directives = Mapping[Place, Directive]


@dataclass(frozen=True)
class Body:
    """Of a loop with no loop or call inside."""

    ops: int
    products: int
    stride: int | None
    """If every access walks through memory without gaps or dependences: the longest step."""


def bodies(program: Program) -> dict[Place, Body]:
    """Of a program that has been lowered, but not finished."""
    found: dict[Place, Body] = {}
    for function in program.functions.values():
        entries = function.entries()
        for header in function.blocks:
            blocks = function.loop_body(header) if header.loop else []
            ops = [op for block in blocks for op in block.ops]
            if not (header.loop and ops) or any(block.loop or block.waits for block in blocks[1:]):
                continue
            stride = None
            if blocks == [header]:
                loop = Loop(header, [edge for _, edge in entries[header]], Addresses(Facts()))
                moves = accesses(header)
                steps = [(loop.walk(op.args[0]) or ({}, None))[1] for op in moves]
                stores = [op for op in moves if op.kind == ACCESSES[1]]
                tied = any(loop.distance(a, b) for a in stores for b in moves if a is not b)
                if moves and not tied and steps == [op.size for op in moves]:
                    stride = max(op.size for op in moves)
            products = sum(op.kind == "mul" and op.args[1].value.bit_count() != 1 for op in ops)
            found.setdefault(header.loop, Body(len(ops), products, stride))
    return found


def choose(variant: str, profile: Profile, known: Mapping[Place, Body]) -> Directives:
    """`unroll` repeats each costly inner loop's body as often as is affordable. `pipeline` overlaps
    iterations, and unrolls only where the copies then share a wide word of memory."""
    chosen = {}
    for place, loop in profile.loops.items():
        share, body = loop.cycles / profile.cycles, known.get(place)
        if body is None or share < _WORTH_PIPELINING:
            continue
        trips = loop.iterations / loop.entries
        if variant == "unroll":
            most = min(8, trips / 2 if trips > 8 else trips)
        else:
            most = min(8 // (body.stride or 8), trips / 4)
        most = min(most, _MOST_OPS / body.ops, _MOST_PRODUCTS / max(1, body.products))
        factor = 1 << int(most).bit_length() - 1 if most >= 2 and share >= _WORTH_UNROLLING else 1
        if factor > 1 or variant == "pipeline":
            chosen[place] = Directive(factor, variant == "pipeline")
    return chosen


def label(place: Place) -> str:
    return f"{Path(place.file).name}:{place.line}" + f"#{place.ordinal}" * bool(place.ordinal)


class _Loop(Table):
    at: str
    unroll: Annotated[int, Field(ge=1, le=64)] = 1
    pipeline: bool = False


class _File(Table):
    format: int
    loops: list[_Loop] = []


class DirectiveFile:
    """It is read at once, so that a fault shows before anything is compiled."""

    def __init__(self, path: Path) -> None:
        self._path, self._loops = path, read_model(path, _File, "a directive file", FORMAT).loops

    def resolve(self, places: Iterable[Place]) -> Directives:
        """`places` are those of the program's loops."""
        chosen: dict[Place, Directive] = {}
        known = sorted(places, key=lambda place: (place.file, place.line))
        for index, loop in enumerate(self._loops):
            named = [place for place in known if loop.at.strip() in (label(place), place.function)]
            named = named or [p for p in known if label(p).startswith(f"{loop.at.strip()}#")]
            if not named:
                file = loop.at.partition(":")[0]
                near = dict.fromkeys(
                    label(place) for place in known if Path(place.file).name == file
                )
                advice = (
                    f"; that file has {', '.join(near)}"
                    if near
                    else "; give FILE:LINE or a function"
                )
                raise error_at(
                    self._path, ["loops", index, "at"], f"no loop is at {loop.at!r}{advice}"
                )
            chosen |= dict.fromkeys(named, Directive(loop.unroll, loop.pipeline))
        return chosen


def written(directives: Directives) -> str:
    lines = ["# What was done with each loop. To change it, give a copy to hls --directives."]
    lines.append(f"format = {FORMAT}")
    for place, directive in directives.items():
        lines += ["", f"[[loops]]  # in {json.dumps(place.function)[1:-1]}"]
        lines += [
            f"at = {json.dumps(label(place), ensure_ascii=False)}",
            f"unroll = {directive.unroll}",
        ]
        lines.append(f"pipeline = {json.dumps(directive.pipeline)}")
    return "\n".join(lines) + "\n"
