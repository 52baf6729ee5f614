"""One operation of the user's own scheme, which has NIST's API, as a job with its examples."""

import re
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from random import Random

from ..errors import CoreFault, InputError
from ..model import Status, match_name
from ..schemes import known_sets
from ..vectors import nist
from . import native, published
from .front import api
from .front.api import ATTACHED, DETACHED
from .front.clang import Sources
from .front.files import Files, doubting
from .operations import Operations, Record, changed, check_message, table
from .published import Checked, Records
from .subject import Subject

_UNCHECKED = "no published answers check the C itself; --kat gives its .rsp file or a SHA-256"


@dataclass(frozen=True)
class Request:
    op: str
    kat: str | None
    """A file of known answers, or a digest."""
    records: int
    """The most that the C is run on."""
    message: int


def subject(
    files: Sequence[Path], flags: Sequence[str], request: Request, extra: Iterable[Path] = ()
) -> Subject:
    """`extra` are the files that replace a function."""
    check_message(request.message)
    if not 1 <= request.records <= 10_000:
        raise InputError(f"the records should be from 1 to 10,000, not {request.records}")
    with tempfile.TemporaryDirectory() as folder:
        given = Files(files, flags, Path(folder), extra)
        with given.explaining():
            found = api.find(given, Path(folder))
            needed = given.for_calls(call.symbol for call in found.calls.values())
            form = (
                "kem" if found.kind == "kem" else "attached" if found.has(ATTACHED) else "detached"
            )
            operations = Operations(found, form, needed.generators, request.message)
            if request.op not in operations.names:
                has = ", ".join(operations.names)
                raise InputError(f"{found.name} has no operation {request.op!r}; it has {has}")
            with doubting(needed.warnings):
                maker = _Maker(operations, native.Programs(needed.sources, Path(folder)), request)
                made = maker.subject(needed.sources)
    return replace(made, warnings=[*needed.warnings, *made.warnings], left_out=needed.left_out)


def _set_name(title: str) -> str:
    """A manifest's own set cannot have the name of a built-in one."""
    name = re.sub(r"[^A-Za-z0-9_.+-]+", "-", title).lstrip("_.+-").rstrip("-")[:60] or "scheme"
    return f"{name}-c" if match_name(name, known_sets()) else name


class _Maker:
    def __init__(self, operations: Operations, programs: native.Programs, request: Request) -> None:
        self._operations, self._programs, self._request = operations, programs, request
        self._op, self._warnings = request.op, list[str]()

    def subject(self, sources: Sources) -> Subject:
        checked = self._checked()
        records = self._detached(checked)
        operations, op, first = self._operations, self._op, records[0]
        if len(first.values.get("msg", b"")) > operations.message:
            raise InputError(f"the first record's message is over --message {operations.message}")
        cases = [(dict(first.values), b"".join(first.draws[op]))]
        if op in ("decaps", "verify"):
            cases.append((self._damaged(first), Random(0).randbytes(1 << 20)))
        runs = [self._run(values, drawn) for values, drawn in cases]
        if op == "verify" and runs[1].status == Status.ACCEPT:
            self._warnings.append("the C accepts a signature after one bit has been changed")

        # If the C leaves bytes of an output unwritten, the job clears them first.
        filled = (self._run(values, drawn, 0xFF) for values, drawn in cases if op != "verify")
        partly = any(other.outputs != run.outputs for other, run in zip(filled, runs, strict=False))
        sizes = {len(run.drawn) for run in runs} | {sum(map(len, r.draws[op])) for r in records}
        size = max(sizes) * min(2, len(sizes))
        interface = operations.interface(op, 0 if partly else None)
        interface = replace(interface, random={"random": size} if size else {})
        examples = [
            operations.example(
                interface,
                {**values, **run.outputs, "random": run.drawn.ljust(size, b"\0")},
                run.status or Status.OK,
            )
            for (values, _), run in zip(cases, runs, strict=True)
        ]
        name = _set_name(operations.api.name)
        scheme = operations.declaration(name, {}, interface)
        scheme += [f'nist.generator = "{checked.generator}"', *_draws(records if size else [])]
        origin = "NIST's record 0" + ", then the same with one bit changed" * bool(cases[1:])
        return Subject(
            f"{name.lower()}-{op}",
            name,
            sources,
            interface,
            examples,
            f"{origin}, as the C makes it natively. {checked.origin}".removesuffix(". "),
            scheme,
            warnings=self._warnings,
        )

    def _checked(self) -> Checked:
        """What is merely found near the C may be of another version, so it cannot stop the run."""
        request, records = self._request, Records(self._operations, self._programs)
        checked = Checked("drbg", records.standard("drbg", 1), "")
        if request.kat:
            checked = records.check(request.kat, request.records)
        elif near := published.beside(self._operations.api):
            try:
                checked = records.check(
                    near, 1 if published.DIGEST.fullmatch(near) else request.records
                )
            except (CoreFault, InputError) as error:
                self._warnings.append(f"the known answers beside the C do not hold: {error}")
        else:
            self._warnings.append(_UNCHECKED)
        # `kat` can run a record only if it knows that record's draws.
        first, signs = checked.records[0], self._operations.api.kind == "sign"
        standard = first.values["seed"] == next(nist.questions(checked.generator, signs))["seed"]
        if first.draws[self._op] and standard and not checked.records[1:]:
            checked = replace(checked, records=records.standard(checked.generator, request.records))
        return checked

    def _detached(self, checked: Checked) -> list[Record]:
        """Signatures travel alone if the C can do that, and they are the ones in its records."""
        operations, records = self._operations, checked.records
        if operations.form != "attached" or not operations.api.has(DETACHED):
            return records
        split = []
        for record in records:
            signature = nist.signature_in(record.values["sm"], record.values["msg"])
            if signature is None or len(signature) != operations.api.sizes["sig"]:
                return records
            split.append(replace(record, values={**record.values, "sig": signature}))
        alone = replace(operations, form="detached")
        try:
            again = alone.record(self._programs, records[0].values, checked.generator)
        except InputError:
            return records
        if again != split[0]:
            return records
        self._operations = alone
        return split

    def _damaged(self, record: Record) -> dict[str, bytes]:
        """A verifier may refuse a changed signature at once, but not a changed message."""
        values, form = record.values, self._operations.form
        if form == "attached":
            at = values["sm"].find(values["msg"]) if values["msg"] else -1
            return changed(values, "sm", at if at >= 0 else len(values["sm"]) // 2)
        return changed(values, "ct" if form == "kem" else "msg" if values["msg"] else "sig")

    def _run(self, values: dict[str, bytes], random: bytes, fill: int = 0) -> native.Run:
        stream = BytesIO(random)
        run = self._operations.run(
            self._programs, self._op, values, lambda n: stream.read(n).ljust(n, b"\0"), fill
        )
        if run.status is None:
            raise InputError(f"run natively on a changed input, {self._op} {run.ending}")
        return run


def _draws(records: Sequence[Record]) -> list[str]:
    """The manifest's lines: one for all seeds, if every record drew alike."""
    each = {
        nist.seed_key(record.values["seed"]): table(
            {op: nist.written_draws(map(len, draws)) for op, draws in record.draws.items() if draws}
        )
        for record in records
    }
    if len(each) > 1 and len(set(each.values())) == 1:
        each = {nist.ANY_SEED: next(iter(each.values()))}
    return [f"nist.draws.{seed} = {draws}" for seed, draws in each.items()]
