"""ACVP vector sets in JSON: prompts, expected results, internal projections, and responses."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..io import jsonfile
from ..model import match_name
from .fields import Fields
from .model import Answers, Case, Unsupported, VectorFile
from .suite import Suite

_HEADER = ("vsId", "algorithm", "mode", "revision", "isSample")


class NotAcvp(InputError):
    """Good JSON that is something else."""


@dataclass(frozen=True)
class _VectorSet:
    """`label` goes before a case's name, where the file has several sets."""

    path: Path
    body: dict[str, Any]
    label: str

    @property
    def algorithm(self) -> str:
        return Fields.of(str(self.path), self.body).text("algorithm")

    def tests(self) -> Iterator[tuple[tuple[int, int], Fields]]:
        """Each test's (tgId, tcId) and its fields, over those of its group and of the file."""
        seen = set()
        for index, group in enumerate(Fields.of(str(self.path), self.body).items("testGroups")):
            tg = Fields.of(f"{self.path}: {self.label}testGroups[{index}]", group).number("tgId")
            place = f"{self.path}: {self.label}tgId {tg}"
            for position, test in enumerate(Fields.of(place, group).items("tests")):
                tc = Fields.of(f"{place}: tests[{position}]", test).number("tcId")
                if (tg, tc) in seen:
                    raise InputError(f"{place}: tcId {tc} comes twice")
                seen.add((tg, tc))
                yield (tg, tc), Fields.of(f"{place}, tcId {tc}", self.body, group, test)


@dataclass(frozen=True)
class Document:
    """A file: one vector set, or an array that has a version or a session's details, and sets."""

    path: Path
    value: Any
    sets: Sequence[_VectorSet]


def _bodies(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        for part in value:
            yield from _bodies(part)
    elif isinstance(value, dict) and "testGroups" in value:
        yield value


def parse(path: Path, text: str) -> Document:
    value = jsonfile.parse(path, text)
    bodies = list(_bodies(value))
    if not bodies:
        raise NotAcvp(f"{path}: it has no testGroups, so it is not an ACVP vector set")
    if len(bodies) == 1:
        return Document(path, value, [_VectorSet(path, bodies[0], "")])
    sets: dict[str, _VectorSet] = {}
    for index, body in enumerate(bodies, 1):
        name = f"vsId {Fields.of(f'{path}: vector set {index}', body).number('vsId')}"
        if name in sets:
            raise InputError(f"{path}: {name} comes twice")
        sets[name] = _VectorSet(path, body, f"{name}, ")
    return Document(path, value, list(sets.values()))


def has_answers(document: Document, suites: Collection[Suite]) -> bool:
    """Whether any test holds its own answer, as in an internal projection. The name of the file
    does not decide, and one answer is enough: the others are then missing, not unknown."""
    for each in document.sets:
        algorithm = each.algorithm
        for _, fields in each.tests():
            with suppress(InputError):
                if _case("", "", algorithm, suites, fields, fields).steps:
                    return True
    return False


def cases(prompt: Document, results: Document | None, suites: Collection[Suite]) -> VectorFile:
    """The prompt's cases. For an internal projection, `results` is the prompt itself."""
    found, ids = [], {}
    for index, each in enumerate(prompt.sets):
        algorithm = each.algorithm
        expected = _expected(each, results) if results else {}
        for (tg, tc), given in each.tests():
            group = f"{each.label}tgId {tg}"
            name = f"{group}, tcId {tc}"
            if results and (tg, tc) not in expected:
                raise InputError(f"{results.path}: {name}: the case is missing")
            ids[name] = index, tg, tc
            found.append(_case(name, group, algorithm, suites, given, expected.get((tg, tc))))
    if not found:
        raise InputError(f"{prompt.path}: it holds no tests")

    def respond(answers: Mapping[str, Answers]) -> str:
        sets: list[dict[int, list[dict[str, Any]]]] = [{} for _ in prompt.sets]
        for name, answer in answers.items():
            index, tg, tc = ids[name]
            sets[index].setdefault(tg, []).append({"tcId": tc, **answer})
        alone = prompt.value == [prompt.sets[0].body]
        response = _answered(prompt.sets[0].body if alone else prompt.value, iter(sets))
        return json.dumps(response, indent=2, default=lambda data: data.hex().upper()) + "\n"

    paths = (prompt.path, results.path) if results else (prompt.path,)
    return VectorFile(str(prompt.path), found, respond, paths)


def _answered(value: Any, sets: Iterator[Mapping[int, Any]]) -> Any:
    """The prompt's shape, with the next of `sets` as the groups of each vector set."""
    if isinstance(value, list):
        return [_answered(part, sets) for part in value]
    if not any(_bodies(value)):
        return value
    groups = [{"tgId": tg, "tests": tests} for tg, tests in next(sets).items()]
    return {key: value[key] for key in _HEADER if key in value} | {"testGroups": groups}


def _expected(prompt: _VectorSet, results: Document) -> dict[tuple[int, int], Fields]:
    """A session's sets are paired by their vsId, whatever their order."""
    found = results.sets[0]
    if prompt.label or found.label:
        wanted = Fields.of(str(prompt.path), prompt.body).number("vsId")
        by_id = {Fields.of(str(s.path), s.body).number("vsId"): s for s in results.sets}
        if wanted not in by_id:
            raise InputError(f"{results.path}: vsId {wanted}: the vector set is missing")
        found = by_id[wanted]
    for key in ("vsId", "algorithm", "mode"):
        ours, theirs = prompt.body.get(key), found.body.get(key)
        if None not in (ours, theirs) and str(ours) != str(theirs):
            raise InputError(
                f"{results.path}: {key} is {theirs!r:.40}, but {ours!r:.40} in {prompt.path.name}"
            )
    return dict(found.tests())


def _case(
    name: str,
    group: str,
    algorithm: str,
    suites: Collection[Suite],
    given: Fields,
    expected: Fields | None,
) -> Case:
    suite = next((s for s in suites if match_name(algorithm, s.acvp_algorithms)), None)
    if suite is None:
        return Case(name, group, None, skip=f"no scheme has the algorithm {algorithm[:40]!r}")
    sets = {chosen.name: chosen for chosen in suite.sets}
    set_name = match_name(algorithm, sets) or match_name(given.text("parameterSet"), sets)
    if set_name is None:
        spelt = given.text("parameterSet")[:40]
        return Case(name, group, None, skip=f"{algorithm} has no parameter set {spelt!r} here")
    try:
        return Case(name, group, set_name, (suite.acvp_step(sets[set_name], given, expected),))
    except Unsupported as reason:
        return Case(name, group, set_name, skip=str(reason))
