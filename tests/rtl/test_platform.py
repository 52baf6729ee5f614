"""What the platform promises its kernels, and the order of the folders of rtl/."""

import hashlib
from pathlib import Path

from pqsilicon.tools import verilator
from pqsilicon.tools.rtl import Source
from rtl.benches import bench
from support import ROOT

FILES = sorted(ROOT.glob("rtl/*/*.sv"))
KERNEL = "any other folder"
LAYERS = ["prim", "hash", "platform", KERNEL, "top", "bus", "hls"]


def misplaced(sources):
    """Each use of a module or package from a lower layer, or from another kernel."""
    homes = {unit: source.path.parent.name for source in sources for unit in source.units}

    def rank(folder):
        return LAYERS.index(folder if folder in LAYERS else KERNEL)

    return [
        (source.path.name, unit.decode())
        for source in sources
        for unit in source.words & homes.keys()
        if homes[unit] != (own := source.path.parent.name) and rank(homes[unit]) >= rank(own)
    ]


def test_a_folder_uses_only_those_above_it():
    sources = [Source.read(file) for file in FILES]
    assert all(source.units for source in sources)
    assert misplaced(sources) == []
    for folder, used in (("prim", "pqs_sequencer"), ("new_scheme", "pqs_mlkem_pkg")):
        stray = Source(Path(folder, "stray.sv"), f"module made_up; {used} u (); endmodule".encode())
        assert misplaced([*sources, stray]) == [("stray.sv", used)]


def test_the_hash_starts_afresh_after_an_abort_in_any_cycle():
    program = bench("tb_hash")
    rows = [row.split() for row in verilator.run(program).splitlines() if row.startswith("sponge")]
    text = b"".join(bytes([n]) * 8 for n in range(1, 20))
    wanted = hashlib.shake_256(text[:147]).digest(8 * 20) + hashlib.shake_128(text[:19]).digest(184)
    for sponge in "0123":
        mine = [row[2:] for row in rows if row[1] == sponge]
        assert [int(cycle) for cycle, _ in mine] == list(range(len(mine)))
        assert len(mine) > 50
        assert {bytes.fromhex(output)[::-1] for _, output in mine} == {wanted}
