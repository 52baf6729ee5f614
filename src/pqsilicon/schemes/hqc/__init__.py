"""HQC, as specified in 2025. The keys and the ciphertext have ML-KEM's names: ek, dk and c."""

from ...model.sets import Operation, ParameterSet


def _parameter_set(level: int, n: int, n1: int, n2: int, k: int, w: int, w_r: int) -> ParameterSet:
    vector = -(-n // 8)
    ek, c = 32 + vector, vector + n1 * n2 // 8 + 16

    def blocks(*sizes: int) -> int:
        return sum(-(-size // 136) for size in sizes)

    def work(terms: int, permutations: int) -> dict[str, int]:
        # A term is one bit of a dense vector, times one position of a sparse one.
        return {"terms": terms, "permutations": blocks(vector) + permutations}

    encrypt = blocks(ek + 2, 12 * w_r) + (32 + k + 17) // 72 + 1
    operations = {
        "keygen": Operation(("seed",), ("ek", "dk"), work(w * n, 2 + blocks(6 * w))),
        "encaps": Operation(("ek", "m", "salt"), ("c", "ss"), work(w_r * (n + n1 * n2), encrypt)),
        "decaps": Operation(
            ("dk", "c"),
            ("ss",),
            work(w * n1 * n2 + w_r * (n + n1 * n2), encrypt + blocks(3 * w, 32 + k + c + 2)),
        ),
    }
    return ParameterSet(
        name=f"HQC-{level}",
        scheme="HQC",
        symbols={"n": n, "n1": n1, "n2": n2, "k": k, "w": w, "w_r": w_r},
        sizes={"seed": 32, "m": k, "salt": 16, "ek": ek, "dk": ek + 64 + k, "c": c, "ss": 32},
        operations=operations,
        main=("keygen", "encaps", "decaps"),
        level=level,
    )


SETS = (
    _parameter_set(1, n=17669, n1=46, n2=384, k=16, w=66, w_r=75),
    _parameter_set(3, n=35851, n1=56, n2=640, k=24, w=100, w_r=114),
    _parameter_set(5, n=57637, n1=90, n2=640, k=32, w=131, w_r=149),
)
