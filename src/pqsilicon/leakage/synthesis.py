"""Mapping to standard cells with the ASIC flow's script, but with gadgets and public signals whole.

Each bit of a gadget's ports, and of a public signal, goes through a buffer that the tools must
keep. They then cannot move logic across it, and the tests can find it again in the flat netlist.
"""

import json
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from .. import progress
from ..errors import InputError
from ..flows import yosys
from ..flows.asic import library, load_process, mapping
from ..flows.asic.cells import CellType
from ..flows.asic.gates import Gates
from ..flows.asic.process import Process
from ..tools import cache
from ..tools.recipes import of_files, recipe
from ..tools.rtl import Rtl
from .declaration import Gadget

PROCESS = "nangate45"
CUT = "pqs_cut_"  # and the number of the cut, at the end of a buffer's name

Module = dict[str, Any]


@dataclass(frozen=True)
class Cut:
    """One buffer. `owner` is a gadget's instance, of the module `gadget`, or a public signal.

    The roles are `in0`, `in1`, `out0` and `out1` for shares; `random`; `uniform`, for a mask with a
    bound; `control`; `public`; and `inner`, in a gadget within a gadget.
    """

    role: str
    owner: str
    gadget: str
    port: str


def synthesise(
    rtl: Rtl, gadgets: Mapping[str, Gadget], public: Sequence[str] = ()
) -> tuple[Gates, list[Cut]]:
    """With nothing to keep whole, the netlist is that of `synth`."""
    process = load_process(PROCESS)
    if not gadgets and not public:
        return Gates(mapping.map_to_cells(rtl, process), rtl.top, process), []

    def make(folder: Path) -> None:
        with progress.step(f"Mapping {rtl.top} to {process.name}"):
            _map(rtl, gadgets, public, process, folder)

    declared = {name: gadget.model_dump() for name, gadget in gadgets.items()}
    code = [recipe("asic"), of_files(Path(__file__).parent, "synthesis.py")]
    folder = cache.entry("cells", [rtl.identity, declared, public, process.identity, code], make)
    cuts = [Cut(*cut) for cut in json.loads((folder / "cuts.json").read_text())]
    return Gates(folder, rtl.top, process), cuts


def _map(
    rtl: Rtl, gadgets: Mapping[str, Gadget], public: Sequence[str], process: Process, folder: Path
) -> None:
    (file,), work = process.files(), folder / "work"
    cells = library.load((file,))
    buffer = cells.smallest("buffer", 1, 0b10)
    work.mkdir()
    reading = yosys.read(rtl, work).replace("read_slang ", "read_slang --best-effort-hierarchy ")
    steps = ["proc", "memory_collect", "write_json tree.json", "flatten", yosys.LIST_REGISTERS]
    yosys.run(work, reading, *steps, explain=rtl.explain)

    tree = json.loads((work / "tree.json").read_bytes())["modules"]
    cutter = _Cutter(tree, gadgets, public, buffer)
    cutter.visit(rtl.top, "", inside=False)
    if missing := set(public) - {cut.owner for cut in cutter.cuts if cut.role == "public"}:
        raise InputError(f"{rtl.top} has no signal {min(missing)}, which is declared public")
    (work / "tree.json").write_text(json.dumps({"modules": cutter.modules}))
    coarse = f"synth -top {rtl.top} -flatten -noshare -nofsm -run :fine"
    steps = [coarse, "memory_narrow", "opt_clean", "write_json generic.json"]
    yosys.run(work, "read_json tree.json", *steps)

    load_ff = 4000 * max(max(cells.nand2.inputs.values()))
    (work / "abc.script").write_text(mapping.ABC_SCRIPT.replace("; ", "\n") + "\n")
    (work / "abc.constr").write_text(f"set_driving_cell {buffer.name}\nset_load {load_ff:f}\n")
    (work / "cells0.lib").write_text(file.text, encoding="utf-8")
    mapping._mark_macros(work, work, rtl.top, process)
    yosys.run(work, *mapping._script(1, [*process.dont_use, *cells.unusable]))
    for name in ("netlist.json", "registers.txt"):
        (work / name).rename(folder / name)
    (folder / "cuts.json").write_text(json.dumps(list(map(astuple, cutter.cuts))))
    shutil.rmtree(work)


@dataclass
class _Cutter:
    """Copies a design's tree of modules into `modules`, one for each instance, with the buffers."""

    tree: Mapping[str, Module]
    gadgets: Mapping[str, Gadget]
    public: Sequence[str]
    buffer: CellType
    modules: dict[str, Module] = field(default_factory=dict)
    cuts: list[Cut] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._pins = [*self.buffer.inputs, *self.buffer.outputs]
        self._ways = dict(zip(self._pins, ("input", "output"), strict=True))
        self._fresh = count(1 << 30)
        ports = {
            pin: {"direction": way, "bits": [bit]}
            for bit, (pin, way) in enumerate(self._ways.items(), 2)
        }
        self.modules[self.buffer.name] = {"attributes": {"blackbox": 1}, "ports": ports}

    def visit(self, name: str, path: str, inside: bool) -> str:
        """`path` is empty or ends in a dot. Returns the name of the copy."""
        kind, copy = name.partition("$")[0], f"instance${len(self.modules)}" if path else name
        module = self.modules[copy] = json.loads(json.dumps(self.tree[name]))
        module["attributes"].pop("keep_hierarchy", None)
        for instance, cell in module["cells"].items():
            if cell["type"] in self.tree:
                cell["attributes"].pop("keep_hierarchy", None)
                within = inside or kind in self.gadgets
                cell["type"] = self.visit(cell["type"], f"{path}{instance}.", within)
        for signal in self.public:
            if signal.startswith(path) and (wire := module["netnames"].get(signal[len(path) :])):
                cuts = [Cut("public", signal, "", "")] * len(wire["bits"])
                self._cut_readers(module, wire["bits"], cuts)
        if path and kind in self.gadgets:
            self._cut_ports(module, kind, path[:-1], inside)
        return copy

    def _cut_ports(self, module: Module, kind: str, instance: str, inside: bool) -> None:
        gadget = self.gadgets[kind]
        ways = {name: port["direction"] for name, port in module["ports"].items()}
        widths = {name: len(port["bits"]) for name, port in module["ports"].items()}
        for name, roles in port_roles(kind, gadget, ways, widths).items():
            cuts = [Cut("inner" if inside else role, instance, kind, name) for role in roles]
            bits = module["ports"][name]["bits"]
            if ways[name] == "input":
                self._cut_readers(module, bits, cuts)
            else:
                after = [self._buffer(module, *pair) for pair in zip(bits, cuts, strict=True)]
                module["ports"][name]["bits"] = module["netnames"][name]["bits"] = after

    def _cut_readers(self, module: Module, bits: Sequence[Any], cuts: Sequence[Cut]) -> None:
        readers = [
            cell["connections"][pin]
            for cell in module["cells"].values()
            for pin, way in cell["port_directions"].items()
            if way == "input" and pin in cell["connections"]
        ]
        for name, port in module["ports"].items():
            if port["direction"] == "output":
                module["netnames"][name]["bits"] = port["bits"]
                readers.append(port["bits"])
        wanted = {bit: cut for bit, cut in zip(bits, cuts, strict=True) if isinstance(bit, int)}
        after = {bit: self._buffer(module, bit, cut) for bit, cut in wanted.items()}
        for reader in readers:
            reader[:] = [after.get(bit, bit) for bit in reader]

    def _buffer(self, module: Module, bit: Any, cut: Cut) -> int:
        after = next(self._fresh)
        module["cells"][f"{CUT}{len(self.cuts)}"] = {
            "type": self.buffer.name,
            "attributes": {"keep": 1},
            "port_directions": self._ways,
            "connections": dict(zip(self._pins, ([bit], [after]), strict=True)),
        }
        self.cuts.append(cut)
        return after


def port_roles(
    name: str, gadget: Gadget, ways: Mapping[str, str], widths: Mapping[str, int]
) -> dict[str, list[str]]:
    """The role of each bit of a gadget's ports but the clock, as in `Cut`."""

    def refuse(cause: str) -> InputError:
        return InputError(f"the gadget {name}: {cause}")

    if unknown := {*gadget.shared, *gadget.random, *gadget.below, gadget.clock} - ways.keys():
        raise refuse(f"it has no port {min(unknown)}; it has {', '.join(ways)}")
    roles = {}
    for port, way in ways.items():
        if port in gadget.shared:
            if widths[port] % 2:
                raise refuse(f"{port} has {widths[port]} bits, which are not two equal shares")
            side = "in" if way == "input" else "out"
            roles[port] = [f"{side}{share}" for share in (0, 1) for _ in range(widths[port] // 2)]
        elif way != "input":
            raise refuse(f"its output {port} should be under `shared`")
        elif port in gadget.random:
            roles[port] = ["uniform" if port in gadget.below else "random"] * widths[port]
        elif port != gadget.clock:
            roles[port] = ["control"] * widths[port]
    return roles
