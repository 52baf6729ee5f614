"""The Verilator harness: jobs in, results and cycle counts out."""

from ..design import command_word
from ..model import Job, KeyFlag, Status
from .packets import Beat, Packet
from .private import Private
from .simulator import Outcome, Simulator, Trace
from .stimulus import Stimulus

__all__ = [
    "Beat",
    "Job",
    "KeyFlag",
    "Outcome",
    "Packet",
    "Private",
    "Simulator",
    "Status",
    "Stimulus",
    "Trace",
    "command_word",
]
