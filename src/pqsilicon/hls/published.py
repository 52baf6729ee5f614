"""Holding the records that a scheme's C makes against those that its designers published."""

import hashlib
import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from .. import progress
from ..errors import CoreFault, InputError
from ..io.files import read_text
from ..vectors import nist, rsp
from ..vectors.model import first_difference
from . import native
from .front.api import Api
from .operations import Operations, Record

RECORDS = 100
DIGEST = re.compile(r"[0-9A-Fa-f]{64}")


@dataclass(frozen=True)
class Checked:
    generator: str
    records: list[Record]
    origin: str


def beside(api: Api) -> str | None:
    """The file that PQCgenKAT wrote, where it ran or where a submission keeps it, or else the
    digest that PQClean keeps above the C."""
    assert api.home
    home, name = api.home.resolve(), f"PQC{api.kind}KAT_{api.sizes['sk']}.rsp"
    folders = [home, *(up / "KAT" / home.name for up in home.parents[:3])]
    if files := [folder / name for folder in folders if (folder / name).is_file()]:
        return str(files[0])
    about = home.parent / "META.yml"
    found = about.is_file() and re.search(
        rf"nistkat-sha256:\W*({DIGEST.pattern})", read_text(about)
    )
    return found[1] if found else None


class Records:
    """Makes each record once, however often it is asked for."""

    def __init__(self, operations: Operations, programs: native.Programs) -> None:
        self._operations, self._programs = operations, programs
        self._made: dict[tuple[str, bytes, bytes, bytes], Record] = {}

    def _record(self, question: Mapping[str, bytes], generator: str) -> Record:
        asked = {name: question[name] for name in ("seed", "msg", "ctx") if name in question}
        key = generator, asked["seed"], asked.get("msg", b""), asked.get("ctx", b"")
        if key not in self._made:
            self._made[key] = self._operations.record(self._programs, asked, generator)
        return self._made[key]

    def standard(self, generator: str, count: int) -> list[Record]:
        """The first of those that PQCgenKAT makes."""
        questions = nist.questions(generator, self._operations.api.kind == "sign")
        with progress.step("Making NIST's records with the C", count) as advance:
            records = []
            for question in itertools.islice(questions, count):
                records.append(self._record(question, generator))
                advance()
        return records

    def check(self, kat: str, most: int) -> Checked:
        """`kat` is a file or a digest. Raises CoreFault if the C makes other records."""
        if DIGEST.fullmatch(kat):
            return self._of_digest(kat.lower(), most)
        file = rsp.parse(kat, read_text(Path(kat)))
        if not (nist.is_shaped(file) and file.records[0].filled("pk")):
            raise InputError(f"{kat}: expected the records of PQCgenKAT's .rsp, with seed and pk")
        wanted = [nist.values(record, self._operations.sizes) for record in file.records[:most]]
        fitting = (
            g for g in nist.GENERATORS if self._record(wanted[0], g).values["pk"] == wanted[0]["pk"]
        )
        generator, records = next(fitting, "drbg"), []
        with progress.step(f"Checking the C against {kat}", len(wanted)) as advance:
            for given, values in zip(file.records, wanted, strict=False):
                records.append(self._record(values, generator))
                if wrong := first_difference(records[-1].values, values):
                    raise CoreFault(f"{given.place}: run natively, the C's {wrong.text}")
                advance()
        origin = (
            f"The C gives {len(records)} of the {len(file.records)} records in {Path(kat).name!a}"
        )
        return Checked(generator, records, origin)

    def _of_digest(self, digest: str, most: int) -> Checked:
        """PQClean publishes that of record 0, liboqs that of all, and others that of the file."""
        first = (g for g in nist.GENERATORS if digest in self._digests(self.standard(g, 1)))
        if generator := next(first, None):
            origin = f"The C's record 0 has the published SHA-256 {digest}"
            return Checked(generator, self.standard(generator, 1), origin)
        made = [_sha256(self.standard("drbg", 1)[0].text(0))]
        if most >= RECORDS:
            records = self.standard("drbg", RECORDS)
            if digest in (made := made + list(self._digests(records))):
                origin = f"The C's {RECORDS} records have the published SHA-256 {digest}"
                return Checked("drbg", records, origin)
        whole = f", and its whole file {made[-1]}" * (most >= RECORDS)
        raise CoreFault(f"the C's record 0 has the SHA-256 {made[0]}{whole}, not {digest}")

    def _digests(self, records: list[Record]) -> Iterator[str]:
        text = "\n".join(record.text(count) for count, record in enumerate(records))
        yield from map(_sha256, (text, f"{text}\n", f"# {self._operations.api.name}\n\n{text}\n"))


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
