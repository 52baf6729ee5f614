"""A job around a C function: its fields, the C that moves them, and its manifest."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..schemes import Status

LENGTHS = {"msg": "msg_len", "ctx": "ctx_len"}
"""The fields whose length a command can give."""

_DRAW = """
#ifdef PQS_NATIVE
void pqs_draw(uint8_t *data, size_t size);
#else
static uint8_t pqs_random[PQS_ROOM({size}) + 8] PQS_ALIGNED __attribute__((loader_uninitialized));
static size_t pqs_drawn;
static void pqs_draw(uint8_t *data, size_t size) {{
    if (size > {size} - pqs_drawn) pqs_stop(PQS_GAVE_UP);
    __builtin_memcpy(data, pqs_random + pqs_drawn, size);
    pqs_drawn += size;
}}
#endif
/* Under other names here, since a header may have declared them in another way. */
__attribute__((weak)) int pqs_random_1(uint8_t *, size_t) __asm__("randombytes");
__attribute__((weak)) int pqs_random_2(uint8_t *, size_t) __asm__("PQCLEAN_randombytes");
int pqs_random_1(uint8_t *data, size_t size) {{ pqs_draw(data, size); return 0; }}
int pqs_random_2(uint8_t *data, size_t size) {{ pqs_draw(data, size); return 0; }}
"""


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

    @property
    def success(self) -> Status:
        return Status.OK if self.outputs else Status.ACCEPT

    def most(self, name: str) -> int:
        return self.inputs[name] if name in self.variable else 0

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
        drawn = sum(self.random.values())
        body = [
            f"uint8_t pqs_{name}[PQS_ROOM({size or 1})] PQS_ALIGNED;"
            for name, size in {**self.inputs, **self.outputs}.items()
            if name not in self.shared
        ]
        body += [
            f"if ({LENGTHS[name]} > {self.inputs[name]}) __builtin_unreachable();"
            for name in self.variable
        ]
        if drawn:
            body += [
                "#ifndef PQS_NATIVE",
                f"PQS_RECEIVE(pqs_random, {drawn}, {int(not fixed)})",
                "#endif",
            ]
        elif not fixed:
            body.append("pqs_read(0, 1);")
        for name, size in self.inputs.items():
            length = LENGTHS[name] if name in self.variable else size
            body.append(f"PQS_RECEIVE(pqs_{name}, {length}, {int([name] == fixed[-1:])})")
        body += self.body
        for index, (name, size) in enumerate(self.outputs.items(), 1):
            array = self.shared.get(name, name)
            body.append(f"PQS_SEND(pqs_{array}, {size}, {int(index == len(self.outputs))})")
        body.append(f"return {int(self.success)};")
        lines = ['#include "pqs_port.h"', *(f'#include "{name}"' for name in self.includes)]
        lines += [
            _DRAW.format(size=drawn),
            "uint16_t pqs_job(uint32_t msg_len, uint32_t ctx_len) {",
        ]
        return "\n".join([*lines, *(f"    {line}" for line in body), "}", ""])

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
