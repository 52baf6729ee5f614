"""Searching a run of the chip for secrets: in its memories at every moment, and on its bus."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from .chip import Transfer
from .layout import RAM, SRAM

_RUN = 8  # so many bytes of a secret in a row count as found, at any alignment


@dataclass(frozen=True)
class Found:
    """The names of the secrets."""

    in_memory: list[str]
    on_bus: list[str]


def search(
    secrets: Mapping[str, bytes], rom: bytes, ram: bytes, transfers: Sequence[Transfer]
) -> Found:
    """`rom` and `ram` are the memories at reset. The caches write through, so every later change is
    among the `transfers`."""
    runs = {name: set(_runs(secret)) for name, secret in secrets.items()}
    held = {*_runs(rom), *_runs(ram), *_written(ram, transfers)}
    # Other traffic may come between two words of a secret, so they need not be neighbours.
    words = {transfer.data.to_bytes(4, "little") for transfer in transfers}
    return Found(
        [name for name in runs if not held.isdisjoint(runs[name])],
        [name for name in runs if any({run[:4], run[4:]} <= words for run in runs[name])],
    )


def _runs(data: bytes) -> Iterable[bytes]:
    return (data[at : at + _RUN] for at in range(len(data) - _RUN + 1))


def _written(ram: bytes, transfers: Sequence[Transfer]) -> Iterable[bytes]:
    """Each run of bytes that a write to a RAM has changed."""
    memories = {RAM: bytearray(ram.ljust(RAM.size, b"\0")), SRAM: bytearray(SRAM.size)}
    for transfer in (each for each in transfers if each.written):
        for region, content in memories.items():
            if 0 <= (at := transfer.address - region.start) < region.size:
                for lane, byte in enumerate(transfer.data.to_bytes(4, "little")):
                    if transfer.written >> lane & 1:
                        content[at + lane] = byte
                yield from _runs(bytes(content[max(at - _RUN + 1, 0) : at + _RUN + 3]))
