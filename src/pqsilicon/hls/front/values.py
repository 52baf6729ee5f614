"""Reading LLVM's values into the IR: constants, constant expressions and global variables."""

import re
from collections.abc import Callable

from ..builder import Builder
from ..ir import (
    POINTER,
    PORT_CALLS,
    WIDEST,
    Array,
    Op,
    Place,
    Program,
    const,
)
from .syntax import Module, Tokens, Type, Unsupported, short_name, unescape

CASTS = ("zext", "sext", "trunc", "ptrtoint", "inttoptr", "bitcast")
_ZEROS = ("null", "false", "undef", "poison", "zeroinitializer")
_EXPRESSIONS = ("getelementptr", *CASTS, "add", "sub", "xor")


def width_of(kind: Type) -> int:
    if kind.kind == "float":
        raise Unsupported("floating point")
    if kind.bits > WIDEST:
        raise Unsupported(f"a value of {kind.bits} bits; the most is {WIDEST}")
    return kind.bits


def address_of(array: Array) -> Op:
    return Op("address", POINTER, arrays=frozenset([array]))


class ValueReader:
    def __init__(self, module: Module) -> None:
        self.module, self.program = module, Program({}, [], text=module.text)
        self.pending: list[str] = []
        self._seen: set[str] = set(PORT_CALLS)
        self._arrays: dict[str, Array] = {}

    def need(self, name: str) -> None:
        if name not in self._seen:
            if name not in self.module.functions:
                raise Unsupported(f"a use of {name}, which none of the files defines")
            self._seen.add(name)
            self.pending.append(name)

    def symbol(self, name: str) -> Op:
        if name not in self.module.globals:
            self.need(name)
            return Op("function", POINTER, callee=name)
        if name not in self._arrays:
            self._read_global(name)
        return address_of(self._arrays[name])

    def _read_global(self, name: str) -> None:
        text = self.module.globals[name]
        if text.startswith("extern"):
            raise Unsupported(f"a use of {name}, which none of the files defines")
        tokens = Tokens(self.module, text)
        while (word := tokens.take()) not in ("global", "constant"):
            pass
        kind = tokens.type()
        align = re.search(r", align (\d+)[^\"]*$", text)
        array = Array(short_name(name), kind.size, int(align[1]) if align else kind.align)
        array.constant = word == "constant"
        self._arrays[name] = array
        self.program.globals.append(array)
        if tokens.peek() != "undef" or array.constant:
            content = bytearray(kind.size)
            self._initialise(tokens, kind, array, content, 0)
            array.content = bytes(content)

    def _initialise(
        self, tokens: Tokens, kind: Type, array: Array, content: bytearray, at: int
    ) -> None:
        if tokens.accept(*_ZEROS):
            return
        if tokens.peek().startswith('c"'):
            content[at : at + kind.size] = unescape(tokens.take()[2:-1])
        elif kind.kind in ("array", "struct"):
            packed, index = tokens.accept("<"), 0
            tokens.take()
            while not tokens.accept("]", "}"):
                offset = kind.member(index)[0]
                self._initialise(tokens, tokens.type(), array, content, at + offset)
                index += 1
            if packed:
                tokens.take()
        else:
            value = self.value(tokens, kind, Builder([], Place()), dict[str, Op]().__getitem__)
            if value.kind == "const":
                content[at : at + kind.size] = value.value.to_bytes(kind.size, "little")
            elif value.kind in ("address", "function"):
                array.pointers[at] = value
            else:
                raise Unsupported(f"the initial value of {array.name}")

    def value(self, tokens: Tokens, kind: Type, build: Builder, local: Callable[[str], Op]) -> Op:
        """The next value, after any attributes."""

        def typed() -> Op:
            return self.value(tokens, tokens.type(), build, local)

        width = width_of(kind)
        while True:
            word = tokens.peek()
            if word[:1] == "%":
                return local(tokens.take())
            if word[:1] == "@":
                return self.symbol(tokens.take()[1:])
            if word.lstrip("-").isdigit():
                return const(width, int(tokens.take()))
            if tokens.accept(*_ZEROS, "true"):
                return const(width, word == "true")
            if tokens.accept("[", "{"):
                whole, index = const(width, 0), 0
                while not tokens.accept("]", "}"):
                    part = build("shl", build.resize(typed(), width), 8 * kind.member(index)[0])
                    whole, index = build("or", whole, part), index + 1
                return whole
            if tokens.accept(*_EXPRESSIONS):
                while tokens.take() != "(":
                    pass
                if word == "getelementptr":
                    result = element_address(tokens, build, typed)
                elif word in CASTS:
                    result = build.resize(typed(), width)
                else:
                    result = build(word, typed(), typed())
                tokens.skip_group()
                return result
            tokens.skip_word()


def element_address(tokens: Tokens, build: Builder, typed: Callable[[], Op]) -> Op:
    kind = Type("array", members=(tokens.type(),))
    base, fixed = typed(), 0
    while tokens.accept(",") and tokens.at_type():
        index = build.resize(typed(), POINTER, sign=True)
        if index.kind == "const":
            offset, kind = kind.member(index.value)
            fixed += offset
        else:
            kind = kind.members[0]
            base = build("offset", base, build("mul", index, kind.size))
    if base.kind == "address":
        return Op("address", POINTER, value=base.value + fixed, arrays=base.arrays)
    return build("offset", base, fixed) if fixed else base
