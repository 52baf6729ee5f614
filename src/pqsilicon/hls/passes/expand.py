"""Operations that hardware lacks, as ones that it has: memcpy and its kin, division by a
constant, and an access that is wider than its memory."""

from collections.abc import Callable

from ..builder import Builder
from ..ir import (
    ACCESSES,
    POINTER,
    TRANSFERS,
    Block,
    Edge,
    Function,
    Op,
    Program,
    const,
    jump,
    signed,
    trailing_zeros,
)
from .facts import Facts
from .memories import alignment, grain

_STRAIGHT = 4  # words that are moved without a loop
Widths = dict[str, int]
"""Bytes, by a memory's name."""


def natural_widths(program: Program, facts: Facts, wrapper: str) -> Widths:
    """The bytes of each memory's widest aligned access. The `wrapper` file's do not count."""
    widths: Widths = {}
    for op in program.ops():
        if op.memory and op.kind in ACCESSES and not op.place.file.endswith(wrapper):
            widths[op.memory.name] = max(widths.get(op.memory.name, 1), grain(op, facts))
    return widths


def _rewrite(block: Block, replace: Callable[[Builder, Op], Op | None]) -> None:
    old, block.ops = block.ops, []
    for op in old:
        if (new := replace(Builder(block.ops, op.place), op)) is None:
            block.ops.append(op)
        else:
            op.become(new)


def divisions(function: Function, facts: Facts) -> None:
    def replace(build: Builder, op: Op) -> Op | None:
        if op.kind not in ("udiv", "urem", "sdiv", "srem"):
            return None
        a, sign = op.args[0], op.kind[0] == "s"
        divisor = signed(op.args[1].value, op.width) if sign else op.args[1].value
        low, high = facts[a].view(op.width, sign)
        zero, most = const(op.width, 0), max(high, -low)
        negative = build("slt", a, 0) if low < 0 else const(1, 0)
        magnitude = build.resize(build.select(negative, build("sub", zero, a), a), 64)
        magnitude = build("and", magnitude, (1 << most.bit_length()) - 1)
        quotient = build.resize(_quotient(build, magnitude, most, abs(divisor)), op.width)
        flip = build("xor", negative, divisor < 0)
        quotient = build.select(flip, build("sub", zero, quotient), quotient)
        return quotient if "div" in op.kind else build("sub", a, build("mul", quotient, divisor))

    for block in function.blocks:
        _rewrite(block, replace)


def _quotient(build: Builder, a: Op, most: int, divisor: int) -> Op:
    """By the reciprocal, rounded up at the fewest bits that are exact for 0 to `most`."""
    shift = next(k for k in range(65) if -(1 << k) % divisor * most < 1 << k)
    factor = -(-(1 << shift) // divisor)
    if factor * most < 1 << 64:
        return build("lshr", build("mul", a, factor), shift)
    upper = build("lshr", build("mul", a, factor - (1 << 32)), 32)
    return build("lshr", build("add", upper, a), shift - 32)


def wide_accesses(function: Function, widths: Widths) -> None:
    def replace(build: Builder, op: Op) -> Op | None:
        if op.kind not in ACCESSES or not op.memory or op.size <= widths.get(op.memory.name, 8):
            return None
        step = min(widths[op.memory.name], 1 << trailing_zeros(op.size))
        parts, align, guard = [], min(op.value, step), op.args[-1]
        for at in range(0, op.size, step):
            address = build("add", op.args[0], at)
            if op.kind == "load":
                parts.append(build.load(op, address, step, align, guard))
            else:
                build.store(op, address, build.field(op.args[1], 8 * at, 8 * step), align, guard)
        return build.join(parts)

    for block in function.blocks:
        _rewrite(block, replace)


def rom_widths(program: Program, facts: Facts) -> Widths:
    """A ROM has one lane, so it is as narrow as its narrowest access."""
    widths: Widths = {}
    for op in program.ops():
        if op.memory and op.memory.content is not None:
            widths[op.memory.name] = min(widths.get(op.memory.name, 8), grain(op, facts))
    return widths


def transfers(function: Function, facts: Facts, widths: Widths | None) -> None:
    """Each gets a loop of its own. With no `widths` it moves 8 bytes at once, aligned or not."""
    for op in [op for op in function.ops() if op.kind in TRANSFERS]:
        block = next(block for block in function.blocks if op in block.ops)
        rest = function.split(block, block.ops.index(op) + 1)
        block.ops.pop()
        spans = [arg for arg in op.args[:2] if arg.kind == "span"]
        if not all(span.memory for span in spans):
            continue
        align = min(alignment(span, facts) for span in spans)
        step = min(align, 1 << facts[op.args[2]].zeros)
        build, done = Builder(block.ops, op.place), const(POINTER, 0)
        overlaps = op.kind == "move" and spans[0].may_share(spans[1])
        backwards = build("ult", spans[1].args[0], spans[0].args[0]) if overlaps else const(1, 0)
        if widths is not None:
            steps = [min(step, *(widths.get(span.memory.name, 8) for span in spans if span.memory))]
        else:
            steps = [8] if facts[op.args[2]].zeros >= 3 else [8, step]
        for size in steps:
            end = Builder(block.ops, op.place)("and", op.args[2], -size)
            block = _move(function, block, _Transfer(op, backwards, size, align), done, end)
            done = end
        block.edges = jump(rest)


class _Transfer:
    def __init__(self, op: Op, backwards: Op, size: int, align: int) -> None:
        self.place, self.size = op.place, size
        self._op, self._backwards, self._align = op, backwards, min(align, size)

    def word(self, build: Builder, at: Op) -> None:
        to, source, length = self._op.args
        mirrored = build("sub", build("add", length, -self.size), at)
        at = build.select(self._backwards, mirrored, at)
        if self._op.kind == "fill":
            data = build.join([source] * self.size)
        else:
            data = build.load(source, build("add", source.args[0], at), self.size, self._align)
        build.store(to, build("add", to.args[0], at), data, self._align)


def _move(function: Function, block: Block, transfer: _Transfer, start: Op, end: Op) -> Block:
    """Continue `block` with the bytes from `start` to `end`. Returns the block that goes on."""
    build = Builder(block.ops, transfer.place)
    if start.kind == end.kind == "const" and end.value - start.value <= _STRAIGHT * transfer.size:
        for at in range(start.value, end.value, transfer.size):
            transfer.word(build, const(POINTER, at))
        return block
    loop, after = Block([Op("param", POINTER, name="at")], loop=transfer.place), Block()
    some = build("ult", start, end)
    block.edges = [Edge(some, loop, [start]), Edge(build.negate(some), after)]
    build = Builder(loop.ops, transfer.place)
    transfer.word(build, loop.params[0])
    following = build("add", loop.params[0], transfer.size)
    more = build("ult", following, end)
    loop.edges = [Edge(more, loop, [following]), Edge(build.negate(more), after)]
    function.blocks += [loop, after]
    return after
