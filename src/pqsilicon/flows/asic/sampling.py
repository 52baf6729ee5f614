"""The activity of long jobs, from short windows in which the netlist runs beside the RTL.

At the start of a window the netlist takes over the RTL's registers and RAMs. It has to end the
window with the same registers, but for 1% of their bits, since synthesis may replace power-up
values that are never used. Registers are matched by name, which is why the mapping keeps the RTL's
encoding of state machines.
"""

import math
import shutil
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from ...design.ports import job_ports
from ...errors import InputError
from ...sim import build
from ...tools import cache
from .gates import Gates
from .gatesim import Activity, GateSimulator, as_list, as_words, encode

_FEWEST_WINDOWS = 16


class SamplingSimulator(GateSimulator):
    def _program(self) -> Path:
        ports, here = job_ports(self.design.stream_width), Path(__file__).parent
        files = [*sorted((here / "sampler").iterdir()), here / "engine" / "netlist.h"]
        cpp = {file.name: file.read_text() for file in files}
        cpp["rtl_model.h"] = (build.HARNESS / "model.h").read_text()
        inputs = ", ".join(f"bytes_of(top.{p.name})" for p in ports if p.direction == "input")
        cpp["inputs.h"] = (
            f"inline std::vector<uint8_t*> inputs_of(Vtop& top) {{ return {{{inputs}}}; }}"
        )
        built = build.build(self.design, state=True, replaced=cpp)
        data = {
            "netlist.bin": encode(self._gates, ports),
            "names.bin": b"".join(_names(self._gates)),
        }

        def make(folder: Path) -> None:
            shutil.copytree(built.parent / "include", folder / "include")
            shutil.copy(built, folder)
            for name, content in data.items():
                (folder / "include" / name).write_bytes(content)

        return cache.entry("simulators", [built.parent.name, data], make) / built.name

    def activity(self) -> Activity:
        activity = super().activity()
        if len(activity.windows) < _FEWEST_WINDOWS:
            raise InputError(
                f"a job of {activity.cycles:,} cycles is too short to sample; run it whole"
            )
        return activity


def sampling_error(energies: Sequence[float]) -> float:
    """Two standard errors of their sum, as a share of it. With one window in each stratum, the
    variance comes from the differences between neighbours. The last stratum is a short one."""
    whole = energies[:-1]
    variance = sum((a - b) ** 2 for a, b in pairwise(whole)) / 2 * len(whole) / (len(whole) - 1)
    return 2 * math.sqrt(variance) / sum(energies)


def _names(gates: Gates) -> Iterator[bytes]:
    """As sampler/state.h reads them."""

    def path(name: str) -> bytes:
        return as_list(list(f"TOP.{build.WRAPPER}.{build.INSTANCE}.{name}".encode()))

    states = {net: net for ram in gates.rams for net in ram.pins["RD_DATA"] if net > 1}
    for batch in gates.batches:
        if batch.state is not None:
            for pin, table in batch.type.outputs.items():
                if not table & 1:  # the output that is the state, and not its inverse
                    states |= dict(zip(batch.pins[pin].tolist(), batch.state.tolist(), strict=True))
    wires = []
    for name, nets in gates.wires():
        if held := [(index, states[net]) for index, net in enumerate(nets) if net in states]:
            lists = map(as_list, zip(*held, strict=True))
            wires.append(b"".join([path(name), as_words(len(nets)), *lists]))
    yield from (as_words(len(wires)), *wires, as_words(len(gates.rams)))
    yield from (path(ram.array.name) for ram in gates.rams)
