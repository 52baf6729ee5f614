"""What the figures call a core and its scheme, in place of identifiers."""

import re
from dataclasses import dataclass

from ...hls.directives import VARIANTS
from ..compiled import Compilation
from .entries import HERE, Entry

# How the catalogue's names start: the scheme, and how a set's name starts if not with that.
_SCHEMES = {
    "kyber": ("Kyber",),
    "newhope": ("NewHope",),
    "frodokem": ("FrodoKEM", "FrodoKEM-"),
    "ntruhrss": ("NTRU-HRSS", "NTRU-HRSS-"),
    "ledakem": ("LEDAcrypt",),
    "saber": ("Saber",),
    "lightsaber": ("Saber", "LightSaber"),
    "firesaber": ("Saber", "FireSaber"),
    "mceliece": ("Classic McEliece", "McEliece "),
    "sntrup": ("NTRU Prime", "sntrup"),
    "bike": ("BIKE",),
    "hqc": ("HQC",),
    "ml-kem": ("ML-KEM",),
    "dilithium": ("Dilithium",),
    "sphincs": ("SPHINCS+",),
    "qtesla": ("qTESLA",),
    "mqdss": ("MQDSS", "MQDSS-"),
    "ml-dsa": ("ML-DSA",),
}
_ENDINGS = {"-l3": "-L3", "-l5": "-L5", "-p1": "-p-I", "-p3": "-p-III"}
_KECCAKS = {"source": "", "rtl": "RTL Keccak"}


@dataclass(frozen=True)
class Name:
    """`core` is the same at every level, and `at_level` says which set where that matters.
    `detail` tells apart the points of one design that `variant` does not."""

    core: str
    at_level: str
    scheme: str
    detail: str = ""
    variant: str = ""
    compiled: bool = False

    def label(self, across_levels: bool = False) -> str:
        return ", ".join(filter(None, (self.core if across_levels else self.at_level, self.detail)))


def _spelled(name: str) -> tuple[str, str]:
    """The scheme, and the set."""
    for start, (scheme, *own) in _SCHEMES.items():
        if name.lower().startswith(start):
            rest = name[len(start) :]
            return scheme, (own or [scheme])[0] + _ENDINGS.get(rest, rest)
    return re.sub(r"(?<=.)-\d+$", "", name), name


def with_scheme(core: str, scheme: str) -> str:
    """Unless the core's name says it."""
    return core if scheme.replace("-", "").lower() in core.lower() else f"{core} ({scheme})"


def name_of(entry: Entry) -> Name:
    goal = re.search(r"\d{3}([sf])$", entry.set)  # the small and the fast sets of SLH-DSA
    sets = f", {goal[1]} sets" if goal else ""
    if entry.origin != HERE:
        scheme = _spelled(entry.set.partition(" (")[0])[0]
        authors, _, variant = entry.name.partition(", ")
        core = with_scheme(authors if variant in VARIANTS else entry.name, scheme)
        return Name(core, core, scheme, variant=variant if variant in VARIANTS else "")
    if what := Compilation.of(entry.design):
        base, later = re.subn(r"-r\d$", "", what.scheme)
        (scheme, title), suffix = _spelled(base), f" {what.scheme[-2:]}" * later
        keccak = _KECCAKS.get(what.keccak, f"{what.keccak} Keccak")
        return Name(scheme + suffix + sets, title + suffix, scheme, keccak, what.variant, True)
    values = entry.name.removeprefix(entry.design).split()
    words = (value.lower().replace("_", " ").replace("=", " ") for value in values)
    at_level = entry.design + (f", {goal[0]}" if goal else "")
    detail = ", ".join(words).replace("keccak", "Keccak")
    return Name(entry.design + sets, at_level, _spelled(entry.set)[0], detail)
