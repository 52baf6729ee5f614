"""The t-test on measured traces, which are read from NumPy's files a block at a time."""

import gzip
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any, cast

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from ..errors import InputError
from ..flows.asic.cells import Floats
from ..io import plots
from . import statistics
from .report import TTestReport
from .statistics import Moments

Source = str | os.PathLike[str] | NDArray[Any]

FEWEST = 64  # traces in a group
_BLOCK = 1 << 20  # values
_MOST = 1 << 27  # traces, or samples in a trace
_DAMAGE = (EOFError, ValueError, SyntaxError, TokenError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class _Array:
    """A table of numbers in memory, or in a file that is open at its first value."""

    name: str
    rows: int
    columns: int
    dtype: np.dtype[Any]
    by_column: bool
    data: IO[bytes] | NDArray[Any]

    def blocks(self) -> Iterator[tuple[slice, slice, Floats]]:
        """Rows, columns and their values, in the order of the file."""
        lines, length = (self.columns, self.rows) if self.by_column else (self.rows, self.columns)
        step = max(1, _BLOCK // length)
        for start in range(0, lines, step):
            part, whole = slice(start, min(start + step, lines)), slice(0, length)
            block = self._read(part, length).astype(float)
            rows, columns = (whole, part) if self.by_column else (part, whole)
            block = block.T if self.by_column else block
            if not (fine := np.abs(block) < 1e100).all():
                row, column = np.argwhere(~fine)[0]
                place = f"trace {rows.start + row}, sample {columns.start + column}"
                raise InputError(f"{self.name}: {place} is {block[row, column]}")
            yield rows, columns, block

    def _read(self, part: slice, length: int) -> NDArray[Any]:
        if isinstance(self.data, np.ndarray):
            return self.data[part]
        size = (part.stop - part.start) * length * self.dtype.itemsize
        with _explained(self.name):
            data = self.data.read(size)
        if len(data) < size:
            raise InputError(f"{self.name}: the file is cut short")
        return np.frombuffer(data, self.dtype).reshape(-1, length)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, gzip.BadGzipFile, RuntimeError):
        advice = "save it with numpy.save or numpy.savez"
        raise InputError(f"{name}: it is damaged, or not a file of NumPy's; {advice}") from None
    except OSError as error:
        raise InputError(f"{name}: cannot read it: {error.strerror}") from None


def _split(source: str | os.PathLike[str]) -> tuple[Path, str | None]:
    """FILE.npz:NAME is one array of an archive."""
    file, colon, member = os.fspath(source).rpartition(":")
    inside = colon and file.lower().endswith(".npz")
    return (Path(file), member) if inside else (Path(source), None)


def _open(source: Source, label: str, stack: ExitStack) -> _Array:
    data: IO[bytes] | NDArray[Any]
    if isinstance(source, np.ndarray):
        name, data, shape, by_column, dtype = label, source, source.shape, False, source.dtype
    else:
        name, (path, member) = os.fspath(source), _split(source)
        with _explained(name):
            file = stack.enter_context(path.open("rb"))
            data, start = file, file.peek(2)[:2]
            if start == b"PK":
                archive = stack.enter_context(zipfile.ZipFile(file))
                members = {each.removesuffix(".npy"): each for each in archive.namelist()}
                member = next(iter(members)) if member is None and len(members) == 1 else member
                if member not in members:
                    raise InputError(
                        f"{name}: add :NAME for one of its arrays, {', '.join(members)}"
                    )
                data = stack.enter_context(archive.open(members[member]))
            elif start == b"\x1f\x8b":
                data = cast(IO[bytes], stack.enter_context(gzip.GzipFile(fileobj=file)))
            first = npy.read_magic(data) == (1, 0)
            read = npy.read_array_header_1_0 if first else npy.read_array_header_2_0
            shape, by_column, dtype = read(data)
    if dtype.kind not in "biuf":
        raise InputError(f"{name}: it holds {dtype}, and should hold real numbers")
    sizes = [size for size in shape if size != 1]
    if not 1 <= len(sizes) <= 2 or not all(0 < size <= _MOST for size in sizes):
        raise InputError(f"{name}: its shape is {shape}, and should be (traces, samples)")
    rows, columns = [*sizes, 1][:2]
    if isinstance(data, np.ndarray):
        data = data.reshape(rows, columns)
    return _Array(name, rows, columns, dtype, by_column, data)


def _groups(labels: _Array, traces: _Array) -> NDArray[np.int8]:
    if (labels.rows, labels.columns) != (traces.rows, 1):
        raise InputError(
            f"{labels.name}: it should hold one value for each of the {traces.rows:,} traces of "
            f"{traces.name}, and holds {labels.rows * labels.columns:,}"
        )
    groups = np.zeros(labels.rows, np.int8)
    for rows, _, block in labels.blocks():
        if len(wrong := np.flatnonzero((block != 0) & (block != 1))):
            place = f"value {rows.start + wrong[0]} is {block[wrong[0], 0]:g}"
            raise InputError(f"{labels.name}: {place}, and should be 0 (fixed) or 1 (random)")
        groups[rows] = block[:, 0]
    return groups


def examine(
    first: Source, random: Source | None, labels: Source | None, plot: Path | None
) -> TTestReport:
    if (random is None) == (labels is None):
        raise InputError("give either the random group's traces, or each trace's group (--groups)")
    if plot:
        given = (each for each in (first, random, labels) if isinstance(each, str | os.PathLike))
        plots.check_plot(plot, [_split(each)[0] for each in given])
    with ExitStack() as stack:
        arrays = [_open(first, "the traces", stack)]
        if random is not None:
            arrays.append(_open(random, "the random traces", stack))
            groups = [np.full(array.rows, n, np.int8) for n, array in enumerate(arrays)]
        elif labels is not None:
            groups = [_groups(_open(labels, "the groups", stack), arrays[0])]
        if arrays[0].columns != arrays[-1].columns:
            raise InputError(
                f"{arrays[0].name} has {arrays[0].columns:,} samples in a trace, and "
                f"{arrays[-1].name} has {arrays[-1].columns:,}; a trace should be a row"
            )
        counts = [sum(int((each == n).sum()) for each in groups) for n in (0, 1)]
        if min(counts) < FEWEST:
            raise InputError(
                f"{arrays[0].name}: there are {counts[0]:,} fixed and {counts[1]:,} random traces, "
                f"and the test needs {FEWEST} of each"
            )
        cells: list[Moments] = []  # by half, and then by group
        for array, group in zip(arrays, groups, strict=True):
            cell = group.copy()
            for n in (0, 1):
                cell[np.flatnonzero(group == n)[counts[n] // 2 :]] += 2
            for rows, columns, block in array.blocks():
                cells = cells or [Moments.empty(array.columns) for _ in range(4)]
                for index, moments in enumerate(cells):
                    moments.add(block[cell[rows] == index], columns)
    halves = np.array([statistics.welch(*cells[:2]), statistics.welch(*cells[2:])])
    power = statistics.judge(halves, min(counts) // 2)
    if plot:
        statistics.plot(plot, halves, power, f"{sum(counts):,} measured traces", "Sample")
    leaks = power.leaking_samples > 0
    return TTestReport(leaks=leaks, fixed_traces=counts[0], random_traces=counts[1], power=power)
