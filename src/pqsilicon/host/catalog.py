"""The driver's catalogue: the designs' manifests and the schemes' sets, as C and Rust."""

import ast
import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from ..design import Design
from ..design.model import Layout
from ..design.ports import MASK_SEED_BYTES, OP_SEED_MASKS, is_masked
from ..design.slots import SELF_TEST
from ..errors import InputError
from ..model import ParameterSet
from ..model.expr import Expr, ExprError, evaluate
from ..model.roles import Role, framing, is_secret, roles, size_of
from ..schemes import known_sets
from .recipes import CALLS, Recipe, recipe_of
from .templates import render

MAX_INPUTS, MAX_OUTPUTS, MAX_SEGMENTS = 8, 4, 31
_BUCKETS = 32  # PQS_BUCKETS
_WITH_CONTEXT = 8  # PQS_WITH_CONTEXT
_SEEDING = 3  # PQS_SEEDING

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
    """One operation of one set, as `pqs_operation` has it."""

    set: str
    op: str
    fields: tuple[tuple[str, Role, int | None], ...]
    traits: tuple[int, ...]
    body: str

    @property
    def bucket(self) -> int:
        """The part of the catalogue in which the driver looks for it."""
        return sum(self.set.encode()) % _BUCKETS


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

    segments = [
        (order.index(part.field), c(part.offset), None if part.length is None else c(part.length))
        for part in (*layout.input, *layout.output)
    ]
    command = [c(layout.command[name]) for name in _COMMAND]
    counts = len(operation.inputs), len(operation.outputs)
    kind = 0 if design.supports(chosen.name, op) else 2 if op == SELF_TEST else 1  # PQS_ORDINARY...
    return _Entry(
        chosen.name,
        op,
        tuple((name, role, chosen.sizes[name]) for name, role in by_name.items()),
        (*counts, is_secret(op), kind, chosen.one_draw, *framing(chosen, op)),
        render("lay_out.c", command=command, segments=segments),
    )


def _entries(design: Design) -> Iterator[_Entry]:
    for layouts in (*design.layouts.values(), *design.slot_layouts.values()):
        yield from (_entry(design, op, layout) for op, layout in layouts.items())
    if is_masked(design.extra_ports):
        body = render("lay_out.c", command=[OP_SEED_MASKS, *[0] * 5], segments=[(0, "0", None)])
        seed = ("seed", Role.RANDOM, MASK_SEED_BYTES)
        yield _Entry("", "seed-masks", (seed,), (1, 0, True, _SEEDING, False, 0, 0), body)


@dataclass(frozen=True)
class _Direct:
    """One call on one set of one design, as `pqs_recipe` has it."""

    design: int
    set: str
    op: str
    with_context: bool
    recipe: Recipe

    @property
    def secret(self) -> bool:
        return is_secret(self.op)

    @property
    def bucket(self) -> int:
        call = list(CALLS).index(self.op) + _WITH_CONTEXT * self.with_context
        return (sum(self.set.encode()) + call) % _BUCKETS


def _recipes(owner: int, design: Design) -> Iterator[_Direct]:
    for layouts in design.layouts.values():
        for (op, layout), with_context in product(layouts.items(), (False, True)):
            if recipe := recipe_of(op, layout, with_context):
                yield _Direct(owner, layout.parameter_set.name, op, with_context, recipe)


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4], "big") or 1


def design_hash(design: Design) -> int:
    """What the DESIGN register holds. Designs that lay all jobs out alike share it."""
    return _hash("".join(f"{entry.set} {entry.op}\n{entry.body}" for entry in _entries(design)))


def variant_hash(design: Design) -> int:
    """What a port's VARIANT register holds. A parameter that a later release adds leaves it be."""
    values = sorted(design.parameters.items())
    changed = (f"{name}={n}" for name, n in values if n != design.choices[name].default)
    return _hash(" ".join([ascii(design.name), *changed]))


def _sizes(sets: Iterable[ParameterSet]) -> dict[str, dict[str, int]]:
    return {s.name: {role.name: size_of(s, role) or 0 for role in Role} for s in sets}


def files(designs: Sequence[Design]) -> dict[str, str]:
    """By their paths in the driver. The crate names every set, whatever the designs have."""
    owners: dict[_Entry, tuple[int, ...]] = {}
    recipes: dict[_Direct, None] = {}
    for owner, design in ((design_hash(design), design) for design in designs):
        recipes |= dict.fromkeys(_recipes(owner, design))
        for entry in _entries(design):
            owners[entry] = tuple(dict.fromkeys((*owners.get(entry, ()), owner)))
    # The plain operations come first in a bucket, since the driver's own calls look for those.
    owners = dict(sorted(owners.items(), key=lambda pair: (pair[0].bucket, ":" in pair[0].op)))
    starts = [sum(entry.bucket < bucket for entry in owners) for bucket in range(_BUCKETS + 1)]
    sets = (chosen for design in designs for chosen in design.sets.values())
    return {
        "pqs_catalog.c": render(
            "pqs_catalog.c", owners=owners, starts=starts, recipes=list(recipes)[::-1]
        ),
        "pqs_catalog.h": render("pqs_catalog.h", sizes=_sizes(sets)),
        "rust/src/sets.rs": render("sets.rs", sizes=_sizes(known_sets().values())),
    }
