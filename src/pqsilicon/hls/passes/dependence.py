"""Which accesses of a block can touch the same bytes, in one iteration or in different ones.

An address is a sum of multiples of values, modulo 2 to the 32. Two addresses are compared by their
difference.
"""

from collections.abc import Iterator

from ..ir import ACCESSES, POINTER, Block, Dependence, Edge, Op, mask, signed
from .facts import Facts

Form = dict[Op | None, int]
"""Each value's multiple, and under None the constant."""

_FARTHEST = 64  # iterations; no pipeline holds more


def _sum(a: Form, b: Form, times: int = 1) -> Form:
    terms = {key: signed(a.get(key, 0) + times * b.get(key, 0), POINTER) for key in a | b}
    return {key: multiple for key, multiple in terms.items() if multiple}


def _constant(form: Form) -> int | None:
    return form.get(None, 0) if form.keys() <= {None} else None


def accesses(block: Block) -> list[Op]:
    return [op for op in block.ops if op.kind in ACCESSES]


class Addresses:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._forms: dict[Op, Form] = {}

    def form(self, op: Op, depth: int = 200) -> Form:
        if op not in self._forms:
            self._forms[op] = self._expand(op, depth - 1) if depth else {op: 1}
        return self._forms[op]

    def _expand(self, op: Op, depth: int) -> Form:
        if op.kind == "const":
            return _sum({}, {None: op.value})
        if op.width >= POINTER and op.args and op.args[0].width >= POINTER:
            if op.kind in ("zext", "sext", "trunc"):
                return self.form(op.args[0], depth)
            if op.kind in ("add", "sub"):
                a, b = (self.form(arg, depth) for arg in op.args)
                return _sum(a, b, 1 if op.kind == "add" else -1)
            if op.kind in ("mul", "shl") and op.args[1].kind == "const":
                times = op.args[1].value if op.kind == "mul" else 1 << min(op.args[1].value, 32)
                return _sum({}, self.form(op.args[0], depth), times)
        return {op: 1}

    def gap(self, a: Op, b: Op) -> int | None:
        """How many bytes after access `a` access `b` starts, if that is a constant."""
        return _constant(_sum(self.form(b.args[0]), self.form(a.args[0]), -1))

    def may_overlap(self, a: Op, b: Op) -> bool:
        """In one run of their block."""
        if not a.arrays & b.arrays:
            return False
        low = high = 0
        for value, times in _sum(self.form(b.args[0]), self.form(a.args[0]), -1).items():
            ends = self._facts[value].view(value.width) if value else (1, 1)
            low, high = (
                low + min(end * times for end in ends),
                high + max(end * times for end in ends),
            )
        first = low + b.size - 1 & mask(POINTER)  # the two overlap from 0 to their sizes less 2
        return first <= a.size + b.size - 2 or first + high - low > mask(POINTER)


class Loop:
    """A block with an edge to itself."""

    def __init__(self, block: Block, entries: list[Edge], addresses: Addresses) -> None:
        self._block, self._addresses = block, addresses
        self._inside = {*block.params, *block.ops}
        self._steps: dict[Op, tuple[Form, int]] = {}
        back = block.back_edge
        others = [edge for edge in entries if edge is not back]
        for index, following in enumerate(back.args if back else ()):
            param = block.params[index]
            itself: Form = {param: 1}
            if (step := _constant(_sum(addresses.form(following), itself, -1))) is not None:
                start = addresses.form(others[0].args[index]) if len(others) == 1 else itself
                # After a round of an outer loop, a value of this block is another one.
                self._steps[param] = itself if self._inside & start.keys() else start, step
        self._trips = self._count_trips(back.condition) if back else None

    def walk(self, value: Op) -> tuple[Form, int] | None:
        """The value in the first iteration and its step, if it moves evenly."""
        first, stride = Form(), 0
        for key, times in self._addresses.form(value).items():
            if key in self._steps:
                start, step = self._steps[key]
                first, stride = _sum(first, start, times), stride + step * times
            elif key in self._inside:
                return None
            else:
                first = _sum(first, {key: times})
        return first, signed(stride, POINTER)

    def _count_trips(self, condition: Op) -> Form | None:
        if condition.kind not in ("ult", "slt", "ne") or condition.args[0].width != POINTER:
            return None
        counter, bound = map(self.walk, condition.args)
        if counter and bound and (counter[1], bound[1]) == (1, 0):
            return _sum(_sum(bound[0], counter[0], -1), {None: 1})
        return None

    def distance(self, a: Op, b: Op) -> int | None:
        """The fewest iterations after which `b` can touch what `a` did, if it ever can."""
        if not a.arrays & b.arrays:
            return None
        first, second = self.walk(a.args[0]), self.walk(b.args[0])
        if not (first and second and first[1] == second[1]):
            return 1
        apart, stride = _sum(second[0], first[0], -1), first[1]
        if (gap := _constant(apart)) is not None:
            near = range(1, _FARTHEST)
            return next((d for d in near if -b.size < gap + d * stride < a.size), None)
        for times in (stride, -stride) if self._trips else ():
            # The loop ends before either gets to where the other began, as in a butterfly.
            rest = _constant(_sum(apart, self._trips or {}, times))
            if rest is not None and abs(rest) + max(a.size, b.size) <= abs(stride):
                return None
        return 1


def dependences(block: Block, entries: list[Edge], addresses: Addresses) -> Iterator[Dependence]:
    ops = accesses(block)
    loop = Loop(block, entries, addresses) if block.back_edge else None
    for i, a in enumerate(ops):
        for j, b in enumerate(ops):
            if a is b or a.kind == b.kind == "load":
                continue
            if i < j and addresses.may_overlap(a, b):
                yield Dependence(a, b, 0)
            elif loop and (distance := loop.distance(a, b)):
                yield Dependence(a, b, distance)
