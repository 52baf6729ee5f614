"""Running a command, and turning its errors into messages and exit statuses."""

import os
import signal
import sys
from types import FrameType

from .. import progress
from ..errors import PqsiliconError, ToolError
from . import (  # noqa: F401 - importing a command registers it
    audit,
    bitstream,
    cache,
    cpu,
    export,
    hls,
    keys,
    leakage,
    measured,
    offload,
    power,
    provider,
    slots,
    studies,
    synth,
    system,
    terminal,
)
from .commands import app


def _terminate(number: int, frame: FrameType | None) -> None:
    raise SystemExit(128 + number)  # unwinds, which ends the tools and clears their folders


def run() -> None:
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, _terminate)
    for stream in (sys.stdout, sys.stderr):
        getattr(stream, "reconfigure", dict)(errors="backslashreplace")
    try:
        with progress.listening(terminal.show_step):
            app(prog_name="pqsilicon")
    except PqsiliconError as error:
        terminal.error(str(error))
        sys.exit(error.exit_status)
    except OSError as error:
        place = (
            f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str | bytes) else ""
        )
        terminal.error(f"{place}{error.strerror or error}")
        sys.exit(ToolError.exit_status)
