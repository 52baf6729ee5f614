"""Drawing with matplotlib: one style, labels that keep clear of each other, and SVG and PDF."""

import io
import math
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from .. import extras
from ..errors import InputError
from . import guard
from .files import replacing

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # Okabe and Ito's
GREY = "#555555"

Spot = tuple[float, float]
Label = tuple[float, float, str, str]
"""A point, its text and its colour."""

_SVG = "http://www.w3.org/2000/svg"
_XLINK = "http://www.w3.org/1999/xlink"
_MARK_POINTS = 3.5  # kept clear around a mark
_GAP_POINTS = 6  # from a point to its label, at the least
_LEAST_DECADES = 0.3
_TICKS = ((1, 1.5, 2, 3, 4, 5, 6, 8), (1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,))
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
_UP_AND_DOWN = ("north", "south", "northeast", "southeast", "northwest", "southwest")
_PLACING: Any = {
    "textsize": 7.5,
    "va": "center",
    "margin": 0.002,
    "nbr_candidates": 250,
    "direction": ["east", "west", *_UP_AND_DOWN],
    "avoid_label_lines_overlap": True,
    "draw_lines": False,
    "draw_all": False,
}
_STYLE: Any = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titley": 1.02,
    "figure.dpi": 72,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "font.size": 9,
    "grid.color": "#e4e4e4",
    "hatch.linewidth": 0.6,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # publishers refuse Type 3
    "svg.fonttype": "none",
    "svg.hashsalt": "pqsilicon",
    "text.parse_math": False,
}


def printable(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


@contextmanager
def drawing(width: float, height: float, **options: Any) -> Iterator[Any]:
    """A matplotlib figure of that size in inches, to draw and save inside the block."""
    extras.need("matplotlib", "A figure")
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the viewer's fonts show an SVG's text
        yield Figure((width, height), **options)


def check_plot(path: Path, inputs: Iterable[Path | None] = ()) -> None:
    """Fail before a long run, not after it."""
    extras.need("matplotlib", "A plot")
    if path.suffix.lower() not in (".svg", ".pdf", ".png"):
        raise InputError(f"{path}: a plot's name ends in .svg, .pdf or .png")
    guard.check([path], inputs)


def save(figure: Any, path: Path) -> None:
    check_plot(path)
    kind = path.suffix[1:].lower()
    with replacing(path) as scratch:
        figure.savefig(scratch, format=kind, dpi=150, metadata=_UNDATED.get(kind))


def short(value: float) -> str:
    """12k for 12,000."""
    for scale, prefix in ((1e15, "P"), (1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= scale:
            return f"{value / scale:.3g}{prefix}"
    return f"{value:.3g}"


def scale_axis(axes: Any, which: str, values: Sequence[float], room: float = 0.08) -> None:
    """From zero, or logarithmic if the values span more than a factor of 20. `room` is the share
    of the axis to leave after the last value."""
    from matplotlib import ticker

    axis, low, high = getattr(axes, f"{which}axis"), min(values), max(values)
    if low > 0 and high / low > 20:
        decades = math.log10(high / low)
        axes.set(**{f"{which}scale": "log"})
        limits = low / 10 ** (0.08 * decades), high * 10 ** (room * decades)
        axis.set_major_locator(ticker.LogLocator(subs=(1,) if decades > 3 else (1, 2, 5)))
        axis.set_minor_locator(ticker.NullLocator())
    else:
        limits = 0, high * (1 + room) or 1
        axis.set_major_locator(ticker.MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.set(**{f"{which}lim": limits})
    axis.set_major_formatter(ticker.FuncFormatter(lambda value, _: short(value)))


def log_axis(
    axes: Any,
    which: str,
    values: Sequence[float],
    room: tuple[float, float],
    most_ticks: int = 9,
) -> None:
    """With round ticks, however narrow. `room` is the share of the values' span to leave before
    and after them."""
    low, high = math.log10(min(values)), math.log10(max(values))
    spare = max(_LEAST_DECADES - (high - low), 0) / 2
    span = high - low + 2 * spare
    low, high = low - spare - room[0] * span, high + spare + room[1] * span
    decades = range(math.floor(low), math.ceil(high))
    for steps in _TICKS:
        every = (step * 10.0**decade for decade in decades for step in steps)
        ticks = [tick for tick in every if low <= math.log10(tick) <= high]
        if len(ticks) <= most_ticks:
            break
    ticks = ticks[:: -(-len(ticks) // most_ticks)]
    axes.set(**{f"{which}scale": "log", f"{which}lim": (10**low, 10**high)})
    getattr(axes, f"set_{which}ticks")(ticks, list(map(short, ticks)))
    getattr(axes, f"{which}axis").minorticks_off()


def place_labels(
    axes: Any, labels: Sequence[Label], marks: Sequence[Spot], lines: Sequence[Sequence[Spot]] = ()
) -> int:
    """Write each label near its point, in order, where it covers no mark and no other label, and
    if they all find room, no line. Returns how many found none and are left out."""
    extras.need("textalloc", "A figure")
    import textalloc

    if not labels:
        return 0
    xs, ys, texts, colours = map(list, zip(*labels, strict=True))
    for avoided, reach in ((lines, 0.2), ((), 0.3), ((), 0.8)):
        with redirect_stdout(io.StringIO()):  # it prints when no label fits
            _, leaders, written, _ = textalloc.allocate(
                axes,
                xs,
                ys,
                list(map(printable, texts)),
                x_scatter=[x for x, _ in marks],
                y_scatter=[y for _, y in marks],
                scatter_sizes=[_MARK_POINTS] * len(marks),  # type: ignore[list-item]
                x_lines=[[x for x, _ in line] for line in avoided] or None,  # type: ignore[arg-type]
                y_lines=[[y for _, y in line] for line in avoided] or None,  # type: ignore[arg-type]
                textcolor=colours,
                min_distance=_GAP_POINTS / axes.bbox.width,
                max_distance=reach,
                **_PLACING,
            )
        placed: list[Any] = list(filter(None, written))
        if len(placed) == len(labels) or reach > 0.5:
            break
        for text in placed:
            text.remove()
    for leader, colour in zip(leaders, colours, strict=True):
        if leader and not _beside(*axes.transData.transform(list(zip(*leader[:2], strict=True)))):
            axes.plot(*leader[:2], color=colour, linewidth=0.4, zorder=1)
    axes.figure.set_layout_engine("none")  # or saving would move the axes under the labels
    return len(labels) - len(placed)


def _beside(label: Spot, point: Spot) -> bool:
    """Such a label needs no line to its point."""
    return abs(label[1] - point[1]) < 1 and abs(label[0] - point[0]) < 1.5 * _GAP_POINTS


def as_pdf(figure: Any) -> bytes:
    """With its fonts inside it and no date, so that the same figure gives the same bytes."""
    data = io.BytesIO()
    figure.savefig(data, format="pdf", metadata=_UNDATED["pdf"])
    return data.getvalue()


def as_svg(figure: Any, title: str, tips: Mapping[str, Sequence[str]]) -> str:
    """The figure as an element for a page or a file. `tips` holds a tooltip for each marker of
    the lines with those ids."""
    text = io.StringIO()
    figure.savefig(
        text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
    )
    ElementTree.register_namespace("", _SVG)
    ElementTree.register_namespace("xlink", _XLINK)
    root = ElementTree.fromstring(text.getvalue())
    for group in root.iter(f"{{{_SVG}}}g"):
        markers = group.iter(f"{{{_SVG}}}use")
        for tip, marker in zip(tips.get(group.attrib.pop("id", ""), ()), markers, strict=False):
            ElementTree.SubElement(marker, f"{{{_SVG}}}title").text = printable(tip)
    root.attrib |= {"role": "img", "aria-label": printable(title)}
    return re.sub(r"\n +", "\n", ElementTree.tostring(root, encoding="unicode"))
