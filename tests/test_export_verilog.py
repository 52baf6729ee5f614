"""`export --language verilog`, in the tools that cannot read our SystemVerilog."""

import json
import re
from dataclasses import replace

import pytest

from pqsilicon import export_design, list_designs, load_design, synthesize
from pqsilicon.errors import AssertionFailed
from pqsilicon.export import sources, verilog
from pqsilicon.flows import xc7, yosys
from pqsilicon.host.buses import BUSES
from pqsilicon.tools import install, process
from pqsilicon.tools.rtl import Rtl, Source
from support import CORES, NTT, ROOT, TOY, cli_json, icarus

LOOKUP = CORES / "lookup.toml"
KEM = "mlkem-compact"
TWO_RAMS = """
module two (input clk, we, re, input [4:0] wa, ra, input [5:0] d, output [5:0] a, b);
  pqs_ram #(.WIDTH(6), .DEPTH(32), .BLOCK(1)) u_block (clk, we, wa, d, re, ra, a);
  pqs_ram #(.WIDTH(6), .DEPTH(32), .BLOCK(0)) u_luts (clk, we, wa, d, re, ra, b);
endmodule
"""
BEYOND_SLANG = {
    "cell.v": "module acme #(parameter N = 1) (input [N-1:0] a, output [N-1:0] b);"
    " assign b = ~a; endmodule",
    "core.v": "module core (input clk, input [3:0] x, output reg [3:0] y); wire [3:0] t;"
    " acme #(.N(4)) u (.a(x), .b(t)); always @(posedge clk) if (&x) y = 0; else y <= t; endmodule",
    "top.sv": "module top (input logic clk, input logic [3:0] x, output logic [3:0] y);"
    " core u (.*); endmodule",
}


def exported(design, out, set_name=None):
    export_design(design, out, set_name, activity=False, language="verilog")
    return out


def edit(file, old, new):
    text, count = re.subn(old, new, file.read_text(), count=1)
    assert count
    file.write_text(text)


def area(out, files, top):
    """By Yosys's classic reader, which takes Verilog-2005 alone."""
    yosys.run(out, f"read_verilog {' '.join(files)}", f"{xc7.FLOW} -top {top}", "write_json n.json")
    return xc7._totals(json.loads((out / "n.json").read_text())["modules"][top])


def test_icarus_passes_the_testbench_and_finds_an_unknown_output(tmp_path):
    arguments = "--out", tmp_path, "--language", "Verilog", "--no-activity"
    report = cli_json("export", "keccak", *arguments)
    assert (report["top"], report["language"]) == ("keccak_top", "verilog")
    assert (tmp_path / "keccak.f").read_text() == "rtl/keccak_top.v\n"
    assert "PASS: 1 jobs" in icarus(tmp_path)
    edit(tmp_path / "rtl/keccak_top.v", "endmodule", "initial force m_axis_tlast = 1'bx; endmodule")
    assert "FAIL: m_axis_tlast is x" in icarus(tmp_path, status=1)


def test_a_whole_core_passes_and_its_ram_can_be_replaced(tmp_path):
    exported(KEM, tmp_path, "ML-KEM-512")
    assert (tmp_path / "mlkem_compact.f").read_text() == "rtl/pqs_ram.v\nrtl/mlkem_compact_top.v\n"
    flat = (tmp_path / "rtl/mlkem_compact_top.v").read_text()
    rams = (tmp_path / "rams.csv").read_text().splitlines()[1:]
    assert flat.count("\n  pqs_ram #(") == len(rams) > 1
    assert not re.search(r"\binitial\b|\] \S+ +\[", flat)  # no power-up value, and no other array
    assert "PASS: 3 jobs" in icarus(tmp_path)
    edit(tmp_path / "rtl/pqs_ram.v", r"<= wdata_i", "<= wdata_i >> 1")
    assert "FAIL" in icarus(tmp_path, status=1)


def test_the_ram_keeps_its_hint(tmp_path):
    (tmp_path / "ram.v").write_text(verilog.render("pqs_ram.v"))
    (tmp_path / "two.v").write_text(TWO_RAMS)
    # Left to itself, Yosys would make both of LUTs.
    assert area(tmp_path, ["ram.v", "two.v"], "two") == {"lut": 4, "ff": 6, "dsp": 0, "bram36": 0.5}


def test_a_table_is_taken_in_and_a_vendor_block_is_left_out(tmp_path):
    assert "PASS" in icarus(exported(LOOKUP, tmp_path / "table"))
    assert not (tmp_path / "table" / "include").exists()
    assert "PASS" in icarus(exported(NTT, tmp_path / "vendor"))
    flat = (tmp_path / "vendor/rtl/ntt_top.v").read_text()
    assert "  acme_sdp_ram #(" in flat and "contents" not in flat


def test_a_vendor_block_is_left_out_by_the_classic_reader_too(tmp_path):
    for name, text in BEYOND_SLANG.items():
        (tmp_path / name).write_text(text)
    rtl = Rtl.read("top", [tmp_path / name for name in BEYOND_SLANG])
    (flat,) = verilog.translate(rtl, [tmp_path / "cell.v"])
    assert b"  acme #(" in flat.content and b"~" not in flat.content


@pytest.mark.parametrize(
    "bus",
    [
        pytest.param(bus, marks=[] if bus in ("axi", "wishbone") else pytest.mark.full)
        for bus in BUSES[1:]
    ],
)
def test_each_bus_passes_and_fails_on_one_wrong_bit(tmp_path, bus):
    options = "--bus", bus, "--language", "verilog", "--mhz", 4, "--no-activity"
    cli_json("export", TOY, "--out", tmp_path, *options)
    assert "PASS: 2 jobs" in icarus(tmp_path)
    jobs = (tmp_path / "tb/jobs.hex").read_text()
    for kind in "45" if bus == "axi" else "34":
        flip = rf"(?m)^({kind}_\w+)(\w)$", lambda line: f"{line[1]}{int(line[2], 16) ^ 1:x}"
        (tmp_path / "tb/jobs.hex").write_text(re.sub(*flip, jobs, count=1))
        assert "differs from line" in icarus(tmp_path, status=1)


@pytest.mark.full
def test_a_wrong_translation_is_not_exported(tmp_path, monkeypatch):
    def wrong(rtl, models):
        changed = (Source(s.path, s.content.replace(b"~s_axis", b"s_axis")) for s in rtl.sources)
        return verilog.translate(replace(rtl, sources=tuple(changed)), models)

    monkeypatch.setattr(sources, "translate", wrong)
    with pytest.raises(AssertionFailed, match="the output differs"):
        export_design(TOY, tmp_path / "out", language="verilog")
    assert not (tmp_path / "out").exists()


def test_xedas_sources_can_be_read_one_at_a_time(tmp_path):
    """As its OpenROAD flow has Yosys read them, which fails on a file that uses a package."""
    from xeda import Design

    export_design("keccak", tmp_path, activity=False)
    project = Design.from_file(tmp_path / "keccak.xeda.toml")
    files = [source.file.relative_to(tmp_path) for source in project.rtl.sources]
    reads = [f"read_verilog -defer -noautowire -sv {file}" for file in files]
    yosys.run(tmp_path, *reads, f"hierarchy -check -top {project.rtl.top}", "proc", "check -assert")


def test_rams_keep_their_widths_beside_a_module_that_stays_one(tmp_path):
    (tmp_path / "top.sv").write_text("""
        (* dont_touch *) module kept (input logic a, output logic z); assign z = !a; endmodule
        module top (input logic c, e, input logic [10:0] a, output logic [79:0] z);
          logic w;
          kept u_kept (e, w);
          pqs_ram #(8, 16) u_small (c, w, a[3:0], a[7:0], e, a[3:0], z[7:0]);
          pqs_ram #(72, 2048) u_large (c, w, a, 72'({7{a}}), e, a, z[79:8]);
        endmodule""")
    files = verilog.translate(Rtl.read("top", [ROOT / "rtl/prim/pqs_ram.sv", tmp_path / "top.sv"]))
    for file in files:
        (tmp_path / file.path).write_bytes(file.content)
    assert process.run(install.icarus(), ["-g2005", "-tnull", "pqs_ram.v", "top.v"], tmp_path) == ""


@pytest.mark.full
@pytest.mark.parametrize("design", [design.name for design in list_designs()])
def test_icarus_and_the_classic_reader_take_every_design(tmp_path, design):
    files = verilog.translate(load_design(design).rtl)
    for file in files:
        (tmp_path / file.path).write_bytes(file.content)
    names = [file.path.name for file in files]
    assert process.run(install.icarus(), ["-g2005", "-tnull", *names], tmp_path) == ""
    yosys.run(tmp_path, f"read_verilog -noautowire {' '.join(names)}", "hierarchy -check")


@pytest.mark.full
@pytest.mark.parametrize(
    ("design", "set_name"),
    [
        ("mlkem-fast", "ML-KEM-768"),
        ("mldsa-compact", "ML-DSA-44"),
        ("saber-compact", "LightSaber"),
        ("falcon-verify", "Falcon-512"),
        ("slhdsa-verify", "SLH-DSA-SHAKE-128s"),
    ],
)
def test_each_scheme_passes_under_icarus(tmp_path, design, set_name):
    assert "PASS" in icarus(exported(design, tmp_path, set_name))


@pytest.mark.full
@pytest.mark.parametrize(
    ("design", "options"),
    [
        (KEM, "--bus axi"),
        (TOY, "--bus axi --elements 2 --addr-width 64 --data-width 512"),
        (KEM, "--bus ahb"),
        (NTT, "--bus apb"),
        ("keccak", "--bus serial --mhz 4"),
    ],
)
def test_a_system_passes_under_both_simulators(tmp_path, design, options):
    report = cli_json(
        "export", design, "--out", tmp_path, "--language", "verilog", *options.split()
    )
    assert "the testbench on the Verilog" in report["ran"][1]
    assert "PASS" in icarus(tmp_path)


@pytest.mark.full
@pytest.mark.parametrize("design", ["keccak", KEM])
def test_the_area_is_about_the_same(tmp_path, design):
    report, own = export_design(design, tmp_path, activity=False), synthesize(design)
    flat = area(tmp_path, [f for f in report.files if f.startswith("verilog/")], report.top)
    assert (flat["dsp"], flat["bram36"]) == (own.dsp, own.bram36)
    assert (flat["lut"], flat["ff"]) == pytest.approx((own.lut, own.ff), rel=0.05)
