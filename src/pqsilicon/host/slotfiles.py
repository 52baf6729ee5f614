"""The key slots of a device, from files to files."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..design import Design
from ..errors import CoreFault, InputError
from ..io import guard
from ..io.guard import Kind, Output
from ..model import Job, Status
from ..model.roles import Role
from . import keys, outputs
from .accelerator import Accelerator, BadInput, Slot
from .device import Device
from .keyfiles import expanded_key, is_der, read_exactly


@dataclass(frozen=True)
class SlotFiles:
    """`device` is a serial port or a UIO device that holds the design. A call on one key returns
    the name of its set. Only with `force` is a key replaced, in a slot or in a file."""

    design: Design
    device: Path
    force: bool = False

    def held(self, slots: Sequence[int] = ()) -> dict[int, str | None]:
        """The set of the key in each of those slots, or in every one."""
        for slot in slots or [1]:
            self.design.check_slot(slot)
        with Device(self.design, device=self.device, slots=1) as device:
            every = range(1, self.design.key_slots + 1)
            return {slot: _set_in(device, slot) for slot in slots or every}

    def generate(self, slot: int, set: str, public: Path, flags: int = 0) -> str:
        name = keys.keyed_set(set)
        files = self._plan(Output(public, Kind.PUBLIC_KEY))
        with self._to_fill(slot, name) as hardware:
            self._write_public(files, name, hardware.slot(slot).generate(flags))
        return name

    def import_key(self, slot: int, private: Path, flags: int = 0) -> str:
        key = keys.read_private(private)
        if key.seed is None:
            raise InputError(f"{private}: a slot holds a key's seed, and this file has none")
        with self._to_fill(slot, key.set) as hardware, _blaming(private, Role.PRIVATE_KEY):
            if key.expanded is not None:
                expanded_key(hardware, key)  # for its check that the two agree
            hardware.slot(slot).import_seed(key.seed, flags)
        return key.set

    def load(self, slot: int, set: str, flags: int = 0) -> str:
        with self._to_fill(slot, set) as hardware:
            hardware.slot(slot).load(flags)
            return hardware.set.name

    def public(self, slot: int, public: Path) -> str:
        files = self._plan(Output(public, Kind.PUBLIC_KEY))
        with self._to_use(slot, "public") as (name, key):
            self._write_public(files, name, key.public_key())
        return name

    def decaps(self, slot: int, ciphertext: Path, secret: Path) -> str:
        given, files = read_exactly(ciphertext), self._plan(Output(secret, Kind.SECRET), ciphertext)
        with (
            self._to_use(slot, "decaps:slot") as (name, key),
            _blaming(ciphertext, Role.CIPHERTEXT),
        ):
            outputs.write(files, [key.decaps(given)], self.force)
        return name

    def sign(
        self, slot: int, message: Path, signature: Path, context: bytes = b"", flags: int = 0
    ) -> str:
        text, files = read_exactly(message), self._plan(Output(signature, Kind.DATA), message)
        with self._to_use(slot, "sign:slot") as (name, key):
            outputs.write(files, [key.sign(text, context, flags)], self.force)
        return name

    def lock(self, slot: int) -> None:
        with self._hardware() as hardware:
            hardware.slot(slot).lock()

    def erase(self, slot: int) -> None:
        with self._hardware() as hardware:
            hardware.slot(slot).erase()

    def self_test(self) -> None:
        with self._hardware() as hardware:
            hardware.self_test()

    def _plan(self, output: Output, *inputs: Path) -> list[Output]:
        guard.check([output], [*inputs, *self.design.files], self.force)
        return [output]

    def _write_public(self, files: list[Output], name: str, key: bytes) -> None:
        content = keys.encode_public(keys.PublicKey(name, key), der=is_der(files[0].path))
        outputs.write(files, [content], self.force)

    def _hardware(self, name: str | None = None) -> Accelerator:
        self.design.check_slot(1)
        chosen = name or next(iter(self.design.slot_layouts))
        return Accelerator(chosen, self.design, device=self.device)

    def _to_fill(self, slot: int, name: str) -> Accelerator:
        if not self.force and (held := self.held([slot])[slot]):
            raise InputError(f"slot {slot} holds a key of {held} already; --force replaces it")
        return self._hardware(name)

    @contextmanager
    def _to_use(self, slot: int, op: str) -> Iterator[tuple[str, Slot]]:
        if not (name := self.held([slot])[slot]):
            raise InputError(f"slot {slot}: the key slot is empty")
        if op not in self.design.slot_layouts[name]:
            raise InputError(f"slot {slot}: a key of {name} is not for {op.partition(':')[0]}")
        with self._hardware(name) as hardware:
            yield name, hardware.slot(slot)


def _set_in(device: Device, slot: int) -> str | None:
    """A slot does not tell its set, so this asks for the public key as one of each in turn."""
    for name in device.design.slot_layouts:
        status = device.run(Job(name, "public", {}, slot=slot)).status
        if status in (Status.OK, Status.SLOT_FORBIDDEN):
            return name
        if status == Status.SLOT_EMPTY:
            return None
        if status != Status.SLOT_MISMATCH:
            break
    raise CoreFault(f"slot {slot}: {device.describe(status or 0)}")


@contextmanager
def _blaming(path: Path, role: Role) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise InputError(f"{path}: {error}" if error.role is role else str(error)) from None
