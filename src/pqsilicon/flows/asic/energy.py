"""From each net's activity to energy and leakage, by the library's tables.

A cell's inputs are taken to be independent, as by every tool that reads an activity file.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .cells import Floats, as_vector
from .gates import Batch, Gates

KINDS = ("internal", "switching", "clock", "memory")


@dataclass(frozen=True)
class Spent:
    """Energy in pJ, and leakage in mW. `per_toggle` is all that one toggle of each net costs."""

    by_kind: dict[str, float]
    by_module: dict[str, float]
    per_toggle: Floats
    leakage: float
    memory_leakage: float
    leakage_by_module: dict[str, float]


def spend(gates: Gates, slews: Floats, toggles: Floats, duty: Floats) -> Spent:
    """What these toggles cost, on nets that are high for `duty` of the time."""
    by_kind, per_toggle = dict.fromkeys(KINDS, 0.0), np.zeros(gates.nets)
    half_v2 = gates.library.volts**2 / 2
    swing = half_v2 * gates.loads.mean(axis=0)

    def charge(kind: str, nets: object, each: Floats) -> Floats:
        index = np.asarray(nets)
        np.add.at(per_toggle, index, each)
        by_kind[kind] += float(each @ toggles[index])
        spent: Floats = each * toggles[index]
        return spent

    cells, leaks = [], []
    for batch in gates.batches:
        kind, states = batch.type, _state_odds(batch, duty)
        spent = np.zeros(len(batch))
        for pin, each in _internal(gates, batch, slews, toggles, states):
            spent += charge("clock" if pin == kind.clock else "internal", batch.pins[pin], each)
        for pin in kind.outputs:
            spent += charge("switching", batch.pins[pin], swing[batch.pins[pin]])
        if kind.clock:
            pin_swing = np.full(len(batch), half_v2 * np.mean(kind.inputs[kind.clock]))
            spent += charge("clock", batch.pins[kind.clock], pin_swing)
        cells.append(spent)
        leaks.append(states @ kind.leakage)

    rams = []
    for ram in gates.rams:
        accesses = np.array([ram.macro.write_pj, *(ram.macro.read_pj for _ in ram.reads)])
        data = ram.pins["RD_DATA"]
        rams.append(
            charge("memory", [ram.write, *ram.reads], accesses).sum()
            + charge("switching", data, swing[data]).sum()
        )
    ram_leaks = [ram.macro.leakage_uw / 1000 for ram in gates.rams]
    leakage = gates.by_module(leaks, ram_leaks)
    by_module = gates.by_module(cells, rams)
    return Spent(by_kind, by_module, per_toggle, sum(leakage.values()), sum(ram_leaks), leakage)


def _state_odds(batch: Batch, duty: Floats) -> Floats:
    """For each cell, the share of the time that it spends in each row of its truth tables."""
    odds = np.ones((len(batch), 1))
    for nets in batch.variables:
        high = duty[nets, None]
        odds = np.hstack([odds * (1 - high), odds * high])
    return odds


def _internal(
    gates: Gates, batch: Batch, slews: Floats, toggles: Floats, states: Floats
) -> Iterator[tuple[str, Floats]]:
    """What one toggle of a pin costs inside each cell: the mean of its two edges.

    An input's tables count by how often their condition holds. An output's toggles are shared
    among its tables by that and by how often the input that causes them toggles.
    """
    groups = defaultdict(list)
    for energy in batch.type.energies:
        groups[energy.pin, energy.supply].append(energy)
    for (pin, _), energies in groups.items():
        is_output = pin in batch.type.outputs
        total, weights = np.zeros(len(batch)), np.zeros(len(batch))
        for energy in energies:
            source = batch.pins[energy.source]
            weight = states @ as_vector(energy.when, batch.type.variables)
            slew = slews[:, source].mean(axis=0)
            if is_output:
                weight = weight * toggles[source] + 1e-12  # equal shares if no input explains it
            for edge, table in energy.edges.items():
                point = (
                    (slew, gates.loads[edge, batch.pins[pin]])
                    if is_output
                    else (slews[edge, source], np.zeros(len(batch)))
                )
                total += weight * table(*point) / 2
            weights += weight
        yield pin, total / weights if is_output else total
