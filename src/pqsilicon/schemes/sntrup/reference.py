"""sntrup761 in software, for inputs and expected values: PQClean's C, built at first use."""

import ctypes as c
from functools import cache
from pathlib import Path

from ... import progress
from ...model import Job
from ...tools import install
from ...tools.cache import entry
from ...tools.native import compile_c, fetch
from . import SET

DRAWN = {"keygen": ("g", "f", "rho"), "encaps": ("r",), "decaps": ()}
"""The random fields of each operation, in the order of their draws."""

_CRATE = ("pqcrypto-ntruprime", "0.1.6")
_GIVEN = Path(__file__).with_name("given.c")
_FLAGS = ("-O3", "-w", "-shared", "-fPIC", "-Wl,-Bsymbolic,-z,defs")
_CALLS = {"keygen": ("keypair",), "encaps": ("enc", "pk"), "decaps": ("dec", "ct", "sk")}


@cache
def library() -> c.CDLL:
    def make(folder: Path) -> None:
        root = fetch(_CRATE)
        common, own = root / "common", root / "crypto_kem" / SET.name / "clean"
        sources = [*sorted(own.glob("*.c")), common / "sha2.c", _GIVEN]
        with progress.step(f"Building the reference of {SET.name} (first use only)"):
            compile_c(folder, [*_FLAGS, f"-I{common}", *sources, "-o", "sntrup.so"])

    key = [_CRATE, _FLAGS, _GIVEN.read_bytes(), install.c_compiler().identity]
    found = c.CDLL(str(entry("references", key, make) / "sntrup.so"))
    found.give.argtypes, found.give.restype = [c.c_char_p, c.c_ssize_t], c.c_ssize_t
    return found


def reference(job: Job) -> dict[str, bytes]:
    """The job's outputs. There are none if its g has no inverse, so that the C draws another."""
    name, *keys = _CALLS[job.op]
    sizes = {field: SET.sizes[field] or 0 for field in SET.operations[job.op].outputs}
    outputs = {field: c.create_string_buffer(size) for field, size in sizes.items()}
    drawn = b"".join(job.inputs[field] for field in DRAWN[job.op])
    call = getattr(library(), f"PQCLEAN_SNTRUP761_CLEAN_crypto_kem_{name}")
    library().give(drawn, len(drawn))
    call(*outputs.values(), *(job.inputs[field] for field in keys))
    return {} if library().give(None, 0) else {field: out.raw for field, out in outputs.items()}
