"""Builds the testbenches of single blocks."""

from functools import cache
from pathlib import Path

from pqsilicon.tools import verilator
from pqsilicon.tools.rtl import Rtl
from support import ROOT

FOLDER = Path(__file__).parent


def with_blocks(top, folder=FOLDER, **parameters):
    """The bench in the file of that name, with all of rtl/ that it uses."""
    files = [*sorted(ROOT.glob("rtl/**/*.sv")), folder / f"{top}.sv"]
    return Rtl.read(top, files, parameters).used()


def clocked(rtl):
    """The program of a bench that takes `clk_i` and `rst_ni`, and ends with `$finish`."""
    return verilator.build(rtl, {"clock.cpp": (FOLDER / "clock.cpp").read_text()})


@cache
def bench(top, **parameters):
    """The program of a bench in this folder, which has to pass the linter."""
    rtl = with_blocks(top, **parameters)
    verilator.lint(rtl)
    return clocked(rtl)
