"""The report's figures. Each shows our points, and those of others that can share its axes.

A figure that would hold a single point is not drawn: the tables have that point.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial

from ...io import plots
from ...schemes import standard_name
from . import charts, styles
from .charts import Drawn, Titles, Trail
from .entries import HERE, PEER, Entry, pareto_front
from .names import name_of, with_scheme
from .styles import Key, Mark, Styles, grouped, marks_of

__all__ = ["Figure", "Key", "Mark", "draw_all"]

_MOST_NOTES = 8  # labels for a cloud's points on the front
_MOST_ROWS = 25  # of ours in a ranking, at each level
_OPERATIONS = {
    "keygen": "key generation",
    "encaps": "encapsulation",
    "decaps": "decapsulation",
    "sign": "signing",
    "verify": "verification",
}
_TARGETS = {"xc7": "Xilinx 7-series", "ecp5": "ECP5", "nangate45": "Nangate45"}
_GROUPS = {"KEM": "KEMs", "Signature": "Signatures"}
_TIMES = "\N{MULTIPLICATION SIGN}"


@dataclass(frozen=True)
class Figure:
    section: str
    name: str
    caption: str
    svg: str
    pdf: bytes | None = None


@dataclass(frozen=True)
class Plan:
    """A figure before it is drawn."""

    section: str
    name: str
    caption: str
    titles: Titles
    chart: Callable[[Titles], AbstractContextManager[Drawn]]


@dataclass(frozen=True)
class _Product:
    """An area times cycles, by which cores are ranked."""

    section: str
    name: str
    of: Callable[[Entry, str | None], float | None]
    in_slices: bool


_SLICE_TIME = _Product("Slice-time", "slice-time", Entry.slice_time, in_slices=True)
_AREA_TIME = _Product("Latency-area product", "lap", Entry.area_time, in_slices=False)


def draw_all(
    ours: Sequence[Entry], others: Sequence[Entry], op: str | None, pdf: bool = False
) -> Iterator[Figure]:
    """`op` is the operation whose latency counts. Where it is None, or a scheme has no such
    operation, the fronts choose for themselves and the rankings use the papers' one."""
    for plan in plans(ours, others, op):
        with plan.chart(plan.titles) as (figure, tips):
            svg = plots.as_svg(figure, f"{plan.section}: {plan.titles.top}", tips)
            printed = plots.as_pdf(figure) if pdf else None
        slug = re.sub(r"[^a-z0-9]+", "-", plan.name.lower()).strip("-")
        yield Figure(plan.section, slug, plan.caption, svg, printed)


def plans(ours: Sequence[Entry], others: Sequence[Entry], op: str | None) -> Iterator[Plan]:
    looks = {group: Styles(own) for group, own in grouped(ours, lambda e: e.group).items()}
    for (group, target), own in grouped(ours, lambda e: (e.group, e.platform)).items():
        beside = [entry for entry in others if entry.group == group and entry.beside(target)]
        chosen = op if any(op in entry.cycles for entry in own) else None
        ops = _comparable(own, chosen)
        for each, suffix in ops.items():
            yield from _ranking(own, beside, each, _SLICE_TIME, suffix)
        for part in grouped(own, _band).values():
            sets = {standard_name(entry.set) for entry in part}
            near = [entry for entry in beside if standard_name(entry.set) in sets]
            for each, suffix in _comparable(part, chosen).items():
                yield from _front(looks[group], part, near, each, suffix)
        for each in [own[0].lead] if None in ops else ops:
            suffix = "" if each == own[0].lead else ops[each]
            yield from _ranking(own, beside, each, _AREA_TIME, suffix)
        whole = not any(name_of(entry).compiled for entry in own)
        for each, suffix in ({None: ""} if whole else ops).items():
            yield from _by_level(looks[group], own, beside, each, suffix)
    for group, own in grouped((e for e in ours if e.energy_uj), lambda e: e.group).items():
        targets = grouped(own, lambda entry: entry.platform)
        for target, part in targets.items():
            both = [*part, *(entry for entry in others if entry.group == group)]
            measured = dict.fromkeys(name for entry in part for name in entry.energy_uj)
            for name in [n for n in measured if n != "keygen"] or measured:
                yield from _energies(looks[group], both, name, f" {target}" * (len(targets) > 1))


def _band(entry: Entry) -> int | str:
    """Levels 1 and 2 are compared with each other, and so are 3 and 4."""
    return (entry.level + 1) // 2 if entry.level else entry.set


def _levels(entries: Sequence[Entry]) -> str:
    levels = sorted({entry.level for entry in entries if entry.level})
    return f"level{'s' * (len(levels) > 1)} {' and '.join(map(str, levels))}" if levels else ""


def _comparable(own: Sequence[Entry], chosen: str | None) -> dict[str | None, str]:
    """The main operations added up, if all have the same ones. Otherwise each by itself, with
    what then ends a figure's name."""
    main = own[0].operations
    if chosen or all(e.operations == main and e.total(e.cycles, None) for e in own):
        return {chosen: ""}
    had = dict.fromkeys(op for entry in own for op in entry.operations if op in entry.cycles)
    ops = [op for op in had if op != "keygen"] or list(had)
    return {op: f" {op}" * (len(ops) > 1) for op in ops}


def _work(entry: Entry, op: str | None) -> str:
    first, *others = [op] if op else entry.operations
    return "the main operations together" if others else _OPERATIONS.get(first, first)


def _title(entry: Entry, subject: str = "") -> str:
    subject = subject or _GROUPS.get(entry.group, entry.group)
    return f"{subject} on {_TARGETS.get(entry.platform, entry.platform)}"


def _size_axis(entry: Entry) -> str:
    return "LUTs" if "lut" in entry.area else "area with RAM, µm²"


def _worth_drawing(marks: Sequence[Mark]) -> bool:
    return len(marks) > 1 and any(entry.origin == HERE for *_, entry in marks)


def _front(
    looks: Styles, own: Sequence[Entry], beside: Sequence[Entry], op: str | None, suffix: str
) -> Iterator[Plan]:
    first, timed = own[0], all(entry.mhz for entry in own)

    def latency(entry: Entry) -> float | None:
        return entry.latency_us(op) if timed else entry.total(entry.cycles, op)

    marks = marks_of([*own, *beside], lambda entry: entry.slices or entry.size, latency)
    if not _worth_drawing(marks):
        return
    ours = [mark for mark in marks if mark[2].origin == HERE]
    front = [ours[index] for index in pareto_front([mark[:2] for mark in ours])]
    trails = looks.trails(marks, partial(styles.by_origin, in_slices=True))
    clouds = {(dot.x, dot.y): t.colour for t in trails if not t.line for dot in t.dots}
    notes = [(x, y, name_of(e).detail, clouds[x, y]) for x, y, e in front if (x, y) in clouds]
    shown = [mark[2] for mark in ours]
    one_set, levels = len({entry.set for entry in shown}) == 1, _levels(shown)
    subject = f"{_GROUPS.get(first.group, first.group)} of {levels}"
    yield Plan(
        "Area against latency",
        f"pareto {shown[0].set if one_set else f'{first.group} {levels}'} {first.platform}{suffix}",
        "The edge of the shaded part is our Pareto front: behind it, one of ours is both smaller "
        "and faster. A line joins a compiled scheme's variants; r2 and r3 are NIST's rounds.",
        Titles(
            _title(
                first, name_of(shown[0]).at_level if name_of(shown[0]).compiled else shown[0].set
            )
            if one_set
            else _title(first, subject),
            "slices" if first.slices else _size_axis(first),
            f"{_work(first, op)}, {'µs' if timed else 'cycles'}",
        ),
        lambda titles: charts.scatter(
            titles, trails, [mark[:2] for mark in front], notes[:: 1 + len(notes) // _MOST_NOTES]
        ),
    )


def _by_level(
    looks: Styles, own: Sequence[Entry], beside: Sequence[Entry], op: str | None, suffix: str
) -> Iterator[Plan]:
    """Of the cores that have several levels."""
    able = [e for e in (*own, *beside) if e.origin in (HERE, PEER) and (not op or op in e.cycles)]
    marks = marks_of(able, lambda entry: entry.level, lambda entry: entry.size)
    cores = grouped(marks, lambda m: replace(name_of(m[2]), at_level="")).values()
    marks = [mark for core in cores if len({mark[0] for mark in core}) > 1 for mark in core]
    if _worth_drawing(marks):
        trails = looks.trails(marks, styles.by_origin, across_levels=True)
        yield Plan(
            "Area by security level",
            f"levels {own[0].group} {own[0].platform}{suffix}",
            "A core that chooses its parameter set for each job has one area at every level.",
            Titles(
                _title(own[0]) + (f": {_work(own[0], op)}" if op else ""),
                "NIST security level",
                _size_axis(own[0]),
            ),
            lambda titles: charts.scatter(titles, trails, by_level=True),
        )


def _energies(looks: Styles, entries: Sequence[Entry], op: str, suffix: str) -> Iterator[Plan]:
    def throughput(entry: Entry) -> float | None:
        latency = entry.latency_us(op)
        return latency and 1e6 / latency

    first = entries[0]
    for kind, axis, x in (
        ("throughput", "operations a second, on one core", throughput),
        ("bytes sent", "public key + ciphertext or signature, bytes", lambda e: e.bytes_sent),
    ):
        marks = marks_of(entries, x, lambda entry: entry.energy_uj.get(op))
        if _worth_drawing(marks):
            trails = looks.trails(marks, styles.by_level, across_levels=True)
            yield Plan(
                f"Energy against {kind}",
                f"energy {kind.split()[0]} {first.group} {op}{suffix}",
                "Ours are estimates for standard cells, before layout. Published ones were "
                "measured on an Artix-7 at 75 MHz, and their signing is not a mean over messages. "
                "The two can share a ranking, not values. A line joins a core's levels.",
                Titles(
                    _title(first, f"{_work(first, op).capitalize()}: ours") + ", others on Artix-7",
                    axis,
                    "energy of one operation, µJ",
                ),
                partial(charts.scatter, trails=trails),
            )


def _ranking(
    own: Sequence[Entry], beside: Sequence[Entry], op: str | None, product: _Product, suffix: str
) -> Iterator[Plan]:
    """A row for each core, with all its variants."""

    def rows(marks: Sequence[Mark]) -> Iterator[tuple[Trail, str]]:
        names = {entry: name_of(entry) for *_, entry in marks}
        clouds = styles.cloud_labels(names.values())
        levels = len({entry.level for entry in names}) > 1

        def label(entry: Entry) -> str:
            name = names[entry]
            text = clouds.get(name, name.label())
            if entry.origin != HERE:
                text = with_scheme(entry.name.partition(", ")[0], name.scheme)
            return text + f", level {entry.level}" * levels

        cores = grouped(sorted(marks, key=lambda mark: mark[0]), lambda mark: label(mark[2]))
        left = _MOST_ROWS
        for text, core in cores.items():
            best, _, entry = core[0]
            left -= entry.origin == HERE
            if entry.origin != HERE or left >= 0:
                shape = partial(styles.by_origin, in_slices=product.in_slices)
                dots = [styles.dot(mark, shape(mark[2])) for mark in core]
                colour = plots.COLOURS[0] if entry.origin == HERE else plots.GREY
                dots = [dot._replace(shape=_in_legend(dot.shape, colour)) for dot in dots]
                yield Trail(text, colour, dots), entry.bound * product.in_slices + plots.short(best)

    marks = marks_of([*own, *beside], lambda e: product.of(e, op), lambda e: e.level or 1)
    bands = grouped(sorted(marks, key=lambda mark: mark[1]), lambda mark: _band(mark[2])).values()
    ranked = [band for band in bands if any(mark[2].origin == HERE for mark in band)]
    if _worth_drawing([mark for band in ranked for mark in band]):
        first = own[0]
        groups = {
            _levels([mark[2] for mark in band]).capitalize() or band[0][2].set: list(rows(band))
            for band in ranked
        }
        area = "slices" if product.in_slices else _size_axis(first).replace(", µm²", " in µm²")
        yield Plan(
            product.section,
            f"{product.name} {first.group} {first.platform}{suffix}",
            f"Lower is better. A row holds a core's variants, and ends with its best figure. Up to "
            f"{_MOST_ROWS} of ours are shown at each level. Published areas are from vendors' "
            "tools, whose LUT counts can be a sixth lower; Basu et al. have other parameters.",
            Titles(_title(first), f"{area} {_TIMES} cycles of {_work(first, op)}"),
            partial(charts.ranking, groups=groups),
        )


def _in_legend(shape: charts.Shape, colour: str) -> charts.Shape:
    return shape._replace(legend_colour=colour)
