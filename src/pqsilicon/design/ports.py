"""The ports of a core."""

from collections.abc import Collection
from dataclasses import dataclass

OP_SEED_MASKS, MASK_SEED_BYTES = 15, 32
_SEEDING = {"mask_present_i": 1, "mask_valid_i": 1, "mask_data_i": 0x243F6A8885A308D3}


@dataclass(frozen=True)
class Port:
    direction: str
    name: str
    bits: int
    tie: int = 0
    """What an input beyond the job interface is held at, where nothing drives it."""
    seeding: int | None = None
    """What the bench holds it at instead, to seed a mask port. The seed is no secret."""

    @property
    def range(self) -> str:
        return f"[{self.bits - 1}:0] " if self.bits > 1 else ""

    @property
    def level(self) -> int:
        """What an input is held at on the bench."""
        return self.tie if self.seeding is None else self.seeding

    @property
    def tied(self) -> str:
        """Its connection in Verilog on the bench: a constant, or nothing for an output."""
        return self._constant(self.level)

    @property
    def unused(self) -> str:
        """The same in hardware that has no use for it."""
        return self._constant(self.tie)

    def _constant(self, value: int) -> str:
        return f"{self.bits}'h{value:X}" if self.direction == "input" else ""


def seeding(names: Collection[str], name: str, bits: int) -> int | None:
    """For one of a design's further ports, which include the mask port or do not."""
    return (
        _SEEDING[name] % (1 << bits) if name in _SEEDING and _SEEDING.keys() <= {*names} else None
    )


def is_masked(ports: Collection[Port]) -> bool:
    return any(port.seeding is not None for port in ports)


def job_ports(width: int) -> list[Port]:
    def channel(into_core: bool, ready: str, **signals: int) -> list[Port]:
        forward, back = ("input", "output") if into_core else ("output", "input")
        return [*(Port(forward, *signal) for signal in signals.items()), Port(back, ready, 1)]

    def stream(prefix: str) -> dict[str, int]:
        beat = {"tvalid": 1, "tdata": width, "tkeep": width // 8, "tlast": 1}
        return {f"{prefix}_axis_{name}": bits for name, bits in beat.items()}

    return [
        *(Port("input", name, 1) for name in ("clk_i", "rst_ni", "zeroize_i")),
        *channel(True, "cmd_ready_o", cmd_valid_i=1, cmd_data_i=128),
        *channel(True, "s_axis_tready", **stream("s")),
        *channel(False, "m_axis_tready", **stream("m")),
        *channel(False, "status_ready_i", status_valid_o=1, status_code_o=16),
    ]
