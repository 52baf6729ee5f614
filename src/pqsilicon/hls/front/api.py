"""Finding NIST's API in a scheme's C: its sizes, and its functions under whatever namespace."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...errors import InputError
from .files import Files
from .prototype import Probe
from .syntax import Module, Tokens

_MOST_BYTES = 1 << 24
_SIZES = {
    "kem": {"pk": "PUBLICKEYBYTES", "sk": "SECRETKEYBYTES", "ct": "CIPHERTEXTBYTES", "ss": "BYTES"},
    "sign": {"pk": "PUBLICKEYBYTES", "sk": "SECRETKEYBYTES", "sig": "BYTES"},
}
# Each function's parameters, as pointers and numbers. A context comes before the key.
_SHAPES = {
    "kem": {"crypto_kem_keypair": "pp", "crypto_kem_enc": "ppp", "crypto_kem_dec": "ppp"},
    "sign": {
        "crypto_sign_keypair": "pp",
        "crypto_sign": "pppnp",
        "crypto_sign_open": "pppnp",
        "crypto_sign_signature": "pppnp",
        "crypto_sign_verify": "pnpnp",
    },
}
ATTACHED = ("crypto_sign", "crypto_sign_open")
DETACHED = ("crypto_sign_signature", "crypto_sign_verify")
_TYPES = {"ptr32": "void *", "int32": "size_t", "int64": "unsigned long long"}


@dataclass(frozen=True)
class Call:
    symbol: str
    context: bool = False
    """Whether it takes a context string."""
    declaration: str = ""
    """As C, unless a header of the API has it."""
    returns: bool = True


@dataclass(frozen=True)
class Api:
    name: str
    kind: str
    """kem or sign."""
    sizes: Mapping[str, int]
    calls: Mapping[str, Call]
    """By NIST's names."""
    includes: Sequence[str] = ()
    home: Path | None = None
    """The folder of the file that gave the sizes."""

    def has(self, names: Sequence[str]) -> bool:
        return all(name in self.calls for name in names)


def find(files: Files, work: Path) -> Api:
    """Macros are looked up in api.h. One that serves several sets has no plain ones, so they are
    next looked up as the files that mention a key pair see them."""
    flags = files.probe_flags()
    folders = [Path(flag[2:]) for flag in files.flags if flag.startswith("-I")]
    folders = [*(file.absolute().parent for file in files.units), *folders]
    headers = [path for folder in dict.fromkeys(folders) if (path := folder / "api.h").is_file()]
    sources = [file for file in files.units if "keypair" in files.texts[file]]
    sources.sort(key=lambda file: not re.search("crypto_(kem|sign)_keypair", files.texts[file]))
    views = [(file, Probe(file, flags, work)) for file in (*headers, *sources)]
    kind, calls = _calls(files, [probe for _, probe in views])
    keypair = calls[f"crypto_{kind}_keypair"].symbol
    failures = []
    for file, probe in views:
        try:
            if found := _sizes(file, probe, kind, keypair):
                home = file.absolute().parent
                return Api(found[0] or home.resolve().name, kind, found[1], calls, home=home)
        except InputError as error:
            failures.append(error)
    where = f"{headers[0]} does not define" if headers else "no api.h is found with"
    raise next(iter(failures), InputError(f"{where} CRYPTO_PUBLICKEYBYTES; -I gives its folder"))


def _calls(files: Files, probes: Sequence[Probe]) -> tuple[str, dict[str, Call]]:
    defined = {
        name: unit
        for unit in files.units.values()
        for name in unit.module.functions
        if unit.definitions[name] != "local"
    }
    for symbols in _namings(probes, list(defined)):
        for kind, shapes in _SHAPES.items():
            if symbols.get(f"crypto_{kind}_keypair") not in defined:
                continue
            calls = {}
            for name, shape in shapes.items():
                for symbol in (symbols[name], symbols[f"{name}_ctx"]):
                    if symbol in defined:
                        module, where = defined[symbol].module, defined[symbol].where(symbol)
                        calls[name] = _call(module, symbol, shape, where)
            pairs = (DETACHED, ATTACHED) if kind == "sign" else (tuple(shapes),)
            if any(all(name in calls for name in pair) for pair in pairs):
                return kind, calls
            missing = [name for name in shapes if name not in calls]
            for name in missing:
                files.blame(name)
            raise InputError(f"no function {missing[0]} is defined in the files")
    files.blame("crypto_kem_keypair")
    files.blame("crypto_sign_keypair")
    raise InputError(
        "no function crypto_kem_keypair or crypto_sign_keypair is defined in the files"
    )


def _namings(probes: Sequence[Probe], defined: Sequence[str]) -> Iterator[dict[str, str]]:
    """What NIST's names may stand for: what macros make of them, or themselves with a prefix."""
    names = [name + end for shapes in _SHAPES.values() for name in shapes for end in ("", "_ctx")]
    failures = []
    for probe in probes:
        try:
            yield dict(zip(names, probe.expanded(names), strict=True))
        except InputError as error:
            failures.append(error)
    found = [m for name in defined if (m := re.fullmatch(r"(\w*)crypto_(kem|sign)_keypair", name))]
    if failures and not found:
        raise failures[0]
    if found[1:]:
        raise InputError(
            f"the files hold two schemes, with {found[0][0]} and {found[1][0]}; give those of one"
        )
    yield from ({name: each[1] + name for name in names} for each in found)


def _call(module: Module, symbol: str, shape: str, where: str) -> Call:
    tokens, kinds = Tokens(module, module.functions[symbol][0]), []
    returned = tokens.type()
    tokens.take(), tokens.take()
    while not tokens.accept(")") and tokens.peek() != "...":
        kind = tokens.type()
        kinds.append(f"{kind.kind}{kind.bits}")
        while tokens.peek()[:1] != "%":
            tokens.skip_word()
        tokens.take(), tokens.accept(",")
    found = "".join({"ptr32": "p"}.get(kind, "n" if kind in _TYPES else "?") for kind in kinds)
    context = "n" in shape and found == f"{shape[:-1]}pnp"
    if found != shape and not context:
        raise InputError(f"{where}: {symbol} does not take the parameters of NIST's API")
    result = f"int{max(8, returned.bits)}_t" if returned.bits else "void"
    declaration = f"{result} {symbol}({', '.join(_TYPES[kind] for kind in kinds)});"
    return Call(symbol, context, declaration, bool(returned.bits))


def _sizes(file: Path, probe: Probe, kind: str, keypair: str) -> tuple[str, dict[str, int]] | None:
    """The scheme's name, if it has one, and the bytes of its fields."""
    macros = re.findall(r"(?m)^#define (\w+) ", probe.run("", "-E", "-dM"))
    first = "CRYPTO_PUBLICKEYBYTES"
    prefixes = [macro.removesuffix(first) for macro in macros if macro.endswith(first)]
    fitting = [prefix for prefix in prefixes if keypair.lower().startswith(prefix.lower())]
    if not (fitting or len(prefixes) == 1):
        return None
    prefix = f"{max(fitting or prefixes, key=len)}CRYPTO_"
    wanted = {field: prefix + name for field, name in _SIZES[kind].items()}
    lines = [f"long long pqs_{field} = {macro};" for field, macro in wanted.items()]
    if missing := [macro for macro in wanted.values() if macro not in macros]:
        raise InputError(f"{file}: it does not define {missing[0]}")
    try:
        modules, sizes = probe.modules("\n".join(lines)), {}
    except InputError as error:
        cause = str(error).rpartition("error: ")[2]
        raise InputError(f"{file}: its {prefix}…BYTES should be constants: {cause}") from None
    for field, macro in wanted.items():
        own, native = (
            int(re.findall(r"i64 (-?\d+)", m.globals[f"pqs_{field}"])[0]) for m in modules
        )
        if own != native:
            raise InputError(
                f"{file}: {macro} is {native} on this machine, but {own} in hardware, where long, "
                "size_t and pointers have 32 bits; use the types of stdint.h"
            )
        if not 1 <= own <= _MOST_BYTES:
            raise InputError(f"{file}: {macro} is {own}, and should be from 1 to {_MOST_BYTES:,}")
        sizes[field] = own
    return "".join(re.findall(r'"([^"]*)"', probe.expanded([f"{prefix}ALGNAME"])[0])), sizes
