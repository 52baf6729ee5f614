"""The driver's catalogue: the designs' manifests, as C."""

import ast
import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..design import Design
from ..design.model import Layout
from ..errors import InputError
from ..schemes.expr import Expr, ExprError, evaluate
from .roles import Role, is_secret, roles, size_of

FORMAT = 1
MAX_INPUTS, MAX_OUTPUTS, MAX_SEGMENTS = 8, 4, 31

_NOTICE = "/* Written by pqsilicon from the designs' manifests. Do not edit. */\n"
_COMMAND = ("op", "set", "flags", "msg_len", "ctx_len", "out_len")
_FORMS: dict[type[ast.AST] | str, str] = {
    ast.Add: "({a} + {b})",
    ast.Sub: "({a} - {b})",
    ast.Mult: "((int64_t){a} * {b})",
    ast.FloorDiv: "pqs_floor_div({a}, {b})",
    ast.Mod: "({a} - pqs_floor_div({a}, {b}) * {b})",
    ast.BitAnd: "({a} & {b})",
    ast.BitOr: "({a} | {b})",
    ast.Eq: "({a} == {b})",
    ast.NotEq: "({a} != {b})",
    ast.Lt: "({a} < {b})",
    ast.LtE: "({a} <= {b})",
    ast.Gt: "({a} > {b})",
    ast.GtE: "({a} >= {b})",
    "min": "({a} < {b} ? {a} : {b})",
    "max": "({a} > {b} ? {a} : {b})",
    "ceil_div": "(0 - pqs_floor_div(0 - {a}, {b}))",
}


def to_c(expr: Expr, names: Mapping[str, int], fields: Sequence[str]) -> str:
    """A checked expression in C, where `n[i]` is the length of `fields[i]`."""

    def of(node: ast.expr) -> str:
        try:
            value = evaluate(ast.unparse(node), names)
        except ExprError:
            pass  # it depends on a length
        else:
            return str(value) if value >= 0 else f"({value})"
        match node:
            case ast.Call(func=ast.Name(id="len"), args=[ast.Name(id=name)]) if name in fields:
                return f"n[{fields.index(name)}]"
            case ast.Call(func=ast.Name(id=name), args=[a, b]) if name in _FORMS:
                return _FORMS[name].format(a=of(a), b=of(b))
            case ast.BinOp(left=a, op=op, right=b) | ast.Compare(left=a, ops=[op], comparators=[b]):
                if type(op) in _FORMS:
                    return _FORMS[type(op)].format(a=of(a), b=of(b))
            case ast.UnaryOp(op=ast.USub() | ast.Not() as sign, operand=a):
                return f"(0 {'==' if isinstance(sign, ast.Not) else '-'} {of(a)})"
            case ast.BoolOp(op=join, values=values):
                glue = " && " if isinstance(join, ast.And) else " || "
                return f"({glue.join(f'{of(value)} != 0' for value in values)})"
            case ast.IfExp(test=test, body=a, orelse=b):
                return f"({of(test)} != 0 ? {of(a)} : {of(b)})"
        return "(-1)"  # a branch with no value, which the driver refuses as a command field

    return of(ast.parse(" ".join(str(expr).split()), mode="eval").body)


@dataclass(frozen=True)
class _Entry:
    """One operation of one set, as pieces of C."""

    set: str
    op: str
    fields: str
    traits: str
    body: str


def _entry(design: Design, op: str, layout: Layout) -> _Entry:
    chosen, operation = layout.parameter_set, layout.operation
    for what, count, most in (
        ("input fields", len(operation.inputs), MAX_INPUTS),
        ("output fields", len(operation.outputs), MAX_OUTPUTS),
        ("input segments", len(layout.input), MAX_SEGMENTS),
        ("output segments", len(layout.output), MAX_SEGMENTS),
    ):
        if count > most:
            raise InputError(f"{design.path}: {op} has {count} {what}; the element takes {most}")
    by_name = roles(chosen, op)
    order = list(by_name)

    def c(expr: Expr) -> str:
        return to_c(expr, layout.names, order)

    lines = [f"pqs_plan_command(plan, {', '.join(c(layout.command[name]) for name in _COMMAND)});"]
    for segment in (*layout.input, *layout.output):
        index, offset = order.index(segment.field), c(segment.offset)
        rest = f"n[{index}]" if offset == "0" else f"n[{index}] - {offset}"
        length = rest if segment.length is None else c(segment.length)
        lines.append(f"pqs_plan_segment(plan, {index}, {offset}, {length});")
    fields = "".join(
        f"    {{PQS_{role.name}, {'PQS_ANY_SIZE' if size is None else size}}}, /* {name} */\n"
        for name, role in by_name.items()
        for size in [chosen.sizes[name]]
    )
    # The FIPS schemes' known answers draw their seeds in one call, and round 3's one by one.
    traits = (
        *(len(operation.inputs), len(operation.outputs), is_secret(op)),
        chosen.scheme.startswith(("ML-", "SLH-")),
    )
    return _Entry(
        chosen.name,
        op,
        fields or "    {PQS_OTHER, 0},\n",
        ", ".join(str(int(trait)) for trait in traits),
        "".join(f"  {line}\n" for line in lines),
    )


def _entries(design: Design) -> Iterator[_Entry]:
    for layouts in design.layouts.values():
        yield from (_entry(design, op, layout) for op, layout in layouts.items())


def design_hash(design: Design) -> int:
    """What the DESIGN register holds. Designs that lay all jobs out alike share it."""
    text = "".join(f"{entry.set} {entry.op}\n{entry.body}" for entry in _entries(design))
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4], "big") or 1


def source(designs: Iterable[Design]) -> str:
    """pqs_catalog.c. Pieces that several operations share are written once."""
    owners: dict[_Entry, dict[int, None]] = {}
    for design in designs:
        owner = design_hash(design)
        for entry in _entries(design):
            owners.setdefault(entry, {})[owner] = None
    pieces: dict[str, str] = {}

    def named(stem: str, definition: str) -> str:
        return pieces.setdefault(definition, f"{stem}_{len(pieces)}")

    rows = []
    for entry, hashes in owners.items():
        listed = "".join(f"0x{value:08X}u, " for value in hashes)
        names = (
            named("designs", f"static const uint32_t @[] = {{{listed}0}};\n"),
            named("fields", f"static const pqs_field @[] = {{\n{entry.fields}}};\n"),
            entry.traits,
            named(
                "lay_out",
                f"static void @(pqs_plan *plan, const int64_t *n) {{\n  (void)n;\n{entry.body}}}\n",
            ),
        )
        rows.append(f'    {{"{entry.set}", "{entry.op}", {", ".join(names)}}},\n')
    definitions = "\n".join(text.replace("@", name) for text, name in pieces.items())
    return (
        f'{_NOTICE}#include "pqs_internal.h"\n\n#if PQS_CATALOG_FORMAT != {FORMAT}\n'
        '#error "this catalogue is for another release of the driver"\n#endif\n\n'
        f"{definitions}\nconst pqs_operation pqs_catalog[] = {{\n{''.join(rows)}"
        "    {NULL, NULL, NULL, NULL, 0, 0, 0, 0, NULL},\n};\n"
    )


def header(designs: Iterable[Design]) -> str:
    """pqs_catalog.h: each set's name and sizes, such as PQS_ML_KEM_768_CIPHERTEXT_BYTES."""
    lines = []
    for chosen in {name: s for design in designs for name, s in design.sets.items()}.values():
        stem = f"PQS_{re.sub(r'[^A-Z0-9]', '_', chosen.name.upper())}"
        lines.append(f'\n#define {stem} "{chosen.name}"\n')
        for role in Role:
            if size := size_of(chosen, role):
                lines.append(f"#define {stem}_{role.name}_BYTES {size}\n")
    return f"{_NOTICE}#ifndef PQS_CATALOG_H\n#define PQS_CATALOG_H\n{''.join(lines)}\n#endif\n"
