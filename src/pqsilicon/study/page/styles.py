"""Which of a figure's points belong together, and the label, colour and shape that they get.

Within a figure a colour means one scheme that was compiled, or one design. Grey is other people's.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from ...hls.directives import VARIANTS
from ...io import plots
from ...rounding import figure
from ...schemes import standard_name
from .charts import Dot, Shape, Trail
from .entries import HERE, PEER, PUBLISHED, Entry
from .names import Name, name_of

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)
Mark = tuple[float, float, Entry]

_PALETTE = (
    *plots.COLOURS[:4],
    *("#a67c00", "#332288", "#882255", "#2a9db8", "#5f7a00", "#9b45d1", "#7f4f24", "#d1153a"),
)
_VARIANT_MARKERS = dict(zip(VARIANTS, "s^v", strict=False))
_LEVEL_MARKERS = dict(enumerate("os^vD", 1))


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def marks_of(
    entries: Iterable[Entry],
    x: Callable[[Entry], float | None],
    y: Callable[[Entry], float | None],
) -> list[Mark]:
    """Of those that have both figures. Another's core comes once, from our flow if it can."""
    marks = [(a, b, entry) for entry in entries if (a := x(entry)) and (b := y(entry))]
    in_our_flow = {(e.name, standard_name(e.set)) for *_, e in marks if e.origin == PEER}
    return [
        (a, b, e)
        for a, b, e in marks
        if e.origin != PUBLISHED or (e.name, standard_name(e.set)) not in in_our_flow
    ]


def by_origin(entry: Entry, in_slices: bool = False) -> Shape:
    name = name_of(entry)
    marker = _VARIANT_MARKERS.get(name.variant, "P")
    if name.compiled:
        return Shape(1 + VARIANTS.index(name.variant), f"ours, from C: {name.variant}", marker)
    if entry.origin == HERE:
        return Shape(0, "ours, written in RTL", "o")
    if entry.origin == PEER:
        return Shape(10, "others', area from our flow", "D", legend_colour=plots.GREY)
    if name.variant:
        meaning = f"published, from C: {name.variant}"
        return Shape(13 + VARIANTS.index(name.variant), meaning, marker, True, plots.GREY)
    if in_slices and entry.bound:
        return Shape(12, "published, a lower bound", ">", True, plots.GREY)
    return Shape(11, "published", "D", True, plots.GREY)


def by_level(entry: Entry) -> Shape:
    level, ours = entry.level or 0, entry.origin == HERE
    meaning = f"level {level}" if level else "no level"
    marker = _LEVEL_MARKERS.get(level, "P")
    if ours:
        return Shape(level, f"{meaning}, our estimate", marker)
    return Shape(10 + level, f"{meaning}, published", marker, True, plots.GREY)


def dot(mark: Mark, shape: Shape) -> Dot:
    x, y, e = mark
    return Dot(
        x, y, shape, f"{e.name}, {e.set}, {e.platform} ({e.origin}): {figure(x)}; {figure(y)}"
    )


def _series(name: Name) -> str:
    return name.scheme if name.compiled else name.core


class Styles:
    """For the figures of one kind of scheme. A compiled scheme has one colour in all of them, and
    so has a design if the colours suffice."""

    def __init__(self, own: Iterable[Entry]) -> None:
        names = sorted(map(name_of, own), key=lambda name: not name.compiled)
        self._colours = dict(zip(dict.fromkeys(map(_series, names)), _PALETTE, strict=False))

    def _colours_of(self, own: Iterable[Name]) -> dict[str, str]:
        series = dict.fromkeys(map(_series, own))
        kept = {name: self._colours[name] for name in series if name in self._colours}
        spare = (colour for colour in _PALETTE if colour not in kept.values())
        return {name: kept.get(name) or next(spare, "black") for name in series}

    def trails(
        self, marks: Sequence[Mark], shape: Callable[[Entry], Shape], across_levels: bool = False
    ) -> list[Trail]:
        """Ours come first. Each trail joins a core's levels, or else its variants."""
        names = {entry: name_of(entry) for *_, entry in marks}
        clouds = cloud_labels(names.values(), across_levels)
        colours = self._colours_of(names[entry] for entry in names if entry.origin == HERE)
        one_set = len({standard_name(entry.set) for entry in names}) == 1
        variants = grouped(names.values(), lambda name: name.label(across_levels))

        def label(entry: Entry) -> str:
            name, text = names[entry], names[entry].label(across_levels)
            if entry.origin != HERE and one_set:
                return text.removesuffix(f" ({name.scheme})")
            if across_levels and len({each.variant for each in variants[text]}) > 1:
                return f"{text}, {name.variant}"
            return clouds.get(name, text) + ", from C" * (name.compiled and shape is by_level)

        def place(mark: Mark) -> tuple[int, int]:
            variant = names[mark[2]].variant
            return mark[2].level or 0, VARIANTS.index(variant) if variant else 0

        trails = []
        ordered = sorted(marks, key=lambda m: (m[2].origin != HERE, names[m[2]].compiled))
        for text, own in grouped(ordered, lambda mark: label(mark[2])).items():
            first = own[0][2]
            name, dots = names[first], [dot(m, shape(m[2])) for m in sorted(own, key=place)]
            line = "" if name in clouds else "--" if name.compiled and name.detail else "-"
            colour = colours[_series(name)] if first.origin == HERE else plots.GREY
            trails.append(Trail(text, colour, dots, line))
        return trails


def cloud_labels(names: Iterable[Name], across_levels: bool = False) -> dict[Name, str]:
    """For the points of a design that has too many settings for each to get a label."""
    most, labels = 2 if across_levels else 6, dict[Name, str]()
    written = (name for name in names if not name.compiled)
    for text, own in grouped(written, lambda n: n.core if across_levels else n.at_level).items():
        if (count := len({name.detail for name in own})) > most:
            labels |= dict.fromkeys(own, f"{text}, {count} settings")
    return labels
