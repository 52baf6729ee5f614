"""The example of a device's identity, and the search that shows its firmware to hold no key."""

import pytest

from pqsilicon.cpu.chip import Transfer
from pqsilicon.cpu.layout import RAM, SRAM
from pqsilicon.cpu.search import Found, search
from pqsilicon.tools import verilator
from pqsilicon.tools.rtl import Rtl
from soc.programs import EXAMPLES
from support import cli, cli_json


@pytest.mark.full
@pytest.mark.parametrize("design", [[], ["vault-masked"]])
def test_the_device_answers_and_only_the_control_holds_a_key(design):
    report = cli_json("identity", *design)
    assert list(report["checks"].values()) == [True] * 3 and len(report["secrets"]) == 4
    assert report["found"] == {"in_memory": [], "on_bus": []}
    assert report["control"] == {"in_memory": report["secrets"], "on_bus": report["secrets"]}


def test_a_design_without_slots_is_refused():
    done = cli("identity", "mldsa-compact")
    assert done.returncode == 2 and "needs key slots" in done.stderr


def test_the_key_manager_is_clean():
    verilator.lint(Rtl.read("key_manager", [EXAMPLES / "device_identity" / "key_manager.sv"]))


def test_the_search_finds_a_secret_that_was_there_for_a_moment():
    secret, other = bytes(range(1, 33)), bytes(range(101, 133))
    by_bytes = [Transfer(SRAM.start + n // 4 * 4, 1 << n % 4, n * 0x01010101) for n in range(5, 13)]
    wiped = [*by_bytes, *(Transfer(SRAM.start + n, 15, 0) for n in range(0, 16, 4))]
    words = [int.from_bytes(secret[n : n + 4], "little") for n in (7, 3)]
    read = [Transfer(RAM.start, 0, word) for word in words]
    secrets = {"it": secret, "other": other}
    assert search(secrets, b"", b"", wiped) == Found(["it"], [])
    assert search(secrets, other[9:17], b"", read) == Found(["other"], ["it"])
    assert search(secrets, b"", secret[:7], wiped[1:] + read[:1]) == Found([], [])
