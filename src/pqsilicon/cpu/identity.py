"""The identity demonstration: examples/device_identity on the chip, and its server."""

import hashlib
import struct
import tomllib
from dataclasses import dataclass

from .. import progress
from ..design import DesignLike, as_design
from ..errors import CoreFault, InputError
from ..host.system import System, shipped
from ..model import Job
from ..report import Report
from ..schemes.mldsa import reference as mldsa
from ..schemes.mlkem.suite import reference as mlkem
from . import chip, firmware
from .search import Found, search

_EXAMPLE = ("examples", "device_identity")
_SOURCES = ("identity.c", "identity.h")
_LIMIT = 20_000_000  # cycles


@dataclass(frozen=True, kw_only=True)
class IdentityReport(Report):
    """`checks` are the server's. `found` has what a search of the run gave for each of `secrets`,
    and `control` the same for firmware that also expands both keys in its own memory."""

    kind: str = "simulated"
    design: str
    parameters: dict[str, int]
    sets: list[str]
    processor: str
    compiler: str
    start_cycles: int
    """From the reset until both slots are locked and have given their public keys."""
    answer_cycles: int
    checks: dict[str, bool]
    secrets: list[str]
    transfers: int
    found: Found
    control: Found

    @property
    def ok(self) -> bool:
        sound = self.control == Found(self.secrets, self.secrets)
        return all(self.checks.values()) and self.found == Found([], []) and sound


def run_identity(design: DesignLike | None = None) -> IdentityReport:
    facts = tomllib.loads(shipped(*_EXAMPLE, "demo.toml").read_text())
    loaded, signer, kem = as_design(design or facts["design"]), facts["signer"], facts["kem"]
    if not {signer, kem} <= set(loaded.slot_layouts):
        raise InputError(f"the example needs key slots for {signer} and {kem}, as vault has")
    d, z, seed, m, challenge = struct.unpack("32s" * 5, hashlib.shake_128(b"demo").digest(160))
    known = {**mlkem(Job(kem, "keygen", {"d": d, "z": z})), **mldsa.keys(signer, seed)}
    known |= mlkem(Job(kem, "encaps", {"ek": known["ek"], "m": m}))
    request, seeds = challenge + known["c"], d + z + seed
    secrets = {
        f"the {kem} seed": d + z,
        f"the {kem} private key": known["dk"][: known["dk"].index(known["ek"])],
        f"the {signer} seed": seed,
        f"the {signer} private key": known["sk"][32:64] + known["sk"][128:],  # less rho and tr
    }

    system = System.of(loaded)
    example = {name: shipped(*_EXAMPLE, name).read_bytes() for name in _SOURCES}
    rom = firmware.build(["identity_rom.c"], firmware.driver(system) | example)
    built = chip.Chip(system, key_manager=shipped(*_EXAMPLE, "key_manager.sv"))
    fuses = "".join(f"{word:016x}\n" for (word,) in struct.iter_unpack("<Q", seeds))

    def run(careless: bool) -> tuple[chip.Run, Found]:
        ram = struct.pack("<I96s", careless, seeds * careless) + request
        done = built.run(rom, ram, _LIMIT, files={"fuses.hex": fuses.encode()}, watch=True)
        if done.status:
            raise CoreFault(f"the firmware failed: {bytes(done.words[2:]).decode()}")
        return done, search(secrets, rom, ram, done.transfers)

    with progress.step("Running the firmware, and its control"):
        (done, found), (_, control) = run(False), run(True)
    started, ended, *answer = done.words
    sizes = len(known["pk"]), len(known["ek"]), loaded.sets[signer].sizes["sig"], len(known["ss"])
    given = struct.unpack("".join(f"{size}s" for size in sizes), bytes(answer))
    signed = {"pk": known["pk"], "sig": given[2], "ctx": facts["context"].encode(), "msg": request}
    return IdentityReport(
        design=loaded.name,
        parameters=dict(loaded.parameters),
        sets=[signer, kem],
        processor=chip.about(),
        compiler=firmware.about(),
        start_cycles=started,
        answer_cycles=ended - started,
        checks={
            "the public keys are those of the seeds": given[:2] == (known["pk"], known["ek"]),
            "the signature of the challenge is valid": mldsa.verifies(
                Job(signer, "verify", signed)
            ),
            "the session key is the server's": given[3] == known["ss"],
        },
        secrets=list(secrets),
        transfers=len(done.transfers),
        found=found,
        control=control,
    )
