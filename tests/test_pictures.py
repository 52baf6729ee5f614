"""The figures are fit to read, on the stored results and on made-up ones for the full studies."""

import itertools
import re

import pytest

from evidence.records import DATA
from figures.tables import offload
from made_up import study_points
from pqsilicon.hls.catalogue import SCHEMES
from pqsilicon.io import plots
from pqsilicon.offload import plot
from pqsilicon.offload.report import OffloadReport
from pqsilicon.study.page import entries, figures
from pqsilicon.study.page.names import name_of
from pqsilicon.study.sweep import read_results
from support import ROOT


def plans_of(points):
    found = figures.plans(entries.ours(points), entries.others(), None)
    return {plan.name: plan for plan in found}


def stored(*names):
    return [p for name in names for p in read_results(DATA / f"study-{name}.json").points]


def drawn(plan):
    """Its texts, each with its colour, and its tooltips. No two of the texts overlap."""
    with plan.chart(plan.titles) as (figure, tips):
        figure.draw_without_rendering()
        texts = figure.axes[0].texts
        for a, b in itertools.combinations(texts, 2):
            boxes = (text.get_window_extent().padded(-0.5) for text in (a, b))
            assert not next(boxes).overlaps(next(boxes)), f"{a} covers {b}"
        colours = {text.get_text(): text.get_color() for text in texts}
        return colours, [tip for line in tips.values() for tip in line]


@pytest.fixture(scope="module")
def full():
    """With hand-written cores among the compiled ones."""
    files = sorted(ROOT.glob("studies/hls*.toml"))
    points = [point for file in files for point in study_points(file) if point.target == "xc7"]
    assert len(points) > 100
    return plans_of([*points, *stored("lanes")])


def test_a_crowded_front_names_each_of_our_cores_and_each_peer_once(full):
    labels, tips = drawn(full["pareto KEM level 3 xc7 encaps"])
    ours = {"mlkem-tiny", "mlkem-compact", "mlkem-fast", "mlkem-wide", "saber-compact"}
    assert ours | {"Saber r2", "NTRU-HRSS-701", "FrodoKEM-976", "Kyber768 r2"} < set(labels)
    assert len({labels[name] for name in ours}) == len(ours)
    for peer in ("Xing and Li", "Abdulgadir"):
        assert [peer in text for text in (*labels, *tips)].count(True) == 2


def test_the_ranking_has_every_compiled_kem_under_a_readable_name(full):
    labels, tips = drawn(full["lap KEM xc7"])
    assert sum("-encaps-" in tip for tip in tips) == 32
    names = {text.removesuffix(", level 1") for text in labels}  # a peer has level 2
    assert {"Kyber512 r3, RTL Keccak", "McEliece 348864", "Basu et al. (Kyber)"} < names
    assert not [text for text in labels if re.search("encaps|baseline|-r[23]", text)]


def test_the_small_and_the_fast_sets_differ_and_no_figure_holds_one_point():
    plans = plans_of(stored("signatures"))
    labels, _ = drawn(plans["energy throughput Signature verify"])
    assert labels["slhdsa-verify, s sets"] != labels["slhdsa-verify, f sets"]
    alone = [point for point in stored("signatures") if point.set == "Falcon-512"]
    assert list(plans_of(alone)) == [
        "energy throughput Signature verify",
        "energy bytes Signature verify",
    ]


def test_each_scheme_of_the_catalogue_has_a_name_of_its_own():
    (entry, *_) = entries.ours(stored("hls"))
    designs = (vars(entry) | {"design": f"{name}-sign-baseline"} for name in SCHEMES)
    names = [name_of(entries.Entry(**design)) for design in designs]
    assert len({name.at_level for name in names}) == len(SCHEMES)
    assert not {name.scheme for name in names} & set(SCHEMES)


def test_a_link_has_one_colour_and_one_curve_in_each_panel_of_offloading(tmp_path, monkeypatch):
    from matplotlib.colors import to_hex

    saved, report = [], OffloadReport.from_json(offload())
    monkeypatch.setattr(plots, "save", lambda figure, path: saved.append(figure))
    plot.draw(report, tmp_path / "plot.svg")
    colours = dict(zip(report.links, plots.COLOURS, strict=False))
    bars, curves = saved[0].axes[:3], saved[0].axes[3:]
    for part in (part for axes in bars for part in axes.containers):
        assert [to_hex(bar.get_edgecolor()) for bar in part] == list(colours.values())
    assert len(curves) == 6
    for *links, software in (axes.lines for axes in curves):
        assert {line.get_label(): line.get_color() for line in links} == colours
        assert software.get_color() == "black"
