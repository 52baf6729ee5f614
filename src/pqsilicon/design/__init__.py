"""Designs: manifests, the built-in ones among them, and how each lays a job out."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from ..errors import InputError
from . import manifest
from .model import Design, Plan, command_word
from .resolve import resolve

__all__ = [
    "Design",
    "DesignLike",
    "Plan",
    "as_design",
    "built_in",
    "command_word",
    "list_designs",
    "load_design",
]

DesignLike = Design | str | os.PathLike[str]


def built_in() -> dict[str, Path]:
    """The manifests that ship with pqsilicon: inside the wheel, or else in the checkout."""
    package = Path(__file__).resolve().parents[1]
    folder = package / "data" / "designs"
    if not folder.is_dir():
        folder = package.parents[1] / "designs"
    # A command takes the first design that can do its job, so the larger forms of NAME follow it.
    paths = sorted(folder.glob("*.toml"), key=lambda p: re.sub(r"-(all|masked)\.", "~", p.name))
    return {path.stem: path for path in paths}


def load_design(
    design: str | os.PathLike[str], parameters: Mapping[str, int] | None = None
) -> Design:
    """The design with a built-in name or a manifest's path, with `parameters` overridden."""
    known = built_in()
    path = known.get(design.lower()) if isinstance(design, str) else None
    if path is None:
        path = Path(design)
        if not os.path.exists(path):  # noqa: PTH110 - this one takes any string
            raise InputError(
                f"{design}: no such manifest or built-in design; there are {', '.join(known)}"
            )
    return resolve(*manifest.read(path, known), parameters or {})


def list_designs() -> list[Design]:
    """The built-in designs."""
    return [load_design(name) for name in built_in()]


def as_design(design: DesignLike) -> Design:
    return design if isinstance(design, Design) else load_design(design)
