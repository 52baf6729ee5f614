"""A parameter guard, which is a `$error` or `$fatal` at elaboration, stops every tool."""

import re
import shlex
import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml

from pqsilicon import InputError, export_design, load_design, synthesize
from pqsilicon.tools import install, verilator
from pqsilicon.tools.rtl import Rtl, Source
from support import ROOT, TOY, cli, edited

# For each guard of each module, values that it refuses.
REFUSED = {
    ("pqs_bike_kernel", "g_bad_lanes"): ".LANES(128)",
    ("pqs_board_repeat", "g_bad_parameters"): ".RUNS(0)",
    ("pqs_keccak_sponge", "g_bad_rounds"): ".ROUNDS(3)",
    ("pqs_key_store", "g_bad_slots"): ".SLOTS(16)",
    ("pqs_mask_equal", "g_bad_width"): ".WIDTH(3)",
    ("pqs_mldsa_kernel", "g_bad_attempts"): ".MAX_ATTEMPTS(9001)",
    ("pqs_mldsa_kernel", "g_bad_butterflies"): ".BUTTERFLIES(32)",
    ("pqs_mldsa_kernel", "g_bad_schedule"): ".LOW_MEMORY(1), .EARLY_EXIT(1)",
    ("pqs_mlkem_kernel", "g_bad_lanes"): ".LANES(32)",
    ("pqs_platform", "g_bad_folding"): ".FOLDED(1), .BUFFERS(1)",
    ("pqs_port", "g_bad_depth"): ".DEPTH(3)",
    ("pqs_port_serial", "g_bad_rate"): ".CLOCK_HZ(3), .BAUD(1)",
    ("pqs_saber_kernel", "g_bad_parameters"): ".MULTIPLIERS(5)",
    ("pqs_sha2_core", "g_bad_hashes"): ".SHA256(0), .SHA512(0)",
    ("pqs_slhdsa_kernel", "g_bad_sign"): ".SIGN(2)",
    ("pqs_slhdsa_hash", "g_bad_rounds"): ".ROUNDS(3)",
    ("pqs_soc", "g_bad_elements"): ".ELEMENTS(2), .ID_WIDTH(2)",
    ("pqs_soc", "g_bad_id"): ".ELEMENTS(2), .RING(1), .ID_WIDTH(1)",
    ("pqs_soc", "g_bad_program"): ".RING(1), .PROGRAM('1)",
    ("pqs_soc", "g_no_program"): ".PROGRAM('1)",
    ("pqs_soc_engine", "g_bad_address"): ".ADDR_WIDTH(65)",
    ("pqs_soc_engine", "g_bad_data"): ".DATA_WIDTH(1024)",
}
GUARDED_TOY = '  if (WIDTH == 32) begin : g_bad_width $error("too narrow"); end\nendmodule'


def test_every_guard_stops_elaboration_with_its_message():
    files, messages = sorted((ROOT / "rtl").rglob("*.sv")), {}
    for text in map(Path.read_text, files):
        for name, body in re.findall(r"^module (\w+)(.*?)^endmodule", text, re.DOTALL | re.M):
            guards = re.findall(r'begin : (g_\w+)\s+\$(?:error|fatal)\([^"]*"(.*)"', body)
            messages |= {(name, label): message for label, message in guards}
    assert sorted(messages) == sorted(REFUSED)
    tree = Rtl.read("user", files, includes=(ROOT / "rtl").rglob("*.svh"))
    for (module, label), values in REFUSED.items():
        user = Source(
            Path("user.sv"), f"module user; {module} #({values}) u (); endmodule".encode()
        )
        with pytest.raises(InputError, match=re.escape(messages[module, label])):
            verilator.elaborate(Rtl("user", (*tree.sources, user), {}, tree.includes).used())


def test_a_refused_parameter_is_bad_input_to_the_simulator():
    done = cli("kat", "--design", "mldsa-fast", "--param", "MAX_ATTEMPTS=9500", "--limit", 1)
    assert done.returncode == 2
    assert re.search(r"\.sv:\d+: .*MAX_ATTEMPTS must be 1 to 9000", done.stderr)


def test_a_refused_parameter_is_bad_input_to_synthesis():
    narrow = edited(TOY, "toy.sv", "endmodule", GUARDED_TOY.replace("32", "64"))
    with pytest.raises(InputError, match=r"toy\.sv:\d+: .*too narrow"):
        synthesize(narrow)


def test_every_exported_script_refuses(tmp_path):
    export_design(load_design(TOY), tmp_path, activity=False)
    core, top = tmp_path / "rtl/toy.sv", tmp_path / "rtl/toy_top.sv"
    core.write_text(core.read_text().replace("endmodule", GUARDED_TOY))
    top.write_text(top.read_text().replace(".WIDTH(64)", ".WIDTH(32)"))
    readme = re.search("^verilator (.*)", (tmp_path / "README.md").read_text(), re.M)[1]
    fusesoc = yaml.safe_load((tmp_path / "toy.core").read_text())["targets"]["sim"]
    xeda = tomllib.loads((tmp_path / "toy.xeda.toml").read_text())["flows"]["verilator"]
    files, tool = ["--cc", "-f", "toy.f", "tb/toy_tb.sv"], install.verilator()
    for arguments in (
        shlex.split(readme),
        [*files, *fusesoc["flow_options"]["verilator_options"]],
        [*files, *xeda["compile_args"]],
    ):
        done = subprocess.run(
            [tool.path, *arguments],
            cwd=tmp_path,
            env=tool.environment(),
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode
        assert re.search("%Error.*too narrow", done.stderr)
