"""What there is to compile: C, the job around it, and examples with their right answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .front.clang import Sources
from .interface import Example, Interface


@dataclass(frozen=True)
class Subject:
    """`set` is a built-in parameter set, unless `scheme` has the lines that declare it."""

    name: str
    set: str
    sources: Sources
    interface: Interface
    examples: Sequence[Example]
    """The first one is profiled."""
    origin: str
    """Where the answers come from."""
    scheme: Sequence[str] = ()
    departures: Mapping[str, bool] = field(default_factory=dict)
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()
    """Warnings about its cycles, which the manifest passes on to every report."""
    left_out: Sequence[str] = ()
    """The files that were given, and that the job does not need."""
