"""The platform's SHA-2 hash on its own, against hashlib."""

import hashlib
from random import Random
from typing import NamedTuple

import pytest

from pqsilicon.tools import verilator
from rtl.benches import bench

LENGTHS = range(3 * 128 + 9)


class Message(NamedTuple):
    wide: bool
    data: bytes
    pauses: int = 0
    abort_at: int = 0


def check(messages, **parameters):
    """Returns the cycles of each message that was not aborted."""
    lines, random = [], Random(1)
    for each in messages:
        data = each.data + random.randbytes(8 - len(each.data) % 8)
        words = (int.from_bytes(data[at : at + 8], "little") for at in range(0, len(data), 8))
        numbers = (each.wide, len(each.data), each.pauses, each.abort_at, *words)
        lines.append(" ".join(f"{number:x}" for number in numbers))
    text = verilator.run(bench("tb_sha2", **parameters), stdin="\n".join(lines))
    rows = [row.split()[1:] for row in text.splitlines() if row.startswith("digest")]
    for each, (_, digest) in zip([m for m in messages if not m.abort_at], rows, strict=True):
        wanted = hashlib.new("sha512" if each.wide else "sha256", each.data).digest()
        assert bytes.fromhex(digest)[::-1] == wanted.ljust(64, b"\0"), each
    return [int(cycles) for cycles, _ in rows]


@pytest.mark.parametrize(
    ("kinds", "parameters"),
    [
        pytest.param([False, True], {}, id="both"),
        pytest.param([False], {"SHA512": 0}, id="SHA-256", marks=pytest.mark.full),
        pytest.param([True], {"SHA256": 0}, id="SHA-512", marks=pytest.mark.full),
    ],
)
def test_every_length_of_three_blocks_in_its_documented_time(kinds, parameters):
    random = Random(2)
    messages = [Message(wide, random.randbytes(n)) for n in (*LENGTHS, 100_003) for wide in kinds]
    for each, cycles in zip(messages, check(messages, **parameters), strict=True):
        block, each_block = (128, 84) if each.wide else (64, 68)
        assert cycles == each_block * ((len(each.data) + block // 8) // block + 1) + 7


def test_streams_that_pause():
    random = Random(3)
    check(
        [
            Message(bool(random.getrandbits(1)), random.randbytes(length), pauses)
            for length in LENGTHS
            for pauses in (30, 128, 230)
        ]
    )


def test_an_abort_in_any_cycle_wipes_it_and_the_next_message_starts_afresh():
    random, messages = Random(4), []
    for wide, length, cycles in ((False, 60, 2 * 68 + 7), (True, 115, 2 * 84 + 7)):
        for at in range(1, cycles + 3):
            for after in (False, True):
                messages.append(Message(wide, random.randbytes(length), abort_at=at))
                messages.append(Message(after, random.randbytes(random.randrange(150))))
    check(messages)
