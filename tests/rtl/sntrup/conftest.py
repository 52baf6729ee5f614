import pytest

from pqsilicon.sim import Simulator


@pytest.fixture(scope="package")
def core():
    with Simulator("sntrup761") as simulator:
        simulator.wait_ready()
        yield simulator
