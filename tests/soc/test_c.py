"""The driver, its back ends, the examples and the crate, each from the files that users get."""

import pytest

from pqsilicon import load_design
from pqsilicon.design import list_designs
from pqsilicon.host import System, build_simulator, catalog
from pqsilicon.host.build import STRICT, compile_c, driver_files, place
from pqsilicon.host.catalog import design_hash
from pqsilicon.schemes import known_sets
from pqsilicon.schemes.falcon.suite import nist_record
from pqsilicon.tools import install
from pqsilicon.vectors.drbg import Drbg
from soc.programs import (
    BOOT,
    CORE,
    DSA,
    EXAMPLES,
    KEM,
    LINUX,
    REDIRECTED,
    TESTS,
    TTY,
    crate,
    program,
    run,
    undefined_on_rv32,
)
from support import TOY, cli, extending


@pytest.mark.parametrize("level", ["-O0", "-O2", "-Os"])
def test_the_driver_and_the_boot_check_link_with_no_library_at_all(level, tmp_path):
    place(tmp_path, driver_files(System.of("mldsa-verify")))
    compiler = run(install.c_compiler().path, "-print-file-name=include").strip()
    alone = ["-ffreestanding", "-nostdinc", "-isystem", compiler, "-nostdlib", "-static", "-I."]
    sources = [*CORE, "pqs_bare_metal.c", *BOOT]
    compile_c(
        tmp_path, [*STRICT, level, *alone, "-fno-stack-protector", *sources, "-e", "boot_check"]
    )
    assert (tmp_path / "a.out").stat().st_size > 4096


@pytest.mark.parametrize("march", ["rv32i", "rv32im"])
@pytest.mark.parametrize("level", ["-O0", "-O2", "-Os", "-Oz"])
def test_they_need_no_library_on_rv32_with_any_built_in_design(march, level, tmp_path):
    sources = [*CORE, "pqs_bare_metal.c", *BOOT]
    # A cluster cannot hold them all, and those with one hash have one catalogue.
    designs = {catalog.design_hash(design): design for design in list_designs()}
    assert not undefined_on_rv32(tmp_path, list(designs.values()), sources, march, level)


@pytest.mark.parametrize(("march", "needed"), [("rv32i", {"__muldi3"}), ("rv32im", set())])
def test_only_a_manifest_that_multiplies_lengths_needs_more(march, needed, tmp_path):
    text = 'operations.invert.out_len = "len(msg) * len(msg) % 1000 // 7"'
    design = extending(tmp_path, TOY, text)
    assert undefined_on_rv32(tmp_path, design, CORE, march, "-O2") == needed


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


def run_sanitized(folder, name, *arguments):
    known = [f"-DDESIGN_HASH={design_hash(load_design(KEM))}u", "-D_POSIX_C_SOURCE=200112L"]
    sanitizers = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    linked = ["-static-libasan", "-static-libubsan"]
    built = program(folder, KEM, *known, *sanitizers, *linked, TESTS / name)
    # The leak checker needs ptrace, which containers may deny, and the driver has no heap.
    run(built, *arguments, env={"ASAN_OPTIONS": "detect_leaks=0"})


@pytest.mark.parametrize("runs", [5000, pytest.param(500_000, marks=pytest.mark.full)])
def test_a_device_that_misbehaves_at_random_under_the_sanitizers(runs, tmp_path):
    run_sanitized(tmp_path, "fuzz.c", str(runs))


def test_copies_and_wipes_at_every_alignment(tmp_path):
    run_sanitized(tmp_path, "memory.c")


def test_the_short_way_gives_the_device_what_the_long_way_does(tmp_path):
    everything = catalog.files(list_designs())
    files = {name: text.encode() for name, text in everything.items()}
    ways = run(program(tmp_path, KEM, TESTS / "direct.c", files=files)).splitlines()
    assert {"ML-KEM-768 decaps: short", "ML-DSA-87 sign: short", "Saber keygen: short"} < {*ways}
    assert not [way for way in ways if not way.endswith("short")]


def test_the_bare_metal_and_uio_back_ends(tmp_path):
    kernel = ["-U_FORTIFY_SOURCE", "-Wl,--wrap=fopen,--wrap=read,--wrap=write,--wrap=poll"]
    sources = [*LINUX, TESTS / "back_ends.c"]
    built = program(tmp_path, KEM, *kernel, *sources, files=REDIRECTED)
    run(built, build_simulator(KEM), cwd=tmp_path)


def test_the_key_exchange_example(tmp_path):
    built = program(tmp_path, KEM, *LINUX, *TTY, EXAMPLES / "key_exchange" / "key_exchange.c")
    printed = run(built, cli("simulator", KEM).stdout.strip())
    assert "server agree" in printed and "7 agree" in printed
    run(built, tmp_path / "nothing", status=2)


def test_the_rust_crate(tmp_path):
    cargo = crate(tmp_path, PQS_KEM=KEM, PQS_DSA=DSA)
    cargo("fmt", "--check")
    cargo("clippy", "--all-targets", "--", "-D", "warnings")
    printed = cargo("test")
    assert "3 passed" in printed and "2 passed" in printed
