"""Any RTL as Verilog-2005, for tools that do not read our SystemVerilog.

Yosys elaborates the sources and writes them again as one flat module of words and registers. It
maps nothing to gates, so the user's own tool still finds the adders, multipliers and tables. A
module with the attribute `dont_touch`, such as a masked gadget, stays whole with its attributes.
"""

import re
from collections.abc import Collection
from pathlib import Path

from .. import progress
from ..errors import InputError
from ..flows import yosys
from ..host.system import shipped
from ..tools import cache
from ..tools.recipes import recipe
from ..tools.rtl import Rtl, Source
from .bundle import render

LANGUAGES = ("systemverilog", "verilog")

_RAM = "pqs_ram"
_FLATTEN_THE_REST = (
    "setattr -mod -set keep_hierarchy 1 A:dont_touch",
    "flatten -noscopeinfo",
    "setattr -mod -unset keep_hierarchy",
)
_STEPS = (
    "memory_collect",
    "bmuxmap",  # Verilog has no operator for these two kinds of cell
    "bwmuxmap",
    # With constants folded and a wire of its own for each driver, Icarus is five times as fast.
    "opt -purge",
    "wreduce",
    "opt_clean -purge",
    "splitnets -driver",
    "opt_clean -purge",
    # Hints on memories stay. These would name our files, or stand in the middle of expressions.
    "attrmap -remove src -remove hdlname -remove unused_bits",
    "attrmap -remove full_case -remove parallel_case",
    "attrmap -modattr -remove src -remove hdlname -remove top",
    "write_verilog flat.v",
)


def is_verilog(language: str) -> bool:
    if language.lower() not in LANGUAGES:
        raise InputError(f"there is no language {language!r}; there are {' and '.join(LANGUAGES)}")
    return language.lower() == "verilog"


def translate(rtl: Rtl, models: Collection[Path] = ()) -> list[Source]:
    """The top module with its parameters fixed, after `pqs_ram.v` if it uses our RAM. The RAM and
    the modules of the `models` stay instances. A design's own `pqs_ram` is logic like any other."""
    ours = Source.read(shipped("rtl", "prim", f"{_RAM}.sv")).digest
    apart = [s for s in rtl.sources if s.path in models or s.digest == ours]
    boxes = [module for source in apart for module in source.modules]
    guarded = any(b"dont_touch" in source.words for source in rtl.sources)
    # Left to itself, `hierarchy` fits every RAM's ports to the black box's default widths.
    steps = (*_FLATTEN_THE_REST, f"hierarchy -keep_portwidths -top {rtl.top}") * guarded + _STEPS

    def make(folder: Path) -> None:
        with progress.step(f"Writing {rtl.top} as Verilog-2005"):
            read = _leaving_out(yosys.read(rtl, folder), rtl, apart)
            if guarded:
                read = read.replace("read_slang ", "read_slang --best-effort-hierarchy ")
            yosys.run(folder, read, *steps, explain=rtl.explain)

    entry = cache.entry("verilog", [rtl.identity, boxes, steps, recipe("yosys")], make)
    written = (entry / "flat.v").read_text(errors="replace")
    _signature, _, body = written.partition("*/")
    flat = Source(Path(f"{rtl.top}.v"), render("flat.v", top=rtl.top, body=body.strip()).encode())
    ram = Source(Path(f"{_RAM}.v"), render(f"{_RAM}.v").encode())
    return [ram, flat] if _RAM in boxes and f"\n  {_RAM} " in body else [flat]


def _leaving_out(commands: str, rtl: Rtl, apart: Collection[Source]) -> str:
    """The commands of `yosys.read`, with the modules of those sources as black boxes to whichever
    of Yosys's two readers meets them."""
    for source in apart:
        options = "".join(f" --blackboxed-module {name}" for name in source.modules)
        commands = commands.replace("read_slang", f"read_slang{options}", 1)
        classic = rf"read_verilog (?:-defer )?(-I include src/{rtl.sources.index(source)}/)"
        commands = re.sub(classic, r"read_verilog -lib \1", commands)
    return commands
