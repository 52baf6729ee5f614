"""The cores as a library on bytes."""

import os
import weakref
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Self

from ..design import Design, list_designs
from ..design.slots import SELF_TEST
from ..errors import CoreFault, InputError
from ..model import Job, KeyFlag, ParameterSet, Status, match_name, status_name
from ..model.roles import Role, fields_with, roles
from .device import Device, Result
from .system import System, SystemLike, as_system

_MAX_CONTEXT = 255
_BAD_KEYS = (Status.BAD_PUBLIC_KEY, Status.BAD_PRIVATE_KEY)
_SLOT_REFUSALS = (
    *(Status.SLOT_EMPTY, Status.SLOT_MISMATCH, Status.SLOT_LOCKED, Status.SLOT_FORBIDDEN),
    Status.PORT_ABSENT,
)


class SlotRefused(InputError):
    """The core refused a job on a key slot. `status` says why."""

    def __init__(self, status: int | None, text: str) -> None:
        super().__init__(text)
        self.status = status


class BadInput(InputError):
    """One argument is wrong. `role` says which."""

    def __init__(self, role: Role, text: str) -> None:
        super().__init__(text)
        self.role = role


def design_for(set_name: str, op: str | None = None) -> Design:
    """The first built-in design with the set, and with the operation if one is named."""
    designs = list_designs()
    for design in designs:
        found = match_name(set_name, design.sets)
        if found and (op is None or design.supports(found, op)):
            return design
    known = dict.fromkeys(name for design in designs for name in design.sets)
    if found := match_name(set_name, known):
        raise InputError(f"no built-in design has {op} for {found}")
    raise InputError(f"no built-in design has the set {set_name!r}; they have {', '.join(known)}")


class Accelerator:
    """One parameter set on the simulated element, or on a device, through the C driver.

    `device` is the path of a serial port or a UIO device, and `uio` an older name for it.
    Keys, ciphertexts and signatures are the standards' byte strings. A simulator is for
    development: it does not guard keys.
    """

    def __init__(
        self,
        set: str,
        design: SystemLike | None = None,
        *,
        uio: str | os.PathLike[str] | None = None,
        device: str | os.PathLike[str] | None = None,
    ) -> None:
        system = System.of(design_for(set)) if design is None else as_system(design)
        owner = next((d for d in system.designs if match_name(set, d.sets)), system.designs[0])
        self.set, self._owner = owner.find_set(set), owner
        resources = ExitStack()
        self._device = resources.enter_context(Device(system, uio=uio, device=device, slots=1))
        self._close = weakref.finalize(self, resources.close)

    def close(self) -> None:
        """Wipe the hardware, but for its key slots, and let it go."""
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def seed_size(self) -> int:
        return sum(self._seed_fields().values())

    def keygen(self, seed: bytes | None = None) -> tuple[bytes, bytes]:
        """The public and the private key. For ML-KEM a seed is d and then z."""
        keys = self._outputs("keygen", {}, {} if seed is None else self._seed_parts(seed))
        return keys[Role.PUBLIC_KEY], keys[Role.PRIVATE_KEY]

    def encaps(self, public_key: bytes) -> tuple[bytes, bytes]:
        """The ciphertext and the shared secret."""
        made = self._outputs("encaps", {Role.PUBLIC_KEY: public_key})
        return made[Role.CIPHERTEXT], made[Role.SHARED_SECRET]

    def decaps(self, private_key: bytes, ciphertext: bytes) -> bytes:
        """The shared secret. As the standard demands, a forged ciphertext gives a random one."""
        given = {Role.PRIVATE_KEY: private_key, Role.CIPHERTEXT: ciphertext}
        return self._outputs("decaps", given)[Role.SHARED_SECRET]

    def sign(self, private_key: bytes, message: bytes, context: bytes = b"") -> bytes:
        """A detached signature, hedged where the scheme takes randomness."""
        given = {Role.PRIVATE_KEY: private_key, Role.MESSAGE: message, Role.CONTEXT: context}
        return self._outputs("sign", given)[Role.SIGNATURE]

    def verify(
        self, public_key: bytes, message: bytes, signature: bytes, context: bytes = b""
    ) -> bool:
        """True only if the core accepts. A signature of the wrong length is False, too."""
        given = {Role.PUBLIC_KEY: public_key, Role.MESSAGE: message, Role.CONTEXT: context}
        result = self._run("verify", {**given, Role.SIGNATURE: signature}, {})
        refusals = Status.REJECT, Status.INPUT_SHORT, Status.INPUT_LONG, Status.BAD_COMMAND
        if result.status != Status.ACCEPT and result.status not in refusals:
            raise self._failure("verify", result)
        return result.status == Status.ACCEPT

    def slot(self, number: int) -> "Slot":
        """A key slot of the core, for a key of this set."""
        self._owner.check_slot(number)
        return Slot(self, number)

    def self_test(self) -> None:
        """Raises `CoreFault` if the core fails its own known answers."""
        self._outputs(SELF_TEST, {})

    def seed_masks(self, seed: bytes | None = None) -> None:
        """As `Device.seed_masks`."""
        self._device.seed_masks(seed)

    def _need(self, op: str) -> ParameterSet:
        """The set, with the operation among its own."""
        if slotted := self._owner.slot_layouts.get(self.set.name, {}).get(op):
            return slotted.parameter_set
        system = self._device.system
        if not any(design.supports(self.set.name, op) for design in system.designs):
            raise InputError(f"{system.designs[0].name} has no {op} for {self.set.name}")
        return self.set

    def _seed_parts(self, seed: bytes) -> dict[str, bytes]:
        self._check(Role.RANDOM, "seed", seed, self.seed_size)
        parts, at = {}, 0
        for name, size in self._seed_fields().items():
            parts[name], at = bytes(seed[at : at + size]), at + size
        return parts

    def _seed_fields(self) -> dict[str, int]:
        self._need("keygen")
        names = fields_with(self.set, "keygen", Role.RANDOM)
        return {name: self.set.sizes[name] or 0 for name in names}

    def _check(self, role: Role, what: str, value: object, size: int | None) -> None:
        if not isinstance(value, bytes | bytearray | memoryview):
            raise BadInput(role, f"the {what} should be bytes, not {type(value).__name__}")
        length = memoryview(value).nbytes
        if role is Role.CONTEXT and length > (_MAX_CONTEXT if size is None else size):
            most = f"at most {_MAX_CONTEXT}" if size is None else "none"
            raise BadInput(
                role, f"the context has {length} bytes, and {self.set.name} takes {most}"
            )
        if size is not None and length != size and role is not Role.SIGNATURE:
            text = f"the {what} has {length:,} bytes, and one of {self.set.name} has {size:,}"
            raise BadInput(role, text)

    def _run(
        self,
        op: str,
        given: Mapping[Role, bytes],
        named: Mapping[str, bytes],
        slot: int = 0,
        flags: int = 0,
    ) -> Result:
        chosen, inputs = self._need(op), dict(named)
        for role, value in given.items():
            names = fields_with(chosen, op, role)
            size = self.set.sizes[names[0]] if names else 0
            self._check(role, role.name.lower().replace("_", " "), value, size)
            inputs |= dict.fromkeys(names[:1], bytes(value))
        return self._device.run(Job(self.set.name, op, inputs, slot=slot, flags=flags))

    def _outputs(
        self,
        op: str,
        given: Mapping[Role, bytes],
        named: Mapping[str, bytes] | None = None,
        slot: int = 0,
        flags: int = 0,
    ) -> dict[Role, bytes]:
        result = self._run(op, given, named or {}, slot, flags)
        if result.status in _SLOT_REFUSALS:
            text = self._device.describe(result.status or 0)
            raise SlotRefused(result.status, f"slot {slot}: {text}")
        if flags and result.status == Status.BAD_COMMAND:
            raise InputError(f"{op} on {self.set.name} does not take {KeyFlag(flags).name}")
        if result.status != Status.OK:
            raise self._failure(op, result)
        by_name = roles(self._need(op), op)
        return {by_name[name]: value for name, value in result.outputs.items()}

    def _failure(self, op: str, result: Result) -> InputError | CoreFault:
        text = self._device.describe(result.status or 0)
        if result.status in _BAD_KEYS:
            public = result.status == Status.BAD_PUBLIC_KEY
            return BadInput(Role.PUBLIC_KEY if public else Role.PRIVATE_KEY, text)
        return CoreFault(f"{self.set.name} {op} ended with {status_name(result.status)}: {text}")


@dataclass(frozen=True)
class Slot:
    """A key that stays in the core. `flags` is a sum of `KeyFlag`s. A job that the slot refuses
    raises `SlotRefused`. Filling the slot replaces what it holds, unless it is locked."""

    _hardware: Accelerator
    number: int

    def generate(self, flags: int = 0) -> bytes:
        """Fill it with a new key, and give the public key."""
        return self._run("keygen:slot", {}, flags)[Role.PUBLIC_KEY]

    def import_seed(self, seed: bytes, flags: int = 0) -> None:
        self._hardware._outputs("import", {}, self._hardware._seed_parts(seed), self.number, flags)

    def load(self, flags: int = 0) -> None:
        """Fill it with a seed from the private port."""
        self._run("load", {}, flags)

    def public_key(self) -> bytes:
        return self._run("public", {})[Role.PUBLIC_KEY]

    def decaps(self, ciphertext: bytes, flags: int = 0) -> bytes:
        """The shared secret, or no bytes if it left through the private port."""
        made = self._run("decaps:slot", {Role.CIPHERTEXT: ciphertext}, flags)
        return made.get(Role.SHARED_SECRET, b"")

    def sign(self, message: bytes, context: bytes = b"", flags: int = 0) -> bytes:
        given = {Role.MESSAGE: message, Role.CONTEXT: context}
        return self._run("sign:slot", given, flags)[Role.SIGNATURE]

    def lock(self) -> None:
        """Until a reset, it can then be used, but neither filled nor erased."""
        self._run("lock", {})

    def erase(self) -> None:
        self._run("erase", {})

    def _run(self, op: str, given: Mapping[Role, bytes], flags: int = 0) -> dict[Role, bytes]:
        return self._hardware._outputs(op, given, {}, self.number, flags)
