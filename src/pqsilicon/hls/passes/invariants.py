"""A word that every iteration of a loop reads or writes stays in a register while the loop runs."""

from ..builder import same
from ..ir import Block, Edge, Function, Op, const, jump
from .dependence import accesses


def promote(function: Function, block: Block) -> bool:
    """Of a loop of one block. Returns whether anything changed."""
    inside, words = {*block.params, *block.ops}, dict[object, list[Op]]()
    for op in accesses(block):
        if (address := op.args[0]) not in inside and same(op.args[-1], const(1, 1)):
            key = address.value if address.kind == "const" else address
            words.setdefault((key, op.size), []).append(op)
    changed = False
    for word in words.values():
        others = [op for op in accesses(block) if op not in word]
        if not any(a.may_share(b) and "store" in (a.kind, b.kind) for a in word for b in others):
            _promote(function, block, word)
            changed = True
    return changed


def _promote(function: Function, block: Block, word: list[Op]) -> None:
    back, stores = block.back_edge, [op for op in word if op.kind == "store"]
    assert back
    block.ops = [op for op in block.ops if op not in word]
    value = word[0]
    if word[0].kind == "load":
        before = _before(function, block)
        before.ops.append(value := word[0].copy(*word[0].args))
        if stores:
            before.edges[0].args.append(value)
            block.params.append(value := Op("param", value.width, name=value.name))
            back.args.append(stores[-1].args[1])
    for op in word:
        if op.kind == "load":
            op.become(value)
        else:
            value = op.args[1]
    for edge in block.edges if stores else ():
        if edge is not back:
            _after(function, edge).ops.insert(0, stores[-1].copy(*stores[-1].args))


def _before(function: Function, block: Block) -> Block:
    """A block that leads only to the loop, and is the only way into it."""
    ways = [(source, edge) for source, edge in function.entries()[block] if source is not block]
    if len(ways) == 1 and len(ways[0][0].edges) == 1:
        return ways[0][0]
    before = Block([param.copy() for param in block.params])
    before.edges = jump(block, *before.params)
    for _, edge in ways:
        edge.target = before
    function.blocks.insert(function.blocks.index(block), before)
    return before


def _after(function: Function, edge: Edge) -> Block:
    """A block that only this edge leads to."""
    after = Block(edges=jump(edge.target, *edge.args))
    edge.target, edge.args = after, []
    function.blocks.append(after)
    return after
