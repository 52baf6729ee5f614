"""Runs the RTL's tests in this process, on simulators that are built from changed sources."""

import json
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pytest
from _pytest.runner import runtestprotocol

from pqsilicon.errors import ToolError
from pqsilicon.io.files import write_text
from pqsilicon.tools import cache, verilator
from pqsilicon.tools.recipes import recipe
from pqsilicon.tools.rtl import Rtl

from .records import code_of_test
from .sources import ROOT, files

TESTS = (
    *("tests/rtl", "tests/test_random_jobs.py"),
    *(f"tests/soc/test_{name}.py" for name in ("buses", "device", "tapasco", "port", "serial")),
)
"""Only those of `make test` count."""


@dataclass
class Test:
    item: pytest.Item
    notes: dict[str, Any] = field(default_factory=dict)
    """What runs have learnt of it: the `rtl` that it simulates, its `seconds` without builds, and
    more that a caller adds."""

    @property
    def file(self) -> str:
        return self.item.nodeid.partition("::")[0]

    def failure(self, limit: float = 3600) -> str | None:
        """After `limit` seconds it counts as hung, and its simulator is killed."""
        watchdog = threading.Timer(limit, _kill_children)
        watchdog.start()
        try:
            reports = runtestprotocol(self.item, log=False)
        finally:
            watchdog.cancel()
        return next((report.longreprtext or "failed" for report in reports if report.failed), None)


def _kill_children() -> None:
    for children in Path("/proc/self/task").glob("*/children"):
        for child in children.read_text().split():
            with suppress(ProcessLookupError):
                os.kill(int(child), signal.SIGKILL)


class Suite:
    """`change` makes the RTL to build, and `options` go to Verilator. A test's notes hold while the
    `version` of each file that it simulates stays the same."""

    def __init__(
        self,
        change: Callable[[Rtl], Rtl],
        version: Callable[[str], Any],
        options: Sequence[str] = (),
    ) -> None:
        self._change, self._version, self._options = change, version, options
        self._programs: dict[Path, set[str]] = {}
        self._used: set[str] = set()
        self._building = 0.0

    def run(self, work: Callable[[list[Test]], None]) -> None:
        """Call `work` with the tests, while pytest is ready to run them."""
        faults: list[Exception] = []

        class Plugin:
            def pytest_runtestloop(self, session: pytest.Session) -> bool:
                try:
                    if session.testsfailed:
                        raise ToolError("pytest could not collect the tests")
                    work([Test(item) for item in session.items])
                except Exception as fault:
                    faults.append(fault)
                return True

        paths = [str(ROOT / path) for path in TESTS]
        with self._patched(), redirect_stdout(sys.stderr):
            status = pytest.main([*paths, "-m", "not full", "-s", "-qq", "--tb=no"], [Plugin()])
        if faults or status:
            raise faults[0] if faults else ToolError(f"pytest ended with status {status}")

    def learn(self, test: Test, more: Callable[[], dict[str, Any]]) -> None:
        """Run a test that has to pass, and make its notes, unless an earlier run's still hold."""
        with suppress(OSError, ValueError):
            test.notes = json.loads(self._notes(test).read_text())
        if test.notes and test.notes["rtl"] == self._versions(test.notes["rtl"]):
            return
        self._used, self._building, start = set(), 0.0, time.monotonic()
        if failure := test.failure():
            raise ToolError(f"{test.item.nodeid} fails on RTL that is not mutated:\n{failure}")
        seconds = time.monotonic() - start - self._building
        test.notes = {"rtl": self._versions(self._used), "seconds": seconds, **more()}
        print(f"{test.item.nodeid}: {seconds:.1f} s", file=sys.stderr)
        self.remember(test)

    def remember(self, test: Test) -> None:
        self._notes(test).parent.mkdir(parents=True, exist_ok=True)
        write_text(self._notes(test), json.dumps(test.notes))

    def _notes(self, test: Test) -> Path:
        key = [self._options, test.item.nodeid, code_of_test(test.file), recipe("verilator")]
        return cache.root() / "evidence" / f"{cache.fingerprint(key)}.json"

    def _versions(self, names: Iterable[str]) -> dict[str, str]:
        return {name: self._version(name) for name in sorted(names) if name in files()}

    @contextmanager
    def _patched(self) -> Iterator[None]:
        real_build, real_run = verilator.build, verilator.run

        def build(
            rtl: Rtl,
            cpp: Mapping[str, str] | None = None,
            options: Sequence[str] = (),
            title: str = "",
            link: Sequence[str] = (),
        ) -> Path:
            start = time.monotonic()
            rtl = rtl.used()
            program = real_build(self._change(rtl), cpp, [*options, *self._options], title, link)
            self._building += time.monotonic() - start
            self._programs[program] = {source.path.name for source in rtl.sources}
            self._used |= self._programs[program]
            return program

        def run(program: Path, *arguments: str, **options: Any) -> str:
            self._used |= self._programs[program]
            return real_run(program, *arguments, **options)

        with patch.object(verilator, "build", build), patch.object(verilator, "run", run):
            yield
