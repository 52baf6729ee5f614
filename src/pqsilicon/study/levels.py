"""What sets of different schemes are compared by: security level, and bytes sent."""

from ..schemes import ParameterSet, known_sets

# NIST's security categories. A scheme can also state its own, as the symbol `level`.
_SETS_BY_LEVEL = {
    1: ("ML-KEM-512", "Kyber512", "LightSaber", "Falcon-512"),
    2: ("ML-DSA-44", "Dilithium2"),
    3: ("ML-KEM-768", "Kyber768", "Saber", "ML-DSA-65", "Dilithium3"),
    5: ("ML-KEM-1024", "Kyber1024", "FireSaber", "ML-DSA-87", "Dilithium5", "Falcon-1024"),
}
LEVELS = {name: level for level, names in _SETS_BY_LEVEL.items() for name in names}
LEVELS |= {name: s.symbols["level"] for name, s in known_sets().items() if "level" in s.symbols}


def level_of(chosen: ParameterSet) -> int | None:
    return chosen.symbols.get("level", LEVELS.get(chosen.name))


def bytes_sent(chosen: ParameterSet) -> int | None:
    """The public key, and the ciphertext or the signature. One whose length varies counts with
    its set's symbol `sig_bytes`."""
    if encaps := chosen.operations.get("encaps"):
        fields = (*encaps.inputs[:1], *encaps.outputs[:1])
    elif verify := chosen.operations.get("verify"):
        fields = verify.inputs
    else:
        return None
    sizes = (chosen.sizes[field] or chosen.symbols.get(f"{field}_bytes", 0) for field in fields)
    return sum(sizes) or None
