"""BIKE as in round 4, at level 3: encapsulation and decapsulation.

The private key is laid out as in liboqs: the positions of h0's and h1's ones in four bytes each,
then h0, h1, the public key and sigma.
"""

from ...model.sets import Operation, ParameterSet

R, D, T = 24659, 103, 199  # the bits of a polynomial; the ones in h0 or h1, and in an error
R_BYTES = -(-R // 8)

_PASSES = 7  # of the decoder: five iterations, and two more passes in the first
# SHAKE256 for the error, and SHA3-384 of the error and of the ciphertext.
_PERMUTATIONS = -(-4 * T // 136) + 2 * R_BYTES // 104 + 1 + (R_BYTES + 64) // 104 + 1


def _work(rotations: int) -> dict[str, int]:
    """Each one of a sparse factor adds a rotated polynomial, bit by bit."""
    return {"additions": rotations * R, "permutations": _PERMUTATIONS}


SETS = (
    ParameterSet(
        name="BIKE-L3",
        scheme="BIKE",
        symbols={"r": R, "d": D, "t": T, "r_bytes": R_BYTES},
        sizes={
            "m": 32,
            "ss": 32,
            "pk": R_BYTES,
            "sk": 8 * D + 3 * R_BYTES + 32,
            "ct": R_BYTES + 32,
        },
        operations={
            # Any of the error's ones may lie in the half that multiplies the key.
            "encaps": Operation(("pk", "m"), ("ct", "ss"), _work(T)),
            # The first syndrome, each pass's counts, and a new syndrome between two passes.
            "decaps": Operation(("sk", "ct"), ("ss",), _work(D + 2 * D * (2 * _PASSES - 1))),
        },
        main=("encaps", "decaps"),
        level=3,
    ),
)
