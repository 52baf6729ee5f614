"""Copies of operations, of a program, and of a loop as a program of its own."""

from collections.abc import Iterable
from dataclasses import replace

from ..builder import Builder
from ..ir import ACCESSES, JOB, STOP, Block, Edge, Function, Memory, Op, Program, jump
from .facts import Facts

_ADDRESSING = ("add", "sub", "mul", "shl", "zext", "sext", "trunc")


class Copies(dict[Op, Op]):
    """Each operation's copy. One that has none stands for itself."""

    def __missing__(self, op: Op) -> Op:
        return op

    def add(self, op: Op, ops: list[Op], guard: Op | None = None) -> Op:
        """Append a copy of `op`. If it is an access, it happens only under `guard`."""
        build, args = Builder(ops, op.place), [self[arg] for arg in op.args]
        if guard and op.kind in ACCESSES:
            args[-1] = build("and", guard, args[-1])
        self[op] = build.emit(op.copy(*args))
        return self[op]


def cone(values: Iterable[Op], within: set[Op], carried: dict[Op, Op]) -> set[Op]:
    """Those of `within` on which the values depend. A parameter depends on what is `carried`."""
    found, stack = set[Op](), list(values)
    while stack:
        if (op := stack.pop()) in within and op not in found:
            found.add(op)
            stack += [carried[op]] if op in carried else op.args
    return found


def _blocks(
    blocks: list[Block], copies: Copies, memories: dict[Memory, Memory]
) -> dict[Block, Block]:
    """Of sorted blocks. Edges that leave them keep their targets."""
    made = {block: Block(loop=block.loop) for block in blocks}
    for block, new in made.items():
        for op in (*block.params, *block.ops):
            copies[op] = op.copy(*(copies[arg] for arg in op.args))
            if op.memory:
                copies[op].memory = memories[op.memory]
        new.params, new.ops = ([copies[op] for op in ops] for ops in (block.params, block.ops))
        for edge in block.edges:
            target = made.get(edge.target, edge.target) if edge.target else None
            new.edges.append(Edge(copies[edge.condition], target, [copies[a] for a in edge.args]))
    return made


def whole(program: Program) -> tuple[Program, dict[Block, Block]]:
    """A copy of a lowered program, and each block's copy."""
    memories = {memory: replace(memory) for memory in program.memories}
    functions, blocks = {}, dict[Block, Block]()
    for name, function in program.functions.items():
        made = _blocks(function.blocks, Copies(), memories)
        functions[name] = replace(function, blocks=list(made.values()))
        blocks |= made
    return replace(program, functions=functions, memories=list(memories.values())), blocks


def alone(function: Function, body: list[Block], facts: Facts) -> Program:
    """A loop as a program that can be scheduled, but not run. What it reads from outside comes as
    parameters, and what it leaves behind goes to a call."""
    inside = {op: None for block in body for op in (*block.params, *block.ops)}
    entry, copies = Block(), Copies()

    def bring(op: Op, depth: int = 8) -> Op:
        if op.kind != "const" and op not in inside and op not in copies:
            if depth and op.kind in _ADDRESSING and not inside.keys() & op.args:
                entry.ops.append(new := op.copy(*(bring(arg, depth - 1) for arg in op.args)))
            else:
                entry.params.append(new := Op("param", op.width, known=facts[op]))
            copies[op] = new
        return copies[op]

    ways = [edge for source, edge in function.entries()[body[0]] if source not in body]
    first = [
        bring(arg if len(ways) == 1 and arg not in inside else param.copy())
        for arg, param in zip(ways[0].args, body[0].params, strict=True)
    ]
    for block in body:
        for op in block.uses():
            bring(op)
    memories = {op.memory: replace(op.memory) for op in inside if op.memory}
    made = _blocks(body, copies, memories)
    entry.edges = jump(made[body[0]], *first)

    others = (op for block in function.blocks if block not in made for op in block.uses())
    left = [copies[op] for op in dict.fromkeys(others) if op in inside]
    blocks = [entry, *made.values()]
    for edge in [edge for block in made.values() for edge in block.edges]:
        if edge.target not in made.values():
            blocks.append(
                Block(ops=[Op("call", 0, left + edge.args, callee=STOP)], edges=jump(None))
            )
            edge.target, edge.args = blocks[-1], []
    return Program({JOB: Function(JOB, function.place, blocks, 0)}, [], list(memories.values()))
