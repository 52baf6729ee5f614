"""The delay model, in nanoseconds of logic on Xilinx 7-series as Yosys times it.

tests/hls/test_delays.py synthesises each kind of operation alone and checks it against this.
"""

from ..ir import Memory, Op

PERIOD = 7.0
REGISTER = 0.35  # from the clock to a register's output
TO_REGISTER = 0.9  # the selection by state in front of one
TO_CONTROL = 1.6  # from a condition to the registers that it steers; also a call's arguments
TO_MULTIPLIER = 4.2  # with the selection by state and by function
FROM_MULTIPLIER = 0.6

_GATE = 0.23  # a LUT takes in several
_LUT = 0.6
_LUT_RAM_WORDS = 128  # a deeper bank is block RAM


def is_block_ram(memory: Memory) -> bool:
    return memory.words // memory.lanes > _LUT_RAM_WORDS


def _rotation(memory: Memory) -> float:
    return _LUT * (memory.lanes.bit_length() // 2)


def to_memory(memory: Memory) -> float:
    """Selection by state and by function, then the banks' rows and lanes."""
    return 2.0 + (1.3 if memory.lanes > 1 else 0)


def from_memory(memory: Memory) -> float:
    return (2.5 if is_block_ram(memory) else REGISTER) + _rotation(memory)


def of_logic(op: Op) -> float:
    width = op.args[-1].width if op.args else 0
    match op.kind:
        case "and" | "or" | "xor":
            return _GATE
        case "select":
            return _LUT
        case "add" | "sub":
            return 1.0 + 0.03 * width
        case "eq" | "ne":
            return _LUT * (1 + (width > 3) + (width > 18))
        case "ult" | "ule" | "slt" | "sle":
            return _LUT if width <= 3 else 1.4 + 0.015 * width
        case "shl" | "lshr" | "ashr":
            return _LUT * (width // 2 + 1)
        case "lookup":
            return _LUT * (1 + (width > 5) + (width > 7))
    return _LUT  # a call's result
