from rtl.kem import core, design

__all__ = ["core", "design"]
