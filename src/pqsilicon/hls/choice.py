"""The profile chooses a directive for each inner loop.

`unroll` follows a fixed rule. `pipeline` schedules each costly loop alone in several forms, and
takes the one that gives the whole design the least area times cycles, by estimate. If that does
not clearly beat `unroll`, it takes for no loop a form that is slower than `unroll`'s.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from .back import area, schedule
from .directives import Directive, Directives
from .ir import JOB, Block, Function, Place, Program
from .passes import copying, facts, loops, nests, pipeline
from .passes.dependence import Addresses
from .profile import LoopCost

_WORTH_PIPELINING = 0.001  # of all cycles
_WORTH_UNROLLING = 0.004
CLEARLY_FASTER = 0.8  # of the cycles that are expected of `unroll`
_MOST_OPS = 320  # in an unrolled body
_MOST_PRODUCTS = 8
_FACTORS = (1, 2, 4, 8)
_MOST_WHOLE = 16  # iterations of a loop that may be unrolled whole


@dataclass(frozen=True)
class Survey:
    """A lowered program, with what it costs when no loop is changed."""

    program: Program
    cycles: int
    area: float
    loops: Mapping[Block, LoopCost]


@dataclass(frozen=True)
class _Site:
    """An inner loop that ran. One place in the C may have several."""

    function: Function
    body: list[Block]
    cost: LoopCost


@dataclass(frozen=True)
class _Estimate:
    cycles: float
    area: float


def _sites(survey: Survey) -> dict[Place, list[_Site]]:
    """The costliest first."""
    found: dict[Place, list[_Site]] = {}
    for function in survey.program.functions.values():
        for header, body in loops.inner_loops(function).items():
            if header.loop and header in survey.loops:
                found.setdefault(header.loop, []).append(
                    _Site(function, body, survey.loops[header])
                )
    return dict(sorted(found.items(), key=lambda item: -_cycles(item[1])))


def _cycles(sites: list[_Site]) -> int:
    return sum(site.cost.cycles for site in sites)


def _size(sites: list[_Site]) -> int:
    return max(1, sum(len(block.ops) for block in sites[0].body))


def unrolled(survey: Survey) -> Directives:
    """Each costly inner loop's body is repeated as often as is affordable."""
    chosen = {}
    for place, sites in _sites(survey).items():
        ops = (op for block in sites[0].body for op in block.ops)
        products = sum(op.kind == "mul" and op.args[1].value.bit_count() != 1 for op in ops)
        trips = sum(s.cost.iterations for s in sites) / max(1, sum(s.cost.entries for s in sites))
        most = min(8, trips / 2 if trips > 8 else trips)
        most = min(most, _MOST_OPS / _size(sites), _MOST_PRODUCTS / max(1, products))
        if most >= 2 and _cycles(sites) >= _WORTH_UNROLLING * survey.cycles:
            chosen[place] = Directive(1 << int(most).bit_length() - 1)
    return chosen


def pipelined(survey: Survey) -> tuple[Directives, float]:
    """Also the cycles that are expected of `unroll`."""
    rule, known = unrolled(survey), facts.analyse(survey.program)
    tables: dict[Place, dict[Directive, _Estimate]] = {}
    chosen: dict[Place, Directive] = {}
    cycles, luts, by_rule = float(survey.cycles), survey.area, float(survey.cycles)

    def choose(place: Place, strict: bool = False) -> None:
        nonlocal cycles, luts
        table, plain = tables[place], Directive()
        was, slowest = table[chosen.get(place, plain)], table[rule.get(place, plain)].cycles
        cycles, luts = cycles - was.cycles, luts - was.area
        allowed = (each for each in table if not strict or table[each].cycles <= slowest)
        chosen[place] = min(
            allowed, key=lambda d: (cycles + table[d].cycles) * (luts + table[d].area)
        )
        cycles, luts = cycles + table[chosen[place]].cycles, luts + table[chosen[place]].area

    for place, sites in _sites(survey).items():
        if place in rule or _cycles(sites) >= _WORTH_PIPELINING * cycles:
            trials = _Trials(survey, known, sites)
            # The design's cycles may still fall, and make a LUT worth fewer of them.
            tables[place] = table = trials.explore(rule.get(place), cycles / luts / 4)
            by_rule += table[rule.get(place, Directive())].cycles - table[Directive()].cycles
            choose(place)
    for place in tables:
        choose(place)
    for place in tables if cycles > CLEARLY_FASTER * by_rule else ():
        choose(place, strict=True)
    return {place: each for place, each in chosen.items() if each != Directive()}, by_rule


class _Trials:
    """Estimates for the loops of one place, which include the loop around each if it is small."""

    def __init__(self, survey: Survey, known: facts.Facts, sites: list[_Site]) -> None:
        self._survey, self._known, self._sites = survey, known, sites
        self._regions = [self._region(site) for site in sites]
        self._table: dict[Directive, _Estimate] = {}
        self._loop_cycles = 0.0

    def _region(self, site: _Site) -> list[Block]:
        function, header = site.function, site.body[0]
        for source, _ in function.entries()[header]:
            around = function.loop_body(source) if source.loop and source not in site.body else []
            calls = any(op.kind == "call" for block in around for op in block.ops)
            small = header in around and len(around) == len(site.body) + 2
            if small and not calls and source in self._survey.loops:
                return around
        return site.body

    def explore(self, rule: Directive | None, price: float) -> dict[Directive, _Estimate]:
        """A larger factor is tried only while it can pay, at that `price` in cycles for a LUT."""
        first = self._try(Directive(pipeline=True))
        plain = first.cycles - self._loop_cycles + _cycles(self._sites)
        self._table[Directive()] = _Estimate(plain, first.area * 0.95)
        slowest = self._try(rule).cycles if rule else plain
        for forms in self._series():
            before = None
            for form in forms:
                now = self._table.get(form) or self._try(form)
                if form not in self._table or (before and now.cycles > 0.9 * before.cycles):
                    break
                if now.cycles / 2 < price * now.area / 4 and now.cycles <= slowest:
                    break
                before = now
        return self._table

    def _series(self) -> Iterator[list[Directive]]:
        factors = [each for each in _FACTORS if each == 1 or each * _size(self._sites) <= _MOST_OPS]
        yield [Directive(factor, True) for factor in factors]
        site = self._sites[0]
        if self._regions[0] is site.body:
            return
        best = min(self._table, key=lambda each: self._table[each].cycles)
        filling = 2 * site.cost.entries * len(self._sites) > 0.02 * self._table[best].cycles
        if filling:
            yield [Directive(factor, True, collapse=True) for factor in factors]
        if site.body[0].back_edge and nests.around(site.function, site.body[0]):
            trips = loops.single(site.function, site.body[0], Addresses(self._known)).fixed_trips
            if trips and trips <= _MOST_WHOLE and trips * _size(self._sites) <= _MOST_OPS:
                yield [Directive(trips, True, collapse=True)]
            for jam in factors[1:]:
                fitting = (each for each in factors if each * jam * _size(self._sites) <= _MOST_OPS)
                yield [Directive(factor, True, jam) for factor in fitting]

    def _try(self, form: Directive) -> _Estimate:
        """It enters the table if it can be done."""
        cycles = luts = self._loop_cycles = 0.0
        possible = False
        for site, region in zip(self._sites, self._regions, strict=True):
            program, place = copying.alone(site.function, region, self._known), site.body[0].loop
            assert place
            done = pipeline.finish(program, None, {place: form})[place]
            schedules = schedule.schedule(program)
            possible |= done == form
            luts += area.of_program(program, schedules)
            cycles += self._count(site, region, done, program.functions[JOB], schedules)
        if possible:
            self._table[form] = _Estimate(cycles, luts)
        return _Estimate(cycles, luts)

    def _count(
        self,
        site: _Site,
        region: list[Block],
        form: Directive,
        function: Function,
        schedules: schedule.Schedules,
    ) -> float:
        cost, outermost = site.cost, self._survey.loops[region[0]].entries
        starts = cost.entries / form.jam
        # Where a loop's runs differ in length, the last pass of each is half empty on average.
        whole, rest = divmod(cost.iterations, max(1, cost.entries))
        trips = cost.iterations / max(1, cost.entries)
        passes = (trips + (form.unroll - 1) / 2) / form.unroll if rest else -(-whole // form.unroll)
        passes = starts * max(1, passes)
        starts = outermost if form.collapse else starts
        looping = {block for header in function.blocks for block in function.loop_body(header)}
        total = 0.0
        for block in function.blocks:
            plan = schedules[block]
            if block.loop == site.body[0].loop and block.back_edge:
                own = (passes - starts) * plan.interval + starts * plan.length
                self._loop_cycles += own
                total += own
            else:
                total += plan.length * (starts if block in looping else outermost)
        return total
