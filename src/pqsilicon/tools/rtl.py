"""RTL sources as the tools see them.

Files are read once, and the tools work on copies under plain names. So a result belongs to
exactly the text that was hashed, and no user's path enters a script or a command line.
"""

import codecs
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from ..files import read_bytes

IDENTIFIER = r"[A-Za-z_][A-Za-z0-9_]*"


@dataclass(frozen=True)
class Source:
    path: Path
    content: bytes = field(repr=False)

    @classmethod
    def read(cls, path: Path) -> "Source":
        return cls(path, read_bytes(path).removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n"))


@dataclass(frozen=True)
class Rtl:
    """A top module, its parameter values, its sources in order and the files that they include."""

    top: str
    sources: tuple[Source, ...]
    parameters: Mapping[str, int] = field(default_factory=dict)
    includes: tuple[Source, ...] = ()

    def __post_init__(self) -> None:
        for name in (self.top, *self.parameters):
            if not re.fullmatch(IDENTIFIER, name):
                raise InputError(f"{name!r} is not a SystemVerilog identifier")

    @classmethod
    def read(
        cls,
        top: str,
        sources: Iterable[Path],
        parameters: Mapping[str, int] | None = None,
        includes: Iterable[Path] = (),
    ) -> "Rtl":
        """Read the files. Packages, named `*_pkg.sv`, move to the front and keep their order."""
        ordered = sorted(dict.fromkeys(sources), key=lambda path: not path.stem.endswith("_pkg"))
        return cls(
            top,
            tuple(map(Source.read, ordered)),
            {name: int(value) for name, value in (parameters or {}).items()},
            tuple(map(Source.read, includes)),
        )

    @property
    def identity(self) -> list[object]:
        """What a cache key needs to know of the RTL."""
        files = [[source.path.name, source.content] for source in self.sources + self.includes]
        return [self.top, dict(self.parameters), files]

    def stage(self, folder: Path) -> list[str]:
        """Copy the sources below `folder`, and the includes into its `include`. Returns the
        sources' relative names."""
        names = self._staged_names()
        (folder / "include").mkdir()
        for name, source in zip(names, self.sources, strict=True):
            (folder / name).parent.mkdir(parents=True)
            (folder / name).write_bytes(source.content)
        for source in self.includes:
            (folder / "include" / source.path.name).write_bytes(source.content)
        return names

    def explain(self, message: str) -> str:
        """Put the user's paths back into a tool's message."""
        paths = dict(zip(self._staged_names(), (s.path for s in self.sources), strict=True))
        return re.sub(r"src/\d+/[\w.]+", lambda m: str(paths.get(m[0], m[0])), message)

    def _staged_names(self) -> list[str]:
        return [
            f"src/{index}/{re.sub(r'[^A-Za-z0-9_]', '_', source.path.stem)}"
            + (".v" if source.path.suffix == ".v" else ".sv")
            for index, source in enumerate(self.sources)
        ]
