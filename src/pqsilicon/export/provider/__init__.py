"""An OpenSSL provider on the C driver, with the configuration that loads it."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from cryptography.hazmat import asn1
from cryptography.x509 import ObjectIdentifier

from ... import progress
from ...design import Design, DesignLike, as_design
from ...errors import InputError
from ...host.accelerator import design_for
from ...host.build import STRICT, build_simulator, driver_files, place
from ...host.system import System
from ...model.roles import Role, fields_with, size_of
from ...report import Report
from ...schemes import suites
from ...tools import cache, install
from ...tools.native import compile_c
from ..bundle import Bundle, identifier, render

__all__ = ["ProviderReport", "build_provider"]

_MODULE = "pqsilicon.so"
_FLAGS = ("-O2", "-shared", "-fPIC", "-pthread", "-fvisibility=hidden", "-Idriver")


@dataclass(frozen=True, kw_only=True)
class ProviderReport(Report):
    """`sets` gives each set's device or simulator. `openssl` is the one it was built for."""

    out: str
    module: str
    config: str
    openssl: str
    sets: dict[str, str]
    simulated: bool
    files: list[str]


@dataclass(frozen=True)
class _Algorithm:
    """As `algorithm` in provider.h has it."""

    name: str
    oid: str
    identifier: bytes
    numbers: dict[str, int]


def build_provider(
    out: str | os.PathLike[str],
    designs: Sequence[DesignLike] = (),
    devices: Sequence[str | os.PathLike[str]] = (),
    *,
    force: bool = False,
) -> ProviderReport:
    """Write the provider, its sources and `openssl.cnf` to `out`.

    With no `designs`, built-in ones cover every set. With no `devices`, each design is simulated;
    otherwise there is one for each design, or one that holds them all. A set goes to the first
    design that has it.
    """
    folder, bundle = Path(out), Bundle()
    if devices and (not designs or len(devices) not in (1, len(designs))):
        raise InputError("name each --device's design with --design, or give one device for all")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: it is a file, and the provider needs a folder")
    loaded = [as_design(design) for design in designs] or _built_in()
    owners = _owners(loaded)

    inputs = [file for design in loaded for file in design.files]
    sources = _sources(loaded, [_algorithm(loaded[owner], name) for name, owner in owners.items()])
    for path, content in sources.items():
        bundle.add(f"src/{path}", content)
    simulators = [f"simulators/{n}_{identifier(design.name)}" for n, design in enumerate(loaded)]
    paths = [Path(device).absolute() for device in devices] * (len(loaded) // max(len(devices), 1))
    paths = paths or [folder.absolute() / simulator for simulator in simulators]
    kind = "device" if devices else "simulator"
    values = {
        "module": _quoted(folder.absolute() / _MODULE),
        "places": {name: (kind, _quoted(paths[owner])) for name, owner in owners.items()},
    }
    bundle.render("openssl.cnf", "provider/openssl.cnf", values)
    bundle.check(folder, inputs, force)

    openssl = install.openssl()
    bundle.programs.add(bundle.add(_MODULE, _compiled(sources).read_bytes()))
    for design, path in zip(loaded, simulators, strict=True) if not devices else ():
        # A copy, which outlives the cache's.
        bundle.programs.add(bundle.add(path, build_simulator(design).read_bytes()))
    about = {
        "version": version("pqsilicon"),
        "openssl": " ".join(openssl.version.split()[:2]),
        "sets": list(owners),
        "simulated": not devices,
        "flags": _FLAGS,
    }
    bundle.render("README.md", "provider/README.md", about)
    bundle.write(folder, inputs, force)
    return ProviderReport(
        out=str(folder),
        module=str(folder.absolute() / _MODULE),
        config=str(folder.absolute() / "openssl.cnf"),
        openssl=str(openssl.path),
        sets={name: str(paths[owner]) for name, owner in owners.items()},
        simulated=not devices,
        files=sorted(bundle.files),
    )


def _offered() -> dict[str, str]:
    """The OIDs of the sets whose keys OpenSSL stores with a seed, as the provider's keys have."""
    forms = ((name, suite.keys) for name, suite in suites().items())
    return {name: f.oids[name] for name, f in forms if f and f.seed_size and name in f.oids}


def _built_in() -> list[Design]:
    designs = (design_for(name, "keygen") for name in _offered())
    return list({design.name: design for design in designs}.values())


def _owners(designs: Sequence[Design]) -> dict[str, int]:
    """For each set, the index of its design."""
    owners: dict[str, int] = {}
    for index, design in enumerate(designs):
        names = [name for name in _offered() if name in design.sets]
        if not names:
            offered = ", ".join(_offered())
            raise InputError(f"{design.name} has none of the provider's sets: {offered}")
        if set(names) <= set(owners):
            raise InputError(f"{design.name} would get no job: earlier designs have all its sets")
        owners |= {name: index for name in names if name not in owners}
    return owners


def _algorithm(design: Design, name: str) -> _Algorithm:
    chosen = design.sets[name]

    def size(role: Role) -> int:
        return size_of(chosen, role) or 0

    def drawn(op: str) -> list[int]:
        return [chosen.sizes[field] or 0 for field in fields_with(chosen, op, Role.RANDOM)]

    is_kem, oid = "encaps" in chosen.operations, _offered()[chosen.name]
    numbers = {
        "is_kem": int(is_kem),
        "has_slots": int(name in design.slot_layouts),
        # As the default provider counts: the number in a KEM's name, or a signer's public key.
        "bits": int(re.findall(r"\d+", chosen.name)[-1]) if is_kem else 8 * size(Role.PUBLIC_KEY),
        "security_bits": 128 + 64 * (((chosen.level or 1) - 1) // 2),
        "public_size": size(Role.PUBLIC_KEY),
        "private_size": size(Role.PRIVATE_KEY),
        "seed_size": sum(drawn("keygen")),
        "seed_fields": len(drawn("keygen")),
        "random_size": sum(drawn("encaps" if is_kem else "sign")),
        "result_size": size(Role.CIPHERTEXT if is_kem else Role.SIGNATURE),
        "secret_size": size(Role.SHARED_SECRET),
    }
    encoded = asn1.encode_der(ObjectIdentifier(oid))
    return _Algorithm(chosen.name, oid, bytes([0x30, len(encoded)]) + encoded, numbers)


def _sources(designs: Sequence[Design], sets: Sequence[_Algorithm]) -> dict[str, bytes]:
    """The provider's C, and the driver's with one catalogue for all the designs."""
    own = {file.name: file.read_bytes() for file in Path(__file__).with_name("c").iterdir()}
    table = render("provider/algorithms.c", sets=sets, version=version("pqsilicon"))
    driver = driver_files(System.of(designs))
    kept = {f"driver/{path}": text for path, text in driver.items() if path[-2:] in (".c", ".h")}
    return dict(sorted({**own, "algorithms.c": table.encode(), **kept}.items()))


def _compiled(sources: dict[str, bytes]) -> Path:
    """It names no folder for libcrypto, so it uses that of the program that loads it."""
    cc, openssl = install.c_compiler(), install.openssl()
    home = openssl.prefix or openssl.path.resolve().parents[1]
    # Another compiler's new warnings must not stop a user's run.
    flags = [*(STRICT if cc.prefix else ()), *_FLAGS, "-isystem", str(home / "include")]
    libraries = ["-L", str(home / "lib"), "-lcrypto"]

    def make(folder: Path) -> None:
        place(folder, sources)
        files = (name for name in sources if name.endswith(".c"))
        with progress.step("Compiling the provider"):
            compile_c(folder, [*flags, *files, *libraries, "-o", _MODULE])

    return cache.entry("providers", [sources, cc.identity, openssl.identity, flags], make) / _MODULE


def _quoted(path: Path) -> str:
    """As a value in openssl.cnf, where nothing between quotes is expanded."""
    if not str(path).isprintable():
        raise InputError(f"{str(path)!r}: openssl.cnf cannot name a path with a control character")
    return '"' + re.sub(r'(["\\])', r"\\\1", str(path)) + '"'
