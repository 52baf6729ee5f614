"""Open post-quantum cryptography hardware, and the bench that proves it.

The names below are the public surface, together with `pqsilicon.sim`, `pqsilicon.host` and
`pqsilicon.hls`. See docs/python.md. Each is imported when it is first used, so that the command
line has taken charge of Ctrl-C before any slow import.
"""

from importlib import import_module

from . import _moved  # noqa: F401 - it keeps the released import paths

TYPE_CHECKING = False  # importing `typing` would take longer than the rest of this file
if TYPE_CHECKING:
    from .audit import run_audit
    from .design import Design, list_designs, load_design
    from .errors import CoreFault, InputError, PqsiliconError, ToolError
    from .export import export_design
    from .export.axi import export_axi
    from .export.bitstream import write_bitstream
    from .export.port import export_port
    from .flows import load_process, synthesize
    from .host import Accelerator
    from .leakage import run_leakage, run_ttest
    from .offload import run_offload
    from .power.estimate import estimate_power
    from .power.measured import Probe, measure_power
    from .run.bench import run_bench
    from .run.evaluate import evaluate
    from .run.kat import run_kat
    from .study.page import write_report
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
    "export_port",
    "list_designs",
    "load_design",
    "load_process",
    "measure_power",
    "query",
    "run_audit",
    "run_bench",
    "run_kat",
    "run_leakage",
    "run_offload",
    "run_sweep",
    "run_ttest",
    "synthesize",
    "write_bitstream",
    "write_report",
]

_HOMES = {
    ".audit": ("run_audit",),
    ".design": ("Design", "list_designs", "load_design"),
    ".errors": ("CoreFault", "InputError", "PqsiliconError", "ToolError"),
    ".flows": ("load_process", "synthesize"),
    ".host": ("Accelerator",),
    ".run.bench": ("run_bench",),
    ".run.evaluate": ("evaluate",),
    ".export": ("export_design",),
    ".export.axi": ("export_axi",),
    ".export.bitstream": ("write_bitstream",),
    ".export.port": ("export_port",),
    ".run.kat": ("run_kat",),
    ".power.measured": ("Probe", "measure_power"),
    ".offload": ("run_offload",),
    ".leakage": ("run_leakage", "run_ttest"),
    ".study.page": ("write_report",),
    ".power.estimate": ("estimate_power",),
    ".study.query": ("query",),
    ".study.sweep": ("run_sweep",),
}
_MODULES = ("errors", "hls", "host", "sim")

if not TYPE_CHECKING:  # so that a type checker still reports a misspelt name

    def __getattr__(name: str) -> object:
        if name in _MODULES:
            return import_module(f".{name}", __name__)
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(module, __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__, *_MODULES})
