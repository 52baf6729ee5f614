"""Giving each inner loop the form that its directive asks for."""

from ..builder import same
from ..directives import Directive, Directives
from ..ir import Block, Function, Op, Origin, Place, Program, const
from . import branches, facts, invariants, nests
from .dependence import Addresses, Loop, accesses
from .simplify import simplify
from .unrolling import unroll


def inner_loops(function: Function) -> dict[Block, list[Block]]:
    """Those with no loop and no call inside, each with its blocks."""
    bodies = {header: function.loop_body(header) for header in function.blocks if header.loop}
    return {
        header: body
        for header, body in bodies.items()
        if body
        and not any(block.loop for block in body[1:])
        and not any(op.kind == "call" for block in body for op in block.ops)
    }


def single(function: Function, block: Block, addresses: Addresses) -> Loop:
    return Loop([block], [edge for _, edge in function.entries()[block]], addresses)


def note_ranges(program: Program) -> None:
    """Parameters keep their ranges, which guards and selections would hide from the analysis."""
    finite, addresses = set(), Addresses(facts.Facts())
    for function in program.functions.values():
        for block in function.blocks:
            if block.back_edge:
                loop = single(function, block, addresses)
                walks = (loop.walk(op.args[0]) for op in accesses(block) if _is_certain(op))
                if any(walk and walk[1] for walk in walks):  # or it would leave its array
                    finite.add(block)
    known = facts.analyse(program, finite)
    for function in program.functions.values():
        for block in function.blocks:
            for param in block.params:
                param.known = known[param]


def _is_certain(access: Op) -> bool:
    return same(access.args[-1], const(1, 1))


def restructure(program: Program, chosen: Directives) -> Directives:
    """Returns what was done: a loop may allow no jam, or no collapse."""
    done: dict[Place, Directive] = {}
    asked = [f for f in program.functions.values() if any(b.loop in chosen for b in f.blocks)]
    for function in asked:
        branches.flatten(function, chosen)
    known = facts.analyse(program) if asked else facts.Facts()
    for function in asked:
        handled: set[Block] = set()
        while block := _next_loop(function, chosen, handled):
            assert block.loop
            own = _apply(function, block, chosen[block.loop], known)
            done[block.loop] = max(own, done.get(block.loop, own))
            handled.add(block)
            if not (block in function.blocks and block.back_edge):  # so its outer loop is inner
                branches.flatten(function, chosen)
    return {place: done.get(place, Directive(d.unroll, d.pipeline)) for place, d in chosen.items()}


def _next_loop(function: Function, chosen: Directives, handled: set[Block]) -> Block | None:
    for block in function.blocks:
        wanted = block.loop in chosen and block.back_edge and block not in handled
        calls = wanted and any(op.kind == "call" for op in block.ops)
        if wanted and not calls and function.loop_body(block) == [block]:
            return block
    return None


def _apply(function: Function, block: Block, asked: Directive, known: facts.Facts) -> Directive:
    block.pipelined = asked.pipeline
    if invariants.promote(function, block):
        simplify(function)
    nest = nests.around(function, block) if asked.jam > 1 or asked.collapse else None
    jam = 1
    if nest:
        nests.end_at_bound(nest, single(function, block, Addresses(known)))
    if nest and asked.jam > 1:
        addresses = Addresses(known)
        loop, outer = single(function, block, addresses), nest.outer(function, addresses)
        if nests.jam(nest, loop, outer, asked.jam):
            jam = asked.jam
            simplify(function)
            nest = nests.around(function, block)
    nest = nest if nest and asked.collapse and nest.stays_unwritten(nest.head) else None
    if asked.unroll > 1 or nest:
        loop = single(function, block, Addresses(known))
        unroll(function, block, loop, asked.unroll, _origins(function, block, loop, nest))
        if nest:
            nests.collapse(function, nest)
        simplify(function)
    return Directive(asked.unroll, asked.pipeline, jam, nest is not None)


def _origins(
    function: Function, block: Block, loop: Loop, collapsing: nests.Nest | None
) -> dict[Op, Origin]:
    """Which accesses cannot meet, while their addresses still show it."""
    origins = {op: Origin(block) for op in accesses(block)}
    outer = collapsing.outer(function, loop.addresses) if collapsing else None
    for op in origins:
        op.origins = frozenset()
    for a, origin in origins.items():
        for b, other in origins.items():
            if not loop.addresses.may_overlap(a, b):
                origin.apart.add((other, False))
            if loop.distance(a, b) or loop.distance(b, a):
                continue
            if not (outer and a.may_share(b)) or nests.apart_in_rounds(loop, outer, a, b):
                origin.apart.add((other, True))
    return origins
