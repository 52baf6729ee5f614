"""From the paths that a user gives to vector files: finding, pairing and identifying them."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..io.files import read_text
from ..model import ParameterSet, match_name
from ..schemes import reserved, suites
from ..vectors import acvp, nist, own, rsp
from ..vectors.model import Unsupported, VectorFile

_IN_FOLDERS = re.compile(r"[^.].*\.(json|rsp|kat)(\.gz)?", re.IGNORECASE | re.DOTALL)
_PROMPT, _RESULTS, _PROJECTION = "prompt", "expectedResults", "internalProjection"
_RECORDS_TO_RECOGNISE = 5


def load(
    paths: Iterable[Path],
    sets: Mapping[str, ParameterSet],
    hint: str | None = None,
    answers_optional: bool = False,
) -> list[VectorFile]:
    """Read files and folders.

    `sets` are those that an .rsp file may be of. `hint` is the set of a file given by name whose
    content does not show one.
    """
    files: dict[Path, VectorFile] = {}
    for path in paths:
        named = not os.path.isdir(path)  # noqa: PTH112 - this one takes any string
        found = 0
        for file in [path] if named else _walk(path):
            try:
                vectors = _read(file, sets, hint if named else None, answers_optional)
            except acvp.NotAcvp:
                if named:
                    raise
                continue
            found += 1
            files.setdefault(vectors.paths[0].resolve(), vectors)
        if not found:
            raise InputError(f"{path}: the folder holds no ACVP .json file and no .rsp file")
    return list(files.values())


def _walk(folder: Path) -> Iterator[Path]:
    """The folder's vector files. Of an ACVP set's three files, one stands for all."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: cannot read it: {error.strerror}")

    for root, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(filter(_IN_FOLDERS.fullmatch, names)):
            path = Path(root, name)
            prompt = _sibling(path, _RESULTS, _PROMPT) or _sibling(path, _PROJECTION, _PROMPT)
            twin = name.lower().endswith(".gz") and name[:-3] in names
            if not (prompt or twin or _sibling(path, _RESULTS, _PROJECTION)):
                yield path


def _sibling(path: Path, role: str, other: str) -> Path | None:
    """The file beside `path` that has `other` in its name for `role`, gzipped or not."""
    name, count = re.subn(role, other, path.name.lower().removesuffix(".gz"), flags=re.IGNORECASE)
    wanted = (name.lower(), f"{name.lower()}.gz") if count else ()
    try:
        return min((p for p in path.parent.iterdir() if p.name.lower() in wanted), default=None)
    except OSError:
        return None


def _read(
    path: Path, sets: Mapping[str, ParameterSet], hint: str | None, answers_optional: bool
) -> VectorFile:
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path}: it is empty")
    if re.match(r"\s*(\{|\[\s*[{\[\]])", text) or ".json" in map(str.lower, path.suffixes[-2:]):
        file = _read_acvp(acvp.parse(path, text))
    else:
        file = replace(_read_records(rsp.parse(str(path), text), sets, hint), paths=(path,))
    if not answers_optional and any(s.expected is None for c in file.cases for s in c.steps):
        raise InputError(
            f"{path}: there are no answers to check, in it or in an {_RESULTS}.json beside it; "
            "--respond FILE writes the core's"
        )
    return file


def _read_acvp(document: acvp.Document) -> VectorFile:
    def beside(role: str, other: str) -> acvp.Document | None:
        path = _sibling(document.path, role, other)
        return acvp.parse(path, read_text(path)) if path else None

    known = suites().values()
    if results := beside(_PROMPT, _RESULTS) or beside(_PROMPT, _PROJECTION):
        return acvp.cases(document, results, known)
    if prompt := beside(_RESULTS, _PROMPT) or beside(_RESULTS, _PROJECTION):
        return acvp.cases(prompt, document, known)
    if _RESULTS.lower() in document.path.name.lower():
        raise InputError(f"{document.path}: its {_PROMPT}.json is not beside it")
    return acvp.cases(document, document if acvp.has_answers(document, known) else None, known)


def _read_records(
    file: rsp.Records, sets: Mapping[str, ParameterSet], hint: str | None
) -> VectorFile:
    words = re.findall(r"[\w.+-]+", file.comments)
    own_sets = [name for name in sets if sets[name].own]
    titled = next(filter(None, (match_name(word, [*own_sets, *sets]) for word in words)), None)
    seeded = [sets[name] for name in own_sets if sets[name].nist and hint in (None, name)]
    if seeded and nist.is_shaped(file):
        return nist.cases(file, sorted(seeded, key=lambda chosen: chosen.name != titled))
    try:
        shown = _recognise(file)
    except Unsupported as reason:
        if (hint or titled) not in own_sets:  # a manifest's own scheme may be such a variant
            return rsp.skipped(file, str(reason))
        shown = None
    if own_sets and shown and not reserved(shown):  # the manifest may be older than that scheme
        shown = None
    name = shown or hint or titled or (own_sets[0] if len(own_sets) == 1 else None)
    if name is None:
        title = file.comments.partition("\n")[0][:40]
        return rsp.skipped(
            file,
            f"no scheme has the set {title!r}"
            if title
            else "nothing in the file shows its parameter set; name it with --set",
        )
    form = own.RECORDS if sets[name].own else suites()[name].records
    vectors = rsp.cases(file, sets[name], form)
    if shown and shown != (titled or shown):
        note = f"{file.name} is titled {titled}, but its keys are those of {shown}"
        return replace(vectors, note=note)
    return vectors


def _recognise(file: rsp.Records) -> str | None:
    first = file.records[:_RECORDS_TO_RECOGNISE]
    for form in dict.fromkeys(suite.records for suite in suites().values()):
        if chosen := form.recognise(file.comments, first):
            return chosen.name
    return None
