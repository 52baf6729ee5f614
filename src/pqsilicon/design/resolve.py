"""From a manifest and parameter values to a design, checking all that can be checked."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ..errors import InputError
from ..model import Operation, ParameterSet, match_name
from ..model.expr import ExprError, evaluate
from ..model.sets import NistDraws
from ..schemes import known_sets, reserved
from ..tools.rtl import Rtl
from .manifest import Form, Manifest, Origin, OwnScheme, SchemeEntry
from .model import Design, Layout
from .ports import Port, job_ports, seeding
from .slots import slot_layouts

_WIDTHS = (8, 16, 32, 64, 128, 256, 512, 1024)
_TRIAL_LENGTH = 203  # stands in for a length that each job chooses
# Left out of a design's identity: words for the reader, and what its RTL's identity covers.
_NO_BEHAVIOUR = {"description", "leakage", "extends", "sources", "includes", "parameters"}
_ONLY_IF_USED = ("schemes", "ports", "key_slots")
_MOST_PORT_BITS = 1 << 16


@dataclass(frozen=True)
class _Part:
    """A table of [schemes], or the manifest's own sets and operations, and where it stands."""

    place: tuple[str, ...]
    entry: SchemeEntry


def resolve(manifest: Manifest, origin: Origin, overrides: Mapping[str, int]) -> Design:
    path = origin.layers[0][0]
    name = manifest.name or path.stem
    parameters = _parameters(name, manifest, origin, overrides)
    with _at(origin, "stream_width"):
        width = evaluate(manifest.stream_width, parameters)
        if width not in _WIDTHS:
            raise ExprError(f"it is {width}, and should be a power of two from 8 to 1024")

    available = _own_sets(manifest.scheme, origin) if manifest.scheme else known_sets()
    if manifest.schemes:
        available = {**known_sets(), **available}
    parts = _parts(manifest)
    _check_apart(parts, origin)
    declared, sets, layouts = dict[str, ParameterSet](), {}, {}
    for part in parts:
        own = _declared_sets(part, origin, available)
        _check_operations(part, origin, own)
        declared |= own
        for key, chosen in own.items():
            names = {**chosen.symbols, **part.entry.constants, **parameters}
            with _at(origin, *part.place, "sets", key, "when"):
                if not evaluate(part.entry.sets[key].when, names):
                    continue
            code = part.entry.sets[key].code
            if found := dict(_layouts(manifest, part, origin, chosen, code, names)):
                sets[chosen.name], layouts[chosen.name] = chosen, found
    if not sets:
        raise origin.error(["sets"], "these parameter values leave no set with an operation")
    if manifest.default_set and not match_name(manifest.default_set, declared):
        raise origin.error(["default_set"], f"{manifest.default_set!r} is not under [sets]")

    models = origin.paths(["models"], manifest.models)
    sources = [*models, *origin.paths(["sources"], manifest.sources)]
    if vhdl := [file for file in sources if file.suffix.lower() in (".vhd", ".vhdl")]:
        raise origin.error(
            ["models" if vhdl[0] in models else "sources"],
            f"{vhdl[0].name} is VHDL; convert it with ghdl synth --out=verilog\n"
            "For example: ghdl synth --std=08 --out=verilog FILES... -e ENTITY > core.v",
        )
    includes = origin.paths(["includes"], manifest.includes)
    answers = manifest.scheme.known_answers if manifest.scheme else []
    rtl = Rtl.read(manifest.top, sources, parameters, includes)
    with _at(origin, "key_slots"):
        key_slots = evaluate(manifest.key_slots, parameters)
        if not 0 <= key_slots <= 255:
            raise ExprError(f"it is {key_slots}, and should be from 0 to 255")
        slotted = {
            key: found for key in sets if key_slots and (found := slot_layouts(layouts[key]))
        }
        if key_slots and not slotted:
            raise ExprError("no set has keygen and an operation with a form seed")
    unused = {key for key in _ONLY_IF_USED if not getattr(manifest, key)}
    left_out: dict[str, Any] = dict.fromkeys(_NO_BEHAVIOUR | unused, True)
    if manifest.scheme and not manifest.scheme.nist:
        left_out["scheme"] = {"nist"}
    return Design(
        name=name,
        description=manifest.description,
        path=path,
        rtl=rtl,
        choices=manifest.parameters,
        stream_width=width,
        sets=sets,
        default_set=match_name(manifest.default_set or "", sets) or next(iter(sets)),
        layouts=layouts,
        probes=manifest.probes,
        floors=manifest.floors,
        known_answers=tuple(origin.paths(["scheme", "known_answers"], answers)),
        manifest_json=manifest.model_dump_json(exclude=left_out),
        models=tuple(models),
        adapted=_adapted(manifest, origin, rtl),
        kept_inside=tuple(manifest.departures.kept_inside),
        departures=_departures(manifest, origin, declared),
        bases=tuple(layer[0] for layer in origin.layers[1:]),
        extra_ports=tuple(_extra_ports(manifest, origin, parameters)),
        key_slots=key_slots,
        slot_layouts=slotted,
    )


def _parts(manifest: Manifest) -> list[_Part]:
    parts = [_Part(("schemes", name), entry) for name, entry in manifest.schemes.items()]
    if not manifest.sets:
        return parts
    own = SchemeEntry.model_construct(
        sets=manifest.sets, operations=manifest.operations, floors=manifest.floors
    )
    return [_Part((), own), *parts]


def _check_apart(parts: list[_Part], origin: Origin) -> None:
    """The command names no scheme, so no two schemes may share a set or its code."""
    taken: dict[str, int] = {}
    for part in parts:
        for key, entry in part.entry.sets.items():
            place = [*part.place, "sets", key]
            if match_name(key, taken):
                raise origin.error(place, "another scheme has this set")
            if other := next((name for name, code in taken.items() if code == entry.code), None):
                raise origin.error(place, f"the code {entry.code} is that of {other}")
        taken |= {key: entry.code for key, entry in part.entry.sets.items()}


def _extra_ports(
    manifest: Manifest, origin: Origin, parameters: Mapping[str, int]
) -> Iterator[Port]:
    for name, entry in manifest.ports.items():
        if any(port.name == name for port in job_ports(8)):
            raise origin.error(["ports", name], "it is a port of the job interface")
        with _at(origin, "ports", name, "bits"):
            bits = evaluate(entry.bits, parameters)
            if not 1 <= bits <= _MOST_PORT_BITS:
                raise ExprError(f"it is {bits}, and should be from 1 to {_MOST_PORT_BITS:,}")
        if entry.tie and entry.direction == "output":
            raise origin.error(["ports", name, "tie"], "only an input is tied")
        if entry.tie >> bits:
            raise origin.error(["ports", name, "tie"], f"it does not fit in {bits} bits")
        yield Port(entry.direction, name, bits, entry.tie, seeding(manifest.ports, name, bits))


def _adapted(manifest: Manifest, origin: Origin, rtl: Rtl) -> str | None:
    if not manifest.adapter:
        return None
    core = manifest.adapter.core
    declaration = re.compile(rf"\bmodule\s+(automatic\s+)?{core}\b".encode())
    if core == manifest.top:
        raise origin.error(["adapter", "core"], "it should be a module inside the top module")
    if not any(declaration.search(file.content) for file in rtl.sources + rtl.includes):
        raise origin.error(["adapter", "core"], f"no source has a module {core}")
    return core


def _departures(
    manifest: Manifest, origin: Origin, sets: Mapping[str, ParameterSet]
) -> tuple[str, ...]:
    stated, words = manifest.departures, []
    operations = [op for chosen in sets.values() for op in chosen.operations.values()]
    for index, field in enumerate(stated.kept_inside):
        if not any(field in operation.outputs for operation in operations):
            raise origin.error(["departures", "kept_inside", index], f"no operation makes {field}")
        words.append(f"{field} stays inside the core, so no cycles go to moving it")
    if not stated.key_checks:
        words.append("it checks no keys")
    if manifest.models:
        words.append("its vendor blocks are measured as behavioural models")
    return (*words, *stated.notes)


@contextmanager
def _at(origin: Origin, *place: str | int) -> Iterator[None]:
    try:
        yield
    except ExprError as error:
        raise origin.error(place, str(error)) from None


def _parameters(
    design: str, manifest: Manifest, origin: Origin, overrides: Mapping[str, int]
) -> dict[str, int]:
    values = {}
    for name, parameter in manifest.parameters.items():
        if parameter.values is not None and parameter.default not in parameter.values:
            raise origin.error(
                ["parameters", name, "default"],
                f"{parameter.default} is not among the values {parameter.values}",
            )
        values[name] = parameter.default
    spelt: dict[str, str] = {}
    for given, value in overrides.items():
        found = given if given in values else match_name(given, values)
        if found is None:
            raise InputError(
                f"{design} has no parameter {given!r}; it has {', '.join(values) or 'none'}"
            )
        if (first := spelt.setdefault(found, given)) != given:
            raise InputError(f"{design}: {found} is given twice, as {first} and {given}; keep one")
        allowed = manifest.parameters[found].values
        if not isinstance(value, int) or value not in (allowed or range(1 << 31)):
            choice = ", ".join(map(str, allowed)) if allowed else "0 to 2^31 - 1"
            raise InputError(f"{design}: {found} cannot be {value!r}; it takes {choice}")
        values[found] = int(value)
    return values


def _own_sets(scheme: OwnScheme, origin: Origin) -> dict[str, ParameterSet]:
    operations = {}
    for op, entry in scheme.operations.items():
        place = ["scheme", "operations", op]
        if not re.fullmatch(r"[\w.+-]+(:[\w.+-]+)?", op, re.ASCII):
            raise origin.error(place, "the name should be OPERATION or OPERATION:FORM")
        fields = entry.inputs + entry.outputs
        if unknown := [field for field in fields if field not in scheme.fields]:
            raise origin.error(place, f"{unknown[0]} is not under [scheme.fields]")
        if len(set(fields)) < len(fields):
            raise origin.error(place, "it names a field twice")
        operations[op] = Operation(tuple(entry.inputs), tuple(entry.outputs), entry.work)
    if unknown := [field for field in scheme.public if field not in scheme.fields]:
        raise origin.error(["scheme", "public"], f"{unknown[0]} is not under [scheme.fields]")
    sets, public = {}, tuple(scheme.public)
    nist = NistDraws(**scheme.nist.model_dump()) if scheme.nist else None
    for name, symbols in scheme.sets.items():
        sizes: dict[str, int | None] = {}
        for field, size in scheme.fields.items():
            with _at(origin, "scheme", "fields", field):
                sizes[field] = value = None if size == "variable" else evaluate(size, symbols)
                if value is not None and not 0 <= value < 1 << 32:
                    raise ExprError(f"it is {value} bytes for {name}")
        if taken := reserved(name):
            raise origin.error(["scheme", "sets", name], f"{taken} is a built-in set")
        main = tuple(op for op in operations if ":" not in op)
        sets[name] = ParameterSet(
            name, scheme.name, symbols, sizes, operations, main, public, nist=nist, own=True
        )
    return sets


def _declared_sets(
    part: _Part, origin: Origin, available: Mapping[str, ParameterSet]
) -> dict[str, ParameterSet]:
    declared = {}
    for key in part.entry.sets:
        found = match_name(key, available)
        if found is None:
            raise origin.error(
                [*part.place, "sets", key],
                f"no scheme has this set; there are {', '.join(available)}",
            )
        declared[key] = available[found]
    return declared


def _check_operations(part: _Part, origin: Origin, sets: Mapping[str, ParameterSet]) -> None:
    known = dict.fromkeys(op for chosen in sets.values() for op in chosen.operations)
    for op, place, _ in _forms(part):
        if op not in known:
            raise origin.error(place, f"no set has this operation; they have {', '.join(known)}")


def _forms(part: _Part) -> Iterator[tuple[str, tuple[str, ...], Form]]:
    for name, entry in part.entry.operations.items():
        place = (*part.place, "operations", name)
        yield name, place, entry
        for form_name, form in entry.forms.items():
            yield f"{name}:{form_name}", (*place, "forms", form_name), form


def _layouts(
    manifest: Manifest,
    part: _Part,
    origin: Origin,
    chosen: ParameterSet,
    set_code: int,
    names: Mapping[str, int],
) -> Iterator[tuple[str, Layout]]:
    limit = part.entry.cycle_limit
    for op, place, form in _forms(part):
        entry = part.entry.operations[op.partition(":")[0]]
        with _at(origin, *place, "when"):
            wanted = evaluate(entry.when, names) and evaluate(form.when, names)
        if not wanted or op not in chosen.operations:
            continue
        merged = entry.model_copy(update={key: value for key, value in form if value is not None})
        layout = Layout(
            parameter_set=chosen,
            operation=chosen.operations[op],
            names=names,
            command={
                "op": entry.code,
                "set": set_code,
                "flags": merged.flags or 0,
                "msg_len": merged.msg_len or 0,
                "ctx_len": merged.ctx_len or 0,
                "out_len": merged.out_len or 0,
            },
            input=merged.input or [],
            output=merged.output or [],
            cycle_limit=manifest.cycle_limit if limit is None else limit,
            floors=part.entry.floors,
        )
        _check_layout(layout, manifest, part, origin, place)
        yield op, layout


def _check_layout(
    layout: Layout, manifest: Manifest, part: _Part, origin: Origin, place: tuple[str, ...]
) -> None:
    operation, chosen = layout.operation, layout.parameter_set
    lengths = {
        field: _TRIAL_LENGTH if (size := chosen.sizes[field]) is None else size
        for field in operation.inputs + operation.outputs
    }
    for side, segments, fields in (
        ("input", layout.input, operation.inputs),
        ("output", layout.output, operation.outputs),
    ):
        for index, segment in enumerate(segments):
            with _at(origin, *place, side, index):
                if segment.field not in fields:
                    raise ExprError(
                        f"{segment.field} is not an {side} of this operation "
                        f"(it has {', '.join(fields) or 'none'})"
                    )
                span = layout.span(segment, lengths)
                end = span.offset + span.length
                if not 0 <= span.offset <= end <= lengths[span.field]:
                    raise ExprError(
                        f"bytes {span.offset} to {end} are not within {span.field}, "
                        f"which has {lengths[span.field]} for {chosen.name}"
                    )
    with _at(origin, *place):
        plan = layout.plan(lengths)
        work = layout.work(lengths)
    kept = manifest.departures.kept_inside
    for side, spans in (("input", plan.input), ("output", plan.output)):
        if moved := [span.field for span in spans if span.field in kept]:
            raise origin.error([*place, side], f"{moved[0]} is under departures.kept_inside")
    for field in (field for field in operation.outputs if field not in kept):
        covered = 0
        for span in sorted(plan.output, key=lambda span: span.offset):
            if span.field == field and span.offset <= covered:
                covered = max(covered, span.offset + span.length)
        if covered < lengths[field]:
            raise origin.error(
                [*place, "output"], f"no segment holds byte {covered} of {field} for {chosen.name}"
            )
    with _at(origin, *(() if part.entry.cycle_limit is None else part.place), "cycle_limit"):
        if evaluate(layout.cycle_limit, layout.names, lengths) < 1:
            raise ExprError("it should be at least 1")
    for engine, floor in layout.floors.items() if work else ():
        with _at(origin, *part.place, "floors", engine):
            evaluate(floor, {**layout.names, **work}, lengths)
