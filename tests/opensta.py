"""OpenSTA on our netlist and our activity: the independent check of timing and power."""

import re
import shutil
import subprocess

import pytest

needs_opensta = pytest.mark.skipif(not shutil.which("sta"), reason="OpenSTA is not installed")

READ = "read_liberty cells.lib\nread_verilog top.v\nlink_design top\n"
ONE_FLOP = """library (one) {
  time_unit : "1ns"; capacitive_load_unit (1, ff); leakage_power_unit : "1nW"; voltage_unit : "1V";
  operating_conditions (typical) { voltage : 1; } default_operating_conditions : typical;
  cell (FLOP) { ff (IQ, IQN) { clocked_on : "CK"; next_state : "D"; }
    pin (D) { direction : input; }
    pin (CK) { direction : input; clock : true; internal_power () {
      rise_power (scalar) { values ("7"); } fall_power (scalar) { values ("5"); } } } }
}
"""
# A buffer with no delay and no power of its own, so that OpenSTA counts the clock net's charge.
CLOCK_DRIVER = """cell (clock_driver) {
  pin (A) { direction : input; capacitance : 0; }
  pin (Y) { direction : output; function : "A"; timing () { related_pin : "A";
    timing_sense : positive_unate; cell_rise (scalar) { values ("0"); }
    cell_fall (scalar) { values ("0"); } rise_transition (scalar) { values ("0"); }
    fall_transition (scalar) { values ("0"); } } } }
"""


def macro_cell(name, inputs, outputs, setup_ns=0, access_ns=0, capacitance=0):
    """A clocked block with timing and pin loads, and no power of its own."""

    def tables(*names, value):
        return " ".join(f'{name} (scalar) {{ values ("{value}"); }}' for name in names)

    setup = tables("rise_constraint", "fall_constraint", value=setup_ns)
    delay = tables("cell_rise", "cell_fall", value=access_ns)
    slew = tables("rise_transition", "fall_transition", value=0)
    pins = ["pin (CK) { direction : input; clock : true; capacitance : 0; }"]
    pins += [
        f"pin (I{at}) {{ direction : input; capacitance : {capacitance}; "
        f'timing () {{ related_pin : "CK"; timing_type : setup_rising; {setup} }} }}'
        for at in range(inputs)
    ]
    pins += [
        f'pin (O{at}) {{ direction : output; timing () {{ related_pin : "CK"; '
        f"timing_type : rising_edge; {delay} {slew} }} }}"
        for at in range(outputs)
    ]
    return "\n".join([f"cell ({name}) {{", *pins, "}\n"])


def instances(gates, inputs):
    """The inputs come from a block, because OpenSTA would replace our activity with its own guess
    in all the logic that it reaches from a port."""
    for batch in gates.batches:
        for at in range(len(batch)):
            yield batch.type.name, {pin: int(nets[at]) for pin, nets in batch.pins.items()}
    blocks = [(f"ram{at}", ram.inputs, ram.pins["RD_DATA"]) for at, ram in enumerate(gates.rams)]
    for name, *sides in [*blocks, ("source", [], inputs)]:
        sided = zip("IO", sides, strict=True)
        pins = {f"{side}{at}": net for side, nets in sided for at, net in enumerate(nets)}
        yield name, {"CK": gates.clock, **pins}


def analyse(folder, gates, process, period_ns, toggles_a_cycle, duty):
    """The critical path in ns, and the internal, switching and leakage power in mW."""
    (library,) = process.files()
    # We leave wires out, so OpenSTA must not add its wire-load model.
    text = re.sub(r"default_wire_load\w*\s*:.*", "", library.text).rstrip()
    while not text.endswith("}"):
        text = text.rpartition("\n")[0].rstrip()
    corner = re.search(r'default_operating_conditions *: *"?(\w+)', text)[1]
    unit = 1000 if re.search(r'capacitive_load_unit.*pf"?\)', text) else 1
    outputs = {net for port in gates.outputs for net in gates.ports[port] if net > 1}
    inputs = {net for nets in gates.ports.values() for net in nets if net > 1} - outputs
    inputs.remove(gates.clock)
    blocks = [CLOCK_DRIVER, macro_cell("source", 0, len(inputs))]
    for at, ram in enumerate(gates.rams):
        timing = ram.macro.setup_ns, ram.macro.access_ns, ram.macro.pin_ff / unit
        blocks.append(macro_cell(f"ram{at}", len(ram.inputs), ram.array.width, *timing))
    (folder / "cells.lib").write_text(f"{text[:-1]}{''.join(blocks)}}}\n")

    ports = ", ".join(f"n{net}" for net in sorted(outputs))
    verilog = [f"module top (clk, {ports});", "input clk;", f"output {ports};"]
    verilog.append(f"clock_driver root (.A(clk), .Y(n{gates.clock}));")
    activity = []
    for index, (cell, pins) in enumerate(instances(gates, inputs)):
        wires = (f".{pin}(n{net})" for pin, net in pins.items() if net > 1)
        verilog.append(f"{cell} c{index} ({', '.join(wires)});")
        activity += [
            f"annotate c{index}/{pin} {toggles_a_cycle[net]:.6g} {duty[net]:.6g}"
            for pin, net in pins.items()
            if net != gates.clock
        ]
    (folder / "top.v").write_text("\n".join([*verilog, "endmodule\n"]))
    (folder / "activity.tcl").write_text("\n".join(activity))
    (folder / "run.tcl").write_text(f"""{READ}
set_operating_conditions {corner}
create_clock -name clk -period {period_ns} clk
set_output_delay -clock clk 0 [all_outputs]
proc annotate {{pin activity duty}} {{
  sta::set_power_pin_activity [sta::find_pin $pin] $activity $duty
}}
source activity.tcl
report_worst_slack -digits 5
report_power -digits 6
""")
    log = run(folder)
    return period_ns - float(re.search(r"worst slack (\S+)", log)[1]), *milliwatts(log)


def edges_charged_for_a_toggle(folder):
    """A toggle is one edge, but OpenSTA 2.0.17 charges it both the rising and the falling energy;
    later releases take their mean. Ask this one, with a clock into a pin of 7 and 5 fJ."""
    (folder / "cells.lib").write_text(ONE_FLOP)
    (folder / "top.v").write_text("module top (clk);\ninput clk;\nFLOP f (.CK(clk));\nendmodule\n")
    (folder / "run.tcl").write_text(f"{READ}create_clock -period 1 clk\nreport_power -digits 6\n")
    factor = milliwatts(run(folder))[0] / 0.012
    assert factor in (pytest.approx(1), pytest.approx(2))
    return round(factor)


def run(folder):
    command = ["sta", "-no_splash", "-exit", "run.tcl"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def milliwatts(log):
    watts = re.search(r"^Total +(\S+) +(\S+) +(\S+)", log, re.MULTILINE).groups()
    return [1000 * float(value) for value in watts]
