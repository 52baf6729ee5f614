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
from ..tools import install, process
from .front.clang import LIBRARY
from .interface import LENGTHS, Interface

SECONDS = 600


@dataclass
class Run:
    status: int | None = None
    outputs: dict[str, bytes] = field(default_factory=dict)
    drawn: bytes = b""
    counts: list[int] = field(default_factory=list)
    outside: int | None = None
    """In a model: the access that left its memory."""
    ending: str = ""
    """How the program ended, if it gave no status."""


def compile_c(folder: Path, arguments: Sequence[str | Path]) -> None:
    cc = install.c_compiler()
    # conda's specs name its library folder without quotes, so use GCC's built-in ones.
    (folder / "link.specs").write_text(process.run(cc, ["-dumpspecs"], folder) if cc.prefix else "")
    flags = [
        "-w",
        "-fsigned-char",
        "-fno-strict-aliasing",
        "-DNDEBUG",
        "-DPQS_NATIVE",
        f"-I{LIBRARY}",
    ]
    try:
        process.run(cc, [*["-specs=link.specs"] * bool(cc.prefix), *flags, *arguments], folder)
    except ToolError as error:
        if found := re.search(r"\S.*:\d+:\d+: (fatal )?error: .*", str(error)):
            raise InputError(found[0]) from None
        if found := re.search(r"(\S+:\d+):\S* undefined reference to `(\w+)'", str(error)):
            what = f"a use of {found[2]}, which none of the files defines"
            raise InputError(f"{found[1]}: cannot compile {what}") from None
        raise


def link(folder: Path, name: str, arguments: Sequence[str | Path]) -> Path:
    compile_c(folder, [*arguments, "-xc", LIBRARY / "host.c", "-lm", "-o", name])
    return folder / name


def run(
    program: Path,
    interface: Interface,
    inputs: Mapping[str, bytes],
    draw: Callable[[int], bytes] | None = None,
    seconds: float = SECONDS,
) -> Run:
    """With `draw`, the program is a native one, and takes its randomness from that."""
    random = b"" if draw else b"".join(inputs[name] for name in interface.random)
    fields = [random, *(inputs[name] for name in interface.inputs)]
    packet = b"".join(value + bytes(-len(value) % 8) for value in fields)
    lengths = [len(inputs[name]) if name in interface.variable else 0 for name in LENGTHS]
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
                answer = draw(number) if draw and letter == b"R" else b""
                result.drawn += answer
                if letter == b"W":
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
        result.ending = f"did not end in {seconds:g} s" if late else process.ending(code)
    for name, size in interface.outputs.items() if data else ():
        result.outputs[name], data = bytes(data[:size]), data[size + -size % 8 :]
    return result
