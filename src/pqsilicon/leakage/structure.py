"""The test for glitches: outside the gadgets, no cone of logic may read more than one domain.

A domain is share 0, share 1 or the masks. It starts at a port or a gadget's output, and spreads
through gates, registers and RAMs, whatever their selects and enables do. A register that was alike
in all traces of the whole run holds public data, and passes none on.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from ..flows.asic.gates import ONE
from .circuit import Circuit

SHARE0, SHARE1, MASKS = 1, 2, 4

Fault = tuple[str, int, str]
"""The kind of finding, the net, and what is wrong."""

_NAMES = {SHARE0: "share 0", SHARE1: "share 1", MASKS: "a mask"}
_SOURCES = {"out0": SHARE0, "out1": SHARE1}
_ALLOWED = {"in0": SHARE0, "in1": SHARE1, "random": MASKS, "uniform": MASKS, "control": 0}
_XORS = (0b0110, 0b1001)


def faults(
    circuit: Circuit, ports: Mapping[int, int], varied: Sequence[int], pinned: Collection[int]
) -> Iterator[Fault]:
    """`ports` gives the domain of each input's net. `pinned` are the cuts of the public signals."""
    ends = {net for net, cut in circuit.cuts.items() if cut.role != "public"} | {*pinned}
    ends |= {net for net in map(circuit.root, pinned) if _joins_registers(circuit, net)}
    cones = {net: gate.inputs for net, gate in circuit.gates.items() if net not in ends}
    cones |= {ram.first: tuple(ram.inputs) for ram in circuit.rams}
    held = [(next_net, state) for state, next_net in circuit.flops.items()]
    held += [(ram.first, net) for ram in circuit.rams for net in ram.pins["RD_DATA"]]
    readers = defaultdict(list)
    for net, inputs in cones.items():
        for source in inputs:
            readers[source].append(net)
    for source, net in held:
        if varied[net]:
            readers[source].append(net)

    domains = [0] * circuit.nets
    todo = [(net, domain) for net, domain in ports.items() if varied[net]]
    todo += [(net, _SOURCES[cut.role]) for net, cut in circuit.cuts.items() if cut.role in _SOURCES]
    while todo:
        net, domain = todo.pop()
        if not domains[net] & domain:
            domains[net] |= domain
            todo += [(reader, domain) for reader in readers.get(net, ())]

    # Name the places where domains first meet. A loop through a register can hide those.
    mixed = [net for net in cones if domains[net].bit_count() > 1]
    first = [net for net in mixed if all(domains[n].bit_count() < 2 for n in cones[net])]
    for net in first or mixed:
        yield "glitch", net, f"its cone reads {_spelt(domains[net])} outside a gadget"
    for net, cut in circuit.cuts.items():
        (source,) = circuit.gates[net].inputs
        if cut.role in _ALLOWED and (stray := domains[source] & ~_ALLOWED[cut.role]):
            yield "glitch", net, f"{_spelt(stray)} reaches the wrong input of a gadget"
    yield from _mask_faults(circuit)
    yield from _loops(circuit, readers)


def _joins_registers(circuit: Circuit, net: int) -> bool:
    table, inputs = circuit.gates.get(net, (0, ()))
    registers = all(circuit.root(each) in circuit.flops for each in inputs)
    return len(inputs) == 2 and table in _XORS and registers


def _spelt(domains: int) -> str:
    return " and ".join(name for domain, name in _NAMES.items() if domains & domain)


def _mask_faults(circuit: Circuit) -> Iterator[Fault]:
    used = set()
    for net, cut in circuit.cuts.items():
        if _ALLOWED.get(cut.role) == MASKS:
            source = circuit.root(net)
            if source <= ONE:
                yield "masks", net, "the mask is a constant"
            elif source in circuit.gates:
                yield "masks", net, "the mask comes from logic, whose glitches show its sources"
            elif source in used:
                yield "masks", net, f"the mask {circuit.name(source)} is used twice"
            used.add(source)


def _loops(circuit: Circuit, readers: Mapping[int, Sequence[int]]) -> Iterator[Fault]:
    """A gadget's proof does not cover two runs in a row of which the second takes the first's
    result, since one probe then sees both."""
    outputs, inputs = defaultdict(list), defaultdict(list)
    for net, cut in circuit.cuts.items():
        if cut.role in _SOURCES:
            outputs[cut.owner].append(net)
        elif cut.role in _ALLOWED:
            inputs[cut.owner].append(net)
    for owner, todo in outputs.items():
        reached = set(todo)
        while todo:
            new = {net for net in readers.get(todo.pop(), ()) if net in circuit.gates} - reached
            reached |= new
            todo += new
        for net in inputs[owner]:
            if circuit.gates[net].inputs[0] in reached:
                yield "glitch", net, "the gadget's output comes back to it with no register between"
