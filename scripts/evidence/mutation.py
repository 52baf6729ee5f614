"""Breaks the RTL on purpose, one expression at a time, and sees whether `make test` notices.

Each simulator is built once with every mutant in it, behind a number that it reads from the
environment. So a mutant costs no build, only the tests up to the first that fails.
"""

import json
import os
import sys
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from pqsilicon.errors import InputError
from pqsilicon.files import write_text
from pqsilicon.tools import cache
from pqsilicon.tools.rtl import Rtl, Source

from .suite import Suite, Test
from .syntax import Mutant, mutants, texts

RANDOM, TARGET = 200, 0.95
_LIST = Path(__file__).with_name("mutants.toml")
_VARIABLE = "PQS_MUTANT"
_PACKAGE = f"""
package pqs_mutant_pkg;
  int chosen = $c32("std::atoi(std::getenv(\\"{_VARIABLE}\\"))");
endpackage
"""


def _placed(file: str, text: str, new: str = "") -> Mutant:
    """`text` occurs once in the file, and has the expression between << and >>."""
    before, _, rest = text.partition("<<")
    old, _, after = rest.rpartition(">>")
    if not old or texts()[file].count(before + old + after) != 1:
        raise InputError(f"{_LIST.name}: {file} should hold {text!r} once")
    start = texts()[file].index(before + old + after) + len(before)
    return Mutant(file, start, start + len(old), old, new)


def security_checks() -> dict[Mutant, str]:
    """Each check's removal or weakening, with what the check is."""
    listed = tomllib.loads(_LIST.read_text())["checks"]
    return {
        _placed(f"{module}.sv", text, new): about
        for module, rows in listed.items()
        for about, text, new in rows
    }


def explanations() -> dict[tuple[str, int, int], str]:
    """Why no test can notice a random mutant, by its file and its place in it."""
    listed = tomllib.loads(_LIST.read_text())["survivors"]
    return {
        (at.file, at.start, at.end): reason
        for module, rows in listed.items()
        for text, reason in rows
        for at in [_placed(f"{module}.sv", text)]
    }


def instrumented(text: str, numbers: Mapping[Mutant, int]) -> str:
    """One file's text with its mutants, which may lie within each other."""

    def render(start: int, end: int, inside: Sequence[Mutant]) -> str:
        if not inside:
            return text[start:end]
        first, *rest = inside
        original = render(first.start, first.end, [m for m in rest if m.start < first.end])
        choice = f"(pqs_mutant_pkg::chosen == {numbers[first]} ? ({first.new}) : ({original}))"
        later = [m for m in rest if m.start >= first.end]
        return text[start : first.start] + choice + render(first.end, end, later)

    return render(0, len(text), sorted(numbers, key=lambda m: (m.start, -m.end)))


class _Hunt:
    """Its notes are kept in the cache, so that a later run on the same RTL tries only new tests."""

    def __init__(self, chosen: Sequence[Mutant]) -> None:
        self._numbers = {mutant: number for number, mutant in enumerate(chosen, 1)}
        self._sources = {
            text.encode(): instrumented(text, mine).encode()
            for file, text in texts().items()
            if (mine := {m: number for m, number in self._numbers.items() if m.file == file})
        }
        self._suite = Suite(self._mutable)
        key = cache.fingerprint([texts(), [[m.file, m.start, m.end, m.new] for m in chosen]])
        self._path = cache.root() / "mutation" / f"{key}.json"
        kept = json.loads(self._path.read_text()) if self._path.exists() else {}
        self._notes: dict[str, dict[str, Any]] = kept
        self.caught: dict[Mutant, str] = {}

    def _mutable(self, rtl: Rtl) -> Rtl:
        sources = (replace(s, content=self._sources.get(s.content, s.content)) for s in rtl.sources)
        return replace(rtl, sources=(Source(Path("mutant_pkg.sv"), _PACKAGE.encode()), *sources))

    def run(self) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._suite.run(self._work)

    def _work(self, tests: list[Test]) -> None:
        notes = {test.item.nodeid: self._learnt(test) for test in tests}
        catches = Counter[tuple[str, str]]()
        for mutant, number in self._numbers.items():
            os.environ[_VARIABLE] = str(number)

            def promise(test: Test, mutant: Mutant = mutant, number: int = number) -> float:
                """Known outcomes first, then quick tests, and those that caught its neighbours."""
                name = test.item.nodeid
                if str(number) in notes[name]["passes"]:
                    return -1
                luck = 0.05 + catches[name, mutant.file] + catches[name, mutant.folder] / 2
                return (test.seconds + 0.05) / luck

            for test in sorted((test for test in tests if mutant.file in test.files), key=promise):
                name, passes = test.item.nodeid, notes[test.item.nodeid]["passes"]
                if str(number) not in passes:
                    passes[str(number)] = not test.failure(15 + 10 * test.seconds)
                if not passes[str(number)]:
                    catches.update([(name, mutant.file), (name, mutant.folder)])
                    self.caught[mutant] = name
                    break
            outcome = self.caught.get(mutant, f"SURVIVED: {mutant.old} -> {mutant.new}")
            print(f"{number} {mutant.file}:{mutant.line} {outcome}", file=sys.stderr)
            write_text(self._path, json.dumps(self._notes))

    def _learnt(self, test: Test) -> dict[str, Any]:
        """The notes on this version of the test."""
        key = cache.fingerprint([test.item.nodeid, test.source])
        if key not in self._notes:
            os.environ[_VARIABLE] = "0"
            self._suite.learn(test)
            self._notes[key] = {"seconds": test.seconds, "files": sorted(test.files), "passes": {}}
            write_text(self._path, json.dumps(self._notes))
        test.seconds, test.files = self._notes[key]["seconds"], set(self._notes[key]["files"])
        return self._notes[key]


def run() -> dict[str, object]:
    checks, reasons, candidates = security_checks(), explanations(), mutants()
    drawn = sorted(Random(0).sample(candidates, RANDOM))
    hunt = _Hunt([*drawn, *checks])
    hunt.run()

    def entry(mutant: Mutant, about: str) -> dict[str, object]:
        old, new = (" ".join(text.split()) for text in (mutant.old, mutant.new))
        place = {"file": mutant.file, "line": mutant.line, "old": old, "new": new}
        return {
            **place,
            "caught_by": hunt.caught.get(mutant),
            **({"about": about} if about else {}),
        }

    survivors = {
        m: reasons.get((m.file, m.start, m.end), "") for m in drawn if m not in hunt.caught
    }
    enough = 1 - len(survivors) / RANDOM >= TARGET and all(survivors.values())
    return {
        "ok": enough and all(check in hunt.caught for check in checks),
        "candidates": len(candidates),
        "checks": [entry(check, about) for check, about in checks.items()],
        "random": [entry(mutant, survivors.get(mutant, "")) for mutant in drawn],
    }
