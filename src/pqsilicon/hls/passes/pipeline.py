"""The passes, in order."""

from collections.abc import Container

from ..ir import Place, Program
from . import (
    arguments,
    branches,
    dependence,
    expand,
    facts,
    memories,
    narrow,
    pointers,
    recursion,
    traffic,
)
from .simplify import simplify

WRAPPER = "pqs_job.c"


def lower(program: Program, depth: int, wide: bool, flattened: Container[Place]) -> None:
    """Up to where every access has its memory and its dependences, but widths are still C's.

    `wide` lets neighbouring accesses share a word of 8 bytes. `flattened` names the loops whose
    bodies become one block. `depth` bounds recursion.
    """

    def tidy() -> None:
        for function in program.functions.values():
            simplify(function)

    tidy()
    pointers.analyse(program)
    tidy()
    program.functions = {function.name: function for function in program.callers_first()}
    for function in program.functions.values():
        recursion.remove(function, depth)
    memories.allot(program)
    tidy()
    program.functions = {function.name: function for function in program.callers_first()}
    arguments.unify(program)

    known = facts.analyse(program)
    widths = None if wide else expand.natural_widths(program, known, WRAPPER)
    for function in program.functions.values():
        expand.transfers(function, known, widths)
        expand.divisions(function, known)
        simplify(function)
        branches.flatten(function, flattened)
        branches.split_at_calls(function)
        simplify(function)

    known = facts.analyse(program)
    widths = (widths or {}) | expand.rom_widths(program, known)
    for function in program.functions.values():
        for rewrite in (traffic.reuse, traffic.merge) if wide else (traffic.reuse,):
            addresses = dependence.Addresses(known)
            for block in function.blocks:
                rewrite(block, addresses)
            simplify(function)
        expand.wide_accesses(function, widths)
        simplify(function)


def finish(program: Program) -> None:
    """The rest: memories get their lanes, accesses their dependences and values their widths."""
    program.functions = {function.name: function for function in program.callers_first()}
    known = facts.analyse(program)
    memories.shape(program, known)
    addresses = dependence.Addresses(known)
    for function in program.functions.values():
        for block, entries in function.entries().items():
            edges = [edge for _, edge in entries]
            block.dependences = list(dependence.dependences(block, edges, addresses))
    narrow.narrow(program, known)
