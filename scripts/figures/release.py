"""What is out of date, and measuring it again."""

import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from evidence.records import DATA
from evidence.sources import ROOT
from pqsilicon import PqsiliconError

from . import pages
from .measurements import Measurement, measurements


def report() -> bool:
    """List what is out of date, by design, and say whether nothing is."""
    found: dict[str, list[str]] = {}
    for each in measurements():
        for subject, what in each.stale():
            found.setdefault(subject, []).append(what)
    for path in pages.outdated():
        found.setdefault("docs", []).append(f"the tables of {path.relative_to(ROOT)}")
    for subject, entries in sorted(found.items()):
        print(subject, *entries, sep="\n  ")
    print("`make release` measures these again." if found else "Nothing is out of date.")
    return not found


def measure(only: str, jobs: int) -> bool:
    """Measure what is out of date and has a match of `only` in its line of the report. Each result
    is stored as it comes, so a run that was stopped goes on where it was."""
    wanted = [
        each
        for each in measurements()
        if any(re.search(only, " ".join(entry)) for entry in each.stale())
    ]
    # `offload` times software, and so needs the machine to itself.
    alone = [each for each in wanted if each.line.startswith("offload")]
    pool = ThreadPoolExecutor(jobs)
    try:
        passed = list(pool.map(_measure, (each for each in wanted if each not in alone)))
    finally:
        pool.shutdown(cancel_futures=True)
    passed += map(_measure, alone)
    for unused in set(DATA.glob("*.json")) - {each.path for each in measurements()}:
        unused.unlink()
    return all(passed)


def _measure(each: Measurement) -> bool:
    start = time.monotonic()
    print(f"Measuring: {each.line}", flush=True)
    try:
        each.run()
    except subprocess.CalledProcessError as failed:
        output = (failed.stdout + failed.stderr).decode(errors="replace")
        print(f"FAILED: {each.line}", *output.splitlines()[-30:], sep="\n  ", flush=True)
        return False
    except PqsiliconError as error:
        print(f"FAILED: {each.line}", error, sep="\n  ", flush=True)
        return False
    print(f"Done in {time.monotonic() - start:.0f} s: {each.line}", flush=True)
    return True
