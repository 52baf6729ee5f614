"""What a C function takes and returns, as clang sees it."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...errors import InputError
from . import layout
from .clang import WIDE_TARGET, emit, run_clang
from .layout import Layout
from .syntax import Module

_Node = dict[str, Any]
_Shape = tuple[str, str, list[_Node]]
"""A parameter's name, the type behind all its pointers and arrays as C, and those layers."""


class Undefined(InputError):
    """None of the files defines the function."""


@dataclass(frozen=True)
class Parameter:
    """A value, or what a pointer leads to: `count` elements, where the C says how many."""

    name: str
    by_pointer: bool
    count: int | None
    type: str
    """A C expression for the element's type."""
    layout: Layout
    """Of an element, in hardware."""
    native: Layout
    """The same on this machine. A number that goes by value is converted by the call itself."""

    @property
    def constant(self) -> bool:
        return self.layout.constant

    @property
    def element(self) -> int:
        """Bytes."""
        return self.layout.size

    @property
    def integer(self) -> bool:
        return _is_integer(self.layout)

    @property
    def signed(self) -> bool:
        return self.integer and self.layout.members[0].kind == "signed"


@dataclass(frozen=True)
class Prototype:
    file: Path
    symbol: str
    """Its name once macros are expanded."""
    place: str
    parameters: Sequence[Parameter]
    result: Parameter | None
    """None for a pointer too, which has no meaning outside the job."""
    fixed: Sequence[str] = ()
    """The arguments of a `main`, as C."""


def include(file: Path) -> str:
    """The file's name as `#include` takes it."""
    if re.search(r'["\r\n]', path := str(file.absolute())):
        raise InputError(f"{file}: C cannot include a path with a quote or a line break in it")
    return path


class Probe:
    """Asks clang about lines of C that follow a file."""

    def __init__(self, file: Path, flags: Sequence[str], work: Path) -> None:
        self._file, self._flags, self._work = file, flags, work

    def run(self, text: str, *options: str) -> str:
        return run_clang([*options, *self._flags, self._write(text).name], self._work)

    def show(self, text: str, action: str, wanted: str) -> str:
        options = ["-Xclang", action, "-Xclang", f"-ast-dump-filter={wanted}"]
        return self.run(text, "-fsyntax-only", *options)

    def modules(self, text: str) -> list[Module]:
        """For hardware, and as for this machine."""
        file, flags = self._write(text), [*self._flags, "-g"]
        return [Module(emit(file, [*flags, *more], self._work)) for more in ((), WIDE_TARGET)]

    def expanded(self, names: Sequence[str]) -> list[str]:
        """What the macros make of each name."""
        text = self.run("".join(f"pqs_name {name}\n" for name in names), "-E", "-P")
        return [part.strip() for part in text.split("pqs_name")[1:]]

    def _write(self, text: str) -> Path:
        (self._work / "probe.c").write_text(f'#include "{include(self._file)}"\n{text}\n')
        return self._work / "probe.c"


def read(files: Sequence[Path], flags: Sequence[str], name: str, work: Path) -> Prototype:
    for file in files:
        probe = Probe(file, flags, work)
        (symbol,) = probe.expanded([name])
        if re.fullmatch(r"\w+", symbol):
            printed = probe.show("", "-ast-print", symbol)
            if heading := re.search(rf"(?m)^(\S.*?)\b{symbol}(\(.*)\{{$", printed):
                return _read(probe, file, name, symbol, f"{heading[1]}pqs_top{heading[2]}")
    raise Undefined(f"no function {name} is defined in {listed(files)}")


def listed(files: Sequence[Path]) -> str:
    return ", ".join(map(str, files)) if 0 < len(files) < 4 else "the files"


def _read(probe: Probe, file: Path, name: str, symbol: str, heading: str) -> Prototype:
    """In clang's tree, a function's own parameters have lost their lengths, and its type is that
    of its first declaration. So the heading that clang prints for it is declared anew."""
    anew = f"{heading}; typedef __typeof__(pqs_top) pqs_type;"
    function, kind = (
        json.loads(probe.show(anew, "-ast-dump=json", wanted)) for wanted in ("pqs_top", "pqs_type")
    )
    returned, *taken = next(t for t in _chain(kind) if t["kind"].startswith("Function"))["inner"]
    names = [n.get("name") for n in function.get("inner", []) if n["kind"] == "ParmVarDecl"]
    fixed = ["1", '(char *[]){"main", 0}', "0"][: len(names)] if symbol == "main" else []
    faults = [f"{name} takes `...`"] * bool(function.get("variadic"))
    shapes: list[_Shape] = []
    for own, node in zip(names[len(fixed) :], taken, strict=False):
        if not own or any(each["kind"].startswith("Function") for each in _chain(node)):
            faults.append(f"{name} takes `{own or node['type']['qualType']}`")
        elif any(layer["kind"] == "PointerType" for layer in _element(node)[1][1:]):
            faults.append(f"{own} leads to a pointer")
        else:
            shapes.append((own, *_element(node)))
    if returned["type"]["qualType"] != "void" and not _element(returned)[1]:
        shapes.append(("", *_element(returned)))

    lines = [f"{element} *pqs_probe_{index} = 0;" for index, (_, element, _) in enumerate(shapes)]
    modules = probe.modules("\n".join([f"void *pqs_address = (void *){symbol};", *lines]))
    defined = symbol in modules[0].functions
    place = str(modules[0].function_place(symbol) if defined else file)
    if faults:
        raise InputError(f"{place}: {faults[0]}, which a job cannot carry")
    parameters = [
        _parameter(shape, [layout.behind(m, f"pqs_probe_{index}") for m in modules], place, name)
        for index, shape in enumerate(shapes)
    ]
    result = parameters.pop() if shapes and not shapes[-1][0] else None
    return Prototype(file, symbol, place, parameters, result, fixed)


def _parameter(shape: _Shape, layouts: Sequence[Layout], place: str, function: str) -> Parameter:
    (name, element, layers), (own, native) = shape, layouts
    name = name or "result"
    for member in own.members:
        what = f"{place}: {name}{member.path} of {function}"
        if member.kind == "float" and not member.path:
            raise InputError(f"{what} is floating point")
        if member.kind == "pointer":
            raise InputError(f"{what} is a pointer, which a job cannot carry")
        if member.kind == "unknown":
            raise InputError(f"{what} has a type that this file declares, but does not define")
        if member.whole and member.size > 8:
            raise InputError(f"{what} has {8 * member.size} bits; the most is 64")
    if not own.matches(native):
        raise InputError(
            f"{place}: {name} of {function} is laid out otherwise on this machine than in "
            "hardware, where long and size_t have 32 bits; use the types of stdint.h"
        )
    lengths, integer = [layer.get("size", -1) for layer in layers], _is_integer(own)
    count = math.prod(lengths) if -1 not in lengths else None if integer else 1
    by_value = integer and not layers
    return Parameter(name, bool(layers), count, element, own, own if by_value else native)


def _is_integer(kind: Layout) -> bool:
    return bool(kind.members) and kind.members[0].whole and not kind.members[0].path


def _chain(node: _Node) -> Iterator[_Node]:
    """A type, the one that it names or leads to, and so on."""
    while node:
        yield node
        node = next((each for each in node.get("inner", []) if each["kind"].endswith("Type")), {})


def _element(node: _Node) -> tuple[str, list[_Node]]:
    """The type behind all pointers and arrays, as C, and those layers. What lies inside a typedef
    may have no name, and is reached through the typedef."""
    element, layers, hidden = "", [], False
    for each in _chain(node):
        element = element or f"__typeof__({each['type']['qualType']})"
        hidden |= each["kind"].startswith("Type")
        if each["kind"] == "DecayedType":
            element = ""
        elif each["kind"].endswith(("PointerType", "ArrayType")):
            element = f"__typeof__((*({element} *)0)[0])" if hidden else ""
            layers.append(each)
    return re.sub(r"\bvoid\b", "unsigned char", element), layers
