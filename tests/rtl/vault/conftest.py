import pytest

from pqsilicon.sim import Simulator
from rtl.mldsa.conftest import random

__all__ = ["random"]


@pytest.fixture(
    scope="package", params=["vault", pytest.param("vault-masked", marks=pytest.mark.full)]
)
def running(request):
    with Simulator(request.param) as core:
        yield core


@pytest.fixture
def core(running):
    """The vault as reset leaves it."""
    running.reset()
    return running
