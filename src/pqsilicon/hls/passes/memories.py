"""A RAM or ROM for each array. Arrays that one access can reach share one."""

import re

from ...errors import InputError
from ..builder import Builder
from ..ir import ACCESSES, JOB, POINTER, Array, Memory, Op, Program, const, trailing_zeros
from .facts import Facts

MOST_BYTES = 1 << 26


def allot(program: Program) -> None:
    """Make the memories, and turn every address into a number."""
    _initialise(program)
    groups = _groups(program)
    arrays = program.globals + [a for f in program.functions.values() for a in f.locals]
    members: dict[Array, list[Array]] = {}
    for array in arrays:
        members.setdefault(_leader(groups, array), []).append(array)

    end, home = 1 << 8, {}  # below that: null, and the functions' numbers
    for group in sorted(members.values(), key=lambda group: sum(array.size for array in group)):
        size = 0
        for array in group:
            array.address = size + -size % max(
                array.align, min(8, 1 << array.size.bit_length() - 1 if array.size else 1)
            )
            size = array.address + array.size
        room = max(64, 1 << size.bit_length(), *(array.align for array in group))
        base = end + -end % room
        end = base + room
        largest = max(group, key=lambda array: array.size)
        if size > MOST_BYTES or end >> POINTER - 1:
            raise InputError(f"{largest.name} needs a memory of {size:,} bytes, which is too many")
        name = f"m{len(program.memories)}_{re.sub(r'[^A-Za-z0-9]+', '_', largest.name).strip('_')}"
        memory = Memory(name, group, base, size)
        for array in group:
            array.address += base
            home[array] = memory
        if group[0] in groups:
            program.memories.append(memory)

    numbers = {name: number for number, name in enumerate(program.functions, 1)}

    def number(op: Op) -> int:
        if op.kind == "function":
            return numbers.setdefault(op.callee, len(numbers) + 1)
        return next(iter(op.arrays)).address + op.value

    for memory in program.memories:
        if all(array.constant for array in memory.arrays):
            content = bytearray(memory.size)
            for array in memory.arrays:
                at = array.address - memory.base
                content[at : at + array.size] = array.content or b""
                for offset, pointer in array.pointers.items():
                    content[at + offset : at + offset + 4] = number(pointer).to_bytes(4, "little")
            memory.content = bytes(content)
    for function in program.functions.values():
        for block in function.blocks:
            for op in block.uses():
                if op.kind in ("address", "function"):
                    op.become(const(POINTER, number(op)))
            for op in block.ops:
                if op.kind in (*ACCESSES, "span") and op.arrays:
                    op.memory = home[next(iter(op.arrays))]
                elif op.kind in ACCESSES:  # through a pointer that can only be null
                    op.become(const(op.width, 0))


def _leader(groups: dict[Array, Array], array: Array) -> Array:
    while groups.get(array, array) is not array:
        array = groups[array]
    return array


def _groups(program: Program) -> dict[Array, Array]:
    """A union-find forest of the arrays that are accessed at all."""
    groups: dict[Array, Array] = {}
    for arrays in {op.arrays for op in program.ops() if op.kind in (*ACCESSES, "span")}:
        leaders = [_leader(groups, array) for array in arrays]
        groups |= dict.fromkeys(leaders, *leaders[:1])
    return groups


def _initialise(program: Program) -> None:
    """Each job first gives the variables in RAM their initial values."""
    groups, job = _groups(program), program.functions[JOB]
    written = {_leader(groups, array) for array in groups if not array.constant}
    ops: list[Op] = []
    build = Builder(ops, job.place)

    def span(array: Array) -> Op:
        arrays = frozenset([array])
        return build.emit(
            Op("span", POINTER, [Op("address", POINTER, arrays=arrays)], 1, arrays=arrays)
        )

    for array in list(program.globals):
        if array.content is None or array not in groups or _leader(groups, array) not in written:
            continue
        length = const(POINTER, array.size)
        if any(array.content) or array.pointers:
            image = Array(
                f"{array.name}.initial", array.size, 8, array.content, True, array.pointers
            )
            program.globals.append(image)
            build.emit(Op("copy", 0, [span(array), span(image), length]))
        else:
            build.emit(Op("fill", 0, [span(array), const(8, 0), length]))
    job.blocks[0].ops[:0] = ops


def alignment(op: Op, facts: Facts) -> int:
    """Of an access or a span: what C promises or what is known, up to a word of 8 bytes."""
    return min(8, max(op.value, 1 << facts[op.args[0]].zeros))


def grain(op: Op, facts: Facts) -> int:
    """The widest lane of which the access touches only whole ones."""
    return min(alignment(op, facts), 1 << trailing_zeros(op.size // op.args[-1].width))


def shape(program: Program, facts: Facts) -> None:
    """Give each memory the lanes that its accesses need, and drop those that have none."""
    accesses: dict[Memory, list[Op]] = {}
    for op in program.ops():
        if op.memory:
            accesses.setdefault(op.memory, []).append(op)
    program.memories = [memory for memory in program.memories if memory in accesses]
    for memory, ops in accesses.items():
        memory.lane = min(grain(op, facts) for op in ops)
        memory.lanes = 1 << (max(op.size for op in ops) // memory.lane - 1).bit_length()
