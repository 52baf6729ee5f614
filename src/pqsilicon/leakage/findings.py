"""From the events on single nets to findings by signal."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from .circuit import Circuit, Name
from .lockstep import Event, Kind
from .report import Finding
from .structure import Fault

_EVENTS: dict[int, tuple[str, str]] = {
    Kind.VALUE: ("value", "high in {0} of the fixed traces and {1} of the random ones"),
    Kind.TRANSITION: (
        "transition",
        "changes in {0} of the fixed traces and {1} of the random ones",
    ),
    Kind.UNSTEADY: ("public", "it is declared public, but depends on the masks"),
    Kind.TOO_MUCH: ("public", "it reveals more bits than the manifest allows"),
    Kind.STALE: ("masks", "the mask is not fresh: it changes in {0} of the traces"),
    Kind.DIVERGED: (
        "lockstep",
        "high in {0} of the fixed traces and {1} of the random ones, so the test ends here",
    ),
    Kind.OTHER_RESULT: ("lockstep", "the result depends on the masks"),
}

Place = Callable[[Iterable[int]], Mapping[int, tuple[int, str]]]
"""For cycles from reset: their numbers from the command, and their steps."""


def of_events(circuit: Circuit, events: list[Event], traces: int, place: Place) -> list[Finding]:
    """A group has `traces` traces. The events are in the order of their cycles."""
    grouped = list(_by_signal(circuit, [(str(event.kind), event.net) for event in events]))
    places, findings = place({events[first].cycle for _, first, _ in grouped}), []
    for name, first, nets in grouped:
        event = events[first]
        kind, text = _EVENTS[event.kind]
        message = text.format(*(f"{count / traces:.1%}" for count in (event.fixed, event.random)))
        findings.append(Finding(kind, str(name), *places[event.cycle], nets, message))
    return findings


def of_faults(circuit: Circuit, faults: list[Fault]) -> list[Finding]:
    grouped = _by_signal(circuit, [(text, net) for _, net, text in faults])
    return [
        Finding(faults[n][0], str(name), None, None, nets, faults[n][2])
        for name, n, nets in grouped
    ]


def _by_signal(circuit: Circuit, items: list[tuple[str, int]]) -> Iterator[tuple[Name, int, int]]:
    """For each sort of item on each signal: the first one's name and index, and how many."""
    groups: dict[tuple[str, str, bool], list[int]] = {}
    for index, (sort, net) in enumerate(items):
        name = circuit.name(net)
        groups.setdefault((sort, name.signal, name.before), []).append(index)
    return ((circuit.name(items[each[0]][1]), each[0], len(each)) for each in groups.values())
