"""Verilator and Yosys, on small modules whose answers are known."""

import pytest

from pqsilicon import ToolError, load_design, synthesize
from pqsilicon.errors import AssertionFailed
from pqsilicon.tools import verilator
from pqsilicon.tools.rtl import Rtl
from support import TOY, extending

TESTBENCH = """
module bench #(parameter int VALUE = 0);
  initial begin
    #1 $display("value %0d", VALUE);
    if ($test$plusargs("fail")) $error("as asked");
    $finish;
  end
endmodule
"""

# Half a block RAM, then two LUT RAMs with no register between them, then one LUT.
MEASURED = """
module part (input logic clk, we, input logic [4:0] wa, ra, input logic [5:0] d,
             output logic [5:0] q);
  logic [5:0] words[32];
  always_ff @(posedge clk) if (we) words[wa] <= d;
  assign q = words[ra];
endmodule
module parity (input logic clk, rst, input logic [5:0] d, output logic odd);
  always_ff @(posedge clk or posedge rst) if (rst) odd <= 1'b0; else odd <= ^d;
endmodule
module measured #(parameter int WIDTH = 0) (
    input logic clk, rst, we, input logic [4:0] wa, input logic [5:0] d, output logic odd,
    input logic [9:0] address, output logic [15:0] word);
  logic [5:0] first, second;
  logic [15:0] block[1024];
  always_ff @(posedge clk) begin
    if (we) block[address] <= {d, address};
    else word <= block[address];
  end
  part u_first (.clk, .we, .wa, .ra(word[4:0]), .d, .q(first));
  part u_second (.clk, .we, .wa, .ra(first[4:0]), .d(first), .q(second));
  parity u_parity (.clk, .rst, .d(second), .odd);
endmodule
"""


def design_of(folder, top, text):
    """The file's name would be a second command to Yosys or to a shell, if it reached one."""
    (folder / "a b; $(x) 'é'.sv").write_text(text)
    return load_design(extending(folder, TOY, f'top = "{top}"\nsources = ["a b*.sv"]'))


def test_a_testbench_is_built_once_and_can_fail(tmp_path):
    (tmp_path / "bench.sv").write_text(TESTBENCH)
    rtl = Rtl.read("bench", [tmp_path / "bench.sv"], {"VALUE": 7})
    program = verilator.build(rtl)
    assert "value 7" in verilator.run(program)
    with pytest.raises(AssertionFailed, match="as asked"):
        verilator.run(program, "+fail")
    built = program.stat().st_mtime_ns
    assert verilator.build(rtl).stat().st_mtime_ns == built


def test_lint_finds_a_warning_in_the_users_file(tmp_path):
    (tmp_path / "unused.sv").write_text("module unused (input logic a);\nendmodule\n")
    with pytest.raises(ToolError, match=rf"UNUSEDSIGNAL: {tmp_path}/unused\.sv:1"):
        verilator.lint(Rtl.read("unused", [tmp_path / "unused.sv"]))


def test_a_syntax_error_names_the_users_file(tmp_path):
    design = design_of(tmp_path, "broken", "module broken;\n  wire;;(\nendmodule\n")
    for tool in (synthesize, lambda design: verilator.build(design.rtl)):
        with pytest.raises(ToolError, match=r"a b; \$\(x\) 'é'\.sv:2"):
            tool(design)


@pytest.mark.full
def test_a_latch_is_refused(tmp_path):
    latch = "module latch #(WIDTH = 0) (input e, d, output logic q);\nalways_latch if (e) q = d;\n"
    with pytest.raises(ToolError, match="a latch"):
        synthesize(design_of(tmp_path, "latch", latch + "endmodule\n"))


def test_area_counts_lut_ram_and_the_delay_runs_through_it(tmp_path):
    design = design_of(tmp_path, "measured", MEASURED)
    report = synthesize(design)
    assert (report.cells["RAM32M"], report.lut_as_memory, report.bram36) == (2, 8, 0.5)
    assert (report.lut, report.ff) == (9, 1)
    assert report.lut_by_module == {"u_first": 4, "u_second": 4, "u_parity": 1}
    path = report.critical_path
    assert path.start == "block"
    assert path.end == "u_parity.odd"
    assert [step.net for step in path.steps if "DPRA" in step.cell] == [
        "u_first.words",
        "u_second.words",
    ]
    assert report.logic_delay_ns == path.steps[-1].arrival_ns > 1
    assert synthesize(design).cached
