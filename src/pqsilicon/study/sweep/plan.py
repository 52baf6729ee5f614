"""A study file, and the tasks that it stands for."""

import itertools
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ... import hls
from ...design import Design, built_in, load_design
from ...errors import InputError
from ...flows import TARGETS, Process, find_target, load_process
from ...flows.ecp5 import TIME_LIMIT
from ...hls import catalogue
from ...io.files import read_bytes
from ...io.tomlfile import Table, error_at, read_model
from ...model import match_name
from ...tools import cache
from ..compiled import Compilation
from .point import Settings, Task

FORMAT = 1
MOST_POINTS = 100_000

_ONE_OR_MORE = BeforeValidator(lambda value: value if isinstance(value, list) else [value])

Names = Annotated[list[str], Field(min_length=1), _ONE_OR_MORE]
Count = Annotated[int, Field(ge=1)]


def _entry(value: Any) -> Any:
    return {"design": value} if isinstance(value, str) else value


class _Entry(Table):
    design: str | None = None
    hls: str | None = None
    ops: Names | None = None
    variants: Names = ["baseline"]
    keccak: Names = ["source"]
    limit: Count | None = None
    runs: Count | None = None
    sample: bool | None = None
    parameters: dict[str, Annotated[list[int], Field(min_length=1), _ONE_OR_MORE]] = {}
    sets: Names | None = None
    targets: Names | None = None
    left_out: Annotated[str, Field(min_length=1)] | None = None


class _Process(Table):
    liberty: Names | None = None
    base: str | None = None
    dont_use: Names | None = None
    macros: str | None = None


class _Study(Table):
    format: int
    title: str | None = None
    designs: Annotated[list[Annotated[_Entry, BeforeValidator(_entry)]], Field(min_length=1)]
    sets: Names | None = None
    targets: Names = ["xc7"]
    processes: dict[str, _Process] = {}
    limit: Count | None = None
    runs: Count | None = None
    power: bool = True
    sample: bool = False
    mhz: Annotated[float, Field(ge=1e-6, le=1e6)] | None = None
    time_limit: Annotated[float, Field(gt=0, le=1e6)] = TIME_LIMIT


def read_study(path: Path, compiled: bool = True) -> tuple[str, list[Task]]:
    """The study's title and its tasks. Its C has been compiled, and no other tool has run. Without
    `compiled`, the designs that come from C are left out."""
    study = read_model(path, _Study, "a study", FORMAT)
    if not compiled:
        study = study.model_copy(update={"designs": [e for e in study.designs if not e.hls]})
    return _Planner(path, study).plan()


def left_out(path: Path) -> dict[str, str]:
    """The designs that a study names and does not measure, each with its reason."""

    def names(entry: _Entry) -> list[str]:
        values = (f"{name}={','.join(map(str, each))}" for name, each in entry.parameters.items())
        own = ", ".join([" ".join([entry.design or "", *values]), *(entry.sets or ())])
        targets = [f", {target}" for target in entry.targets or ()] or [""]
        designs = [each.name for each in _compilations(entry)] or [own]
        return [design + target for design in designs for target in targets]

    entries = read_model(path, _Study, "a study", FORMAT).designs
    return {name: entry.left_out for entry in entries if entry.left_out for name in names(entry)}


def study_files(path: Path) -> list[Path]:
    """The study, and the files of its processes."""
    processes = read_model(path, _Study, "a study", FORMAT).processes.values()
    names = (name for own in processes for name in (*(own.liberty or ()), own.macros))
    return [path, *(_beside(path, name) for name in names if name)]


def _beside(study: Path, name: str) -> Path:
    return study.parent / name.replace("\\", "/")


def _compilations(entry: _Entry) -> list[Compilation]:
    if entry.hls is None:
        return []
    scheme = catalogue.find(entry.hls)
    ops = map(scheme.operation, entry.ops or scheme.operations)
    choices = itertools.product(ops, entry.variants, entry.keccak)
    return [Compilation(scheme.name, *each) for each in choices]


class _Planner:
    def __init__(self, path: Path, study: _Study) -> None:
        self._path, self._study = path, study
        self._targets: dict[str, tuple[str | Process, str]] = {}
        self._unused_sets = dict.fromkeys(study.sets or ())

    def plan(self) -> tuple[str, list[Task]]:
        study, tasks = self._study, dict[str, Task]()
        for index, entry in enumerate(study.designs):
            self._check(index, entry)
        for index, entry in enumerate(study.designs):
            if entry.left_out:
                continue
            limit, runs = entry.limit or study.limit, entry.runs or study.runs
            sample = study.sample if entry.sample is None else entry.sample
            settings = Settings(limit, runs, study.power, study.mhz, study.time_limit, sample)
            own = ("designs", index) if entry.targets else ()
            targets = [self._target(name, own) for name in entry.targets or study.targets]
            designs, before = list(self._designs(index, entry)), len(tasks)
            for design, names in zip(designs, self._sets(index, entry, designs), strict=True):
                answers = tuple(map(read_bytes, design.known_answers))
                for name, (target, identity) in itertools.product(names, targets):
                    task = Task(design, answers, name, target, identity, settings)
                    tasks[task.blank.id] = task
            if len(tasks) > MOST_POINTS:
                raise InputError(f"{self._path}: it has more than {MOST_POINTS:,} points")
            if len(tasks) == before and not any(self._sets(index, entry, designs)):
                cause = f"{designs[0].name} has none of the study's sets"
                raise error_at(self._path, ["designs", index], cause)
        if self._unused_sets:
            raise error_at(self._path, ["sets"], f"no design has {next(iter(self._unused_sets))!r}")
        return study.title or self._path.stem, list(tasks.values())

    @contextmanager
    def _at(self, *place: str | int) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise error_at(self._path, place, str(error)) from None

    def _file(self, name: str) -> Path:
        return _beside(self._path, name)

    def _check(self, index: int, entry: _Entry) -> None:
        """Before anything is compiled."""
        with self._at("designs", index):
            if (entry.design is None) == (entry.hls is None):
                raise InputError("it needs either design or hls")
            others = ("parameters", "sets") if entry.hls else ("ops", "variants", "keccak")
            for key in entry.model_fields_set.intersection(others):
                raise InputError(f"{key} does not go with {'hls' if entry.hls else 'design'}")
            for each in _compilations(entry):
                hls.Options(each.variant, each.keccak)

    def _designs(self, index: int, entry: _Entry) -> Iterator[Design]:
        if entry.design is None:
            yield from (load_design(each.manifest()) for each in _compilations(entry))
            return
        known = entry.design.lower() in built_in()
        source = entry.design if known else self._file(entry.design)
        with self._at("designs", index):
            if math.prod(map(len, entry.parameters.values())) > MOST_POINTS:
                raise InputError(f"it has more than {MOST_POINTS:,} points")
            for values in itertools.product(*entry.parameters.values()):
                yield load_design(source, dict(zip(entry.parameters, values, strict=True)))

    def _sets(self, index: int, entry: _Entry, designs: list[Design]) -> list[list[str]]:
        """For each choice of parameters, the wanted sets that it has."""
        wanted = None if entry.hls else entry.sets or self._study.sets
        if not wanted:
            return [[design.default_set] for design in designs]
        for name in wanted:
            if any(match_name(name, design.sets) for design in designs):
                self._unused_sets.pop(name, None)
            elif entry.sets:
                with self._at("designs", index, "sets"):
                    designs[0].find_set(name)
        return [[s for name in wanted if (s := match_name(name, d.sets))] for d in designs]

    def _target(self, name: str, entry: tuple[str | int, ...]) -> tuple[str | Process, str]:
        if name not in self._targets:
            processes: Mapping[str, _Process] = self._study.processes
            if name in processes:
                with self._at("processes", name):
                    target: str | Process = self._process(name, processes[name])
            else:
                with self._at(*entry, "targets"):
                    target = find_target(name)
            identity = target if isinstance(target, str) else target.identity
            self._targets[name] = target, cache.fingerprint(identity)
        return self._targets[name]

    def _process(self, name: str, own: _Process) -> Process:
        if name.lower() in TARGETS:
            raise InputError("this is a built-in target's name")
        if bool(own.liberty) == bool(own.base):
            raise InputError("it needs either liberty or base")
        process = load_process(
            own.base or name,
            liberty=map(self._file, own.liberty or ()),
            dont_use=own.dont_use or (),
            macros=self._file(own.macros) if own.macros else None,
        )
        return Process(name, process.files(), process.dont_use, process.macros)
