"""Masked designs as a whole: the seed of their masks, and what `leakage` says of them. The runs on
every set and operation are listed in evidence/, where `make release` repeats them."""

from dataclasses import replace
from random import Random

import pytest

from pqsilicon import InputError, export_design, load_design, run_kat, run_leakage
from pqsilicon.design.ports import OP_SEED_MASKS
from pqsilicon.host.device import Device
from pqsilicon.host.system import System
from pqsilicon.sim import Job, Packet, Simulator, Status, Stimulus
from rtl import promises
from rtl.kem import FIPS, MAIN, run_good
from support import CORES, edited

full = pytest.mark.full
OPENER, KEM = CORES / "opener.toml", "mlkem-masked"
OPEN = Job(
    "Opener-1", "open", {"key": bytes.fromhex("A506A4043CC3E81B"), "c": b"\0\x0b" + bytes(6)}
)
OPENED = {"ss": b"\x3c\xc3"}


def beats(seed):
    words = [int.from_bytes(seed[at : at + 8], "little") for at in range(0, len(seed), 8)]
    return [(word, 0xFF, n == len(words)) for n, word in enumerate(words, 1)]


def seed_masks(core, seed):
    return core.transact(OP_SEED_MASKS, beats(seed), Stimulus()).status


def held(**levels):
    """The small core with those levels on its mask port."""
    design = load_design(OPENER)
    ports = (replace(p, seeding=levels.get(p.name, p.seeding)) for p in design.extra_ports)
    return replace(design, extra_ports=tuple(ports))


def test_jobs_are_refused_from_a_reset_until_a_whole_seed_but_not_after_a_wipe():
    with Simulator(held(mask_present_i=0, mask_valid_i=0)) as core:
        for _ in range(2):
            promises.refuses(core, *core.encode(OPEN), Status.UNSEEDED)
            assert seed_masks(core, bytes(24)) == Status.INPUT_SHORT
            assert seed_masks(core, bytes(40)) == Status.INPUT_LONG
            promises.refuses(core, OP_SEED_MASKS, Packet.of(), Status.INPUT_SHORT)
            promises.refuses(core, *core.encode(OPEN), Status.UNSEEDED, seed=1)
            assert seed_masks(core, bytes(range(32))) == Status.OK
            assert core.run(OPEN).outputs == OPENED
            core.zeroize()
            assert core.run(OPEN).outputs == OPENED
            core.reset()


@full
def test_a_promised_seed_is_waited_for():
    with Simulator(held(mask_valid_i=0)) as core, pytest.raises(Exception, match="stayed low"):
        core.wait_ready()


def test_each_seed_and_each_wipe_gives_other_masks():
    seen = set()
    for seed in (None, bytes(32), b"\1" + bytes(31), bytes(31) + b"\x80"):
        with Simulator(OPENER, state=True) as core:
            assert seed is None or seed_masks(core, seed) == Status.OK
            for _ in range(2):
                core.zeroize()
                (masks,) = (v for name, v in core.dump().items() if name.endswith("tor.masks_o"))
                seen.add(masks)
    assert len(seen) == 8 and 0 not in seen


def test_results_and_timing_do_not_depend_on_the_masks():
    random = Random(0)
    with Simulator(KEM) as core:
        for op in MAIN:
            traces = []
            for _ in range(3):
                assert seed_masks(core, random.randbytes(32)) == Status.OK
                traces.append(run_good(core, FIPS[0], op).trace)
            assert len({(trace.cycles, trace.timing) for trace in traces}) == 1


@full
@pytest.mark.parametrize("options", [{"bus": "apb"}, {"elements": 2}])
def test_the_driver_seeds_every_core_as_it_opens(options):
    with Device(System.of(OPENER, **options)) as device:
        for seed in (None, bytes(32)):
            results = device.batch([OPEN] * 4)
            assert [result.outputs for result in results] == [OPENED] * 4
            assert len({result.element for result in results}) == options.get("elements", 1)
            device.seed_masks(seed)
        with pytest.raises(InputError, match="has 32 bytes"):
            device.seed_masks(bytes(20))


@full
def test_the_known_answers_pass_on_a_bus():
    assert run_kat(design=KEM, set=FIPS[0], limit=1, bus="axi").passed == 1


@full
def test_the_gadgets_stay_whole_in_verilog(tmp_path):
    export_design(OPENER, tmp_path, language="verilog")
    text = (tmp_path / "rtl" / "opener_top.v").read_text()
    assert text.count('(* dont_touch = "yes" *)') == text.count("NEVER_ALLOW")
    assert text.count("NEVER_ALLOW") == text.count("\nmodule ") - 1 > 40
    readme = (tmp_path / "README.md").read_text()
    assert "`mask_present_i` at `1'h0`" in readme and "retiming" in readme


@full
@pytest.mark.parametrize(("op", "at"), [("keygen", 1500), ("decaps", 2500)])
def test_a_wipe_in_mid_job_leaks_nothing_with_stalls_either(op, at):
    assert run_leakage(KEM, FIPS[0], op, seed=1, stall=30, zeroize_at=at).findings == []


@full
def test_one_bit_of_the_decrypted_message_is_found():
    """The first bit of m' is joined for one cycle, in a register that feeds nothing."""
    old = "  // The verdict starts"
    new = """(* keep *) logic spy_q;
        always_ff @(posedge clk_i)
          spy_q <= write_o && op_i.code == Code1 && address_o[1:0] == '0 &&
            word_o[0][0] != word_o[1][0];
    """
    design = edited(KEM, "pqs_mlkem_mask_store.sv", old, new + old)
    report = run_leakage(design, FIPS[0], "decaps", zeroize_at=2500)
    assert {finding.kind for finding in report.findings} == {"value", "transition", "glitch"}
    assert report.leaking_nets < 10 and "program line" in report.findings[0].step


@full
def test_a_key_in_the_clear_shows_only_at_the_input_register(tmp_path):
    text = load_design(KEM).path.read_text().replace("../rtl", str(CORES.parents[1] / "rtl"))
    base = (load_design(KEM).path.parent / "base" / "masked.toml").read_text()
    (tmp_path / "masked.toml").write_text(base.replace("input_share =", "plain_input ="))
    text = text.replace("base/masked", "masked").replace(
        "base/", f"{load_design(KEM).path.parent}/base/"
    )
    (tmp_path / "plain.toml").write_text(text)
    report = run_leakage(tmp_path / "plain.toml", FIPS[0], "decaps", zeroize_at=1500)
    named = {f.signal for f in report.findings if not f.signal.startswith("logic before")}
    register = "u_platform.u_public.u_shell.in_data_o[0]"
    assert named - {"total power"} == {register, "u_converter.u_refresh.a_i"}
