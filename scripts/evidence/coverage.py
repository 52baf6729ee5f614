"""Line and branch coverage of the RTL under `make test`, by Verilator's counters.

A point is a block, or one way through an `if`, a `case` or a `?:`. It is covered once any instance
in any design has reached it.

Verilator counts a package's functions only in the simulators that dump their state, so some that
run go uncounted. docs/data/evidence-cover.json lists what was not counted.
"""

import os
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pqsilicon.tools.cache import fingerprint
from pqsilicon.tools.rtl import Rtl, Source

from . import records
from .sources import chosen, files, folder_of
from .suite import Suite, Test
from .syntax import is_logic, texts, with_assignments_for_returns

TARGET = 0.98
_VARIABLE = "PQS_COVERAGE"
_WRITER = f"""
`systemc_imp_header
#include <unistd.h>
`systemc_dtor
Verilated::threadContextp()->coveragep()->write(
    std::string(std::getenv("{_VARIABLE}")) + "/" + std::to_string(getpid()));
`verilog
"""


class Point(NamedTuple):
    file: str
    line: int
    column: int
    kind: str
    way: str


def _countable(source: Source) -> bytes:
    """Verilator counts a `case` item at its end, which a `return` never reaches."""
    name = source.path.name
    ours = name in texts() and source.content == texts()[name].encode()
    return with_assignments_for_returns(name).encode() if ours else source.content


def _counting(rtl: Rtl) -> Rtl:
    """The top module writes the counts when it is destroyed, whatever program drives it."""
    top = re.compile(rf"\bmodule {rtl.top}\b.*?(?=\bendmodule\b)".encode(), re.DOTALL)
    sources = (
        replace(source, content=top.sub(lambda m: m[0] + _WRITER.encode(), _countable(source)))
        for source in rtl.sources
    )
    # The counts go by line, so here a comment has to make another program.
    text = fingerprint([source.content for source in rtl.sources])
    return replace(rtl, sources=(*sources, Source(Path("text.sv"), f"`define T_{text}\n".encode())))


def _counts(text: str) -> Iterator[tuple[Point, int]]:
    for keys, count in re.findall(r"^C '(.*)' (\d+)$", text, re.MULTILINE):
        fields = dict(re.findall("\1([^\2]*)\2([^\1]*)", keys))
        place = Path(fields["f"]).name, int(fields["l"]), int(fields["n"])
        yield Point(*place, fields["t"], fields["o"]), int(count)


@cache
def _folders() -> dict[str, list[str]]:
    folders: dict[str, list[str]] = {}
    for name in files():
        folders.setdefault(folder_of(name), []).append(name)
    return folders


def _own(folder: str) -> object:
    return [TARGET, sorted(map(str, map(records.code_of_rtl, _folders()[folder])))]


def stale() -> dict[str, str]:
    kept = records.read("cover")
    return {name: name for name in _folders() if not records.holds(kept.get(name), _own(name))}


def _record(folder: str, tests: list[Test]) -> records.Record:
    """It rests only on the tests that add to it, the narrowest first."""
    points, reached, needed = set[Point](), set[Point](), []
    for test in sorted(tests, key=lambda test: len(test.notes["rtl"])):
        mine = {Point(*p): hit for *p, hit in test.notes["points"] if p[0] in _folders()[folder]}
        points.update(mine)
        if new := {point for point, hit in mine.items() if hit} - reached:
            reached |= new
            needed.append(test)
    logic = sorted(point for point in points if is_logic(point.file, point.line))
    counts = {
        kind: [sum(p.kind == kind for p in logic if p in some) for some in (reached, points)]
        for kind in ("line", "branch")
    }
    rtl = (name for test in needed for name in test.notes["rtl"])
    return {
        **records.resting_on((test.file for test in needed), rtl, _own(folder)),
        "ok": True,
        **counts,
        "missed": [f"{p.file}:{p.line}:{p.column} {p.way}" for p in logic if p not in reached],
    }


def run(wanted: Collection[str]) -> bool:
    """The target is that of all folders together."""
    folders = chosen("folder", wanted, {name: [name] for name in _folders()})
    suite = Suite(_counting, lambda name: fingerprint(texts()[name]), ["--coverage-line"])

    def counted() -> dict[str, object]:
        hits = Counter[Point]()
        for file in Path(os.environ[_VARIABLE]).iterdir():
            for point, count in _counts(file.read_text()):
                hits[point] += count
        return {"points": [[*point, count > 0] for point, count in hits.items()]}

    def work(tests: list[Test]) -> None:
        for test in tests:
            with tempfile.TemporaryDirectory() as folder:
                os.environ[_VARIABLE] = folder
                suite.learn(test, counted)
        records.keep("cover", {name: _record(name, tests) for name in folders}, _folders())

    suite.run(work)
    kept, passed = records.read("cover").values(), True
    for kind in ("line", "branch"):
        reached, points = (sum(record[kind][n] for record in kept) for n in (0, 1))
        print(f"{kind}: {reached} of {points}", file=sys.stderr)
        passed &= reached >= TARGET * points
    return passed
