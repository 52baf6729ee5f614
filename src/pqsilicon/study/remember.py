"""Simulation results that passed, kept for as long as all that went into them stays the same."""

from collections.abc import Callable
from functools import cache as memoize
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from ..design import Design
from ..files import read_bytes
from ..tools import cache
from .bench import BenchReport, run_bench
from .cases import simulation_tools
from .kat import KatReport, run_kat

Simulated = TypeVar("Simulated", KatReport, BenchReport)


def remembered_kat(design: Design, set_name: str | None, limit: int | None = None) -> KatReport:
    def run() -> KatReport:
        return run_kat(design=design, set=set_name, limit=limit)

    return _remembered(KatReport, design, [set_name, limit], run)


def remembered_bench(design: Design, set_name: str, runs: int | None = None) -> BenchReport:
    def run() -> BenchReport:
        return run_bench(design, set_name, runs=runs)

    return _remembered(BenchReport, design, [set_name, runs], run)


def _remembered(
    kind: type[Simulated], design: Design, options: object, run: Callable[[], Simulated]
) -> Simulated:
    class Failed(Exception):
        pass

    def compute(folder: Path) -> object:
        report = run()
        if not report.ok:
            raise Failed(report)
        return report.to_json()

    answers = [[str(path), read_bytes(path)] for path in design.known_answers]
    key = [kind.__name__, design.identity, answers, options, simulation_tools(), own_code()]
    try:
        data, cached = cache.result("simulations", key, compute)
    except Failed as failed:
        report: Simulated = failed.args[0]
        return report
    return kind.from_json({**data, "cached": cached})


@memoize
def own_code() -> str:
    """A hash of the bench, and of the references' versions."""
    package = Path(__file__).parents[1]
    files = sorted(path for path in package.rglob("*") if path.suffix in (".py", ".cpp", ".h"))
    references = map(version, ("kyber-py", "dilithium-py", "slh-dsa", "pqcrypto"))
    return cache.fingerprint([*references, *(path.read_bytes() for path in files)])
