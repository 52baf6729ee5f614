"""A loop of one block inside another loop: jamming the two, or collapsing them into one."""

from dataclasses import dataclass

from ..builder import Builder
from ..ir import ACCESSES, Block, Edge, Function, Op, const
from .copying import Copies, cone
from .dependence import Addresses, Form, Loop, accesses, added


@dataclass(frozen=True)
class Nest:
    """The outer loop is `head`, the inner loop `body`, and `tail`."""

    head: Block
    body: Block
    tail: Block

    @property
    def blocks(self) -> list[Block]:
        return [self.head, self.body, self.tail]

    def outer(self, function: Function, addresses: Addresses) -> Loop:
        return Loop(self.blocks, [edge for _, edge in function.entries()[self.head]], addresses)

    def stays_unwritten(self, block: Block) -> bool:
        """Whether the block only reads, and only arrays that the nest does not write."""
        stores = [op for each in self.blocks for op in each.ops if op.kind == "store"]
        return not any(
            op.kind == "store" or any(map(op.may_share, stores)) for op in accesses(block)
        )


def around(function: Function, body: Block) -> Nest | None:
    entries = function.entries()
    heads = [source for source, _ in entries[body] if source is not body]
    tails = [edge.target for edge in body.edges if edge.target is not body]
    if len(heads) != 1 or len(tails) != 1 or not tails[0]:
        return None
    nest = Nest(heads[0], body, tails[0])
    ways = len(nest.head.edges), len(entries[nest.tail]), nest.tail.successors.count(nest.head)
    calls = any(op.kind == "call" for block in nest.blocks for op in block.ops)
    whole = ways == (1, 1, 1) and nest.head.loop and function.loop_body(nest.head) == nest.blocks
    return nest if whole and not calls else None


def apart_in_rounds(inner: Loop, outer: Loop, a: Op, b: Op) -> bool:
    """Whether two accesses of the inner loop never meet in different iterations of the outer one.
    They don't if each of those moves both further than they reach together."""
    addresses, trips = inner.addresses, inner.trips
    steps = {
        param: added(addresses.form(following), {param: 1}, -1)
        for param, following in outer.carried.items()
    }
    reaches = []
    for op in (a, b):
        if not (trips and (walk := inner.walk(op.args[0]))):
            return False
        first, stride = walk
        last, move = added(first, added(trips, {None: -1}), stride), Form()
        for value, times in first.items():
            if value in outer.inside:
                move = added(move, steps.get(value, {value: 1}), times)
        low, high = (first, last) if stride > 0 else (last, first)
        reaches.append((low, added(high, {None: op.size}), move))
    (a_low, a_high, move), (b_low, b_high, other) = reaches
    lengths = [added(a_high, b_low, -1), added(b_high, a_low, -1)]
    if move != other or any(outer.inside & form.keys() for form in (move, *lengths)):
        return False
    return any(
        addresses.at_least(way, 0)
        and all(addresses.at_least(added(way, n, -1), 0) for n in lengths)
        for way in (move, added({}, move, -1))
    )


def end_at_bound(nest: Nest, inner: Loop) -> None:
    """After the inner loop its counter is its bound, from which the outer loop's step shows."""
    test = inner.back.condition
    if not inner.trips or test.kind not in ("ult", "slt", "ne"):
        return
    counter, bound = test.args
    if bound not in inner.inside and (inner.walk(counter) or ({}, 0))[1] == 1:
        copies = Copies({counter: bound})
        users: list[Op | Edge] = [*nest.tail.ops, *nest.tail.edges]
        for user in users:
            user.args = [copies[arg] for arg in user.args]


def collapse(function: Function, nest: Nest) -> None:
    """Every iteration does the work of all three blocks, but the tail's counts only in the inner
    loop's last. So a pipeline does not run empty between two runs of the inner loop."""
    head, body, tail = nest.blocks
    back, again = (
        next(edge for edge in block.edges if edge.target is target)
        for block, target in ((body, body), (tail, head))
    )
    starts, first = head.edges[0].args, Op("param", 1, name="first")
    ops, params = list(head.ops), list(body.params)
    build = Builder(ops, body.loop or function.place)
    for index, (param, start) in enumerate(zip(body.params, starts, strict=True)):
        if start in head.ops:
            params[index] = param.copy()
            param.become(build.select(first, start, params[index]))

    def entering(args: list[Op]) -> list[Op]:
        given = Copies(zip(head.params, args, strict=True))
        inner = [const(op.width, 0) if op in head.ops else given[op] for op in starts]
        return [*args, *inner, const(1, 1)]

    ops += body.ops
    more = back.condition
    done = next(edge.condition for edge in body.edges if edge is not back)
    for op in tail.ops:
        if op.kind in ACCESSES:
            op.args[-1] = build("and", done, op.args[-1])
        ops.append(op)
    pairs = zip([*head.params, *back.args, const(1, 0)], entering(again.args), strict=True)
    following = [build.select(more, staying, moving) for staying, moving in pairs]
    edges = [Edge(build("or", more, again.condition), body, following)]
    edges += [
        Edge(build("and", done, edge.condition), edge.target, edge.args)
        for edge in tail.edges
        if edge is not again
    ]
    for source, edge in function.entries()[head]:
        if source is not tail:
            edge.target, edge.args = body, entering(edge.args)
    body.params, body.ops, body.edges = [*head.params, *params, first], ops, edges


def jam(nest: Nest, inner: Loop, outer: Loop, factor: int) -> bool:
    """Run `factor` iterations of the outer loop side by side in one inner loop, if their order
    cannot matter. What they have in common, such as a load, is done once."""
    head, body, tail = nest.blocks
    outer_next, inner_next = outer.carried, inner.carried
    starts = dict(zip(body.params, head.edges[0].args, strict=True))
    stepping = cone(outer.back.args, outer.inside, outer_next)
    varying, size = set(head.params), -1
    while size != len(varying):
        size = len(varying)
        varying |= {param for param in starts if varying & {starts[param], inner_next[param]}}
        for op in (*head.ops, *body.ops):
            varying |= {op} if varying.intersection(op.args) else set()
    if (
        not (outer.runs_a_multiple_of(factor) and len(tail.edges) == 2)
        or not (nest.stays_unwritten(head) and nest.stays_unwritten(body))
        or inner.back.condition in varying
        or stepping & inner.inside
        or any(op.kind == "load" for op in stepping)
    ):
        return False

    old = {block: block.ops for block in nest.blocks}
    values = [op for block in nest.blocks for op in (*block.params, *block.ops) if op.width]
    head.params, body.params = [param.copy() for param in outer_next], []
    head.ops, body.ops, tail.ops, head.edges[0].args, inner.back.args = [], [], [], [], []
    copies = [Copies(zip(outer_next, head.params, strict=True))]
    for number in range(factor):
        if number:
            copies.append(Copies({op: new for op, new in copies[0].items() if op not in varying}))
            copies[-1] |= {param: copies[-2][arg] for param, arg in outer_next.items()}
        copy = copies[-1]
        mine = [param for param in starts if not number or param in varying]
        copy |= {param: param.copy() for param in mine}
        for block in nest.blocks:
            for op in old[block]:
                if not number or op in varying or block is tail:
                    copy.add(op, (head if op in stepping else block).ops)
        body.params += [copy[param] for param in mine]
        head.edges[0].args += [copy[starts[param]] for param in mine]
        inner.back.args += [copy[inner_next[param]] for param in mine]
    for op in values:
        inner.addresses.facts.setdefault(copies[-1][op], inner.addresses.facts[op])
        op.become(copies[-1][op])
    return True
