"""The built-in schemes. Each folder here is one, and nothing else lists them.

A folder has `SETS` in its `__init__.py` and `SUITE` in its `suite.py`. It may have `peers.toml`,
`published.csv`, `secrets.toml` and `baseline.c`. docs/adding-a-core.md says what each holds.
"""

import re
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pathlib import Path

from ..model import Answer, Job, Operation, ParameterSet, Status, match_name, status_name
from ..vectors.suite import Suite

# The names from `model` are here because a release had them here.
__all__ = ["Answer", "Job", "Operation", "ParameterSet", "Status", "match_name", "status_name"]

# A manifest's own set may have any other name, so that a new scheme here breaks no manifest.
_RESERVED = re.compile(r"ML-|Kyber|Dilithium|.*Saber|Falcon|SHA|SLH-DSA-SHAKE")


def files(name: str) -> list[Path]:
    """The file of that name in each scheme's folder that has one."""
    return sorted(Path(__file__).parent.glob(f"*/{name}"))


@cache
def _folders() -> dict[str, tuple[ParameterSet, Path]]:
    folders = (file.parent for file in files("__init__.py"))
    return {s.name: (s, f) for f in folders for s in import_module(f".{f.name}", __name__).SETS}


@cache
def known_sets() -> dict[str, ParameterSet]:
    return {name: chosen for name, (chosen, _) in _folders().items()}


def folder_of(set_name: str) -> Path:
    return _folders()[set_name][1]


def reserved(set_name: str) -> str | None:
    """The built-in set that the name spells, if no manifest may declare a set of that name."""
    return match_name(set_name, filter(_RESERVED.match, known_sets()))


def standard_name(set_name: str) -> str:
    """That of the standard's set, for a submission's that it grew from; any other as it is."""
    return (set_name in known_sets() and known_sets()[set_name].standard) or set_name


@cache
def suites() -> Mapping[str, Suite]:
    """The suite of each built-in parameter set."""
    return {s: import_module(f".{folder_of(s).name}.suite", __name__).SUITE for s in known_sets()}


def suite_of(chosen: ParameterSet) -> Suite | None:
    return None if chosen.own else suites()[chosen.name]
