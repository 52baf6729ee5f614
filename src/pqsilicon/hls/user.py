"""The user's own function as a job, and calls of it, run natively, as its examples."""

import difflib
import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random

from ..errors import InputError, ToolError
from ..model import Status
from . import native
from .calls import Arguments, Calls, size_of
from .compiler import Options, compile_subject
from .front import prototype
from .front.files import Files, doubting
from .front.prototype import Parameter, Prototype
from .interface import Example, Interface, declared_operation
from .subject import Subject

__all__ = ["OP", "Calls", "subject"]

OP = "run"

_SECONDS, _SECONDS_TO_EXPLAIN = 20, 5
_TWO_SIZES = "has another size on this machine than in hardware; use the exact types of stdint.h"
_ADVICE = (
    "If it takes only some values, such as a length, give --range NAME=LEAST:MOST, "
    "or real inputs with --inputs FILE."
)


def subject(
    files: Sequence[Path], top: str, flags: Sequence[str], calls: Calls, extra: Iterable[Path] = ()
) -> Subject:
    """`extra` are the files that replace a function."""
    if not re.fullmatch(r"[A-Za-z_]\w*", top, re.ASCII) or not top.strip("_"):
        raise InputError(f"--top {top!r}: expected the name of a C function")
    if not 1 <= calls.cases <= 10_000:
        raise InputError(f"the cases should be from 1 to 10,000, not {calls.cases}")
    with tempfile.TemporaryDirectory() as folder:
        given = Files(files, flags, Path(folder), extra)
        with given.explaining():
            found = _find(given, top, Path(folder))
            needed = given.for_function(found.file, found.symbol)
            arguments, name = Arguments(found, top, calls), top.lstrip("_")
            job = _interface(found, arguments.parameters, calls)
            made = Subject(
                name,
                name,
                needed.sources,
                replace(job, generators=needed.generators),
                [],
                _origin(calls),
                warnings=[*needed.warnings, *arguments.warnings],
                left_out=needed.left_out,
            )
            with doubting(made.warnings):
                made = _with_examples(made, found, arguments, calls, Path(folder))
    return replace(made, scheme=_declaration(name, made.interface))


def _find(given: Files, top: str, work: Path) -> Prototype:
    """The files that seem to define it are asked first."""
    near = {
        unit.file: [name for name in unit.module.functions if f"_{name}".endswith(f"_{top}")]
        for unit in given.units.values()
    }
    files = sorted(near, key=lambda file: (not near[file], top not in given.texts[file]))
    try:
        return prototype.read(files, given.probe_flags(), top, work)
    except prototype.Undefined as error:
        given.blame(top)
        names = [name for unit in given.units.values() for name in unit.module.functions]
        alike = [name for each in near.values() for name in each]
        alike = alike or difflib.get_close_matches(top, names)
        raise InputError(f"{error}" + f"; there is {', '.join(alike[:3])}" * bool(alike)) from None


def _origin(calls: Calls) -> str:
    inputs = f"random inputs from seed {calls.seed}"
    if calls.inputs:
        inputs = f"the inputs in {Path(calls.inputs).name!a}"
    return f"{inputs}, and what the C made of them when run natively"


def _interface(found: Prototype, parameters: Mapping[str, Parameter], calls: Calls) -> Interface:
    """What the function leaves unwritten of an output is zero."""
    inputs, outputs, shared, body, arguments = {}, {}, {}, [], list(found.fixed)
    for name, each in parameters.items():
        if each.name in calls.outputs:
            outputs[name] = size_of(each)
        else:
            inputs[name] = size_of(each)
            if each.by_pointer and not each.constant:
                outputs[f"{name}_out"], shared[f"{name}_out"] = size_of(each), name
        if each.by_pointer or not each.integer:
            cause = f"{each.name} {_TWO_SIZES}"
            body.append(f'_Static_assert(sizeof({each.type}) == {each.element}, "{cause}");')
        arguments.append(f"(void *)pqs_{name}" if each.by_pointer else _held(name, each))
    cleared = [
        f"__builtin_memset(pqs_{n}, 0, sizeof pqs_{n}); " for n in outputs if n not in shared
    ]
    call = f"({found.symbol})({', '.join(arguments)});"
    if found.result:
        outputs["result"], call = found.result.element, f"{_held('result', found.result)} = {call}"
    if not outputs:
        raise InputError(
            f"{found.place}: {found.symbol} returns nothing and writes through no pointer, so the "
            "job would have no output (a returned pointer is dropped)"
        )
    includes, body = [prototype.include(found.file)], [*body, "".join(cleared) + call]
    return Interface(OP, 1, inputs or {"start": 1}, outputs, includes, body, shared=shared)


def _held(name: str, parameter: Parameter) -> str:
    exact = f"{'u' * (not parameter.signed)}int{8 * parameter.element}_t"
    return f"*({exact if parameter.integer else parameter.type} *)pqs_{name}"


def _with_examples(
    made: Subject, found: Prototype, arguments: Arguments, calls: Calls, work: Path
) -> Subject:
    """If the C draws randomness, a job carries what its hungriest case drew, or twice that if
    they differ."""

    def here(parameter: Parameter) -> Parameter:
        return replace(parameter, layout=parameter.native)

    interface, parameters = made.interface, arguments.parameters
    wide = replace(found, result=found.result and here(found.result))
    job = _interface(wide, {name: here(each) for name, each in parameters.items()}, calls)
    job = replace(job, generators=interface.generators, seconds=_SECONDS)
    kinds = {**parameters, **({"result": found.result} if found.result else {})}
    kinds |= {output: parameters[name] for output, name in interface.shared.items()}

    programs, random, runs = native.Programs(made.sources, work), Random(calls.seed), []
    for case in range(arguments.cases):
        inputs = {n: arguments.value(n, random, case) for n in interface.inputs if n in parameters}
        given = {n: kinds[n].layout.convert(v, kinds[n].native) for n, v in inputs.items()}
        inputs, given = inputs or {"start": b"\0"}, given or {"start": b"\0"}
        run = programs.run(job, given, random.randbytes)
        if run.status != Status.OK:
            raise _failure(made, found, parameters, inputs, run)
        outputs = {n: kinds[n].native.convert(v, kinds[n].layout) for n, v in run.outputs.items()}
        runs.append((inputs, outputs, run.drawn))
    sizes = {len(drawn) for _, _, drawn in runs}
    if size := max(sizes) * min(2, len(sizes)):
        interface = replace(interface, random={"random": size})
        for inputs, _, drawn in runs:
            inputs["random"] = drawn.ljust(size, b"\0")
    examples = [Example(inputs, outputs, Status.OK) for inputs, outputs, _ in runs]
    return replace(made, interface=interface, examples=examples)


def _failure(
    made: Subject,
    found: Prototype,
    parameters: Mapping[str, Parameter],
    inputs: Mapping[str, bytes],
    run: native.Run,
) -> InputError:
    """The compiler's own model may know the line at fault, which a crash does not tell."""
    numbers = ", ".join(
        f"{each.name} = {int.from_bytes(inputs[name], 'little', signed=each.signed)}"
        for name, each in parameters.items()
        if each.integer and not each.by_pointer
    )
    call = f"{made.name} {run.ending}" + f" with {numbers}" * bool(numbers)
    lines = [f"{found.place}: run natively, {call}", _ADVICE]
    job = replace(
        made.interface, random={"random": len(run.drawn) + 1}, seconds=_SECONDS_TO_EXPLAIN
    )
    example = Example({**inputs, "random": run.drawn + b"\0"}, {}, Status.OK)
    try:
        with suppress(ToolError):
            compile_subject(replace(made, interface=job, examples=[example]), Options())
    except InputError as error:
        if "cannot compile" in str(error):
            return error
        if "leaves its array" in str(error):
            lines[0] = f"{str(error).rpartition(',')[0]}; run natively, {call}"
    return InputError("\n".join(lines))


def _declaration(top: str, interface: Interface) -> list[str]:
    inputs = {**interface.random, **interface.inputs}
    lines = [f'name = "{top}"', f'sets."{top}" = {{}}']
    lines += [f"fields.{name} = {size}" for name, size in {**inputs, **interface.outputs}.items()]
    return [*lines, declared_operation(OP, inputs, interface.outputs)]
