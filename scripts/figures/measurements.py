"""The commands behind every figure in the docs, and their result files in docs/data."""

import argparse
import json
import shlex
import subprocess
import sys
import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from evidence import records
from evidence.kinds import KINDS
from evidence.sources import ROOT
from pqsilicon import CoreFault, hls, load_design, load_process
from pqsilicon.cpu.boot import facts
from pqsilicon.design import built_in
from pqsilicon.flows.asic import OPEN_PROCESSES
from pqsilicon.hls import catalogue
from pqsilicon.hls.folder import PROFILE
from pqsilicon.host.top import on_bus
from pqsilicon.io.files import write_text
from pqsilicon.leakage.declaration import Declaration
from pqsilicon.run.remember import recipe_for
from pqsilicon.study.compiled import Compilation
from pqsilicon.study.sweep.plan import read_study
from pqsilicon.study.sweep.results import SweepReport, open_store
from pqsilicon.tools.cache import fingerprint
from pqsilicon.tools.recipes import of_files, recipe

Stale = list[tuple[str, str]]
"""Each entry is a design or a folder of rtl/, and what is out of date there."""

_OPTIONS = argparse.ArgumentParser(allow_abbrev=False)
_OPTIONS.add_argument("command")
_OPTIONS.add_argument("design", nargs="?")
_OPTIONS.add_argument("--param", action="append", default=[])
_OPTIONS.add_argument("--bus", default="stream")
_OPTIONS.add_argument("--target", default="xc7")
_OPTIONS.add_argument("--variant", default="baseline")
_OPTIONS.add_argument("--keccak", default="source")
_OPTIONS.add_argument("--only", action="append")
_OPTIONS.add_argument("--private", action="store_const", const="private")
for _option in ("--set", "--runs", "--soak", "--op", "--case", "--masks", "--zeroize-at"):
    _OPTIONS.add_argument(_option)


def _run(program: str, arguments: Sequence[str]) -> bytes:
    command = [sys.executable, "-m", program, *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout


def _driver() -> str:
    return of_files(ROOT / "driver", "*.[ch]", "linux/*")


@dataclass(frozen=True)
class Command:
    """One command of pqsilicon on one design."""

    line: str

    @cached_property
    def asked(self) -> argparse.Namespace:
        return _OPTIONS.parse_known_args(shlex.split(self.line))[0]

    @property
    def name(self) -> str:
        asked = self.asked
        kind = "soak" if asked.soak else "faults" if asked.only == ["faults"] else asked.command
        words = [kind, asked.design, asked.set, *asked.param]
        words += [word for word in (asked.bus, asked.target) if word not in ("stream", "xc7")]
        return "-".join(filter(None, words)).lower().replace("=", "-").replace("_", "-")

    @property
    def path(self) -> Path:
        return records.DATA / f"{self.name}.json"

    def key(self) -> str:
        asked = self.asked
        values = {name: int(value) for name, value in (each.split("=") for each in asked.param)}
        driven = asked.command in ("offload", "cpu")
        bus = "axi" if driven and asked.bus == "stream" else asked.bus
        design = on_bus(load_design(asked.design, values), bus)
        if asked.command == "synth":
            return fingerprint([self.line, design.rtl.identity, recipe(asked.target)])
        made_by = recipe_for(asked.command, [asked.set] if asked.set else design.sets)
        return fingerprint([self.line, design.identity, made_by, driven and _driver()])

    def stale(self) -> Stale:
        if self.path.exists() and self.read()["measured"] == self.key():
            return []
        return [(self.asked.design, self.line.replace(f" {self.asked.design}", "", 1))]

    def read(self) -> Any:
        return json.loads(self.path.read_text())

    def arguments(self) -> list[str]:
        return shlex.split(self.line)

    def run(self) -> None:
        key = self.key()
        self.keep(key, json.loads(_run("pqsilicon", [*self.arguments(), "--json"])))

    def keep(self, key: str, result: dict[str, Any]) -> None:
        kept = {"measured": key, "command": self.line, **result}
        for part in (kept, *kept.get("points", ())):
            tools = part.get("tools", {})
            tools.update({name: version.partition(" (git")[0] for name, version in tools.items()})
            part.pop("cached", None)
            part.pop("next_paths", None)
            part.get("sources", {}).clear()
        write_text(self.path, json.dumps(kept, indent=1) + "\n")


class Faults(Command):
    """A fault campaign. One that a core fails is a result too: that core is the control."""

    def run(self) -> None:
        key = self.key()
        try:
            printed = _run("pqsilicon", [*self.arguments(), "--json"])
        except subprocess.CalledProcessError as failed:
            if failed.returncode != 1 or load_design(self.asked.design).key_slots:
                raise
            printed = failed.stdout
        self.keep(key, json.loads(printed))


class Leakage(Command):
    """A run with the masks off is a control, which has to fail, and any other has to pass."""

    @property
    def name(self) -> str:
        asked = self.asked
        words = [super().name, asked.op.replace(":", "-"), asked.case, asked.private, asked.masks]
        return "-".join(filter(None, words))

    def key(self) -> str:
        declared = Declaration.of(load_design(self.asked.design)).table
        return fingerprint([super().key(), declared.model_dump()])

    def run(self) -> None:
        key, control = self.key(), self.asked.masks == "off"
        try:
            printed = _run("pqsilicon", [*self.arguments(), "--json"])
        except subprocess.CalledProcessError as failed:
            if failed.returncode != 1 or not control:
                raise
            printed = failed.stdout
        result = json.loads(printed)
        if control and not result["leaks"]:
            raise CoreFault("the control passed")
        self.keep(key, {**result, "findings": result["findings"][:3]})


class Boot(Command):
    """`boot`, whose design and set are those of the example."""

    def __init__(self, line: str) -> None:
        super().__init__(line)
        self.asked.design, self.asked.set = facts()["design"], facts()["set"]

    def key(self) -> str:
        same_chip = Command(f"cpu {self.asked.design} --set {self.asked.set}")
        return fingerprint([same_chip.key(), of_files(ROOT / "examples" / "secure_boot", "*")])


class Profile(Command):
    """`hls SCHEME --op OP`: where its cycles go. The studies' compilation serves it too."""

    @property
    def compilation(self) -> Compilation:
        asked = self.asked
        return Compilation(asked.design, asked.op, asked.variant, asked.keccak)

    @property
    def name(self) -> str:
        return f"hls-{self.compilation.name}"

    def key(self) -> str:
        return fingerprint([self.line, hls.identity()])

    def run(self) -> None:
        result = json.loads(self.compilation.manifest().with_name(PROFILE).read_text())
        kept = {name: result[name] for name in ("schema", "kind", "name", "cycles", "tools")}
        functions = {each["name"]: each["cycles"] for each in result["functions"]}
        loops = Counter(each["function"] for each in result["loops"])
        self.keep(self.key(), {**kept, "function_cycles": functions, "function_loops": loops})


class CompiledOffload(Command):
    """`offload` of a design that is named as in a study's results, and is compiled first."""

    @property
    def compilation(self) -> Compilation:
        found = Compilation.of(self.asked.design)
        assert found
        return found

    def key(self) -> str:
        made_by = recipe_for("offload", [catalogue.find(self.compilation.scheme).set])
        element = of_files(ROOT / "rtl" / "bus", "**/*.sv")
        return fingerprint([self.line, hls.identity(), element, made_by, _driver()])

    def arguments(self) -> list[str]:
        kind, _, *options = shlex.split(self.line)
        return [kind, str(self.compilation.manifest()), *options]


class Study(Command):
    """`sweep FILE`. Each point has a key of its own, its id, and is measured only if that is new.

    A point that any study has stored is not measured again.

    A compiled design's id takes compiling it. So the study's own key stands for those: it holds
    the compiler in place of the RTL. If a new compiler writes the same RTL, the points are kept.
    """

    @property
    def file(self) -> Path:
        return ROOT / str(self.asked.design)

    @property
    def name(self) -> str:
        return f"study-{self.file.stem}"

    def key(self) -> str:
        study = tomllib.loads(self.file.read_text())
        study["designs"] = [entry for entry in study["designs"] if "hls" in entry]
        if not study["designs"]:
            return ""
        points = self.read()["points"] if self.path.exists() else []
        points = [point for point in points if point["design"] not in built_in()]
        targets = sorted({point["target"] for point in points})
        flows = [
            [load_process(name).identity, recipe("power")]
            if name in OPEN_PROCESSES
            else recipe(name)
            for name in targets
        ]
        made_by = recipe_for("point", [point["set"] for point in points])
        return fingerprint([study, hls.identity(), flows, made_by])

    def stale(self) -> Stale:
        kept = self.read() if self.path.exists() else {"measured": None, "points": []}
        stored = {point["id"]: point["design"] for point in kept["points"]}
        tasks = read_study(self.file, compiled=False)[1]
        planned = {task.blank.id: task.blank.design for task in tasks}
        dropped = {id_: name for id_, name in stored.items() if name in built_in()}
        designs = [(planned | dropped)[id_] for id_ in planned.keys() ^ dropped.keys()]
        if kept["measured"] != self.key():
            designs.append("compiled designs")
        return [(design, self.line) for design in sorted(set(designs))]

    def run(self) -> None:
        out = ROOT / "results" / self.file.stem
        stored = [each for each in listed("study") if each.path.exists()]
        points = {p.id: p for each in stored for p in SweepReport.from_json(each.read()).points}
        with open_store(out, points.values(), [each.path for each in stored]) as store:
            for point in points.values():
                store.keep(point)
        options = ["--out", str(out), "--jobs", "1", "--json"]
        result = json.loads(_run("pqsilicon", [*self.arguments(), *options]))
        self.keep("", {**result, "reused": 0})
        self.keep(self.key(), {**result, "reused": 0})  # the key follows from the stored points


@dataclass(frozen=True)
class Evidence:
    """`prove`, `cover` or `mutate`."""

    line: str

    @property
    def path(self) -> Path:
        return records.path(self.line)

    def stale(self) -> Stale:
        folders: dict[str, list[str]] = {}
        for name, folder in KINDS[self.line].stale().items():
            folders.setdefault(folder, []).append(name.removesuffix(".sv"))
        return [
            (f"rtl/{folder}", " ".join([self.line, *(name for name in names if name != folder)]))
            for folder, names in folders.items()
        ]

    def run(self) -> None:
        _run("evidence", [self.line, *KINDS[self.line].stale()])


Measurement = Command | Evidence


@cache
def commands() -> list[Command]:
    """Those that the files of evidence/ list under `figures`."""
    files = sorted(ROOT.glob("evidence/*.toml"))
    lines = (line for file in files for line in tomllib.loads(file.read_text()).get("figures", ()))
    return list(map(command, lines))


def command(line: str) -> Command:
    kind, *words = line.split()
    if kind == "offload" and Compilation.of(words[0]):
        return CompiledOffload(line)
    if line.endswith("--only faults"):
        return Faults(line)
    kinds: dict[str, type[Command]] = {"sweep": Study, "boot": Boot, "hls": Profile}
    kinds["leakage"] = Leakage
    return kinds.get(kind, Command)(line)


def measurements() -> list[Measurement]:
    """The figures first, then what stands behind them."""
    order: tuple[str, ...]
    order = ("synth", "bench", "hls", "study", "cpu", "boot", "offload", "audit", "faults")
    order += ("leakage", "soak")
    listed = sorted(commands(), key=lambda each: order.index(each.name.partition("-")[0]))
    return [*listed, *map(Evidence, KINDS)]


def listed(kind: str, design: str | None = None) -> list[Command]:
    """The commands of a kind, such as `bench` or `soak`, in the order of their list."""
    found = (each for each in commands() if each.name.startswith(f"{kind}-"))
    return [each for each in found if design in (None, each.asked.design)]


def benched() -> dict[str, list[str]]:
    """The sets of each design that has stored area and cycles, with its default parameters."""
    sets: dict[str, list[str]] = {}
    for each in listed("bench"):
        asked = each.asked
        if (
            not asked.param
            and each.path.exists()
            and Command(f"synth {asked.design}").path.exists()
        ):
            sets.setdefault(asked.design, []).append(asked.set)
    return sets


def routed_mhz(design: str, *options: str) -> float | None:
    command = Command(shlex.join(["synth", design, *options, "--target", "ecp5"]))
    result = command.read() if command.path.exists() else {}
    return float(result["fmax_mhz"]) if result.get("routed") else None


def synth(design: str, *options: str) -> Any:
    return Command(shlex.join(["synth", design, *options])).read()


def bench(design: str, set_name: str, *options: str) -> Any:
    return Command(shlex.join(["bench", design, "--set", set_name, *options])).read()


def study(name: str) -> Any:
    return Study(f"sweep studies/{name}.toml").read()
