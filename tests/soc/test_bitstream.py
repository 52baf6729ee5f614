"""`bitstream`, its board files, and the top module that goes on a board."""

import shlex
import subprocess
from pathlib import Path

import pytest

from pqsilicon import InputError, ToolError, write_bitstream
from pqsilicon.export.bitstream import timed_for
from pqsilicon.export.verilog import translate
from pqsilicon.flows.ecp5 import board, nextpnr
from pqsilicon.flows.ecp5.bitstream import on_board
from pqsilicon.host import System, top
from pqsilicon.tools import install, process
from soc.frames import DONE, frame, read
from support import TOY, cli, cli_json

SMALL = "colorlight-i5"


def board_file(folder, old, new):
    text = board.find_board(SMALL).read_text()
    assert old in text
    (folder / "mine.toml").write_text(text.replace(old, new))
    return folder / "mine.toml"


@pytest.mark.parametrize(
    ("name", "part"), [(SMALL, "25F"), pytest.param("ULX3S-85F", "85F", marks=pytest.mark.full)]
)
def test_a_board_gets_its_bitstream_and_the_command_that_loads_it(name, part, tmp_path):
    out = tmp_path / "my toy.bit"
    report = cli_json("bitstream", TOY, "--board", name, "--out", out)
    assert report["clock_mhz"] == 25 < report["fmax_mhz"] and report["bram18"] == 5
    assert shlex.split(report["load"])[::3] == ["openFPGALoader", str(out)]
    assert out.read_bytes().startswith(f"\xff\0Part: LFE5U-{part}-6CABGA381".encode("latin-1"))
    assert report["load"] in cli("bitstream", TOY, "--board", name, "--out", out).stdout


def test_nothing_is_written_for_a_design_that_is_too_slow_or_too_large(tmp_path, monkeypatch):
    monkeypatch.setattr(nextpnr, "read_log", lambda log: {"routed": True, "fmax_mhz": 24.9})
    with pytest.raises(ToolError, match=r"clock of 25 MHz: routed, it reaches 24\.9 MHz"):
        write_bitstream(TOY, SMALL, tmp_path / "out.bit")
    monkeypatch.setitem(board._ROOM, "25", (24288, 28, 1))
    with pytest.raises(ToolError, match="needs 5 block RAMs, and that part has 1"):
        write_bitstream(TOY, SMALL, tmp_path / "out.bit")
    assert not any(tmp_path.iterdir())


@pytest.mark.full
def test_a_clock_that_is_not_met_fails(tmp_path):
    fast = board_file(tmp_path, "clock_mhz = 25", "clock_mhz = 200\nbaud = 115200")
    done = cli("bitstream", TOY, "--board", fast, "--out", tmp_path / "out.bit")
    assert done.returncode == 3 and "does not meet the board's clock of 200 MHz" in done.stderr
    assert not (tmp_path / "out.bit").exists()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"H18"', '"H18\\" *) x"', "pins.rx: CABGA381 has no I/O pin"),
        ('"H18"', '"J17"', "pins.tx: J17 is rx already"),
        ("CABGA381", "BG381", "package: LFE5U-25F comes in CABGA256"),
        ("LFE5U-25F", "iCE40UP5K", "part: should be 'LFE5U-25F'"),
        ("clock_mhz = 25", "clock_mhz = 12.5", "baud: a clock of 12.5 MHz cannot make 1,000,000"),
        ("speed = 6", "speed = 6\nbaud = 1234", "baud: should be one of 9600"),
        ("format = 1", "format = 2", "this release reads format 1"),
    ],
)
def test_a_wrong_board_file_is_refused_before_any_tool_runs(old, new, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        write_bitstream(TOY, board_file(tmp_path, old, new), tmp_path / "out.bit")


def test_an_unknown_board_and_an_output_that_is_an_input(tmp_path):
    with pytest.raises(InputError, match="give one of colorlight-i5, ulx3s-85f, or a"):
        write_bitstream(TOY, "ulx3s", tmp_path / "out.bit")
    mine = board_file(tmp_path, "v7.0", "copy")
    with pytest.raises(InputError, match="reads that file too"):
        write_bitstream(TOY, mine, mine)


def test_the_top_module_resets_itself_and_bears_a_rate_that_is_three_percent_off(tmp_path):
    """Under Icarus, where all else starts as X, and at the board's own 25 cycles a bit."""
    path = board.find_board("ulx3s-85f")
    chosen = board.read_board(path)
    system = timed_for(System.of(TOY, bus="serial"), chosen, path)
    sources = translate(on_board(top.rtl(system), chosen))
    for source in sources:
        (tmp_path / source.path).write_bytes(source.content)
    request = frame(b"\0" + read("IDENTITY"))
    (tmp_path / "request.hex").write_text(request.hex(" "))
    files = [Path(__file__).with_name("board_bench.v"), *(source.path for source in sources)]
    process.run(install.icarus(), ["-o", "bench", *files], tmp_path)

    def reply(bit_ns):
        command = ["vvp", "-n", "bench", f"+bit_ns={bit_ns}", f"+bytes={len(request)}"]
        settings = {"cwd": tmp_path, "env": install.icarus().environment(), "text": True}
        return subprocess.check_output(command, **settings)

    expected = frame(b"\0PSQP" + DONE).hex()
    assert [reply(ns).startswith(expected) for ns in (970, 1030, 1100)] == [True, True, False]
