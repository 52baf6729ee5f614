"""A job around a C function: its fields, the C that moves them, and its manifest."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..model import Status
from .templates import render

LENGTHS = {"msg": "msg_len", "sm": "msg_len", "ctx": "ctx_len"}
"""The fields whose length a command can give."""


@dataclass(frozen=True)
class Interface:
    """Fields are given with their bytes, in the order of the streams. In `body`, field `x` is the
    array `pqs_x`. It returns a status, or ends so that the outputs are sent."""

    op: str
    code: int
    inputs: Mapping[str, int]
    outputs: Mapping[str, int]
    includes: Sequence[str]
    body: Sequence[str]
    random: Mapping[str, int] = field(default_factory=dict)
    """Input fields that go first, and that `randombytes` hands out in order."""
    variable: Sequence[str] = ()
    """Those of `LENGTHS` that are inputs. Their size is the most that they may have."""
    shared: Mapping[str, str] = field(default_factory=dict)
    """For an output, the input whose array it is sent from."""
    beyond: Mapping[str, int] = field(default_factory=dict)
    """For an output that grows with `msg`, its bytes beyond those of `msg`."""
    generators: Mapping[str, str] = field(default_factory=dict)
    """The functions such as `randombytes` that the job defines, with the C type of their size."""
    seconds: float = 600
    """That it may take on this machine."""

    @property
    def success(self) -> Status:
        return Status.OK if self.outputs else Status.ACCEPT

    def most(self, name: str) -> int:
        """The greatest value of the command's field that gives the length of `name`."""
        return sum(self.inputs[own] for own in self.variable if LENGTHS[own] == LENGTHS[name])

    def lengths(self, inputs: Mapping[str, bytes]) -> list[int]:
        """The command's `msg_len` and `ctx_len`."""
        given = {LENGTHS[name]: len(inputs[name]) for name in self.variable}
        return [given.get(length, 0) for length in ("msg_len", "ctx_len")]

    def sent(self, inputs: Mapping[str, bytes]) -> dict[str, int]:
        """The bytes of each output."""
        grown = {name: size + len(inputs["msg"]) for name, size in self.beyond.items()}
        return {**self.outputs, **grown}

    def renamed(self, names: Mapping[str, str]) -> "Interface":
        def rename(found: re.Match[str]) -> str:
            return names.get(found[0], found[0])

        return replace(
            self,
            inputs={names.get(name, name): size for name, size in self.inputs.items()},
            outputs={names.get(name, name): size for name, size in self.outputs.items()},
            body=[re.sub(r"(?<=\bpqs_)\w+", rename, line) for line in self.body],
        )

    def source(self) -> str:
        """The C of the job. Built with PQS_NATIVE, it draws its randomness from the host."""
        fixed = [name for name, size in self.inputs.items() if size and name not in self.variable]
        return render("job.c", job=self, fixed=fixed, lengths=LENGTHS)

    def manifest_table(self) -> list[str]:
        lines = [f"[operations.{json.dumps(self.op)}]", f"code = {self.code}"]
        lines += [f'{LENGTHS[name]} = "len({name})"' for name in self.variable]
        lines.append(f"input = {json.dumps([*self.random, *self.inputs])}")
        return [*lines, f"output = {json.dumps(list(self.outputs))}"]


@dataclass(frozen=True)
class Example:
    """One job with its right answer. `inputs` includes the random fields."""

    inputs: Mapping[str, bytes]
    outputs: Mapping[str, bytes]
    status: int


def declared_operation(op: str, inputs: Iterable[str], outputs: Iterable[str]) -> str:
    """Its line in a manifest's scheme."""
    ins, outs = json.dumps(list(inputs)), json.dumps(list(outputs))
    return f"operations.{op} = {{ inputs = {ins}, outputs = {outs} }}"


def records(interface: Interface, title: str, examples: Sequence[Example]) -> str:
    """The examples as a known-answer file."""
    lines = [f"# {title}"]
    for count, example in enumerate(examples):
        lines += ["", f"count = {count}", f"op = {interface.op}"]
        fields = {**example.inputs, **example.outputs}
        lines += [f"{name} = {value.hex().upper()}" for name, value in fields.items()]
        if not interface.outputs:
            lines.append(f"accept = {json.dumps(example.status == Status.ACCEPT)}")
    return "\n".join(lines) + "\n"
