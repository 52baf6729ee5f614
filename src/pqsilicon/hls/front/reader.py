"""Reading the functions that the job can reach into the IR."""

import re

from ..builder import Builder
from ..ir import (
    FAULT,
    JOB,
    POINTER,
    STOP,
    Array,
    Block,
    Edge,
    Function,
    Op,
    Place,
    Program,
    const,
    jump,
)
from . import intrinsics
from .syntax import Module, Tokens, Type, Unsupported, short_name
from .values import CASTS, ValueReader, address_of, element_address, width_of

_BINARY = ("add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr")
_DIVISIONS = ("udiv", "urem", "sdiv", "srem")
_TRANSFERS = {"memcpy": "copy", "memmove": "move", "memset": "fill"}
_SWAPPED = {"ugt": "ult", "uge": "ule", "sgt": "slt", "sge": "sle"}


def read(text: str) -> Program:
    reader = ValueReader(Module(text))
    reader.need(JOB)
    while reader.pending:
        name = reader.pending.pop()
        reader.program.functions[name] = _FunctionReader(reader, name).read()
    return reader.program


class _FunctionReader:
    def __init__(self, owner: ValueReader, name: str) -> None:
        self._owner, self._module = owner, owner.module
        self._header, body = self._module.functions[name]
        self._lines = re.sub(r"\n    (?=\S)|\n  (?=\])", " ", body).splitlines()
        place = self._module.function_place(name)
        self._function = Function(name, place, [], 0)
        self._values: dict[str, Op] = {}
        self._blocks: dict[str, Block] = {}
        self._incoming: dict[tuple[Block, Block], list[Op]] = {}
        self._latches: dict[Block, Place | None] = {}
        self._block = Block()
        self._build = Builder([], place)
        self._stacks = bool(re.search(r"= alloca .*, i\d+ %", body))
        """Whether it has an array of variable length."""
        self._mark = const(POINTER, 0)

    def read(self) -> Function:
        try:
            self._read_header()
            for line in self._lines:
                if label := re.match(r'([-\w$.]+|"[^"]*"):', line):
                    self._start(f"%{label[1]}")
                elif line.strip() and not line.lstrip().startswith(("#dbg", ";")):
                    self._read_line(line)
        except Unsupported as what:
            raise self._build.place.refuse(str(what)) from None
        self._function.sort()
        for index, block in enumerate(self._function.blocks):
            headers = [b for b in self._function.blocks[: index + 1] if b in block.successors]
            if headers:
                header = headers[-1]
                places = (op.place for op in (*header.ops, *block.ops))
                header.loop = self._latches.get(block) or header.loop or next(places, None)
            for edge in block.edges:
                if edge.target:
                    edge.args = list(self._incoming.get((block, edge.target), ()))
        return self._function

    def _read_header(self) -> None:
        tokens = Tokens(self._module, self._header)
        self._function.width = width_of(tokens.type())
        tokens.take(), tokens.take()
        params, kinds = [], []
        while not tokens.accept(")"):
            if "..." in (tokens.accept(",") and tokens.peek(), tokens.peek()):
                raise Unsupported("a function with a variable number of arguments")
            kind = tokens.type()
            while tokens.peek()[:1] != "%":
                tokens.skip_word()
            params.append(self._define(tokens.take(), Op("param", width_of(kind))))
            kinds.append(f"{kind.kind}{kind.bits}")
        self._function.signature = f"{self._function.width}({','.join(kinds)})"
        self._start("the function's parameters")
        self._block.params = params

    def _start(self, label: str) -> None:
        previous, self._block = self._block, self._label(label)
        if len(self._function.blocks) == 1:
            previous.edges = jump(self._block)
        self._function.blocks.append(self._block)
        self._build.ops = self._block.ops
        if len(self._function.blocks) == 2:
            self._mark = self._stack("mark", POINTER)

    def _stack(self, action: str, width: int, *args: Op) -> Op:
        """A call of the library's pool for arrays of variable length."""
        if not self._stacks:
            return const(POINTER, 0)
        self._owner.need(name := f"pqs_stack_{action}")
        return self._build.call(name, width, *args)

    def _label(self, name: str) -> Block:
        return self._blocks.setdefault(name, Block())

    def _define(self, name: str, op: Op) -> Op:
        if name in self._values:
            self._values[name].become(op)
        self._values[name] = op
        op.name = op.name or name[1:]
        return op

    def _value(self, tokens: Tokens, kind: Type) -> Op:
        def local(name: str) -> Op:
            return self._values.setdefault(name, Op("ahead", kind.bits))

        return self._owner.value(tokens, kind, self._build, local)

    def _read_line(self, line: str) -> None:
        if node := re.search(r"!dbg (!\d+)", line):
            place = self._module.place(node[1])
            self._build.place = place if place.line else self._build.place
        tokens, name = Tokens(self._module, line), ""
        if tokens.peek()[0] == "%":
            name, _ = tokens.take(), tokens.take()
        tokens.accept("tail", "musttail", "notail")
        opcode = tokens.take()
        if opcode in ("br", "switch", "ret", "unreachable"):
            self._block.edges = self._edges(opcode, tokens)
            loop = re.search(r"!llvm.loop (!\d+)", line)
            if loop:
                self._latches[self._block] = self._module.loop_place(loop[1])
        elif (result := self._instruction(opcode, tokens, line, name)) and name:
            self._define(name, result)

    def _edges(self, opcode: str, tokens: Tokens) -> list[Edge]:
        def label() -> Block:
            while tokens.take() != "label":
                pass
            return self._label(tokens.take())

        build, width = self._build, self._function.width
        if opcode == "unreachable":
            build.call(STOP, 0, const(16, FAULT))
            return jump(None, *([const(width, 0)] if width else []))
        if tokens.peek() == "label":
            return jump(label())
        if opcode == "ret":
            self._stack("release", 0, self._mark)
        kind = tokens.type()
        if kind.kind == "void":
            return jump(None)
        value = self._value(tokens, kind)
        if opcode == "ret":
            return jump(None, value)
        if opcode == "br":
            return [Edge(value, label()), Edge(build.negate(value), label())]
        edges, default = [], Edge(const(1, 1), label())
        tokens.take()
        while not tokens.accept("]"):
            hit = build("eq", value, self._value(tokens, tokens.type()))
            default.condition = build("and", default.condition, build.negate(hit))
            edges.append(Edge(hit, label()))
        return [*edges, default]

    def _instruction(self, opcode: str, tokens: Tokens, line: str, name: str) -> Op | None:
        def typed() -> Op:
            return self._value(tokens, tokens.type())

        build = self._build
        promised = re.search(r", align (\d+)", line)
        align = int(promised[1]) if promised else 1
        if opcode in (*_BINARY, *_DIVISIONS, "icmp"):
            if opcode == "icmp":
                opcode = tokens.take()
            disjoint, kind = tokens.accept("disjoint"), tokens.type()
            a, b = self._value(tokens, kind), self._value(tokens, kind)
            if opcode in _DIVISIONS and (b.kind != "const" or not b.value or a.width > 32):
                return self._divide(opcode, a, b)
            if disjoint:
                return build.emit(Op("add", a.width, [a, b], disjoint=True))
            return build(_SWAPPED[opcode], b, a) if opcode in _SWAPPED else build(opcode, a, b)
        if opcode in CASTS:
            return build.resize(typed(), width_of(tokens.type()), opcode == "sext")
        if opcode == "freeze":
            return typed()
        if opcode == "select":
            return build.select(typed(), typed(), typed())
        if opcode == "getelementptr":
            return element_address(tokens, build, typed)
        if opcode == "load":
            width = width_of(tokens.type())
            loaded = Op("load", width + -width % 8, [typed(), const(1, 1)], align)
            return build.resize(build.emit(loaded), width)
        if opcode == "store":
            data = typed()
            data = build.resize(data, data.width + -data.width % 8)
            return build.emit(Op("store", 0, [typed(), data, const(1, 1)], align))
        if opcode == "alloca":
            return self._local(tokens, name, align)
        if opcode == "phi":
            return self._phi(tokens)
        if opcode in ("extractvalue", "insertvalue"):
            return self._member(tokens, opcode == "insertvalue")
        if opcode == "call":
            return self._call(tokens, line)
        floating = opcode.startswith("f") or opcode.endswith("fp")
        raise Unsupported("floating point" if floating else f"LLVM's instruction {opcode}")

    def _divide(self, opcode: str, a: Op, b: Op) -> Op:
        """By the library's shift and subtract, which every division then shares."""
        width, sign = 32 if a.width <= 32 else 64, opcode[0] == "s"
        self._owner.need(name := f"pqs_{opcode}{width}")
        args = (self._build.resize(x, width, sign) for x in (a, b))
        return self._build.resize(self._build.call(name, width, *args), a.width)

    def _local(self, tokens: Tokens, name: str, align: int) -> Op:
        size = tokens.type().size
        if tokens.accept(",") and tokens.at_type():
            count = self._value(tokens, tokens.type())
            if count.kind != "const":
                count = self._build.resize(count, POINTER)
                return self._stack("take", POINTER, self._build("mul", count, size))
            size *= count.value
        array = Array(f"{short_name(self._function.name)}.{name[1:]}", size, align)
        self._function.locals.append(array)
        return address_of(array)

    def _phi(self, tokens: Tokens) -> Op:
        kind, seen = tokens.type(), set()
        param = Op("param", width_of(kind), place=self._build.place)
        while tokens.accept("["):
            early: list[Op] = []
            self._build.ops = early
            value = self._value(tokens, kind)
            self._build.ops = self._block.ops
            self._function.blocks[0].ops += early  # a constant expression, so any block will do
            _, source, _ = tokens.take(), self._label(tokens.take()), tokens.take()
            if source not in seen:
                seen.add(source)
                self._incoming.setdefault((source, self._block), []).append(value)
            tokens.accept(",")
        self._block.params.append(param)
        return param

    def _member(self, tokens: Tokens, insert: bool) -> Op:
        kind, build, low = tokens.type(), self._build, 0
        whole = self._value(tokens, kind)
        part = self._value(tokens, tokens.type()) if insert else None
        while tokens.accept(",") and tokens.peek().isdigit():
            offset, kind = kind.member(int(tokens.take()))
            low += 8 * offset
        if part is None:
            return build.field(whole, low, kind.bits)
        rest = build("and", whole, ~((1 << kind.bits) - 1 << low))
        return build("or", rest, build("shl", build.resize(part, whole.width), low))

    def _call(self, tokens: Tokens, line: str) -> Op | None:
        width, build = width_of(tokens.type()), self._build
        if tokens.accept("("):
            tokens.skip_group()
        target = tokens.take()
        name = re.sub(r"(\.(i\d+|p0|inline))+$", "", target[1:])
        if target.startswith("@llvm.") and name.split(".")[1] in intrinsics.IGNORED:
            return None
        if name == "llvm.stacksave":
            return self._stack("mark", POINTER)
        if target == "asm" and not re.search(r'asm [a-z ]*"\s*",', line):
            raise Unsupported("inline assembly")
        while tokens.take() != "(":
            pass
        args, kinds = [], []
        while not tokens.accept(")"):
            kind = tokens.type()
            args.append(self._value(tokens, kind))
            kinds.append(f"{kind.kind}{kind.bits}")
        if target == "asm":  # empty, as a barrier to a software optimiser
            return args[-1] if width and args else const(width, 0) if width else None
        if target.startswith("@llvm."):
            return self._intrinsic(name.removeprefix("llvm."), args, width, line)
        if target[0] == "@":
            self._owner.need(target[1:])
            return build.call(target[1:], width, *args)
        pointer = self._values.setdefault(target, Op("ahead", POINTER))
        call = build.call("", width, pointer, *args)
        call.name = f"{width}({','.join(kinds)})"
        return call

    def _intrinsic(self, name: str, args: list[Op], width: int, line: str) -> Op:
        if name in _TRANSFERS:
            build, pointers = self._build, 1 if name == "memset" else 2
            aligns = [*map(int, re.findall(r" align (\d+)", line)), 1, 1]
            for index in range(pointers):
                align = aligns[index] if len(aligns) == pointers + 2 else 1
                args[index] = build.emit(Op("span", POINTER, [args[index]], align))
            return build.emit(Op(_TRANSFERS[name], 0, [*args[:2], build.resize(args[2], POINTER)]))
        if name == "stackrestore":
            return self._stack("release", 0, *args)
        if name in ("trap", "debugtrap"):
            return self._build.call(STOP, 0, const(16, FAULT))
        if not args:
            raise Unsupported(f"the built-in {name}")
        return intrinsics.expand(self._build, name, args, width)
