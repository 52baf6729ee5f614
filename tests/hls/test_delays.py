"""The delay model against Yosys: each kind of operation alone, between registers."""

from dataclasses import replace

import pytest

from pqsilicon import load_design, synthesize
from pqsilicon.hls.back import delays
from pqsilicon.hls.ir import Op
from pqsilicon.tools.rtl import Rtl

CASES = [
    ("add", 16, "a + b"),
    ("sub", 64, "a - b"),
    ("ult", 32, "32'(a < b)"),
    ("eq", 64, "64'(a == b)"),
    ("select", 32, "b[0] ? a : b"),
    ("shl", 6, "a << b[5:0]"),
]


@pytest.mark.full
@pytest.mark.parametrize(("kind", "width", "expression"), CASES)
def test_the_model_is_a_close_upper_bound(tmp_path, kind, width, expression):
    top = (1 << width if kind == "shl" else width) - 1
    (tmp_path / "one.sv").write_text(
        f"module one (input clk_i, input [{top}:0] a_i, b_i, output logic [{top}:0] y);\n"
        f"  logic [{top}:0] a, b;\n"
        f"  always_ff @(posedge clk_i) {{a, b, y}} <= {{a_i, b_i, {expression}}};\nendmodule\n"
    )
    design = replace(load_design("keccak"), rtl=Rtl.read("one", [tmp_path / "one.sv"], {}))
    measured = synthesize(design, "xc7").logic_delay_ns
    modelled = delays.REGISTER + delays.of_logic(Op(kind, width, [Op("param", width)] * 2))
    print(f"{kind} {width}: measured {measured}, modelled {modelled:.2f}")
    assert modelled - 1.0 < measured < modelled + delays.TO_REGISTER
