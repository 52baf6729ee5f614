"""One function as one SystemVerilog module: a state machine with its own datapath.

A state's logic stands inside its branch of the `case`, so a simulator evaluates only the states
that run. Where both processes need a variable, both compute it, and synthesis merges the two.
"""

from collections.abc import Callable, Iterator

from ..ir import ACCESSES, STOP, Block, Edge, Function, Memory, Op, Program
from ..passes.wires import bits_of, resized, wire
from . import ports
from .lifetimes import LEAVING
from .schedule import Schedules, multipliers
from .text import between, comment, indented
from .values import State, Values, literal


class ModuleWriter:
    def __init__(
        self, program: Program, function: Function, schedules: Schedules, names: dict[str, str]
    ) -> None:
        self._program, self._function, self._names = program, function, names
        self._schedules = schedules
        self._values = Values(function, schedules, names)
        self._numbers = {block: number for number, block in enumerate(function.blocks)}
        self._states = [(b, at) for b in function.blocks for at in range(schedules[b].interval)]
        self._stages = max(schedules[block].stages for block in function.blocks)
        self._multipliers = multipliers(schedules)

    def parts(self) -> dict[str, object]:
        """What function.sv.j2 needs."""
        lookups = (op.memory for op in self._function.ops() if op.kind == "lookup")
        return {
            "states": [self._state_name(*state) for state in self._states],
            "stages": self._stages,
            "tables": dict.fromkeys(lookups),
            "values": self._values,
            "requests": self._branches(self._ask),
            "steps": self._branches(self._step),
        }

    def _state_name(self, block: Block, phase: int = 0) -> str:
        return f"B{self._numbers[block]}_{phase}"

    def _branches(
        self, statements: Callable[[State, Block, int], list[str]]
    ) -> Iterator[tuple[str, str, str, list[str]]]:
        """For each state with statements: its name, the signal that it awaits, a note, and them."""
        for block, phase in self._states:
            state, done = self._values.state(block), ""
            if body := statements(state, block, phase):
                if block.waits and not phase:
                    done = "1'b0" if block.waits == STOP else f"{self._names[block.waits]}_done_i"
                note = "" if phase else self._note(block)
                yield self._state_name(block, phase), done, note, [*state.variables(), *body]

    def _note(self, block: Block) -> str:
        plan = self._schedules[block]
        place = block.loop or next((op.place for op in block.ops if op.place.line), None)
        if place is None:
            return ""
        kind = f"loop at interval {plan.interval}, " if plan.stages > 1 else ""
        return f"{kind or 'loop, ' * bool(block.loop)}{comment(place)}"

    def _when(self, block: Block, cycle: int, body: list[str]) -> list[str]:
        """The statements, for an iteration that is in that cycle."""
        plan = self._schedules[block]
        if plan.stages == 1:
            return body
        test = f"if (valid_q[{cycle // plan.interval}])"
        return [f"{test} {body[0]}"] if len(body) == 1 else between(f"{test} begin", body)

    # What the function asks of memories, multipliers and other functions.

    def _ask(self, state: State, block: Block, phase: int) -> list[str]:
        plan, lines = self._schedules[block], []
        for op in block.ops:
            cycle = plan.start[op]
            if op.kind not in (*ACCESSES, "product", "call") or cycle % plan.interval != phase:
                continue
            args = [state.read(arg, cycle) for arg in op.args]
            if op.memory:
                lines += self._access(state, block, op, op.memory)
            elif op.kind == "call":
                start, *others = ports.of_callee(self._program, op.callee, self._names[op.callee])
                lines.append(f"{start.name} = 1'b1;")
                lines += [f"{port.name} = {arg};" for port, arg in zip(others, args, strict=False)]
            else:
                unit = plan.multiplier[op]
                factors = ports.of_multiplier(unit, self._multipliers[unit])
                for port, arg in zip(factors, args, strict=False):
                    lines.append(f"{port.name} = {port.width}'($signed({arg}));")
        return lines

    def _access(self, state: State, block: Block, op: Op, memory: Memory) -> list[str]:
        enable, address, data = ports.of_memory(memory, op.kind)
        cycle, guard = self._schedules[block].start[op], op.args[-1]
        each = op.size // memory.lane // guard.width
        lanes = [bit for bit in guard.bits or bits_of(guard) for _ in range(each)]
        enabling = f"{enable.name} = {state.read(wire(resized(lanes, enable.width)), cycle)};"
        lines = self._when(block, cycle, [enabling])
        lines.append(f"{address.name} = {state.read(op.args[0], cycle)};")
        if op.kind == "store":
            lines.append(f"{data.name}[{8 * op.size - 1}:0] = {state.read(op.args[1], cycle)};")
        return lines

    # Registers, and the way from state to state.

    def _step(self, state: State, block: Block, phase: int) -> list[str]:
        plan, values, lines = self._schedules[block], self._values, list[str]()
        back = block.back_edge if plan.stages > 1 else None
        copies, lasting = values.lifetimes.copies, values.lifetimes.lasting
        writes = [(op, op, plan.ready[op]) for op in block.ops if copies.get(op)]
        if back:
            pairs = zip(block.params, back.args, strict=True)
            writes += [(param, arg, plan.ready[param] + plan.interval) for param, arg in pairs]
        by_cycle: dict[int, list[str]] = {}
        for op, value, cycle in writes:
            if cycle % plan.interval == phase:
                write = f"{values.register(op)} <= {state.read(value, cycle)};"
                if back and op.kind == "param" and op in lasting:
                    # It keeps its last value, unless another iteration follows.
                    stage = cycle // plan.interval
                    more = f"valid_q[{stage - 1}]" if stage else state.read(back.condition, cycle)
                    write = f"if ({more}) {write}"
                by_cycle.setdefault(cycle, []).append(write)
                for copy in range(1, copies[op]):
                    lines.append(f"{values.register(op, copy)} <= {values.register(op, copy - 1)};")
        for cycle, own in sorted(by_cycle.items()):
            lines += self._when(block, cycle, own)

        if back or phase + 1 < plan.interval:
            lines.append(f"state_q <= {self._state_name(block, (phase + 1) % plan.interval)};")
        if back and phase + 1 == plan.interval:
            more = f"valid_q[0] && {state.read(back.condition, phase)}"
            lines.append(
                f"valid_q[{plan.stages - 1}:0] <= {{valid_q[{plan.stages - 2}:0], {more}}};"
            )
        if phase == (plan.length - 1) % plan.interval:
            leaving = self._leave(state, [edge for edge in block.edges if edge is not back])
            if back:
                alone = literal(plan.stages, 1 << plan.stages - 1)
                leaving = between(f"if (valid_q[{plan.stages - 1}:0] == {alone}) begin", leaving)
            lines += leaving
        return lines

    def _leave(self, state: State, edges: list[Edge]) -> list[str]:
        lines = []
        for index, edge in enumerate(edges):
            target, moves = self._values.lifetimes.ways[edge]
            if target:
                body = [line for move in moves.items() for line in self._move(state, *move)]
                body += [f"valid_q <= {self._stages}'d1;"] * (self._schedules[target].stages > 1)
                body.append(f"state_q <= {self._state_name(target)};")
            else:
                body = [
                    *(f"result_o <= {state.read(arg, LEAVING)};" for arg in edge.args),
                    "done_o <= 1'b1;",
                    "state_q <= Idle;",
                ]
            if len(edges) == 1:
                return body
            test = f"if ({state.read(edge.condition, LEAVING)}) " if index + 1 < len(edges) else ""
            lines += [f"{'end else ' * bool(index)}{test}begin", *indented(body)]
        return [*lines, "end"] if lines else []

    def _move(self, state: State, param: Op, value: Op) -> list[str]:
        """None, if nothing reads the parameter or its register has the value anyway."""
        values, copies = self._values, self._values.lifetimes.copies
        if not copies[param] or (
            copies.get(value) and values.register(value) == values.register(param)
        ):
            return []
        return [f"{values.register(param)} <= {state.read(value, LEAVING)};"]
