"""The manifest file: its fields, and reading one together with those that it extends."""

import glob
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationError

from ..errors import InputError
from ..io.tomlfile import Place, Table, error_at, first_fault, read_table
from ..tools.rtl import IDENTIFIER

FORMAT = 1

_TAKEN = ("operations", "floors", "cycle_limit")  # by a scheme, from the manifest that it extends

_STEP = rf"{IDENTIFIER}(\[[0-9]+\])*"
_PATTERNS = {
    rf"^{IDENTIFIER}$": "letters, digits and _, with no digit first",
    r"^[A-Za-z0-9][A-Za-z0-9_.+-]*$": "letters, digits and _ . + -",
    rf"^{_STEP}(\.{_STEP})*$": "a signal's path below the top module, such as u_alu.busy",
    r"^(any|[0-9A-F]{16})$": "any, or the first 16 hex digits of a seed, in capitals",
    r"^ *([0-9]{1,8}(\*[0-9]{1,7})?( +|$))*$": 'sizes of draws, such as "32 4*761"',
}
_IDENTIFIER, _LABEL, _SIGNAL, _SEED, _DRAWS = _PATTERNS


def _expression(value: object) -> object:
    if not isinstance(value, int | str):
        raise ValueError("should be a whole number, or an expression in quotes")
    return int(value) if isinstance(value, bool) else value


def _short_for(key: str) -> BeforeValidator:
    """A bare value stands for the table that holds only `key`."""
    return BeforeValidator(lambda value: value if isinstance(value, dict) else {key: value})


Identifier = Annotated[str, Field(pattern=_IDENTIFIER)]
Label = Annotated[str, Field(pattern=_LABEL)]
Expression = Annotated[int | str, BeforeValidator(_expression)]
Code = Annotated[int, Field(ge=0, le=255)]
Value = Annotated[int, Field(ge=0, lt=1 << 31)]


class Parameter(Table):
    default: Value
    values: list[Value] | None = None
    description: str = ""


class SetEntry(Table):
    code: Code
    when: Expression = 1


class Segment(Table):
    field: Identifier
    offset: Expression = 0
    length: Expression | None = None


Segments = list[Annotated[Segment, _short_for("field")]]


class Form(Table):
    """What a form leaves out is the operation's."""

    when: Expression = 1
    flags: Expression | None = None
    msg_len: Expression | None = None
    ctx_len: Expression | None = None
    out_len: Expression | None = None
    input: Segments | None = None
    output: Segments | None = None


class OperationEntry(Form):
    code: Code
    forms: dict[Label, Form] = {}


Sets = Annotated[dict[Label, Annotated[SetEntry, _short_for("code")]], Field(min_length=1)]
Operations = Annotated[dict[Label, OperationEntry], Field(min_length=1)]


class SchemeEntry(Table):
    """Sets that share their operations. With no `cycle_limit`, it has the design's."""

    sets: Sets
    operations: Operations
    cycle_limit: Expression | None = None
    floors: dict[Label, Expression] = {}
    constants: dict[Identifier, Value] = {}


class PortEntry(Table):
    direction: Literal["input", "output"]
    bits: Expression = 1
    tie: Annotated[int, Field(ge=0)] = 0


class OwnOperation(Table):
    inputs: list[Identifier]
    outputs: list[Identifier] = []
    work: dict[Identifier, Expression] = {}


class Nist(Table):
    generator: Literal["drbg", "shake256"] = "drbg"
    draws: dict[
        Annotated[str, Field(pattern=_SEED)],
        dict[
            Literal["keygen", "encaps", "decaps", "sign", "verify"],
            Annotated[str, Field(pattern=_DRAWS)],
        ],
    ] = {}


class OwnScheme(Table):
    name: Label
    sets: dict[Label, dict[Identifier, int]]
    fields: dict[Identifier, Expression]
    operations: dict[Annotated[str, Field(min_length=1)], OwnOperation]
    known_answers: list[str] = []
    public: list[Identifier] = []
    nist: Nist | None = None


class Adapter(Table):
    core: Identifier


class Departures(Table):
    """Where a core does less than the job interface promises."""

    kept_inside: list[Identifier] = []
    key_checks: bool = True
    notes: list[str] = []


class Manifest(Table):
    format: int
    name: Label | None = None
    description: str = ""
    top: Identifier
    sources: Annotated[list[str], Field(min_length=1)]
    includes: list[str] = []
    models: list[str] = []
    adapter: Adapter | None = None
    departures: Departures = Departures()
    stream_width: Expression = 64
    cycle_limit: Expression = 1_000_000
    default_set: str | None = None
    parameters: dict[Identifier, Parameter] = {}
    scheme: OwnScheme | None = None
    sets: Sets = {}
    operations: Operations = {}
    schemes: dict[Label, SchemeEntry] = {}
    ports: dict[Identifier, PortEntry] = {}
    key_slots: Expression = 0
    probes: dict[Label, Annotated[str, Field(pattern=_SIGNAL)]] = {}
    floors: dict[Label, Expression] = {}
    leakage: dict[str, Any] = {}  # leakage/declaration.py checks it


@dataclass(frozen=True)
class Origin:
    """The files of a manifest, the one that was asked for first, to trace a key to its file."""

    layers: tuple[tuple[Path, dict[str, Any]], ...]

    def file_of(self, place: Place) -> Path:
        def depth(table: Any) -> int:
            for count, key in enumerate(place):
                try:
                    table = table[key]
                except (KeyError, IndexError, TypeError):
                    return count
            return len(place)

        return max(self.layers, key=lambda layer: depth(layer[1]))[0]

    def error(self, place: Place, cause: str) -> InputError:
        return error_at(self.file_of(place), place, cause)

    def paths(self, place: Place, patterns: Sequence[str]) -> list[Path]:
        """The files that the list at `place` names, from the folder of the file that holds it."""
        folder = self.file_of(place).parent
        found = []
        for index, pattern in enumerate(patterns):
            names = [pattern.replace("\\", "/")]
            if "*" in pattern and "\0" not in pattern:
                wild = "*".join(map(glob.escape, names[0].split("*")))
                names = sorted(glob.glob(wild, root_dir=folder))  # noqa: PTH207
            files = [folder / name for name in names]
            if not files or not all(map(os.path.isfile, files)):
                raise self.error((*place, index), f"there is no file {folder / pattern}")
            found += [file.resolve() for file in files]
        return found


def read(path: Path, built_in: dict[str, Path]) -> tuple[Manifest, Origin]:
    """Read the manifest at `path`. It may extend a file, or a design of `built_in`."""
    merged, layers = _read_chain(path, built_in)
    schemes = merged.get("schemes")
    for name, entry in schemes.items() if isinstance(schemes, dict) else ():
        if isinstance(entry, dict) and "extends" in entry:
            whole = _extended_scheme(name, entry, layers, built_in)
            merged["schemes"] = {**merged["schemes"], name: whole}
    origin = Origin(tuple(layers))
    return _validated(merged, origin), origin


_Layers = list[tuple[Path, dict[str, Any]]]


def _read_chain(path: Path, built_in: dict[str, Path]) -> tuple[dict[str, Any], _Layers]:
    layers: _Layers = []
    while True:
        table = read_table(path, "a manifest", FORMAT)
        base = table.pop("extends", None)
        if layers:
            table.pop("name", None)
        layers.append((path, table))
        if base is None:
            break
        parent = _find_base(path, ["extends"], base, built_in)
        if any(parent.samefile(seen) for seen, _ in layers):
            raise InputError(f"{path}: extends: {parent} leads back to this file")
        path = parent
    merged: dict[str, Any] = {}
    for _, table in reversed(layers):
        merged = _merge(merged, table)
    return merged, layers


def _find_base(path: Path, place: Place, base: object, built_in: dict[str, Path]) -> Path:
    if not isinstance(base, str):
        raise error_at(path, place, "should be a path or a design's name, in quotes")
    parent = built_in.get(base) or path.parent / base.replace("\\", "/")
    if not os.path.isfile(parent):  # noqa: PTH113 - this one takes any string
        raise error_at(path, place, f"there is no file {parent}")
    return parent


def _extended_scheme(
    name: str, entry: dict[str, Any], layers: _Layers, built_in: dict[str, Path]
) -> dict[str, Any]:
    """The scheme's table over what it takes from another manifest, whose files join `layers`."""
    place = ["schemes", name, "extends"]
    holder = Origin(tuple(layers)).file_of(place)
    path = _find_base(holder, place, entry["extends"], built_in)
    table, chain = _read_chain(path, built_in)
    if "schemes" in table:
        raise error_at(holder, place, f"{path} should hold one scheme, and has [schemes]")
    base = _validated(table, Origin(tuple(chain)))
    taken = {key: table.get(key, getattr(base, key)) for key in _TAKEN}
    taken["constants"] = {key: parameter.default for key, parameter in base.parameters.items()}
    for file, own in chain:
        layers.append((file, {"schemes": {name: {key: own[key] for key in _TAKEN if key in own}}}))
    return _merge(taken, {key: value for key, value in entry.items() if key != "extends"})


def _validated(table: dict[str, Any], origin: Origin) -> Manifest:
    try:
        manifest = Manifest.model_validate(table)
    except ValidationError as invalid:
        raise origin.error(*first_fault(invalid, "a manifest", _PATTERNS)) from None
    if manifest.sets or manifest.operations or not manifest.schemes:
        for key in ("sets", "operations"):
            if key not in table:
                raise origin.error([key], "it is missing")
    return manifest


def _merge(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in over.items():
        both = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merge(base[key], value) if both else value
    return merged
