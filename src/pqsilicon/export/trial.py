"""Trying a system through its driver before it is exported, and the testbench of those jobs."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..errors import CoreFault
from ..host import top
from ..host.device import Device, DeviceBench, Result
from ..host.system import System
from ..model import Job, ParameterSet
from ..model.roles import Role, roles
from ..run.cases import Runner
from ..run.workload import main_cases
from ..sim import Stimulus
from . import WIPE_CYCLES
from .bundle import Bundle
from .script import ElementScript, Line, port_script

_TRIAL_ADDR_WIDTH = 24  # the least that leaves the driver room
_PORT = re.compile(r"(?P<direction>input|output) +wire (?P<range>(\[.*\] )?)(?P<name>\w+)")


def add_testbench(
    bundle: Bundle, system: System, name: str, chosen: ParameterSet, mhz: float
) -> str:
    """Check the first design's main operations through the driver, and add a testbench that
    replays them on the top module `name`."""
    design, jobs = system.designs[0], _trial(system, chosen)
    header = top.verilog(replace(system, tied=True))
    own: Mapping[str, object]
    if system.bus == "axi":
        script = ElementScript(system)
        for job, result in jobs:
            script.run(job, result)
        template, lines, own = "axi/tb.sv", script.lines, {"size": script.size}
    else:
        template, lines, own = "port/tb.sv", port_script(design, jobs), {"bus": system.bus}
    bundle.add("tb/jobs.hex", _hex([*lines, (0, 0, 0)]))
    longest = max((design.cycle_limit(job) for job, _ in jobs), default=0)
    values = {
        "top": name,
        "ports": [port.groupdict() for port in _PORT.finditer(header)],
        "extra_ports": system.extra_ports,
        "parameters": dict(re.findall(r"parameter (\w+) = (\d+)", header)),
        "lines": len(lines) + 1,
        "cycle_limit": min(WIPE_CYCLES + longest, 2**31 - 1),
        "mhz": mhz,
    }
    return bundle.render(f"tb/{name}_tb.sv", template, {**values, **own})


def _hex(lines: Sequence[Line]) -> str:
    return "".join(f"{kind:x}_{address:08x}_{value:08x}\n" for kind, address, value in lines)


def _trial(system: System, chosen: ParameterSet) -> list[tuple[Job, Result]]:
    """The jobs that the system can run, with their results."""
    design, done = system.designs[0], list[tuple[Job, Result]]()
    trial = replace(system, fixed=None, addr_width=max(system.addr_width, _TRIAL_ADDR_WIDTH))
    with Device(trial, slots=1) as device:
        runner = Runner(DeviceBench(device), Stimulus(), lambda *outcome: done.append(outcome))
        for case in main_cases(design, chosen, 1, 0):
            if failure := runner.judge(design.name, case)[1]:
                raise CoreFault(f"nothing was exported: {failure}")
        if not system.fixed:
            return done
        jobs = [_as_fixed(job, chosen) for job, _ in done if job.op == system.fixed[1]]
        return [(job, device.run(job)) for job in jobs]


def _as_fixed(job: Job, chosen: ParameterSet) -> Job:
    """A fixed element has no context, and signs with zeros for randomness."""
    inputs = dict(job.inputs)
    for name, role in roles(chosen, job.op).items():
        if role is Role.CONTEXT:
            inputs[name] = b""
        elif role is Role.RANDOM and job.op == "sign":
            inputs[name] = bytes(len(inputs[name]))
    return replace(job, inputs=inputs)
