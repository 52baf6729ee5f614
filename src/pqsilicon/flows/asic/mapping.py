"""Mapping a design to standard cells with Yosys and ABC. RAMs that can be macros stay whole."""

import json
import re
import shutil
from collections.abc import Collection
from pathlib import Path

from ... import progress
from ...tools import cache, install
from ...tools.rtl import Rtl
from .. import yosys
from ..elaborate import MEMORY, Array, elaborate
from . import library
from .process import CELL_PATTERN, Process
from .ram import why_flip_flops

ABC_SCRIPT = "strash; dch; map; topo; buffer -p; upsize; dnsize"

_MARK = "pqs_macro"


def map_to_cells(rtl: Rtl, process: Process, black_box: str | None = None) -> Path:
    """A cached folder with `netlist.json`, the list of registers, and `arrays.json`."""
    generic, files = elaborate(rtl, black_box), process.files()
    shallowest = min((macro.depth for macro in process.macros), default=None)

    def make(folder: Path) -> None:
        with progress.step(f"Mapping {rtl.top} to {process.name}"):
            cells, work = library.load(files), folder / "work"
            driver = cells.smallest("buffer", 1, 0b10).name
            load_ff = 4000 * max(max(cells.nand2.inputs.values()))
            work.mkdir()
            (work / "abc.script").write_text(ABC_SCRIPT.replace("; ", "\n") + "\n")
            (work / "abc.constr").write_text(f"set_driving_cell {driver}\nset_load {load_ff:f}\n")
            for index, file in enumerate(files):
                (work / f"cells{index}.lib").write_text(file.text, encoding="utf-8")
            (folder / "arrays.json").write_text(_mark_macros(generic, work, rtl.top, process))
            yosys.run(work, *_script(len(files), [*process.dont_use, *cells.unusable]))
            (work / "netlist.json").rename(folder / "netlist.json")
            shutil.copy(generic / "registers.txt", folder)
            shutil.rmtree(work)

    key = [generic.name, [file.text.encode() for file in files], process.dont_use, shallowest]
    recipe = [ABC_SCRIPT, _script(1, []), install.yosys().version]
    return cache.entry("cells", [key, recipe], make)


def _mark_macros(generic: Path, work: Path, top: str, process: Process) -> str:
    """Copy the design with a mark on each macro. Returns the RAMs, as JSON."""
    design, rams = json.loads((generic / "generic.json").read_bytes()), []
    for name, cell in sorted(design["modules"][top]["cells"].items()):
        if cell["type"] == MEMORY and (array := Array.of(name, cell)).write_ports:
            rams.append(vars(array))
            if not why_flip_flops(array, process):
                cell["attributes"][_MARK] = "1"
    (work / "generic.json").write_text(json.dumps(design))
    return json.dumps(rams)


def _script(files: int, avoided: Collection[str]) -> list[str]:
    options = [f"-liberty cells{index}.lib" for index in range(files)]
    options += [f"-dont_use {name}" for name in avoided if re.fullmatch(CELL_PATTERN, name)]
    return [
        "read_json generic.json",
        "opt -fast -full",
        f"memory_map -attr !{_MARK}",
        "opt -full",
        "techmap",
        "opt -fast",
        "setundef -zero -undriven",
        " ".join(["dfflibmap", *options]),
        " ".join(["abc -script abc.script -constr abc.constr", *options]),
        "opt_clean",
        "write_json netlist.json",
    ]
