"""Where a job's cycles go: the model's count of each block, times the block's states."""

from collections.abc import Container, Mapping
from dataclasses import dataclass

from .back.schedule import Schedules
from .front.syntax import short_name
from .ir import JOB, WRITE, Block, Place, Program

_RTL_KECCAK = 75  # cycles in rtl/hls/pqs_hls_keccak.sv
_PORT = 4  # cycles from the command to the job's first state, and from its last to the status


@dataclass
class LoopCost:
    """With the loops inside it, but not the functions that it calls."""

    cycles: int = 0
    iterations: int = 0
    entries: int = 0
    busiest: Block | None = None
    """The header that ran most: an inlined or unrolled loop has several."""


@dataclass(frozen=True)
class Profile:
    cycles: int
    functions: dict[str, tuple[int, int]]
    """Each one's own cycles and its calls, the costliest first."""
    loops: dict[Place, LoopCost]
    headers: dict[Block, LoopCost]
    """The same for each loop of the program, where one place has several."""


def measure(
    program: Program,
    schedules: Schedules,
    counts: Mapping[Block, tuple[int, int]],
    in_rtl: Container[str],
) -> Profile:
    """`counts` has each block's runs, and those of them that followed another."""
    functions: dict[str, tuple[int, int]] = {}
    loops: dict[Place, LoopCost] = {}
    headers: dict[Block, LoopCost] = {}

    def cycles(block: Block) -> int:
        plan, (runs, repeats) = schedules[block], counts[block]
        waiting = runs if block.waits == WRITE else 0
        return repeats * plan.interval + (runs - repeats) * plan.length + waiting

    for name, function in program.functions.items():
        calls = counts[function.blocks[0]][0]
        own = _RTL_KECCAK * calls if name in in_rtl else sum(map(cycles, function.blocks))
        shown = short_name(name) if short_name(name) not in functions else name
        functions[shown] = own + _PORT * (name == JOB), calls
        entries = function.entries()
        for header in function.blocks:
            runs, repeats = counts[header]
            body = function.loop_body(header) if header.loop and name not in in_rtl else []
            if header.loop and body and runs:
                before = (counts[source] for source, _ in entries[header] if source not in body)
                outside = sum(all_runs - own_runs for all_runs, own_runs in before)
                starts = runs - repeats if body == [header] else min(runs, outside)
                headers[header] = LoopCost(sum(map(cycles, body)), runs, starts, header)
                loop = loops.setdefault(header.loop, LoopCost())
                loop.cycles += headers[header].cycles
                loop.iterations += runs
                loop.entries += starts
                if loop.busiest is None or runs > counts[loop.busiest][0]:
                    loop.busiest = header
    return Profile(
        sum(own for own, _ in functions.values()),
        dict(sorted(functions.items(), key=lambda item: -item[1][0])),
        dict(sorted(loops.items(), key=lambda item: -item[1].cycles)),
        headers,
    )
