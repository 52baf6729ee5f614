"""Tidying a function: constants, repeated and unused operations, and needless blocks."""

from collections import Counter

from ..builder import fold, same
from ..ir import EFFECTS, Block, Function, Op, const

_UNIQUE = (*EFFECTS, "load", "span", "result")


def resolve(op: Op) -> Op:
    while op.kind == "alias":
        op = op.args[0]
    return op


def simplify(function: Function) -> None:
    while True:
        function.sort()
        for block in function.blocks:
            _fold_block(block)
        function.sort()
        if not (_drop_params(function) or _join_blocks(function) or _skip_empty(function)):
            break
    remove_unused(function)


def _fold_block(block: Block) -> None:
    kept, seen = [], dict[object, Op]()
    for op in block.ops:
        if op.kind in ("alias", "const"):
            continue
        op.args = [resolve(arg) for arg in op.args]
        known = fold(op)
        if known is None and op.kind not in _UNIQUE:
            args = [(arg.width, arg.value) if arg.kind == "const" else arg for arg in op.args]
            known = seen.setdefault((op.kind, op.width, op.disjoint, *args), op)
        if known is None or known is op:
            kept.append(op)
        else:
            op.become(known)
    block.ops = kept
    for edge in block.edges:
        edge.condition, edge.args = resolve(edge.condition), [resolve(arg) for arg in edge.args]
    possible = [edge for edge in block.edges if not same(edge.condition, const(1, 0))]
    certain = [edge for edge in possible if edge.condition.kind == "const"]
    block.edges = certain[:1] or possible or block.edges[:1]
    if len(block.edges) == 1:
        block.edges[0].condition = const(1, 1)


def _drop_params(function: Function) -> bool:
    """Those that get the same value along every edge."""
    changed = False
    for block, entries in function.entries().items():
        for index in reversed(range(len(block.params) if entries else 0)):
            param = block.params[index]
            values = [resolve(edge.args[index]) for _, edge in entries]
            values = [value for value in values if value is not param]
            if all(same(value, values[0]) for value in values):
                block.params.pop(index).become(values[0])
                for _, edge in entries:
                    del edge.args[index]
                changed = True
    return changed


def _join_blocks(function: Function) -> bool:
    entries, changed = function.entries(), False
    for block in function.blocks:
        while len(block.edges) == 1 and (target := block.edges[0].target):
            if len(entries[target]) > 1 or target.waits or target is block:
                break
            block.ops, block.edges, target.edges = block.ops + target.ops, target.edges, []
            changed = True
    return changed


def _skip_empty(function: Function) -> bool:
    uses = Counter(op for block in function.blocks for op in block.uses())
    for block, entries in function.entries().items():
        if block.ops or len(block.edges) > 1 or block.waits or block.loop or not entries:
            continue
        onward = block.edges[0]
        if onward.target is block or any(uses[p] > onward.args.count(p) for p in block.params):
            continue
        for _, edge in entries:
            given = dict(zip(block.params, edge.args, strict=True))
            edge.target, edge.args = onward.target, [given.get(arg, arg) for arg in onward.args]
        return True
    return False


def remove_unused(function: Function) -> None:
    entries = function.entries()
    feeds = {
        param: [edge.args[index] for _, edge in entries[block]]
        for block in function.blocks
        for index, param in enumerate(block.params)
    }
    stack = [op for op in function.ops() if op.kind in EFFECTS] + function.params
    for block in function.blocks:
        for edge in block.edges:
            stack += [edge.condition, *([] if edge.target else edge.args)]
    live = set()
    while stack:
        if (op := stack.pop()) not in live:
            live.add(op)
            stack += feeds.get(op, op.args)
    for block in function.blocks:
        block.ops = [op for op in block.ops if op in live]
        for _, edge in entries[block]:
            edge.args = [a for a, p in zip(edge.args, block.params, strict=True) if p in live]
        block.params = [param for param in block.params if param in live]
