"""Power and energy from a board: the method of Beckwith, Kaps and Gaj."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from ... import extras, jsonfile
from ...errors import InputError
from ...files import read_text
from ...schemes import match_name
from .. import energy_model
from ..energy_model import EnergyModel
from ..power import PowerReport
from .reports import MeasuredReport, Measurement, Probe, require_positive
from .sheet import Column, Sheet

__all__ = ["MeasuredReport", "Probe", "measure_power"]

StrPath = str | os.PathLike[str]

_PLAIN = Probe()


def measure_power(
    files: StrPath | Iterable[StrPath],
    probe: Probe = _PLAIN,
    *,
    mhz: Sequence[float] = (),
    cycles: float | None = None,
    calibration: StrPath | None = None,
    degree: int = 2,
    drop: int | None = None,
    estimate: StrPath | None = None,
    op: str | None = None,
) -> MeasuredReport:
    """Work out one operation's power from traces, or from tables of power against frequency.

    `mhz` has each file's clock, unless its name does, as in `encaps-50MHz.csv`. `drop` is the
    number of runs to drop at the start of each burst; by default, those that have not settled.
    `estimate` is such a table, or the JSON of `power`, whose operation `op` names.
    """
    extras.need("numpy", "power measured")
    from .calibration import calibrate
    from .trace import reduce_trace

    paths = list(map(Path, [files] if isinstance(files, str | os.PathLike) else files))
    if mhz and len(mhz) not in (1, len(paths)):
        raise InputError(f"there are {len(paths)} files and {len(mhz)} clocks; give one for each")
    for name, value in (("the cycles", cycles), *(("a clock", each) for each in mhz)):
        require_positive(name, value)
    if not 1 <= degree <= 5 or (drop or 0) < 0:
        raise InputError("the degree should be 1 to 5, and the runs to drop 0 or more")
    fitted = calibrate(Path(calibration), degree, probe) if calibration else None

    measurements = []
    for index, path in enumerate(paths):
        sheet = Sheet(path)
        if _frequency_column(sheet) and not sheet.find("trigger", probe.trigger, "trigger", "trig"):
            measurements += _table(sheet, cycles)
        else:
            clock = mhz[index % len(mhz)] if mhz else _clock_in_name(path)
            measurements.append(reduce_trace(sheet, probe, fitted, clock, cycles, drop))
    clocked = [each for each in measurements if each.mhz]
    if clocked and len(clocked) < len(measurements):
        unknown = next(each.file for each in measurements if not each.mhz)
        raise InputError(f"{unknown}: its name gives no clock, so give --mhz for each file")
    counts = [each.latency_us * each.mhz for each in clocked if each.latency_us and each.mhz]
    if counts and max(counts) > 1.25 * min(counts):
        raise InputError(
            f"the runs last from {min(counts):,.0f} to {max(counts):,.0f} cycles, "
            "so a clock is wrong or the files are of different operations"
        )
    cycles = cycles or (sum(counts) / len(counts) if counts else None)
    beside, source = _estimate(Path(estimate), op, cycles) if estimate else (None, None)
    return MeasuredReport(
        measurements=measurements,
        calibration=fitted,
        model=_fit(clocked, cycles),
        estimate=beside,
        estimate_source=source,
    )


def _clock_in_name(path: Path) -> float | None:
    found = re.search(r"(\d+(?:[.,]\d+)?)[ _-]?mhz", path.name, re.IGNORECASE)
    return float(found[1].replace(",", ".")) if found else None


def _frequency_column(sheet: Sheet) -> Column | None:
    return sheet.find("frequency", None, "frequency", "freq", "clock", "f")


def _table(sheet: Sheet, cycles: float | None) -> list[Measurement]:
    frequency, power = _frequency_column(sheet), sheet.need("power", None, "power", "p")
    if frequency is None:
        raise sheet.error("no column is named for the frequency")
    (clocks, powers), lines = sheet.read([frequency, power])
    to_mhz, to_mw = sheet.scale(frequency, "Hz") / 1e6, sheet.scale(power, "W") * 1000
    rows = []
    for line, clock, watts in zip(lines, clocks, powers, strict=True):
        mhz, mw = clock * to_mhz, watts * to_mw
        for name, value in (("frequency", mhz), ("power", mw)):
            require_positive(f"{sheet.path}: line {line}: the {name}", value)
        rows.append(
            Measurement(
                file=str(sheet.path),
                mhz=mhz,
                power_mw=mw,
                latency_us=cycles and cycles / mhz,
                energy_uj=cycles and energy_model.energy_uj(mw, cycles, mhz),
                run_mw=[],
                warnings=[],
            )
        )
    return rows


def _fit(rows: Sequence[Measurement], cycles: float | None) -> EnergyModel | None:
    clocks = [row.mhz or 0 for row in rows]
    if len(set(clocks)) < 2:
        return None
    return energy_model.fit(clocks, [row.power_mw for row in rows], cycles)


def _estimate(path: Path, op: str | None, cycles: float | None) -> tuple[EnergyModel, str]:
    text = read_text(path)
    if not text.lstrip().startswith("{"):
        if model := _fit(_table(Sheet(path), cycles), cycles):
            return model, f"a line through {path.name}"
        raise InputError(f"{path}: an estimate needs two frequencies or more")
    try:
        report = PowerReport.from_json(jsonfile.parse(path, text))
    except ValueError:
        raise InputError(f"{path}: this is not what `power --json` prints") from None
    known = list(report.operations)
    chosen = match_name(op, known) if op else known[0] if len(known) == 1 else None
    if chosen is None:
        raise InputError(f"{path}: choose one of its operations with --op: {', '.join(known)}")
    source = f"{report.design} {chosen} on {report.target}, {report.kind}"
    return report.operations[chosen].model, source
