"""The commands that manage a device's key slots. `keygen`, `decaps` and `sign` use them."""

from pathlib import Path
from typing import Annotated

import typer

from ..report import SCHEMA
from .commands import Json, Params, app
from .keys import Chosen, Device, Flags, Force, Key, SetName, flags_of, slot_files
from .terminal import line, print_json

group = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(group, name="slot", help="Fill, read, lock and erase the key slots of a --device.")

Number = Annotated[int, typer.Argument(metavar="N", help="The key slot, from 1.")]


@group.command("list")
def list_slots(
    design: Chosen = None, param: Params = None, device: Device = None, as_json: Json = False
) -> None:
    """Show the set of the key in each slot."""
    held = slot_files(design, param, device).held()
    if as_json:
        print_json({"schema": SCHEMA, "slots": [{"slot": n, "set": s} for n, s in held.items()]})
    else:
        line("\n".join(f"{slot:3}  {name or 'empty'}" for slot, name in held.items()))


@group.command("import")
def import_key(
    slot: Number,
    key: Key,
    flag: Flags = None,
    design: Chosen = None,
    param: Params = None,
    device: Device = None,
    force: Force = False,
) -> None:
    """Fill a slot with the seed of a key file."""
    name = slot_files(design, param, device, force).import_key(slot, key, flags_of(flag))
    line(f"Slot {slot} holds the {name} key of {key}")


@group.command()
def load(
    slot: Number,
    set_name: SetName,
    flag: Flags = None,
    design: Chosen = None,
    param: Params = None,
    device: Device = None,
    force: Force = False,
) -> None:
    """Fill a slot with a seed from the private port."""
    name = slot_files(design, param, device, force).load(slot, set_name, flags_of(flag))
    line(f"Slot {slot} holds the {name} key from the private port")


@group.command()
def public(
    slot: Number,
    pubout: Annotated[Path, typer.Option(metavar="PUB", help="DER if it ends in .der.")],
    design: Chosen = None,
    param: Params = None,
    device: Device = None,
    force: Force = False,
) -> None:
    """Write the public key of a slot."""
    name = slot_files(design, param, device, force).public(slot, pubout)
    line(f"Wrote the {name} public key to {pubout}")


@group.command()
def lock(slot: Number, design: Chosen = None, param: Params = None, device: Device = None) -> None:
    """Keep a slot from being filled or erased, until a reset."""
    slot_files(design, param, device).lock(slot)
    line(f"Slot {slot} is locked")


@group.command()
def erase(slot: Number, design: Chosen = None, param: Params = None, device: Device = None) -> None:
    """Empty a slot."""
    slot_files(design, param, device).erase(slot)
    line(f"Slot {slot} is empty")


@group.command("self-test")
def self_test(design: Chosen = None, param: Params = None, device: Device = None) -> None:
    """Have the core run its own known answers."""
    slot_files(design, param, device).self_test()
    line("The self-test passed")
