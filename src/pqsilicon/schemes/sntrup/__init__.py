"""Streamlined NTRU Prime, round 3. The fields have the names that the compiler from C gives them.

`g`, `f` and `r` are the random words that those polynomials are made from.
"""

from ...model.sets import Operation, ParameterSet

_P = 761
_PRODUCT = _P * _P
# Each of an inversion's 2p - 1 steps needs, on average, three quarters of two polynomials.
_INVERSION = (2 * _P - 1) * (_P + 1) * 3 // 2


def _work(products: int, blocks: int, inversions: int = 0) -> dict[str, int]:
    """`blocks` are SHA-512's."""
    updates = inversions * _INVERSION
    return {"multiplications": products * _PRODUCT, "updates": updates, "blocks": blocks}


SET = ParameterSet(
    name="sntrup761",
    scheme="NTRU Prime",
    symbols={"p": _P, "q": 4591, "w": 286},
    sizes=dict.fromkeys("gfr", 4 * _P) | {"rho": 191, "pk": 1158, "sk": 1763, "ct": 1039, "ss": 32},
    operations={
        "keygen": Operation(("g", "f", "rho"), ("pk", "sk"), _work(1, 10, inversions=1)),
        "encaps": Operation(("pk", "r"), ("ct", "ss"), _work(1, 22)),
        "decaps": Operation(("sk", "ct"), ("ss",), _work(3, 14)),
    },
    main=("keygen", "encaps", "decaps"),
    level=2,
)
SETS = (SET,)
