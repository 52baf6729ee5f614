"""Open post-quantum cryptography hardware, and the bench that proves it.

The names below are the public surface, together with `pqsilicon.sim`. See docs/cli.md.
"""

from .design import Design, list_designs, load_design
from .errors import CoreFault, InputError, PqsiliconError, ToolError
from .flows import synthesize
from .study.bench import run_bench
from .study.evaluate import evaluate
from .study.export import export_design
from .study.kat import run_kat

__all__ = [
    "CoreFault",
    "Design",
    "InputError",
    "PqsiliconError",
    "ToolError",
    "evaluate",
    "export_design",
    "list_designs",
    "load_design",
    "run_bench",
    "run_kat",
    "synthesize",
]
