"""A design behind its serial link, as the bitstream of an ECP5 board."""

import os
import shlex
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from ..design import DesignLike, as_design
from ..errors import InputError
from ..flows.ecp5 import TIME_LIMIT, nextpnr
from ..flows.ecp5.bitstream import make_bitstream
from ..flows.ecp5.board import Board, find_board, read_board
from ..host import top
from ..host.buses import BAUD, RATES
from ..host.system import System
from ..io import guard
from ..io.files import replacing
from ..io.tomlfile import error_at
from ..report import Report
from ..tools import install


@dataclass(frozen=True, kw_only=True)
class BitstreamReport(Report):
    """`clock_mhz` is the board's, and `fmax_mhz` the most that the routed design allows. `load` is
    a shell's command, and `device` an example of the serial port's path."""

    kind: str = "placed and routed; not run on a board"
    design: str
    parameters: dict[str, int]
    board: str
    part: str
    out: str
    clock_mhz: float
    fmax_mhz: float
    baud: int
    lut: int
    ff: int
    dsp: int
    bram18: int
    load: str
    device: str
    tools: dict[str, str]
    cached: bool = False


def write_bitstream(
    design: DesignLike,
    board: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    time_limit: float = TIME_LIMIT,
) -> BitstreamReport:
    """`board` is a built-in board's name or a board file. `time_limit` is for place and route, in
    seconds. Nothing is written unless the routed design meets the board's clock."""
    if not 0 < time_limit <= 1e6:
        raise InputError(f"the time limit should be above 0 and at most 1e6 s, not {time_limit:g}")
    design, path, file = as_design(design), find_board(board), Path(out)
    chosen = read_board(path)
    system = timed_for(System.of(design, bus="serial"), chosen, path)
    guard.check([file], [path, *design.files])
    made = make_bitstream(design.name, top.rtl(system), chosen, time_limit)
    with replacing(file) as scratch:
        scratch.write_bytes(made.content)
    return BitstreamReport(
        design=design.name,
        parameters=dict(design.parameters),
        board=path.stem,
        part=f"{chosen.part}-{chosen.speed}",
        out=str(file),
        clock_mhz=chosen.clock_mhz,
        fmax_mhz=made.fmax_mhz,
        baud=system.baud,
        lut=made.area["lut"],
        ff=made.area["ff"],
        dsp=made.area["dsp"],
        bram18=made.area["bram18"],
        load=shlex.join([*chosen.load, f"./{file}" if str(file).startswith("-") else str(file)]),
        device="/dev/ttyUSB0" + f"@{system.baud}" * (system.baud != BAUD),
        tools={"yosys": install.yosys().version, "nextpnr": version(nextpnr.PACKAGE)},
        cached=made.cached,
    )


def timed_for(system: System, board: Board, path: Path) -> System:
    baud = BAUD if board.baud is None else board.baud
    if baud not in RATES:
        raise error_at(path, ["baud"], f"should be one of {', '.join(map(str, RATES))}, not {baud}")
    try:
        return replace(system, clock_hz=round(board.clock_mhz * 1e6), baud=baud, tied=True)
    except InputError as error:
        raise error_at(path, ["baud"], str(error)) from None
