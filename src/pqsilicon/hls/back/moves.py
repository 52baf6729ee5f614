"""What an edge does in hardware: it writes parameters, and passes blocks that do no more."""

from ..ir import Block, Edge, Op
from ..passes.wires import bits_of, wire
from .schedule import Schedules


def follow(edge: Edge, schedules: Schedules) -> tuple[Block | None, dict[Op, Op]]:
    """The block whose first state is next, and each parameter's new value."""
    if not (target := edge.target):
        return None, {}
    given = dict(zip(target.params, edge.args, strict=True))
    if schedules[target].length:
        return target, given

    def through(value: Op) -> Op:
        if value.kind != "wire":
            return given.get(value, value)
        theirs = {op: given[op].bits or bits_of(given[op]) for op in value.args if op in given}
        return wire([theirs[op][at] if op in theirs else (op, at) for op, at in value.bits])

    onward, following = follow(target.edges[0], schedules)
    return onward, given | {param: through(value) for param, value in following.items()}
