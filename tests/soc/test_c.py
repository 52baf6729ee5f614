"""The driver, its back ends, the examples and the crate, each from the files that users get."""

import hashlib
import os
import subprocess

import pytest

from pqsilicon import load_design
from pqsilicon.host import System, build_simulator
from pqsilicon.host.build import STRICT, compile_c, driver_files, place
from pqsilicon.host.catalog import design_hash
from pqsilicon.schemes import known_sets
from pqsilicon.tools import install
from pqsilicon.vectors.drbg import Drbg
from pqsilicon.vectors.suites.falcon import nist_record
from support import ROOT, cli

KEM, DSA = "mlkem-compact", "mldsa-compact"
CORE = ["pqs_calls.c", "pqs_catalog.c", "pqs_device.c", "pqs_stage.c", "pqs_nist.c"]
LINUX = ["linux/pqs_host.c", "linux/pqs_sim.c", "linux/pqs_uio.c"]
TESTS, EXAMPLES = ROOT / "tests" / "soc" / "c", ROOT / "examples"


def program(folder, design, *arguments, files=None):
    place(folder, driver_files(System.of(design)) | (files or {}))
    compile_c(
        folder, [*STRICT, "-O1", "-I.", *CORE, "pqs_bare_metal.c", *arguments, "-o", "program"]
    )
    return folder / "program"


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("level", ["-O0", "-O2", "-Os"])
def test_the_driver_and_the_boot_check_link_with_no_library_at_all(level, tmp_path):
    place(tmp_path, driver_files(System.of("mldsa-verify")))
    compiler = run(install.c_compiler().path, "-print-file-name=include").strip()
    alone = ["-ffreestanding", "-nostdinc", "-isystem", compiler, "-nostdlib", "-static", "-I."]
    sources = [*CORE, "pqs_bare_metal.c", EXAMPLES / "secure_boot" / "boot_check.c"]
    compile_c(
        tmp_path, [*STRICT, level, *alone, "-fno-stack-protector", *sources, "-e", "boot_check"]
    )
    assert (tmp_path / "a.out").stat().st_size > 4096


def test_wipes_errors_and_batches(tmp_path):
    run(program(tmp_path, KEM, *LINUX, TESTS / "calls.c"), build_simulator(KEM))


def test_nists_signature_calls(tmp_path):
    run(program(tmp_path, DSA, *LINUX, TESTS / "signing.c"), build_simulator(DSA))


@pytest.mark.full
def test_nists_open_on_falcon(tmp_path):
    record = nist_record(known_sets()["Falcon-512"], Drbg(), 0)
    arrays = "".join(
        f"static uint8_t {name}[] = {{{', '.join(map(str, record[name]))}}};\n"
        for name in ("pk", "sm", "msg")
    )
    files = {"record.h": arrays.encode()}
    built = program(tmp_path, "falcon-verify", *LINUX, TESTS / "opening.c", files=files)
    run(built, build_simulator("falcon-verify"))


def test_no_faulty_device_hangs_the_driver_or_passes_for_success(tmp_path):
    known = f"-DDESIGN_HASH={design_hash(load_design(KEM))}u"
    run(program(tmp_path, KEM, known, TESTS / "faulty.c"), timeout=60)


@pytest.mark.parametrize("runs", [5000, pytest.param(500_000, marks=pytest.mark.full)])
def test_a_device_that_misbehaves_at_random_under_the_sanitizers(runs, tmp_path):
    known = [f"-DDESIGN_HASH={design_hash(load_design(KEM))}u", "-D_POSIX_C_SOURCE=200112L"]
    sanitizers = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    linked = ["-static-libasan", "-static-libubsan"]
    built = program(tmp_path, KEM, *known, *sanitizers, *linked, TESTS / "fuzz.c")
    # The leak checker needs ptrace, which containers may deny, and the driver has no heap.
    run(built, str(runs), env={"ASAN_OPTIONS": "detect_leaks=0"})


def test_the_bare_metal_and_uio_back_ends(tmp_path):
    accessors = (
        b"#include <stdint.h>\nuint32_t pqs_mmio_read(void *, uint32_t);\n"
        b"void pqs_mmio_write(void *, uint32_t, uint32_t);\n"
    )
    kernel = ["-U_FORTIFY_SOURCE", "-Wl,--wrap=fopen,--wrap=read,--wrap=write,--wrap=poll"]
    sources = [*LINUX, TESTS / "back_ends.c"]
    built = program(tmp_path, KEM, *kernel, *sources, files={"pqs_mmio.h": accessors})
    run(built, build_simulator(KEM), cwd=tmp_path)


def test_the_key_exchange_example(tmp_path):
    built = program(tmp_path, KEM, *LINUX, EXAMPLES / "key_exchange" / "key_exchange.c")
    printed = run(built, cli("simulator", KEM).stdout.strip())
    assert "server agree" in printed and "7 agree" in printed
    run(built, tmp_path / "nothing", status=2)


def test_the_secure_boot_example_on_an_image_that_openssl_signed(tmp_path):
    built = program(tmp_path, DSA, *LINUX, *(EXAMPLES / "secure_boot").glob("*.c"))
    body = (7).to_bytes(4, "little") + hashlib.shake_128(b"code").digest(50_001)
    (tmp_path / "body").write_bytes(body)
    for command in (
        "genpkey -algorithm ML-DSA-87 -out key.pem",
        "pkey -in key.pem -pubout -outform DER -out root.der",
        "pkeyutl -sign -inkey key.pem -in body -out sig -pkeyopt context-string:firmware",
        "pkeyutl -sign -inkey key.pem -in body -out other",
    ):
        run(install.openssl().path, *command.split(), cwd=tmp_path)
    good = (tmp_path / "sig").read_bytes() + body

    def boot(image, least, status):
        (tmp_path / "image").write_bytes(image)
        arguments = build_simulator(DSA), "root.der", "image", str(least)
        return run(built, *arguments, status=status, cwd=tmp_path)

    assert boot(good, 7, 0) == "Booting version 7, 50001 bytes\n"
    assert "too old" in boot(good, 8, 1)
    assert "too short" in boot(good[:4630], 0, 1)
    for forged in (good[:-1], good[:4627] + b"\x09" + good[4628:], bytes(4627) + body):
        assert "not valid" in boot(forged, 0, 1)
    assert "not valid" in boot((tmp_path / "other").read_bytes() + body, 0, 1)


def test_the_rust_crate(tmp_path):
    place(tmp_path, driver_files(System.of([KEM, DSA])))
    cargo, cc = install.cargo(), str(install.c_compiler().path)
    settings = cargo.environment() | {
        "CC": cc,
        "AR": cc.removesuffix("gcc") + "ar" if install.c_compiler().prefix else "ar",
        "CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER": cc,
        "PQS_KEM": os.fspath(build_simulator(KEM)),
        "PQS_DSA": os.fspath(build_simulator(DSA)),
    }
    options = {"cwd": tmp_path / "rust", "env": settings}
    run(cargo.path, "fmt", "--check", **options)
    run(cargo.path, "clippy", "--all-targets", "--", "-D", "warnings", **options)
    printed = run(cargo.path, "test", **options)
    assert "3 passed" in printed and "2 passed" in printed
