"""Measuring every point of a study: designs, parameters, sets and targets."""

import os
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from ... import progress
from ...run.cases import at_least_one
from . import pools
from .plan import left_out, read_study, study_files
from .point import Point, Task
from .results import SweepReport, open_store, read_results

__all__ = ["Point", "SweepReport", "read_results", "run_sweep"]

_PUBLISHING_SHARE = 0.05  # of the time, at most, goes to rewriting the whole of the results


def run_sweep(
    study: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> SweepReport:
    """Measure the points that `out` does not hold yet, `jobs` at a time or on a Dask cluster."""
    at_least_one("the number of jobs", jobs)
    title, tasks = read_study(Path(study))
    reasons = left_out(Path(study))
    designs = {id(task.design): task.design for task in tasks}.values()
    inputs = {*study_files(Path(study)), *(file for design in designs for file in design.files)}
    with open_store(Path(out), (task.blank for task in tasks), inputs) as store:
        points = {task.blank.id: store.passed(task.blank) for task in tasks}
        waiting = _spread([task for task in tasks if not points[task.blank.id]])

        def publish() -> SweepReport:
            ended, reused = list(filter(None, points.values())), len(tasks) - len(waiting)
            report = SweepReport(
                title=title, planned=len(tasks), reused=reused, points=ended, left_out=reasons
            )
            store.publish(report)
            return report

        if not waiting:
            return publish()
        if scheduler:
            ending = pools.on_cluster(waiting, scheduler)
        else:
            ending = pools.on_cores(waiting, jobs or len(os.sched_getaffinity(0)))
        due, heading = 0.0, f"Measuring {len(waiting)} of {len(tasks)} points"
        try:
            with closing(ending), progress.step(heading, len(waiting)) as advance:
                for point in ending:
                    store.keep(point)
                    points[point.id] = point
                    advance()
                    if (start := time.monotonic()) > due:
                        publish()
                        due = start + (time.monotonic() - start) / _PUBLISHING_SHARE
        finally:
            report = publish()
        return report


def _spread(tasks: Sequence[Task]) -> list[Task]:
    """Points of one design share builds and would wait for each other, so take designs in turn."""
    seen, turns = Counter[int](), []
    for task in tasks:
        seen[id(task.design)] += 1
        turns.append((seen[id(task.design)], task))
    return [task for _, task in sorted(turns, key=lambda turn: turn[0])]
