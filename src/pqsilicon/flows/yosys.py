"""What every Yosys flow starts with."""

from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ..tools import install, process
from ..tools.rtl import Rtl

LIST_REGISTERS = "tee -q -o registers.txt select -list t:$*dff* %co:+[Q] w:* %i"


def read(rtl: Rtl, work: Path, black_box: str | None = None) -> str:
    """Stage the sources in `work`, and return the commands that read them, flattened.

    The module `black_box` is left out, and its pins become ports.
    """
    values = [f"-G {name}={value}" for name, value in rtl.parameters.items()]
    left_out = ["--blackboxed-module", black_box] if black_box else []
    words = ["read_slang -j 1 --top", rtl.top, *values, *left_out, "-I include", *rtl.stage(work)]
    commands = [" ".join(words), "delete t:$print t:$check"]
    if black_box:
        commands += [f"select -assert-min 1 t:{black_box}", f"expose -evert t:{black_box}"]
    return "\n".join(commands)


def run(work: Path, *commands: str, explain: Callable[[str], str] = str) -> None:
    (work / "flow.ys").write_text("\n".join(commands) + "\n")
    process.run(install.yosys(), ["-s", "flow.ys"], work, explain)


def cell_counts(module: Mapping[str, Any]) -> Counter[str]:
    """Of a module from `write_json`."""
    return Counter(c["type"] for c in module["cells"].values() if c["type"] != "$scopeinfo")


def registers(work: Path) -> set[str]:
    """The wires that `LIST_REGISTERS` found."""
    listed = (work / "registers.txt").read_text(errors="replace").splitlines()
    return {line.partition("/")[2] for line in listed}
