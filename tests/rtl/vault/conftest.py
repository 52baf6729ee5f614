import pytest

from pqsilicon.sim import Simulator
from rtl.mldsa.conftest import random

__all__ = ["random"]


@pytest.fixture(scope="package")
def running():
    with Simulator("vault") as core:
        yield core


@pytest.fixture
def core(running):
    """The vault as reset leaves it."""
    running.reset()
    return running
