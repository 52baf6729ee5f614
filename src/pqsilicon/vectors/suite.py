"""How a scheme meets the vector formats and the bench."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from ..model import Job, ParameterSet
from .fields import Fields
from .model import Step, VectorFile

NIST_ALGORITHMS = "2.16.840.1.101.3.4"  # the start of their OIDs


@dataclass(frozen=True)
class RecordFormat:
    """A scheme's .rsp records."""

    recognise: Callable[[str, Sequence[Fields]], ParameterSet | None]
    """The set that a file's comments and first records show it to be. May raise Unsupported."""
    answers: tuple[str, ...]
    """The fields that a .req file leaves empty."""
    steps: Callable[[ParameterSet, Fields, bool], tuple[Step, ...]]
    """A record's steps; the flag says whether the file has answers. May raise Unsupported."""
    seeds: tuple[str, ...] = ()
    """The fields that a record's keys may come from. With none, no response can be written."""


@dataclass(frozen=True)
class KeyFormat:
    """A scheme's key files."""

    title: str
    oids: Mapping[str, str]
    """That of each set which has a key file."""
    seed_size: int | None
    """None where a private key has no seed form, and is written as its bytes alone."""
    public_key: Callable[[str, bytes], bytes]
    """From a set's name and an expanded private key. Raises ValueError if its parts disagree."""
    sisters: Mapping[str, str] = field(default_factory=dict)
    """By the OID of a related algorithm, why its keys cannot be used."""


@dataclass(frozen=True)
class Loop:
    """An operation that repeats until an attempt succeeds, so that its mean takes many runs."""

    op: str
    runs: int
    sample: Callable[[ParameterSet, Random], Step]
    """That operation alone, for the runs after the suite's `bench_runs`."""
    attempts: Callable[[Job, Mapping[str, bytes]], int]
    """How many attempts a job took, from its correct outputs."""


@dataclass(frozen=True)
class Twins:
    """Jobs of one operation whose timing must be equal. `varying` says how they differ."""

    varying: str
    jobs: Sequence[Job]
    making: tuple[Job, ...] = ()
    """The jobs that make their key, for a core that keeps it inside."""
    streamed: bool = False
    """Their output is public, and decides when each part of it is ready to leave. Only the cycles
    with no stalls then have to be equal."""
    parameters: Mapping[str, int] = field(default_factory=dict)
    """They are twins only on a design with these values, where a parameter that it lacks is 0."""


@dataclass(frozen=True)
class Suite:
    sets: Sequence[ParameterSet]
    acvp_algorithms: Sequence[str]
    acvp_step: Callable[[ParameterSet, Fields, Fields | None], Step]
    """From a test's fields, over its group's and its file's, and its expected results if any.
    May raise Unsupported."""
    records: RecordFormat
    known_answers: Callable[[ParameterSet, int | None], VectorFile]
    """The built-in known answers; at most that many, if a limit is given."""
    sample: Callable[[ParameterSet, Random], Sequence[Step]]
    """Every operation once on random inputs, with an independent implementation's answers."""
    bench_runs: int = 20
    loop: Loop | None = None
    varied: Callable[[ParameterSet, Random], Sequence[Step]] | None = None
    """Like `sample`, for a soak: with any forms and lengths, and with damaged inputs too."""
    twins: Callable[[ParameterSet, Random, int], Iterable[Twins]] | None = None
    """Groups of about that many jobs, where the scheme has secrets."""
    forgeries: Callable[[ParameterSet, Random], Mapping[str, Job]] | None = None
    """By name, verifications that one check alone refuses, for a fault campaign."""
    timing_exceptions: Sequence[str] = ()
    """What the standard lets show in the cycle count, and twins therefore share."""
    keys: KeyFormat | None = None
    libraries: Sequence[str] = ()
    """The Python packages that make its inputs and expected values."""
