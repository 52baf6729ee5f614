"""The part and the options with which every design is placed and routed."""

DIE = "LFE5U-85F"
PART = f"{DIE}-8"
ROOM = {"lut": 83640, "dsp": 156, "bram18": 208}
# The default placer smears Keccak across a large core, and no router gets through the wires there.
METHOD = ("--timing-allow-fail", "--seed", "1", "--placer", "static", "--router", "router2")
OPTIONS = (
    *("--85k", "--speed", "8", "--package", "CABGA381", "--lpf-allow-unconstrained"),
    *("--freq", "100", *METHOD),
)
