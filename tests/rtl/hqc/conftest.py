from rtl.mldsa.conftest import cores, random

__all__ = ["cores", "random"]
