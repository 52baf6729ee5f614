"""The exhaustive proof of a gadget, on its mapped netlist.

A probe sees every register and input in a net's cone (glitches), in two cycles in a row
(transitions). For every value of the inputs, the distribution of what it sees, over all masks, must
follow from the inputs of one share alone. One probe on all outputs of a share must follow from that
same share. This is first-order PINI (Cassiers and Standaert, 2020), under which gadgets compose.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..flows.asic.gates import ONE
from ..tools.rtl import Rtl
from .circuit import Circuit
from .declaration import Gadget
from .report import Proof
from .synthesis import port_roles, synthesise

MOST_BITS = 22  # of inputs and masks that one observation depends on

Timed = tuple[int, int]
"""A net, and how many cycles ago."""
Bits = NDArray[np.uint8]

_AXES = {"control": 0, "in0": 1, "in1": 2, "random": 3, "uniform": 3}


def prove(rtl: Rtl, name: str, gadgets: Mapping[str, Gadget]) -> Proof:
    """The module `name` of those sources, which is one of `gadgets`."""
    gadget = gadgets[name]
    small = replace(rtl, top=name, parameters=gadget.parameters).used()
    present = {module for source in small.sources + small.includes for module in source.modules}
    circuit = Circuit(*synthesise(small, {n: g for n, g in gadgets.items() if n in present}))
    prover = _Prover(name, gadget, circuit)
    probes = list(prover.probes())
    failed = (label for label, cone, shares in probes if not prover.sufficient(cone) & shares)
    return Proof(name, dict(gadget.parameters), len(probes), next(failed, None))


class _Prover:
    def __init__(self, name: str, gadget: Gadget, circuit: Circuit) -> None:
        self._name, self._gadget, self._circuit = name, gadget, circuit
        ways = {port: "output" if port in circuit.outputs else "input" for port in circuit.ports}
        widths = {port: len(nets) for port, nets in circuit.ports.items()}
        self._roles = [
            pair
            for port, roles in port_roles(name, gadget, ways, widths).items()
            for pair in zip(circuit.ports[port], roles, strict=True)
        ]
        self._axes = {net: _AXES[role] for net, role in self._roles if role in _AXES}
        self._bounded = {net: port for port in gadget.below for net in circuit.ports[port]}
        self._supports: dict[int, frozenset[Timed] | None] = {}
        self._known: dict[frozenset[Timed], set[int]] = {}
        if circuit.rams:
            raise self._refuse("it holds a RAM")

    def _refuse(self, cause: str) -> InputError:
        return InputError(f"the gadget {self._name} cannot be proved: {cause}")

    def probes(self) -> Iterator[tuple[str, frozenset[int], set[int]]]:
        """Each probe that no other covers: its name, its cone, and the shares that it may need."""
        circuit = self._circuit
        cones = {net: frozenset([net]) for net in [*self._axes, *circuit.flops]}

        def cone_of(nets: Iterable[int]) -> frozenset[int]:
            return frozenset[int]().union(*(cones.get(net, ()) for net in nets))

        for net, gate in circuit.gates.items():
            cones[net] = cone_of(gate.inputs)
        taken = []
        for share in (0, 1):
            taken.append(cone_of(net for net, role in self._roles if role == f"out{share}"))
            yield f"share {share} of its outputs", taken[-1], {share}
        for net, cone in sorted(cones.items(), key=lambda item: -len(item[1])):
            if not any(cone <= other for other in taken):
                taken.append(cone)
                yield str(circuit.name(net)), cone, {0, 1}

    def sufficient(self, cone: frozenset[int]) -> set[int]:
        """The shares from each of which alone the probe's view follows. Parts of the view that have
        no input in common are independent, and are taken one by one."""
        parts: list[tuple[set[Timed], set[Timed]]] = []
        for net, age in ((net, age) for net in cone for age in (0, 1)):
            seen, inputs = {(net, age)}, {(n, when + age) for n, when in self._support(net)}
            for part in [part for part in parts if part[1] & inputs]:
                parts.remove(part)
                seen, inputs = seen | part[0], inputs | part[1]
            parts.append((seen, inputs))
        shares = {0, 1}
        for seen, inputs in parts:
            newest = min(age for _, age in seen)
            key = frozenset((net, age - newest) for net, age in seen)
            if key not in self._known:
                self._known[key] = self._enumerate(seen, inputs)
            shares &= self._known[key]
        return shares

    def _support(self, net: int) -> frozenset[Timed]:
        """The inputs that a net depends on, with the whole of each port that has a bound."""
        circuit = self._circuit
        if net not in self._supports:
            self._supports[net] = None
            if net in circuit.flops:
                found = {(n, age + 1) for n, age in self._support(circuit.flops[net])}
            elif net in circuit.gates:
                found = {each for n in circuit.gates[net].inputs for each in self._support(n)}
            elif net in self._bounded:
                found = {(n, 0) for n in circuit.ports[self._bounded[net]]}
            else:
                found = {(net, 0)} if net in self._axes else set()
            self._supports[net] = frozenset(found)
        if (support := self._supports[net]) is None:
            raise self._refuse(f"{circuit.name(net)} is in a loop, and a gadget is a pipeline")
        return support

    def _enumerate(self, seen: set[Timed], inputs: set[Timed]) -> set[int]:
        if len(inputs) > MOST_BITS:
            raise self._refuse(
                f"a probe depends on {len(inputs)} bits, and the limit is {MOST_BITS}; "
                "give it smaller parameters"
            )
        circuit, cases = self._circuit, np.arange(1 << len(inputs))
        order = sorted(inputs, key=lambda each: -self._axes[each[0]])
        values = {each: (cases >> at & 1).astype(np.uint8) for at, each in enumerate(order)}

        def value(net: int, age: int) -> Bits:
            if net in circuit.flops:
                return value(circuit.flops[net], age + 1)
            if (net, age) not in values:
                table, sources = circuit.gates.get(net, (net == ONE, ()))
                entries = np.array([table >> n & 1 for n in range(1 << len(sources))], np.uint8)
                index = np.zeros(len(cases), np.uint8)
                for at, source in enumerate(sources):
                    index |= value(source, age) << at
                values[net, age] = entries[index]
            return values[net, age]

        view = np.zeros(len(cases), np.int64)
        for count, each in enumerate(seen, 1):
            view = 2 * view + value(*each)
            if count % 32 == 0:
                view = np.unique(view, return_inverse=True)[1]

        possible = np.ones(len(cases), bool)
        for port, age in {(self._bounded[net], age) for net, age in inputs if net in self._bounded}:
            shares = np.split(np.array(circuit.ports[port]), 1 + (port in self._gadget.shared))
            numbers = [
                sum(value(net, age).astype(int) << at for at, net in enumerate(share.tolist()))
                for share in shares
            ]
            possible &= reduce(np.bitwise_xor, numbers) < self._gadget.below[port]

        shape = [1 << sum(self._axes[net] == axis for net, _ in inputs) for axis in range(4)]
        views = np.sort(np.where(possible, view, -1).reshape(-1, shape[3]))
        kinds: dict[bytes, int] = {}
        numbered = [kinds.setdefault(row.tobytes(), len(kinds)) for row in views]
        kind = np.reshape(numbered, shape[:3])
        valid = possible.reshape(shape).any(axis=3)
        least, most = np.where(valid, kind, len(kinds)), np.where(valid, kind, -1)
        return {s for s in (0, 1) if (least.min(axis=2 - s) >= most.max(axis=2 - s)).all()}
