"""Two pointer parameters may each reach an array, but never in the same call.

A context says what each parameter of a function points to in some of its calls. Each access gets a
bit for each pair of a context and an array that it can reach in it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable

from ..ir import ACCESSES, Array, Function, Op, Program

_MOST = 64  # contexts of a function. With more, it has one that allows everything

Context = tuple[frozenset[Array], ...]


def tell_apart(
    program: Program,
    arrays: Callable[[Op], Iterable[Array]],
    callees: Callable[[Op], Iterable[str]],
) -> None:
    """`arrays` and `callees` are those of a pointer and of a call, whatever the context."""
    sites: dict[str, list[tuple[Function, list[Op]]]] = defaultdict(list)
    feeds: dict[Op, list[Op]] = defaultdict(list)
    for function in program.functions.values():
        for call in (op for op in function.ops() if op.kind == "call"):
            for name in callees(call):
                sites[name].append((function, call.args[not call.callee :]))
        for block, entries in function.entries().items():
            for _, edge in entries:
                for param, arg in zip(block.params, edge.args, strict=True):
                    feeds[param].append(arg)
    found: dict[Function, list[Context]] = {}

    def reached(function: Function, pointer: Op) -> list[frozenset[Array]]:
        """In each context."""
        roots = _roots(pointer, feeds)
        given = [index for index, param in enumerate(function.params) if param in roots]
        own = frozenset(a for root in roots.difference(function.params) for a in arrays(root))
        return [own.union(*(each[index] for index in given)) for each in contexts(function)]

    def contexts(function: Function) -> list[Context]:
        if function not in found:
            found[function] = [tuple(frozenset(arrays(param)) for param in function.params)]
            callers = sites[function.name]
            if all(caller is not function for caller, _ in callers):
                rows = ([reached(caller, arg) for arg in args] for caller, args in callers)
                distinct = dict.fromkeys(each for row in rows for each in zip(*row, strict=True))
                found[function] = list(distinct) if 0 < len(distinct) <= _MOST else found[function]
        return found[function]

    for function in program.functions.values():
        bits: dict[tuple[int, Array], int] = {}
        for op in function.ops() if len(contexts(function)) > 1 else ():
            if op.kind in (*ACCESSES, "span"):
                pairs = (
                    (n, a) for n, each in enumerate(reached(function, op.args[0])) for a in each
                )
                op.contexts = sum(1 << bits.setdefault(pair, len(bits)) for pair in pairs)


def _roots(pointer: Op, feeds: dict[Op, list[Op]]) -> set[Op]:
    """The values of which the pointer is one, but for an offset."""
    seen, roots, stack = set(), set(), [pointer]
    while stack:
        if (op := stack.pop()) in seen:
            continue
        seen.add(op)
        if op.kind == "offset" and op.args[0].kind != "const":
            stack.append(op.args[0])
        elif op.kind == "select" or op in feeds:
            stack += feeds.get(op) or op.args[1:]
        else:
            roots.add(op)
    return roots
