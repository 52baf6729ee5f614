"""The hand-written RTL, and changes to it that leave the files alone."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from pqsilicon.errors import InputError
from pqsilicon.tools.rtl import Rtl

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ("common", "keccak", "mlkem", "mldsa", "saber", "slhdsa", "falcon", "soc")


def files_of(*folders: str) -> list[Path]:
    """In order of their names, but for the programs, whose packages use the others."""
    files = (path for folder in folders for path in sorted((ROOT / "rtl" / folder).glob("*.sv")))
    return sorted(files, key=lambda path: path.stem.endswith("program_pkg"))


@cache
def folder_of(file: str) -> str:
    return next(folder for folder in FOLDERS if (ROOT / "rtl" / folder / file).exists())


def edited(rtl: Rtl, file: str, old: str, new: str) -> Rtl:
    """With one piece of one source file replaced."""
    [source] = (source for source in rtl.sources if source.path.name == file)
    if source.content.count(old.encode()) != 1:
        raise InputError(f"{file} should hold {old!r} once")
    changed = replace(source, content=source.content.replace(old.encode(), new.encode()))
    return replace(rtl, sources=tuple(changed if each is source else each for each in rtl.sources))
