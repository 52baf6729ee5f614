"""The ports of a core."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Port:
    direction: str
    name: str
    bits: int
    tie: int = 0
    """What an input beyond the job interface is held at, where nothing drives it."""

    @property
    def range(self) -> str:
        return f"[{self.bits - 1}:0] " if self.bits > 1 else ""

    @property
    def tied(self) -> str:
        """Its connection in Verilog where it is unused: a constant, or nothing for an output."""
        return f"{self.bits}'h{self.tie:X}" if self.direction == "input" else ""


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
