"""Unrolling a loop of one block.

No second loop takes what is left over. Unless the iterations are known to come out even, each copy
of the body has a guard, which turns its accesses off once the loop has ended.
"""

from collections import Counter
from functools import reduce

from ..builder import Builder
from ..ir import ACCESSES, Block, Function, Op, Origin, const
from .copying import Copies, cone
from .dependence import Loop

_SUMS = ("add", "xor", "or")


def unroll(
    function: Function, block: Block, loop: Loop, factor: int, origins: dict[Op, Origin]
) -> None:
    back, even, trips = loop.back, loop.runs_a_multiple_of(factor), loop.fixed_trips
    exits = [edge for edge in block.edges if edge is not back]
    wanted = [op for other in function.blocks if other is not block for op in other.uses()]
    wanted += [op for edge in exits for op in (*edge.args, *[edge.condition] * (len(exits) > 1))]
    left = [op for op in dict.fromkeys(wanted) if op in loop.inside]
    carried = loop.carried
    sums = _sums(block, carried, back.condition, left)
    # Where it can, the counting goes first, so that every guard is there before any access.
    counting = cone([back.condition], loop.inside, carried)
    counting = set() if any(op.kind == "load" for op in counting) else counting

    ops, block.ops = block.ops, []
    own = {param: param.copy() for param in carried}
    build, guards = Builder(block.ops, block.loop or function.place), [const(1, 1)]
    copies = [Copies() for _ in range(factor)]
    for part in (counting, loop.inside - counting):
        for number, copy in enumerate(copies):
            for param in (param for param in carried if param in part):
                before = copies[number - 1][carried[param]] if number else own[param]
                copy[param] = const(param.width, 0) if param in sums else before
            for op in (op for op in ops if op in part):
                new = copy.add(op, block.ops, guards[number] if op.kind in ACCESSES else None)
                if op in origins:
                    new.origins = frozenset([(origins[op], number)])
            if part and len(guards) == number + 1:
                goes_on = const(1, 1) if even else copy[back.condition]
                guards.append(build("and", guards[-1], goes_on))

    totals = {}
    for param, kind in sums.items():
        zero = const(param.width, 0)
        pairs = zip(guards, copies, strict=False)
        terms = [build.select(guard, copy[carried[param]], zero) for guard, copy in pairs]
        while len(terms) > 1:
            terms = [*terms[2:], build(kind, terms[0], terms[1])]
        totals[carried[param]] = build(kind, own[param], terms[0])

    def last(op: Op) -> Op:
        pairs = zip(guards, copies, strict=False)
        return reduce(lambda value, pair: build.select(pair[0], pair[1][op], value), pairs, op)

    finals = {op: totals.get(op) or last(op) for op in left}
    block.params = list(own.values())
    back.args = [totals.get(op) or copies[-1][op] for op in back.args]
    back.condition = copies[-1][back.condition] if even else guards[-1]
    if trips and factor >= trips:
        back.condition = const(1, 0)
    if len(exits) == 1:
        exits[0].condition = build.negate(back.condition)
    for op, final in finals.items():
        op.become(final)


def _sums(block: Block, carried: dict[Op, Op], condition: Op, left: list[Op]) -> dict[Op, str]:
    """The parameters to which terms are only added, so that the terms can form a tree."""
    users = {arg: op for op in block.ops for arg in op.args}
    uses = Counter([*(arg for op in block.ops for arg in op.args), *carried.values(), condition])
    found = {}
    for param, total in carried.items():
        value = param
        while value is not total and uses[value] == 1 and value not in left:
            user = users.get(value)
            if not user or user.kind != total.kind or user.disjoint:
                break
            value = user
        if value is total and total.kind in _SUMS and uses[total] == 1:
            found[param] = total.kind
    return found
