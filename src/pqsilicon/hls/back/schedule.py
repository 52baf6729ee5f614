"""Scheduling a block: each operation gets a cycle, chained while the delay model allows.

A loop of one block can overlap its iterations, starting one every `interval` cycles (modulo
scheduling). Any other block is the case of an interval as long as the block.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..ir import ACCESSES, Block, Memory, Op, Program
from . import delays

MULTIPLIERS = 4  # in one state; all states of all functions share them
PIPELINED_MULTIPLIERS = 16
_RETRIES = 10

Resource = tuple[str, Memory | None]


@dataclass
class Schedule:
    interval: int
    length: int
    """0 for a block that only passes values on, which the edges into it then do."""
    start: dict[Op, int]
    ready: dict[Op, int]
    """The cycle at whose end a value can enter its register. For a parameter, that is in the
    iteration before, so it may be negative."""
    multiplier: dict[Op, int] = field(default_factory=dict)
    limit: str = ""
    """Of a loop that was to be pipelined: what kept the interval from being shorter."""

    @property
    def stages(self) -> int:
        return -(-self.length // (self.interval or 1))


Schedules = dict[Block, Schedule]


def sources(ops: Iterable[Op]) -> list[Op]:
    """The operations and parameters whose bits these values are."""
    return [s for op in ops if op.kind != "const" for s in (op.args if op.kind == "wire" else [op])]


def schedule(program: Program) -> Schedules:
    schedules = {}
    for function in program.functions.values():
        empty = {b for b in function.blocks[1:] if not (b.ops or b.waits or b.edges[1:])}
        for block in function.blocks:
            if block in empty and block.successors and block.successors[0] not in empty:
                schedules[block] = Schedule(0, 0, {}, {})
                continue
            scheduler = _Scheduler(block)
            plain = scheduler.in_sequence()
            wanted = block.back_edge and block.pipelined
            schedules[block] = _bind(scheduler.overlapped(plain) if wanted else plain)
    return schedules


def multipliers(schedules: Schedules) -> dict[int, tuple[int, ...]]:
    """Each one's widths: its two operands and its product."""
    found: dict[int, tuple[int, ...]] = {}
    for plan in schedules.values():
        for op, unit in plan.multiplier.items():
            widths = op.args[0].width, op.args[1].width, op.width
            found[unit] = tuple(map(max, widths, found.get(unit, widths)))
    return dict(sorted(found.items()))


def _resource(op: Op) -> Resource | None:
    return (op.kind, op.memory) if op.kind in (*ACCESSES, "product") else None


def _describe(resource: Resource) -> str:
    kind, memory = resource
    port = "read" if kind == "load" else "write"
    return f"the {port} port of {memory.name}" if memory else "the multipliers"


def _bind(plan: Schedule) -> Schedule:
    """The widest product of each state goes to the first multiplier, and so on."""
    used = Counter[int]()
    products = [op for op in plan.start if op.kind == "product"]
    for op in sorted(products, key=lambda op: -op.args[0].width - op.args[1].width):
        phase = plan.start[op] % plan.interval
        plan.multiplier[op] = used[phase]
        used[phase] += 1
    return plan


class _Scheduler:
    def __init__(self, block: Block) -> None:
        self._block = block
        ops = [op for op in block.ops if op.kind != "call"]
        self._inputs = {op: sources(op.args) for op in ops}
        kept = [
            d for d in block.dependences if d.before in self._inputs and d.after in self._inputs
        ]
        self._carried = [d for d in kept if d.distance]
        self._follows: dict[Op, list[Op]] = {op: [] for op in ops}
        for dependence in kept:
            if not dependence.distance:
                self._follows[dependence.after].append(dependence.before)
        # The longest way to the block's end goes first.
        height = dict.fromkeys(ops, 0.0)
        for op in reversed(ops):
            own = delays.PERIOD if _resource(op) else delays.of_logic(op)
            for before in (*self._inputs[op], *self._follows[op]):
                if before in height:
                    height[before] = max(height[before], height[op] + own)
        self._order = sorted(ops, key=lambda op: -height[op])
        self._start: dict[Op, int] = {}
        self._out: dict[Op, tuple[int, float]] = {}

    def _arrival(self, values: list[Op], earliest: int = 0) -> tuple[int, float]:
        """The first cycle in which all are there, and when in it."""
        known = (self._out[value] for value in values if value in self._out)
        return max((earliest, delays.REGISTER), *known, (0, 0.0))

    def _settled(self, values: list[Op], margin: float, earliest: int = 0) -> int:
        cycle, time = self._arrival(values, earliest)
        return cycle + (time + margin > delays.PERIOD and time > delays.REGISTER)

    def _place(self, interval: int | None, multipliers: int, earliest: dict[Op, int]) -> int:
        """Returns the block's length."""
        self._start = {}
        self._out = {p: (earliest.get(p, 0), delays.REGISTER) for p in self._block.params}
        taken = Counter[tuple[Resource, int]]()
        for op in self._order:
            after = max([earliest.get(op, 0), *(self._start[b] + 1 for b in self._follows[op])])
            if resource := _resource(op):
                setup = delays.to_memory(op.memory) if op.memory else delays.TO_MULTIPLIER
                cycle = self._settled(self._inputs[op], setup, after)
                while taken[resource, cycle % (interval or cycle + 1)] >= (
                    1 if op.memory else multipliers
                ):
                    cycle += 1
                taken[resource, cycle % (interval or cycle + 1)] += 1
                time = delays.from_memory(op.memory) if op.memory else delays.FROM_MULTIPLIER
                self._out[op] = (cycle, 0.0) if op.kind == "store" else (cycle + 1, time)
            else:
                delay = delays.of_logic(op)
                cycle = self._settled(self._inputs[op], delay + delays.TO_REGISTER, after)
                self._out[op] = cycle, self._arrival(self._inputs[op], cycle)[1] + delay
            self._start[op] = cycle
        steering = [edge.condition for edge in self._block.edges[:-1]]
        steering += [arg for op in self._block.ops if op.kind == "call" for arg in op.args]
        last = max((cycle for cycle, _ in self._out.values()), default=0)
        return 1 + self._settled(sources(steering), delays.TO_CONTROL, last)

    def _result(self, interval: int, length: int) -> Schedule:
        start = self._start | {op: length - 1 for op in self._block.ops if op.kind == "call"}
        ready = {op: cycle - (op.kind == "param") for op, (cycle, _) in self._out.items()}
        return Schedule(interval, length, start, ready)

    def in_sequence(self) -> Schedule:
        length = self._place(None, MULTIPLIERS, {})
        return self._result(length, length)

    def overlapped(self, plain: Schedule) -> Schedule:
        demand = Counter(filter(None, map(_resource, self._order)))
        products = demand["product", None]
        demand["product", None] = -(-products // PIPELINED_MULTIPLIERS)
        resource, interval = demand.most_common(1)[0]
        limit, interval = _describe(resource) if interval > 1 else "", max(1, interval)
        while interval < plain.length:
            earliest: dict[Op, int] = {}
            for _ in range(_RETRIES):
                length = self._place(interval, -(-products // interval), earliest)
                if not (cause := self._conflict(interval, earliest)):
                    writes = (earliest.get(param, 0) + interval for param in self._block.params)
                    plan = self._result(interval, max(length, interval, *writes))
                    plan.limit = limit
                    return plan
                if cause == "the exit test":
                    break
            limit, interval = cause, interval + 1 + interval // 16
        plain.limit = limit
        return plain

    def _conflict(self, interval: int, earliest: dict[Op, int]) -> str:
        """What the next iteration would get too late. Puts off what needs it, for another try."""
        back, cause = self._block.back_edge, ""
        assert back
        if self._settled(sources([back.condition]), delays.TO_REGISTER) >= interval:
            return "the exit test"
        for param, following in zip(self._block.params, back.args, strict=True):
            first = self._arrival(sources([following]))[0] + 1 - interval
            if first > earliest.get(param, 0):
                earliest[param] = first
                cause = f"the value {param.name.split('.')[0] or 'that is carried'}"
        for dependence in self._carried:
            first = self._start[dependence.before] + 1 - dependence.distance * interval
            if first > self._start[dependence.after] and dependence.after.memory:
                earliest[dependence.after] = max(first, earliest.get(dependence.after, 0))
                cause = f"a dependence through {dependence.after.memory.name}"
        return cause
