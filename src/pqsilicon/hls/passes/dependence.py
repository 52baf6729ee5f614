"""Which accesses of a block can touch the same bytes, in one iteration or in different ones.

An address is a sum of multiples of values, modulo 2 to the 32. Two addresses are compared by their
difference.
"""

from collections.abc import Iterator

from ..ir import ACCESSES, POINTER, Block, Dependence, Edge, Op, mask, signed, trailing_zeros
from .facts import Facts

Form = dict[Op | None, int]
"""Each value's multiple, and under None the constant."""

_SMALL = 1 << 30  # no difference of two such numbers wraps


def added(a: Form, b: Form, times: int = 1) -> Form:
    """`a` and so many `times` `b`."""
    terms = {key: signed(a.get(key, 0) + times * b.get(key, 0), POINTER) for key in a | b}
    return {key: multiple for key, multiple in terms.items() if multiple}


def constant(form: Form) -> int | None:
    return form.get(None, 0) if form.keys() <= {None} else None


def accesses(block: Block) -> list[Op]:
    return [op for op in block.ops if op.kind in ACCESSES]


def _kept_apart(a: Op, b: Op, across: bool) -> bool:
    """By what was found before their loop was changed: in one iteration of it, or `across` them."""
    return bool(a.origins and b.origins) and all(
        (other, across or copy != other_copy) in origin.apart
        for origin, copy in a.origins
        for other, other_copy in b.origins
    )


class Addresses:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self._forms: dict[Op, Form] = {}

    def form(self, op: Op, depth: int = 200) -> Form:
        if op not in self._forms:
            self._forms[op] = self._expand(op, depth - 1) if depth else {op: 1}
        return self._forms[op]

    def _expand(self, op: Op, depth: int) -> Form:
        if op.kind == "const":
            return added({}, {None: op.value})
        if op.width >= POINTER and op.args and op.args[0].width >= POINTER:
            if op.kind in ("zext", "sext", "trunc"):
                return self.form(op.args[0], depth)
            if op.kind in ("add", "sub"):
                a, b = (self.form(arg, depth) for arg in op.args)
                return added(a, b, 1 if op.kind == "add" else -1)
            if op.kind in ("mul", "shl") and op.args[1].kind == "const":
                times = op.args[1].value if op.kind == "mul" else 1 << min(op.args[1].value, 32)
                return added({}, self.form(op.args[0], depth), times)
        return {op: 1}

    def gap(self, a: Op, b: Op) -> int | None:
        """How many bytes after access `a` access `b` starts, if that is a constant."""
        return constant(added(self.form(b.args[0]), self.form(a.args[0]), -1))

    def ends(self, form: Form) -> tuple[int, int]:
        """Its least and greatest value, before they are taken modulo 2 to the 32."""
        low = high = 0
        for value, times in form.items():
            ends = self.facts[value].view(value.width) if value else (1, 1)
            low += min(end * times for end in ends)
            high += max(end * times for end in ends)
        return low, high

    def at_least(self, form: Form, least: int) -> bool:
        low, high = self.ends(form)
        return least <= low and high < _SMALL

    def may_overlap(self, a: Op, b: Op) -> bool:
        """In one run of their block."""
        if not a.may_share(b) or _kept_apart(a, b, across=False):
            return False
        low, high = self.ends(added(self.form(b.args[0]), self.form(a.args[0]), -1))
        first = low + b.size - 1 & mask(POINTER)  # the two overlap from 0 to their sizes less 2
        return first <= a.size + b.size - 2 or first + high - low > mask(POINTER)


class Loop:
    """Blocks that run one after the other, of which the last leads back to the first."""

    def __init__(self, blocks: list[Block], entries: list[Edge], addresses: Addresses) -> None:
        self._block, self.addresses = blocks[0], addresses
        self.inside = {op for block in blocks for op in (*block.params, *block.ops)}
        self.back = next(edge for edge in blocks[-1].edges if edge.target is blocks[0])
        self._steps: dict[Op, tuple[Form, int]] = {}
        others = [edge for edge in entries if edge is not self.back]
        self.carried = dict(zip(self._block.params, self.back.args, strict=True))
        """Each parameter's value in the next iteration."""
        for index, (param, following) in enumerate(self.carried.items()):
            itself: Form = {param: 1}
            if (step := constant(added(addresses.form(following), itself, -1))) is not None:
                start = addresses.form(others[0].args[index]) if len(others) == 1 else itself
                # After a round of an outer loop, a value of this block is another one.
                self._steps[param] = itself if self.inside & start.keys() else start, step
        self._span, self._speed = self._measure(self.back.condition) or (Form(), 0)

    def walk(self, value: Op) -> tuple[Form, int] | None:
        """The value in the first iteration and its step, if it moves evenly."""
        first, stride = Form(), 0
        for key, times in self.addresses.form(value).items():
            if key in self._steps:
                start, step = self._steps[key]
                first, stride = added(first, start, times), stride + step * times
            elif key in self.inside:
                return None
            else:
                first = added(first, {key: times})
        return first, signed(stride, POINTER)

    def _measure(self, test: Op) -> tuple[Form, int] | None:
        """A span and a speed: the loop runs until its counter has covered the span."""
        if test.kind not in ("ult", "slt", "ule", "sle", "ne") or test.args[0].width < POINTER:
            return None
        low, high = map(self.walk, test.args)
        if not (low and high):
            return None
        gap, speed = added(high[0], low[0], -1), low[1] - high[1]
        if test.kind == "ne" and speed < 0:
            gap, speed = added({}, gap, -1), -speed
        return (added(gap, {None: speed + test.kind.endswith("le")}), speed) if speed > 0 else None

    def _covers_its_span(self) -> bool:
        """It may not, if its first iteration already lies beyond the bound, or if numbers wrap."""
        test = self.back.condition
        if not self._speed or test.kind == "ne":
            return bool(self._speed)
        views = (self.addresses.facts[x].view(x.width, test.kind[0] == "s") for x in test.args)
        small = all(abs(end) < _SMALL for view in views for end in view)
        return small and self.addresses.at_least(self._span, 1)

    @property
    def trips(self) -> Form | None:
        """How many iterations it runs."""
        if not self._covers_its_span():
            return None
        if self._speed == 1:
            return self._span
        span = constant(self._span)
        if span is None or span <= 0 or (span % self._speed and self.back.condition.kind == "ne"):
            return None
        return {None: -(-span // self._speed)}

    @property
    def fixed_trips(self) -> int | None:
        count = constant(trips) if (trips := self.trips) else None
        return count if count and count > 0 else None

    def runs_a_multiple_of(self, number: int) -> bool:
        if trips := self.fixed_trips:
            return trips % number == 0
        whole = number * self._speed
        if not self._covers_its_span() or whole.bit_count() != 1:
            return False
        return all(
            trailing_zeros(times) + (self.addresses.facts[value].zeros if value else 0)
            >= trailing_zeros(whole)
            for value, times in self._span.items()
        )

    def distance(self, a: Op, b: Op) -> int | None:
        """The fewest iterations after which `b` can touch what `a` did, if it ever can."""
        own = all(origin.block is self._block for origin, _ in a.origins)
        if not a.may_share(b) or (own and _kept_apart(a, b, across=True)):
            return None
        first, second = self.walk(a.args[0]), self.walk(b.args[0])
        if not (first and second and first[1] == second[1]):
            return 1
        apart, stride = added(second[0], first[0], -1), first[1]
        if (gap := constant(apart)) is not None:
            ahead = -b.size - gap if stride > 0 else gap - a.size
            soonest = max(1, ahead // abs(stride) + 1) if stride else 1
            return soonest if -b.size < gap + soonest * stride < a.size else None
        for times in (stride, -stride) if self._speed == 1 else ():
            # The loop ends before either gets to where the other began, as in a butterfly.
            rest = constant(added(apart, self._span, times))
            if rest is not None and abs(rest) + max(a.size, b.size) <= abs(stride):
                return None
        return 1


def dependences(block: Block, entries: list[Edge], addresses: Addresses) -> Iterator[Dependence]:
    ops = accesses(block)
    loop = Loop([block], entries, addresses) if block.back_edge else None
    for i, a in enumerate(ops):
        for j, b in enumerate(ops):
            if a is b or a.kind == b.kind == "load":
                continue
            if i < j and addresses.may_overlap(a, b):
                yield Dependence(a, b, 0)
            elif loop and (distance := loop.distance(a, b)):
                yield Dependence(a, b, distance)
