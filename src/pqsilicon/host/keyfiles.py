"""The five operations from files to files."""

import hmac
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..design import list_designs
from ..errors import InputError
from ..io import guard
from ..io.files import MAX_BYTES
from ..io.guard import Kind, Output
from ..model.roles import Role
from ..schemes import known_sets
from . import keys, outputs
from .accelerator import Accelerator, BadInput, design_for
from .system import SystemLike, as_system


@dataclass(frozen=True)
class KeyFiles:
    """With no `design`, a built-in one is chosen by the key. Each call returns the set's name,
    but `verify`, which returns the verdict. A name that ends in .der is written as DER.
    `device` is a serial port or a UIO device that holds the design; `uio` is its older name."""

    design: SystemLike | None = None
    uio: Path | None = None
    force: bool = False
    device: Path | None = None

    def keygen(self, set: str, key: Path, public: Path) -> str:
        name = keys.keyed_set(set)
        files = self._plan([Output(key, Kind.SECRET), Output(public, Kind.PUBLIC_KEY)])
        with self._hardware(name, "keygen", {}) as hardware:
            seed = secrets.token_bytes(hardware.seed_size)
            public_key, private_key = hardware.keygen(seed)
        contents = [
            keys.encode_private(keys.PrivateKey(name, seed, private_key), der=is_der(key)),
            keys.encode_public(keys.PublicKey(name, public_key), der=is_der(public)),
        ]
        outputs.write(files, contents, self.force)
        return name

    def encaps(self, public: Path, ciphertext: Path, secret: Path) -> str:
        key = keys.read_public(public)
        files = self._plan([Output(secret, Kind.SECRET), Output(ciphertext, Kind.DATA)], public)
        with self._hardware(key.set, "encaps", {Role.PUBLIC_KEY: public}) as hardware:
            made, shared = hardware.encaps(key.key)
        outputs.write(files, [shared, made], self.force)
        return key.set

    def decaps(self, private: Path, ciphertext: Path, secret: Path) -> str:
        key, given = keys.read_private(private), read_exactly(ciphertext)
        files = self._plan([Output(secret, Kind.SECRET)], private, ciphertext)
        origins = {Role.PRIVATE_KEY: private, Role.CIPHERTEXT: ciphertext}
        with self._hardware(key.set, "decaps", origins) as hardware:
            shared = hardware.decaps(expanded_key(hardware, key), given)
        outputs.write(files, [shared], self.force)
        return key.set

    def sign(self, private: Path, message: Path, signature: Path, context: bytes = b"") -> str:
        key, text = keys.read_private(private), read_exactly(message)
        files = self._plan([Output(signature, Kind.DATA)], private, message)
        with self._hardware(key.set, "sign", {Role.PRIVATE_KEY: private}) as hardware:
            made = hardware.sign(expanded_key(hardware, key), text, context)
        outputs.write(files, [made], self.force)
        return key.set

    def verify(self, public: Path, message: Path, signature: Path, context: bytes = b"") -> bool:
        key, text, given = keys.read_public(public), *map(read_exactly, (message, signature))
        with self._hardware(key.set, "verify", {Role.PUBLIC_KEY: public}) as hardware:
            return hardware.verify(key.key, text, given, context)

    def _plan(self, files: list[Output], *inputs: Path) -> list[Output]:
        designs = as_system(self.design).designs if self.design else list_designs()
        sources = [path for design in designs for path in design.files]
        guard.check(files, [*inputs, *sources], self.force)
        return files

    @contextmanager
    def _hardware(self, name: str, op: str, origins: Mapping[Role, Path]) -> Iterator[Accelerator]:
        """An error about a key or a ciphertext gets its file's name."""
        if origins and op not in known_sets()[name].operations:
            raise InputError(f"{next(iter(origins.values()))}: a key of {name} is not for {op}")
        device = self.device or self.uio
        if device and self.design is None:
            raise InputError("--device or --uio needs --design, to say what the device holds")
        try:
            with Accelerator(name, self.design or design_for(name, op), device=device) as hardware:
                yield hardware
        except BadInput as error:
            place = f"{origins[error.role]}: " if error.role in origins else ""
            raise InputError(f"{place}{error}") from None


def is_der(path: Path) -> bool:
    return path.suffix.lower() == ".der"


def expanded_key(hardware: Accelerator, key: keys.PrivateKey) -> bytes:
    if key.seed is None:
        return key.expanded or b""
    expanded = hardware.keygen(key.seed)[1]
    if key.expanded is not None and not hmac.compare_digest(expanded, key.expanded):
        raise BadInput(Role.PRIVATE_KEY, "its expanded key is not the one that its seed gives")
    return expanded


def read_exactly(path: Path) -> bytes:
    """A message is signed as it is, even one that is gzipped or looks like text."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path}: it holds more than the limit of {MAX_BYTES >> 20} MiB")
    return data
