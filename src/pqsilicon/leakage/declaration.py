"""The manifest's table [leakage]: what is secret, what is public, and where the masks come in."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field, ValidationError

from ..design import Design, built_in, manifest
from ..design.manifest import Expression, Identifier, Label, Origin, Segment, Value
from ..errors import InputError
from ..io.tomlfile import Table, first_fault, read_model
from ..tools.rtl import Rtl

Words = Annotated[str, Field(min_length=1)]


class Secret(Segment):
    """With `from_keys`, the random group takes these bytes from real keys, since not all are
    valid."""

    from_keys: bool = False


Secrets = list[
    Annotated[Secret, BeforeValidator(lambda v: v if isinstance(v, dict) else {"field": v})]
]


class Public(Table):
    """`bits` holds the most that the signal may reveal in each operation, of `scheme` if given."""

    signal: Words
    scheme: Words | None = None
    reason: Words
    bits: dict[str, Expression]


class Gadget(Table):
    """A module in which shares meet. The low half of a shared port is share 0. `below` bounds the
    value of an input, at the `parameters` for which the gadget is proved."""

    shared: Annotated[list[Identifier], Field(min_length=1)]
    random: list[Identifier] = []
    clock: Identifier = "clk_i"
    parameters: dict[Identifier, Value] = {}
    below: dict[Identifier, Annotated[int, Field(gt=1)]] = {}


class Leakage(Table):
    top: Identifier | None = None
    secret: Secrets | None = None
    masks: list[Identifier] = []
    held: dict[Identifier, Value] = {}
    input_share: Identifier | None = None
    output_share: Identifier | None = None
    plain_input: Words | None = None
    steps: list[Words] = []
    public: dict[Label, Public] = {}
    gadgets: dict[Identifier, Gadget] = {}


class _Shipped(Table):
    format: int
    gadgets: dict[Identifier, Gadget] = {}
    secret: Secrets = []


def shipped(path: Path) -> _Shipped:
    """One of our own files of defaults."""
    return read_model(path, _Shipped, "a file of defaults", 1)


@dataclass(frozen=True)
class Declaration:
    """`rtl` is what is tested, and `gadgets` holds those of its modules that are gadgets."""

    table: Leakage
    origin: Origin
    rtl: Rtl
    gadgets: dict[str, Gadget]

    @classmethod
    def of(cls, design: Design) -> "Declaration":
        whole, origin = manifest.read(design.path, built_in())
        try:
            table = Leakage.model_validate(whole.leakage)
        except ValidationError as invalid:
            place, cause = first_fault(invalid, "a manifest")
            raise origin.error(["leakage", *place], cause) from None
        known = _modules(design.rtl)
        for key, name in [("top", table.top), *(("gadgets", name) for name in table.gadgets)]:
            if name and name not in known:
                raise origin.error(["leakage", key], f"no source has a module {name}")
        if table.plain_input and table.input_share:
            raise origin.error(["leakage", "plain_input"], "it contradicts input_share")
        ops = {
            op
            for kind in (design.layouts, design.slot_layouts)
            for each in kind.values()
            for op in each
        }
        schemes = {None, *(chosen.scheme for chosen in design.sets.values())}
        for name, public in table.public.items():
            if public.scheme not in schemes:
                cause = f"the design has no scheme {public.scheme}"
                raise origin.error(["leakage", "public", name, "scheme"], cause)
            if unknown := public.bits.keys() - ops:
                cause = f"the design has no operation {min(unknown)}"
                raise origin.error(["leakage", "public", name, "bits"], cause)
        rtl = replace(design.rtl, top=table.top or design.rtl.top)
        used = _modules(rtl.used())
        gadgets = shipped(Path(__file__).with_name("gadgets.toml")).gadgets | table.gadgets
        return cls(table, origin, rtl, {n: g for n, g in gadgets.items() if n in used})

    def error(self, cause: str, *place: str | int) -> InputError:
        return self.origin.error(["leakage", *place], cause)


def _modules(rtl: Rtl) -> set[str]:
    return {name for source in rtl.sources + rtl.includes for name in source.modules}
