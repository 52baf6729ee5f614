"""The figures of `synth` on a process."""

import json
from dataclasses import asdict

import numpy as np

from ... import progress
from ...design import Design
from ..elaborate import Array
from . import Memory, ram, timing
from .gates import Gates
from .mapping import ABC_SCRIPT, map_to_cells
from .process import Process


def mapped(design: Design, process: Process, black_box: str | None = None) -> Gates:
    return Gates(map_to_cells(design.rtl, process, black_box), design.rtl.top, process)


def memory_kind(process: Process) -> str:
    return "from your macro data" if process.macros else ram.MODEL


def figures(design: Design, process: Process) -> dict[str, object]:
    gates = mapped(design, process)
    with progress.step(f"Timing {design.name} on {process.name}"):
        timed = timing.analyse(gates)
    memories = _memories(gates, process)
    by_module = gates.by_module(
        [np.full(len(batch), batch.type.area) for batch in gates.batches],
        [each.macro.area_um2 for each in gates.rams],
    )
    return {
        **_totals(gates),
        "flow": f"synth -flatten -noshare -nofsm; dfflibmap; abc: {ABC_SCRIPT}",
        "adapter": _totals(mapped(design, process, design.adapted)) if design.adapted else None,
        "logic_area_um2": round(gates.logic_area, 1),
        "logic_gate_equivalents": round(gates.logic_area / gates.library.nand2.area),
        "memory_area_um2": round(gates.memory_area, 1),
        "memory_bits_in_flip_flops": sum(m.width * m.depth for m in memories if m.reason),
        "memory_kind": memory_kind(process),
        "memories": list(map(asdict, memories)),
        "critical_path_ns": round(timed.period_ns, 4),
        "fmax_mhz": round(1000 / timed.period_ns, 1),
        "critical_path": asdict(timed.path),
        "cells": {batch.type.name: len(batch) for batch in gates.batches},
        "area_by_module": {module: round(area, 1) for module, area in by_module.items()},
    }


def _totals(gates: Gates) -> dict[str, float]:
    area = gates.logic_area + gates.memory_area
    return {
        "area_um2": round(area, 1),
        "gate_equivalents": round(area / gates.library.nand2.area),
        "ff": sum(len(batch) for batch in gates.batches if batch.type.clock),
        "memory_bits": sum(each.array.bits for each in gates.rams),
    }


def _memories(gates: Gates, process: Process) -> list[Memory]:
    memories = []
    for each in gates.rams:
        array, macro = each.array, each.macro
        costs = (round(value, 3) for value in (macro.area_um2, macro.read_pj, macro.write_pj))
        memories.append(Memory(array.name, array.width, array.depth, macro.name, None, *costs))
    for fields in json.loads((gates.folder / "arrays.json").read_bytes()):
        array = Array(**fields)
        if reason := ram.why_flip_flops(array, process):
            memories.append(Memory(array.name, array.width, array.depth, "flip-flops", reason))
    return memories
