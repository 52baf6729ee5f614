"""Where a C type keeps its numbers, from clang's debugging information.

`long` and `size_t` have 32 bits in hardware and 64 on this machine, so a type has two layouts. A
job's fields have the first, and are converted for the native run.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from .syntax import Module

_KINDS = {"DW_ATE_boolean": "boolean", "DW_ATE_signed": "signed", "DW_ATE_unsigned": "unsigned"}
_QUALIFIERS = ("typedef", "const_type", "volatile_type", "restrict_type", "atomic_type")


@dataclass(frozen=True)
class Member:
    """`count` values side by side, of `size` bytes each."""

    path: str
    """Such as `.vec.coeffs`, with no indices. It is empty for a plain number."""
    offset: int
    size: int
    count: int
    kind: str
    """signed, unsigned, boolean, float, pointer, unknown, or bits for a struct of bit-fields."""

    @property
    def whole(self) -> bool:
        return self.kind in _KINDS.values()

    @property
    def bounds(self) -> tuple[int, int]:
        bits = 1 if self.kind == "boolean" else 8 * self.size
        least = -(1 << bits - 1) if self.kind == "signed" else 0
        return least, least + (1 << bits) - 1


@dataclass(frozen=True)
class Layout:
    size: int
    members: tuple[Member, ...]
    constant: bool = False

    def spans(self, member: Member, elements: int) -> Iterator[slice]:
        """Those of each of the member's values, in an array of this type."""
        for base in range(member.offset, elements * self.size, self.size):
            for at in range(base, base + member.count * member.size, member.size):
                yield slice(at, at + member.size)

    def matches(self, other: "Layout") -> bool:
        """Whether `convert` can go between the two."""
        shapes = [
            [(m.path, m.count, m.whole or m.size) for m in each.members] for each in (self, other)
        ]
        return shapes[0] == shapes[1]

    def convert(self, data: bytes, to: "Layout") -> bytes:
        """An array of this type, in the other layout. Any padding is then zero."""
        if to == self:
            return data
        elements = len(data) // self.size
        result = bytearray(elements * to.size)
        for old, new in zip(self.members, to.members, strict=True):
            pairs = zip(self.spans(old, elements), to.spans(new, elements), strict=True)
            for source, target in pairs:
                value = int.from_bytes(data[source], "little", signed=old.kind == "signed")
                result[target] = (value % (1 << 8 * new.size)).to_bytes(new.size, "little")
        return bytes(result)


def behind(module: Module, variable: str) -> Layout:
    """Of what a global pointer leads to."""
    found = re.search(rf'(?m)^(!\d+) = .*GlobalVariable\(name: "{variable}"', module.text)
    assert found
    return _layout(module, module.field(module.field(found[1], "type"), "baseType"))


def _layout(module: Module, node: str) -> Layout:
    def field(key: str) -> str:
        return module.field(node, key)

    def plain(kind: str) -> Layout:
        return Layout(size, (Member("", 0, size, 1, kind),))

    tag, size = field("tag")[len("DW_TAG_") :], int(field("size") or 0) // 8
    if not field("baseType").startswith("!") and tag in _QUALIFIERS:  # void, behind a typedef
        return Layout(1, (Member("", 0, 1, 1, "unsigned"),), tag == "const_type")
    if tag in _QUALIFIERS or (tag == "enumeration_type" and field("baseType")):
        inner = _layout(module, field("baseType"))
        return replace(inner, constant=inner.constant or tag == "const_type")
    if tag == "pointer_type":
        return plain("pointer")
    if field("encoding"):
        return plain(_KINDS.get(field("encoding").removesuffix("_char"), "float"))
    if not field("elements"):
        return plain("unknown")
    if tag == "array_type":
        inner = _layout(module, field("baseType"))
        count = size // inner.size if inner.size else 0
        if inner.members and not inner.members[0].path:
            members = [replace(inner.members[0], count=count * inner.members[0].count)]
        else:
            starts = range(0, count * inner.size, inner.size or 1)
            members = [replace(m, offset=at + m.offset) for at in starts for m in inner.members]
        return Layout(size, tuple(members), inner.constant)
    parts = re.findall(r"!\d+", module.metadata[field("elements")])
    if any("DIFlagBitField" in module.metadata[part] for part in parts):
        return plain("bits")
    if tag == "union_type":  # its largest member stands for it
        parts = sorted(parts, key=lambda part: -int(module.field(part, "size") or 0))[:1]
    members = []
    for part in parts:
        name, at = module.field(part, "name"), int(module.field(part, "offset") or 0) // 8
        for member in _layout(module, module.field(part, "baseType")).members:
            path = f".{name}{member.path}" if name else member.path or "."
            members.append(replace(member, path=path, offset=at + member.offset))
    return Layout(size, tuple(members))
