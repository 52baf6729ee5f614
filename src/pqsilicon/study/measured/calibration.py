"""A polynomial that turns the current that a set-up reads into the true one."""

from pathlib import Path

import numpy as np
from numpy.polynomial import Polynomial

from ...errors import InputError
from .reports import Calibration, Probe
from .sheet import Column, Sheet


def amperes(sheet: Sheet, column: Column, probe: Probe) -> float:
    """What turns a column of current, or of a shunt's voltage, into amperes."""
    if column.unit is None and probe.shunt_ohms:
        return 1 / (probe.shunt_ohms * probe.gain)  # a scope's channel, in volts
    scale = sheet.scale(column, "A", "V")
    if column.unit and column.unit.base == "A":
        return scale
    if not probe.shunt_ohms:
        raise InputError(f"{sheet.path}: {column.heading!r} is a voltage, which needs --shunt-ohms")
    return scale / (probe.shunt_ohms * probe.gain)


def calibrate(path: Path, degree: int, probe: Probe) -> Calibration:
    """Fit to a table of known loads, with what the set-up read at each."""
    sheet = Sheet(path)
    known = sheet.need("known current", None, "known", "true", "actual", "reference")
    read = sheet.need("measured current", None, "measured", "read", "reading")
    (true, seen), _ = sheet.read([known, read])
    true_ma = np.array(true) * sheet.scale(known, "A") * 1000
    seen_ma = np.array(seen) * amperes(sheet, read, probe) * 1000
    if (loads := len(np.unique(seen_ma))) <= degree:
        raise InputError(f"{path}: degree {degree} needs {degree + 1} loads, and it has {loads}")
    fitted = Polynomial.fit(seen_ma, true_ma, degree)
    return Calibration(
        coefficients=np.real(fitted.convert().coef).astype(float).tolist(),
        worst_residual_ma=float(np.abs(fitted(seen_ma) - true_ma).max()),
        range_ma=(float(seen_ma.min()), float(seen_ma.max())),
    )
