"""Running clang and LLVM's optimiser, and steering its inlining and unrolling."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...errors import InputError, ToolError
from ...tools import install, process
from ..ir import JOB, Place
from .holding import hold_outer_loops
from .rolling import roll
from .syntax import ORDINAL, Module

LIBRARY = Path(__file__).resolve().parents[1] / "c"

# 32-bit pointers keep addresses and counters narrow. `char` is signed, as on x86.
TARGET = (
    "--target=riscv32",
    "-march=rv32im",
    "-fsigned-char",
    "-fno-strict-aliasing",
    "-nostdlibinc",
    "-w",
)
WIDE_TARGET = ("--target=riscv64", "-march=rv64im")
"""Lays data out as this machine does."""
# What older compilers took, and wide integers in code that the job does not reach.
_LENIENT = (
    *("-fcommon", "-Wno-implicit-function-declaration", "-Wno-implicit-int", "-Wno-int-conversion"),
    *("-Wno-incompatible-function-pointer-types", "-Wno-return-mismatch", "-Wno-return-type"),
    *("-fforce-enable-int128", "-U__SIZEOF_INT128__"),
)
PRINTING = (
    *("printf", "fprintf", "vprintf", "vfprintf", "puts", "fputs", "putchar", "putc", "fputc"),
    *("fwrite", "fflush", "perror", "setbuf", "setvbuf"),
)
_EMIT = ("-O2", "-Xclang", "-disable-llvm-passes", "-gline-tables-only", "-fno-discard-value-names")
_OPTIONS = (
    "-unroll-full-max-count=8",
    "-unroll-threshold=160",
    "-unroll-allow-peeling=false",
    "-replexitval=never",
    "-vectorize-loops=false",
    "-vectorize-slp=false",
)
_TIDY = "sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>"
_FIRST = "internalize,globaldce,function(sroa,simplifycfg)"
_SHORT_LOOPS = f"function({_TIDY},loop(loop-rotate,indvars,loop-unroll-full),{_TIDY})"
_AS_ASKED = "loop-unroll<O2;no-partial;no-runtime;no-peeling;no-upperbound>"
_UNROLL = f"function({_AS_ASKED},{_TIDY},gvn,adce,simplifycfg)"
# The reader calls the divisions, and LLVM may make calls of the others out of loops.
_KEPT = (
    *(f"pqs_{name}{bits}" for name in ("udiv", "urem", "sdiv", "srem") for bits in (32, 64)),
    *("bcmp", "memcmp", "calloc", "strlen"),
    *(f"pqs_stack_{action}" for action in ("mark", "take", "release")),
)
_INLINED = 160  # instructions, in a function with no loop
_INLINED_ONCE = 600  # the same, if it has one caller


@dataclass(frozen=True)
class Sources:
    files: tuple[Path, ...]
    flags: tuple[str, ...] = ()
    """-I, -D and -include, each as one argument."""
    replacements: Mapping[str, Path] = field(default_factory=dict)
    """For a function's name, the file whose definition takes the place of all others."""
    absent: tuple[str, ...] = ()
    """Headers that are taken as empty."""
    withdrawn: tuple[str, ...] = ()
    """Functions whose definitions count only in the first file, which is the job."""


def stand_ins(headers: Iterable[str], work: Path) -> str:
    """The flag for a folder in which these headers are empty."""
    folder = Path(tempfile.mkdtemp(dir=work))
    for name in headers:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return f"-idirafter{folder}"


def run_clang(arguments: Sequence[str | Path], work: Path) -> str:
    """What clang prints. A fault in the C is the user's, and names its file and line."""
    common = [*TARGET, *_LENIENT, "-isystem", str(LIBRARY / "include"), "-fno-caret-diagnostics"]
    try:
        return process.run(install.llvm("clang"), [*common, *arguments], work)
    except ToolError as error:
        if found := re.search(r"\S.*:\d+:\d+: (fatal )?error: .*", str(error)):
            raise InputError(found[0]) from None
        raise


def emit(file: Path, flags: Sequence[str], work: Path) -> str:
    """One file as LLVM's text, before any optimisation."""
    options = [*_EMIT, "-fdebug-compilation-dir=/.", *flags, "-S", "-emit-llvm"]
    run_clang([*options, "-xc", file.absolute(), "-o", "unit.ll"], work)
    text = (work / "unit.ll").read_text()
    # A C99 `inline` function may have no other definition, if it was always inlined.
    return text.replace("\ndefine available_externally ", "\ndefine linkonce_odr ")


def optimise(sources: Sources, heap: int, work: Path) -> str:
    """The whole program as one module, with a function for each loop nest of the C."""
    units, flags = [], [*sources.flags, stand_ins(sources.absent, work)]
    extra = dict.fromkeys(sources.replacements.values())
    replaced = set()
    for index, file in enumerate((*sources.files, *extra, LIBRARY / "library.c")):
        own = ["-fno-builtin", f"-DPQS_HEAP={heap}"] if file == LIBRARY / "library.c" else []
        unit = work / f"{index}.ll"
        unit.write_text(emit(file, [*own, *flags], work))
        for name in sources.withdrawn if index else ():
            _withdraw(unit, name)
        if file not in extra:
            for name in sources.replacements:
                replaced |= _withdraw(unit, name)
        units.append(unit.name)
    for name in sources.replacements.keys() - replaced:
        raise InputError(f"there is no function {name} to replace")
    try:
        process.run(install.llvm("llvm-link"), [*units, "-S", "-o", "linked.ll"], work)
    except ToolError as error:
        if twice := re.search(r"'(.*)': symbol multiply defined", str(error)):
            raise InputError(f"{twice[1]} is defined in more than one file") from None
        raise
    public = f"-internalize-public-api-list={','.join((JOB, *_KEPT, *sources.replacements))}"
    text = _number_loops(_drop_printing((work / "linked.ll").read_text()))
    text = _opt(text, _FIRST, work, public)
    return _opt(_mark_inlining(_unroll_short_loops(roll(text), work)), "default<O2>", work)


def _unroll_short_loops(text: str, work: Path) -> str:
    """From the inside out."""
    text, held = hold_outer_loops(text)
    while True:
        before = held
        text, held = hold_outer_loops(_opt(text, _SHORT_LOOPS, work))
        if held >= before:
            return text


def unroll(text: str, factors: Mapping[Place, int], work: Path) -> str:
    """Unroll the loops at these places, with a second loop for what is left over."""
    module, marked = Module(text), {}
    for node in set(re.findall(r"!llvm.loop (!\d+)", text)):
        if (place := module.loop_place(node)) and factors.get(place, 1) > 1:
            kept = [
                member
                for member in re.findall(r"!\d+", module.metadata[node])
                if member == node or "llvm.loop.unroll" not in module.metadata[member]
            ]
            count = f'!{{!"llvm.loop.unroll.count", i32 {factors[place]}}}'
            marked[node] = f"{node} = distinct !{{{', '.join(kept)}, {count}}}"
    if not marked:
        return text
    text = re.sub(r"(?m)^(!\d+) = .*", lambda line: marked.get(line[1], line[0]), text)
    return _opt(text, _UNROLL, work)


def _opt(text: str, passes: str, work: Path, *options: str) -> str:
    (work / "in.ll").write_text(text)
    arguments = [f"-passes={passes}", *_OPTIONS, *options, "-S", "in.ll", "-o", "out.ll"]
    process.run(install.llvm("opt"), arguments, work)
    return (work / "out.ll").read_text()


def _withdraw(unit: Path, name: str) -> set[str]:
    """Leave the unit calling `name`, but not defining it."""
    text = unit.read_text()
    if name not in (functions := Module(text).functions):
        return set()
    header = functions[name][0]
    hidden = header.replace(f"@{name}(", f"@{name}.replaced{unit.stem}(")
    unit.write_text(f"{text.replace(header, hidden)}\ndeclare void @{name}()\n")
    return {name}


def _drop_printing(text: str) -> str:
    """Such a call gives 0. What was worked out only for it is then optimised away."""
    names = re.findall(rf"(?m)^declare [^@\n]*@({'|'.join(PRINTING)})\(", text)
    call = rf"(?m)^  (%\S+ = )?call (?:\w+ )*?(i\d+|void) [^@\n]*@(?:{'|'.join(names)})\(.*"
    return re.sub(call, lambda found: f"  {found[1]}freeze {found[2]} 0" if found[1] else "", text)


def _number_loops(text: str) -> str:
    """Tell apart the loops that share a line, as macros make them, with each other or with a call
    that becomes a loop."""
    module, ordinals = Module(text), dict[str, int]()
    for _, body in module.functions.values():
        lines: dict[Place | None, dict[str, int]] = defaultdict(dict)
        for header, node in re.findall(r"label %([\w.]+).*!llvm.loop (!\d+)", body):
            lines[module.loop_place(node)].setdefault(node, body.find(f"\n{header}:"))
        long_moves = re.findall(r"@llvm.mem.*(?<! [1-8]), i1 .*!dbg (!\d+)", body)
        moves = set(map(module.place, long_moves))
        for place, starts in lines.items():
            if len(starts) > 1 or place in moves:
                ordered = sorted(starts, key=starts.__getitem__)
                ordinals |= {node: number for number, node in enumerate(ordered, 1)}
    for node, number in ordinals.items():
        line = f"\n{node} = {module.metadata[node][:-1]}"
        text = text.replace(line, f"{line}, !{{{ORDINAL}{number}}}")
    return text


def _mark_inlining(text: str) -> str:
    """Small functions without loops dissolve into their callers. All others become modules."""
    functions = Module(text).functions
    calls = {
        name: [c for c in re.findall(r"\bcall [^@\n]*@([\w.$]+)\(", body) if c in functions]
        for name, (_, body) in functions.items()
    }
    called = [callee for callees in calls.values() for callee in callees]
    sizes: dict[str, int | None] = {}

    def inlined_size(name: str) -> int | None:
        if name not in sizes:
            sizes[name] = None
            body = functions[name][1]
            size = body.count("\n  ") + sum(inlined_size(callee) or 0 for callee in calls[name])
            most = _INLINED_ONCE if called.count(name) == 1 else _INLINED
            looping = "!llvm.loop" in body or name in calls[name]
            wrapper = any(inlined_size(callee) is None for callee in calls[name])
            if not looping and size <= (12 if wrapper else most):
                sizes[name] = size
        return sizes[name]

    text = re.sub(
        r"(?m)^attributes .*", lambda m: re.sub(" (noinline|alwaysinline)", "", m[0]), text
    )

    def mark(found: re.Match[str]) -> str:
        if found[2] not in functions:
            return found[0]
        choice = "noinline" if inlined_size(found[2]) is None else "alwaysinline"
        return f"{found[1]} {choice}{found[3]}"

    return re.sub(r"(?m)^(define [^@\n]*@([\w.$]+)\(.*?)( #\d+ .*)$", mark, text)
