"""The operations of NIST's API as jobs, and its records, made by running the C natively."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from ..errors import InputError
from ..model import Status
from ..vectors.nist import GENERATORS, LENGTH_BYTES, Draw, as_sent
from . import native
from .front.api import ATTACHED, DETACHED, Api
from .interface import LENGTHS, Example, Interface, declared_operation

MESSAGE = 4096  # bytes of room, by default; NIST's records have up to 3,300
_CONTEXT = 255
_CODES = {"keygen": 1, "encaps": 2, "decaps": 3, "sign": 6, "verify": 7}
# For each operation: its inputs, its outputs, its function, and that function's arguments.
_FORMS = {
    "kem": {
        "keygen": ("", "pk sk", "crypto_kem_keypair", "pqs_pk, pqs_sk"),
        "encaps": ("pk", "ct ss", "crypto_kem_enc", "pqs_ct, pqs_ss, pqs_pk"),
        "decaps": ("sk ct", "ss", "crypto_kem_dec", "pqs_ss, pqs_ct, pqs_sk"),
    },
    "detached": {
        "keygen": ("", "pk sk", "crypto_sign_keypair", "pqs_pk, pqs_sk"),
        "sign": ("msg sk", "sig", DETACHED[0], "pqs_sig, {length}, pqs_msg, msg_len{ctx}, pqs_sk"),
        "verify": ("msg sig pk", "", DETACHED[1], "pqs_sig, {size}, pqs_msg, msg_len{ctx}, pqs_pk"),
    },
    "attached": {
        "keygen": ("", "pk sk", "crypto_sign_keypair", "pqs_pk, pqs_sk"),
        "sign": ("msg sk", "smlen sm", ATTACHED[0], "pqs_sm, &sent, pqs_msg, msg_len{ctx}, pqs_sk"),
        "verify": ("sm pk", "", ATTACHED[1], "opened, {length}, pqs_sm, msg_len{ctx}, pqs_pk"),
    },
}


def check_message(message: int) -> None:
    if not 33 <= message <= 1 << 24:
        raise InputError(
            f"the longest message should be from 33 to {1 << 24:,} bytes, not {message}"
        )


@dataclass(frozen=True)
class Operations:
    """`form` is kem, or how signatures travel: detached, or attached to their message as `sm`."""

    api: Api
    form: str
    generators: Mapping[str, str]
    message: int = MESSAGE

    @property
    def names(self) -> list[str]:
        """In the order of a record."""
        return list(_FORMS[self.form])

    @property
    def sizes(self) -> dict[str, int | None]:
        """Of all fields, with None for one of any length."""
        sizes: dict[str, int | None] = dict(self.api.sizes)
        if self.form == "attached":
            sizes = {"pk": sizes["pk"], "sk": sizes["sk"], "smlen": LENGTH_BYTES, "sm": None}
        if any(call.context for call in self.api.calls.values()):
            sizes["ctx"] = None
        return sizes if self.form == "kem" else sizes | {"msg": None}

    def interface(self, op: str, fill: int | None = None) -> Interface:
        """With `fill`, every byte of the outputs has that value before the call."""
        taken, given, function, arguments = _FORMS[self.form][op]
        call, signature = self.api.calls[function], self.api.sizes.get("sig", 0)
        inputs, outputs = ["ctx"] * call.context + taken.split(), given.split()
        room = {"msg": self.message, "ctx": _CONTEXT, "sm": self.message + signature}
        sizes = {**self.api.sizes, **room, "smlen": LENGTH_BYTES}
        # A length may be a size_t or an unsigned long long, and is stored low byte first.
        arguments = arguments.format(
            length="(void *)&(uint64_t){0}", size=signature, ctx=", pqs_ctx, ctx_len" * call.context
        )
        status = f"{call.symbol}({arguments})"
        status = status if call.returns else f"({status}, 0)"
        body = [call.declaration] * bool(call.declaration)
        if fill is not None:
            body += [f"__builtin_memset(pqs_{n}, {fill}, sizeof pqs_{n});" for n in outputs]
        if "sm" in inputs:
            body.append(f"uint8_t opened[{sizes['sm']}] PQS_ALIGNED;")
        if "sm" in outputs:
            body += [
                "uint64_t sent = 0;",
                f"if ({status} || sent > {signature} + msg_len) return PQS_FAULT;",
                f"__builtin_memset(pqs_sm + sent, 0, {signature} + msg_len - sent);",
                f"__builtin_memcpy(pqs_smlen, &sent, {LENGTH_BYTES});",
            ]
        elif op == "decaps":  # some report an implicit rejection, which must not show
            body.append(f"{status};")
        else:
            body.append(f"if ({status}) return {'PQS_REJECT' if op == 'verify' else 'PQS_FAULT'};")
        return Interface(
            op,
            _CODES[op],
            {name: sizes[name] for name in inputs},
            {name: sizes[name] for name in outputs},
            self.api.includes,
            body,
            variable=[name for name in inputs if name in LENGTHS],
            beyond={"sm": signature} if "sm" in outputs else {},
            generators=self.generators,
        )

    def run(
        self,
        programs: native.Programs,
        op: str,
        values: Mapping[str, bytes],
        draw: Draw,
        fill: int = 0,
    ) -> native.Run:
        roomy = replace(self, message=max(MESSAGE, len(values.get("msg", b""))))
        run = programs.run(roomy.interface(op, fill), values, draw)
        if "sm" in run.outputs:
            run.outputs["sm"] = run.outputs["sm"][: int.from_bytes(run.outputs["smlen"], "little")]
        return run

    def record(
        self, programs: native.Programs, question: Mapping[str, bytes], generator: str
    ) -> "Record":
        """All the operations in turn, as PQCgenKAT calls them."""
        values, draws = dict(question), {}
        draw = GENERATORS[generator](question["seed"])
        for op, (_, _, function, _) in _FORMS[self.form].items():
            run, cause = self.run(programs, op, values, draw), ""
            if run.status == Status.REJECT:
                cause = "rejects the signature that was just made"
                if self.form == "detached":
                    cause += f"; if signatures vary in length, {' and '.join(ATTACHED)} are needed"
            elif run.status not in (Status.OK, Status.ACCEPT):
                cause = run.ending or "returns an error, or more than CRYPTO_BYTES of signature"
            elif op == "decaps" and run.outputs["ss"] != values["ss"]:
                cause = "gives another secret than encapsulation did"
            if cause:
                raise InputError(f"run natively, {self.api.calls[function].symbol} {cause}")
            values |= run.outputs
            draws[op] = run.draws
        return Record(values, draws)

    def example(self, interface: Interface, values: Mapping[str, bytes], status: int) -> Example:
        inputs = {name: values[name] for name in (*interface.random, *interface.inputs)}
        outputs = as_sent(values, interface.outputs, self.api.sizes.get("sig", 0))
        return Example(inputs, outputs, status)

    def declaration(self, name: str, symbols: Mapping[str, int], interface: Interface) -> list[str]:
        """All the scheme's operations, so that a report knows the bytes that it sends."""
        if self.form == "attached":
            symbols = {**symbols, "sm_bytes": self.api.sizes["sig"]}
        lines = [f'name = "{name}"', f'sets."{name}" = {table(symbols)}']
        sizes = {**self.sizes, **interface.random}
        lines += [f"fields.{n} = {json.dumps(size or 'variable')}" for n, size in sizes.items()]
        for op in self.names:
            job = interface if op == interface.op else self.interface(op)
            lines.append(declared_operation(op, [*job.inputs, *job.random], job.outputs))
        return lines


@dataclass(frozen=True)
class Record:
    values: Mapping[str, bytes]
    draws: Mapping[str, list[bytes]]
    """What each operation got from each of its calls of `randombytes`."""

    def text(self, count: int) -> str:
        """As NIST's program writes it, which is what published digests are of."""
        values = self.values
        lines: dict[str, bytes | int] = {"count": count, "seed": values["seed"]}
        if "msg" in values:
            sm = values["sm"] if "sm" in values else values["sig"] + values["msg"]
            lines |= {"mlen": len(values["msg"]), "msg": values["msg"]}
            lines |= {"pk": values["pk"], "sk": values["sk"], "smlen": len(sm), "sm": sm}
        else:
            lines |= {name: values[name] for name in ("pk", "sk", "ct", "ss")}
        return "".join(
            f"{k} = {v.hex().upper() if isinstance(v, bytes) else v}\n" for k, v in lines.items()
        )


def table(values: Mapping[str, object]) -> str:
    """As TOML, on one line."""
    pairs: Iterable[str] = (f"{name} = {json.dumps(value)}" for name, value in values.items())
    return f"{{ {', '.join(pairs)} }}" if values else "{}"


def changed(values: Mapping[str, bytes], name: str, at: int = 0) -> dict[str, bytes]:
    """With one bit of that byte flipped."""
    data = bytearray(values[name])
    data[at] ^= 1
    return {**values, name: bytes(data)}
