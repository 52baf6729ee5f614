"""The compiler's own IR: functions of blocks of operations on integers of 1 to 64 bits.

It is in SSA form, with block parameters in place of phi nodes. A pointer is a 32-bit integer.

| Kind | Arguments |
|---|---|
| const, address, function, wire | Belong to no block. A wire is a selection of others' bits |
| param | None; the edges into its block give its value |
| add sub mul udiv urem sdiv srem and or xor shl lshr ashr | Two, as wide as the result |
| offset | A pointer and a number of bytes; an add once pointers have been analysed |
| eq ne ult ule slt sle | Two of one width |
| select | A condition and two values |
| zext sext trunc | One |
| load, store | The address, a store's data, and a guard with a bit for each equal part of it |
| copy, move, fill | Destination, source or byte, and length: memcpy, memmove and memset |
| span | A pointer of one of those three, with the arrays that it may reach |
| call | Its arguments, after the function's pointer if there is no `callee` |
| lookup, product, result | A table's word; a shared multiplier's signed product; a call's value |
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..errors import InputError

POINTER = 32
WIDEST = 64
ACCESSES = ("load", "store")
TRANSFERS = ("copy", "move", "fill")
EFFECTS = ("store", "call", *TRANSFERS)
COMPARISONS = ("eq", "ne", "ult", "ule", "slt", "sle")

# The functions that rtl/hls/pqs_hls_port.sv provides: the widths of their arguments and result.
READ, WRITE, STOP = "pqs_read", "pqs_write", "pqs_stop"
PORT_CALLS = {READ: ((8, 8), 64), WRITE: ((64, 8, 8), 0), STOP: ((16,), 0)}
JOB = "pqs_job"
FAULT = 0x80  # the status of a job whose C gave up: exit, abort, or recursion too deep


@dataclass(frozen=True)
class Place:
    file: str = ""
    line: int = 0
    function: str = ""
    ordinal: int = 0
    """Of a loop whose line has several: which one it is, from 1."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    def refuse(self, what: str) -> InputError:
        return InputError(f"{self}: in {self.function}: cannot compile {what}")


@dataclass(eq=False)
class Array:
    """A variable in memory. `pointers` are the places in `content` that hold an address."""

    name: str
    size: int
    align: int
    content: bytes | None = None
    constant: bool = False
    pointers: dict[int, "Op"] = field(default_factory=dict)
    address: int = 0


@dataclass(eq=False)
class Memory:
    """A RAM of `lanes` banks, each `lane` bytes wide, or a ROM of one."""

    name: str
    arrays: list[Array]
    base: int
    size: int
    content: bytes | None = None
    lane: int = 1
    lanes: int = 1

    @property
    def words(self) -> int:
        """Of all banks together. Each has two at least, so that it has an address."""
        return max(2, -(-self.size // (self.lane * self.lanes))) * self.lanes

    @property
    def address_bits(self) -> int:
        return (self.words - 1).bit_length()


Bit = tuple["Op | None", int]
"""A bit of an operation's result, or with None the constant 0 or 1."""


@dataclass(eq=False)
class Origin:
    """An access of the loop `block`, as it was before the loop was unrolled or collapsed."""

    block: "Block"
    apart: set[tuple["Origin", bool]] = field(default_factory=set)
    """Those that it cannot meet: with False in one iteration, and with True in different ones."""


@dataclass(eq=False, slots=True)
class Op:
    kind: str
    width: int
    args: list["Op"] = field(default_factory=list)
    value: int = 0
    """A constant's value, an address's offset, the alignment that C promises an access, or the
    low zero bits that a parameter leaves out."""
    place: Place = Place()
    name: str = ""
    callee: str = ""
    arrays: frozenset[Array] = frozenset()
    """What an access or a span may touch, or what an address names."""
    contexts: int = -1
    """Of an access or a span: a bit for each of its arrays in each kind of call of its function."""
    memory: Memory | None = None
    bits: tuple[Bit, ...] = ()
    disjoint: bool = False
    """Of an add: no bit is set in both arguments."""
    known: tuple[int, int, int] | None = None
    """Of a parameter: its `Fact`, from when its loop's form still showed it."""
    origins: frozenset[tuple[Origin, int]] = frozenset()
    """What an access does the work of, each with the number of its copy of the loop's body."""

    @property
    def size(self) -> int:
        """The bytes of an access."""
        return (self.args[1].width if self.kind == "store" else self.width) // 8

    def may_share(self, other: "Op") -> bool:
        """Whether two accesses can reach the same array in one call of their function."""
        return bool(self.contexts & other.contexts and self.arrays & other.arrays)

    def copy(self, *args: "Op") -> "Op":
        """The same, on other arguments."""
        new = Op(self.kind, self.width, list(args), self.value, self.place, self.name, self.callee)
        new.arrays, new.memory, new.bits = self.arrays, self.memory, self.bits
        new.disjoint, new.known, new.contexts = self.disjoint, self.known, self.contexts
        return new

    def become(self, other: "Op") -> None:
        """Stand for `other`, until `simplify` has replaced every use."""
        self.kind, self.args = "alias", [other]


def const(width: int, value: int) -> Op:
    return Op("const", width, value=value & mask(width))


def mask(width: int) -> int:
    return (1 << width) - 1


def signed(value: int, width: int) -> int:
    return (value & mask(width)) - ((value >> width - 1 & 1) << width)


def trailing_zeros(value: int) -> int:
    return (value & -value).bit_length() - 1 if value else WIDEST


@dataclass(eq=False)
class Edge:
    """Exactly one of a block's edges has a true condition. One with no target returns."""

    condition: Op
    target: "Block | None"
    args: list[Op] = field(default_factory=list)


def jump(target: "Block | None", *args: Op) -> list[Edge]:
    return [Edge(const(1, 1), target, list(args))]


@dataclass(frozen=True)
class Dependence:
    """`after`, `distance` iterations later, starts at least a cycle after `before`."""

    before: Op
    after: Op
    distance: int


@dataclass(eq=False)
class Block:
    params: list[Op] = field(default_factory=list)
    ops: list[Op] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    loop: Place | None = None
    """Where the loop that this block heads is written."""
    dependences: list[Dependence] = field(default_factory=list)
    waits: str = ""
    """The function that has to return before this block starts."""
    pipelined: bool = False
    """Whether its iterations are to overlap."""

    @property
    def successors(self) -> list["Block"]:
        return [edge.target for edge in self.edges if edge.target]

    @property
    def back_edge(self) -> Edge | None:
        """If the block is a whole loop."""
        return next((edge for edge in self.edges if edge.target is self), None)

    def uses(self) -> Iterator[Op]:
        for op in self.ops:
            yield from op.args
        for edge in self.edges:
            yield edge.condition
            yield from edge.args


@dataclass(eq=False)
class Function:
    """No edge leads to the first block, whose parameters are the function's."""

    name: str
    place: Place
    blocks: list[Block]
    width: int
    locals: list[Array] = field(default_factory=list)
    signature: str = ""

    @property
    def params(self) -> list[Op]:
        return self.blocks[0].params

    def ops(self) -> Iterator[Op]:
        for block in self.blocks:
            yield from block.ops

    def sort(self) -> None:
        """Keep the blocks that can be reached, with only the edges of loops leading backwards."""
        done, seen = [], {self.blocks[0]}
        stack = [(self.blocks[0], self.blocks[0].successors)]
        while stack:
            rest = stack[-1][1]
            if not rest:
                done.append(stack.pop()[0])
            elif (successor := rest.pop()) not in seen:
                seen.add(successor)
                stack.append((successor, successor.successors))
        self.blocks = done[::-1]

    def entries(self) -> dict[Block, list[tuple[Block, Edge]]]:
        """The edges into each block, with the blocks that they leave."""
        found: dict[Block, list[tuple[Block, Edge]]] = {block: [] for block in self.blocks}
        for block in self.blocks:
            for edge in block.edges:
                if edge.target:
                    found[edge.target].append((block, edge))
        return found

    def loop_body(self, header: Block) -> list[Block]:
        """Of sorted blocks: the loop that `header` heads, if any, with the loops inside it."""
        entries, later = self.entries(), self.blocks[self.blocks.index(header) :]
        stack = [source for source, _ in entries[header] if source in later]
        body = {header} if stack else set()
        while stack:
            if (block := stack.pop()) not in body:
                body.add(block)
                stack += [source for source, _ in entries[block]]
        return [block for block in later if block in body]

    def split(self, block: Block, index: int) -> Block:
        """Move the operations from `index` on, and the edges, to a new block."""
        rest = Block(ops=block.ops[index:], edges=block.edges)
        block.ops, block.edges = block.ops[:index], jump(rest)
        self.blocks.insert(self.blocks.index(block) + 1, rest)
        return rest


@dataclass(eq=False)
class Program:
    functions: dict[str, Function]
    globals: list[Array]
    memories: list[Memory] = field(default_factory=list)
    text: str = ""
    """The LLVM module that it was read from."""

    def ops(self) -> Iterator[Op]:
        for function in self.functions.values():
            yield from function.ops()

    def callers_first(self) -> list[Function]:
        """The functions that the job can reach. Only a function itself may call it back."""
        done: dict[str, Function] = {}

        def visit(function: Function, path: tuple[str, ...]) -> None:
            for op in function.ops():
                if op.kind != "call" or op.callee in (function.name, *PORT_CALLS):
                    continue
                if op.callee in path:
                    raise op.place.refuse(f"recursion through another function, {op.callee}")
                if op.callee not in done:
                    visit(self.functions[op.callee], (*path, function.name))
            done[function.name] = function

        visit(self.functions[JOB], ())
        return list(reversed(done.values()))
