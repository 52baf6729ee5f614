"""Key slots and further ports through the buses, the driver and the exports, on a toy core."""

import ctypes as c
import tomllib
from dataclasses import replace
from unittest.mock import MagicMock

import pytest

from pqsilicon import Accelerator, InputError, load_design, run_kat
from pqsilicon.host import Device, KeyFlag, SlotRefused, System, build_simulator, top
from pqsilicon.host.terminal import serving
from pqsilicon.litex import add_core
from pqsilicon.model import Job, Status
from pqsilicon.tools import verilator
from soc.frames import frame, write
from soc.layout import PORT
from support import SLOTS, TOY, cli, cli_json, extending, icarus

SET, SEED, PUBLIC = "Slots-1", bytes([1] * 8), bytes([3] * 8)
PRIVATE = 0x0202020202020202


@pytest.fixture(scope="module")
def fed(tmp_path_factory):
    """The toy with a key manager that always gives one word."""
    text = f"ports.private_i.tie = {PRIVATE}"
    return load_design(extending(tmp_path_factory.mktemp("fed"), SLOTS, text))


@pytest.fixture
def board():
    with serving([build_simulator(System.of(SLOTS, bus="serial"))]) as path:
        yield path


def refusal(call, *arguments):
    with pytest.raises(SlotRefused) as refused:
        call(*arguments)
    return refused.value.status


def test_the_life_of_a_slot(fed):
    with Accelerator(SET, fed) as hardware:
        one, two = hardware.slot(1), hardware.slot(2)
        assert refusal(one.public_key) == Status.SLOT_EMPTY
        one.import_seed(SEED)
        drawn = two.generate()
        hardware.keygen()  # on any other design, the driver wipes the core after this
        hardware.self_test()
        assert (one.public_key(), two.public_key()) == (PUBLIC, drawn) and drawn != two.generate()
        assert one.sign(bytes(8), flags=KeyFlag.PRIVATE_RANDOM) == bytes([3 ^ 2] * 8)
        assert one.sign(bytes(8)) != one.sign(bytes(8))
        one.lock()
        assert {refusal(one.erase), refusal(one.load)} == {Status.SLOT_LOCKED}
        two.load()
        assert two.public_key() == two.generate(KeyFlag.PRIVATE_RANDOM) == bytes([6] * 8)
        two.erase()
        assert refusal(two.sign, bytes(8)) == Status.SLOT_EMPTY
        with pytest.raises(InputError, match="slots 1 to 3, not 4"):
            hardware.slot(4)


def test_a_mistake_costs_no_key_but_zeroize_does(fed):
    with Device(fed) as device:
        public = Job(SET, "public", {}, slot=1)
        device.run(Job(SET, "import", {"seed": SEED}, slot=1))
        for job in (
            Job(SET, "keygen:slot", {}),
            Job(SET, "keygen", {}, slot=1),
            Job(SET, "self-test", {}, slot=1),
            replace(public, flags=1),
            Job(SET, "import", {"seed": "text"}, slot=1),
        ):
            with pytest.raises(InputError):
                device.run(job)
        assert device.run(Job(SET, "import", {"seed": b""}, slot=2)).status == Status.INPUT_SHORT
        assert device.run(public).outputs == {"pk": PUBLIC}
        assert device._lib.pqs_zeroize(device._handle) == 0
        assert device.run(public).status == Status.SLOT_EMPTY


def test_the_calls_of_c(fed):
    with Device(fed) as device:

        def call(name, *arguments):
            return getattr(device._lib, f"pqs_{name}")(device._handle, *arguments)

        name, out, size = SET.encode(), c.create_string_buffer(8), c.c_size_t
        assert [call("key_import", name, 1, 0, SEED * 2, size(n)) for n in (7, 9, 8)] == [-2, -2, 0]
        assert call("keypair", name, out, c.create_string_buffer(8)) == 0  # the short way
        assert (call("key_public", name, 1, out), out.raw) == (0, PUBLIC)
        signing = name, 1, KeyFlag.PRIVATE_RANDOM, out, SEED, size(8), None, size(0)
        assert (call("key_sign", *signing), out.raw) == (0, bytes([3 ^ 1 ^ 2] * 8))
        assert [call("key_lock", 1), call("key_erase", 1)] == [0, Status.SLOT_LOCKED]
        assert [call("key_load", name, 2, 0), call("key_erase", 2), call("self_test")] == [0] * 3
        assert (call("key_public", name, 2, out), out.raw) == (Status.SLOT_EMPTY, bytes(8))
        assert call("key_generate", name, 2, 0, out) == 0 and any(out.raw)
        assert [call("key_erase", slot) for slot in (0, 256)] == [-2, -2]
        assert call("key_decaps", name, 1, 0, out, out) == -3


def test_keys_outlast_their_user_and_a_job_that_was_cut_short(board):
    with Accelerator(SET, SLOTS, device=board) as hardware:
        hardware.slot(3).import_seed(SEED)
        assert refusal(hardware.slot(1).load) == Status.PORT_ABSENT
    keygen = write(PORT["COMMAND"], 0x101), *(write(PORT["COMMAND"] + n, 0) for n in (4, 8, 12))
    first = write(PORT["CONTROL"], 1), write(PORT["DATA_IN"], 5)
    for rest in ((), (write(PORT["PACKET_END"] + 12, 5),)):  # before its input ends, and after
        with open(board, "r+b", buffering=0) as line:  # noqa: PTH123
            line.write(frame(b"\0" + b"".join([*keygen, *first, *rest])))
            heard = b""
            while heard.count(b"\x7e") < 2:
                heard += line.read(1)
        with Accelerator(SET, SLOTS, device=board) as hardware:
            assert hardware.slot(3).public_key() == PUBLIC
    assert run_kat(design=SLOTS, device=board, slot=2).slot_jobs == 3


def test_the_slot_commands(board):
    def slot(*words, status=0):
        done = cli("slot", *words, "--design", SLOTS, "--device", board)
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    with Accelerator(SET, SLOTS, device=board) as hardware:
        hardware.slot(2).generate()
    assert slot("list").split() == ["1", "empty", "2", SET, "3", "empty"]
    assert "already; --force" in slot("load", 2, "--set", SET, status=2)
    assert "needs --device" in cli("sign", "--slot", 1, "--in", "a", "--out", "b").stderr


@pytest.mark.full
def test_a_cluster_keeps_keys_only_if_all_its_cores_do():
    jobs = [Job(SET, "import", {"seed": SEED}, slot=1), *[Job(SET, "public", {}, slot=1)] * 7]
    with Device(System.of(SLOTS, 2)) as device:
        assert [each.outputs for each in device.batch(jobs)[1:]] == [{"pk": PUBLIC}] * 7
    with Device(System.of([SLOTS, TOY])) as device, pytest.raises(InputError, match="lacks"):
        device.run(jobs[0])


@pytest.mark.parametrize(
    ("system", "name"),
    [(System.of(SLOTS, 2), "core1_private_i"), (System.of(SLOTS, bus="apb"), "private_i")],
)
def test_a_bus_brings_the_ports_out(system, name):
    assert f"input  wire [63:0] {name}," in top.verilog(system)
    assert tomllib.loads(top.ports_file(system))["ports"][name]["bits"] == 64
    verilator.lint(top.rtl(system))


def test_a_port_may_not_take_a_name_of_the_bus(tmp_path):
    design = extending(tmp_path, SLOTS, "ports.irq.direction = 'output'")
    with pytest.raises(InputError, match=r"mine\.toml: ports\.irq: the bus's top module"):
        top.verilog(System.of(design))


@pytest.mark.filterwarnings("ignore:invalid escape")  # in LiteX
def test_litex_ties_off_what_is_not_connected(fed, tmp_path):
    system, soc = System.of(fed, bus="wishbone"), MagicMock()
    soc.bus.address_width, soc.irq.enabled, soc.specials = 32, False, MagicMock()
    specials = soc.specials
    (tmp_path / f"{system.name}.f").write_text(f"{system.name}.v")
    (tmp_path / "ports.toml").write_text(top.ports_file(system))
    add_core(soc, tmp_path)
    assert specials.__iadd__.call_args.args[0].get_io("private_i").value == PRIVATE
    with pytest.raises(InputError, match="no port 'seed'; it has private_i, filled_o"):
        add_core(soc, tmp_path, connect={"seed": 0})


@pytest.mark.full
@pytest.mark.parametrize("bus", ["stream", "axi", "apb"])
def test_an_export_has_the_ports_and_passes_its_testbench(bus, tmp_path):
    report = cli_json("export", SLOTS, "--bus", bus, "--language", "verilog", "--out", tmp_path)
    assert "input [63:0] private_i" in (tmp_path / "rtl" / f"{report['top']}.v").read_text()
    assert "PASS" in icarus(tmp_path)
