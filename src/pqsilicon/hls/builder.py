"""Making operations, with constants folded and identities applied as they are made."""

import operator
from collections.abc import Callable

from .ir import COMPARISONS, Op, Place, const, mask, signed

_UNSIGNED: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": lambda a, b: a << min(b, 64),
    "lshr": operator.rshift,
    "eq": operator.eq,
    "ne": operator.ne,
    "ult": operator.lt,
    "ule": operator.le,
}
_COMMUTATIVE = ("add", "mul", "and", "or", "xor", "eq", "ne")
_NEGATED = {"eq": "ne", "ne": "eq", "ult": "ule", "ule": "ult", "slt": "sle", "sle": "slt"}
_CASTS = ("zext", "sext", "trunc")


def same(a: Op, b: Op) -> bool:
    return a is b or (a.kind == b.kind == "const" and (a.width, a.value) == (b.width, b.value))


def opposite(a: Op, b: Op) -> bool:
    """Whether one condition is visibly the negation of the other."""
    if _NEGATED.get(a.kind) == b.kind:
        return all(map(same, a.args, reversed(b.args))) or (
            a.kind in _COMMUTATIVE and all(map(same, a.args, b.args))
        )
    return any(
        x.kind == "xor" and x.args[0] is y and same(x.args[1], const(1, 1))
        for x, y in ((a, b), (b, a))
    )


def fold(op: Op) -> Op | None:
    """A value that already exists and equals `op`. May also put `op` in a simpler form."""
    kind, args = op.kind, op.args
    if kind in _CASTS:
        if args[0].kind == "const":
            value = args[0].value
            return const(op.width, signed(value, args[0].width) if kind == "sext" else value)
        return args[0] if args[0].width == op.width else None
    if kind == "select":
        if args[0].kind == "const":
            return args[1] if args[0].value else args[2]
        if op.width == 1 and (same(args[2], const(1, 0)) or same(args[1], const(1, 1))):
            op.kind = "and" if same(args[2], const(1, 0)) else "or"
            op.args = [args[0], args[1 if op.kind == "and" else 2]]
            return fold(op)
        return args[1] if same(args[1], args[2]) else None
    if kind not in _UNSIGNED and kind not in ("ashr", "slt", "sle"):
        return None
    if args[0].kind == "const" and kind in _COMMUTATIVE:
        args.reverse()
    a, b = args
    if b.kind != "const":
        return _of_conditions(kind, a, b) if op.width == 1 and kind in ("and", "or") else None
    if a.kind == "const":
        return const(op.width, _evaluate(kind, a.value, b.value, a.width))
    if kind == "add" and a.kind == "add" and a.args[1].kind == "const":
        a, b = op.args = [a.args[0], const(op.width, a.args[1].value + b.value)]
        op.disjoint = False
    if b.value == 0 and kind not in COMPARISONS:
        return b if kind in ("mul", "and") else a
    if (kind, b.value) in (("mul", 1), ("and", mask(op.width))):
        return a
    return b if (kind, b.value) == ("or", mask(op.width)) else None


def _evaluate(kind: str, a: int, b: int, width: int) -> int:
    if kind == "ashr":
        return signed(a, width) >> b
    if kind in ("slt", "sle"):
        return _UNSIGNED[f"u{kind[1:]}"](signed(a, width), signed(b, width))
    return _UNSIGNED[kind](a, b)


def _of_conditions(kind: str, a: Op, b: Op) -> Op | None:
    if a is b:
        return a
    if opposite(a, b):
        return const(1, kind == "or")
    both = kind == "or" and a.kind == b.kind == "and"
    if both and a.args[0] is b.args[0] and opposite(a.args[1], b.args[1]):
        return a.args[0]
    return None


class Builder:
    """Appends to a list of operations. A number in place of an argument is a constant."""

    def __init__(self, ops: list[Op], place: Place) -> None:
        self.ops, self.place = ops, place

    def emit(self, op: Op) -> Op:
        if (known := fold(op)) is not None:
            return known
        op.place = self.place
        self.ops.append(op)
        return op

    def __call__(self, kind: str, a: Op, b: Op | int) -> Op:
        second = const(a.width, b) if isinstance(b, int) else b
        return self.emit(Op(kind, 1 if kind in COMPARISONS else a.width, [a, second]))

    def select(self, condition: Op, a: Op, b: Op) -> Op:
        return self.emit(Op("select", a.width, [condition, a, b]))

    def resize(self, a: Op, width: int, sign: bool = False) -> Op:
        return self.emit(Op("trunc" if width < a.width else "sext" if sign else "zext", width, [a]))

    def negate(self, condition: Op) -> Op:
        if condition.kind in _NEGATED:
            return self(_NEGATED[condition.kind], *reversed(condition.args))
        return self("xor", condition, 1)

    def field(self, a: Op, low: int, width: int) -> Op:
        return self.resize(self("lshr", a, low), width)

    def join(self, parts: list[Op]) -> Op:
        """The parts side by side, the first in the low bits."""
        width, low = sum(part.width for part in parts), 0
        whole = const(width, 0)
        for part in parts:
            whole = self("or", whole, self("shl", self.resize(part, width), low))
            low += part.width
        return whole

    def load(self, like: Op, address: Op, size: int, align: int, guard: Op | None = None) -> Op:
        """A load from the memory that `like` reaches."""
        args = [address, guard or const(1, 1)]
        return self._access(like, Op("load", 8 * size, args, align))

    def store(self, like: Op, address: Op, data: Op, align: int, guard: Op | None = None) -> Op:
        args = [address, data, guard or const(1, 1)]
        return self._access(like, Op("store", 0, args, align))

    def _access(self, like: Op, op: Op) -> Op:
        op.arrays, op.contexts, op.memory = like.arrays, like.contexts, like.memory
        return self.emit(op)

    def call(self, callee: str, width: int, *args: Op) -> Op:
        return self.emit(Op("call", width, list(args), callee=callee))
