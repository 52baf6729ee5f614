"""LLVM may unroll a short loop fully, but not one with a loop inside: every copy of that would
get hardware of its own."""

import re
from itertools import pairwise

from .syntax import Module

_HELD = '!"llvm.loop.unroll.count", i32 1}'


def hold_outer_loops(text: str) -> tuple[str, int]:
    """And release those whose inner loops have gone. Also returns how many are held."""
    text = text.replace(_HELD, '!"pqs.released"}')
    module, outer = Module(text), set()
    for _, body in module.functions.values():
        latches = list(re.finditer(r"(?m)^  br .*!llvm.loop (!\d+)", body))
        for before, latch in pairwise(latches):
            targets = (
                body.find(f"\n{label}:") for label in re.findall(r"label %([\w.]+)", latch[0])
            )
            if before[1] != latch[1] and any(0 <= at < before.start() for at in targets):
                outer.add(latch[1])

    def hold(line: re.Match[str]) -> str:
        members = re.findall(r"!\d+", line[2]) if line[1] in outer else []
        if not members or any("llvm.loop.unroll" in module.metadata[m] for m in members):
            return line[0]
        return f"{line[0][:-1]}, !{{{_HELD}}}"

    return re.sub(r"(?m)^(!\d+) = distinct (!\{.*)", hold, text), len(outer)
