"""What a C function takes and returns, as clang sees it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...errors import InputError
from .clang import run_clang

# Results of __builtin_classify_type.
_POINTER, _REAL, _RECORDS = 5, 8, (12, 13)
_SIGNED = "signed char: 1, char: 1, short: 1, int: 1, long: 1, long long: 1, default: 0"


@dataclass(frozen=True)
class Parameter:
    """A value, or what a pointer leads to: `count` elements, where the C says how many."""

    name: str
    by_pointer: bool
    constant: bool
    element: int
    """Bytes."""
    count: int | None
    integer: bool
    signed: bool
    boolean: bool
    type: str
    """A C expression for the element's type."""


@dataclass(frozen=True)
class Prototype:
    file: Path
    parameters: Sequence[Parameter]
    result: Parameter | None


def include(file: Path) -> str:
    """The file's name as `#include` takes it."""
    if re.search(r'["\r\n]', path := str(file.absolute())):
        raise InputError(f"{file}: C cannot include a path with a quote or a line break in it")
    return path


def read(files: Sequence[Path], flags: Sequence[str], name: str, work: Path) -> Prototype:
    printing = ["-fsyntax-only", "-Xclang", "-ast-print", "-Xclang", f"-ast-dump-filter={name}"]
    for file in files:
        text = run_clang([*printing, *flags, "-xc", file.absolute()], work)
        if found := re.search(rf"(?m)^(?!Printing )(\S.*?)\b{name}\((.*)\)[^;\n]*\{{$", text):
            returned = re.sub(r"\b(static|inline|extern)\b", "", _plain(found[1]))
            listed = re.sub(r"\) __attribute__.*", "", found[2])
            texts = [] if listed in ("", "void") else re.split(r", (?![^(]*\))", _plain(listed))
            *parameters, result = _probe(file, flags, name, [*texts, f"{returned} result"], work)
            if result and (result.by_pointer or not result.integer):
                raise InputError(f"{file}: {name} should return a whole number, or nothing")
            return Prototype(file, list(filter(None, parameters)), result)
    raise InputError(f"no function {name} is defined in {', '.join(map(str, files))}")


def _plain(text: str) -> str:
    return re.sub(
        r"__attribute__\(\((?:[^()]|\([^()]*\))*\)\)|\b(__)?restrict\b|(?<=\[)static ", "", text
    )


def _probe(
    file: Path, flags: Sequence[str], function: str, texts: Sequence[str], work: Path
) -> list[Parameter | None]:
    """Have clang work out each declaration's size and kind, through any typedefs."""

    def numbers(expressions: Sequence[str]) -> list[int]:
        lines = [f"const int pqs_{i} = {each};" for i, each in enumerate(expressions)]
        (work / "probe.c").write_text("\n".join([f'#include "{include(file)}"', *lines, ""]))
        text = run_clang([*flags, "-S", "-emit-llvm", "probe.c", "-o", "-"], work)
        return [int(number) for number in re.findall(r"(?m)^@pqs_\d+ = .* i32 (-?\d+)", text)]

    def kind(of: str) -> str:
        return f"__builtin_classify_type(*({of} *)0)"

    found: list[Parameter | None] = []
    for text in texts:
        parts = re.fullmatch(r"([^()]*?)(\w+)((?:\[[^]]*\])*)", text.strip())
        if not parts:
            raise InputError(f"{file}: {function} takes `{text}`, which a job cannot carry")
        base, name, lengths = parts.groups()
        if re.fullmatch(r"\s*(const )?void\s*\*\s*(const)?\s*", base):
            base = base.replace("void", "unsigned char")
        if base.strip() == "void":
            found.append(None)
            continue
        sized = re.fullmatch(r"(\[\d+\])*", lengths)
        whole = f"__typeof__({base}{lengths if sized else '*'})"
        element, layers, pointer = whole, 0, False
        while True:
            decays = f"!__builtin_types_compatible_p({element}, __typeof__((0, *({element} *)0)))"
            code, array = numbers([kind(element), decays])
            if code != _POINTER:
                break
            if layers and not array:
                raise InputError(f"{file}: {name} leads to a pointer, which a job cannot carry")
            pointer |= not array
            element, layers = f"__typeof__((*({element} *)0)[0])", layers + 1
        if code == _REAL:
            raise InputError(f"{file}: {name} of {function} is floating point")
        size, total, signed, constant, boolean = numbers(
            [
                f"sizeof({element})",
                f"sizeof({whole})",
                f"_Generic(*({element} *)0, {_SIGNED})",
                f"__builtin_types_compatible_p({element} *, const {element} *)",
                f"_Generic(*({element} *)0, _Bool: 1, default: 0)",
            ]
        )
        integer = code not in _RECORDS
        count = total // size if not pointer else None if integer else 1
        facts = bool(layers), bool(constant), size, count, integer, bool(signed), bool(boolean)
        found.append(Parameter(name, *facts, element))
    return found
