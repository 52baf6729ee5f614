"""Writing to the terminal. Whatever a user's file or path holds, it is shown as plain text."""

import json
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from ..progress import Advance

_SECONDS_BETWEEN_LINES = 10
_PIPE_WIDTH = 120


@cache
def _console(stderr: bool) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else _PIPE_WIDTH
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def plain(text: str, style: str = "") -> Text:
    """The text with its control characters spelt out."""
    safe = (c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
    return Text("".join(safe), style=style)


def line(text: str = "", style: str = "") -> None:
    """One line, never broken, so that a path in it can be copied."""
    _console(False).print(plain(text, style), soft_wrap=True)


def note(text: str) -> None:
    _console(False).print(plain(text, "dim"))


def error(text: str) -> None:
    _console(True).print(Text("error: ", "bold red") + plain(text), soft_wrap=True)


def warning(text: str) -> None:
    _console(True).print(Text("warning: ", "bold yellow") + plain(text), soft_wrap=True)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def table(header: Sequence[str], rows: Iterable[Sequence[str]], left: int = 1) -> None:
    """A table whose first `left` columns are text, and whose others are figures."""
    shown = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, title in enumerate(header):
        shown.add_column(plain(title), justify="left" if index < left else "right", overflow="fold")
    for row in rows:
        shown.add_row(*map(plain, row))
    _console(False).print(shown)


@contextmanager
def show_step(title: str, total: int | None) -> Iterator[Advance]:
    """A live bar on a terminal; in a log, a line at the start and now and then."""
    console, text = _console(True), plain(title)
    if console.is_terminal:
        bar = [BarColumn(), TextColumn("{task.completed}/{task.total}")] if total else []
        columns = [SpinnerColumn(), TextColumn("{task.description}", markup=False), *bar]
        with Progress(
            *columns, TimeElapsedColumn(), console=console, transient=True, refresh_per_second=4
        ) as live:
            task = live.add_task(text.plain, total=total)
            yield lambda: live.advance(task)
        return
    console.print(text, soft_wrap=True)
    done, last = 0, time.monotonic()

    def advance() -> None:
        nonlocal done, last
        done += 1
        if time.monotonic() - last > _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            console.print(f"  {done} of {total}")

    yield advance
