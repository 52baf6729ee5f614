"""Open post-quantum cryptography hardware, and the bench that proves it.

The names below are the public surface, together with `pqsilicon.sim`, `pqsilicon.host` and
`pqsilicon.hls`. See docs/cli.md.
"""

from .audit import run_audit
from .design import Design, list_designs, load_design
from .errors import CoreFault, InputError, PqsiliconError, ToolError
from .flows import load_process, synthesize
from .host import Accelerator
from .study.bench import run_bench
from .study.evaluate import evaluate
from .study.export import export_design
from .study.export.axi import export_axi
from .study.kat import run_kat
from .study.measured import Probe, measure_power
from .study.offload import run_offload
from .study.page import write_report
from .study.power import estimate_power
from .study.query import query
from .study.sweep import run_sweep

__all__ = [
    "Accelerator",
    "CoreFault",
    "Design",
    "InputError",
    "PqsiliconError",
    "Probe",
    "ToolError",
    "estimate_power",
    "evaluate",
    "export_axi",
    "export_design",
    "list_designs",
    "load_design",
    "load_process",
    "measure_power",
    "query",
    "run_audit",
    "run_bench",
    "run_kat",
    "run_offload",
    "run_sweep",
    "synthesize",
    "write_report",
]
