"""Running a job on this machine: as the C that was given, or as the model of its hardware."""

import re
import struct
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError, ToolError
from ..tools import native, process
from .front.clang import LIBRARY, Sources, stand_ins
from .interface import Interface

SECONDS = Interface.seconds
_MOST_DRAWN = 1 << 24
# What older compilers took, in files of which only a part is called.
_FLAGS = (
    *("-w", "-std=gnu17", "-fpermissive", "-fcommon", "-fsigned-char", "-fno-strict-aliasing"),
    *("-DNDEBUG", "-DPQS_NATIVE", f"-I{LIBRARY}", "-Wl,--allow-multiple-definition"),
)


@dataclass
class Run:
    status: int | None = None
    outputs: dict[str, bytes] = field(default_factory=dict)
    draws: list[bytes] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)
    outside: int | None = None
    """In a model: the access that left its memory."""
    ending: str = ""
    """How the program ended, if it gave no status."""

    @property
    def drawn(self) -> bytes:
        return b"".join(self.draws)


def compile_c(folder: Path, arguments: Sequence[str | Path]) -> None:
    try:
        native.compile_c(folder, [*_FLAGS, *arguments])
    except ToolError as error:
        if found := re.search(r"\S.*:\d+:\d+: (fatal )?error: .*", str(error)):
            raise InputError(found[0]) from None
        if found := re.search(r"(\S+:\d+):\S* undefined reference to `(\w+)'", str(error)):
            what = f"a use of {found[2]}, which none of the files defines"
            raise InputError(f"{found[1]}: cannot compile {what}") from None
        raise


def link(folder: Path, name: str, arguments: Sequence[str | Path]) -> Path:
    host: list[str | Path] = ["-xc", LIBRARY / "host.c", "-Wl,--wrap=main,--gc-sections"]
    compile_c(folder, [*arguments, *host, "-lm", "-o", name])
    return folder / name


class Programs:
    """Builds jobs around the same C. A job's own definitions win over those of the files."""

    def __init__(self, sources: Sources, work: Path) -> None:
        own = ("-O2", "-g1", "-fPIC", "-ffunction-sections", "-fdata-sections")
        self._flags = [*own, *sources.flags, stand_ins(sources.absent, work)]
        self._work, self._built = work, dict[str, Path]()
        self._objects = ["files.o"] if sources.files else []
        if sources.files:
            compile_c(work, [*self._flags, "-r", "-nostdlib", "-xc", *sources.files, "-ofiles.o"])

    def run(
        self, interface: Interface, inputs: Mapping[str, bytes], draw: Callable[[int], bytes]
    ) -> Run:
        if (text := interface.source()) not in self._built:
            (self._work / "job.c").write_text(text)
            arguments = [*self._flags, "job.c", *self._objects]
            self._built[text] = link(self._work, f"job{len(self._built)}", arguments)
        return run(self._built[text], interface, inputs, draw)


def run(
    program: Path,
    interface: Interface,
    inputs: Mapping[str, bytes],
    draw: Callable[[int], bytes] | None = None,
) -> Run:
    """With `draw`, the program is a native one, and takes its randomness from that."""
    random = b"" if draw else b"".join(inputs[name] for name in interface.random)
    fields = [random, *(inputs[name] for name in interface.inputs)]
    packet = b"".join(value + bytes(-len(value) % 8) for value in fields)
    lengths, seconds = interface.lengths(inputs), interface.seconds
    result, data = Run(), bytearray()
    pipe = subprocess.PIPE
    with subprocess.Popen([program], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as child:
        assert child.stdin and child.stdout
        timer = threading.Timer(seconds, child.kill)
        timer.start()
        try:
            answer = struct.pack("<3Q", *lengths, len(packet) // 8) + packet
            while True:
                child.stdin.write(answer)
                child.stdin.flush()
                if len(request := child.stdout.read(9)) < 9:
                    break
                letter, number = struct.unpack("<cQ", request)
                answer = b""
                if letter == b"R" and draw:
                    if number > _MOST_DRAWN:
                        result.ending = f"asked for {number:,} random bytes at once"
                        return result
                    result.draws.append(answer := draw(number))
                elif letter == b"W":
                    data += request[1:]
                elif letter == b"C":
                    result.counts.append(number)
                elif letter == b"O":
                    result.outside = number
                elif letter == b"S":
                    result.status = number
            code = child.wait()
        except BrokenPipeError:
            code = child.wait()
        finally:
            late = not timer.is_alive()
            timer.cancel()
            child.kill()
            with suppress(BrokenPipeError):
                child.stdin.close()
    if result.status is None:
        early = process.ending(code) if code < 0 else "called exit"
        result.ending = f"did not end in {seconds:g} s" if late else early
    for name, size in interface.sent(inputs).items() if data else ():
        result.outputs[name], data = bytes(data[:size]), data[size + -size % 8 :]
    return result
