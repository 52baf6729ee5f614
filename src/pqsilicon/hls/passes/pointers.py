"""Points-to analysis (Andersen's, over the whole program), and calls through pointers."""

from collections import defaultdict
from collections.abc import Sequence

from ..builder import Builder
from ..ir import (
    ACCESSES,
    COMPARISONS,
    FAULT,
    POINTER,
    STOP,
    Array,
    Block,
    Edge,
    Function,
    Op,
    Program,
    const,
    jump,
)
from . import contexts

Target = Array | str
"""An array, or a function's name."""


def analyse(program: Program) -> None:
    """Give each access its arrays, and each call its callee."""
    solver = _Solver(program)
    solver.solve()
    contexts.tell_apart(program, solver.arrays, solver.callees)
    for op in program.ops():
        if op.kind in (*ACCESSES, "span"):
            op.arrays = frozenset(solver.arrays(op.args[0], writable=op.kind == "store"))
        elif op.kind == "offset":
            op.kind = "add"
    for op in program.ops():
        if op.kind in ("copy", "move", "fill"):
            op.args[0].arrays = frozenset(a for a in op.args[0].arrays if not a.constant)
    for function in program.functions.values():
        for call in [op for op in function.ops() if op.kind == "call" and not op.callee]:
            _call_directly(function, call, solver.callees(call))


class _Solver:
    """Integers carry targets too, since C may keep a pointer in one or copy it by bytes."""

    def __init__(self, program: Program) -> None:
        self._program = program
        # For a value, what it points to; for an array or a function, what it holds or returns.
        self._targets: dict[Op | Target, set[Target]] = defaultdict(set)
        self._changed = True
        for array in program.globals:
            for pointer in array.pointers.values():
                self._flow(pointer, array)

    def _of(self, node: Op | Target) -> set[Target]:
        if isinstance(node, Op) and node.kind in ("address", "function"):
            return {*node.arrays} or {node.callee}
        return self._targets.get(node, set())

    def arrays(self, pointer: Op, writable: bool = False) -> list[Array]:
        found = (target for target in self._of(pointer) if isinstance(target, Array))
        return [array for array in found if not (writable and array.constant)]

    def callees(self, call: Op) -> list[str]:
        if call.callee:
            return [call.callee] if call.callee in self._program.functions else []
        named = sorted(target for target in self._of(call.args[0]) if isinstance(target, str))
        return [name for name in named if self._program.functions[name].signature == call.name]

    def _flow(self, source: Op | Target, sink: Op | Target) -> None:
        if (targets := self._of(source)) and not targets <= self._targets[sink]:
            self._targets[sink] |= targets
            self._changed = True

    def solve(self) -> None:
        while self._changed:
            self._changed = False
            for function in self._program.functions.values():
                for block in function.blocks:
                    for op in block.ops:
                        self._visit(op)
                    for edge in block.edges:
                        sinks: Sequence[Op | Target] = [function.name]
                        sinks = edge.target.params if edge.target else sinks
                        for arg, sink in zip(edge.args, sinks, strict=False):
                            self._flow(arg, sink)

    def _visit(self, op: Op) -> None:
        if op.kind == "load":
            for array in self.arrays(op.args[0]):
                self._flow(array, op)
        elif op.kind == "store":
            for array in self.arrays(op.args[0], writable=True):
                self._flow(op.args[1], array)
        elif op.kind in ("copy", "move"):
            for array in self.arrays(op.args[0], writable=True):
                for source in self.arrays(op.args[1]):
                    self._flow(source, array)
        elif op.kind == "call":
            for name in self.callees(op):
                params, args = self._program.functions[name].params, op.args[not op.callee :]
                if [p.width for p in params] != [arg.width for arg in args]:
                    raise op.place.refuse(f"a call of {name} that does not match its definition")
                for arg, param in zip(args, params, strict=True):
                    self._flow(arg, param)
                self._flow(name, op)
        elif op.kind == "offset" and op.args[0].kind != "const":
            self._flow(op.args[0], op)
        elif op.kind not in COMPARISONS:
            for arg in op.args:
                self._flow(arg, op)


def _call_directly(function: Function, call: Op, callees: list[str]) -> None:
    """Compare the pointer with each function that it may be."""
    block = next(block for block in function.blocks if call in block.ops)
    rest = function.split(block, block.ops.index(call) + 1)
    block.ops.pop()
    rest.params = [Op("param", call.width)] if call.width else []
    build, other = Builder(block.ops, call.place), const(1, 1)
    block.edges = []
    for name in (*callees, STOP):
        arm = Block()
        inside = Builder(arm.ops, call.place)
        if name == STOP:
            inside.call(STOP, 0, const(16, FAULT))
            hit, result = other, const(call.width, 0)
        else:
            hit = build("eq", call.args[0], Op("function", POINTER, callee=name))
            other = build("and", other, build.negate(hit))
            result = inside.call(name, call.width, *call.args[1:])
        arm.edges = jump(rest, *[result][: len(rest.params)])
        block.edges.append(Edge(hit, arm))
        function.blocks.append(arm)
    if call.width:
        call.become(rest.params[0])
