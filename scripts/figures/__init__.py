"""Keeps the tables and pictures of the README and the docs true to the RTL: `make figures`."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from evidence.sources import ROOT
from pqsilicon import write_report
from pqsilicon.files import write_text
from pqsilicon.study.offload.plot import draw
from pqsilicon.study.offload.report import OffloadReport

from .measurements import DATA, assurance, offload, results, study
from .tables import TABLES

_REGION = re.compile(r"(<!-- table ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)
_PICTURES = ROOT / "docs" / "pictures"


def measure() -> None:
    """Run the commands whose result is missing, or is that of other RTL."""
    wanted = {each.path: each for each in (*results(), *assurance())}
    for each in wanted.values():
        if not each.is_current():
            print(f"{each.program} {' '.join(each.arguments)}", flush=True)
            each.run()
    for unused in set(DATA.glob("*.json")) - set(wanted):
        unused.unlink()


def pages() -> Iterator[tuple[Path, str]]:
    """Each page, with its tables made anew."""
    for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))):
        yield path, _REGION.sub(lambda m: f"{m[1]}{TABLES[m[2]]()}\n{m[3]}", path.read_text())


def write() -> None:
    for path, text in pages():
        write_text(path, text)
    draw(OffloadReport.from_json(offload().read()), _PICTURES / "offload.png")
    with tempfile.TemporaryDirectory() as folder:
        write_report(study("lanes").path, Path(folder, "report.html"), assets=folder)
        write_text(_PICTURES / "lanes.svg", Path(folder, "pareto-ml-kem-768-xc7.svg").read_text())
