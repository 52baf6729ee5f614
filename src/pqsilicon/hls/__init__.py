"""The compiler from C to hardware (docs/hls.md)."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from .. import progress
from ..errors import CoreFault, InputError
from ..io.files import write_text
from ..model import Job, status_name
from ..sim import Simulator
from ..tools import cache, code
from ..tools.recipes import recipe
from . import catalogue, nist, output, published, reach, submission, user
from .calls import Calls
from .compiler import Compiled, Options, compile_subject
from .folder import MANIFEST, PROFILE, Folder
from .front.files import doubting
from .operations import MESSAGE
from .output import HlsReport
from .subject import Subject

__all__ = ["Calls", "HlsReport", "Options", "compile_c", "compile_nist", "compile_scheme"]

_BASELINE, _RANDOM_CALLS = Options(), Calls()


def compile_scheme(
    scheme: str,
    op: str,
    out: str | os.PathLike[str],
    options: Options = _BASELINE,
    *,
    message: int = MESSAGE,
) -> HlsReport:
    """Compile one operation of a catalogue scheme into the folder `out`. `message` is the most
    bytes that a signature's message may have."""
    folder = output.open_folder(Path(out), options)
    subject = nist.subject(catalogue.find(scheme), op, message)
    return output.write(subject, options, compile_subject(subject, options), folder)


def compile_c(
    files: Sequence[str | os.PathLike[str]],
    top: str,
    out: str | os.PathLike[str],
    options: Options = _BASELINE,
    *,
    calls: Calls = _RANDOM_CALLS,
    includes: Sequence[str | os.PathLike[str]] = (),
    defines: Mapping[str, str] | None = None,
) -> HlsReport:
    """Compile the function `top` into the folder `out`, and simulate it on random calls.

    Raises CoreFault if the hardware answers one of them otherwise than the C does natively.
    """
    sources = list(dict.fromkeys(map(Path, files)))
    inputs = [Path(calls.inputs)] if calls.inputs else []
    folder = output.open_folder(Path(out), options, [*sources, *inputs])
    subject = user.subject(sources, top, _flags(includes, defines), calls, options.replace.values())
    with doubting(subject.warnings):
        subject, compiled = reach.compile_reaching(subject, options)
    return _write_and_check(subject, options, compiled, folder)


def compile_nist(
    files: Sequence[str | os.PathLike[str]],
    op: str,
    out: str | os.PathLike[str],
    options: Options = _BASELINE,
    *,
    kat: str | os.PathLike[str] | None = None,
    records: int = published.RECORDS,
    message: int = MESSAGE,
    includes: Sequence[str | os.PathLike[str]] = (),
    defines: Mapping[str, str] | None = None,
) -> HlsReport:
    """Compile one operation of a scheme that has NIST's API, and simulate it on NIST's record 0.

    `kat` is the scheme's .rsp file, which may also be among `files`, or a published SHA-256. The C
    is run natively on at most `records` records. Raises CoreFault if it gives other answers than
    those, or the hardware others than the C.
    """
    given = list(dict.fromkeys(map(Path, files)))
    sources = [file for file in given if not {".rsp", ".kat"} & {*map(str.lower, file.suffixes)}]
    known = [os.fspath(each) for each in (kat, *given) if each and each not in sources]
    if known[1:]:
        raise InputError(f"{known[0]} and {known[1]} are both known answers; give one")
    folder = output.open_folder(Path(out), options, [*sources, *map(Path, known)])
    request = submission.Request(op, next(iter(known), None), records, message)
    flags = _flags(includes, defines)
    subject = submission.subject(sources, flags, request, options.replace.values())
    with doubting(subject.warnings):
        compiled = compile_subject(subject, options)
    return _write_and_check(subject, options, compiled, folder)


def cached_manifest(scheme: str, op: str, options: Options) -> Path:
    """Of a catalogue scheme, compiled into the cache."""

    def make(folder: Path) -> None:
        compile_scheme(scheme, op, folder, options)

    return cache.entry("compiled", [scheme, op, repr(options), identity()], make) / MANIFEST


def identity() -> str:
    """A hash of the compiler, and of the RTL that its designs share."""
    shared = sorted(code.digest(".sv", text.encode()) for text in output.shared_rtl(True).values())
    return cache.fingerprint([recipe("compiler"), shared])


def _flags(
    includes: Sequence[str | os.PathLike[str]], defines: Mapping[str, str] | None
) -> list[str]:
    flags = [f"-I{Path(each).absolute()}" for each in includes]
    return flags + [f"-D{name}={value}" for name, value in (defines or {}).items()]


def _write_and_check(
    subject: Subject, options: Options, compiled: Compiled, folder: Folder
) -> HlsReport:
    report = output.write(subject, options, compiled, folder)
    cycles = _check(subject, Path(report.design))
    report = replace(report, checked=len(subject.examples), simulated_cycles=cycles)
    write_text(folder.path / PROFILE, output.profile_text(report))
    return report


def _check(subject: Subject, manifest: Path) -> int:
    """Simulate every example, and return the first one's cycles."""
    heading, examples, cycles = f"Checking {subject.name} against its C", subject.examples, []
    with Simulator(manifest) as simulator, progress.step(heading, len(examples)) as advance:
        for number, example in enumerate(examples):
            sizes = {name: len(value) for name, value in example.outputs.items()}
            answer = simulator.run(Job(subject.set, subject.interface.op, example.inputs, sizes))
            wrong = [k for k, v in example.outputs.items() if answer.outputs.get(k) != v]
            if wrong or answer.status != example.status:
                same = answer.status == example.status
                what = f"another {wrong[0]}" if same else status_name(answer.status)
                raise CoreFault(
                    f"{manifest}: case {number}: the hardware gives {what}, unlike the C"
                )
            cycles.append(answer.cycles)
            advance()
    return cycles[0]
