"""Writing keys, secrets and signatures: all of a command's files or none, and nothing lost."""

import os
import secrets
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError
from ..files import check_writable
from .keys import holds_key


class Kind(Enum):
    SECRET = auto()
    """Mode 0600, and never over an existing file unasked."""
    PUBLIC_KEY = auto()
    """Never over an existing file unasked."""
    DATA = auto()
    """Never over a key unasked."""


@dataclass(frozen=True)
class Output:
    path: Path
    kind: Kind


def _same(a: Path, b: Path) -> bool:
    return os.path.realpath(a) == os.path.realpath(b) or (
        a.exists() and b.exists() and a.samefile(b)
    )


def _taken(path: Path) -> InputError:
    return InputError(f"{path}: it is there already; --force replaces it")


def check(outputs: Sequence[Output], inputs: Iterable[Path], force: bool) -> None:
    """Fail before the work, not after it."""
    others = dict.fromkeys(inputs, "reads")
    for output in outputs:
        path = output.path
        check_writable(path)
        for other, use in others.items():
            if _same(path, other):
                raise InputError(f"{path}: cannot write it: this command {use} that file too")
        if not force and output.kind is not Kind.DATA and os.path.lexists(path):
            raise _taken(path)
        if not force and holds_key(path):
            raise InputError(f"{path}: it holds a key; --force replaces it")
        others[path] = "writes"


def write(outputs: Sequence[Output], contents: Sequence[bytes], force: bool) -> None:
    """Every file is on the disk under a scratch name before the first takes its own."""
    path = outputs[0].path
    try:
        with ExitStack() as scratches, ExitStack() as undo:
            moves = []
            for output, content in zip(outputs, contents, strict=True):
                path, target = output.path, Path(os.path.realpath(output.path))
                scratch = target.with_name(f".pqsilicon-{secrets.token_hex(6)}")
                scratches.callback(scratch.unlink, missing_ok=True)
                with _create(scratch, 0o600 if output.kind is Kind.SECRET else 0o666) as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
                moves.append((output, scratch, target))
            for output, scratch, target in moves:
                path = output.path
                if force or output.kind is Kind.DATA:
                    scratch.replace(target)
                else:
                    _claim(scratch, target)
                    undo.callback(target.unlink)
            undo.pop_all()
    except FileExistsError:
        raise _taken(path) from None
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from None


def _create(path: Path, mode: int) -> BinaryIO:
    return os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb")


def _claim(scratch: Path, target: Path) -> None:
    """Give the scratch file a name that is free, even against another process."""
    try:
        os.link(scratch, target)
    except FileExistsError:
        raise
    except OSError:  # a file system with no links
        _create(target, 0o600).close()
        scratch.replace(target)
