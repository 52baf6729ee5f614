"""The catalogue's `bike-l3` declares a set of its own, beside the built-in BIKE-L3."""

from dataclasses import replace

from pqsilicon.study.page import entries
from pqsilicon.study.sweep import Point


def test_a_study_counts_both_as_one_set():
    about = {"parameters": {}, "scheme": "BIKE", "level": 3, "operations": ["encaps"]}
    about |= {"bytes_sent": None, "target": "xc7", "departures": [], "sources": {}}
    ours = Point(id="", design="bike", set="BIKE-L3", **about)
    compiled = replace(ours, design="bike-l3-encaps-pipeline", set="bike-l3")
    assert [entry.set for entry in entries.ours([ours, compiled])] == ["BIKE-L3"] * 2
    assert any(entry.set == "BIKE-L3" for entry in entries.others())
