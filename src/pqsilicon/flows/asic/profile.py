"""The energy of jobs on a mapped netlist. It does not depend on the clock's frequency."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .cells import Floats
from .energy import spend
from .gates import Gates
from .gatesim import Activity


@dataclass
class Tally:
    """The activity of an operation's jobs added up, and that of its first job in windows."""

    first: Activity
    toggles: Floats = field(init=False)
    high: Floats = field(init=False)
    cycles: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.toggles, self.high = np.zeros((2, len(self.first.high)))

    def add(self, activity: Activity) -> None:
        self.toggles += activity.windows.sum(axis=0)
        self.high += activity.high
        self.cycles.append(activity.cycles)

    def profile(self, gates: Gates, slews: Floats) -> dict[str, Any]:
        """The energies are those of a mean job."""
        runs, cycles = len(self.cycles), sum(self.cycles)
        spent = spend(gates, slews, self.toggles / runs, self.high / max(cycles, 1))
        return {
            "cycles": self.cycles,
            "pj_by_kind": spent.by_kind,
            "pj_by_module": spent.by_module,
            "leakage_mw": spent.leakage,
            "memory_leakage_mw": spent.memory_leakage,
            "leakage_by_module": spent.leakage_by_module,
            "window": self.first.window,
            "pj_by_window": [float(toggles @ spent.per_toggle) for toggles in self.first.windows],
        }
