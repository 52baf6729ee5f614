"""A design that is compiled from the catalogue, and the name that it then has."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from .. import hls
from ..hls.directives import VARIANTS

_OPERATIONS = "keygen|encaps|decaps|sign|verify"
_NAME = re.compile(rf"(.+)-({_OPERATIONS})-({'|'.join(VARIANTS)})(?:-keccak-(\w+))?")


@dataclass(frozen=True)
class Compilation:
    scheme: str
    op: str
    variant: str = "baseline"
    keccak: str = "source"

    @classmethod
    def of(cls, design: str) -> Self | None:
        """What a design of that name was compiled from, if it is such a name."""
        found = _NAME.fullmatch(design)
        return cls(*filter(None, found.groups())) if found else None

    @property
    def name(self) -> str:
        keccak = f"-keccak-{self.keccak}" * (self.keccak != "source")
        return f"{self.scheme}-{self.op}-{self.variant}{keccak}"

    def manifest(self) -> Path:
        """Compiles it, unless the cache has it."""
        return hls.cached_manifest(self.scheme, self.op, hls.Options(self.variant, self.keccak))
