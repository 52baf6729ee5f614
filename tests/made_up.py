"""Made-up results and traces, whose right answers are known. Nothing here was measured."""

import itertools
import json
import math
import tomllib
from dataclasses import replace
from random import Random

from pqsilicon.hls import catalogue
from pqsilicon.study.compiled import Compilation
from pqsilicon.study.sweep import Point, SweepReport
from pqsilicon.study.sweep.plan import read_study

KEM, SIGNATURE = ["keygen", "encaps", "decaps"], ["keygen", "sign", "verify"]
SETS = {
    "ML-KEM-768": (3, 2272, KEM),
    "ML-KEM-512": (1, 1568, KEM),
    "ML-KEM-1024": (5, 3136, KEM),
    "ML-DSA-44": (2, 3732, SIGNATURE),
    "ML-DSA-65": (3, 5261, SIGNATURE),
    "ML-DSA-87": (5, 7219, SIGNATURE),
}


def point(design, size, cycles, target="xc7", set="ML-KEM-768", **fields):
    level, sent, operations = SETS[set]
    figures = {"area": {"lut": size, "ff": size, "dsp": size // 4000, "bram36": 0}}
    if target != "xc7":
        power = {op: {"energy_uj": size * cycles / 1e8} for op in operations}
        figures = {"area": {"area_um2": 20 * size}, "mhz": 500, "power": power}
    return Point(
        **{
            "id": f"{design} {size} {cycles} {target} {set}",
            "design": design,
            "parameters": {},
            "set": set,
            "scheme": set[:6],
            "level": level,
            "operations": operations,
            "bytes_sent": sent,
            "target": target,
            "departures": [],
            "sources": {},
            "cycles": dict.fromkeys(operations, cycles),
            **figures,
            **fields,
        }
    )


def many_points(count):
    random, points = Random(0), []
    while len(points) < count:
        size, number = random.randrange(5000, 60000), len(points)
        points += [
            point(
                f"made-up-{number % 5}",
                size,
                round(1e7 * SETS[name][0] / size * random.uniform(1, 2)),
                target,
                name,
                parameters={"N": number},
            )
            for name in SETS
            for target in ("xc7", "sky130hd", "nangate45")
        ]
    return points[:count]


def compiled_in(study):
    """Each design that a study file compiles, with its target and settings. Nothing is compiled."""
    text = tomllib.loads(study.read_text())
    for entry in (entry for entry in text["designs"] if "hls" in entry):
        given = {"variants": "baseline", "keccak": "source", "targets": "xc7"} | text | entry
        keys = ("hls", "ops", "variants", "keccak", "targets")
        lists = ([given[k]] if isinstance(given[k], str) else given[k] for k in keys)
        settings = [given.get(key) for key in ("limit", "runs", "power", "mhz", "sample")]
        for *what, target in itertools.product(*lists):
            yield Compilation(*what), target, settings


def study_points(study):
    """A point for each that the file plans. Its figures follow from its name, and are only
    plausible enough for a picture: no two have the same cycles."""
    for what, target, _ in compiled_in(study):
        scheme = catalogue.find(what.scheme)
        own = {"set": scheme.set or scheme.name, "scheme": scheme.name, "level": scheme.level}
        own |= {"operations": KEM if scheme.kind == "kem" else SIGNATURE, "id": what.name + target}
        cycles = 10 ** Random(scheme.name[:3]).uniform(4.7, 7.7) * scheme.level**0.7
        cycles /= {"baseline": 1, "unroll": 1.7, "pipeline": 2.8}[what.variant]
        size = 14_000 * {"baseline": 1, "unroll": 1.4, "pipeline": 1.2}[what.variant]
        if what.keccak == "small":
            cycles, size = 4 * cycles, size - 7000
        yield _measured(replace(point(what.name, 1, 1, target), **own), [what.op], size, cycles)
    for blank in (task.blank for task in read_study(study, compiled=False)[1]):
        ops = ["verify"] if blank.design.endswith("verify") else blank.operations
        random = Random(f"{blank.design} {blank.parameters}")
        size = random.uniform(5000, 20_000)
        yield _measured(blank, ops, size, 3e7 * blank.level / size * random.uniform(1, 3))


def _measured(blank, ops, size, cycles):
    random = Random(str(blank))
    size = round(size * random.uniform(0.9, 1.1))
    cycles = {op: round(cycles * random.uniform(0.8, 1.2)) for op in ops}
    figures = {"cycles": cycles, "known_answers": 1, "bytes_sent": 800 * blank.level}
    if blank.target == "xc7":
        area = {"lut": size, "ff": size // 2, "dsp": size // 1000, "logic_delay_ns": 5}
        return replace(blank, area=area | {"bram36": Random(blank.set).randrange(60)}, **figures)
    area = {"area_um2": 20 * size, "memory_area_um2": 5 * size, "gate_equivalents": 25 * size}
    area |= {"memory_bits": 9 * size, "fmax_mhz": 700}
    power = {
        op: {"energy_uj": size * cycles[op] / 1e8, "dynamic_mw": size / 200, "static_mw": 1}
        for op in ops
    }
    return replace(blank, area=area, mhz=500, power=power, **figures)


def write_results(folder, points, title="Made-up points"):
    report = SweepReport(title=title, planned=len(points), points=points)
    (folder / "results.json").write_text(json.dumps(report.to_json()))
    return folder


def trace(mhz, milliwatts, cycles, idle_mw=25, runs=20, bursts=1, samples=40, noise=0.002):
    """Rows of seconds, the true mA from a 1 V supply, and the trigger. The board's capacitors
    smooth the current over a run and a half, and the gaps between runs last two samples."""
    random, step = Random(mhz), cycles / mhz / 1e6 / samples
    burst = [(0, idle_mw)] * 8 * samples + (
        [(1, milliwatts)] * samples + [(0, milliwatts)] * 2
    ) * runs
    current, rows = idle_mw, []
    for index, (running, drawn) in enumerate(burst * bursts):
        current += (drawn - current) * (1 - math.exp(-1 / (1.5 * samples)))
        seen = current * (1 + random.gauss(0, noise))
        rows.append((index * step - 1e-4, seen, 3.3 * running + random.gauss(0, 0.05)))
    return rows


def write_table(path, header, rows):
    path.write_text("\n".join([header, *(",".join(f"{v:.9g}" for v in row) for row in rows), ""]))
    return path
