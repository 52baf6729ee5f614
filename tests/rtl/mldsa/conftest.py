from contextlib import ExitStack
from functools import cache
from random import Random

import pytest

from pqsilicon.sim import Simulator


@pytest.fixture(scope="module")
def cores():
    """A running simulator by its design's name. Tests share it, so each also follows others."""
    with ExitStack() as stack:
        yield cache(lambda design: stack.enter_context(Simulator(design)))


@pytest.fixture
def random(request):
    return Random(request.node.name)
