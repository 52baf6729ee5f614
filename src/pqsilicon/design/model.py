"""A design with its parameters fixed, and how it lays a job out on the job interface."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..model import Job, KeyFlag, Operation, ParameterSet, match_name
from ..model.expr import Expr, ExprError, evaluate
from ..model.roles import Role, roles
from ..tools.rtl import Rtl
from .manifest import Parameter, Segment
from .ports import Port

# The lowest bit and the width of each field of the command.
COMMAND_FIELDS = {
    "op": (0, 8),
    "set": (8, 8),
    "flags": (16, 16),
    "msg_len": (32, 32),
    "out_len": (64, 32),
    "ctx_len": (96, 8),
    "key_slot": (104, 8),
    "reserved": (112, 16),
}

_PRIVATE = {KeyFlag.PRIVATE_RANDOM: Role.RANDOM, KeyFlag.PRIVATE_SECRET: Role.SHARED_SECRET}


def command_word(**fields: int) -> int:
    """The 128-bit command with these fields, and zero in the others."""
    word = 0
    for name, value in fields.items():
        shift, bits = COMMAND_FIELDS[name]
        if not 0 <= value < 1 << bits:
            raise ExprError(f"{name} is {value}, which does not fit in {bits} bits")
        word |= value << shift
    return word


@dataclass(frozen=True)
class Span:
    """A segment with its numbers worked out."""

    field: str
    offset: int
    length: int


@dataclass(frozen=True)
class Plan:
    """One job on the job interface. `lengths` holds the bytes of each of its fields."""

    command: int
    input: tuple[Span, ...]
    output: tuple[Span, ...]
    lengths: Mapping[str, int]


@dataclass(frozen=True)
class Layout:
    """One operation or form, on one parameter set of one design."""

    parameter_set: ParameterSet
    operation: Operation
    names: Mapping[str, int]
    command: Mapping[str, Expr]
    input: Sequence[Segment]
    output: Sequence[Segment]
    cycle_limit: Expr
    floors: Mapping[str, Expr] = field(default_factory=dict)

    def without(self, *fields: str) -> "Layout":
        """With those fields gone from the operation and from its packets."""
        inputs, outputs = (
            tuple(name for name in side if name not in fields)
            for side in (self.operation.inputs, self.operation.outputs)
        )
        return replace(
            self,
            operation=replace(self.operation, inputs=inputs, outputs=outputs),
            input=[segment for segment in self.input if segment.field not in fields],
            output=[segment for segment in self.output if segment.field not in fields],
        )

    def plan(self, lengths: Mapping[str, int]) -> Plan:
        fields = {name: evaluate(expr, self.names, lengths) for name, expr in self.command.items()}
        return Plan(
            command_word(**fields),
            tuple(self.span(segment, lengths) for segment in self.input),
            tuple(self.span(segment, lengths) for segment in self.output),
            lengths,
        )

    def codes(self) -> dict[str, int]:
        """The fields of the command that say what the job is."""
        lengths = dict.fromkeys(self.operation.inputs + self.operation.outputs, 0)
        names = ("op", "set", "flags")
        return {name: evaluate(self.command[name], self.names, lengths) for name in names}

    def span(self, segment: Segment, lengths: Mapping[str, int]) -> Span:
        offset = evaluate(segment.offset, self.names, lengths)
        if segment.length is None:
            return Span(segment.field, offset, lengths[segment.field] - offset)
        return Span(segment.field, offset, evaluate(segment.length, self.names, lengths))

    def work(self, lengths: Mapping[str, int]) -> dict[str, int]:
        counts = self.operation.work
        return {name: evaluate(expr, self.names, lengths) for name, expr in counts.items()}


@dataclass(frozen=True)
class Design:
    """A manifest with its parameters fixed. `layouts` is indexed by set, then by operation."""

    name: str
    description: str
    path: Path
    rtl: Rtl
    choices: Mapping[str, Parameter]
    stream_width: int
    sets: Mapping[str, ParameterSet]
    default_set: str
    layouts: Mapping[str, Mapping[str, Layout]]
    probes: Mapping[str, str]
    floors: Mapping[str, Expr]
    known_answers: tuple[Path, ...]
    manifest_json: str
    models: tuple[Path, ...] = ()
    """Those of the sources that stand in for vendor blocks."""
    adapted: str | None = None
    """The user's own module, where the top module is an adapter around it."""
    kept_inside: tuple[str, ...] = ()
    departures: tuple[str, ...] = ()
    """In words, for reports."""
    bases: tuple[Path, ...] = ()
    """The manifests that this one extends."""
    extra_ports: tuple[Port, ...] = ()
    """Those beyond the job interface."""
    key_slots: int = 0
    slot_layouts: Mapping[str, Mapping[str, Layout]] = field(default_factory=dict)
    """The operations that come with key slots, indexed as `layouts` is."""

    @property
    def files(self) -> tuple[Path, ...]:
        """Every file that the design was read from."""
        rtl = (source.path for source in self.rtl.sources + self.rtl.includes)
        return (self.path, *self.bases, *rtl, *self.known_answers)

    @property
    def parameters(self) -> Mapping[str, int]:
        return self.rtl.parameters

    @property
    def identity(self) -> list[object]:
        """What a cache key needs to know of the design."""
        return [self.name, self.manifest_json, self.rtl.identity]

    def summary(self) -> dict[str, Any]:
        """The design's entry in `list --json`."""
        return {
            "name": self.name,
            "description": self.description,
            "top": self.rtl.top,
            "departures": list(self.departures),
            "stream_width": self.stream_width,
            "key_slots": self.key_slots,
            "sets": list(self.sets),
            "default_set": self.default_set,
            "operations": list(dict.fromkeys(op for ops in self.layouts.values() for op in ops)),
            "parameters": {name: choice.model_dump() for name, choice in self.choices.items()},
        }

    def find_set(self, name: str | None) -> ParameterSet:
        """The set with that name in any letter case, or the design's default."""
        found = self.default_set if name is None else match_name(name, self.sets)
        if found is None:
            raise InputError(f"{self.name} has no set {name!r}; it has {', '.join(self.sets)}")
        return self.sets[found]

    def supports(self, set_name: str, op: str) -> bool:
        return op in self.layouts.get(set_name, {})

    def check_slot(self, slot: int) -> None:
        if not self.key_slots:
            raise InputError(f"{self.name} has no key slots")
        if not isinstance(slot, int) or not 1 <= slot <= self.key_slots:
            raise InputError(f"{self.name} has the key slots 1 to {self.key_slots}, not {slot!r}")

    def layout(self, job: Job) -> Layout:
        name = self.find_set(job.set).name
        layouts = {**self.layouts[name], **self.slot_layouts.get(name, {})}
        if job.op not in layouts:
            raise InputError(
                f"{self.name} has no {job.op!r} for {job.set}; it has {', '.join(layouts)}"
            )
        layout = layouts[job.op]
        return self._keyed(layout, job) if job.slot or job.flags else layout

    def _keyed(self, layout: Layout, job: Job) -> Layout:
        """With the job's slot and flags, and without the fields that take the private port. The
        core decides which flags go with which operation."""
        self.check_slot(job.slot or 1)
        private = [role for flag, role in _PRIVATE.items() if job.flags & flag]
        by_name = roles(layout.parameter_set, job.op)
        flags = f"({layout.command['flags']}) | {job.flags:d}"
        kept = layout.without(*(name for name, role in by_name.items() if role in private))
        return replace(kept, command={**layout.command, "flags": flags, "key_slot": job.slot})

    def plan(self, job: Job) -> Plan:
        """Lay the job out. An input of the wrong length stays so, for the core to refuse."""
        layout = self.layout(job)
        operation, sizes = layout.operation, layout.parameter_set.sizes
        if set(job.inputs) != set(operation.inputs):
            raise InputError(
                f"{job.op} takes {', '.join(operation.inputs)}, not {', '.join(job.inputs)}"
            )
        lengths = {name: len(value) for name, value in job.inputs.items()}
        for name in operation.outputs:
            size = job.sizes.get(name, sizes[name])
            if size is None:
                raise InputError(f"{job.op} on {job.set} needs the size of {name}")
            lengths[name] = size
        try:
            return layout.plan(lengths)
        except ExprError as error:
            raise InputError(f"{self.path}: operation {job.op}: {error}") from None

    def cycle_limit(self, job: Job) -> int:
        """The cycles after which the job counts as hung, if nothing stalls."""
        layout = self.layout(job)
        return evaluate(layout.cycle_limit, layout.names, self.plan(job).lengths)

    def floor(self, job: Job) -> dict[str, int]:
        """The fewest cycles that each engine needs, where the scheme counts the job's work."""
        layout, lengths = self.layout(job), self.plan(job).lengths
        if not layout.operation.work:
            return {}
        try:
            names = {**layout.names, **layout.work(lengths)}
            return {name: evaluate(expr, names, lengths) for name, expr in layout.floors.items()}
        except ExprError as error:
            raise InputError(f"{self.path}: floors: {error}") from None
