"""What is known of each value before the program runs: its range, and its low zero bits."""

from collections.abc import Container
from typing import NamedTuple

from ..builder import fold
from ..ir import COMPARISONS, Block, Edge, Function, Op, Program, mask, signed, trailing_zeros

_CHANGES = 9  # of a loop's parameter, before its range is given up
_DEPTH = 3  # operations that an edge's condition is followed through


class Fact(NamedTuple):
    """The value is congruent, modulo 2 to its width, to a number from `low` to `high`."""

    low: int
    high: int
    zeros: int

    def view(self, width: int, sign: bool = False) -> tuple[int, int]:
        """The range of the value read as unsigned or as signed."""
        least = -(1 << width - 1) if sign else 0
        low = (self.low - least & mask(width)) + least
        high = low + self.high - self.low
        return (low, high) if high <= least + mask(width) else (least, least + mask(width))


def _fact(width: int, low: int, high: int, zeros: int = 0) -> Fact:
    if high - low >= mask(width):
        return Fact(0, mask(width), min(zeros, width))
    start = signed(low, width)
    return Fact(start, start + high - low, min(zeros, width))


def _join(width: int, facts: list[Fact]) -> Fact:
    hulls = []
    for sign in (False, True):
        views = [fact.view(width, sign) for fact in facts]
        hulls.append((min(view[0] for view in views), max(view[1] for view in views)))
    low, high = min(hulls, key=lambda hull: hull[1] - hull[0])
    return _fact(width, low, high, min(fact.zeros for fact in facts))


class Facts(dict[Op, Fact]):
    def __missing__(self, op: Op) -> Fact:
        if op.kind == "const":
            return _fact(op.width, op.value, op.value, trailing_zeros(op.value))
        return Fact(*op.known) if op.known else Fact(0, mask(op.width), 0)


def _with_known(param: Op, fact: Fact) -> Fact:
    return Fact(*param.known[:2], max(param.known[2], fact.zeros)) if param.known else fact


def analyse(program: Program, finite: Container[Block] = ()) -> Facts:
    """The loops that are `finite` end before a counter has gone through most of 32 bits."""
    facts, given = Facts(), dict[Op, list[Fact]]()
    for function in program.callers_first():
        for param in function.params:
            if param in given:
                facts[param] = _with_known(param, _join(param.width, given[param]))
        _analyse(function, facts, finite)
        for op in function.ops():
            if op.kind == "call" and op.callee in program.functions:
                for arg, param in zip(op.args, program.functions[op.callee].params, strict=True):
                    given.setdefault(param, []).append(facts[arg])
    return facts


def _analyse(function: Function, facts: Facts, finite: Container[Block]) -> None:
    entries, reached, changes = function.entries(), set[Block](), dict[Op, int]()

    def sweep(widening: bool) -> bool:
        changed = False
        for block in function.blocks:
            edges = [edge for source, edge in entries[block] if source in reached]
            limits = [_limits(edge.condition, facts) for edge in edges] if block.params else []
            for index, param in enumerate(block.params if edges else ()):
                new = _counter(param, index, edges, facts, block in finite)
                new = new or _shifter(param, index, edges, facts)
                new = new or _join(
                    param.width,
                    [
                        _under(e.args[index], known, facts)
                        for e, known in zip(edges, limits, strict=True)
                    ],
                )
                if widening and param in facts:
                    new = _join(param.width, [new, facts[param]])
                    changes[param] = changes.get(param, 0) + (new != facts[param])
                    if changes[param] == _CHANGES:
                        new = _stretched(facts[param], new, param.width)
                    elif changes[param] > _CHANGES + 2:
                        new = Fact(0, mask(param.width), new.zeros)
                new = _with_known(param, new)
                changed |= facts.get(param) != new
                facts[param] = new
            for op in block.ops:
                if op.width:
                    new = _evaluate(op, [facts[arg] for arg in op.args])
                    changed |= facts.get(op) != new
                    facts[op] = new
            reached.add(block)
        return changed

    while sweep(widening=True):
        pass
    for _ in range(2):
        sweep(widening=False)


def _counter(param: Op, index: int, edges: list[Edge], facts: Facts, finite: bool) -> Fact | None:
    """A parameter that steps until it equals a bound."""
    if len(edges) != 2:
        return None
    first, stepped, test = edges[0].args[index], edges[1].args[index], edges[1].condition
    if stepped.kind != "add" or stepped.args[0] is not param or stepped.args[1].kind != "const":
        return None
    if test.kind != "ne" or (test.args[0] in (param, stepped)) == (
        test.args[1] in (param, stepped)
    ):
        return None
    tested, bound = test.args if test.args[0] in (param, stepped) else test.args[::-1]
    step = signed(stepped.args[1].value, param.width)
    early, zeros = step * (tested is stepped), min(facts[first].zeros, trailing_zeros(step))
    if first.kind == bound.kind == "const":
        last = first.value + signed(bound.value - first.value, param.width) - early
        if (last - first.value) % step or (last - first.value) // step < 0:
            return None
        return _fact(param.width, min(first.value, last), max(first.value, last), zeros)
    if not finite or param.width < 32 or abs(step) > 32:
        return None
    end = _fact(param.width, facts[bound].low - early, facts[bound].high - early)
    hull = _join(param.width, [facts[first], end])
    if hull.high - hull.low >= 1 << 30:
        return None
    skipped = signed((facts[first].low - hull.low if step > 0 else 0), param.width)
    return _fact(param.width, hull.low + skipped, hull.high, zeros)


def _shifter(param: Op, index: int, edges: list[Edge], facts: Facts) -> Fact | None:
    """A parameter that is shifted in each iteration, such as a transform's stride."""
    if len(edges) != 2:
        return None
    first, shifted = (edge.args[index] for edge in edges)
    if shifted.kind not in ("shl", "lshr", "ashr") or shifted.args[0] is not param:
        return None

    def given(op: Op, value: Op, depth: int = _DEPTH) -> Op:
        if op is param or not (depth and op.args):
            return value if op is param else op
        return fold(op.copy(*(given(arg, value, depth - 1) for arg in op.args))) or op

    seen = [first]
    while len(seen) <= param.width and seen[-1].kind == "const":
        if (goes_on := given(edges[1].condition, seen[-1])).kind != "const":
            break
        if not goes_on.value:
            return _join(param.width, [facts[value] for value in seen])
        seen.append(given(shifted, seen[-1]))
    low, high = facts[first].view(param.width, sign=True)
    return Fact(0, high, 0) if shifted.kind != "shl" and low >= 0 else None


def _stretched(old: Fact, new: Fact, width: int) -> Fact:
    """A range that keeps growing jumps far, but only at the end that moves."""
    far = (1 << width) // 4
    return _fact(
        width,
        new.low - far * (new.low != old.low),
        new.high + far * (new.high != old.high),
        new.zeros,
    )


def _limits(condition: Op, facts: Facts) -> dict[Op, Fact]:
    """The narrower ranges that hold where the condition does."""
    if condition.kind == "and":
        return _limits(condition.args[0], facts) | _limits(condition.args[1], facts)
    if condition.kind not in COMPARISONS[2:]:
        return {}
    a, b = condition.args
    sign, strict = condition.kind[0] == "s", condition.kind[2] == "t"
    (a_low, a_high), (b_low, b_high) = (facts[x].view(x.width, sign) for x in (a, b))
    return {
        a: _fact(a.width, a_low, max(a_low, min(a_high, b_high - strict)), facts[a].zeros),
        b: _fact(b.width, min(b_high, max(b_low, a_low + strict)), b_high, facts[b].zeros),
    }


def _under(op: Op, limits: dict[Op, Fact], facts: Facts, depth: int = _DEPTH) -> Fact:
    if op in limits:
        return limits[op]
    if not (limits and depth and op.args):
        return facts[op]
    return _evaluate(op, [_under(arg, limits, facts, depth - 1) for arg in op.args])


def _evaluate(op: Op, args: list[Fact]) -> Fact:
    kind, width = op.kind, op.width
    if kind in ("zext", "sext"):
        return _fact(width, *args[0].view(op.args[0].width, kind == "sext"), args[0].zeros)
    if kind in ("trunc", "span"):
        return _fact(width, *args[0])
    if kind == "select":
        return _join(width, args[1:])
    if len(args) != 2 or kind in ("load", "call", *COMPARISONS):
        return Fact(0, mask(width), 0)
    a, b = args
    zeros = min(a.zeros, b.zeros)
    if kind == "add":
        return _fact(width, a.low + b.low, a.high + b.high, zeros)
    if kind == "sub":
        return _fact(width, a.low - b.high, a.high - b.low, zeros)
    if kind == "mul":
        corners = [x * y for x in a[:2] for y in b[:2]]
        return _fact(width, min(corners), max(corners), a.zeros + b.zeros)
    (a_low, a_high), (b_low, b_high) = a.view(width), b.view(width)
    if kind == "and":
        return _fact(width, 0, min(a_high, b_high), max(a.zeros, b.zeros))
    if kind in ("or", "xor"):
        return _fact(width, 0, mask((a_high | b_high).bit_length()), zeros)
    if kind in ("shl", "lshr", "ashr"):
        amounts = (b_low, b_high) if b_high < width else (0, width - 1)
        if kind == "shl":
            corners = [x << amount for x in a[:2] for amount in amounts]
            return _fact(width, min(corners), max(corners), a.zeros + amounts[0])
        corners = [x >> amount for x in a.view(width, kind == "ashr") for amount in amounts]
        return _fact(width, min(corners), max(corners), max(0, a.zeros - amounts[1]))
    if kind == "udiv":
        return _fact(width, a_low // max(1, b_high), a_high // max(1, b_low))
    if kind == "urem":
        return _fact(width, 0, min(a_high, max(0, b_high - 1)))
    return Fact(0, mask(width), 0)
