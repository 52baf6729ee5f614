"""One trace: finding its runs by the trigger, and the power of those that have settled.

With no unit, a time is taken as seconds and a supply or a shunt as volts, unless the samples would
be 1 ms or more apart, the supply above 60 V, or the shunt's voltage above half of the supply.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.polynomial.polynomial import polyval
from numpy.typing import NDArray

from ...errors import InputError
from .calibration import use_current
from .columns import Column
from .reports import Calibration, Measurement, Probe
from .sheet import Sheet

Floats = NDArray[np.float64]
Run = tuple[float, float]  # its start and end, in seconds

_SETTLED = 0.005  # of the final power
_FEWEST_SAMPLES = 10  # in a run; fewer get a warning
# Beyond these, a column that gives no unit is more likely in a smaller one than seconds or volts.
_LONGEST_STEP = 0.99e-3
_HIGHEST_SUPPLY = 60


@dataclass(frozen=True)
class _Samples:
    """Each sample holds until the next one."""

    seconds: Floats
    read_ma: Floats
    mw: Floats
    trigger: Floats


def reduce_trace(
    sheet: Sheet,
    probe: Probe,
    calibration: Calibration | None,
    mhz: float | None,
    cycles: float | None,
    drop: int | None,
) -> Measurement:
    samples = _read(sheet, probe, calibration)
    warnings = list(sheet.source.warnings)
    seconds = samples.seconds
    spent = np.concatenate([[0], np.cumsum(samples.mw[:-1] * np.diff(seconds))])

    def power(runs: list[Run]) -> Floats:
        start, end = np.transpose(runs)
        mean: Floats = np.diff(np.interp([start, end], seconds, spent), axis=0)[0] / (end - start)
        return mean

    pulses = _pulses(seconds, samples.trigger)
    if not pulses:
        raise InputError(f"{sheet.path}: the trigger never rises and falls again")
    expected = cycles / mhz / 1e6 if cycles and mhz else None
    runs = [run for pulse in pulses for run in _split(pulse, expected, len(seconds))]
    used: list[Run] = []
    for burst in _bursts(runs):
        unsettled = _unsettled(power(burst)) if drop is None else drop
        used += burst[unsettled:]
        if drop is None and len(burst) - unsettled < max(3, len(burst) / 3):
            warnings.append("too few runs are level to show that the supply settled; record more")
    if not used:
        raise InputError(f"{sheet.path}: no run is left of its {len(runs)} after dropping {drop}")

    lengths, powers = np.diff(used)[:, 0], power(used)
    latency, mean = float(lengths.mean()), float(np.average(powers, weights=lengths))
    if mean <= 0:
        raise InputError(f"{sheet.path}: its power is {mean:.3g} mW; is the probe reversed?")
    if expected and abs(latency / expected - 1) > 0.05:
        warnings.append(f"a run lasts {latency / expected:.2f} times its cycles at this clock")
    if latency < _FEWEST_SAMPLES * np.median(np.diff(seconds)):
        warnings.append(f"a run has fewer than {_FEWEST_SAMPLES} samples")
    if calibration:
        level = samples.read_ma[(seconds >= used[0][0]) & (seconds < used[-1][1])].mean()
        if not calibration.range_ma[0] <= level <= calibration.range_ma[1]:
            warnings.append(f"the current of {level:.3g} mA is outside the calibrated loads")
    before = samples.mw[seconds < pulses[0][0]]
    is_idle = len(before) >= _FEWEST_SAMPLES and pulses[0][0] - seconds[0] > latency / 2
    return Measurement(
        file=str(sheet.path),
        mhz=mhz,
        power_mw=mean,
        latency_us=latency * 1e6,
        energy_uj=mean * latency * 1000,
        spread_mw=float(powers.std(ddof=1)) if len(used) > 1 else None,
        idle_mw=float(before.mean()) if is_idle and _starts_low(samples, len(before)) else None,
        runs_used=len(used),
        runs_dropped=len(runs) - len(used),
        run_mw=power(runs).tolist(),
        warnings=list(dict.fromkeys(warnings)),
    )


def _starts_low(samples: _Samples, count: int) -> bool:
    trigger = samples.trigger
    return bool((trigger[:count] < (trigger.min() + trigger.max()) / 2).mean() > 0.99)


def _read(sheet: Sheet, probe: Probe, calibration: Calibration | None) -> _Samples:
    # Some scopes repeat the time beside each channel.
    times = sheet.matches("time")
    time, *repeats = times if len({c.heading for c in times}) == 1 else [sheet.need("time")]
    trigger = sheet.need("trigger")
    supply = sheet.find("supply") if probe.supply or not probe.volts else None
    signal = sheet.find("signal")
    signal = signal or _only_other(sheet, *times, trigger, *sheet.matches("supply"))
    if supply == signal:
        supply = None
    time = sheet.use("time", time, "s", assume="s")
    signal, to_ma = use_current(sheet, "signal", signal, probe)
    if not (supply or probe.volts):
        raise sheet.error("it has no column for the supply, so give --volts or --supply")
    used = [time, signal, sheet.use("trigger", trigger)]
    if supply:
        used.append(supply := sheet.use("supply", supply, "V", assume="V"))
    copies = [replace(time, index=column.index) for column in repeats]
    columns, lines = sheet.read([*used, *copies], ragged=True)
    seconds, read, high, *rest = map(np.array, columns)
    volts = rest.pop(0) if supply else np.array(probe.volts)

    if any((other != seconds).any() for other in rest):
        raise sheet.error("its columns of time differ; export the channels on one time base")
    if len(late := np.flatnonzero(np.diff(seconds) <= 0)):
        raise InputError(f"{sheet.path}: line {lines[late[0] + 1]}: the time does not go forward")
    if re.fullmatch(r"d\d+-d\d+", trigger.name) and len(np.unique(high)) > 2:
        raise sheet.error(f"{trigger.heading!r} has several changing bits; give --trigger just one")
    step = np.median(np.diff(seconds)) if len(seconds) > 1 else 0
    rail, across = np.median(volts), np.abs(read).mean() / probe.gain
    for column, unlikely, figure, bases in (
        (time, step > _LONGEST_STEP, f"a step of {step:.3g} s", "s"),
        (supply, rail > _HIGHEST_SUPPLY, f"a supply of {rail:.4g} V", "V"),
        (signal, across > abs(rail) / 2, f"{across:.3g} V across the shunt", "AV"),
    ):
        if column and column.unit_from == "assumed" and unlikely:
            raise sheet.unit_error(column, f"the file gives none, and {figure} is in doubt", *bases)

    read_ma = read * to_ma
    true_ma = polyval(read_ma, calibration.coefficients) if calibration else read_ma
    return _Samples(seconds, read_ma, true_ma * volts, high)


def _only_other(sheet: Sheet, *taken: Column | None) -> Column:
    rest = [column for column in sheet.columns if column not in taken]
    if len(rest) != 1:
        raise sheet.error("no column is named for the current or the shunt; use --signal")
    return rest[0]


def _pulses(seconds: Floats, trigger: Floats) -> list[Run]:
    """The whole pulses. An edge has to cross the middle third of the swing, so noise makes none."""
    low, swing = trigger.min(), np.ptp(trigger)
    is_high = trigger > low + swing * 2 / 3
    clear = np.flatnonzero(is_high | (trigger < low + swing / 3))
    if len(clear) < len(trigger) * 2 / 3:  # noise, not two levels
        return []
    edges = clear[1:][np.diff(is_high[clear])]
    edges = edges[1:] if len(edges) and not is_high[edges[0]] else edges
    return list(zip(seconds[edges[::2]].tolist(), seconds[edges[1::2]].tolist(), strict=False))


def _split(pulse: Run, expected: float | None, most: int) -> list[Run]:
    """A slow ADC misses the gaps between runs, which their known length makes up for."""
    count = min(max(round((pulse[1] - pulse[0]) / expected), 1), most) if expected else 1
    return list(pairwise(np.linspace(*pulse, count + 1).tolist()))


def _bursts(runs: list[Run]) -> Iterator[list[Run]]:
    """After a long pause the capacitors have to settle again."""
    gaps = np.array([after[0] - before[1] for before, after in pairwise(runs)])
    long = max(np.median(np.diff(runs)) / 2, 3 * np.median(gaps)) if len(gaps) else 0
    for start, end in pairwise([0, *(np.flatnonzero(gaps > long) + 1).tolist(), len(runs)]):
        yield runs[start:end]


def _unsettled(powers: Floats) -> int:
    """How many runs come before the first that has the last quarter's power, within the noise."""
    tail = powers[-max(len(powers) // 4, 1) :]
    noise = np.median(np.abs(np.diff(powers, 2))) / 1.65 if len(powers) >= 8 else 0
    near = np.abs(powers - tail.mean()) <= max(_SETTLED * abs(tail.mean()), noise)
    return int(near.argmax()) if near.any() else len(powers) - len(tail)
