"""The passes, in order."""

from ..directives import Directives
from ..ir import Program
from . import (
    arguments,
    branches,
    dependence,
    expand,
    facts,
    loops,
    memories,
    narrow,
    pointers,
    recursion,
    traffic,
)
from .simplify import simplify

WRAPPER = "pqs_job.c"
Widths = expand.Widths | None


def lower(program: Program, depth: int, wide: bool) -> Widths:
    """Up to where every access has its memory, but loops and widths are still as in the C.

    `depth` bounds recursion. Unless accesses may be `wide`, returns the widest for each memory.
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
    loops.note_ranges(program)
    return widths


def finish(program: Program, widths: Widths, chosen: Directives) -> Directives:
    """The rest: loops get their forms, memories their lanes, accesses their dependences and values
    their widths. Returns what could be done of what was `chosen`."""
    done = loops.restructure(program, chosen)
    for function in program.functions.values():
        branches.flatten(function)
        branches.split_at_calls(function)
        simplify(function)

    known = facts.analyse(program)
    widest = (widths or {}) | expand.rom_widths(program, known)
    for function in program.functions.values():
        for rewrite in (traffic.reuse, traffic.merge) if widths is None else (traffic.reuse,):
            addresses = dependence.Addresses(known)
            for block in function.blocks:
                rewrite(block, addresses)
            simplify(function)
        expand.wide_accesses(function, widest)
        simplify(function)

    program.functions = {function.name: function for function in program.callers_first()}
    known = facts.analyse(program)
    memories.shape(program, known)
    addresses = dependence.Addresses(known)
    for function in program.functions.values():
        for block, entries in function.entries().items():
            edges = [edge for _, edge in entries]
            block.dependences = list(dependence.dependences(block, edges, addresses))
    narrow.narrow(program, known)
    return done
