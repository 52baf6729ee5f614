"""Adding an exported core to a LiteX system (docs/litex.md). It uses the caller's own LiteX."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from .errors import InputError
from .io.files import read_bytes
from .io.tomlfile import Table, read_model

__all__ = ["add_core"]

PORTS_FILE = "ports.toml"

_KINDS = ("element", "cluster", "wishbone")
_REGISTER_BITS = 12  # of a byte's address
_ID_BITS = 5  # enough for the largest cluster
_INCLUDE = "+incdir+"
_ADDRESS = ("id", "addr", "len", "size", "burst", "lock", "cache", "prot")
# The signals of each AXI channel, between its valid and its ready.
_LITE = {
    "aw": ("addr",),
    "w": ("data", "strb"),
    "b": ("resp",),
    "ar": ("addr",),
    "r": ("data", "resp"),
}
_FULL = {
    "aw": _ADDRESS,
    "w": ("data", "strb", "last"),
    "b": ("id", "resp"),
    "ar": _ADDRESS,
    "r": ("id", "data", "resp", "last"),
}


class _Port(Table):
    direction: Literal["input", "output"]
    bits: Annotated[int, Field(ge=1)]
    tie: Annotated[int, Field(ge=0)] = 0


class _Ports(Table):
    format: int
    ports: dict[Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")], _Port]


def add_core(
    soc: Any,
    folder: str | os.PathLike[str],
    *,
    name: str = "pqs",
    origin: int | None = None,
    zeroize: Any = 0,
    connect: Mapping[str, Any] | None = None,
) -> None:
    """Add what `export --bus axi` or `export --bus wishbone` wrote to `folder` to the SoC's bus.

    `name` is that of its registers' region and of its interrupt. With no `origin`, LiteX places
    the region. `zeroize` is a signal for the tamper input. `connect` gives signals for the core's
    own ports, by name. An input that it leaves out is tied off.
    """
    from litex.soc.integration.soc import SoCRegion
    from migen import ClockSignal, Instance, ResetSignal, Signal

    top = _add_sources(soc.platform, Path(folder))
    own = _own_ports(Path(folder), connect or {})
    if top.stem.endswith("_wishbone"):
        registers, ports = _register_port(soc)
    else:
        registers, ports = _element(soc, name, top)
    interrupt = Signal(name="irq")
    soc.specials += Instance(
        top.stem,
        i_aclk=ClockSignal("sys"),
        i_aresetn=~ResetSignal("sys"),
        i_zeroize=zeroize,
        o_irq=interrupt,
        **ports,
        **own,
    )
    soc.bus.add_slave(name, registers, SoCRegion(origin, 1 << _REGISTER_BITS, cached=False))
    if soc.irq.enabled:
        soc.irq.add(name)
        soc.comb += soc.cpu.interrupt[soc.irq.locs[name]].eq(interrupt)


def _add_sources(platform: Any, folder: Path) -> Path:
    """Those of the export's file list. Returns the top module's, after which the list is named."""
    lists = [file for kind in _KINDS for file in folder.glob(f"*_{kind}.f")]
    lines = read_bytes(lists[0]).decode(errors="replace").split() if len(lists) == 1 else []
    sources = [folder / line for line in lines if not line.startswith(_INCLUDE)]
    top = next((source for source in sources if source.stem == lists[0].stem), None)
    if top is None:
        raise InputError(f"{folder}: expected one export, made with --bus axi or --bus wishbone")
    for line in lines:
        if line.startswith(_INCLUDE):
            platform.add_verilog_include_path(str(folder / line.removeprefix(_INCLUDE)))
    for source in sources:
        platform.add_source(str(source))
    return top


def _own_ports(folder: Path, connect: Mapping[str, Any]) -> dict[str, Any]:
    from migen import Constant, Signal

    path = folder / PORTS_FILE
    listed = read_model(path, _Ports, "a list of ports", 1).ports if path.exists() else {}
    if unknown := [name for name in connect if name not in listed]:
        choice = ", ".join(listed) or "none of its own"
        raise InputError(f"{folder}: the core has no port {unknown[0]!r}; it has {choice}")
    ports = {}
    for name, port in listed.items():
        inward = port.direction == "input"
        unused = Constant(port.tie, port.bits) if inward else Signal(port.bits, name=name)
        ports[f"{'i' if inward else 'o'}_{name}"] = connect.get(name, unused)
    return ports


def _register_port(soc: Any) -> tuple[Any, dict[str, Any]]:
    """Its bus, and its instance's connections."""
    from litex.soc.interconnect import wishbone

    bus = wishbone.Interface(data_width=32, address_width=soc.bus.address_width, addressing="word")
    ports = {f"i_s_wb_{pin}": getattr(bus, pin) for pin in ("cyc", "stb", "we", "sel", "dat_w")}
    ports |= {f"o_s_wb_{pin}": getattr(bus, pin) for pin in ("dat_r", "ack")}
    return bus, ports | {"i_s_wb_adr": bus.adr[: _REGISTER_BITS - 2]}


def _element(soc: Any, name: str, top: Path) -> tuple[Any, dict[str, Any]]:
    """The same for an element or a cluster, whose master this adds too."""
    from litex.soc.interconnect.axi import AXIInterface, AXILiteInterface

    data_bits, address_bits = soc.bus.data_width, soc.bus.address_width
    text = read_bytes(top).decode(errors="replace")

    def width(port: str) -> int:
        found = re.search(rf"\[(\d+):0\]\s*m_axi_{port}\b", text)
        return int(found[1]) + 1 if found else 1

    if "parameter DATA_WIDTH" in text:
        id_bits = _ID_BITS
        ports = {"p_ADDR_WIDTH": address_bits, "p_DATA_WIDTH": data_bits, "p_ID_WIDTH": id_bits}
    elif (width("wdata"), width("awaddr")) == (data_bits, address_bits):
        id_bits, ports = width("awid"), {}
    else:
        raise InputError(
            f"{top}: its widths are fixed, and not the bus's; "
            f"export it with --data-width {data_bits} --addr-width {address_bits}"
        )
    registers = AXILiteInterface(data_width=32, address_width=address_bits)
    master = AXIInterface(data_width=data_bits, address_width=address_bits, id_width=id_bits)
    soc.bus.add_master(name, master)
    ports |= _axi_ports("s_axil", registers, _LITE, "i", "o") | _axi_ports(
        "m_axi", master, _FULL, "o", "i"
    )
    for port in ("i_s_axil_awaddr", "i_s_axil_araddr"):
        ports[port] = ports[port][:_REGISTER_BITS]
    return registers, ports


def _axi_ports(
    prefix: str, bus: Any, channels: dict[str, tuple[str, ...]], request: str, response: str
) -> dict[str, Any]:
    """`request` and `response` are Migen's letters for the directions of their signals."""
    ports = {}
    for channel, signals in channels.items():
        forward, backward = (response, request) if channel in ("b", "r") else (request, response)
        for signal in ("valid", *signals, "ready"):
            direction = backward if signal == "ready" else forward
            ports[f"{direction}_{prefix}_{channel}{signal}"] = getattr(
                getattr(bus, channel), signal
            )
    return ports
