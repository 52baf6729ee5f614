"""A function that calls itself becomes a loop with a stack of frames in memory."""

from ..builder import Builder
from ..ir import FAULT, POINTER, STOP, Array, Block, Edge, Function, Op, const, jump


def remove(function: Function, depth: int) -> None:
    """`depth` is the most activations at once. One more ends the job with a fault."""
    calls = [op for op in function.ops() if op.kind == "call" and op.callee == function.name]
    if calls:
        _Rewriter(function, depth).rewrite(calls)


def _at(array: Array, offset: int = 0) -> Op:
    return Op("address", POINTER, value=offset, arrays=frozenset([array]))


class _Rewriter:
    def __init__(self, function: Function, depth: int) -> None:
        self._function, self._depth = function, depth
        self._own = list(function.locals)
        self._level = self._new_array("level", 4)
        self._slots: dict[object, int] = {}
        self._frames = self._new_array("frames", 0)

    def _new_array(self, name: str, size: int) -> Array:
        array = Array(f"{self._function.place.function}.{name}", size, 8)
        self._function.locals.append(array)
        return array

    def _builder(self, ops: list[Op]) -> Builder:
        return Builder(ops, self._function.place)

    def _get_level(self, build: Builder) -> Op:
        level = build.load(_at(self._level), _at(self._level), 4, 4)
        return build("and", level, (1 << self._depth.bit_length()) - 1)

    def _set_level(self, build: Builder, level: Op) -> None:
        build.store(_at(self._level), _at(self._level), level, 4)

    def _slot(self, build: Builder, key: object) -> Op:
        row = self._slots.setdefault(key, len(self._slots)) * 8 * self._depth
        return build("add", _at(self._frames, row), build("shl", self._get_level(build), 3))

    def _save(self, build: Builder, key: object, value: Op) -> None:
        build.store(_at(self._frames), self._slot(build, key), build.resize(value, 64), 8)

    def _restore(self, build: Builder, key: object, width: int) -> Op:
        return build.resize(build.load(_at(self._frames), self._slot(build, key), 8, 8), width)

    def rewrite(self, calls: list[Op]) -> None:
        function, sites = self._function, []
        for call in calls:
            block = next(block for block in function.blocks if call in block.ops)
            rest = function.split(block, block.ops.index(call) + 1)
            sites.append((block, call, rest))
        self._keep_in_frames(self._live_into([rest for _, _, rest in sites]) - set(calls), calls)
        self._link(sites)
        self._frames.size = len(self._slots) * 8 * self._depth
        for array in self._own:
            array.size = (array.size + -array.size % array.align) * self._depth

    def _live_into(self, blocks: list[Block]) -> set[Op]:
        function = self._function
        defined = {block: {*block.params, *block.ops} for block in function.blocks}
        values = set().union(*defined.values())
        live = {block: values.intersection(block.uses()) - defined[block] for block in defined}
        changed = True
        while changed:
            changed = False
            for block in reversed(function.blocks):
                more = set[Op]().union(*(live[s] for s in block.successors)) - defined[block]
                changed |= not more <= live[block]
                live[block] |= more
        return set().union(*(live[block] for block in blocks))

    def _keep_in_frames(self, live: set[Op], calls: list[Op]) -> None:
        """Values that outlive a call go through the frame, and local arrays move with it."""
        live |= {call for call in calls if call.width}
        for block in self._function.blocks:
            old, block.ops = block.ops, []
            build = self._builder(block.ops)
            here = {op: op for op in (*block.params, *old)}
            for param in block.params:
                if param in live:
                    self._save(build, param, param)
            for op in old:
                op.args = [self._fetch(build, arg, live, here) for arg in op.args]
                block.ops.append(op)
                if op in live and op not in calls:
                    self._save(build, op, op)
            for edge in block.edges:
                edge.condition = self._fetch(build, edge.condition, live, here)
                edge.args = [self._fetch(build, arg, live, here) for arg in edge.args]

    def _fetch(self, build: Builder, op: Op, live: set[Op], here: dict[Op, Op]) -> Op:
        if op not in here:
            if op in live:
                here[op] = self._restore(build, op, op.width)
            elif op.kind == "address" and (array := next(iter(op.arrays))) in self._own:
                step = array.size + -array.size % array.align
                here[op] = build("add", op, build("mul", self._get_level(build), step))
        return here.get(op, op)

    def _link(self, sites: list[tuple[Block, Op, Block]]) -> None:
        """A call notes its site and jumps to the start. A return jumps to the noted site."""
        function, start = self._function, self._function.blocks[0]
        result = [Op("param", function.width)] if function.width else []
        leave, back, fault = Block(result), Block(), Block()
        for block in function.blocks:
            for edge in block.edges:
                edge.target = edge.target or leave

        build = self._builder(leave.ops)
        level = self._get_level(build)
        leave.edges = [
            Edge(build("eq", level, 0), None, result[:]),
            Edge(build("ne", level, 0), back),
        ]
        returning = self._builder(back.ops)
        self._set_level(returning, returning("add", level, -1))
        noted = self._restore(returning, "site", 16)
        self._builder(fault.ops).call(STOP, 0, const(16, FAULT))
        fault.edges = jump(None, *(const(function.width, 0) for _ in result))

        for number, (block, call, rest) in enumerate(sites):
            block.ops.remove(call)
            build = self._builder(block.ops)
            self._save(build, "site", const(16, number))
            deeper = build("add", self._get_level(build), 1)
            self._set_level(build, deeper)
            fits = build("ult", deeper, self._depth)
            block.edges = [Edge(fits, start, call.args), Edge(build.negate(fits), fault)]
            landing = Block(edges=jump(rest))
            if result:
                self._save(self._builder(landing.ops), call, result[0])
            back.edges.append(Edge(returning("eq", noted, number), landing))

        entry = Block([Op("param", param.width, name=param.name) for param in start.params])
        self._set_level(self._builder(entry.ops), const(32, 0))
        entry.edges = jump(start, *entry.params)
        function.blocks.insert(0, entry)
        function.sort()
