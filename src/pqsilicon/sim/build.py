"""Building the harness around a design."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ..design import Design
from ..errors import InputError
from ..tools import verilator
from ..tools.rtl import Source

WRAPPER = "pqs_harness"
INSTANCE = "dut"
HARNESS = Path(__file__).with_name("harness")

_WAVE_OPTIONS = {".vcd": "--trace-vcd", ".fst": "--trace-fst"}


def build(
    design: Design,
    wave: Path | None = None,
    state: bool = False,
    replaced: Mapping[str, str] | None = None,
) -> Path:
    """The design's simulator: one that can write `wave`, or dump its state, if asked. `replaced`
    holds C++ files to use beside the harness's own, or in their place."""
    options = ["--no-timing"]
    if wave:
        options += [wave_option(wave), "--trace-structs"]
    if state:
        options.append("--public-flat-rw")
    cpp = {file.name: file.read_text() for file in sorted(HARNESS.iterdir()) if file.is_file()}
    cpp |= replaced or {}
    cpp["config.h"] = (
        "#pragma once\n#include <cstddef>\n"
        f"constexpr size_t kLanes = {design.stream_width // 8};\n"
        f"constexpr size_t kProbes = {len(design.probes)};\n"
    )
    wrapper = Source(Path(f"{WRAPPER}.sv"), _wrapper(design).encode())
    rtl = replace(design.rtl, top=WRAPPER, parameters={}, sources=(*design.rtl.sources, wrapper))
    return verilator.build(rtl, cpp, [*options, "-Werror-PINMISSING"], design.name)


def wave_option(wave: Path) -> str:
    if wave.suffix.lower() not in _WAVE_OPTIONS:
        raise InputError(f"{wave}: a waveform's name ends in {' or '.join(_WAVE_OPTIONS)}")
    return _WAVE_OPTIONS[wave.suffix.lower()]


def _wrapper(design: Design) -> str:
    """A top module that fixes the parameters and brings the probes out."""
    width = design.stream_width
    stream = {"tvalid": 1, "tdata": width, "tkeep": width // 8, "tlast": 1}
    inputs = {"clk_i": 1, "rst_ni": 1, "zeroize_i": 1, "cmd_valid_i": 1, "cmd_data_i": 128}
    inputs |= {f"s_axis_{name}": bits for name, bits in stream.items()}
    inputs |= {"m_axis_tready": 1, "status_ready_i": 1}
    outputs = {"cmd_ready_o": 1, "s_axis_tready": 1, "status_valid_o": 1, "status_code_o": 16}
    outputs |= {f"m_axis_{name}": bits for name, bits in stream.items()}

    ports = [f"input logic [{bits - 1}:0] {name}" for name, bits in inputs.items()]
    ports += [f"output logic [{bits - 1}:0] {name}" for name, bits in outputs.items()]
    ports.append(f"output logic [{len(design.probes)}:0] probes_o")
    values = ", ".join(f".{name}({value})" for name, value in design.parameters.items())
    pins = ", ".join(f".{name}" for name in inputs | outputs)
    probes = "".join(f", |{INSTANCE}.{path}" for path in reversed(list(design.probes.values())))
    return (
        f"module {WRAPPER} ({', '.join(ports)});\n"
        f"  {design.rtl.top} #({values}) {INSTANCE} ({pins});\n"
        f"  assign probes_o = {{1'b0{probes}}};\n"
        "endmodule\n"
    )
