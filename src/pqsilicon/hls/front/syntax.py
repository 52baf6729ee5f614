"""The text of an LLVM 19 module: its tokens, types, definitions and debug locations."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from ..ir import POINTER, Place

NAME = r'(?:[-\w$.]+|"[^"]*")'
_TOKEN = re.compile(rf'[%@!#]{NAME}|c?"[^"]*"|[-+\w.]+|\S')
_DEFINE = re.compile(rf"^(define [^@\n]*@({NAME})\(.*\{{)\n((?:.*\n)*?)\}}$", re.MULTILINE)
_FLOATS = {"half": 2, "bfloat": 2, "float": 4, "double": 8, "fp128": 16}
ORDINAL = '!"pqs.ordinal", i32 '
_PREFIX = re.compile(r"^(PQCLEAN_\w+?_(CLEAN|LEAKTIME)_|OQS_KEM_bike_l\d_)")


class Unsupported(Exception):
    """Names something that has no hardware. The reader adds the place."""


@dataclass(frozen=True)
class Type:
    """`kind` is int, ptr, void, float, array or struct."""

    kind: str
    bits: int = 0
    size: int = 0
    align: int = 1
    members: tuple["Type", ...] = ()
    offsets: tuple[int, ...] = ()

    def member(self, index: int) -> tuple[int, "Type"]:
        if self.kind == "array":
            return index * self.members[0].size, self.members[0]
        return self.offsets[index], self.members[index]


def short_name(name: str) -> str:
    """A C name without the prefix that its library gives to all of them."""
    return _PREFIX.sub("", name)


def unescape(text: str) -> bytes:
    return re.sub(
        rb"\\(\\|..)",
        lambda found: b"\\" if found[1] == b"\\" else bytes.fromhex(found[1].decode()),
        text.encode(),
    )


class Module:
    def __init__(self, text: str) -> None:
        self.text = text
        self.functions = {found[2]: (found[1], found[3]) for found in _DEFINE.finditer(text)}
        self.globals = dict(re.findall(rf"^@({NAME}) = (.*)", text, re.MULTILINE))
        self.types = dict(re.findall(rf"^(%{NAME}) = type (.*)", text, re.MULTILINE))
        self._places: dict[str, Place] = {}

    @cached_property
    def metadata(self) -> dict[str, str]:
        return dict(re.findall(r"^(!\d+) = (.*)", self.text, re.MULTILINE))

    def place(self, node: str) -> Place:
        """Of a location or a subprogram."""
        if node not in self._places:
            scope = node if "!DISubprogram" in self.metadata[node] else self.field(node, "scope")
            file = self.field(self.field(scope, "file"), "filename")
            while "!DISubprogram" not in self.metadata[scope]:
                scope = self.field(scope, "scope")
            line = int(self.field(node, "line") or 0)
            name = short_name(self.field(scope, "name"))
            self._places[node] = Place(unescape(file).decode(errors="replace"), line, name)
        return self._places[node]

    def loop_place(self, node: str) -> Place | None:
        members = re.findall(r"!\d+", self.metadata[node])
        ordinal = re.search(rf"{ORDINAL}(\d+)", "".join(self.metadata[each] for each in members))
        for member in members:
            if "!DILocation" in self.metadata[member]:
                return replace(self.place(member), ordinal=int(ordinal[1]) if ordinal else 0)
        return None

    def function_place(self, name: str) -> Place:
        node = re.search(r"!dbg (!\d+)", self.functions[name][0])
        return self.place(node[1]) if node else Place(function=name)

    def field(self, node: str, key: str) -> str:
        found = re.search(rf'[( ]{key}: (?:"([^"]*)"|([^,)]*))', self.metadata[node])
        return (found[1] or found[2] or "") if found else ""


class Tokens:
    def __init__(self, module: Module, text: str) -> None:
        self._module = module
        self._rest = _TOKEN.findall(text)[::-1]

    def peek(self) -> str:
        return self._rest[-1] if self._rest else ""

    def take(self) -> str:
        if not self._rest:
            raise Unsupported("this form of LLVM instruction")
        return str(self._rest.pop())

    def accept(self, *words: str) -> bool:
        return self.peek() in words and bool(self.take())

    def at_type(self) -> bool:
        word = self.peek()
        return (
            word in ("ptr", "void", "[", "{", "<", *_FLOATS)
            or word in self._module.types
            or (word[:1] == "i" and word[1:].isdigit())
        )

    def skip_word(self) -> None:
        """An attribute or a flag, with its arguments."""
        if self.take() == "align":
            self.take()
        elif self.accept("("):
            self.skip_group()

    def skip_group(self) -> None:
        while (word := self.take()) != ")":
            if word == "(":
                self.skip_group()

    def type(self) -> Type:
        """The next type, after any attributes and flags."""
        while not self.at_type():
            self.skip_word()
        word = self.take()
        if word == "void":
            return Type("void")
        if word == "ptr":
            return Type("ptr", POINTER, 4, 4)
        if word in _FLOATS:
            return Type("float", 8 * _FLOATS[word], _FLOATS[word], _FLOATS[word])
        if word[0] == "%":
            return Tokens(self._module, self._module.types[word]).type()
        if word[0] == "i":
            size = 1 << ((int(word[1:]) - 1) // 8).bit_length()
            return Type("int", int(word[1:]), size, min(size, 8))
        if word == "[":
            count, element = int(self.take()), self.type()
            self.take()
            size = count * element.size
            return Type("array", 8 * size, size, element.align, (element,))
        if word == "<" and not self.accept("{"):
            raise Unsupported("a vector type")
        return self._struct(packed=word == "<")

    def _struct(self, packed: bool) -> Type:
        members, offsets, size, align = [], [], 0, 1
        while not self.accept("}"):
            member = self.type()
            if not packed:
                size += -size % member.align
                align = max(align, member.align)
            members.append(member)
            offsets.append(size)
            size += member.size
        if packed:
            self.take()
        size += -size % align
        return Type("struct", 8 * size, size, align, tuple(members), tuple(offsets))
