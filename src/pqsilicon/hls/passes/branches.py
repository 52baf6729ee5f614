"""Fewer and longer blocks: branches become selections and guarded accesses."""

from collections.abc import Container

from ..builder import Builder
from ..ir import ACCESSES, Block, Edge, Function, Op, Place, const
from .simplify import simplify

_CHEAP = 16  # operations that are worth doing in vain to save a state


def flatten(function: Function, loops: Container[Place] | None = None) -> None:
    """Each of `loops` becomes one block if it can. With none, cheap arithmetic moves up."""
    while True:
        together: dict[Block, Block] = {}
        for header in function.blocks:
            body = function.loop_body(header) if loops and header.loop in loops else []
            inner = any(block.loop for block in body[1:])
            if not inner and not any(op.kind == "call" for block in body for op in block.ops):
                together |= dict.fromkeys(body, header)
        changed, touched = False, set[Block]()
        for block, entries in function.entries().items():
            sources = {source for source, _ in entries}
            if len(sources) != 1 or touched & {block, *sources}:
                continue
            source = sources.pop()
            forced = block in together and together[block] is together.get(source)
            if forced or (loops is None and _is_cheap(block)):
                _absorb(source, block, function.place)
                touched |= {source, block}
                changed = True
        for block in function.blocks:
            _merge_edges(block, function.place)
        simplify(function)
        if not changed:
            return


def _is_cheap(block: Block) -> bool:
    costly = (*ACCESSES, "call")
    return len(block.ops) <= _CHEAP and not any(
        op.kind in costly or (op.kind == "mul" and op.args[1].kind != "const") for op in block.ops
    )


def _merge_edges(block: Block, place: Place) -> None:
    """Edges to one block become one edge, which selects its arguments."""
    build, merged = Builder(block.ops, place), dict[Block | None, Edge]()
    for edge in block.edges:
        if (first := merged.setdefault(edge.target, edge)) is not edge:
            pairs = zip(first.args, edge.args, strict=True)
            first.args = [build.select(first.condition, a, b) for a, b in pairs]
            first.condition = build("or", first.condition, edge.condition)
    block.edges = list(merged.values())


def _absorb(source: Block, block: Block, place: Place) -> None:
    _merge_edges(source, place)
    build = Builder(source.ops, place)
    way = next(edge for edge in source.edges if edge.target is block)
    source.edges.remove(way)
    guard = way.condition if source.edges else const(1, 1)
    for param, arg in zip(block.params, way.args, strict=True):
        param.become(arg)
    for op in block.ops:
        if op.kind in ACCESSES:
            op.args[-1] = build("and", guard, op.args[-1])
        source.ops.append(op)
    for edge in block.edges:
        source.edges.append(Edge(build("and", guard, edge.condition), edge.target, edge.args))
    block.ops, block.edges = [], []


def split_at_calls(function: Function) -> None:
    """A call ends its block, and the next one waits for the result."""
    for call in [op for op in function.ops() if op.kind == "call"]:
        block = next(block for block in function.blocks if call in block.ops)
        rest = function.split(block, block.ops.index(call) + 1)
        rest.waits = call.callee
        block.ops[-1] = Op("call", 0, call.args, place=call.place, callee=call.callee)
        if call.width:
            rest.ops.insert(0, Op("result", call.width, callee=call.callee, name=call.name))
            call.become(rest.ops[0])
