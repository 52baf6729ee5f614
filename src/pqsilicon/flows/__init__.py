"""Synthesis flows. Each target has a function from a design to its report."""

from collections.abc import Callable

from ..design import Design, DesignLike, as_design
from ..errors import InputError
from . import xc7
from .xc7 import SynthReport

__all__ = ["TARGETS", "SynthReport", "synthesize"]

TARGETS: dict[str, Callable[[Design], SynthReport]] = {"xc7": xc7.measure}


def synthesize(design: DesignLike, target: str = "xc7") -> SynthReport:
    """The design's area and logic delay, estimated before layout."""
    if target.lower() not in TARGETS:
        raise InputError(f"there is no target {target!r}; there is {', '.join(TARGETS)}")
    return TARGETS[target.lower()](as_design(design))
