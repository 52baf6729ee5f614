"""How the harness treats the core during one job."""

import struct
from dataclasses import dataclass, fields
from typing import Any

from ..errors import InputError

NEVER = (1 << 64) - 1


@dataclass(frozen=True)
class Stimulus:
    """Cycle 0 is that of the command's handshake. The order of the fields is the harness's."""

    input_stall: int = 0
    """Percent of the cycles in which the source holds a beat back."""
    output_stall: int = 0
    """Percent of the cycles in which the sink is not ready."""
    status_stall: int = 0
    """The same for the status channel."""
    seed: int = 0
    """Of the stalls and the garbage."""
    garbage: bool = True
    """Random bits on every input that the core has to ignore."""
    early_input: int = 0
    """Cycles for which the input is on offer before the command is. With 0 it starts in cycle 0."""
    input_bubble: int | None = None
    """The input beat that comes late, while the core is ready for it."""
    output_bubble: int | None = None
    """The output beat that the sink refuses at first."""
    bubble_cycles: int = 1
    zeroize_at: int | None = None
    """The cycle in which `zeroize_i` rises, if the job lasts that long."""
    zeroize_cycles: int = 1
    reset_at: int | None = None
    """The cycle in which `rst_ni` is low. The job then ends with no status."""
    cycle_limit: int | None = None
    """A job that takes longer is hung. By default it follows from the manifest and the job."""

    def __post_init__(self) -> None:
        for percent in (self.input_stall, self.output_stall, self.status_stall):
            if not 0 <= percent <= 99:
                raise InputError(f"a stall is 0 to 99 percent of the cycles, not {percent}")
        for field in fields(self):
            if not 0 <= (getattr(self, field.name) or 0) <= NEVER:
                raise InputError(f"{field.name} should be from 0 to 2^64 - 1")

    @classmethod
    def stalling(cls, percent: int, seed: int = 0, **others: Any) -> "Stimulus":
        """Random stalls on both streams and the status channel."""
        return cls(percent, percent, percent, seed, **others)

    def allowance(self, base: int, beats: int) -> int:
        """A cycle limit for a job of `beats` beats that would take `base` cycles at most."""
        worst = max(self.input_stall, self.output_stall, self.status_stall)
        pauses = self.early_input + 2 * self.bubble_cycles + self.zeroize_cycles
        return base + pauses + 64 * (beats + 1) * 100 // (100 - worst)

    def encode(self, cycle_limit: int) -> bytes:
        values = [getattr(self, field.name) for field in fields(self)][:-1]
        words = [NEVER if value is None else value for value in values]
        return struct.pack(f"<{len(words) + 1}Q", *words, min(cycle_limit, NEVER))
