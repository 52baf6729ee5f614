"""What a memory of several banks needs of rtl/hls/pqs_hls_banks.sv, given all its accesses."""

from collections.abc import Iterable

from ..ir import Memory, Op
from ..passes.wires import bits_of


def needs(memory: Memory, accesses: Iterable[Op]) -> tuple[int, int]:
    """The module's TURNS and WRAPS for the port that these accesses use."""
    lanes, turns, wraps = memory.lanes, 0, 0
    stages = lanes.bit_length() - 1
    for op in accesses:
        low = (op.args[0].bits or bits_of(op.args[0]))[:stages]
        for first in range(lanes):
            if any(not source and bit != first >> at & 1 for at, (source, bit) in enumerate(low)):
                continue
            for word in range(op.size // memory.lane):
                wraps |= (first + word >= lanes) << (first + word) % lanes
                for stage in (stage for stage in range(stages) if first >> stage & 1):
                    turned = first % (1 << stage + (op.kind == "store"))
                    turns |= 1 << stage * lanes + (word + turned) % lanes
    return turns, wraps
