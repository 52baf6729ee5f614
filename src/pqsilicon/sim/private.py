"""The other end of a core's private port (docs/vault.md), during one job."""

from dataclasses import dataclass

from ..design import Design
from ..design.ports import Port

_CHANNELS = {"seed": "ioi", "random": "ioi", "secret": "oio"}
_PINS = {"private_present_i", "private_job_o", "alert_o"} | {
    f"private_{channel}_{signal}_{way}"
    for channel, ways in _CHANNELS.items()
    for signal, way in zip(("valid", "ready", "data"), ways, strict=True)
}


def private_ports(design: Design) -> list[Port]:
    """The private port and the alert, which the harness drives and reads; or none."""
    found = [port for port in design.extra_ports if port.name in _PINS and not port.tie]
    return found if len(found) == len(_PINS) else []


@dataclass(frozen=True)
class Private:
    """What a key manager and an entropy source offer, and whether a shared secret has a taker.

    By default every channel is tied off. The stimulus stalls these channels as it does the streams.
    """

    seed: bytes | None = None
    random: bytes | None = None
    secret: bool = False

    def encode(self) -> tuple[int, bytes, bytes]:
        present = (self.seed is not None) | (self.random is not None) << 1 | self.secret << 2
        return present, self.seed or b"", self.random or b""


@dataclass(frozen=True)
class PrivateTrace:
    alert: bool = False
    """`alert_o` at the job's end."""
    job: int = 0
    """`private_job_o`, if the job turned to a channel."""
    seed_taken: int = 0
    """Bytes, as is the next."""
    random_taken: int = 0
    secret: bytes = b""
