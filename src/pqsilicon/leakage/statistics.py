"""The two tests of a difference between groups, with thresholds that need no normal law."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..flows.asic.cells import Floats, Ints
from ..io import plots
from .report import TTest

FALSE_ALARM = 4e-4  # of each of the two tests, in a whole run
TVLA = 4.5

_LARGEST_T = 1e6  # stands for a difference between groups that have no spread
_POINTS = 2000  # across a plot


def count_limits(traces: int, tests: int) -> Ints:
    """Fisher's exact test, for two groups of that many traces: by the sum of two counts, the least
    difference whose two-sided tail is within the false-alarm rate of one of that many tests."""
    logs = np.array([math.lgamma(n + 1) for n in range(2 * traces + 1)])

    def choices(of: int, chosen: Ints | int) -> Floats:
        return np.asarray(logs[of] - logs[chosen] - logs[of - chosen])

    ways, limits = choices(traces, np.arange(traces + 1)), np.zeros(traces + 1, np.int64)
    for total in range(traces + 1):
        larger = np.arange(total, total // 2, -1)
        chances = np.exp(ways[larger] + ways[total - larger] - choices(2 * traces, total))
        rare = int((2 * chances.cumsum()).searchsorted(FALSE_ALARM / tests, side="right"))
        limits[total] = total - 2 * (rare - 1)
    return np.concatenate([limits, limits[-2::-1]])


def t_threshold(traces: int, samples: int) -> float:
    """For two groups of that many traces in each half, and never below TVLA's.

    With no leak, every split of a half's N traces into two equal groups is as likely. The
    difference of the groups' sums, over the root of the pooled sum of squares, then passes z with a
    chance of at most 2 exp(-z²/2) while z² < N/5. That is Hoeffding's bound for free signs; the
    condition that they balance costs less than the factor 2. Welch's t rises with that ratio.
    """
    both, squared = 2 * traces, math.log(2 * 2**2 * samples / FALSE_ALARM)
    return max(TVLA, math.sqrt((both - 2) * squared / (both - squared)))


@dataclass
class Moments:
    """For each sample: the number of traces, their mean, and their squared distances from it."""

    count: Floats
    mean: Floats
    squares: Floats

    @classmethod
    def empty(cls, samples: int) -> "Moments":
        return cls(*np.zeros((3, samples)))

    @classmethod
    def of_sums(cls, count: int, sums: Floats, squares: Floats) -> "Moments":
        spread = np.maximum(squares - sums**2 / count, 0)
        return cls(np.full(len(sums), float(count)), sums / count, spread)

    def add(self, traces: Floats, at: slice) -> None:
        """More traces, as rows, of the samples `at`."""
        if not len(traces):
            return
        # Relative to the first trace, a sample that never changes has no rounding error.
        moved = traces - traces[0]
        mean, share = moved.mean(axis=0), len(traces) / (self.count[at] + len(traces))
        step = traces[0] + mean - self.mean[at]
        self.squares[at] += ((moved - mean) ** 2).sum(axis=0) + step**2 * self.count[at] * share
        self.mean[at] += step * share
        self.count[at] += len(traces)


def welch(a: Moments, b: Moments) -> Floats:
    error = np.sqrt(sum(each.squares / (each.count - 1) / each.count for each in (a, b)))
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(np.nan_to_num((a.mean - b.mean) / error).clip(-_LARGEST_T, _LARGEST_T))


def judge(halves: Floats, traces: int, start: int = 0) -> TTest:
    """From t at each sample, in both halves. The first sample has the number `start`."""
    threshold = t_threshold(traces, halves.shape[1])
    agreed = np.abs(halves).min(axis=0) * (halves[0] * halves[1] > 0)
    leaking = np.flatnonzero(agreed > threshold)
    first = start + int(leaking[0]) if len(leaking) else None
    return TTest(
        len(agreed), round(threshold, 2), round(float(agreed.max()), 2), len(leaking), first
    )


def plot(path: Path, halves: Floats, test: TTest, title: str, unit: str, start: int = 0) -> None:
    step = -(-test.samples // _POINTS)
    edges = np.arange(0, test.samples, step)
    with plots.drawing(7.5, 2.8, layout="constrained") as figure:
        axes = figure.subplots()
        for t, label, colour in zip(halves, ("First", "Second"), plots.COLOURS, strict=False):
            # The least and the most of each run of samples, so that no peak is lost.
            ends = np.stack([np.minimum.reduceat(t, edges), np.maximum.reduceat(t, edges)], 1)
            style = {"color": colour, "linewidth": 0.6, "alpha": 0.8, "label": f"{label} half"}
            axes.plot(start + edges.repeat(2), ends.ravel(), **style)
        dashed = {"color": plots.GREY, "linestyle": "--", "linewidth": 0.8}
        axes.axhline(test.threshold, label=f"Threshold, ±{test.threshold}", **dashed)
        axes.axhline(-test.threshold, **dashed)
        if np.abs(halves).max() > 10 * test.threshold:  # or one peak would flatten all the others
            axes.set_yscale("symlog", linthresh=10)
            axes.set_ylim(np.clip(axes.get_ylim(), -1000, 1000).tolist())
            axes.yaxis.set_major_formatter("{x:.0f}")
        axes.set(title=plots.printable(title), xlabel=unit, ylabel="Welch's t")
        axes.margins(x=0)
        figure.legend(loc="outside lower right", ncols=3)
        plots.save(figure, path)
