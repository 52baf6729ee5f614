"""Signatures that pass every check of verification but one."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from ...model import Job, ParameterSet
from .. import known_sets
from . import Q, reference

Rows = Sequence[Sequence[int]]


def packed(values: Sequence[int], bits: int) -> bytes:
    number = sum(value << bits * n for n, value in enumerate(values))
    return number.to_bytes(len(values) * bits // 8, "little")


class Forger:
    """Signatures with any z and any hints that satisfy the verification equation.

    With t1 = 0 the commitment is UseHint(h, Az) whatever the challenge, so no key is needed.
    """

    def __init__(self, set_name: str, random: Random) -> None:
        self.set, self.symbols = set_name, known_sets()[set_name].symbols
        self._scheme, rho = reference.library(set_name), random.randbytes(32)
        self._matrix = self._scheme._expand_matrix_from_seed(rho)
        self._pk = rho + bytes(320 * self.symbols["k"])
        self.bound = self.symbols["gamma1"] - self.symbols["tau"] * self.symbols["eta"]
        self.z = [
            random.randrange(1 - self.bound, self.bound) for _ in range(256 * self.symbols["l"])
        ]

    def hint_bytes(self, rows: Rows) -> bytes:
        """HintBitPack of a list of indices for each row, with no check on them."""
        indices = bytes(index for row in rows for index in row)
        ends = bytes(sum(map(len, rows[: n + 1])) for n in range(len(rows)))
        return indices.ljust(self.symbols["omega"], b"\0") + ends

    def job(
        self,
        *,
        z: Sequence[int] = (),
        rows: Rows = (),
        hint_bytes: bytes = b"",
        ctx: bytes = b"",
        msg: bytes = b"crafted",
    ) -> Job:
        """The commitment is that of the hints `rows`, whatever `hint_bytes` says."""
        scheme, symbols = self._scheme, self.symbols
        z, rows = z or self.z, rows or [[]] * symbols["k"]
        polynomials = [[x % Q for x in z[at : at + 256]] for at in range(0, len(z), 256)]
        z_hat = scheme.M.vector([scheme.R(p) for p in polynomials]).to_ntt()
        hints = scheme.M.vector([scheme.R([int(n in row) for n in range(256)]) for row in rows])
        w1 = hints.use_hint((self._matrix @ z_hat).from_ntt(), 2 * symbols["gamma2"])
        inputs = {"pk": self._pk, "ctx": ctx, "msg": msg}
        tr = hashlib.shake_256(self._pk).digest(symbols["tr"])
        mu = reference.mu(Job(self.set, "verify", inputs), tr)
        signature = (
            hashlib.shake_256(mu + w1.bit_pack_w(symbols["gamma2"])).digest(symbols["commit"])
            + packed([symbols["gamma1"] - x for x in z], symbols["gamma1"].bit_length())
            + (hint_bytes or self.hint_bytes(rows))
        )
        return Job(self.set, "verify", {**inputs, "sig": signature})


def forgeries(chosen: ParameterSet, random: Random) -> dict[str, Job]:
    """Each is more than one bit from a good signature, so that no flip can simply mend it."""
    forger, end = Forger(chosen.name, random), chosen.symbols["commit"]
    good = forger.job()
    sig, hints = good.inputs["sig"], forger.hint_bytes([[]] * chosen.symbols["k"])
    changed = sig[: end - 1] + bytes([sig[end - 1] ^ 0xFF]) + sig[end:]
    return {
        "a commitment with a wrong last byte": replace(
            good, inputs={**good.inputs, "sig": changed}
        ),
        "z at its bound": forger.job(z=[forger.bound, *forger.z[1:]]),
        "hints with padding": forger.job(hint_bytes=b"\xff" + hints[1:]),
    }
