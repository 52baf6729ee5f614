"""The README's picture: slices against cycles, for our designs and other people's."""

import math
from collections.abc import Sequence
from typing import Any

from matplotlib.lines import Line2D

from pqsilicon.io import plots
from pqsilicon.study.page.entries import HERE, PEER, PUBLISHED, Entry

from .comparison import ours, theirs

_PANELS = {"ML-KEM-768": "ML-KEM-768, or Kyber768", "ML-DSA-87": "ML-DSA-87, or Dilithium5"}
_STYLES: dict[str, dict[str, Any]] = {
    HERE: {"marker": "o", "color": plots.COLOURS[0]},
    PEER: {"marker": "D", "color": plots.COLOURS[1], "markersize": 5.5},
    PUBLISHED: {"marker": "s", "color": plots.GREY, "markerfacecolor": "white"},
}
_LEGEND = {
    HERE: "Ours: cycles simulated, with all transfers and key checks; area from Yosys",
    PEER: "Open core: area from the same Yosys flow; cycles simulated, or its authors'",
    PUBLISHED: "Published: its authors' cycles, and their area from Vivado",
}
_MARGIN = 1.9  # the factor between the outermost points and the frame


def draw(figure: Any) -> None:
    for column, (set_name, title) in enumerate(_PANELS.items()):
        axes = figure.add_axes((0.07 + 0.485 * column, 0.235, 0.43, 0.69))
        cores = [core for core in (*ours(set_name), *theirs(set_name)) if core.slice_time()]
        _panel(axes, cores)
        axes.set(title=title, xlabel=f"time, in cycles of {' + '.join(cores[0].operations)}")
    figure.axes[0].set_ylabel("slices")
    marks = [Line2D([], [], linestyle="", label=_LEGEND[k], **_STYLES[k]) for k in _LEGEND]
    bound = "At least this many slices: we lack its count of flip-flops"
    lines = [
        Line2D([], [], linestyle="", label=bound, **_arrow()),
        Line2D(
            [],
            [],
            linestyle=":",
            color="#999999",
            label="Equal slice-time, in millions; lower left is better",
        ),
    ]
    figure.legend(handles=marks + lines, loc="lower center", ncols=2, fontsize=8)


def _arrow() -> dict[str, Any]:
    """A marker that points up from a point."""
    strokes = [(0, 0), (0, 1), (-0.2, 0.7), (0, 1), (0.2, 0.7), (0, 1), (0, 0)]
    return {"marker": strokes, "markersize": 22, "markeredgewidth": 0.7, "color": plots.GREY}


def _panel(axes: Any, cores: Sequence[Entry]) -> None:
    points = [(core.total(core.cycles, None) or 0, core.slices or 0) for core in cores]
    for which, values in zip("xy", zip(*points, strict=True), strict=True):
        _log_axis(axes, which, min(values) / _MARGIN, max(values) * _MARGIN)
    _equal_slice_time(axes)
    labels, taken = [], list(points)
    for core, (cycles, slices) in zip(cores, points, strict=True):
        style = _STYLES[core.origin]
        axes.plot(cycles, slices, linestyle="", zorder=3, **style)
        labels.append((cycles, slices, core.design, style["color"]))
        if core.bound:
            axes.plot(cycles, slices, **_arrow())
            x, y = axes.transData.transform((cycles, slices))
            taken.append(tuple(axes.transData.inverted().transform((x, y + 8))))
    if plots.place_labels(axes, labels, taken):
        raise ValueError("the picture has no room for every label")


def _log_axis(axes: Any, which: str, low: float, high: float) -> None:
    ticks = _round_figures(low, high)
    axes.set(**{f"{which}scale": "log", f"{which}lim": (low, high)})
    getattr(axes, f"set_{which}ticks")(ticks, list(map(plots.short, ticks)))
    axes.minorticks_off()


def _round_figures(low: float, high: float) -> list[float]:
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
    return [x for decade in decades for n in (1, 2, 5) if low <= (x := n * 10.0**decade) <= high]


def _equal_slice_time(axes: Any) -> None:
    """Diagonals, each named where it crosses the bottom or the top, clear of the points."""
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    axes.grid(visible=False)
    for product in _round_figures(2 * left * bottom, right * top / 2):
        axes.plot((left, right), (product / left, product / right), ":", color="#bbbbbb", lw=0.8)
        edge, shift, side = (
            (bottom, (-11, 3), "right") if product < right * bottom else (top, (12, -7), "left")
        )
        text = {"textcoords": "offset points", "ha": side, "size": 7, "color": "#888888"}
        axes.annotate(f"{product / 1e6:,.0f}", (product / edge, edge), shift, **text)
