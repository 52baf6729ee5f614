"""The Saber cores and the Python model against PQClean's reference C, which cargo fetches."""

import ctypes
import random
import shutil
from functools import cache
from pathlib import Path

import pytest

from pqsilicon.host.build import compile_c
from pqsilicon.schemes import known_sets
from pqsilicon.sim import Simulator, Stimulus
from pqsilicon.tools import cache as store
from pqsilicon.tools import install, process
from pqsilicon.vectors.kem import exchange, job_of
from rtl.kem import SABER, assert_agrees, flip

CRATE = 'pqcrypto-saber = "=0.1.11"'
GIVEN = Path(__file__).parent / "benches" / "given_randomness.c"
CALLS = {"keygen": "keypair", "encaps": "enc", "decaps": "dec"}


def build(folder):
    (folder / "lib.rs").touch()
    (folder / "Cargo.toml").write_text(
        f'[package]\nname = "c"\n[lib]\npath = "lib.rs"\n[workspace]\n[dependencies]\n{CRATE}\n'
    )
    process.run(install.cargo(), ["vendor", "--quiet", "vendor"], folder)
    root = folder / "vendor" / "pqcrypto-saber" / "pqclean"
    compile_c(folder, ["-std=c99", "-Wall", "-Wextra", "-Werror", "-fPIC", "-c", GIVEN])
    sources = [root / "common" / "fips202.c", *root.glob("crypto_kem/*saber/clean/*.c")]
    flags = ["-O1", "-w", "-shared", "-fPIC", "-I", root / "common"]
    compile_c(folder, [*flags, *sources, f"{GIVEN.stem}.o", "-o", "saber.so"])
    shutil.rmtree(folder / "vendor")


@cache
def library():
    return ctypes.CDLL(store.entry("references", [CRATE, GIVEN.read_bytes()], build) / "saber.so")


def reference_c(job):
    chosen = known_sets()[job.set]
    outputs = {
        name: ctypes.create_string_buffer(chosen.sizes[name])
        for name in chosen.operations[job.op].outputs
    }
    drawn = b"".join(job.inputs.get(name, b"") for name in ("seed_a", "seed_s", "z", "m"))
    ctypes.c_char_p.in_dll(library(), "given").value = drawn
    keys = [job.inputs[name] for name in ("c", "ek", "dk") if name in job.inputs]
    call = getattr(library(), f"PQCLEAN_{job.set.upper()}_CLEAN_crypto_kem_{CALLS[job.op]}")
    assert call(*outputs.values(), *keys) == 0
    return {name: buffer.raw for name, buffer in outputs.items()}


@pytest.mark.parametrize("exchanges", [6, pytest.param(150, marks=pytest.mark.full)])
@pytest.mark.parametrize("name", ["saber-compact", "saber-fast"])
def test_random_and_corrupted_ciphertexts(name, exchanges):
    chance = random.Random(name)
    with Simulator(name) as core:
        for n in range(exchanges):
            chosen = known_sets()[SABER[n % 3]]
            drawn = {field: chance.randbytes(32) for field in ("seed_a", "seed_s", "z", "m")}
            values = exchange(chosen, drawn, reference_c)
            size = len(values["c"])
            corrupted = flip(values["c"], chance.randrange(8 * size)), chance.randbytes(size)
            jobs = [job_of(chosen, op, values) for op in CALLS]
            jobs += [job_of(chosen, "decaps", values | {"c": c}) for c in corrupted]
            for job in jobs:
                outcome = assert_agrees(core, job, Stimulus.stalling(n % 2 * 30, n))
                assert outcome.outputs == reference_c(job)
