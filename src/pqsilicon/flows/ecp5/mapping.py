"""A design in ECP5 cells, inside a frame that gives it three pins.

A core has more ports than a package has pins. So it is placed between two shift registers, which
also puts a register at each end of its paths. They are not counted in its area.
"""

import json
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ... import progress
from ...design import Design
from ...io.templates import renderer
from ...tools import cache
from ...tools.recipes import recipe
from ...tools.rtl import Rtl
from .. import yosys
from ..outline import outline

FLOW = "synth_ecp5 -nowidelut"
INSTANCE = "core"

_FRAME = "pqs_frame"
_CLOCKS = ("clk_i", "aclk")
_LUT_SITES = {"LUT4": 1, "CCU2C": 2, "TRELLIS_DPR16X4": 6}
# LUT RAM is 16 words deep here, so a deep and wide pqs_ram would be mostly multiplexers and wires.
_INTO_BLOCKS = 'setattr -set ram_style "block" c:*.words r:SIZE>32 %i r:WIDTH>=32 %i'
_WRITE = ("hierarchy -check", "blackbox =A:whitebox", "write_json netlist.json")


def synthesis(top: str) -> list[str]:
    """The flow's last stage is left out: it would give every cell a made-up name that reads like
    one of the RTL's."""
    return [f"{FLOW} -top {top} -run :map_ram", _INTO_BLOCKS, f"{FLOW} -run map_ram:check", *_WRITE]


def mapped(design: Design) -> Path:
    """A cached folder with `netlist.json`, `area.json` and the list of registers."""
    rtl = design.rtl

    def run(folder: Path, black_box: str | None, *steps: str) -> Any:
        read = yosys.read(rtl, folder, black_box)
        yosys.run(folder, read, yosys.LIST_REGISTERS, *steps, explain=rtl.explain)
        return json.loads((folder / "netlist.json").read_bytes())["modules"][rtl.top]

    def make(work: Path) -> None:
        with progress.step(f"Synthesising {design.name} for ecp5"):
            (work / "frame.v").write_text(_frame(rtl))
            keep = f"setattr -mod -set keep_hierarchy 1 {rtl.top}"
            module = run(work, None, keep, "read_verilog frame.v", *synthesis(_FRAME))
            area = {**_totals(module), "cells": dict(sorted(yosys.cell_counts(module).items()))}
            if design.adapted:
                (work / "adapter").mkdir()
                area["adapter"] = _totals(
                    run(work / "adapter", design.adapted, *synthesis(rtl.top))
                )
        (work / "area.json").write_text(json.dumps(area))

    return cache.entry("ecp5", [rtl.identity, design.adapted, recipe("ecp5-cells")], make)


def _frame(rtl: Rtl) -> str:
    pins, bits = {}, Counter[str]()
    for port in outline(rtl).ports:
        if port.name in _CLOCKS:
            pins[port.name] = "clk"
        elif port.direction != "inout":
            pins[port.name] = f"{port.direction}s[{bits[port.direction]} +: {port.bits}]"
            bits[port.direction] += port.bits
    render = renderer(Path(__file__).parent)
    return render("frame.v", name=_FRAME, top=rtl.top, instance=INSTANCE, pins=pins, bits=bits)


def _totals(module: Mapping[str, Any]) -> dict[str, int]:
    cells = yosys.cell_counts(module)
    return {
        "lut": sum(cells[kind] * sites for kind, sites in _LUT_SITES.items()),
        "ff": cells["TRELLIS_FF"],
        "dsp": cells["MULT18X18D"],
        "bram18": cells["DP16KD"] + cells["PDPW16KD"],
    }
