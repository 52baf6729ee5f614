"""Breaks the RTL on purpose, one expression at a time, and sees whether `make test` notices.

Each simulator is built once with every mutant in it, behind a number that it reads from the
environment. So a mutant costs no build, only the tests up to the first that fails. A mutant's own
text decides its number, and its number whether it is drawn, so no edit elsewhere changes the draw.
"""

import os
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from pqsilicon.errors import InputError
from pqsilicon.tools import code
from pqsilicon.tools.cache import fingerprint
from pqsilicon.tools.rtl import Rtl, Source

from . import records
from .sources import chosen, files, folder_of, listed
from .suite import Suite, Test
from .syntax import Mutant, mutants, texts

SHARE, TARGET = 0.05, 0.95  # of the mutants are drawn; of those have to be caught
_NUMBERS = 1 << 28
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
        raise InputError(f"evidence/: {file} should hold {text!r} once")
    start = texts()[file].index(before + old + after) + len(before)
    return Mutant(file, start, start + len(old), old, new)


@cache
def _listed(table: str, file: str) -> list[list[str]]:
    changes: dict[str, list[list[str]]] = listed(table)
    if unknown := [module for module in changes if f"{module}.sv" not in files()]:
        raise InputError(f"evidence/: there is no module {unknown[0]}")
    return changes.get(file.removesuffix(".sv"), [])


def security_checks(file: str) -> dict[Mutant, str]:
    """Each check's removal or weakening, with what the check is."""
    return {_placed(file, text, new): about for about, text, new in _listed("checks", file)}


def explanations(file: str) -> dict[tuple[int, int], str]:
    """Why no test can notice a random mutant, by its place in the file."""
    placed = ((_placed(file, text), reason) for text, reason in _listed("survivors", file))
    return {(at.start, at.end): reason for at, reason in placed}


def numbered(some: Iterable[Mutant], salt: str = "") -> dict[Mutant, int]:
    seen, numbers = Counter[str](), {}
    for mutant in some:
        words = [b" ".join(code.tokens(text.encode())) for text in (mutant.old, mutant.new)]
        seen[name := fingerprint([salt, mutant.file, *words])] += 1
        numbers[mutant] = 1 + int(fingerprint([name, seen[name]]), 16) % _NUMBERS
    return numbers


def drawn(file: str) -> dict[Mutant, int]:
    return {m: n for m, n in numbered(mutants(file)).items() if n <= SHARE * _NUMBERS}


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


@cache
def _numbers(file: str) -> dict[Mutant, int]:
    return drawn(file) | numbered(security_checks(file), "check")


def _mutable(rtl: Rtl) -> Rtl:
    def changed(source: Source) -> Source:
        name = source.path.name
        if name not in files() or source.content != texts()[name].encode():
            return source
        return replace(source, content=instrumented(texts()[name], _numbers(name)).encode())

    package = Source(Path("mutant_pkg.sv"), _PACKAGE.encode())
    # With no mutant in it, the RTL keeps its plain cache key, so it must not keep the package.
    return replace(rtl, sources=(package, *map(changed, rtl.sources))).used()


def _entry(mutant: Mutant, catcher: Test | None) -> dict[str, object]:
    old, new = (" ".join(text.split()) for text in (mutant.old, mutant.new))
    return {"old": old, "new": new, "caught_by": catcher and catcher.item.nodeid}


def _hunt(suite: Suite, file: str, tests: list[Test], luck: Counter[str]) -> dict[Mutant, Test]:
    """The test that catches each mutant of the file."""
    caught, kept = {}, records.read("mutate").get(file, {"checks": [], "random": []})
    before = [*kept["checks"], *kept["random"]]
    for mutant, number in _numbers(file).items():
        os.environ[_VARIABLE] = key = str(number)

        def promise(test: Test, key: str = key, mutant: Mutant = mutant) -> float:
            """Known outcomes first, then the test that caught it in the stored run, then quick
            tests, and those that caught its neighbours."""
            if key in test.notes["passes"]:
                return -2
            if any(_entry(mutant, test).items() <= each.items() for each in before):
                return -1
            return float(test.notes["seconds"] + 0.05) / (0.05 + luck[test.item.nodeid])

        for test in sorted(tests, key=promise):
            passes = test.notes["passes"]
            if key not in passes:
                passes[key] = not test.failure(15 + 10 * test.notes["seconds"])
                suite.remember(test)
            if not passes[key]:
                luck[test.item.nodeid] += 1
                caught[mutant] = test
                break
        survived = f"SURVIVED: {mutant.old} -> {mutant.new}"
        outcome = caught[mutant].item.nodeid if mutant in caught else survived
        print(f"{file}:{mutant.line} {outcome}", file=sys.stderr)
    return caught


def _own(file: str) -> object:
    return [records.code_of_rtl(file), SHARE, _listed("checks", file), _listed("survivors", file)]


def _record(file: str, tests: list[Test], caught: Mapping[Mutant, Test]) -> records.Record:
    """It rests on the tests that caught its mutants; with a survivor, on all that ran."""

    def entry(mutant: Mutant, about: str) -> dict[str, object]:
        return _entry(mutant, caught.get(mutant)) | ({"about": about} if about else {})

    checks = security_checks(file)
    reasons = {
        m: explanations(file).get((m.start, m.end), "") for m in drawn(file) if m not in caught
    }
    needed = tests if reasons else list(caught.values())
    rtl = (name for test in needed for name in test.notes["rtl"])
    return {
        **records.resting_on((test.file for test in needed), rtl, _own(file)),
        "ok": all(check in caught for check in checks) and all(reasons.values()),
        "folder": folder_of(file),
        "checks": [entry(check, about) for check, about in checks.items()],
        "random": [entry(mutant, reasons.get(mutant, "")) for mutant in drawn(file)],
    }


def stale() -> dict[str, str]:
    kept = records.read("mutate")
    return {f: folder_of(f) for f in files() if not records.holds(kept.get(f), _own(f))}


def run(wanted: Collection[str]) -> bool:
    names = chosen("module", wanted, {f: (folder_of(f), f.removesuffix(".sv")) for f in files()})
    suite, luck = Suite(_mutable, records.code_of_rtl), defaultdict[str, Counter[str]](Counter)

    def work(tests: list[Test]) -> None:
        os.environ[_VARIABLE] = "0"
        for test in tests:
            suite.learn(test, lambda: {"passes": {}})
        for file in names:
            mine = [test for test in tests if file in test.notes["rtl"]]
            caught = _hunt(suite, file, mine, luck[folder_of(file)])
            records.keep("mutate", {file: _record(file, mine, caught)}, files())

    suite.run(work)
    kept = records.read("mutate")
    outcomes = [bool(each["caught_by"]) for record in kept.values() for each in record["random"]]
    return all(kept[name]["ok"] for name in names) and sum(outcomes) >= TARGET * len(outcomes)
