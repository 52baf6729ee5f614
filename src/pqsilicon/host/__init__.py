"""Software for the cores: their buses, the driver and key files. See docs/python.md."""

from ..model import KeyFlag
from .accelerator import Accelerator, Slot, SlotRefused
from .build import build_simulator
from .device import Device
from .keyfiles import KeyFiles
from .system import System

__all__ = [
    "Accelerator",
    "Device",
    "KeyFiles",
    "KeyFlag",
    "Slot",
    "SlotRefused",
    "System",
    "build_simulator",
]
