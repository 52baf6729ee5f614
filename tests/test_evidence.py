"""The proofs, and the tools that measure the tests. `make mutate cover` runs those."""

from dataclasses import replace

import pytest
from pyslang.syntax import SyntaxTree

from evidence import mutation, proofs, sources, syntax
from evidence.syntax import Mutant
from pqsilicon import InputError
from pqsilicon.tools.rtl import Rtl

full = pytest.mark.full
PROOFS = proofs.proofs()
FIRST = list({proof.module: name for name, proof in reversed(PROOFS.items())}.values())
QUICK = {"queue-2", "joiner-8-64", "job_shell", "mlkem_modular", "store_engine"}
QUICK |= {f"port_{bus}" for bus in ("apb", "ahb", "axil", "wishbone")}


def cases(names):
    return [pytest.param(name, marks=[] if name in QUICK else full) for name in names]


@pytest.mark.parametrize("name", cases(PROOFS))
def test_the_proof_holds_and_reaches_its_covers(name):
    assert proofs.counterexample(PROOFS[name]) is None
    assert proofs.unreached(PROOFS[name]) is None


@pytest.mark.parametrize("name", cases(FIRST))
def test_the_proof_fails_on_broken_rtl(name, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    trace = proofs.counterexample(PROOFS[name], broken=True)
    assert "failed assertion" in (trace / "logfile.txt").read_text()


def test_a_cover_out_of_reach_is_a_failure(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert proofs.unreached(replace(PROOFS["queue-2"], reach=2))


@pytest.mark.parametrize("name", FIRST)
def test_the_proof_is_lint_clean(name):
    PROOFS[name].lint()


def test_an_unknown_proof_is_refused():
    with pytest.raises(InputError, match="no proof 'fifo'"):
        proofs.run(["fifo"])


def test_mutants_within_each_other_keep_their_own_numbers():
    text = "x = a && !b;"
    outer, inner = Mutant("f", 4, 11, "a && !b", "a || !b"), Mutant("f", 9, 11, "!b", "b")
    made = mutation.instrumented(text, {inner: 2, outer: 1}).replace("pqs_mutant_pkg::", "")
    assert made == "x = (chosen == 1 ? (a || !b) : (a && (chosen == 2 ? (b) : (!b))));"


def test_only_a_return_that_ends_its_function_becomes_an_assignment():
    text = syntax.with_assignments_for_returns("pqs_mldsa_step_pkg.sv")
    assert "address = 10'd0;" in text and "return guarded;" in text


def test_only_logic_is_mutated_and_every_listed_place_exists():
    found = {(file, mutant.old) for file in syntax.texts() for mutant in syntax.mutants(file)}
    assert ("pqs_queue.sv", "!level || full_o") in found
    assert ("pqs_mlkem_math_pkg.sv", "value[8] && |value[7:0]") in found
    assert ("pqs_keccak_pkg.sv", "2 * x + 3 * y") not in found
    assert ("pqs_ram.sv", "waddr_i == raddr_i") not in found
    assert sum(len(mutation.security_checks(file)) for file in syntax.texts()) > 100
    assert all(all(mutation.explanations(file).values()) for file in syntax.texts())
    assert 0.04 < sum(len(mutation.drawn(file)) for file in syntax.texts()) / len(found) < 0.07


def test_each_broken_check_is_an_expression():
    for file, text in syntax.texts().items():
        if checks := mutation.numbered(mutation.security_checks(file)):
            tree = SyntaxTree.fromText(mutation.instrumented(text, checks))
            assert not any(found.isError() for found in tree.diagnostics), file


def test_a_mutant_keeps_its_number_when_other_code_changes():
    twins = [Mutant("f", at, at + 5, "a + b", "a - b") for at in (0, 10)]
    moved = [
        Mutant("f", 0, 2, "!c", "c"),
        *(Mutant("f", at, at + 3, "a+b", "a-b") for at in (7, 30)),
    ]
    before, after = (list(mutation.numbered(some).values()) for some in (twins, moved))
    assert before == after[1:] and len(set(after)) == 3


@pytest.mark.parametrize("module", ["pqs_ram", "pqs_queue"])
def test_a_build_with_mutants_never_takes_the_place_of_a_plain_one(module, monkeypatch):
    """They share a cache, and a program that reads the mutant's number cannot run without one."""
    plain = Rtl.read(module, sources.files().values()).used()
    numbers = mutation.numbered(syntax.mutants("pqs_queue.sv"))
    monkeypatch.setattr(mutation, "_numbers", lambda f: numbers if f == "pqs_queue.sv" else {})
    built = mutation._mutable(plain)
    same_key, same_files = built.identity == plain.identity, built.sources == plain.sources
    assert same_key == same_files == (module == "pqs_ram")
