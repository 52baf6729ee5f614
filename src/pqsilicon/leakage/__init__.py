"""Whether a design's power shows its secrets: docs/leakage.md. The modules below need numpy."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from .. import extras
from ..design import DesignLike, as_design
from ..errors import InputError
from ..io import plots
from .report import LeakageReport, TTestReport

if TYPE_CHECKING:
    from .measured import Source

__all__ = ["LeakageReport", "TTestReport", "run_leakage", "run_ttest"]

TRACES = 4096
_STEP, _MOST = 1024, 65_536  # traces


def run_leakage(
    design: DesignLike,
    set: str | None = None,
    op: str | None = None,
    *,
    case: str | None = None,
    traces: int = TRACES,
    seed: int = 0,
    masks: bool = True,
    stall: int = 0,
    zeroize_at: int | None = None,
    plot: str | os.PathLike[str] | None = None,
    private: bool = False,
) -> LeakageReport:
    """Test one operation on the design's netlist. `traces` is rounded up to a multiple of 1,024."""
    extras.need("numpy", "The leakage test")
    from .simulated import Options, examine

    for name, value, least, most in (
        ("traces", traces, 1, _MOST),
        ("seed", seed, 0, 2**63 - 1),
        ("stall", stall, 0, 99),
        ("zeroize-at", 1 if zeroize_at is None else zeroize_at, 1, 2**31 - 1),
    ):
        if not least <= value <= most:
            raise InputError(f"--{name} should be from {least} to {most:,}, not {value}")
    loaded, picture = as_design(design), Path(plot) if plot else None
    if picture:
        plots.check_plot(picture, loaded.files)
    group = -(-traces // _STEP) * _STEP // 2
    options = Options(group, seed, masks, stall, zeroize_at, picture, private)
    return examine(loaded, set, op, case, options)


def run_ttest(
    traces: "Source",
    random: "Source | None" = None,
    *,
    groups: "Source | None" = None,
    plot: str | os.PathLike[str] | None = None,
) -> TTestReport:
    """Test measured traces, each a row of an array or of a NumPy file. They are the fixed group's
    and the `random` one's, or else `groups` holds 0 for each fixed trace and 1 for each other."""
    extras.need("numpy", "The t-test")
    from .measured import examine

    return examine(traces, random, groups, Path(plot) if plot else None)
