"""The ECP5 target: mapping, routing and the log."""

import json
from math import gcd
from pathlib import Path

import pytest

from pqsilicon import load_design, synthesize
from pqsilicon.flows import ecp5, yosys
from pqsilicon.flows.ecp5 import clocks, nextpnr
from pqsilicon.flows.ecp5.mapping import synthesis
from pqsilicon.flows.ecp5.spread import free_tiles, spread
from pqsilicon.tools.rtl import Rtl
from support import VAULT, cli_json


def test_ecp5_says_whether_it_routed():
    report = cli_json("synth", VAULT, "--target", "ecp5")
    assert (report["stage"], report["routed"], report["ff"] >= 20) == ("routed", True, True)
    assert 50 < report["fmax_mhz"] == clocks.routed_here(load_design(VAULT).rtl) < 1000
    path, *others = [report["critical_path"], *report["next_paths"]]
    assert 1000 / path["delay_ns"] == pytest.approx(report["fmax_mhz"], abs=0.01)
    assert path["logic_ns"] + path["wire_ns"] == pytest.approx(path["steps"][-1]["arrival_ns"])
    assert others and all(other["delay_ns"] <= path["delay_ns"] for other in others)
    assert any(other["end"].startswith("state_q") for other in (path, *others))
    hurried = synthesize(load_design(VAULT, {"STYLE": 2}), "ecp5", time_limit=0.001)
    assert (hurried.routed, hurried.fmax_mhz, hurried.stage) == (False, None, "synthesised")
    assert hurried.lut > 0 and hurried.critical_path is None


def test_only_the_frequency_after_routing_counts_as_routed():
    placed = (
        "Info: Max frequency for clock 'clk': 89.10 MHz (FAIL at 200.00 MHz)\nInfo: Routing..\n"
    )
    assert ecp5.read_log(placed) == {"stage": "placed", "routed": False, "fmax_mhz": 89.1}
    assert ecp5.read_log(placed + "Info: Routing complete.\n")["stage"] == "placed"
    routed = f"{placed}Info: Routing complete.\n{placed.replace('89.10', '71.50')}"
    assert ecp5.read_log(routed) == {"stage": "routed", "routed": True, "fmax_mhz": 71.5}
    assert nextpnr.news(placed) == "routing; the placer estimates 89.10 MHz"
    assert nextpnr.news("Info: iter=7 steplen=0.37 a=10.07\n") == "placing, pass 7"
    passes = "iter=1 wires=9 overused=5 overuse=6\niter=2 wires=9 overused=3 overuse=3\n"
    assert nextpnr.news(placed + passes) == "routing, pass 2, 3 wires still overused"


@pytest.mark.parametrize(
    ("part", "luts", "spacings"),
    [
        ("LFE5U-85F", 24_999, [None, 3, 2]),
        ("LFE5U-85F", 25_000, [4, 3, 2]),
        ("LFE5U-85F", 44_000, [4]),
        ("LFE5U-85F", 50_000, [None]),
        ("LFE5UM-45F", 25_000, [None]),
    ],
)
def test_rows_are_kept_free_where_a_design_leaves_room(part, luts, spacings):
    modules = {
        "core": {"attributes": {}, "cells": {}},
        "frame": {"attributes": {"top": 1}, "cells": {}},
    }
    for free, spacing in zip(free_tiles(luts, part), spacings, strict=True):
        found = json.loads(spread(json.dumps({"modules": modules}).encode(), free))["modules"]
        places = {cell["attributes"]["BEL"] for cell in found["frame"]["cells"].values()}
        rows = {int(place.split("/")[1].removeprefix("Y")) for place in places}
        assert (len(places), found["core"]) == (8 * 123 * len(rows), modules["core"])
        assert (gcd(*rows) or None) == spacing


def test_a_congested_try_gives_way_to_one_with_more_free_rows(monkeypatch, tmp_path):
    """The router is a script here, which gets through only with every second row free."""
    monkeypatch.setenv("PQSILICON_CACHE", str(tmp_path))
    monkeypatch.setattr(nextpnr, "_SECONDS_BETWEEN_NEWS", 0.05)
    router = """import time
left = 9 if open("netlist.json").read().count("$spacer") > 35_000 else 900
for n in range(8): print(f"Info: iter={n + 1} wires=1 overused={left if n else 9000} ", flush=True)
time.sleep(600) if left > 9 else print("Routing complete.")"""
    monkeypatch.setattr(nextpnr, "_MAIN", router)
    netlist = json.dumps({"modules": {"frame": {"attributes": {"top": 1}, "cells": {}}}}).encode()
    for cached in (False, True):
        folder, found = nextpnr.lay_out("core", netlist, 9000, "LFE5U-85F", [], 60)
        assert (found, "complete" in (folder / nextpnr.LOG).read_text()) == (cached, True)
    with pytest.raises(nextpnr.OutOfTime):
        nextpnr.lay_out("core", netlist, 44_000, "LFE5U-85F", [], 0.3)


@pytest.mark.parametrize(("width", "depth", "blocks"), [(36, 64, 1), (36, 32, 0), (8, 64, 0)])
def test_only_a_deep_and_wide_lut_ram_becomes_block_ram(tmp_path, width, depth, blocks):
    sources = Path(__file__).parents[1].glob("rtl/prim/*.sv")
    rtl = Rtl.read(
        "pqs_wiped_ram", sources, parameters={"WIDTH": width, "DEPTH": depth, "BLOCK": 0}
    )
    yosys.run(tmp_path, yosys.read(rtl, tmp_path), *synthesis(rtl.top))
    netlist = json.loads((tmp_path / "netlist.json").read_bytes())
    cells = yosys.cell_counts(netlist["modules"][rtl.top])
    assert (cells["DP16KD"], cells["TRELLIS_DPR16X4"] == 0) == (blocks, bool(blocks))
