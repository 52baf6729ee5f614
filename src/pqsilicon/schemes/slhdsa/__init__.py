"""SLH-DSA (FIPS 205)."""

from collections.abc import Iterable, Iterator

from ...model.expr import Expr, evaluate
from ...model.sets import Operation, ParameterSet, form_name

_RATE = 136
_MESSAGES = {"": ("ctx", "msg"), "internal": ("msg",), "prehash": ("ctx", "msg")}

# Table 2.
_COLUMNS = ("n", "h", "d", "a", "k", "level")
_ROWS = {
    "128s": (16, 63, 7, 12, 14, 1),
    "128f": (16, 66, 22, 6, 33, 1),
    "192s": (24, 63, 7, 14, 17, 3),
    "192f": (24, 66, 22, 8, 33, 3),
    "256s": (32, 64, 8, 14, 22, 5),
    "256f": (32, 68, 17, 9, 35, 5),
}


# A hash call is its function, and the bytes of its values or of its message.
_Call = tuple[str, Expr]
_COUNTS = ("permutations", "sha256_blocks", "sha512_blocks")


def _shake_blocks(n: int, function: str, length: Expr) -> Iterator[tuple[str, str]]:
    """Section 11.1."""
    before = {"PRF_msg": 2 * n, "H_msg": 3 * n}.get(function, n + 32)
    yield "permutations", f"({before} + {length}) // {_RATE} + 1"


def _sha2_blocks(n: int, function: str, length: Expr) -> Iterator[tuple[str, str]]:
    """Section 11.2, without the block of PK.seed that starts each call but those two."""
    count, size = ("sha256_blocks", 64) if n == 16 or function == "F" else ("sha512_blocks", 128)
    messages = {
        "PRF_msg": (f"{size + n} + {length}", size + size // 2),
        "H_msg": (f"{3 * n} + {length}", 2 * n + size // 2 + 4),
    }
    for message in messages.get(function, [f"22 + {length}"]):
        yield count, f"({message} + {size // 8}) // {size} + 1"


def _work(family: str, n: int, calls: Iterable[tuple[int, _Call]]) -> dict[str, Expr]:
    blocks = _shake_blocks if family == "SHAKE" else _sha2_blocks
    fixed, varying = dict.fromkeys(_COUNTS, 0), dict.fromkeys(_COUNTS, "")
    for times, (function, length) in calls:
        for count, each in blocks(n, function, length):
            if isinstance(length, int):
                fixed[count] += times * evaluate(each, {})
            else:
                varying[count] += f" + {each}"
    return {c: f"{fixed[c]}{varying[c]}" if varying[c] else fixed[c] for c in _COUNTS}


def _parameter_set(family: str, name: str, row: tuple[int, ...]) -> ParameterSet:
    n, h, d, a, k, _ = row
    chains, leaves, t = 2 * n + 3, 1 << h // d, 1 << a
    step, node, wots_key, fors_key = ("F", n), ("H", 2 * n), ("T", chains * n), ("T", k * n)

    tree = [(leaves * 16 * chains, step), (leaves, wots_key), (leaves - 1, node)]
    signing = [(k * 2 * t, step), (k * (t - 1), node), (1, fors_key)]
    signing += [(d * times, call) for times, call in tree]
    # A mean: a random digit leaves 7.5 steps of its chain, and the checksum's top digit about 14.
    steps = 15 * n + 29
    verifying = [(k + d * steps, step), (k * a + h, node), (1, fors_key), (d, wots_key)]

    seeds = ("sk_seed", "sk_prf", "pk_seed")
    operations = {"keygen": Operation(seeds, ("pk", "sk"), _work(family, n, tree))}
    for form, message in _MESSAGES.items():
        length = "2 + len(ctx) + len(msg)" if "ctx" in message else "len(msg)"
        randomizer, digest = ((1, (function, length)) for function in ("PRF_msg", "H_msg"))
        sign = _work(family, n, [*signing, randomizer, digest])
        verify = _work(family, n, [*verifying, digest])
        operations |= {
            form_name("sign", form): Operation(("rnd", "sk", *message), ("sig",), sign),
            form_name("sign", "deterministic", form): Operation(("sk", *message), ("sig",), sign),
            form_name("verify", form): Operation(("pk", "sig", *message), (), verify),
        }
    return ParameterSet(
        name=f"SLH-DSA-{family}-{name}",
        scheme="SLH-DSA",
        symbols=dict(zip(_COLUMNS, row, strict=True), chains=chains, leaves=leaves, t=t),
        sizes={
            **dict.fromkeys((*seeds, "rnd"), n),
            **{"pk": 2 * n, "sk": 4 * n, "sig": n * (1 + k * (a + 1) + h + d * chains)},
            **{"ctx": None, "msg": None},
        },
        operations=operations,
        main=("keygen", "sign", "verify"),
        one_draw=True,
    )


SETS = tuple(
    _parameter_set(family, name, row) for family in ("SHAKE", "SHA2") for name, row in _ROWS.items()
)
