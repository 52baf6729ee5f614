"""The evidence in docs/data: a file for each kind, with a record for each proof, module or folder.

A record's `measured` is the hash of all that could change it.
"""

import json
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pqsilicon.io.files import write_text
from pqsilicon.tools import code
from pqsilicon.tools.cache import fingerprint
from pqsilicon.tools.recipes import recipe

from .sources import ROOT, files

DATA = ROOT / "docs" / "data"
Record = dict[str, Any]


def path(kind: str) -> Path:
    return DATA / f"evidence-{kind}.json"


def read(kind: str) -> dict[str, Record]:
    records: dict[str, Record] = {}
    if path(kind).exists():
        records = json.loads(path(kind).read_text())["records"]
    return records


def keep(kind: str, new: Mapping[str, Record], existing: Collection[str]) -> None:
    """Store `new`, and drop the records of what no longer exists."""
    records = read(kind) | dict(new)
    kept = {name: records[name] for name in existing if name in records}
    write_text(path(kind), json.dumps({"schema": 1, "records": kept}, indent=1) + "\n")


def resting_on(tests: Iterable[str], rtl: Iterable[str], own: object) -> Record:
    """The start of a record that holds while those test files and the RTL that they simulate stay
    the same, and `own` does."""
    tests, rtl = sorted(set(tests)), sorted(set(rtl))
    key = [list(map(code_of_test, tests)), list(map(code_of_rtl, rtl)), own, recipe("verilator")]
    return {"measured": fingerprint(key), "tests": tests, "rtl": rtl}


def holds(record: Record | None, own: object) -> bool:
    if not record or not record["ok"]:
        return False
    return bool(record["measured"] == resting_on(record["tests"], record["rtl"], own)["measured"])


@cache
def code_of_rtl(name: str) -> str | None:
    return code.digest(".sv", files()[name].read_bytes()) if name in files() else None


@cache
def code_of_test(name: str) -> str | None:
    """Of a test file, and of the helpers and benches beside it."""
    file = ROOT / name
    if not file.exists():
        return None
    folders = (each for each in file.parent.iterdir() if each.name in ("benches", "c"))
    beside = (each for folder in (file.parent, *folders) for each in folder.glob("[!.]*.*"))
    helpers = (each for each in beside if not each.name.startswith("test_"))
    return fingerprint(sorted(part for each in (file, *helpers) for part in code.parts(each)))
