import pytest

from pqsilicon import load_design
from rtl.kem import core

__all__ = ["core"]


@pytest.fixture(scope="module", params=[512, pytest.param(256, marks=pytest.mark.full)])
def design(request):
    return load_design("bike", {"LANES": request.param})
