"""What a RAM costs: from the user's macros, or else from a model.

The model fits c * depth^a * width^b to each figure of Nangate45's twelve RAM models, and carries
it to another process by the ratio of the two libraries' smallest NAND gates.
"""

from functools import cache
from math import ceil, e

import numpy as np

from ...errors import InputError
from ..elaborate import Array
from . import library
from .cells import Floats, Library
from .liberty import parse
from .library import Reader
from .process import LibertyFile, Macro, Process, load_process, platforms

SHALLOWEST = 32  # words in the shallowest of those models
MODEL = (
    "modelled: a fit to Nangate45's single-port RAM models, scaled by the smallest NAND gate; "
    "a two-port macro is larger"
)

_FIGURES = ("area_um2", "read_pj", "leakage_uw", "access_ns", "setup_ns", "pin_ff")


def why_flip_flops(array: Array, process: Process) -> str | None:
    """Why a RAM cannot be a macro, if it cannot."""
    if not array.registered:
        return "its read is not clocked"
    if array.write_ports > 1:
        return f"it has {array.write_ports} write ports"
    least = min([SHALLOWEST, *(macro.depth for macro in process.macros)])
    return f"it has fewer than {least} words" if array.depth < least else None


def macro_for(array: Array, process: Process, cells: Library) -> Macro:
    """The figures of the whole array, which takes one copy for each read port."""
    if not process.macros:
        shape = np.array([1, np.log(array.depth), np.log(array.width)])
        reference = library.load(load_process("nangate45").files())
        scale = _yardsticks(cells) / _yardsticks(reference)
        figures = dict(zip(_FIGURES, (np.exp(shape @ _fit()) * scale).tolist(), strict=True))
        if not all(figures[name] > 0 for name in ("read_pj", "access_ns")):
            raise InputError(f"{cells.name}: its NAND gate cannot scale the RAM model; give macros")
        size = {"name": "model", "width": array.width, "depth": array.depth}
        choices = [Macro.model_validate(size | figures | {"write_pj": figures["read_pj"]})]
    else:
        choices = list(process.macros)
    return min((_tiled(macro, array) for macro in choices), key=lambda macro: macro.area_um2)


def _tiled(macro: Macro, array: Array) -> Macro:
    """An access wakes one row of macros; a write does so in every copy."""
    across, copies = ceil(array.width / macro.width), max(array.read_ports, 1)
    count = across * ceil(array.depth / macro.depth) * copies
    whole = {
        "name": f"{count} x {macro.name}" if count > 1 else macro.name,
        "area_um2": macro.area_um2 * count,
        "leakage_uw": macro.leakage_uw * count,
        "read_pj": macro.read_pj * across,
        "write_pj": macro.write_pj * across * copies,
    }
    return macro.model_copy(update=whole)


def _yardsticks(cells: Library) -> Floats:
    """What each of the figures scales with: the NAND's area, its input's CV², its leakage, its
    delay into four like it, twice, and its input's capacitance."""
    nand = cells.nand2
    farads = np.mean(list(nand.inputs.values()))
    load, slew = np.array([4 * farads]), np.zeros(1)
    if not nand.arcs:
        raise InputError(f"{cells.name}: cell {nand.name}: it has no delay tables")
    slew = np.mean([arc.slew(slew, load) for arc in nand.arcs], axis=0)
    delay = np.mean([arc.delay(slew, load) for arc in nand.arcs])
    return np.array([nand.area, farads * cells.volts**2, nand.leakage.mean(), delay, delay, farads])


def reference_macros() -> list[Macro]:
    """Nangate45's RAM models."""
    paths = sorted(platforms().glob("nangate45/lib/fakeram45_*.lib"))
    return [_reference_macro(LibertyFile.read(path)) for path in paths]


def _reference_macro(file: LibertyFile) -> Macro:
    group = parse(file.text, file.name)
    units, cell = Reader(group), next(group.each("cell"))
    pins, shape = {part.name: part for part in cell.groups}, next(cell.each("memory"))

    def value(pin: str, kind: str, table: str) -> float:
        return next(next(pins[pin].each(kind)).each(table)).number("values")

    # An access costs both edges of the clock pin.
    energy = sum(value("clk", "internal_power", f"{edge}_power") for edge in ("rise", "fall"))
    return Macro(
        name=cell.name,
        width=int(shape.number("word_width")),
        depth=1 << int(shape.number("address_width")),
        area_um2=cell.number("area"),
        read_pj=energy * units.pj,
        write_pj=energy * units.pj,
        leakage_uw=cell.number("cell_leakage_power") * units.mw * 1000,
        access_ns=value("rd_out", "timing", "cell_rise") * units.ns,
        setup_ns=value("we_in", "timing", "rise_constraint") * units.ns,
        pin_ff=pins["we_in"].number("capacitance") * units.pf * 1000,
    )


@cache
def _fit() -> Floats:
    macros = reference_macros()
    shapes = np.log([[e, macro.depth, macro.width] for macro in macros])
    figures = np.log([[getattr(macro, name) for name in _FIGURES] for macro in macros])
    return np.asarray(np.linalg.lstsq(shapes, figures)[0], float)
