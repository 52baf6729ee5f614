"""The promises of docs/job-interface.md as checks, for the conformance suite's jobs and for a
core's particular ones. A case is anything with a `job`, its `status` and its `outputs`."""

import itertools
from random import Random

from pqsilicon.design import command_word
from pqsilicon.design.model import COMMAND_FIELDS
from pqsilicon.sim import Beat, KeyFlag, Packet, Simulator, Status, Stimulus
from rtl import samples
from rtl.samples import SLOW

_PLAIN = Stimulus()
_SHORT = 2_500  # a job of fewer cycles gets the most trials
_MIDDLING = 30_000  # in `make test`, a job of more cycles pauses only at each stream's ends


def expect(core, case, stimulus=_PLAIN):
    outcome, about = core.run(case.job, stimulus), (case.job.set, case.job.op, stimulus)
    assert (outcome.status, outcome.outputs) == (case.status, case.outputs), about
    assert case.outputs or not outcome.trace.output, about
    return outcome


def refuses(core, command, beats, status, seed=0):
    """The core reads the whole packet and sends nothing. An odd seed adds stalls."""
    trace = core.transact(command, beats, Stimulus.stalling(20 * (seed % 2), seed))
    seen = trace.status, len(trace.output), trace.beats_taken
    assert seen == (status, 0, len(beats)), f"command {command:#x}, seed {seed}"


def first_after_power_up(design, cases):
    for seed, case in enumerate(cases, 1):
        with Simulator(design, power_up_seed=seed) as core:
            expect(core, case)


def every_order(core, cases):
    """One walk has each case after each case (de Bruijn). None changes another's timing."""
    count, cycles = len(cases), {}
    walk = [
        n
        for first in range(count)
        for n in (first, *(m for second in range(first + 1, count) for m in (first, second)))
    ] + [0]
    assert len(set(itertools.pairwise(walk))) == count**2
    for index in walk:
        taken = expect(core, cases[index]).cycles
        assert cycles.setdefault(index, taken) == taken, "an earlier job changed the timing"


def stalls(core, case, seed=0):
    cycles = expect(core, case, Stimulus.stalling(98, seed)).cycles
    floor = samples.floor(core.design, case.job.set, case.job.op)
    percents = [(90, 0), (0, 90), (50, 50), *[(80, 80), (90, 90)] * (floor < _SHORT)]
    for pair in percents if min(floor, cycles) < SLOW else ():
        expect(core, case, Stimulus(*pair, status_stall=80, seed=seed, early_input=seed % 3))


def bubble(core, case, side, beat, cycles):
    expect(core, case, Stimulus(**{f"{side}_bubble": beat}, bubble_cycles=cycles))


def bubbles(core, case, full=False):
    """A pause at each beat in turn, or at as many as the job's cycles allow."""
    trace, random = expect(core, case).trace, Random(0)
    slow = trace.cycles > (SLOW if full else _MIDDLING)
    for side, beats in (("input", trace.beats_taken), ("output", len(trace.output))):
        if slow:
            step, edges = (61, {*range(16), beats - 2, beats - 1}) if full else (997, {beats - 1})
        else:
            every = full or trace.cycles < 200
            step = 1 if every else max(23, trace.cycles // 250 | 1)
            edges = {0, 1, beats - 2, beats - 1}
        for beat in sorted(edges.union(range(0, beats, step)).intersection(range(beats))):
            both = not slow and (beat in edges or trace.cycles < 200)
            for cycles in (1, 700) if both else [random.choice([1, 1, 2, 300, 1500])]:
                bubble(core, case, side, beat, cycles)


def wrong_lengths(core, job, step=None):
    """A packet that ends early or late, and a wrong tkeep at the end of each segment.

    `step` adds both sides of each segment's edge, and every so many beats.
    """
    command, packet = core.encode(job)
    beats, lanes = list(packet), core.design.stream_width // 8
    whole, last = (1 << lanes) - 1, len(beats) - 1
    spans = (-(-span.length // lanes) for span in core.design.plan(job).input)
    ends = {end - 1 for end in itertools.accumulate(spans)}
    places = {0, last - 1, last, *ends}
    if step:
        places |= {*(end + 1 for end in ends), *range(0, last, step)}
    for at in sorted(places.intersection(range(len(beats)))):
        beat, before, after = beats[at], beats[:at], beats[at + 1 :]
        keeps = {beat.keep >> 1} if step or at != last - 1 or at in ends else set()
        keeps |= {whole, *((beat.keep & ~(1 << at % lanes), 0) if step else ())}
        for keep in sorted(keeps - {beat.keep}):
            status = Status.INPUT_LONG if keep > beat.keep else Status.INPUT_SHORT
            refuses(core, command, [*before, beat._replace(keep=keep), *after], status, at)
        if after:
            refuses(core, command, [*before, beat._replace(last=True)], Status.INPUT_SHORT, at)
    unended = [*beats[:-1], beats[-1]._replace(last=False)]
    for extra, keep in [
        (0, beats[-1].keep),
        *[(0, 0), (0, 1), (1, whole), (600, whole)] * bool(step),
    ]:
        longer = [*unended, *[Beat(1, whole, False)] * extra, Beat(1, keep, True)]
        refuses(core, command, longer, Status.INPUT_LONG, extra)


def _field(name):
    return command_word(**{name: (1 << COMMAND_FIELDS[name][1]) - 1})


def _listed(design):
    """The command of each operation, and a mask of the lengths that its caller chooses."""
    for name, layouts in design.layouts.items():
        for layout in layouts.values():
            one, other = (
                layout.plan(samples.lengths(design.sets[name], free)).command for free in (203, 204)
            )
            yield one, sum(mask for mask in map(_field, COMMAND_FIELDS) if (one ^ other) & mask)


def _keyed(design, command):
    """Whether it may be a command of the key slots, which the core's own tests go through."""
    slot = (command & _field("key_slot")) >> COMMAND_FIELDS["key_slot"][0]
    flagged = command & command_word(flags=sum(KeyFlag))
    return design.key_slots and (0 < slot <= design.key_slots or flagged)


def commands(core, step=1):
    """With an empty packet a listed command ends as too short. Any command one bit from a listed
    one is bad, and so is any other mix of small codes and lengths."""
    listed, empty = dict(_listed(core.design)), Packet.of(width=core.design.stream_width)
    for command, free in listed.items():
        for each in {command, command | free & command_word(msg_len=1 << 31)}:
            refuses(core, each, empty, Status.INPUT_SHORT)

    codes = _field("op") | _field("set") | _field("flags")
    flags = range(max(2, 1 << max((c & _field("flags")) >> 16 for c in listed).bit_length()))
    sizes = {0, command_word(msg_len=1 << 31), command_word(ctx_len=1)}
    sizes |= {command & ~codes for command in listed}
    set_codes = {*range(9), *((command & _field("set")) >> 8 for command in listed)}
    tried = {
        command_word(op=op, set=code, flags=flag) | size
        for op, code, flag, size in itertools.product(range(9), set_codes, flags, sizes)
    }
    tried |= {command ^ 1 << bit for command in listed for bit in range(128)} | {2**128 - 1}
    legal = {(command & ~free, free) for command, free in listed.items()}
    masks, whole = set(listed.values()), (1 << core.design.stream_width // 8) - 1
    for n, command in enumerate(sorted(tried)[::step]):
        known = any((command & ~free, free) in legal for free in masks)
        if not known and not _keyed(core.design, command):
            beats = [(n, whole, False)] * (n % 3) + [(0, 0, True)]
            refuses(core, command, beats, Status.BAD_COMMAND, n)


def every_bit_of_a_length(core, job):
    """A core that dropped one would take the packet for complete."""
    command, packet = core.encode(job)
    same = (free for other, free in _listed(core.design) if other == command)
    free = next(same) & (_field("msg_len") | _field("ctx_len")) & ~command
    for bit in (1 << n for n in range(128) if free >> n & 1):
        refuses(core, command | bit, packet, Status.INPUT_SHORT)


def interruptions(core, case):
    """A wiped job says so after the wipe, a reset one says nothing, and the next is right."""
    wipe, random = core.zeroize(), Random(2)
    assert core.reset() == wipe
    total = expect(core, case).cycles
    if total > 12_000:
        resets = [random.randrange(1, total)]
        wipes = [0, 1, random.randrange(total), *range(total - 3, total)]
    else:
        some = random.sample(range(total), total if total < 200 else 10 if total < _SHORT else 4)
        resets = wipes = sorted({*range(4), *some, *range(total - 5, total)})
    for at in wipes:
        held = random.choice([1, 1, 3, 600])
        outcome = core.run(case.job, Stimulus(zeroize_at=at, zeroize_cycles=held))
        assert (outcome.status, outcome.cycles) == (Status.ZEROIZED, at + held + wipe + 1), at
        if total < _SHORT or at == wipes[-1]:
            assert expect(core, case).cycles == total
    for at in resets:
        assert core.run(case.job, Stimulus(reset_at=at or 1)).status is None, at
        if total < _SHORT or at == resets[-1]:
            assert expect(core, case).cycles == total
