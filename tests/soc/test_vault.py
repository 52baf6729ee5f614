"""The slots of `vault` as users reach them: the buses, Rust, the shell and OpenSSL."""

import shlex
from pathlib import Path

import pytest

from pqsilicon import run_bench, run_kat
from pqsilicon.host import Device, System, build_simulator
from pqsilicon.host.terminal import serving
from pqsilicon.model import Status
from rtl.vault.keys import KEM, faulting_in_mid_output, key_of
from soc.programs import crate
from soc.test_provider import STOCK, openssl, same
from support import cli, cli_json

pytestmark = pytest.mark.full


@pytest.fixture
def board(tmp_path, monkeypatch):
    """Gives the options that name it."""
    monkeypatch.chdir(tmp_path)
    Path("message").write_text("a message")
    with serving([build_simulator(System.of("vault", bus="serial"))]) as path:
        yield "--design", "vault", "--device", path


def shell(board, command, status=0):
    done = cli(*shlex.split(command), *board)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize("bus", ["stream", "axi", "serial"])
@pytest.mark.parametrize(("name", "jobs"), [("ML-KEM-768", 2), ("ML-DSA-44", 2), ("SHA3-256", 0)])
def test_known_answers_from_a_slot(bus, name, jobs):
    report = run_kat(design="vault", set=name, limit=1, bus=bus, slot=8, stall=20)
    assert (report.ok, report.skipped, report.slot_jobs) == (True, 0, jobs)


def test_the_bench_can_run_the_further_signatures_from_a_slot():
    results = run_bench("vault", "ML-DSA-44", runs=22, slot=2).operations
    assert (results["sign"].runs, results["sign:slot"].runs) == (20, 22)
    assert results["sign:slot"].attempts and results["sign:slot"].cycles.min > results["sign"].floor


@pytest.mark.parametrize(("bus", "status"), [("apb", Status.FAULT), ("axi", Status.BAD_DESCRIPTOR)])
def test_a_fault_in_mid_output_fails_the_job_and_leaves_the_bus_working(bus, status):
    """The element takes the null beat that ends the packet for output that does not fit."""
    key, fault = key_of(KEM), Status.FAULT
    with Device(System.of(faulting_in_mid_output(), bus=bus), stall=20) as device:
        jobs = [key.job(op, 1) for op in ("import", key.op, "public", key.op, "import")]
        results = [device.run(job) for job in jobs]
    assert [each.status for each in results] == [Status.OK, Status.OK, status, fault, fault]
    assert [each.outputs for each in results] == [{}, key.outputs, {}, {}, {}]


def test_the_rust_crate(tmp_path):
    assert "1 passed" in crate(tmp_path, PQS_VAULT="vault")(
        "test", "--test=slots", "--", "--ignored"
    )


def test_the_key_commands_agree_with_stock_openssl(board):
    shell(board, "keygen --set ML-DSA-44 --slot 1 --pubout signer --flag no-public")
    shell(board, "sign --slot 1 --in message --out sig --context app")
    checking = "-in message -sigfile sig -pkeyopt context-string:app"
    openssl(STOCK, f"pkeyutl -verify -pubin -inkey signer {checking}")

    openssl(STOCK, "genpkey -algorithm ML-KEM-512 -out key -outpubkey pub")
    openssl(STOCK, "pkey -in key -out bare -provparam ml-kem.output_formats=priv-only")
    openssl(STOCK, "pkeyutl -encap -pubin -inkey pub -out ct -secret theirs")
    shell(board, "slot import 2 --key key")
    shell(board, "slot lock 2")
    shell(board, "slot public 2 --pubout again")
    shell(board, "decaps --slot 2 --in ct --secret ours")
    assert same("pub", "again") and same("ours", "theirs")

    for command, cause in {
        "slot public 1 --pubout x": "slot 1: the key slot's limits forbid",
        "slot import 3 --key bare": "bare: a slot holds a key's seed",
        "slot import 3 --key key --flag pure-only": "does not take PURE_ONLY",
        "slot import 2 --key key --force": "slot 2: the key slot is locked",
        "slot load 3 --set ML-KEM-512": "private port is not connected",
        "sign --slot 2 --in message --out x": "a key of ML-KEM-512 is not for sign",
        "decaps --slot 2 --in message --secret x": "message: the ciphertext has 9 bytes",
    }.items():
        assert cause in shell(board, command, 2)
    shell(board, "slot erase 1")
    held = cli_json("slot", "list", *board)["slots"]
    assert [each["set"] for each in held] == [None, "ML-KEM-512", *[None] * 6]
    assert "passed" in shell(board, "slot self-test") and not Path("x").exists()


def test_openssl_uses_keys_that_it_cannot_have(board):
    config = cli_json("provider", "--out", "provider", *board)["config"]
    shell(board, "keygen --set ML-DSA-44 --slot 1 --pubout signer")
    shell(board, "keygen --set ML-KEM-768 --slot 3 --pubout kem")

    openssl(config, "req -x509 -key pqsilicon:slot=1 -subj /CN=device -out cert")
    openssl(STOCK, "verify -check_ss_sig -CAfile cert cert")
    openssl(STOCK, "x509 -in cert -pubkey -noout -out certified")
    openssl(config, "pkeyutl -sign -inkey pqsilicon:slot=1 -in message -out sig")
    openssl(STOCK, "pkeyutl -verify -pubin -inkey signer -in message -sigfile sig")
    openssl(STOCK, "pkeyutl -encap -pubin -inkey kem -out ct -secret theirs")
    openssl(config, "pkeyutl -decap -inkey pqsilicon:slot=3 -in ct -secret ours")
    openssl(config, "pkey -in pqsilicon:slot=3 -pubout -out again")
    openssl(config, "pkey -pubin -in pqsilicon:slot=3 -pubout -out public")
    assert same("signer", "certified") and same("ours", "theirs") and same("kem", "again", "public")

    for uri, cause in {
        "slot=3": "the private key stays in its slot",
        "slot=2": "the key slot is empty",
        "slot=9": "in slot 9 of",
        "slot=3x": "should be pqsilicon:slot=N",
    }.items():
        printed = openssl(config, f"pkey -in pqsilicon:{uri}", 1)
        assert cause in printed and "PRIVATE KEY" not in printed


def test_openssl_names_the_limit_that_stops_it(board):
    config = cli_json("provider", "--out", "provider", *board)["config"]
    openssl(STOCK, "genpkey -algorithm ML-DSA-44 -out key")
    Path("mu").write_bytes(bytes(64))
    for limit, options in (("no-public", ""), ("private-only", ""), ("pure-only", "-pkeyopt mu:1")):
        shell(board, f"slot import 1 --key key --flag {limit} --force")
        printed = openssl(config, f"pkeyutl -sign -inkey pqsilicon:slot=1 -in mu {options}", 1)
        assert f"the key has the limit {limit}" in printed
