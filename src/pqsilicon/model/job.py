"""A job as the standards see it: named byte strings in, named byte strings and a status out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, IntFlag


class Status(IntEnum):
    """The status codes of docs/job-interface.md."""

    OK = 0x0000
    REJECT = 0x0001
    BAD_COMMAND = 0x0002
    INPUT_SHORT = 0x0003
    INPUT_LONG = 0x0004
    BAD_PUBLIC_KEY = 0x0005
    BAD_PRIVATE_KEY = 0x0006
    ZEROIZED = 0x0007
    GAVE_UP = 0x0008
    SLOT_EMPTY = 0x0009  # this and the next six come from a core with key slots
    SLOT_MISMATCH = 0x000A
    SLOT_LOCKED = 0x000B
    SLOT_FORBIDDEN = 0x000C
    SELF_TEST_FAILED = 0x000D
    FAULT = 0x000E
    PORT_ABSENT = 0x000F
    UNSEEDED = 0x0010  # from a masked core
    READ_ERROR = 0x0070  # this and the next two come from the AXI element
    WRITE_ERROR = 0x0071
    BAD_DESCRIPTOR = 0x0072
    BAD_ACCESS = 0x0073  # from the register port
    ACCEPT = 0x7BA5


class KeyFlag(IntFlag):
    """The command's flags on a core with key slots. The first two move a field to the private
    port. The others limit the use of a slot, and go with the job that fills it."""

    PRIVATE_RANDOM = 0x0010
    PRIVATE_SECRET = 0x0020
    NO_PUBLIC = 0x0100
    PRIVATE_ONLY = 0x0200
    PURE_ONLY = 0x0400


def status_name(code: int | None) -> str:
    if code is None:
        return "no status"
    return next((status.name for status in Status if status == code), f"0x{code:04X}")


@dataclass(frozen=True)
class Job:
    """One operation on one parameter set.

    `op` is an operation (`decaps`) or a form of one (`decaps:seed`). `sizes` gives the bytes of
    each output whose length the caller chooses. `slot` and `flags`, a sum of `KeyFlag`s, are for a
    core with key slots.
    """

    set: str
    op: str
    inputs: Mapping[str, bytes]
    sizes: Mapping[str, int] = field(default_factory=dict)
    slot: int = 0
    flags: int = 0


@dataclass(frozen=True)
class Answer:
    """How a job ended. There are outputs only with the status OK, and no status after a reset."""

    status: int | None
    outputs: Mapping[str, bytes]
