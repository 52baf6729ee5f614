"""Robustness: whatever the core is put through, the job ends and the next one is right."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ..design import command_word
from ..design.model import COMMAND_FIELDS
from ..errors import CoreFault
from ..model import Status, status_name
from ..sim import Beat, Simulator, Stimulus
from .model import Check
from .trials import Known, Session, Trial, require

_PART = "robustness"
_CODES = range(COMMAND_FIELDS["msg_len"][0])  # the operation, the set and the flags


def checks(session: Session, core: Simulator, jobs: Sequence[Known]) -> Iterator[Check]:
    bench = _Bench(session, core, jobs)
    yield session.check(_PART, "each job first after a random power-up", bench.power_ups())
    yield session.check(_PART, "every order of two jobs", bench.orders())
    makers: dict[str, Callable[[Known], Trial]] = {
        "stalls": bench.stalls,
        "a reset or a wipe in a job": bench.interruption,
        "short and long streams": bench.wrong_length,
        "garbage commands": bench.garbage_command,
        "garbage inputs": bench.garbage_input,
    }
    for name, make in makers.items():
        yield session.check(_PART, name, [make(known) for known in session.rounds(jobs)])


@dataclass
class _Bench:
    session: Session
    core: Simulator
    jobs: Sequence[Known]

    def power_ups(self) -> list[Trial]:
        def trial(known: Known, seed: int) -> None:
            with Simulator(self.session.design, power_up_seed=seed) as fresh:
                self.session.expect(fresh, known)

        seeded = [(known, self.session.seed()) for known in self.session.rounds(self.jobs)]
        return [(f"{job}, power-up seed {seed}", partial(trial, job, seed)) for job, seed in seeded]

    def orders(self) -> list[Trial]:
        """One walk that has each job after each job once: a de Bruijn sequence of order two."""
        count = len(self.jobs)
        ring = [n for a in range(count) for n in (a, *_pairs_from(a, count))]
        start = self.session.random.randrange(len(ring))
        walk = [self.jobs[n] for n in ring[start:] + ring[: start + 1]]

        def trial(index: int) -> None:
            for known in walk[index if index > 1 else 0 : index + 1]:
                self.session.expect(self.core, known)

        return [(f"{walk[n]} after {walk[n - 1]}", partial(trial, n)) for n in range(1, len(walk))]

    def stalls(self, known: Known) -> Trial:
        random, beats = self.session.random, len(self.core.encode(known.job)[1])
        pauses = [random.choice([0, 30, 90]) for _ in range(3)]
        sent = sum(map(len, known.outputs.values())) * 8 // self.session.design.stream_width
        stimulus = Stimulus(
            pauses[0],
            pauses[1],
            pauses[2],
            self.session.seed(),
            early_input=random.choice([0, 5]),
            input_bubble=random.choice([0, beats - 1, random.randrange(beats)]),
            output_bubble=random.choice([0, max(sent - 1, 0), random.randrange(sent + 1)]),
            bubble_cycles=random.choice([1, 300]),
        )
        about = f"{known}, stalled {pauses[0]}% in, {pauses[1]}% out and {pauses[2]}% at the status"
        return about, partial(self.session.expect, self.core, known, stimulus)

    def interruption(self, known: Known) -> Trial:
        random, last = self.session.random, max(known.cycles - 1, 1)
        cycle = random.choice([1, last, *(random.randint(1, last) for _ in range(4))])
        wipes = random.random() < 0.5
        stimulus = Stimulus(zeroize_at=cycle) if wipes else Stimulus(reset_at=cycle)
        # The harness holds the status against the rules of a wipe.
        about = f"{known}, {'wiped' if wipes else 'reset'} in cycle {cycle:,}"
        return self._then_next(about, lambda: self.session.attempt(self.core, known, stimulus))

    def wrong_length(self, known: Known) -> Trial:
        random = self.session.random
        command, packet = self.core.encode(known.job)
        count, lanes = len(packet), self.session.design.stream_width // 8
        shorter = [1, count - 1, random.randint(1, count - 1)] if count > 1 else []
        size = random.choice([*shorter, count + 1, count + 1, count + random.randint(2, 300)])

        def abuse() -> None:
            extra = Beat(random.getrandbits(8 * lanes), (1 << lanes) - 1, False)
            beats = [*packet, *[extra] * (size - count)][:size]
            sent = [beat._replace(last=n == size - 1) for n, beat in enumerate(beats)]
            wanted = Status.INPUT_SHORT if size < count else Status.INPUT_LONG
            self._transact(known, command, sent, wanted)

        return self._then_next(f"{known}, with {size} beats for {count}", abuse)

    def garbage_command(self, known: Known) -> Trial:
        random, design = self.session.random, self.session.design
        good, packet = self.core.encode(known.job)
        listed = {
            command_word(**layout.codes())
            for layouts in design.layouts.values()
            for layout in layouts.values()
        }
        low = (1 << len(_CODES)) - 1
        unlisted = [good ^ 1 << bit for bit in _CODES if (good ^ 1 << bit) & low not in listed]
        lowest = COMMAND_FIELDS["reserved" if design.key_slots else "key_slot"][0]
        reserved = 1 << random.choice(range(lowest, 128))
        choices = [good | reserved, random.getrandbits(128) | reserved, random.choice(unlisted)]
        command = random.choice(choices)
        # A core may know more commands than its manifest lists, but none with a reserved bit.
        wanted = Status.BAD_COMMAND if command >> lowest else None
        return self._then_next(
            f"the command 0x{command:032X}",
            lambda: self._transact(known, command, list(packet), wanted),
        )

    def garbage_input(self, known: Known) -> Trial:
        random, inputs = self.session.random, known.job.inputs
        names = [n for n in inputs if inputs[n] and n not in self.session.design.kept_inside]
        names = random.choice([names, random.sample(names, min(len(names), 1))])
        fills: dict[str, Callable[[int], bytes]] = {
            "zeros": bytes,
            "ones": lambda size: b"\xff" * size,
            "random bytes": random.randbytes,
        }
        how = random.choice([*fills, "random bytes"])
        garbage = {name: fills[how](len(inputs[name])) for name in names}
        job = replace(known.job, inputs={**inputs, **garbage})
        own = self.session.design.sets[job.set].own
        forged = job != known.job and job.op.startswith("verify") and not own

        def abuse() -> None:
            status = self.session.attempt(self.core, replace(known, job=job)).status
            require(not forged or status != Status.ACCEPT, "the core accepted it")

        return self._then_next(f"{known}, with {how} for {', '.join(names) or 'nothing'}", abuse)

    def _transact(self, known: Known, command: int, beats: list[Beat], wanted: int | None) -> None:
        for job in known.needs if known.job.slot else ():
            self.session.run(self.core, job)
        stalls = Stimulus.stalling(self.session.random.choice([0, 30]), self.session.seed())
        limit = stalls.allowance(self.session.design.cycle_limit(known.job), len(beats))
        trace = self.session.transact(self.core, command, beats, replace(stalls, cycle_limit=limit))
        require(
            wanted in (None, trace.status),
            f"the status is {status_name(trace.status)}, expected {status_name(wanted)}",
        )

    def _then_next(self, about: str, abuse: Callable[[], object]) -> Trial:
        # Short jobs show as well as long ones what the last job left behind.
        following = min(self.session.random.choices(self.jobs, k=2), key=lambda job: job.cycles)

        def trial() -> None:
            abuse()
            try:
                self.session.expect(self.core, following)
            except CoreFault as fault:
                raise CoreFault(f"the next job, {following}, failed: {fault}") from None

        return about, trial


def _pairs_from(first: int, count: int) -> Iterator[int]:
    for second in range(first + 1, count):
        yield from (first, second)
