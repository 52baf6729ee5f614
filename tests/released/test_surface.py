"""A program written against a release keeps working: nothing of its surface has gone."""

import importlib
import json
from contextlib import suppress

import pytest

from released import surface

# NIST's errata to FIPS 204 raised the least bound. `extended.toml` shows that 814 is still legal.
CORRECTED = {
    *(f"design mldsa-{name}: MAX_ATTEMPTS default=814" for name in ("compact", "fast", "verify")),
    "rtl pqs_mldsa: #3:MAX_ATTEMPTS=814",
    # In 600 s no large design was routed. A limit that a caller gives means what it did.
    "cli pqsilicon synth: --time-limit VALUE default=600.0",
    "python pqsilicon.synthesize: time_limit=600.0",
    # No design had been routed at 160 MHz. It remains the clock of one that has no routed figure.
    "cli pqsilicon offload: --mhz VALUE default=160.0",
    "python pqsilicon.run_offload: mhz=160.0",
}
# Inner names that were deleted or moved. None of them was public.
RETIRED = {
    "cli.keys": "Uio",
    "cli.power": "measured",
    "hls.back.model": "model",
    "hls.back.module": "LINT header table",
    "hls.back.text": "joined listed",
    "hls.back.top": "Command",
    "hls.directives": "Body bodies choose",
    "hls.output": "check_folder",
    "host.catalog": "FORMAT source header",
    "host.outputs": "check",
    "host.keys": "holds_key",
    "study.measured.calibration": "amperes",
    "study.offload.plot": "check",
    "study.remember": "own_code",
    "vectors.mldsa_reference": "PREHASHES prehash",
    "vectors.rsp": "readable",
    "vectors.slhdsa_reference": "randomizer",
    "vectors.suites.mldsa": "write_record",
}


def stored(release, modules):
    facts = json.loads((release / "surface.json").read_text())
    return {name: facts[name] for name in facts if name.startswith("module ") == modules}


def test_the_public_surface_is_all_there(release, kem_export):
    broken = surface.broken(stored(release, modules=False), surface.take(kem_export))
    changed = [fact for fact in broken if fact not in CORRECTED]
    assert not changed, "\n".join(changed)


def test_every_import_path_keeps_working(release):
    missing = []
    for subject, names in stored(release, modules=True).items():
        path, module = subject.removeprefix("module "), None
        with suppress(ModuleNotFoundError):
            module = importlib.import_module(path)
        kept = set(names) - set(RETIRED.get(path.removeprefix("pqsilicon."), "").split())
        missing += [f"{path}.{n}" for n in kept if not hasattr(module, n)] if module else [path]
    assert not missing, "\n".join(sorted(missing))


@pytest.mark.parametrize(
    ("today", "broken"),
    [
        (lambda design, runs=1, seed=0: None, []),
        (lambda design=None, runs=1: None, []),
        (lambda design: None, ["1:runs", "runs=1"]),
        (lambda design, runs=2: None, ["runs=1"]),
        (lambda design, seed=0, runs=1: None, ["1:runs"]),
        (lambda design, runs=1, *, seed: None, ["needs seed"]),
    ],
)
def test_an_addition_passes_and_any_other_change_fails(today, broken):
    old, new = ({"f": list(surface.signature(f))} for f in (lambda design, runs=1: None, today))
    assert list(surface.broken(old, new)) == [f"f: {fact}" for fact in broken]
