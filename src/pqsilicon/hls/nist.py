"""A catalogue scheme's operations as jobs, and NIST's record 0 as their example.

The record is made by the scheme's C, run natively, and counts only if its text has the published
digest.
"""

import hashlib
from dataclasses import replace
from pathlib import Path

from .. import progress
from ..errors import ToolError
from ..model import Status
from ..schemes import known_sets
from ..tools import cache, install
from ..vectors.nist import GENERATORS, questions
from . import crates, native
from .catalogue import STANDARDS, Scheme
from .front.api import DETACHED, Api, Call
from .operations import MESSAGE, Operations, changed, check_message
from .subject import Subject

_FIELDS = {
    "kem": {"pk": "public-key", "sk": "secret-key", "ct": "ciphertext", "ss": "shared-secret"},
    "sign": {"pk": "public-key", "sk": "secret-key", "sig": "signature"},
}
_BUILT_IN_NAMES = {"pk": "ek", "sk": "dk", "ct": "c"}  # the others keep those of NIST's files
_GENERATORS = dict.fromkeys(("randombytes", "PQCLEAN_randombytes"), "size_t")


def _operations(scheme: Scheme, package: crates.Package, message: int) -> Operations:
    sizes = {name: package.sizes[key] for name, key in _FIELDS[scheme.kind].items()}
    signs = scheme.kind == "sign"
    calls = {f"crypto_{scheme.kind}_keypair": False}
    for name in DETACHED if signs else ("crypto_kem_enc", "crypto_kem_dec"):
        calls[name] = signs and scheme.crate == STANDARDS
    named = {
        n: Call(package.prefix + n + "_ctx" * context, context) for n, context in calls.items()
    }
    api = Api(scheme.name, scheme.kind, sizes, named, ["api.h"])
    return Operations(api, "detached" if signs else "kem", _GENERATORS, message)


def _make_record(
    scheme: Scheme, package: crates.Package, operations: Operations, work: Path
) -> dict[str, str]:
    """Its fields, each operation's randomness, and the answer to a changed `ct` or `sig`."""
    programs = native.Programs(package.sources, work)
    generator = "shake256" if scheme.name.startswith("hqc") else "drbg"
    question = next(questions(generator, scheme.kind == "sign"))
    record = operations.record(programs, question, generator)
    digest = hashlib.sha256(record.text(0).encode()).hexdigest()
    if digest != package.digest:
        raise ToolError(
            f"the C of {scheme.name} makes a record with the SHA-256 {digest}, "
            f"and the published one is {package.digest}"
        )
    values = {**record.values, **{f"random {op}": b"".join(d) for op, d in record.draws.items()}}
    draw = GENERATORS[generator](question["seed"])
    rejected = operations.run(programs, operations.names[-1], _changed(values), draw)
    values["rejected"] = rejected.outputs.get("ss", b"")
    return {name: value.hex() for name, value in values.items()}


def _changed(values: dict[str, bytes]) -> dict[str, bytes]:
    return changed(values, "ct" if "ct" in values else "sig")


def subject(scheme: Scheme, op: str, message: int = MESSAGE) -> Subject:
    op = scheme.operation(op)
    check_message(message)
    package = crates.package(scheme)
    operations = _operations(scheme, package, message)

    def make(work: Path) -> object:
        with progress.step(f"Making {scheme.name}'s known answer with its C"):
            return _make_record(scheme, package, operations, work)

    key = [scheme.name, scheme.crate, package.digest, _FIELDS, install.c_compiler().identity]
    values = {k: bytes.fromhex(v) for k, v in cache.result("records", key, make)[0].items()}
    interface = operations.interface(op)
    drawn, wrong = values[f"random {op}"], _changed(values) | {"ss": values["rejected"]}
    if scheme.set and scheme.kind == "kem":
        interface = interface.renamed(_BUILT_IN_NAMES)
        for each in (values, wrong):
            each |= {new: each[old] for old, new in _BUILT_IN_NAMES.items()}
    if scheme.set:
        chosen = known_sets()[scheme.set]
        names = [name for name in chosen.operations[op].inputs if name not in interface.inputs]
        random = {name: chosen.sizes[name] or 0 for name in names}
    else:
        looping = op == ("keygen" if scheme.lattice else "encaps")
        random = {"random": len(drawn) * (scheme.attempts if looping else 1)} if drawn else {}
    interface = replace(interface, random=random)
    drawn += hashlib.shake_128(drawn).digest(sum(random.values()) - len(drawn))
    for name, size in random.items():
        values[name], drawn = drawn[:size], drawn[size:]

    examples = [operations.example(interface, values, interface.success)]
    if op in ("decaps", "verify"):
        refusal = Status.REJECT if op == "verify" else Status.OK
        examples.append(operations.example(interface, wrong, refusal))
    skips_checks = scheme.set and "check-ek" in known_sets()[scheme.set].operations
    origin = f"NIST's record 0, whose published SHA-256 is {package.digest}"
    declaration = operations.declaration(scheme.name, {"level": scheme.level}, interface)
    return Subject(
        f"{scheme.name}-{op}",
        scheme.set or scheme.name,
        package.sources,
        interface,
        examples,
        origin + (". Then the same with one bit changed" if examples[1:] else ""),
        () if scheme.set else [*declaration, "nist = {}"],
        {"key_checks": False} if skips_checks else {},
    )
