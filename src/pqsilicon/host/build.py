"""Building a system's simulator, and its driver as a shared library."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ..tools import cache, install, verilator
from ..tools.native import compile_c
from . import catalog, top
from .buses import BAUD
from .system import System, SystemLike, as_system, shipped
from .templates import render

STRICT = (
    *("-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Wcast-qual"),
    *("-Wstrict-prototypes", "-Wmissing-prototypes", "-Werror"),
)
_NOT_SHIPPED = {"target", "Cargo.lock"}
_CYCLES_PER_BIT = 4  # on a simulated serial line; the least that the link takes


def driver_files(system: System) -> dict[str, bytes]:
    """The driver with its back ends, the Rust crate and this system's catalogue, by path."""
    root = shipped("driver")
    files = {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in sorted(root.rglob("*"))
        if path.is_file() and _NOT_SHIPPED.isdisjoint(path.relative_to(root).parts)
    }
    return files | {path: text.encode() for path, text in catalog.files(system.designs).items()}


def place(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def library(system: System) -> Path:
    files = {name: text for name, text in driver_files(system).items() if name[-2:] in (".c", ".h")}
    cc = install.c_compiler()
    # Another compiler's new warnings must not stop a user's run.
    flags = [*(STRICT if cc.prefix else ["-std=c99"]), "-O1", "-shared", "-fPIC", "-Wl,-Bsymbolic"]

    def make(folder: Path) -> None:
        place(folder, files)
        compile_c(folder, [*flags, *(n for n in files if n.endswith(".c")), "-o", "libpqs.so"])

    return cache.entry("drivers", [files, cc.identity, flags], make) / "libpqs.so"


def memory_base(system: System) -> int:
    """Where the simulated memory starts: in the top quarter of the bus's addresses."""
    return 3 << system.addr_width - 2


def build_simulator(system: SystemLike) -> Path:
    """The program for `pqs_sim_open`: the system's RTL with a memory, or with a bus's master. That
    of a serial link prints the path of a pseudo-terminal instead, and serves there."""
    system = replace(as_system(system), tied=True)
    if system.bus == "axi":
        own, header = ["element.cpp", "memory.h", "wire.h"], "pqs_regs.h"
        config = {"lanes": system.data_width // 8, "base": memory_base(system)}
        made = {"config.h": render("config.h", **config)}
    else:
        own = ["serial.cpp"] if system.bus == "serial" else ["port.cpp", "masters.h", "wire.h"]
        own, header = [*own, "chip.h"], "pqs_port_regs.h"
        system = replace(system, clock_hz=_CYCLES_PER_BIT * BAUD, baud=BAUD)
        text = render("port_config.h", bus=system.bus, cycles_per_bit=_CYCLES_PER_BIT)
        made = {"port_config.h": text}
    files = [Path(__file__).with_name("server") / name for name in (*own, "program.h")]
    files += [shipped("driver", header), shipped("driver", "linux", "pqs_sim_wire.h")]
    cpp = {file.name: file.read_text() for file in files} | made
    return verilator.build(top.rtl(system), cpp, ["--no-timing", "-Werror-PINMISSING"], system.name)
