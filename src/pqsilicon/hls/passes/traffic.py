"""Fewer accesses in a block: known values are reused, and neighbours share a wide word."""

from functools import reduce
from operator import or_

from ..builder import Builder, same
from ..ir import ACCESSES, Block, Op, const
from .dependence import Addresses, accesses

_WORD = 8


def _covers(a: Op, b: Op) -> bool:
    """Whether `a` happens whenever `b` does."""
    guard, implied = a.args[-1], b.args[-1]
    while implied.kind == "and" and not same(guard, implied):
        implied = implied.args[0]
    return same(guard, implied) or same(guard, const(1, 1))


def reuse(block: Block, addresses: Addresses) -> None:
    """Drop loads of what was just read or written, and stores that are written over unread."""
    known: list[Op] = []
    unread: list[Op] = []
    for op in accesses(block):
        twins = [
            other
            for other in known
            if (other.memory, other.size) == (op.memory, op.size) and addresses.gap(other, op) == 0
        ]
        if op.kind == "load":
            if source := next((twin for twin in twins if _covers(twin, op)), None):
                op.become(source if source.kind == "load" else source.args[1])
                continue
            unread = [store for store in unread if not addresses.may_overlap(store, op)]
        else:
            known = [other for other in known if not addresses.may_overlap(other, op)]
            for twin in twins:
                if twin in unread and _covers(op, twin):
                    unread.remove(twin)
                    twin.become(const(0, 0))
            unread.append(op)
        known.append(op)


def merge(block: Block, addresses: Addresses) -> None:
    """Loads move up to the first of their word, and stores down to the last."""
    for kind in ACCESSES:
        for group in _neighbours(block, kind, addresses):
            while group:
                word = _first_word(block, group, addresses)
                group = group[len(word) :]
                if len(word) > 1:
                    _replace(block, word, addresses)


def _neighbours(block: Block, kind: str, addresses: Addresses) -> list[list[Op]]:
    """Accesses at constant distances from each other, by rising address."""
    groups: list[list[Op]] = []
    for op in accesses(block):
        if op.kind != kind or not op.memory or op.memory.content is not None:
            continue
        for group in groups:
            first = group[0]
            alike = first.size == op.size or same(first.args[-1], op.args[-1])
            if first.memory is op.memory and alike and addresses.gap(first, op) is not None:
                group.append(op)
                break
        else:
            groups.append([op])
    return [sorted(g, key=lambda op: addresses.gap(g[0], op) or 0) for g in groups]


def _first_word(block: Block, group: list[Op], addresses: Addresses) -> list[Op]:
    word, size = group[:1], group[0].size
    for op in group[1:]:
        if addresses.gap(word[0], op) != size or size + op.size > _WORD:
            break
        if not _can_meet(block, [*word, op], addresses):
            break
        word.append(op)
        size += op.size
    return word


def _one_guard(word: list[Op]) -> bool:
    return all(same(op.args[-1], word[0].args[-1]) for op in word)


def _can_meet(block: Block, word: list[Op], addresses: Addresses) -> bool:
    ops = accesses(block)
    places = [ops.index(op) for op in word]
    if not _one_guard(word):
        later = block.ops[block.ops.index(ops[min(places)]) :] if word[0].kind == "load" else []
        if any(op.size != word[0].size or op.args[-1] in later for op in word):
            return False
    for op, place in zip(word, places, strict=True):
        if op.kind == "load":
            passed = [other for other in ops[min(places) : place] if other.kind == "store"]
        else:
            passed = ops[place + 1 : max(places)]
        if any(addresses.may_overlap(op, other) for other in passed):
            return False
    return True


def _replace(block: Block, word: list[Op], addresses: Addresses) -> None:
    loading, lowest = word[0].kind == "load", word[0]
    anchor = (min if loading else max)(word, key=block.ops.index)
    ops: list[Op] = []
    build = Builder(ops, anchor.place)
    address = build("add", anchor.args[0], addresses.gap(anchor, lowest) or 0)
    guard = anchor.args[-1] if _one_guard(word) else build.join([op.args[-1] for op in word])
    if loading:
        wide = build.load(anchor, address, sum(op.size for op in word), lowest.value, guard)
        parts = [build.field(wide, 8 * (addresses.gap(lowest, op) or 0), op.width) for op in word]
    else:
        data = build.join([op.args[1] for op in word])
        wide = build.store(anchor, address, data, lowest.value, guard)
        parts = [const(0, 0)] * len(word)
    wide.arrays = frozenset().union(*(op.arrays for op in word))
    wide.contexts = reduce(or_, (op.contexts for op in word))
    if all(op.origins for op in word):
        wide.origins = frozenset().union(*(op.origins for op in word))
    at = block.ops.index(anchor)
    block.ops[at:at] = ops
    for op, part in zip(word, parts, strict=True):
        op.become(part)
