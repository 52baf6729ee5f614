"""`export --bus axi`."""

import shutil
import subprocess

import pytest

from pqsilicon.tools import install, process
from support import TOY, cli, cli_json, faulty_toy


def test_the_export_stands_alone(tmp_path):
    out = tmp_path / "my system"
    shape = "--elements", 2, "--addr-width", 64, "--data-width", 512, "--param", "WIDTH=32"
    report = cli_json("export", TOY, "--bus", "axi", "--out", out, *shape)
    assert report["top"] == "toy_cluster" and "any board" in report["not_run"]
    assert {"toy_cluster.dtsi", "driver/pqs_catalog.c", "driver/rust/build.rs"} < {*report["files"]}
    other = ["-GDATA_WIDTH=32", "-GADDR_WIDTH=20", "-Wno-fatal"]
    assert "pqs_soc" not in process.run(
        install.verilator(), ["--lint-only", "-Wall", "-f", "toy_cluster.f", *other], out
    )
    # Without -sv, this front end takes Verilog-2005 alone.
    process.run(install.yosys(), ["-p", "read_verilog rtl/toy_cluster.v"], out)

    if tclsh := shutil.which("tclsh"):
        stubs = "proc unknown args {puts $args; return x}; source package.tcl"
        calls = subprocess.run([tclsh], input=stubs, cwd=out, text=True, capture_output=True)
        assert not calls.stderr and "ipx::save_core" in calls.stdout
        assert calls.stdout.count("add_files") == len([*out.glob("rtl/*"), *out.glob("include/*")])


def test_a_fixed_export_sets_the_parameters(tmp_path):
    arguments = "--bus", "axi", "--out", tmp_path, "--set", "kyber768", "--fixed", "decaps"
    assert cli("export", "mlkem-compact", *arguments).returncode == 0
    top = (tmp_path / "rtl" / "mlkem_compact_element.v").read_text()
    assert "parameter FIXED_OP = 3," in top and "parameter FIXED_SET = 6\n" in top


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--elements 2", "need --bus axi"),
        ("--bus axi --data-width 48", "the data width is one of"),
        ("--bus axi --fixed invert", "cannot be fixed"),
    ],
)
def test_bad_options(arguments, cause, tmp_path):
    done = cli("export", TOY, "--out", tmp_path / "out", *arguments.split())
    assert done.returncode == 2 and cause in done.stderr and not (tmp_path / "out").exists()


def test_a_wrong_core_is_not_exported(tmp_path):
    done = cli("export", faulty_toy(tmp_path, "Refuse"), "--bus", "axi", "--out", tmp_path / "out")
    assert done.returncode == 1 and not (tmp_path / "out").exists()
