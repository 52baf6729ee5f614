"""The commands that work on key files."""

import os
from pathlib import Path
from typing import Annotated

import typer

from ..errors import CoreFault, InputError
from ..host import KeyFiles, KeyFlag
from ..host.slotfiles import SlotFiles
from .commands import DEVICE_HELP, Params, _load, app
from .terminal import line


def _file(flag: str, metavar: str, about: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(flag, metavar=metavar, help=about)
    return option


_KEY = _file("--key", "KEY", "The private key, in PEM or DER.")
_FLAGS = {
    name.lower().replace("_", "-"): flag
    for name, flag in KeyFlag.__members__.items()
    if flag != KeyFlag.PRIVATE_SECRET
}

Key = Annotated[Path, _KEY]
KeyOrSlot = Annotated[Path | None, _KEY]
Slot = Annotated[
    int | None, typer.Option(metavar="N", help="A key slot of --device, in place of a key file.")
]
Flags = Annotated[
    list[str] | None,
    typer.Option("--flag", metavar="FLAG", help=f"For a slot; repeat it. {', '.join(_FLAGS)}."),
]
SetName = Annotated[str, typer.Option("--set", metavar="SET", help="Such as ML-KEM-768.")]
Public = Annotated[Path, _file("--pub", "PUB", "The public key, in PEM or DER.")]
Secret = Annotated[Path, _file("--secret", "SS", "The shared secret to write, with mode 0600.")]
Message = Annotated[Path, _file("--in", "MSG", "The message.")]
Chosen = Annotated[
    str | None,
    typer.Option("--design", metavar="DESIGN", help="By default, a built-in one that has the set."),
]
Device = Annotated[Path | None, typer.Option("--device", "--uio", metavar="PATH", help=DEVICE_HELP)]
Force = Annotated[bool, typer.Option("--force", help="Replace existing keys and secrets.")]
Context = Annotated[str | None, typer.Option(metavar="TEXT", help="The context string.")]
ContextHex = Annotated[str | None, typer.Option(metavar="HEX", help="The same, in hex.")]


def _files(
    design: str | None, param: list[str] | None, device: Path | None, force: bool = False
) -> KeyFiles:
    if param and not design:
        raise InputError("--param needs --design")
    return KeyFiles(_load(design, param) if design else None, force=force, device=device)


def slot_files(
    design: str | None, param: list[str] | None, device: Path | None, force: bool = False
) -> SlotFiles:
    if not (device and design):
        raise InputError(
            "a key slot needs --device, and --design to say what the device holds\n"
            "To simulate one, run the program of: pqsilicon simulator vault --bus serial"
        )
    return SlotFiles(_load(design, param), device, force)


def flags_of(names: list[str] | None) -> int:
    if unknown := [name for name in names or () if name.lower() not in _FLAGS]:
        raise InputError(f"there is no --flag {unknown[0]!r}; there are {', '.join(_FLAGS)}")
    return sum({_FLAGS[name.lower()] for name in names or ()})


def _place(option: str, file: Path | None, slot: int | None, flags: object = None) -> Path | int:
    """Of the private key."""
    if file is not None and slot is None and not flags:
        return file
    if file is None and slot is not None:
        return slot
    raise InputError(
        "--flag needs --slot"
        if slot is None and flags
        else f"give {option} or --slot, and not both"
    )


def _context(text: str | None, digits: str | None) -> bytes:
    if text is not None and digits is not None:
        raise InputError("give --context or --context-hex, not both")
    try:
        return bytes.fromhex(digits) if digits else os.fsencode(text or "")
    except ValueError:
        raise InputError(f"--context-hex {digits!r}: expected pairs of hex digits") from None


@app.command()
def keygen(
    set_name: SetName,
    pubout: Annotated[Path, _file("--pubout", "PUB", "The public key; DER if it ends in .der.")],
    out: Annotated[Path | None, _file("--out", "KEY", "The private key; likewise.")] = None,
    slot: Slot = None,
    flag: Flags = None,
    design: Chosen = None,
    param: Params = None,
    device: Device = None,
    force: Force = False,
) -> None:
    """Make a key pair in OpenSSL's format. A simulator is for development, not for real keys."""
    place, options = _place("--out", out, slot, flag), (design, param, device, force)
    if isinstance(place, Path):
        name = _files(*options).keygen(set_name, place, pubout)
    else:
        name = slot_files(*options).generate(place, set_name, pubout, flags_of(flag))
    line(f"Wrote the {name} private key to {out or f'slot {slot}'} and its public key to {pubout}")


@app.command()
def encaps(
    pub: Public,
    out: Annotated[Path, _file("--out", "CT", "The ciphertext to write.")],
    secret: Secret,
    design: Chosen = None,
    param: Params = None,
    device: Device = None,
    force: Force = False,
) -> None:
    """Make a shared secret and its ciphertext for a public key."""
    name = _files(design, param, device, force).encaps(pub, out, secret)
    line(f"Wrote the {name} ciphertext to {out} and its secret to {secret}")


@app.command()
def decaps(
    ciphertext: Annotated[Path, _file("--in", "CT", "The ciphertext.")],
    secret: Secret,
    key: KeyOrSlot = None,
    slot: Slot = None,
    design: Chosen = None,
    param: Params = None,
    device: Device = None,
    force: Force = False,
) -> None:
    """Recover the shared secret of a ciphertext."""
    place, options = _place("--key", key, slot), (design, param, device, force)
    if isinstance(place, Path):
        name = _files(*options).decaps(place, ciphertext, secret)
    else:
        name = slot_files(*options).decaps(place, ciphertext, secret)
    line(f"Wrote the {name} secret to {secret}")


@app.command()
def sign(
    message: Message,
    out: Annotated[Path, _file("--out", "SIG", "The signature to write.")],
    key: KeyOrSlot = None,
    slot: Slot = None,
    flag: Flags = None,
    context: Context = None,
    context_hex: ContextHex = None,
    design: Chosen = None,
    param: Params = None,
    device: Device = None,
    force: Force = False,
) -> None:
    """Write a detached signature of a file."""
    place, options = _place("--key", key, slot, flag), (design, param, device, force)
    given = message, out, _context(context, context_hex)
    if isinstance(place, Path):
        name = _files(*options).sign(place, *given)
    else:
        name = slot_files(*options).sign(place, *given, flags_of(flag))
    line(f"Wrote the {name} signature to {out}")


@app.command()
def verify(
    pub: Public,
    message: Message,
    sig: Annotated[Path, _file("--sig", "SIG", "The signature.")],
    context: Context = None,
    context_hex: ContextHex = None,
    design: Chosen = None,
    param: Params = None,
    device: Device = None,
) -> None:
    """Check a detached signature. The exit status is 0 only if the core accepts it."""
    if not _files(design, param, device).verify(pub, message, sig, _context(context, context_hex)):
        line(f"Rejected: {sig} is not a signature of {message} with this key and context", "red")
        raise typer.Exit(CoreFault.exit_status)
    line("Accepted")
