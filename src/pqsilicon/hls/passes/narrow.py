"""From C's integers to hardware's: each value keeps only the bits that vary and are looked at.

Casts, shifts by constants and masks become wires. Addresses become the numbers of lanes.
"""

from ..ir import ACCESSES, COMPARISONS, Function, Op, Program, trailing_zeros
from .facts import Facts
from .simplify import remove_unused
from .wires import ZERO, Bits, Logic, bits_of, resized, wire

TABLE_WORDS = 256  # a ROM up to this size is logic, and answers in the same cycle


def narrow(program: Program, facts: Facts) -> None:
    narrower = _Narrower(program, facts)
    for function in reversed(program.callers_first()):
        narrower.find_needs(function)
        narrower.rebuild(function)


class _Narrower:
    def __init__(self, program: Program, facts: Facts) -> None:
        self._facts = facts
        self._params = {name: list(f.params) for name, f in program.functions.items()}
        self._needs: dict[Op, int] = {}
        self._bits: dict[Op, Bits] = {}

    def _varying(self, op: Op) -> tuple[int, Bits | None]:
        """How many low bits vary, and the constant bits above them, or None for the sign."""
        low, high = self._facts[op].view(op.width)
        width = (low ^ high).bit_length()
        ends = self._facts[op].view(op.width, sign=True)
        with_sign = 1 + max((~end if end < 0 else end).bit_length() for end in ends)
        if with_sign < width:
            return with_sign, None
        return width, [(None, low >> index & 1) for index in range(width, op.width)]

    def _kept(self, op: Op) -> int:
        return min(self._needs.get(op, 0), self._varying(op)[0])

    def _span(self, param: Op) -> slice:
        kept = self._kept(param)
        return slice(min(kept, self._facts[param].zeros), kept)

    def _whole(self, op: Op, low: Bits) -> Bits:
        """The value, from the bits that were kept."""
        width, above = self._varying(op)
        if len(low) < width:
            return resized(low, op.width)
        return resized(low, op.width, True) if above is None else low + above

    def find_needs(self, function: Function) -> None:
        entries = function.entries()
        feeds = {
            param: [edge.args[index] for _, edge in entries[block]]
            for block in function.blocks
            for index, param in enumerate(block.params)
        }
        stack = [(op, 1) for op in function.ops() if not op.width]
        for block in function.blocks:
            for edge in block.edges:
                used = [edge.condition, *([] if edge.target else edge.args)]
                stack += [(op, op.width) for op in used]
        while stack:
            op, need = stack.pop()
            if need > self._needs.get(op, 0) and op.kind != "const":
                self._needs[op] = need
                if op in feeds:
                    stack += [(arg, self._kept(op)) for arg in feeds[op]]
                elif not op.width or self._kept(op):
                    stack += zip(op.args, self._needs_of_args(op), strict=True)

    def _needs_of_args(self, op: Op) -> list[int]:
        kind, all_bits = op.kind, [arg.width for arg in op.args]
        if kind == "call" and op.callee in self._params:
            return [self._kept(param) for param in self._params[op.callee]]
        if op.memory:
            return [trailing_zeros(op.memory.lane) + op.memory.address_bits, *all_bits[1:]]
        if kind in ("call", "result", *COMPARISONS):
            return all_bits
        kept, last = self._kept(op), op.args[-1]
        fixed = last.value if last.kind == "const" else None
        if kind in ("shl", "lshr", "ashr"):
            amount = (op.width - 1).bit_length()
            if kind == "shl":
                return [kept - (fixed or 0), amount]
            return [op.width if fixed is None else min(op.width, kept + fixed), amount]
        if fixed is not None and kind in ("and", "mul"):
            return [
                min(kept, fixed.bit_length()) if kind == "and" else kept - trailing_zeros(fixed),
                0,
            ]
        return [min(kept, width) for width in all_bits]

    def _get(self, op: Op) -> Bits:
        return bits_of(op) if op.kind == "const" else self._bits.get(op) or [ZERO] * op.width

    def _pass(self, args: list[Op], params: list[Op]) -> list[Op]:
        parts = (self._get(arg)[self._span(p)] for arg, p in zip(args, params, strict=True))
        return [wire(part) for part in parts if part]

    def rebuild(self, function: Function) -> None:
        params = {block: block.params for block in function.blocks}
        for block in function.blocks:
            block.params = []
            for old in params[block]:
                span = self._span(old)
                new = Op("param", span.stop - span.start, value=span.start, name=old.name)
                block.params += [new] if new.width else []
                self._bits[old] = self._whole(old, [ZERO] * span.start + bits_of(new))
        for block in function.blocks:
            ops, block.ops = block.ops, []
            logic = Logic(block.ops)
            for op in ops:
                logic.name, logic.place = op.name, op.place
                if op.kind in (*ACCESSES, "call", "result"):
                    if not op.width or self._needs.get(op):
                        block.ops.append(self._connect(op))
                elif op in self._needs:
                    kept = self._kept(op)
                    low = self._compute(logic, op, kept)[:kept] if kept else []
                    self._bits[op] = self._whole(op, low)
            for edge in block.edges:
                edge.condition = wire(self._get(edge.condition))
                if edge.target:
                    edge.args = self._pass(edge.args, params[edge.target])
                else:
                    edge.args = [wire(self._get(arg)) for arg in edge.args]
        remove_unused(function)

    def _connect(self, op: Op) -> Op:
        """An access or a call stays the object that it was, since dependences name it."""
        args = [self._get(arg) for arg in op.args]
        if op.memory:
            args[0] = args[0][trailing_zeros(op.memory.lane) :][: op.memory.address_bits]
            if op.memory.content is not None and op.memory.words <= TABLE_WORDS:
                op.kind, args = "lookup", args[:1]
        if op.kind == "call" and op.callee in self._params:
            op.args = self._pass(op.args, self._params[op.callee])
        else:
            op.args = [wire(arg) for arg in args]
        self._bits[op] = bits_of(op)
        return op

    def _compute(self, logic: Logic, op: Op, kept: int) -> Bits:
        kind, args = op.kind, [self._get(arg) for arg in op.args]
        if kind in ("zext", "sext", "trunc"):
            return resized(args[0], op.width, kind == "sext")
        if kind in COMPARISONS:
            return logic.compare(kind, *args)
        if kind in ("shl", "lshr", "ashr"):
            amount = (
                args[1]
                if op.args[1].kind == "const"
                else args[1][: max(1, (op.width - 1).bit_length())]
            )
            return logic.shift(kind, args[0][:kept] if kind == "shl" else args[0], amount[:7])
        a, b = (arg[:kept] for arg in args[-2:])
        if kind == "mul":
            return logic.multiply(a, b)
        if kind in ("add", "sub") and not op.disjoint:
            return logic.add(a, b, kind)
        if kind == "select":
            return logic.bitwise(kind, a, b, args[0])
        return logic.bitwise("or" if op.disjoint else kind, a, b)
