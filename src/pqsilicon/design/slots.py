"""The operations of a core with key slots (docs/vault.md), derived from a set's ordinary ones.

A slot holds the seed: the randomness that `keygen` takes. So each form `seed` of an operation has
a form `slot`, with the same command and without the seed's segments.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..model import Operation, ParameterSet
from ..model.roles import Role, fields_with
from .manifest import Segment
from .model import Layout

SELF_TEST = "self-test"
"""The one operation here that takes the slot 0."""

_CODES = {"import": 9, "load": 10, "public": 11, "lock": 12, "erase": 13, SELF_TEST: 14}
_OF_NO_SET = ("lock", "erase", SELF_TEST)
_SLOWER = 4  # a job from a slot is checked by running more, and so may take this many cycle limits


def seed_fields(chosen: ParameterSet) -> list[str]:
    return fields_with(chosen, "keygen", Role.RANDOM)


def slot_form(op: str) -> str | None:
    """`sign:slot-mu` for `sign:seed-mu`, and None for an operation that takes no seed."""
    return op.replace(":seed", ":slot") if ":seed" in op else None


def slot_layouts(ordinary: Mapping[str, Layout]) -> dict[str, Layout]:
    """For one set. It has none unless it makes keys from seeds, and uses them so."""
    using = {form: layout for op, layout in ordinary.items() if (form := slot_form(op))}
    if not using or "keygen" not in ordinary:
        return {}
    keygen = ordinary["keygen"]
    chosen, seed = keygen.parameter_set, seed_fields(keygen.parameter_set)
    public = fields_with(chosen, "keygen", Role.PUBLIC_KEY)

    def own(op: str, inputs: Sequence[str] = (), outputs: Sequence[str] = ()) -> Layout:
        codes = {"op": _CODES.get(op, keygen.command["op"]), "flags": 0}
        return replace(
            keygen,
            operation=Operation(tuple(inputs), tuple(outputs)),
            command={**keygen.command, **codes, **({"set": 0} if op in _OF_NO_SET else {})},
            input=[Segment(field=name) for name in inputs],
            output=[Segment(field=name) for name in outputs],
        )

    layouts = {
        "keygen:slot": own("keygen", seed, public),
        **{form: layout.without(*seed) for form, layout in using.items()},
        "import": own("import", seed),
        "public": own("public", outputs=public),
        **{op: own(op) for op in ("load", *_OF_NO_SET)},
    }
    operations = {op: layout.operation for op, layout in layouts.items()}
    wider = replace(chosen, operations={**chosen.operations, **operations})
    return {
        op: replace(layout, parameter_set=wider, cycle_limit=f"{_SLOWER} * ({layout.cycle_limit})")
        for op, layout in layouts.items()
    }
