"""The shape of a scheme's table."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from .expr import Expr


def form_name(operation: str, *traits: str) -> str:
    """`sign`, `sign:mu` or `sign:seed-mu`, from the traits that are not empty."""
    form = "-".join(filter(None, traits))
    return f"{operation}:{form}" if form else operation


@dataclass(frozen=True)
class Operation:
    """The fields of an operation, or of one form of it.

    One with no outputs gives a verdict: ACCEPT or a failure. `work` counts what any
    implementation has to do, for a manifest's floors to divide by its engines.
    """

    inputs: tuple[str, ...]
    outputs: tuple[str, ...] = ()
    work: Mapping[str, Expr] = field(default_factory=dict)


@dataclass(frozen=True)
class NistDraws:
    """How a manifest's own scheme takes its randomness from the seeds in NIST's files."""

    generator: str
    draws: Mapping[str, Mapping[str, str]]
    """By the start of a seed, and then by operation: the sizes of the draws."""


@dataclass(frozen=True)
class ParameterSet:
    """One parameter set. A size of None is chosen for each job.

    `operations` holds a form under `OPERATION:FORM`. `main` names the operations whose cycles add
    up to the area-time product. `public` names the fields of a manifest's own scheme that hold no
    secret. `level` is NIST's security category. `standard` names the set that NIST made of a
    submission's. With `one_draw`, known answers take all of a key's seeds in one call of the DRBG.
    """

    name: str
    scheme: str
    symbols: Mapping[str, int]
    sizes: Mapping[str, int | None]
    operations: Mapping[str, Operation]
    main: tuple[str, ...]
    public: tuple[str, ...] = ()
    level: int | None = None
    standard: str | None = None
    one_draw: bool = False
    nist: NistDraws | None = None
    own: bool = False
    """It is a manifest's, even if a built-in set has its name."""


def match_name(text: str, names: Iterable[str]) -> str | None:
    """The one of `names` that `text` spells, whatever its letter case and separators."""
    return next((name for name in names if _bare(name) == _bare(text)), None)


def _bare(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()
