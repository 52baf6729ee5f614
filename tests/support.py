"""What several test files share."""

import json
import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from evidence import sources
from pqsilicon import load_design
from pqsilicon.model import Answer, Status
from pqsilicon.schemes.mlkem import suite as mlkem
from pqsilicon.tools import install

ROOT = Path(__file__).resolve().parents[1]
VECTORS = ROOT.parent / "shared" / "vectors"
CORES = ROOT / "tests" / "cores"
TOY = CORES / "toy.toml"
NTT = ROOT / "examples" / "own-core" / "ntt.toml"
VAULT = CORES / "vault.toml"
SLOTS = CORES / "slots.toml"
FAULTS = {
    name: int(value)
    for name, value in re.findall(r"(\w+) = (\d+);", (CORES / "toy_faults.svh").read_text())
}

needs_vectors = pytest.mark.skipif(not VECTORS.is_dir(), reason=f"no vector folder at {VECTORS}")


def cli(*arguments, cwd=None, env=None, python=sys.executable):
    """Run the command line as a user does. No run may end in a traceback."""
    done = subprocess.run(
        [python, "-m", "pqsilicon", *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, **(env or {})},
        capture_output=True,
        text=True,
        check=False,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def cli_json(*arguments, status=0, **options):
    done = cli(*arguments, "--json", **options)
    assert done.returncode == status, done.stderr
    report = json.loads(done.stdout)
    assert report["schema"] == 1
    return report


def icarus(out, status=0):
    """Run an export's testbench by the two commands of its README, and give what they printed."""
    commands = re.search(r"^iverilog .*\n.*", (out / "README.md").read_text(), re.MULTILINE)[0]
    done = subprocess.run(
        ["sh", "-ec", commands],
        cwd=out,
        env=install.icarus().environment(),
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stderr) == (status, ""), done.stdout + done.stderr
    return done.stdout


def extending(folder, base, text="", name="mine.toml"):
    """Write a manifest that extends `base`."""
    path = folder / name
    path.write_text(f"format = 1\nextends = {json.dumps(str(base))}\n{text}\n", encoding="utf-8")
    return path


def faulty_toy(folder, fault):
    return extending(folder, TOY, f"operations.invert.flags = {FAULTS[fault]}")


def edited(design, file, old, new):
    """The design with one piece of one source file replaced."""
    loaded = load_design(design)
    return replace(loaded, rtl=sources.edited(loaded.rtl, file, old, new))


def library_kem(job):
    """A stand-in for a core, in tests of the readers alone."""
    return Answer(Status.OK, mlkem.reference(job))
