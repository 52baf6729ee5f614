"""The results of sweeps as one HTML page that works offline."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

import jinja2

from ... import extras
from ...errors import InputError
from ...export.bundle import Bundle
from ...io import guard
from ...io.files import write_text
from ...model.area import SLICE_FORMULA
from ...report import Report
from ...rounding import figure
from ..sweep import Point, read_results
from ..sweep.results import results_file
from . import entries, losses
from .figures import Figure, draw_all
from .tables import make_tables

__all__ = ["PageReport", "write_report"]

StrPath = str | os.PathLike[str]

_SIGNATURE = b'<meta name="generator" content="pqsilicon '
_MARKS = {entries.HERE: "here", entries.PEER: "peer", entries.PUBLISHED: "published"}


@dataclass(frozen=True, kw_only=True)
class PageReport(Report):
    out: str
    points: int
    failed: int
    figures: list[str]
    tables: list[str]
    pdfs: list[str] = field(default_factory=list)
    """The figures again, where there is a folder of assets."""


def write_report(
    results: StrPath | Iterable[StrPath],
    out: StrPath,
    *,
    op: str | None = None,
    assets: StrPath | None = None,
    force: bool = False,
) -> PageReport:
    """Write the page, and to the folder `assets` each figure and table as a file of its own.

    `op` is the operation whose latency the figures show. An earlier page at `out` is replaced,
    and anything else only with `force`.
    """
    extras.need("matplotlib", "A report")
    page = Path(out)
    paths = [results] if isinstance(results, str | os.PathLike) else results
    inputs = [results_file(Path(path)) for path in paths]
    guard.check([page], inputs)
    if page.exists() and not force and _SIGNATURE not in page.read_bytes()[:400]:
        raise InputError(f"{page}: it is there and is not a report; --force replaces it")
    sweeps = list(map(read_results, inputs))
    points = list({point.id: point for sweep in sweeps for point in sweep.points}.values())
    if not points:
        raise InputError("the results hold no point yet")
    ours, others = entries.ours(points), entries.others()
    known = dict.fromkeys(name for entry in ours for name in entry.cycles)
    if op and op not in known:
        raise InputError(f"no point has the operation {op!r}; they have {', '.join(known)}")

    figures, tables = (
        list(draw_all(ours, others, op, pdf=bool(assets))),
        list(make_tables(ours, others)),
    )
    sections: dict[str, list[Figure]] = {}
    for each in figures:
        sections.setdefault(each.section, []).append(each)
    failed = [point for point in points if point.status != "ok"]
    unfinished = sum(max(sweep.planned - len(sweep.points), 0) for sweep in sweeps)
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True
    )
    templates.filters["figure"] = figure
    html = templates.get_template("page.html.j2").render(
        version=version("pqsilicon"),
        title="; ".join(dict.fromkeys(sweep.title for sweep in sweeps)),
        passed=len(points) - len(failed),
        planned=len(points) + unfinished,
        unfinished=unfinished,
        failed=failed,
        left_out={name: why for sweep in sweeps for name, why in sweep.left_out.items()},
        departures=_departures(points),
        sections=sections,
        slice_formula=SLICE_FORMULA,
        losses=losses.find_losses(ours, others),
        loss_headings=losses.HEADINGS,
        tables=tables,
        marks=_MARKS,
        tools=sorted({(k, v.partition(" (")[0]) for p in points for k, v in p.tools.items()}),
        sources=sorted({source for point in points for source in point.sources.items()}),
    )
    bundle = Bundle()
    svgs = [bundle.add(f"{each.name}.svg", each.svg + "\n") for each in figures]
    pdfs = [bundle.add(f"{each.name}.pdf", each.pdf) for each in figures if each.pdf]
    texs = [bundle.add(f"{each.name}.tex", each.latex) for each in tables]
    if assets:
        guard.check([page, *(Path(assets, name) for name in bundle.files)], inputs, folder=assets)
        bundle.write(Path(assets), inputs, force)
    write_text(page, html.encode(errors="replace").decode())
    return PageReport(
        out=str(page), points=len(points), failed=len(failed), figures=svgs, tables=texs, pdfs=pdfs
    )


def _departures(points: Sequence[Point]) -> dict[str, dict[str, None]]:
    """The designs that depart from the contract in each way."""
    designs: dict[str, dict[str, None]] = {}
    for point in points:
        if point.departures:
            designs.setdefault("; ".join(point.departures), {})[point.design] = None
    return designs
