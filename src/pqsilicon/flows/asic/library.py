"""Reads Liberty files into the cells that the analyses use."""

import re
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from ...errors import InputError
from .cells import (
    FALL,
    MOST_VARIABLES,
    RISE,
    Arc,
    CellType,
    Energy,
    Library,
    Table,
    as_vector,
    sensitivity,
    variable_table,
)
from .liberty import Group, parse, truth_table
from .process import LibertyFile

_EDGES = ("rise", "fall")
_PREFIXES = {"": 1, "m": 1e-3, "u": 1e-6, "n": 1e-9, "p": 1e-12, "f": 1e-15}
# A table's first argument is a transition. Its second is a load, or a second transition.
_ARGUMENT_OF = {
    "input_net_transition": 0,
    "input_transition_time": 0,
    "related_pin_transition": 0,
    "total_output_net_capacitance": 1,
    "constrained_pin_transition": 1,
}
_STATEFUL = ("latch", "statetable", "ff_bank", "latch_bank", "bus", "bundle", "memory")


@lru_cache(maxsize=4)
def load(files: tuple[LibertyFile, ...]) -> Library:
    """One library of the cells of all the files."""
    cells, unusable, volts = {}, [], 0.0
    for file in files:
        group, place = parse(file.text, file.name), "the library's units"
        try:
            reader = Reader(group)
            volts = volts or reader.volts
            for cell in group.each("cell"):
                place = f"cell {cell.name}"
                if found := reader.cell(cell):
                    cells[cell.name] = found
                else:
                    unusable.append(cell.name)
        except (ValueError, KeyError, IndexError) as error:
            cause = f"{error} is not defined" if isinstance(error, KeyError) else error
            raise InputError(f"{file.name}: {place}: {cause}") from None
    return Library(files[0].name, volts, cells, unusable)


class Reader:
    """Reads cells in the units and with the templates of one library."""

    def __init__(self, library: Group) -> None:
        self._library = library
        self.ns = self._unit("time_unit", "1ns") / 1e-9
        self.pf = self._unit("capacitive_load_unit", "1pf") / 1e-12
        self.mw = self._unit("leakage_power_unit", "1nw") / 1e-3
        volt = self._unit("voltage_unit", "1v")
        self.pj = self.pf * volt**2
        corner = library.attributes.get("default_operating_conditions")
        stated = [g.number("voltage") for g in library.groups if g.name == corner]
        self.volts = volt * (stated[0] if stated else library.number("nom_voltage"))
        if not self.volts:
            raise ValueError("it states no nom_voltage")
        self._templates = {
            (group.kind == "power_lut_template", group.name): group
            for group in library.groups
            if group.kind.endswith("_template")
        }

    def _unit(self, key: str, default: str) -> float:
        text = self._library.attributes.get(key, default)
        found = re.fullmatch(r"([\d.]+)[\s,]*([munpf]?)[sfwv]", text.lower())
        if not found:
            raise ValueError(f"{key} is {text!r}")
        return float(found[1]) * _PREFIXES[found[2]]

    def table(self, parent: Group, kind: str) -> Table | None:
        group = next(parent.each(kind), None)
        if group is None:
            return None
        is_power = kind.endswith("power")
        values = np.array(group.numbers("values")) * (self.pj if is_power else self.ns)
        axes = {}
        if group.name != "scalar":
            template = self._templates[is_power, group.name]
            for count in "123":
                if variable := template.attributes.get(f"variable_{count}"):
                    points = group.numbers(f"index_{count}") or template.numbers(f"index_{count}")
                    unit = self.pf if "capacitance" in variable else self.ns
                    axes[_ARGUMENT_OF.get(variable, 2)] = np.array(points) * unit
        for argument in range(3):
            axes.setdefault(argument, np.zeros(1))
        shaped = values.reshape([len(axis) for axis in axes.values()])
        grid = shaped.transpose([list(axes).index(argument) for argument in range(3)])[:, :, 0]
        for argument in range(2):
            if len(axes[argument]) == 1:  # constant in this argument
                axes[argument], grid = np.array([0.0, 1.0]), grid.repeat(2, argument)
        return Table((axes[0], axes[1]), grid)

    def cell(self, cell: Group) -> CellType | None:
        pins = {n.strip(): pin for pin in cell.each("pin") for n in pin.name.split(",")}
        inputs, outputs = (
            {name: pin for name, pin in pins.items() if pin.attributes.get("direction") == way}
            for way in ("input", "output")
        )
        flop = next(cell.each("ff"), None)
        clock = flop.attributes.get("clocked_on", "").strip("() ") if flop else None
        count = len(inputs) + bool(flop)
        if (
            count > MOST_VARIABLES
            or not outputs
            or any(group.kind in _STATEFUL for group in cell.groups)
            or any("three_state" in pin.attributes for pin in outputs.values())
            or any("function" not in pin.attributes for pin in outputs.values())
            or cell.attributes.get("dont_use") == "true"
            or (flop and clock not in inputs)
        ):
            return None
        true = (1 << (1 << count)) - 1
        tables = {name: variable_table(index, count) for index, name in enumerate(inputs)}

        def function(group: Group, key: str, default: str = "0") -> int:
            return truth_table(group.attributes.get(key, default), tables, true)

        next_state = None
        if flop:
            clear, preset = function(flop, "clear"), function(flop, "preset")
            state = (variable_table(count - 1, count) | preset) & ~clear
            names = (name.strip() for name in flop.name.split(","))
            tables |= dict(zip(names, (state, true ^ state), strict=False))
            next_state = (function(flop, "next_state") | preset) & ~clear
        tables |= {name: function(pin, "function") for name, pin in outputs.items()}

        leakage, covered = np.zeros(1 << count), 0
        always = [g.number("value") for g in cell.each("leakage_power") if not _condition(g)]
        for group in filter(_condition, cell.each("leakage_power")):
            covered |= (when := function(group, "when"))
            leakage += group.number("value") * as_vector(when, count)
        otherwise = sum(always) or self._library.number("default_cell_leakage_power")
        leakage += cell.number("cell_leakage_power", otherwise) * as_vector(~covered, count)

        energies = []
        for name, pin in (inputs | outputs).items():
            groups = [
                ((source, group.attributes.get("related_pg_pin", "")), group)
                for group in pin.each("internal_power")
                for source in (_sources(group, inputs) if name in outputs else []) or [name]
            ]
            for (source, supply), group in groups:
                when = function(group, "when", "1")
                if not _condition(group):
                    if name in outputs and source in inputs and not flop:
                        when = sensitivity(tables[name], list(inputs).index(source), count)
                    for key, other in groups:
                        when &= ~function(other, "when") if key == (source, supply) else true
                energies.append(Energy(name, source, supply, when, self._edge_energies(group)))

        return CellType(
            name=cell.name,
            area=cell.number("area"),
            inputs={name: self._capacitance(pin) for name, pin in inputs.items()},
            outputs={name: tables[name] for name in outputs},
            clock=clock,
            next_state=next_state,
            arcs=[arc for name, pin in outputs.items() for arc in self._arcs(name, pin, inputs)],
            setups=[
                (name, edge, table)
                for name, pin in inputs.items()
                for timing in pin.each("timing")
                if timing.attributes.get("timing_type") == "setup_rising"
                for edge, word in enumerate(_EDGES)
                if (table := self.table(timing, f"{word}_constraint"))
            ],
            energies=energies,
            leakage=leakage * self.mw,
        )

    def _capacitance(self, pin: Group) -> tuple[float, float]:
        plain = pin.number("capacitance", self._library.number("default_input_pin_cap"))
        rise, fall = (pin.number(f"{edge}_capacitance", plain) * self.pf for edge in _EDGES)
        return rise, fall

    def _edge_energies(self, group: Group) -> dict[int, Table]:
        tables = (self.table(group, f"{e}_power") or self.table(group, "power") for e in _EDGES)
        return {edge: table for edge, table in enumerate(tables) if table}

    def _arcs(self, name: str, pin: Group, inputs: Mapping[str, Group]) -> list[Arc]:
        arcs = []
        for timing in pin.each("timing"):
            kind = timing.attributes.get("timing_type", "combinational")
            if kind != "rising_edge" and not kind.startswith("combinational"):
                continue
            for edge, word in enumerate(_EDGES):
                delay = self.table(timing, f"cell_{word}")
                slew = self.table(timing, f"{word}_transition")
                causes = {"positive_unate": [edge], "negative_unate": [1 - edge]}.get(
                    timing.attributes.get("timing_sense", ""), [RISE, FALL]
                )
                if delay and slew:
                    arcs += [
                        Arc(source, cause, name, edge, delay, slew)
                        for source in _sources(timing, inputs)
                        for cause in ([RISE] if kind == "rising_edge" else causes)
                    ]
        return arcs


def _condition(group: Group) -> str | None:
    return group.attributes.get("when")


def _sources(group: Group, inputs: Mapping[str, Group]) -> list[str]:
    return [name for name in group.attributes.get("related_pin", "").split() if name in inputs]
