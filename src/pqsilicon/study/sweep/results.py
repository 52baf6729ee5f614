"""A sweep's folder: a file for each point as it ends, and all of them as JSON and as CSV."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import filelock
from pydantic import TypeAdapter, ValidationError

from ...errors import InputError
from ...flows import FPGAS
from ...io import guard, jsonfile
from ...io.files import read_text, write_text
from ...io.spreadsheet import to_csv
from ...io.tomlfile import error_at, first_fault
from ...report import SCHEMA, Report
from .point import AREA_FIGURES, Point

_JSON, _CSV, _POINTS = "results.json", "results.csv", "points"
_POINT = TypeAdapter(Point)
_MOST_VALUES = 20_000_000  # enough for the largest study


@dataclass(frozen=True, kw_only=True)
class SweepReport(Report):
    """`points` holds those of the `planned` points that have ended, of which `reused` ended in an
    earlier run. `left_out` has the study's reason for each design that it does not measure."""

    kind: str = "sweep"
    title: str
    planned: int
    reused: int = 0
    points: list[Point]
    left_out: dict[str, str] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        return all(point.status == "ok" for point in self.points)


def results_file(path: Path) -> Path:
    return path / _JSON if path.is_dir() else path


def read_results(path: Path) -> SweepReport:
    """From a sweep's folder, or from its JSON file."""
    file = results_file(path)
    if not file.exists():
        raise InputError(f"{file}: there is no such file; `sweep --out` makes one")
    data = jsonfile.parse(file, read_text(file), most_values=_MOST_VALUES)
    if not isinstance(data, dict) or data.get("kind") != "sweep":
        raise InputError(f"{file}: it does not hold a sweep's results")
    if data.get("schema") != SCHEMA:
        cause = f"it is {data.get('schema')!r}, and this release reads schema {SCHEMA}"
        raise error_at(file, ["schema"], cause)
    try:
        return SweepReport.from_json(data)
    except ValidationError as invalid:
        raise error_at(file, *first_fault(invalid, "a result")) from None


class Store:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def passed(self, blank: Point) -> Point | None:
        """The point, if an earlier run measured it. One that failed is tried again."""
        try:
            data = json.loads((self._folder / _POINTS / f"{blank.id}.json").read_bytes())
            point = _POINT.validate_python(data)
        except (OSError, ValueError):
            return None
        # Its sources may since have changed in their comments.
        held = point.status == "ok" and point.id == blank.id
        return replace(point, sources=blank.sources) if held else None

    def keep(self, point: Point) -> None:
        text = json.dumps({"schema": SCHEMA, **asdict(point)})
        write_text(self._folder / _POINTS / f"{point.id}.json", text)

    def publish(self, report: SweepReport) -> None:
        write_text(self._folder / _JSON, json.dumps(report.to_json(), indent=1) + "\n")
        write_text(self._folder / _CSV, _as_csv(report.points))


@contextmanager
def open_store(folder: Path, points: Iterable[Point], inputs: Iterable[Path]) -> Iterator[Store]:
    """One sweep at a time, in a folder where it replaces nothing but a sweep's own results."""
    own = (".sweep", ".running", *(f"{point.id}.json" for point in points))
    outputs = [folder / _JSON, folder / _CSV, *(folder / _POINTS / name for name in own)]
    guard.check(outputs, inputs, folder=folder)
    ours = (folder / _POINTS / ".sweep").exists()
    for name in () if ours else (_JSON, _CSV):
        if (folder / name).exists():
            raise InputError(f"{folder / name}: no sweep here wrote it; choose another folder")
    try:
        (folder / _POINTS).mkdir(parents=True, exist_ok=True)
        (folder / _POINTS / ".sweep").touch()
        lock = filelock.FileLock(folder / _POINTS / ".running").acquire(timeout=0)
    except filelock.Timeout:
        raise InputError(f"{folder}: another sweep is writing to it") from None
    except OSError as error:
        raise InputError(f"{folder}: cannot write it: {error.strerror}") from None
    with lock:
        yield Store(folder)


def _as_csv(points: Sequence[Point]) -> str:
    """The columns that the first release lacked come last, so that none of its own has moved."""
    first, added = [_first_columns(p) for p in points], [_added_columns(p) for p in points]
    last = [{"departures": "; ".join(p.departures), "error": p.error, "id": p.id} for p in points]
    names = [name for row in first for name in row] + ["departures", "error", "id"]
    columns = list(dict.fromkeys(names + [name for row in added for name in row]))
    rows = ({**a, **b, **c} for a, b, c in zip(first, last, added, strict=True))
    return to_csv(columns, ([_cell(row.get(name)) for name in columns] for row in rows))


def _first_columns(point: Point) -> dict[str, object]:
    area = point.area.keys() - _added_columns(point).keys()
    return {
        "schema": SCHEMA,
        "design": point.design,
        "parameters": " ".join(f"{name}={value}" for name, value in point.parameters.items()),
        **{name: getattr(point, name) for name in ("set", "level", "target", "status")},
        **{name: getattr(point, name) for name in ("known_answers", "area_kind", "mhz")},
        **{name: point.area[name] for name in AREA_FIGURES if name in area},
        **{f"adapter_{name}": value for name, value in (point.adapter or {}).items()},
        **{f"{op}_cycles": cycles for op, cycles in point.cycles.items()},
        **{f"{op}_{key}": v for op, power in point.power.items() for key, v in power.items()},
    }


def _added_columns(point: Point) -> dict[str, float]:
    figures = {"slice_time": point.slice_time, **point.area} if point.target in FPGAS else {}
    added = ((name, figures.get(name)) for name in ("slice_time", "slices", "memory_bits"))
    return {name: value for name, value in added if value is not None}


def _cell(value: object) -> object:
    return f"{value:.10g}" if isinstance(value, float) else value
