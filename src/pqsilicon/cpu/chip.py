"""Building the chip's simulator, and running it on the contents of its memories."""

import json
import re
import struct
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .. import extras
from ..errors import AssertionFailed, Hung, ToolError
from ..host import top
from ..host.build import place
from ..host.system import System
from ..litex import PORTS_FILE
from ..tools import process, verilator
from ..tools.install import Tool
from ..tools.recipes import library
from ..tools.rtl import Rtl
from .layout import RAM, ROM, SRAM

_TRAPPED = 0x100  # c/start.S adds the cause to it


def about() -> str:
    return (
        f"VexRiscv {library('pythondata-cpu-vexriscv')} (RV32IM, two caches of 4 KB) "
        f"on the 32-bit Wishbone bus of LiteX {library('litex')}"
    )


class Transfer(NamedTuple):
    """A word on the bus, by any master. `written` has a bit for each byte, and is 0 in a read."""

    address: int
    written: int
    data: int


@dataclass(frozen=True)
class Run:
    status: int
    words: list[int]
    transfers: Sequence[Transfer] = ()


class Chip:
    """With a system, or the folder of its export, as the element; or with no element, which
    simulates several times as fast and does not change with the cores. `key_manager` is the source
    of the module of that name, for the element's private port."""

    def __init__(self, element: System | Path | None, key_manager: Path | None = None) -> None:
        for package in ("litex", "pythondata_cpu_vexriscv"):
            extras.need(package, "The simulated processor")
        main = {"main.cpp": Path(__file__).with_name("main.cpp").read_text()}
        title = "the processor" + (f" with {element.name}" if element else " alone")
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            export = _lay_out(element, folder) if isinstance(element, System) else element
            self._rtl = _rtl(export, key_manager, folder)
        self.program = verilator.build(self._rtl, main, ["--no-timing"], title)

    def run(
        self,
        rom: bytes,
        ram: bytes,
        limit: int,
        *,
        files: Mapping[str, bytes] | None = None,
        watch: bool = False,
    ) -> Run:
        """From reset until the firmware halts, which it must within `limit` cycles. The RTL may
        load the `files`. With `watch`, the run has its transfers."""
        with tempfile.TemporaryDirectory() as name:
            place(Path(name), files or {})
            for data in self._rtl.includes:  # a core may load a table
                Path(name, data.path.name).write_bytes(data.content)
            memories = ("rom", ROM, rom), ("sram", SRAM, b""), ("main_ram", RAM, ram)
            for memory, region, content in memories:
                if len(content) > region.size:
                    raise ToolError(f"{len(content):,} bytes do not fit the chip's {memory}")
                words = struct.iter_unpack("<I", content + bytes(-len(content) % 4))
                Path(name, f"chip_{memory}.init").write_text("".join(f"{w:x}\n" for (w,) in words))
            done = subprocess.run(
                [self.program, str(limit), str(int(watch))],
                cwd=name,
                capture_output=True,
                check=False,
            )
        text = (done.stdout + done.stderr).decode(errors="replace")
        if done.returncode:
            raise AssertionFailed(f"the chip's RTL stopped:\n{process.excerpt(text)}")
        if not (halt := re.search(r"^halt (\d+)", text, re.MULTILINE)):
            raise Hung(f"the processor did not halt in {limit:,} cycles")
        if (status := int(halt[1])) >= _TRAPPED:
            raise ToolError(f"the processor trapped, with mcause {status - _TRAPPED}")
        moved = re.findall(r"^moved (\d+) (\d+) (\d+)", text, re.MULTILINE)
        reported = re.findall(r"^word (\d+)", text, re.MULTILINE)
        return Run(status, list(map(int, reported)), [Transfer(*map(int, each)) for each in moved])


def _lay_out(system: System, folder: Path) -> Path:
    """The RTL as an export has it, without the export's trial on a simulator of its own."""
    rtl = top.rtl(system)
    (folder / f"{system.name}.f").write_text("\n".join(["+incdir+include", *rtl.stage(folder)]))
    (folder / PORTS_FILE).write_text(top.ports_file(system))
    return folder


def _rtl(export: Path | None, key_manager: Path | None, folder: Path) -> Rtl:
    python = Tool("LiteX", Path(sys.executable), "", None)
    paths = [path.absolute() for path in (export, key_manager) if path]
    process.run(python, ["-m", f"{__package__}.soc", *paths], folder)
    sources, folders = json.loads((folder / "chip.json").read_text())
    includes = [file for each in folders for file in sorted(Path(each).iterdir())]
    return Rtl.read("chip", [*map(Path, sources), folder / "chip.v"], includes=includes)
