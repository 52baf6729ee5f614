"""The hls command."""

import re
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from ..hls import Calls, HlsReport, Options, compile_c, compile_nist, compile_scheme
from ..hls.catalogue import SCHEMES
from ..hls.compiler import KECCAKS
from ..hls.directives import VARIANTS
from ..hls.folder import DIRECTIVES
from ..hls.operations import MESSAGE
from ..hls.published import RECORDS
from ..report import SCHEMA
from .commands import Json, _finish, app
from .terminal import line, note, print_json, table, warning

_ROWS = 8
_NUMBER = r"\s*([-+]?[0-9]{1,20})\s*"
_Many = list[str] | None


@app.command()
def hls(
    sources: Annotated[_Many, typer.Argument(metavar="SCHEME | FILE.c...")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="For the design.")] = None,
    op: Annotated[
        str | None, typer.Option("--op", metavar="OP", help="The scheme's operation.")
    ] = None,
    top: Annotated[str | None, typer.Option(metavar="FUNCTION", help="In your own C.")] = None,
    api: Annotated[
        str | None, typer.Option(metavar="nist", help="Your own C is a scheme with NIST's api.h.")
    ] = None,
    kat: Annotated[
        str | None, typer.Option(metavar="FILE|SHA256", help="That scheme's known answers.")
    ] = None,
    records: Annotated[
        int, typer.Option(metavar="N", help="The most of them to run its C on.")
    ] = RECORDS,
    listing: Annotated[bool, typer.Option("--list", help="Show the catalogue.")] = False,
    variant: Annotated[str, typer.Option(metavar="|".join(VARIANTS))] = Options.variant,
    keccak: Annotated[
        str, typer.Option(metavar="|".join(KECCAKS), help="What does the permutation.")
    ] = Options.keccak,
    directives: Annotated[
        Path | None, typer.Option(metavar="FILE", help="What to do with each loop.")
    ] = None,
    replace: Annotated[
        _Many, typer.Option(metavar="FUNCTION=FILE.c", help="Take a function from another file.")
    ] = None,
    heap: Annotated[int, typer.Option(metavar="BYTES", help="malloc's pool.")] = Options.heap,
    depth: Annotated[int, typer.Option(metavar="N", help="The deepest recursion.")] = Options.depth,
    message: Annotated[
        int, typer.Option(metavar="BYTES", help="The longest message to sign or verify.")
    ] = MESSAGE,
    include: Annotated[
        list[Path] | None, typer.Option("-I", metavar="DIR", help="Where headers are.")
    ] = None,
    define: Annotated[_Many, typer.Option("-D", metavar="NAME[=VALUE]", help="A macro.")] = None,
    size: Annotated[
        _Many, typer.Option(metavar="NAME=N", help="The elements behind a pointer.")
    ] = None,
    values: Annotated[
        _Many, typer.Option("--range", metavar="NAME=LEAST:MOST", help="The values to try.")
    ] = None,
    output: Annotated[
        _Many, typer.Option(metavar="NAME", help="A pointer that is only written through.")
    ] = None,
    inputs: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Real inputs, as NAME = HEX records.")
    ] = None,
    cases: Annotated[int, typer.Option(metavar="N", help="The calls to check.")] = Calls.cases,
    seed: Annotated[int, typer.Option(metavar="N", help="Of those calls.")] = Calls.seed,
    as_json: Json = False,
) -> None:
    """Compile a scheme of the catalogue, or a scheme or a function in your own C, to a design."""
    if listing:
        return _list(as_json)
    if not sources or not out:
        raise InputError("give a scheme or C files, and --out; or --list")
    replaced = _pairs("--replace", replace, "(.+)", "FUNCTION=FILE.c")
    files = {name: Path(found[0]) for name, found in replaced.items()}
    options = Options(variant.lower(), keccak.lower(), directives, files, heap, depth)
    given = [text if "=" in text else f"{text}=1" for text in define or ()]
    macros = {name: found[0] for name, found in _pairs("-D", given, "(.*)", "NAME=VALUE").items()}
    of_function, folders = any((top, size, values, output, inputs)), include or ()
    named = len(sources) == 1 and not sources[0].endswith(".c")
    if api and api.lower() != "nist":
        raise InputError(f"there is no API {api!r}; there is nist")
    if api and op and not of_function:
        report = compile_nist(
            sources,
            op.lower(),
            out,
            options,
            kat=kat,
            records=records,
            message=message,
            includes=folders,
            defines=macros,
        )
    elif top and not any((op, api, kat)):
        sizes = _pairs("--size", size, _NUMBER, "NAME=N")
        ranges = _pairs("--range", values, f"{_NUMBER}(?::{_NUMBER})?", "NAME=LEAST:MOST")
        calls = Calls(
            {name: int(found[0]) for name, found in sizes.items()},
            {name: (int(low), int(high or low)) for name, (low, high) in ranges.items()},
            output or (),
            cases,
            seed,
            inputs,
        )
        report = compile_c(
            sources, top, out, options, calls=calls, includes=folders, defines=macros
        )
    elif op and named and not any((of_function, include, define, kat)):
        report = compile_scheme(sources[0], op.lower(), out, options, message=message)
    else:
        raise InputError(
            "one scheme goes with --op; C files go with -I and -D, and either --api nist, --op and "
            "--kat, or --top, --size, --range, --output and --inputs"
        )
    _finish(report, as_json, _show)
    for text in report.warnings:
        warning(text)


def _pairs(option: str, texts: _Many, value: str, form: str) -> dict[str, tuple[str, ...]]:
    pairs: dict[str, tuple[str, ...]] = {}
    for text in texts or ():
        name = r"\w+(?:\.\w+)*" if option == "--range" else r"\w+"
        if not (found := re.fullmatch(rf"\s*({name})\s*={value}", text, re.ASCII)):
            raise InputError(f"{option} {text!r}: expected {form}")
        if pairs.setdefault(found[1], found.groups()[1:]) != found.groups()[1:]:
            raise InputError(f"{option} {found[1]} is given twice; keep one")
    return pairs


def _list(as_json: bool) -> None:
    schemes = SCHEMES.values()
    if as_json:
        names = ("name", "level", "operations", "crate", "note")
        listed = [{name: getattr(scheme, name) for name in names} for scheme in schemes]
        return print_json({"schema": SCHEMA, "schemes": listed})
    rows = [[s.name, str(s.level), " ".join(s.operations), s.note] for s in schemes]
    table(["scheme", "level", "operations", "note"], rows, left=4)


def _show(report: HlsReport) -> None:
    line(
        f"{report.name}: {report.cycles:,} cycles ({report.kind}), {report.states:,} states", "bold"
    )

    def cost(cycles: int) -> list[str]:
        return [f"{cycles:,}", f"{cycles / report.cycles:.0%}"]

    rows = [[f.name, *cost(f.cycles), f"{f.calls:,}"] for f in report.functions[:_ROWS]]
    table(["critical function", "cycles", "share", "calls"], rows)
    line()
    rows = [
        [
            f"{loop.at} in {loop.function}",
            loop.limited_by or "",
            *cost(loop.cycles),
            str(loop.unroll),
            str(loop.interval or "-"),
        ]
        for loop in report.loops[:_ROWS]
    ]
    if rows:
        table(
            ["critical loop", "limited by", "cycles", "share", "unroll", "interval"], rows, left=2
        )
    total = sum(memory.bytes for memory in report.memories)
    note(f"{len(report.memories)} memories hold {total:,} bytes. profile.json has every row.")
    if report.left_out:
        note(f"Not needed, and left out: {', '.join(Path(f).name for f in report.left_out)}")
    if report.checked:
        note(f"The known answers are {report.answers}.")
        calls = f"{report.checked} call{'s' * (report.checked > 1)}"
        took = f"The first takes {report.simulated_cycles:,} cycles."
        line(f"The simulated RTL agrees with the C on {calls}. {took}", "green")
    line(f"Wrote {report.design}")
    if report.directives != DIRECTIVES:
        note(f"Your {DIRECTIVES} is kept. {report.directives} says what was done with each loop.")
    if not report.checked:
        note("Check it with `pqsilicon kat --design` and that path.")
