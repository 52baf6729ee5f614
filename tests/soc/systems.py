"""The systems that the tests share, so that each is built once."""

from pqsilicon import load_design
from pqsilicon.host import System
from support import TOY


def toy(width=64):
    return load_design(TOY, {"WIDTH": width})


def toy_cluster():
    return System.of([toy(32), toy(64), toy(128)], addr_width=40, data_width=32)
