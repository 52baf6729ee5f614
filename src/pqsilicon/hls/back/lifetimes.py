"""Which of a function's values need a register, and which of those are needed at the same time.

A value is a variable of its state in the cycle in which it is ready, and a register after that. In
a pipelined loop, the next iteration overwrites that register, so later cycles read copies of it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..ir import Block, Function, Op
from .moves import follow
from .schedule import Schedules, sources

LEAVING = -1
"""In place of a cycle: a block's last, when no further iteration has started."""


class Lifetimes:
    def __init__(self, function: Function, schedules: Schedules) -> None:
        self.schedules = schedules
        self.blocks = [block for block in function.blocks if schedules[block].length]
        self.home = {op: b for b in function.blocks for op in (*b.params, *b.ops) if op.width}
        self.ways = {edge: follow(edge, schedules) for b in self.blocks for edge in b.edges}
        """Each edge's next block and moves."""
        self.copies = dict.fromkeys(self.home, 0) | dict.fromkeys(function.params, 1)
        """How many registers each value has."""
        self.lasting: set[Op] = set()
        """Those that are read when their block is left, or later."""
        self._reads = {block: list(self._reads_of(block)) for block in self.blocks}
        for block, reads in self._reads.items():
            self.copies |= {param: self.copies[param] or 1 for param in block.params}
            for op, cycle in reads:
                self.copies[op] = max(self.copies[op], self.copy(op, block, cycle) + 1)
                if cycle == LEAVING or self.home[op] is not block:
                    self.lasting.add(op)

    def _reads_of(self, block: Block) -> Iterator[tuple[Op, int]]:
        plan = self.schedules[block]
        reads = [(arg, plan.start[op]) for op in block.ops for arg in op.args]
        for edge in block.edges:
            if edge.target is block and plan.stages > 1:
                reads.append((edge.condition, plan.interval - 1))
                for param, arg in zip(block.params, edge.args, strict=True):
                    reads.append((arg, plan.ready[param] + plan.interval))
            else:
                passed = self.ways[edge][1].values() if edge.target else edge.args
                reads += [(arg, LEAVING) for arg in (edge.condition, *passed)]
        return ((op, cycle) for value, cycle in reads for op in sources([value]))

    def copy(self, op: Op, block: Block, cycle: int) -> int:
        """Which register holds the value then; -1 if it needs none."""
        plan = self.schedules[block]
        if self.home[op] is not block:
            return 0
        if cycle == LEAVING:
            return -(plan.ready[op] == plan.length - 1)
        return (cycle - plan.ready[op] - 1) // plan.interval

    def _live(self) -> tuple[dict[Block, set[Op]], dict[Block, set[Op]]]:
        """The values that are needed as each block starts, and as it ends."""
        entering = {b: {op for op, _ in self._reads[b]}.difference(b.ops) for b in self.blocks}
        leaving: dict[Block, set[Op]] = {block: set() for block in self.blocks}
        changed = True
        while changed:
            changed = False
            for block in reversed(self.blocks):
                for target, moves in map(self.ways.__getitem__, block.edges):
                    if target and (more := entering[target] - moves.keys() - leaving[block]):
                        leaving[block] |= more
                        entering[block] |= more.difference(block.ops)
                        changed = True
        return entering, leaving

    def conflicts(self) -> dict[Op, set[Op]]:
        """For each value, those that cannot have the same register."""
        found: dict[Op, set[Op]] = defaultdict(set)

        def part(written: Iterable[Op], live: set[Op]) -> None:
            for op in written:
                found[op] |= live
                for other in live:
                    found[other].add(op)

        entering, leaving = self._live()
        first = self.blocks[0]
        part(first.params, {*first.params})
        for block in self.blocks:
            plan, live = self.schedules[block], set(leaving[block])
            written, read = defaultdict[int, set[Op]](set), defaultdict[int, set[Op]](set)
            for op in block.ops:
                if self.copies.get(op):
                    written[plan.ready[op]].add(op)
            for target, moves in map(self.ways.__getitem__, block.edges):
                kept = {param: value for param, value in moves.items() if self.copies[param]}
                part(kept, {*kept, *(entering[target] if target else ())})
                for op in written[plan.length - 1]:
                    part([op], {param for param, value in kept.items() if value is not op})
            if plan.stages > 1:
                own = {*block.params}.union(*written.values())
                part(own, own | live | entering[block])
                continue
            for op, cycle in self._reads[block]:
                if self.copy(op, block, cycle) >= 0:
                    read[cycle % plan.length].add(op)
            for cycle in reversed(range(plan.length)):
                part(written[cycle], live | written[cycle])
                live = live - written[cycle] | read[cycle]
        return found
