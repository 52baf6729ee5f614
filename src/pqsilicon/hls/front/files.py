"""Which of the user's files a job needs.

`*.c` also names test programs, benchmarks and a random generator that asks the operating system.
As a linker does with a library, we take only the files that define something which is called, so
the others need not even compile.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ... import progress
from ...errors import InputError, PqsiliconError
from ...io.files import read_text
from . import clang
from .clang import LIBRARY, PRINTING, Sources
from .syntax import NAME, Module

_GENERATOR = re.compile(r"(\w+_)?randombytes")
_HARNESS = ("crypto_kem.h", "crypto_sign.h", "randombytes.h", "rng.h")  # SUPERCOP and NIST add them
_EMPTY = "was not found, and is taken as empty; -I gives a header's folder"
_ABSENT = re.compile(r"(.*):(\d+):\d+: fatal error: '((?:\w[\w.+-]*/)*\w[\w.+-]*)' file not found")
_DEFINITION = re.compile(
    r"(?m)^(?:[A-Za-z_][^\n;(){}=]*?\b)?(\w+)\s*(?:\([^;{}]*\)\s*\{|(?:\[[^\]\n]*\]\s*)*=)"
)


@dataclass(frozen=True, eq=False)
class Unit:
    """A file that compiles."""

    file: Path
    module: Module
    absent: Mapping[str, str]
    """The headers that it was compiled without, and where each is included."""
    definitions: Mapping[str, str]
    """For each function and variable: local, weak or strong."""

    def uses(self, name: str) -> list[str]:
        functions = self.module.functions
        text = functions[name][1] if name in functions else self.module.globals[name]
        return list(dict.fromkeys(re.findall(rf"@({NAME})", re.sub(r'c"[^"]*"', "", text))))

    def use_of(self, name: str) -> str:
        found = re.search(rf"(?m)^  .*@{name}\b.*!dbg (!\d+)", self.module.text)
        return str(self.module.place(found[1]) if found else self.file)

    def where(self, name: str) -> str:
        place = self.module.function_place(name) if name in self.module.functions else None
        return str(place if place and place.line else self.file)


@dataclass(frozen=True)
class Needed:
    sources: Sources
    generators: Mapping[str, str]
    """The functions whose randomness the job has to give, with the C type of their size."""
    warnings: Sequence[str]
    left_out: Sequence[str]


class Files:
    """`extra` are the files that replace a function."""

    def __init__(
        self, files: Sequence[Path], flags: Sequence[str], work: Path, extra: Iterable[Path] = ()
    ) -> None:
        self._work, self._given = work, {file.resolve(): file for file in files}
        self.texts = {file: _text(file) for file in self._given.values()}
        folders = dict.fromkeys(f"-idirafter{file.absolute().parent}" for file in self.texts)
        self.flags = (*flags, *folders, "-DNDEBUG")
        self.units: dict[Path, Unit] = {}
        self._broken: dict[Path, InputError] = {}
        with progress.step("Reading the C", len(self.texts)) as advance:
            for file in self.texts:
                try:
                    self.units[file] = self._compile(file)
                except InputError as error:
                    self._broken[file] = error
                advance()
        self._extra = [self._compile(file) for file in extra]
        for unit in list(self.units.values()):  # one file may include another
            places = map(unit.module.function_place, unit.module.functions)
            for path in {Path(place.file).resolve() for place in places} - {unit.file.resolve()}:
                if path in self._given and unit.file in self.units:
                    self.units.pop(self._given[path], None)
                    self._broken.pop(self._given[path], None)

    def _compile(self, file: Path, *options: str) -> Unit:
        """A header of the system's that is missing may be for code that the job never reaches."""
        absent: dict[str, str] = {}
        while True:
            try:
                flags = [*self.flags, *options, clang.stand_ins(absent, self._work)]
                module = Module(clang.emit(file, flags, self._work))
                return Unit(file, module, absent, _definitions(module))
            except InputError as error:
                if (found := _ABSENT.match(str(error))) and found[3] not in absent:
                    angled = re.search(rf"<{re.escape(found[3])}>", read_text(Path(found[1])))
                    if angled or found[3] in _HARNESS:
                        absent[found[3]] = f"{found[1]}:{found[2]}"
                        continue
                hint = "; give its folder with -I" if found else ""
                causes = [f"Perhaps the cause: {each}" for each in _doubts(absent)[:1]]
                raise InputError("\n".join([f"{error}{hint}", *causes])) from None

    def probe_flags(self) -> list[str]:
        """With which every file of `units` compiles."""
        absent = (name for unit in self.units.values() for name in unit.absent)
        return [*self.flags, clang.stand_ins(absent, self._work)]

    def blame(self, symbol: str) -> None:
        """If a file that does not compile seems to define the symbol, raise its error."""
        for file, error in self._broken.items():
            for name in _DEFINITION.findall(self.texts[file]):
                if f"_{symbol}".endswith(f"_{name}") or name.endswith(f"_{symbol}"):
                    raise error

    def definer(self, symbol: str) -> Unit | None:
        kinds = [(unit.definitions.get(symbol), unit) for unit in self.units.values()]
        strong = [unit for kind, unit in kinds if kind == "strong"]
        if strong[1:]:
            raise _twice(symbol, strong)
        return next(iter(strong + [unit for kind, unit in kinds if kind == "weak"]), None)

    def for_function(self, file: Path, symbol: str) -> Needed:
        """For a job that includes `file`. A `randombytes` that needs nothing from outside the files
        stays the program's own."""
        if symbol not in self.units[file].definitions:  # it is static, and nothing calls it
            self.units[file] = self._compile(file, "-femit-all-decls")
        top = self.units[file]
        own = [name for name in top.definitions if _GENERATOR.fullmatch(name)]
        for unit in self.units.values():
            for name in filter(_GENERATOR.fullmatch, unit.definitions):
                outside = self._walk([(unit, name)], lambda name: False, within=unit)[1]
                own += [name] * all(self._is_known(each) for each in outside)
        return self._needed([(top, symbol)], top, own)

    def for_calls(self, symbols: Iterable[str]) -> Needed:
        """For jobs that call these functions, and give all the randomness."""
        return self._needed([(unit, s) for s in symbols if (unit := self.definer(s))], None, ())

    def _is_known(self, symbol: str) -> bool:
        defined = any(symbol in unit.definitions for unit in self.units.values())
        return defined or _is_library(symbol)

    def _walk(
        self,
        roots: Iterable[tuple[Unit, str]],
        stops: Callable[[str], bool],
        within: Unit | None = None,
    ) -> tuple[list[Unit], dict[str, Unit]]:
        """The units that are reached, and the symbols that lead nowhere, each with its user."""
        seen: dict[tuple[Unit, str], None] = {}
        ends: dict[str, Unit] = {}
        pending = list(roots)
        while pending:
            user, name = pending.pop()
            if user.definitions.get(name) == "local" or (within and name in user.definitions):
                unit: Unit | None = user
            else:
                unit = None if within or stops(name) else self.definer(name)
            if unit is None:
                ends.setdefault(name, user)
            elif (unit, name) not in seen:
                seen[unit, name] = None
                pending += [(unit, used) for used in unit.uses(name)]
        return list(dict.fromkeys(unit for unit, _ in seen)), ends

    def _needed(
        self, roots: list[tuple[Unit, str]], top: Unit | None, own: Sequence[str]
    ) -> Needed:
        def given(name: str) -> bool:
            name = name.removesuffix("_init")
            return name not in own and bool(_GENERATOR.fullmatch(name))

        roots += [(u, used) for u in self._extra for name in u.definitions for used in u.uses(name)]
        reached, ends = self._walk(roots, given)
        if reseeds := [n for n in ends if n.endswith("randombytes_init") and given(n)]:
            raise InputError(
                f"{ends[reseeds[0]].use_of(reseeds[0])}: cannot compile a call of {reseeds[0]}: a "
                "job's randomness is an input, so the C needs a generator of its own to seed"
            )
        for name in ends:
            if not (given(name) or _is_library(name)):
                self.blame(name)
        # One that defines nothing for hardware may do so for this machine.
        units = [u for u in self.units.values() if u in reached or u is top or not u.definitions]
        generators = {name: _size_type(user, name) for name, user in ends.items() if given(name)}
        withdrawn = ("main", *generators)
        strong: dict[str, Unit] = {}
        for unit in units:
            for name, kind in unit.definitions.items():
                counts = kind == "strong" and name not in withdrawn
                if counts and strong.setdefault(name, unit) is not unit:
                    raise _twice(name, [strong[name], unit])
        absent = {k: v for unit in (*units, *self._extra) for k, v in unit.absent.items()}
        files = tuple(unit.file.absolute() for unit in units if unit is not top)
        kept = {unit.file for unit in units}
        return Needed(
            Sources(files, self.flags, absent=tuple(absent), withdrawn=withdrawn),
            generators,
            _doubts(absent),
            [str(file) for file in self.texts if file not in kept],
        )

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Something that seems not to be defined may be so in a file that does not compile."""
        try:
            yield
        except InputError as error:
            if not (self._broken and re.search("is defined in |none of the files", str(error))):
                raise
            others = f", and {len(self._broken) - 1} more" * (len(self._broken) > 1)
            cause = str(next(iter(self._broken.values()))).partition("\n")[0]
            raise InputError(f"{error}\nA file does not compile{others}: {cause}") from None


@contextmanager
def doubting(warnings: Sequence[str]) -> Iterator[None]:
    """A failure would otherwise hide the warnings of headers, which may explain it."""
    try:
        yield
    except PqsiliconError as error:
        lines = [str(error), *(f"Perhaps the cause: {each}" for each in warnings if _EMPTY in each)]
        raise type(error)("\n".join(dict.fromkeys(lines))) from None


def _text(file: Path) -> str:
    text = read_text(file)
    if b"\0" in file.read_bytes():
        raise InputError(f"{file}: clang reads UTF-8, and this is not; save it as UTF-8")
    return text


def _definitions(module: Module) -> dict[str, str]:
    heads = {name: header.partition("@")[0] for name, (header, _) in module.functions.items()}
    heads |= {name: text.partition(" ")[0] for name, text in module.globals.items()}
    kinds = {"local": "internal|private", "weak": "weak|common|linkonce|appending", "strong": ""}
    return {
        name: next(kind for kind, words in kinds.items() if re.search(words, head))
        for name, head in heads.items()
        if not head.startswith("extern")
    }


def _is_library(symbol: str) -> bool:
    own = re.findall(r"(?m)^WEAK .*?(\w+)\(", (LIBRARY / "library.c").read_text())
    return symbol.startswith("llvm.") or symbol in (*own, *PRINTING, "stdout", "stderr")


def _size_type(user: Unit, generator: str) -> str:
    """NIST's takes an unsigned long long."""
    wide = re.search(rf"call [^@\n]*@{generator}\(.*, i64 ", user.module.text)
    return "unsigned long long" if wide else "size_t"


def _doubts(absent: Mapping[str, str]) -> list[str]:
    return [f"{place}: <{name}> {_EMPTY}" for name, place in absent.items() if name not in _HARNESS]


def _twice(symbol: str, units: Sequence[Unit]) -> InputError:
    places = " and ".join(unit.where(symbol) for unit in units[:2])
    more = f", and in {len(units) - 2} more files" * (len(units) > 2)
    return InputError(f"{symbol} is defined both at {places}{more}; give only one of those files")
