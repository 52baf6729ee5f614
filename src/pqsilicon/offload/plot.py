"""The picture of an offload report: one job's time, then throughput by batch and by elements.

A colour is a link, in every panel.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ..io import plots
from .report import Batch, OffloadReport, OperationCost

_SOFTWARE: Any = {"color": "black", "linestyle": "--", "linewidth": 1.1}
_PARTS: Any = {"start": {"alpha": 0.35}, "wait": {}, "release": {"fill": False, "hatch": "/////"}}
_MARKERS = "os^Dv<>"


def draw(report: OffloadReport, path: Path) -> None:
    costs = report.operations
    largest = next(iter(costs.values())).scaling[-1]
    elements = f"{largest.elements} element{'s' * (largest.elements > 1)}"
    rows: dict[str, Callable[[Batch], int | None]] = {
        f"jobs in a batch, on {elements}": lambda run: (
            run.batch if run.elements == largest.elements else None
        )
    }
    if largest.elements > 1:
        rows[f"elements, on batches of {largest.batch}"] = lambda run: (
            run.elements if run.batch == largest.batch else None
        )
    colours = _colours(list(report.links))
    size = max(2.3 * len(costs) + 0.6, 7), 1.6 + 0.24 * len(colours) + 1.9 * len(rows)
    with plots.drawing(*size, layout="constrained") as figure:
        heights = [0.15 + 0.15 * len(colours), *[1] * len(rows)]
        grid = figure.subplots(
            1 + len(rows), len(costs), squeeze=False, sharey="row", height_ratios=heights
        )
        for (op, cost), (top, *below) in zip(costs.items(), grid.T, strict=True):
            _latency(top, plots.printable(op), cost, colours)
            for axes, (title, x) in zip(below, rows.items(), strict=True):
                _throughput(axes, title, x, cost, colours)
        grid[0][0].invert_yaxis()
        for first, *_ in grid[1:]:
            first.set(ylabel="thousand jobs a second", ylim=(0, None))
        _legend(figure, grid[1][0], any(cost.software_us for cost in costs.values()))
        about = f"{report.set} on {report.design} at {report.mhz:.4g} MHz ({report.clock_kind})"
        figure.suptitle(plots.printable(f"{about}: cycles simulated, links modelled"), size=9)
        plots.save(figure, path)


def _colours(links: list[str]) -> dict[str, Any]:
    from matplotlib import colormaps

    many = colormaps["turbo"].resampled(len(links))
    few = len(links) <= len(plots.COLOURS)
    return {name: plots.COLOURS[n] if few else many(n) for n, name in enumerate(links)}


def _latency(axes: Any, op: str, cost: OperationCost, colours: Mapping[str, Any]) -> None:
    left, paint = [0.0] * len(colours), list(colours.values())
    for part, style in _PARTS.items():
        widths = [getattr(link, f"{part}_us") for link in cost.links.values()]
        bars = axes.barh(
            list(colours), widths, 0.65, left, color=paint, edgecolor=paint, lw=0.5, **style
        )
        left = [edge + width for edge, width in zip(left, widths, strict=True)]
    axes.bar_label(bars, list(map(plots.short, left)), padding=3, size=8)
    if cost.software_us:
        axes.axvline(cost.software_us, **_SOFTWARE)
    axes.set(title=op, xlabel="µs for one job", xlim=(0, 1.22 * max(*left, cost.software_us or 0)))
    axes.grid(visible=False, axis="y")


def _throughput(
    axes: Any,
    title: str,
    x: Callable[[Batch], int | None],
    cost: OperationCost,
    colours: Mapping[str, Any],
) -> None:
    for number, (name, link) in enumerate(cost.links.items()):
        rates = {at: run.jobs_per_s / 1000 for run in link.throughput if (at := x(run))}
        style = {"color": colours[name], "marker": _MARKERS[number % len(_MARKERS)], "ms": 3.5}
        axes.plot(list(rates), list(rates.values()), label=name, lw=1.2, **style)
    if cost.software_us:
        axes.axhline(1000 / cost.software_us, **_SOFTWARE)
    axes.set_xscale("log", base=2)
    ticks = list(rates)[:: 1 + len(rates) // 8]
    axes.set_xticks(ticks, list(map(str, ticks)))
    axes.minorticks_off()
    axes.set(xlabel=title)


def _legend(figure: Any, curves: Any, software: bool) -> None:
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    handles = curves.get_legend_handles_labels()[0]
    grey: Any = {"facecolor": plots.GREY, "edgecolor": plots.GREY, "lw": 0.5}
    handles += [Patch(label=part, **grey | style) for part, style in _PARTS.items()]
    handles += [Line2D([], [], label="software, one core", **_SOFTWARE)] * software
    figure.legend(handles=handles, loc="outside lower center", ncols=4, fontsize=8)
