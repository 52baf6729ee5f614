"""Designs on a bus: an AXI element, a cluster of them behind a ring, or a register port."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from ..design import Design, DesignLike, as_design, built_in
from ..design.ports import Port
from ..errors import InputError
from ..tools.rtl import Source
from .buses import BAUD, PORT_BUSES, check_rate, find_bus

MAX_ELEMENTS = 16
DATA_WIDTHS = (32, 64, 128, 256, 512)


@dataclass(frozen=True)
class System:
    """`designs` has one entry an element. `fixed` is a set and an operation, for TaPaSCo.

    On any `bus` but `axi`, one design stands behind the register port. `clock_hz` and `baud` time
    a serial link. The top module has the cores' further ports, unless they are `tied` off inside.
    """

    designs: tuple[Design, ...]
    cluster: bool = False
    addr_width: int = 32
    data_width: int = 64
    fixed: tuple[str, str] | None = None
    bus: str = "axi"
    clock_hz: int = 100_000_000
    baud: int = BAUD
    tied: bool = False

    def __post_init__(self) -> None:
        if self.bus != "axi":
            self._check_port()
        if not 1 <= len(self.designs) <= (MAX_ELEMENTS if self.cluster else 1):
            raise InputError(f"a cluster has 1 to {MAX_ELEMENTS} elements, not {len(self.designs)}")
        if not 16 <= self.addr_width <= 64:
            raise InputError(f"the address width is 16 to 64 bits, not {self.addr_width}")
        if self.data_width not in DATA_WIDTHS:
            widths = ", ".join(map(str, DATA_WIDTHS))
            raise InputError(f"the data width is one of {widths} bits, not {self.data_width}")
        if self.fixed and self.cluster:
            raise InputError("the elements of a cluster cannot be fixed to one operation")

    def _check_port(self) -> None:
        if self.bus not in PORT_BUSES:
            raise InputError(f"the driver needs axi or {', '.join(PORT_BUSES)}, not {self.bus}")
        widths = self.addr_width, self.data_width
        if self.cluster or self.fixed or widths != (System.addr_width, System.data_width):
            raise InputError("a cluster, a fixed element and a master's widths need the bus axi")
        if self.bus == "serial":
            check_rate(self.clock_hz, self.baud)

    @classmethod
    def of(
        cls,
        designs: DesignLike | Iterable[DesignLike],
        elements: int | None = None,
        *,
        addr_width: int = 32,
        data_width: int = 64,
        fixed: tuple[str, str] | None = None,
        bus: str = "axi",
    ) -> "System":
        """One design alone is an element. Several, or `elements` of each, are a cluster."""
        several = isinstance(designs, Iterable) and not isinstance(designs, str)
        loaded = tuple(map(as_design, designs if several else [designs]))  # type: ignore[arg-type]
        if elements is not None and not 1 <= elements <= MAX_ELEMENTS:
            raise InputError(f"a cluster has 1 to {MAX_ELEMENTS} elements, not {elements}")
        members = tuple(design for design in loaded for _ in range(elements or 1))
        cluster = elements is not None or len(members) > 1
        return cls(members, cluster, addr_width, data_width, fixed, find_bus(bus))

    @property
    def name(self) -> str:
        """Of the top module."""
        stem = re.sub(r"\W", "_", self.designs[0].name, flags=re.ASCII)
        stem = f"x{stem}" if not stem[:1].isalpha() else stem
        kind = "cluster" if self.cluster else "element"
        return f"{stem}_{kind if self.bus == 'axi' else self.bus}"

    def outer_name(self, element: int, port: Port) -> str:
        return f"core{element}_{port.name}" if self.cluster else port.name

    @property
    def extra_ports(self) -> list[Port]:
        """The cores' ports beyond the job interface, as the top module has them."""
        owned = ((n, port) for n, design in enumerate(self.designs) for port in design.extra_ports)
        return [replace(p, name=self.outer_name(n, p)) for n, p in owned if not self.tied]


SystemLike = System | DesignLike


def is_axi(bus: str) -> bool:
    return find_bus(bus) == "axi"


def as_system(system: SystemLike) -> System:
    return system if isinstance(system, System) else System.of(system)


_ELEMENT = (
    "prim/pqs_assert*.sv",
    "prim/pqs_wipe_pkg.sv",
    "prim/pqs_ram.sv",
    "prim/pqs_*queue.sv",
    "platform/pqs_job_pkg.sv",
    "bus/pqs_regs_pkg.sv",
    "bus/pqs_soc*.sv",
)
_PORT = (
    "prim/*.sv",
    "platform/pqs_job_pkg.sv",
    "bus/pqs_port*.sv",
    "bus/pqs_serial*.sv",
    "bus/pqs_soc_resize.sv",
)


def shipped(*parts: str) -> Path:
    """A path below `rtl` or `driver`: inside the wheel, or else in the checkout."""
    return next(iter(built_in().values())).parents[1].joinpath(*parts)


def sources(system: System) -> list[Source]:
    """The cores' files and the bus's, packages first. A design's own copy of one of our
    files, such as a pqs_ram of macros, serves the bus too."""
    theirs = {(s.path.name, s.content): s for d in system.designs for s in d.rtl.sources}
    names = {name for name, _ in theirs}
    parts = _ELEMENT if system.bus == "axi" else _PORT
    paths = [path for part in parts for path in sorted(shipped("rtl").glob(part))]
    ours = [Source.read(path) for path in paths if path.name not in names]
    return sorted([*theirs.values(), *ours], key=lambda s: not s.path.stem.endswith("_pkg"))
