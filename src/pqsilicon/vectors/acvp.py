"""ACVP vector sets in JSON: prompts, expected results, internal projections, and responses."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import jsonfile
from ..errors import InputError
from ..schemes import match_name
from .fields import Fields
from .model import Answers, Case, Unsupported, VectorFile
from .suites import suites

_HEADER = ("vsId", "algorithm", "mode", "revision", "isSample")


class NotAcvp(InputError):
    """Good JSON that is something else."""


@dataclass(frozen=True)
class Document:
    """A vector set. `version` is the object before it, where the file is an array."""

    path: Path
    body: dict[str, Any]
    version: list[Any]

    @property
    def algorithm(self) -> str:
        return Fields.of(str(self.path), self.body).text("algorithm")

    def tests(self) -> Iterator[tuple[tuple[int, int], Fields]]:
        """Each test's (tgId, tcId) and its fields, over those of its group and of the file."""
        seen = set()
        for index, group in enumerate(Fields.of(str(self.path), self.body).items("testGroups")):
            tg = Fields.of(f"{self.path}: testGroups[{index}]", group).number("tgId")
            place = f"{self.path}: tgId {tg}"
            for position, test in enumerate(Fields.of(place, group).items("tests")):
                tc = Fields.of(f"{place}: tests[{position}]", test).number("tcId")
                if (tg, tc) in seen:
                    raise InputError(f"{place}: tcId {tc} comes twice")
                seen.add((tg, tc))
                yield (tg, tc), Fields.of(f"{place}, tcId {tc}", self.body, group, test)


def parse(path: Path, text: str) -> Document:
    value = jsonfile.parse(path, text)
    parts = value if isinstance(value, list) else [value]
    bodies = [part for part in parts if isinstance(part, dict) and "testGroups" in part]
    if not bodies:
        raise NotAcvp(f"{path}: it has no testGroups, so it is not an ACVP vector set")
    if len(bodies) > 1:
        raise InputError(f"{path}: it holds {len(bodies)} vector sets; put each in its own file")
    return Document(path, bodies[0], parts[: parts.index(bodies[0])])


def has_answers(document: Document) -> bool:
    """Whether any test holds its own answer, as in an internal projection. The name of the file
    does not decide, and one answer is enough: the others are then missing, not unknown."""
    algorithm = document.algorithm
    for _, fields in document.tests():
        with suppress(InputError):
            if _case("", "", algorithm, fields, fields).steps:
                return True
    return False


def cases(prompt: Document, results: Document | None) -> VectorFile:
    """The prompt's cases. For an internal projection, `results` is the prompt itself."""
    algorithm = prompt.algorithm
    expected = _expected(prompt, results) if results else {}
    found, ids = [], {}
    for (tg, tc), given in prompt.tests():
        name = f"tgId {tg}, tcId {tc}"
        if results and (tg, tc) not in expected:
            raise InputError(f"{results.path}: {name}: the case is missing")
        ids[name] = tg, tc
        found.append(_case(name, f"tgId {tg}", algorithm, given, expected.get((tg, tc))))
    if not found:
        raise InputError(f"{prompt.path}: it holds no tests")

    def respond(answers: Mapping[str, Answers]) -> str:
        groups: dict[int, list[dict[str, Any]]] = {}
        for name, answer in answers.items():
            tg, tc = ids[name]
            groups.setdefault(tg, []).append({"tcId": tc, **answer})
        body = {key: prompt.body[key] for key in _HEADER if key in prompt.body}
        body["testGroups"] = [{"tgId": tg, "tests": tests} for tg, tests in groups.items()]
        response = [*prompt.version, body] if prompt.version else body
        return json.dumps(response, indent=2, default=lambda data: data.hex().upper()) + "\n"

    paths = (prompt.path, results.path) if results else (prompt.path,)
    return VectorFile(str(prompt.path), found, respond, paths)


def _expected(prompt: Document, results: Document) -> dict[tuple[int, int], Fields]:
    for key in ("vsId", "algorithm", "mode"):
        ours, theirs = prompt.body.get(key), results.body.get(key)
        if None not in (ours, theirs) and str(ours) != str(theirs):
            raise InputError(
                f"{results.path}: {key} is {theirs!r:.40}, but {ours!r:.40} in {prompt.path.name}"
            )
    return dict(results.tests())


def _case(name: str, group: str, algorithm: str, given: Fields, expected: Fields | None) -> Case:
    suite = next((s for s in suites().values() if match_name(algorithm, s.acvp_algorithms)), None)
    if suite is None:
        return Case(name, group, None, skip=f"no scheme has the algorithm {algorithm[:40]!r}")
    sets = {chosen.name: chosen for chosen in suite.sets}
    set_name = match_name(algorithm, sets) or match_name(given.text("parameterSet"), sets)
    if set_name is None:
        spelt = given.text("parameterSet")[:40]
        unknown = f"{algorithm} has no parameter set {spelt!r} here"
        reason = suite.left_out.get(match_name(spelt, suite.left_out) or "", unknown)
        return Case(name, group, None, skip=reason)
    try:
        return Case(name, group, set_name, (suite.acvp_step(sets[set_name], given, expected),))
    except Unsupported as reason:
        return Case(name, group, set_name, skip=str(reason))
