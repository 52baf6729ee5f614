"""The tables and pictures of the README and the docs, from the stored results.

A page asks for a table between `<!-- table NAME ARGUMENT... -->` and `<!-- end -->`.
"""

import json
import re
from pathlib import Path

from evidence.sources import ROOT
from pqsilicon.flows.ecp5 import clocks
from pqsilicon.io import plots
from pqsilicon.io.files import write_text
from pqsilicon.offload.plot import draw
from pqsilicon.offload.report import OffloadReport

from . import picture
from .measurements import listed
from .tables import TABLES, offload

_REGION = re.compile(r"(<!-- table ([^>]+) -->\n).*?(<!-- end -->)", re.DOTALL)
_PICTURES = ROOT / "docs" / "pictures"


def _table(found: re.Match[str]) -> str:
    name, *arguments = found[2].split()
    return f"{found[1]}{TABLES[name](*arguments)}\n{found[3]}"


def _shipped_clocks() -> str:
    """The routed clocks that `offload` takes for the built-in designs."""
    results = (each.read() for each in listed("synth") if each.path.exists())
    routed = {
        result["rtl_hash"]: {"fmax_mhz": result["fmax_mhz"]}
        for result in results
        if result.get("routed")
    }
    return json.dumps({"format": 1, "clocks": routed}, indent=1) + "\n"


def outdated() -> dict[Path, str]:
    """The files that disagree with the stored results, each with its right text."""
    pages = sorted((ROOT / "README.md", *ROOT.glob("docs/**/*.md")))
    right = {path: _REGION.sub(_table, path.read_text()) for path in pages}
    right[clocks.SHIPPED] = _shipped_clocks()
    return {path: text for path, text in right.items() if text != path.read_text()}


def write() -> None:
    for path, text in outdated().items():
        write_text(path, text)
    draw(OffloadReport.from_json(offload()), _PICTURES / "offload.svg")
    with plots.drawing(10, 5.2) as figure:
        picture.draw(figure)
        svg = plots.as_svg(figure, "Slices against cycles, for our designs and others", {})
    write_text(_PICTURES / "slice-time.svg", svg + "\n")
