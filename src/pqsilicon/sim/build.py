"""Building the harness around a design."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..design import Design
from ..design.ports import job_ports
from ..errors import InputError
from ..io.templates import renderer
from ..tools import verilator
from ..tools.rtl import Source
from .private import private_ports

WRAPPER = "pqs_harness"
INSTANCE = "dut"
HARNESS = Path(__file__).with_name("harness")

_WAVE_OPTIONS = {".vcd": "--trace-vcd", ".fst": "--trace-fst"}
_render = renderer(Path(__file__).with_name("templates"))


def build(
    design: Design,
    wave: Path | None = None,
    state: bool = False,
    replaced: Mapping[str, str] | None = None,
    more: Sequence[str] = (),
) -> Path:
    """The design's simulator: one that can write `wave`, or dump its state, if asked. `replaced`
    holds C++ files to use beside the harness's own, or in their place, and `more` options for
    Verilator."""
    options = ["--no-timing", *more]
    if wave:
        options += [wave_option(wave), "--trace-structs"]
    if state:
        options.append("--public-flat-rw")
    cpp = {file.name: file.read_text() for file in sorted(HARNESS.iterdir()) if file.is_file()}
    cpp |= replaced or {}
    cpp["config.h"] = _render("config.h", design=design)
    wrapper = Source(Path(f"{WRAPPER}.sv"), _wrapper(design).encode())
    rtl = replace(design.rtl, top=WRAPPER, parameters={}, sources=(*design.rtl.sources, wrapper))
    return verilator.build(rtl, cpp, [*options, "-Werror-PINMISSING"], design.name)


def wave_option(wave: Path) -> str:
    if wave.suffix.lower() not in _WAVE_OPTIONS:
        raise InputError(f"{wave}: a waveform's name ends in {' or '.join(_WAVE_OPTIONS)}")
    return _WAVE_OPTIONS[wave.suffix.lower()]


def _wrapper(design: Design) -> str:
    ports = job_ports(design.stream_width) + private_ports(design)
    inputs = [port for port in ports if port.direction == "input"]
    outputs = [port for port in ports if port.direction == "output"]
    outputs.sort(key=lambda port: port.name.startswith("m_axis"))
    names = {"wrapper": WRAPPER, "instance": INSTANCE}
    return _render("wrapper.sv", design=design, ports=inputs + outputs, **names)
