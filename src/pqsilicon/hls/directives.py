"""What to do with each loop, and the file that says so."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field

from ..io.tomlfile import Table, error_at, read_model
from .ir import Place

FORMAT = 1
VARIANTS = ("baseline", "unroll", "pipeline")
_JAM_NEEDS = (
    "read only what neither loop writes, and run equally often in each of the outer loop's "
    "iterations, whose number has to be a multiple of the jam"
)
_COLLAPSE_NEEDS = "and what comes before it there may only read what neither loop writes"


@dataclass(frozen=True, order=True)
class Directive:
    unroll: int = 1
    pipeline: bool = False
    jam: int = 1
    """How many iterations of the loop around it run side by side in it."""
    collapse: bool = False
    """Whether it becomes one loop with the loop around it."""


Directives = Mapping[Place, Directive]


def label(place: Place) -> str:
    return f"{Path(place.file).name}:{place.line}" + f"#{place.ordinal}" * bool(place.ordinal)


class _Loop(Table):
    at: str
    unroll: Annotated[int, Field(ge=1, le=64)] = 1
    pipeline: bool = False
    jam: Annotated[int, Field(ge=1, le=16)] = 1
    collapse: bool = False


class _File(Table):
    format: int
    loops: list[_Loop] = []


class DirectiveFile:
    """It is read at once, so that a fault shows before anything is compiled."""

    def __init__(self, path: Path) -> None:
        self._path, self._loops = path, read_model(path, _File, "a directive file", FORMAT).loops
        self._named: dict[int, list[Place]] = {}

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
            chosen |= dict.fromkeys(named, Directive(**loop.model_dump(exclude={"at"})))
            self._named[index] = named
        return chosen

    def confirm(self, done: Directives) -> None:
        """Refuse a `jam` or a `collapse` that none of the entry's loops allowed."""
        for index, places in self._named.items():
            loop = self._loops[index]
            if loop.jam > 1 and all(done[place].jam == 1 for place in places):
                key, needs = "jam", _JAM_NEEDS
            elif loop.collapse and not any(done[place].collapse for place in places):
                key, needs = "collapse", _COLLAPSE_NEEDS
            else:
                continue
            raise error_at(
                self._path,
                ["loops", index, key],
                f"cannot {key} {loop.at!r}: it has to be an inner loop, alone in an outer loop "
                f"with no call and no branch around it, {needs}",
            )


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
        lines += [f"jam = {directive.jam}"] * (directive.jam > 1)
        lines += ["collapse = true"] * directive.collapse
    return "\n".join(lines) + "\n"
