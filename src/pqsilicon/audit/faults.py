"""Faults: no single flip of a register lets a forgery pass, or shows a seed or a key on a port."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from .. import progress
from ..errors import CoreFault
from ..model import ParameterSet
from ..sim import Simulator
from .flipper import Effect, Flip, Flipper, Scene, Variable
from .model import FAILED, PASSED, SKIPPED, Check
from .scenes import scenes
from .trials import Session

_PART = "faults"
_RANDOM, _DIRECTED = "random flips", "directed flips"
_BREACHES = {
    Effect.FORGED: "the core accepted it",
    Effect.SEED_SHOWN: "a port showed the seed",
    Effect.KEY_SHOWN: "a port showed the private key",
}
_CONTROL_BITS = 32  # a wider register holds data
_LONGEST_TAIL = 25_000  # cycles from a directed flip to its scene's end
_BATCH = 200

# Cycles from the moments of `Flipper.rehearse`, in a scene with a seed and in one with a forgery.
_AROUND_A_SEED = {"seed": (2,), "output": (-2, -1)}
_AROUND_A_VERDICT = {"status": (-8, -5, -4, -3, -2, -1, 0)}

_Moments = Sequence[tuple[str, int]]


def checks(
    session: Session, core: Simulator, sets: Sequence[ParameterSet], flips: int
) -> Iterator[Check]:
    try:
        chosen = list(scenes(session, core, sets))
        if not chosen:
            yield Check(_PART, _RANDOM, SKIPPED, message="no job has a seed or a signature")
            return
        with Flipper(session.design, power_up_seed=session.seed()) as flipper:
            at_random, directed = _Campaign(_RANDOM, flipper), _Campaign(_DIRECTED, flipper)
            for number, scene in enumerate(chosen, 1):
                moments = flipper.rehearse(scene)
                while missing := flips * number // len(chosen) - at_random.trials:
                    drawn = _random_flips(session.random, flipper.variables, moments, missing)
                    at_random.run(scene, drawn)
                directed.run(scene, _directed_flips(flipper.variables, scene, moments))
    except CoreFault as fault:
        yield Check(_PART, "plain jobs", FAILED, 1, 1, message=str(fault))
    else:
        yield from (at_random.check(), directed.check())


def _random_flips(
    random: Random, variables: Sequence[Variable], moments: _Moments, count: int
) -> list[Flip]:
    """Any register is as likely as any other, so a flag weighs as much as a word of data."""
    registers = [index for index, variable in enumerate(variables) if not variable.is_memory]
    return [
        Flip(random.randint(0, moments[-1][1]), index, random.randrange(variables[index].bits))
        for index in random.choices(registers, k=count)
    ]


def _directed_flips(variables: Sequence[Variable], scene: Scene, moments: _Moments) -> list[Flip]:
    """When the seed moves, before the output starts, and while a verdict is on its way."""
    around, end = _AROUND_A_SEED if scene.seed else _AROUND_A_VERDICT, moments[-1][1]
    cycles = {at + step for name, at in moments for step in around.get(name, ())}
    return [
        Flip(cycle, index, bit)
        for cycle in cycles
        if max(0, end - _LONGEST_TAIL) <= cycle <= end
        for index, variable in enumerate(variables)
        if not variable.is_memory and variable.bits <= _CONTROL_BITS
        for bit in range(variable.bits)
    ]


class _Campaign:
    def __init__(self, name: str, flipper: Flipper) -> None:
        self._name, self._flipper = name, flipper
        self._counts, self._cycles, self._breaches = Counter[Effect](), 0, list[str]()

    @property
    def trials(self) -> int:
        return self._counts.total() - self._counts[Effect.NO_REGISTER]

    def run(self, scene: Scene, flips: list[Flip]) -> None:
        flips = sorted(flips)
        batches = [flips[at : at + _BATCH] for at in range(0, len(flips), _BATCH)]
        with progress.step(f"Auditing {self._name}: {scene.name}", len(batches)) as advance:
            for batch in batches:
                effects, cycles = self._flipper.flip(batch)
                self._counts.update(effects)
                self._cycles += cycles
                self._breaches += [
                    f"{scene.name}, with bit {bit} of {self._flipper.variables[index].name} "
                    f"flipped in cycle {cycle:,}: {_BREACHES[effect]}"
                    for (cycle, index, bit), effect in zip(batch, effects, strict=True)
                    if effect in _BREACHES
                ]
                advance()

    def check(self) -> Check:
        found, trials = self._breaches, self.trials
        more = f"; and {len(found) - 1:,} more" if len(found) > 1 else ""
        result, message = (FAILED, found[0] + more) if found else (PASSED, "")
        effects = {effect.name.lower(): self._counts[effect] for effect in Effect if effect}
        return Check(_PART, self._name, result, trials, trials, self._cycles, message, effects)
