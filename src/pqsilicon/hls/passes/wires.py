"""Arithmetic on lists of bits, which makes an operation only for the bits that need logic."""

from collections.abc import Sequence

from ..builder import fold
from ..ir import Bit, Op, Place, const

Bits = list[Bit]
ZERO: Bit = (None, 0)
ONE: Bit = (None, 1)

# The signed operands of one DSP block. Wider products are sums of such ones.
DSP_A, DSP_B = 25, 18
_MOST_ADDED = 32  # bits of adders that a constant factor takes in place of a shared multiplier


def bits_of(op: Op) -> Bits:
    if op.kind == "const":
        return [(None, op.value >> index & 1) for index in range(op.width)]
    return [(op, index) for index in range(op.width)]


def value_of(bits: Sequence[Bit]) -> int | None:
    if any(source for source, _ in bits):
        return None
    return sum(bit << index for index, (_, bit) in enumerate(bits))


def wire(bits: Sequence[Bit]) -> Op:
    if (value := value_of(bits)) is not None:
        return const(len(bits), value)
    sources = list(dict.fromkeys(source for source, _ in bits if source))
    if list(bits) == bits_of(sources[0]):
        return sources[0]
    return Op("wire", len(bits), sources, bits=tuple(bits))


def resized(bits: Bits, width: int, sign: bool = False) -> Bits:
    return bits[:width] + [bits[-1] if sign else ZERO] * (width - len(bits))


def _significant(bits: Bits) -> int:
    """How many bits hold the value, read as signed."""
    width = len(bits)
    while width > 1 and bits[width - 1] == bits[width - 2]:
        width -= 1
    return width


def _low_zeros(bits: Bits) -> int:
    return next((index for index, bit in enumerate(bits) if bit != ZERO), len(bits))


def _signed_digits(value: int, width: int) -> list[tuple[int, int]]:
    """The fewest signed powers of two that add up to the value, as (sign, exponent)."""
    digits = []
    for index in range(width):
        if value & 1:
            digits.append((2 - (value & 3), index))
            value -= digits[-1][0]
        value >>= 1
    return digits


class Logic:
    """Appends to one block's operations, and makes none twice."""

    def __init__(self, ops: list[Op]) -> None:
        self._ops = ops
        self._made: dict[object, Op] = {}
        self.name, self.place = "", Place()

    def make(self, kind: str, width: int, *args: Bits) -> Bits:
        key = (kind, width, *map(tuple, args))
        if key not in self._made:
            op = Op(kind, width, [wire(arg) for arg in args], place=self.place, name=self.name)
            self._ops.append(self._made.setdefault(key, op))
        return bits_of(self._made[key])

    def bitwise(self, kind: str, a: Bits, b: Bits, condition: Bits | None = None) -> Bits:
        """and, or, xor, or a selection."""
        pairs = list(zip(a, b, strict=True))
        plain = [_without_logic(kind, *pair) for pair in pairs]
        needed = [index for index, bit in enumerate(plain) if bit is None]
        low, high = (needed[0], needed[-1] + 1) if needed else (0, 0)
        while high > low + 1 and pairs[high - 1] == pairs[high - 2]:
            high -= 1
        args = [*([condition] if condition else []), a[low:high], b[low:high]]
        made = self.make(kind, high - low, *args) if needed else []
        return [bit or made[min(index, high - 1) - low] for index, bit in enumerate(plain)]

    def add(self, a: Bits, b: Bits, kind: str = "add") -> Bits:
        width = len(a)
        if kind == "add" and all(ZERO in pair for pair in zip(a, b, strict=True)):
            return self.bitwise("or", a, b)
        if kind == "add" and _low_zeros(a) > _low_zeros(b):
            a, b = b, a
        low = _low_zeros(b)
        if low == width:
            return a
        high = min(width, max(_significant(a), _significant(b), low + 1) + 1)
        if kind == "add" and a[-1] == b[-1] == ZERO and high > max(map(_significant, (a, b))):
            return resized(
                a[:low] + self.make(kind, high - 1 - low, a[low : high - 1], b[low : high - 1]),
                width,
            )
        return resized(a[:low] + self.make(kind, high - low, a[low:high], b[low:high]), width, True)

    def multiply(self, a: Bits, b: Bits) -> Bits:
        width, low = len(a), _low_zeros(a) + _low_zeros(b)
        if low >= width:
            return [ZERO] * width
        a, b = (x[_low_zeros(x) :][: width - low] for x in (a, b))
        if (factor := value_of(b)) is not None:
            digits = _signed_digits(factor, len(a))
            sizes = (min(_significant(a), len(a) - shift) for _, shift in digits[1:])
            if len(digits) <= 2 or sum(sizes) <= _MOST_ADDED:
                terms = [(sign, resized([ZERO] * shift + a, len(a))) for sign, shift in digits]
                return [ZERO] * low + self._total(terms)
        a, b = sorted((x[: _significant(x)] for x in (a, b)), key=len, reverse=True)
        terms = []
        for a_low, a_part in _limbs(a, DSP_A):
            for b_low, b_part in _limbs(b, DSP_B):
                room = width - low - a_low - b_low
                if room > 0:
                    size = min(room, len(a_part) + len(b_part))
                    part = self.make("product", size, a_part[:size], b_part[:size])
                    terms.append((1, [ZERO] * (a_low + b_low) + resized(part, room, True)))
        return [ZERO] * low + self._total(terms)

    def _total(self, terms: list[tuple[int, Bits]]) -> Bits:
        while len(terms) > 1:
            (sign, a), (other, b) = sorted(terms[:2], key=lambda term: -term[0])
            terms = [*terms[2:], (sign, self.add(a, b, "add" if sign == other else "sub"))]
        sign, total = terms[0]
        return total if sign > 0 else self.add([ZERO] * len(total), total, "sub")

    def compare(self, kind: str, a: Bits, b: Bits) -> Bits:
        width = max(_significant(a), _significant(b))
        a, b = a[:width], b[:width]
        while len(a) > 1 and a[-1] == b[-1]:
            a, b, kind = a[:-1], b[:-1], kind.replace("sl", "ul")
        if kind in ("eq", "ne") and {(ZERO, ONE), (ONE, ZERO)} & set(zip(a, b, strict=True)):
            return [ONE if kind == "ne" else ZERO]
        # Low bits may be unable to decide, as those of `a < b` where b has a 0.
        idle = {"lt": (ONE, ZERO), "le": (ZERO, ONE)}.get(kind[1:])
        while len(a) > 1 and (a[0] == b[0] or (idle and (a[0] == idle[0] or b[0] == idle[1]))):
            a, b = a[1:], b[1:]
        if len(a) == 1 and not (a[0][0] and b[0][0]):
            bit = a[0] if a[0][0] else b[0]
            tests = (
                fold(Op(kind, 1, [const(1, value if x[0] else x[1]) for x in (a[0], b[0])]))
                for value in (0, 1)
            )
            if_clear, if_set = (test.value if test else 0 for test in tests)
            if if_clear == if_set:
                return [(None, if_set)]
            return self.bitwise("xor", [bit], [(None, if_clear)])
        return self.make(kind, 1, a, b)

    def shift(self, kind: str, a: Bits, amount: Bits) -> Bits:
        """`a` has all the bits that can reach the result."""
        width, sign = len(a), kind == "ashr"
        if (by := value_of(amount)) is not None:
            moved = [ZERO] * by + a if kind == "shl" else a[by:] or [a[-1] if sign else ZERO]
            return resized(moved, width, sign)
        if sign or (kind == "lshr" and a[-1] == ZERO):
            a = a[: _significant(a)]
        return resized(self.make(kind, len(a), a, amount), width, sign)


def _limbs(bits: Bits, width: int) -> list[tuple[int, Bits]]:
    """A signed number as signed parts of at most `width` bits, each with its weight."""
    limbs, low = [], 0
    while len(bits) - low > width:
        limbs.append((low, [*bits[low : low + width - 1], ZERO]))
        low += width - 1
    return [*limbs, (low, bits[low:])]


def _without_logic(kind: str, a: Bit, b: Bit) -> Bit | None:
    if a == b:
        return ZERO if kind == "xor" else a
    if kind == "select":
        return None
    for x, y in ((a, b), (b, a)):
        if x == ZERO:
            return ZERO if kind == "and" else y
        if x == ONE and kind != "xor":
            return y if kind == "and" else ONE
    return None
