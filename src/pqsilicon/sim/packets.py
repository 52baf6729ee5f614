"""Packets of the streams, and cutting a job's fields into them and out of them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..design import Plan
from ..errors import ProtocolViolation


class Beat(NamedTuple):
    """`tdata`, `tkeep` and `tlast`."""

    data: int
    keep: int
    last: bool


@dataclass(frozen=True)
class Packet:
    """Beats in a form that is quick for long messages. Iterating gives each as a `Beat`.

    `keep` has a byte, 0 or 1, for each byte of `data`, and `last` has one for each beat.
    """

    data: bytes
    keep: bytes
    last: bytes

    @classmethod
    def of(cls, *segments: bytes, width: int = 64) -> "Packet":
        """The well-formed input packet of these segments."""
        lanes = width // 8
        data = b"".join(segment + bytes(-len(segment) % lanes) for segment in segments)
        if not data:
            return cls(bytes(lanes), bytes(lanes), b"\1")
        keep = _keep(map(len, segments), lanes)
        return cls(data, keep, bytes(len(data) // lanes - 1) + b"\1")

    @classmethod
    def of_beats(cls, beats: Iterable[tuple[int, int, bool]], width: int = 64) -> "Packet":
        lanes, rows = width // 8, list(beats)
        return cls(
            b"".join(data.to_bytes(lanes, "little") for data, _, _ in rows),
            bytes(keep >> lane & 1 for _, keep, _ in rows for lane in range(lanes)),
            bytes(bool(last) for _, _, last in rows),
        )

    def __len__(self) -> int:
        return len(self.last)

    def __iter__(self) -> Iterator[Beat]:
        for index, last in enumerate(self.last):
            lanes = len(self.data) // len(self)
            part = slice(index * lanes, (index + 1) * lanes)
            keep = sum(bit << lane for lane, bit in enumerate(self.keep[part]))
            yield Beat(int.from_bytes(self.data[part], "little"), keep, bool(last))

    @property
    def payload(self) -> bytes:
        """The bytes with `tkeep` high."""
        return bytes(byte for byte, kept in zip(self.data, self.keep, strict=True) if kept)


def _keep(lengths: Iterable[int], lanes: int) -> bytes:
    return b"".join(b"\1" * length + bytes(-length % lanes) for length in lengths)


def pack(plan: Plan, inputs: Mapping[str, bytes], width: int) -> Packet:
    segments = (
        inputs[span.field][max(span.offset, 0) : max(span.offset + span.length, 0)]
        for span in plan.input
    )
    return Packet.of(*segments, width=width)


def unpack(plan: Plan, packet: Packet, width: int) -> dict[str, bytes]:
    """The output fields, if the packet has the shape that the segments give it."""
    lanes = width // 8
    keep = _keep((span.length for span in plan.output), lanes)
    if len(packet.keep) != len(keep):
        raise ProtocolViolation(
            f"the output has {len(packet)} beats, and its segments make {len(keep) // lanes}"
        )
    if packet.keep != keep:
        beat = next(at for at, bit in enumerate(keep) if packet.keep[at] != bit) // lanes
        raise ProtocolViolation(f"tkeep of output beat {beat} does not fit the segments")
    fields = {span.field: bytearray(plan.lengths[span.field]) for span in plan.output}
    pieces, at = [], 0
    for span in plan.output:
        place, piece = (
            slice(span.offset, span.offset + span.length),
            packet.data[at:][: span.length],
        )
        fields[span.field][place] = piece
        pieces.append((span.field, place, piece))
        at += span.length + -span.length % lanes
    for field, place, piece in pieces:
        if fields[field][place] != piece:
            raise ProtocolViolation(f"the output repeats a part of {field} with other bytes")
    return {field: bytes(value) for field, value in fields.items()}
