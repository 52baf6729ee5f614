"""A design's further inputs on its netlist, whose simulator drives only the job interface."""

from collections.abc import Iterable

import numpy as np

from ..design.ports import Port
from ..flows.asic.gates import ONE, Gates


def hold_inputs(gates: Gates, ports: Iterable[Port]) -> None:
    """Rewires the readers of each bit that the bench holds high. The others are low already."""
    high = [net for p in ports for bit, net in enumerate(gates.ports[p.name]) if p.level >> bit & 1]
    for nets in (nets for batch in gates.batches for nets in batch.pins.values()):
        nets[np.isin(nets, high)] = ONE
    for wired in (wired for ram in gates.rams for wired in ram.pins.values()):
        assert isinstance(wired, list)
        wired[:] = [ONE if net in high else net for net in wired]
