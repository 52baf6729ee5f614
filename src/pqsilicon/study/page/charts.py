"""How the report's two kinds of chart are drawn: labelled points, and a ranking."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...io import plots

_WIDTH = 7.0  # inches: both columns of a paper
_CROWD = 120  # more marks than this are drawn small
_LONGEST_LABEL = 64
_LEGEND_LETTERS = 110  # that fit across a figure


class Shape(NamedTuple):
    """A marker, and what the legend says that it means. The legend goes by `order`."""

    order: int
    meaning: str
    marker: str
    hollow: bool = False
    legend_colour: str = "black"


class Dot(NamedTuple):
    x: float
    y: float
    shape: Shape
    tip: str


@dataclass(frozen=True)
class Trail:
    """Dots that have one label and one colour. `line` is the style of what joins them. Without
    one they are a cloud, which the legend names."""

    label: str
    colour: str
    dots: Sequence[Dot]
    line: str = ""


class Drawn(NamedTuple):
    """`tips` has a tooltip for each marker of the lines with those ids."""

    figure: Any
    tips: dict[str, list[str]]


@dataclass(frozen=True)
class Titles:
    top: str
    x: str
    y: str = ""


@contextmanager
def scatter(
    titles: Titles,
    trails: Sequence[Trail],
    front: Sequence[tuple[float, float]] = (),
    notes: Sequence[plots.Label] = (),
    by_level: bool = False,
) -> Iterator[Drawn]:
    """The first trails get the best places for their labels, and `notes` what is left. With
    `by_level`, x is a security level."""
    spots = [(dot.x, dot.y) for trail in trails for dot in trail.dots]
    height = 3.5 + 0.14 * min(len(trails), 22)
    with plots.drawing(_WIDTH, height, layout="constrained") as figure:
        axes = figure.subplots()
        if by_level:
            axes.set(xlim=(0.6, 6.6), xticks=range(1, 6))
        else:
            plots.log_axis(axes, "x", [x for x, _ in spots], room=(0.14, 0.18))
        plots.log_axis(axes, "y", [y for _, y in spots], room=(0.07, 0.07))
        lines, extra = [], []
        for trail in (trail for trail in trails if trail.line and trail.dots[1:]):
            lines.append([(dot.x, dot.y) for dot in trail.dots])
            axes.plot(*zip(*lines[-1], strict=True), ls=trail.line, color=trail.colour, lw=0.8)
        for cloud in (trail for trail in trails if not trail.line):
            extra += axes.plot([], [], color=cloud.colour, lw=5, label=_fitted(cloud.label))
        if front:
            xs, ys = zip(*front, (axes.get_xlim()[1], front[-1][1]), strict=True)
            style = {"color": "#f2f2f2", "lw": 0, "zorder": 0, "label": "behind our Pareto front"}
            extra.append(axes.fill_between(xs, ys, axes.get_ylim()[1], step="post", **style))
        tips = _dots(axes, trails, titles, extra)
        labels = [_label(trail, by_level) for trail in trails if trail.line]
        plots.place_labels(axes, [*labels, *notes], spots, lines)
        yield Drawn(figure, tips)


def _label(trail: Trail, by_level: bool) -> plots.Label:
    dot = trail.dots[-1] if by_level else max(trail.dots, key=lambda dot: dot.x)
    return dot.x, dot.y, _fitted(trail.label), trail.colour


def _fitted(text: str) -> str:
    half = _LONGEST_LABEL // 2
    return plots.printable(text if len(text) <= 2 * half else f"{text[:half]}…{text[1 - half :]}")


@contextmanager
def ranking(titles: Titles, groups: Mapping[str, Sequence[tuple[Trail, str]]]) -> Iterator[Drawn]:
    """Under each heading, a row for each trail, with a text at its end. Dots' y is ignored."""
    count = sum(len(rows) + bool(heading) for heading, rows in groups.items())
    with plots.drawing(_WIDTH, 1.45 + 0.165 * count, layout="constrained") as figure:
        axes, placed, row = figure.subplots(), [], 0
        beside = {"transform": axes.get_yaxis_transform(), "va": "center", "size": 8}
        for heading, rows in groups.items():
            if heading:
                axes.text(-0.015, row, heading, ha="right", weight="bold", **beside)
                row += 1
            for trail, amount in rows:
                axes.axhline(row, color="#ececec", lw=0.6, zorder=0)
                ends = min(dot.x for dot in trail.dots), max(dot.x for dot in trail.dots)
                axes.plot(ends, (row, row), color=trail.colour, lw=0.8)
                axes.text(-0.015, row, _fitted(trail.label), ha="right", c=trail.colour, **beside)
                axes.text(1.015, row, amount, **beside)
                placed.append(Trail("", trail.colour, [d._replace(y=row) for d in trail.dots]))
                row += 1
        plots.log_axis(axes, "x", [d.x for t in placed for d in t.dots], (0.04, 0.04), most_ticks=6)
        axes.set(yticks=[], ylim=(count - 0.3, -0.7))
        yield Drawn(figure, _dots(axes, placed, titles, []))


def _dots(
    axes: Any, trails: Sequence[Trail], titles: Titles, extra: Iterable[Any]
) -> dict[str, list[str]]:
    """Also writes the titles and the legend."""
    kinds: dict[tuple[Shape, str], list[Dot]] = defaultdict(list)
    for trail in reversed(trails):
        for dot in trail.dots:
            kinds[dot.shape, trail.colour].append(dot)
    size, tips = 3 if sum(map(len, kinds.values())) > _CROWD else 5.5, {}

    def draw(dots: Sequence[Dot], shape: Shape, colour: str, **more: Any) -> Any:
        style = {"color": colour, "mfc": "white" if shape.hollow else colour, "mew": 0.8, **more}
        return axes.plot([d.x for d in dots], [d.y for d in dots], shape.marker, **style)[0]

    for number, ((shape, colour), dots) in enumerate(kinds.items()):
        draw(dots, shape, colour, gid=f"k{number}", ms=size, zorder=3)
        tips[f"k{number}"] = [dot.tip for dot in dots]
    meanings = {shape.meaning: shape for shape, _ in sorted(kinds) if shape.meaning}
    handles = [draw([], s, s.legend_colour, label=text, ms=5.5) for text, s in meanings.items()]
    handles += extra
    letters = max((len(handle.get_label()) for handle in handles), default=0) + 6
    rows = -(-len(handles) // max(_LEGEND_LETTERS // letters, 1))
    columns = -(-len(handles) // max(rows, 1))
    axes.figure.legend(handles=handles, loc="outside lower center", ncols=columns, fontsize=8)
    top, x, y = map(plots.printable, (titles.top, titles.x, titles.y))
    axes.set(title=top, xlabel=x, ylabel=y)
    return tips
