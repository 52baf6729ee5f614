"""Parameters that every call gives the same value become one, as in `add(r, r, b)`.

The dependence analysis can then see that the two pointers are equal.
"""

from ..ir import Op, Program
from .dependence import Addresses
from .facts import Facts
from .simplify import simplify


def unify(program: Program) -> None:
    calls: dict[str, list[Op]] = {}
    for function in program.callers_first():
        sites, addresses = calls.get(function.name, []), Addresses(Facts())
        seen: list[tuple[object, Op]] = []
        for index in reversed(range(len(function.params) if sites else 0)):
            param = function.params[index]
            given = [addresses.form(call.args[index]) for call in sites]
            twin = next((other for forms, other in seen if forms == given), None)
            if twin is None or not param.width == twin.width == 32:
                seen.append((given, param))
                continue
            function.params.pop(index).become(twin)
            for call in sites:
                del call.args[index]
        simplify(function)
        for op in function.ops():
            if op.kind == "call":
                calls.setdefault(op.callee, []).append(op)
