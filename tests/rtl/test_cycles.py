"""A change that costs cycles does not pass unnoticed. `pqsilicon bench` gives the real figures."""

import pytest

from pqsilicon import run_bench

# Each operation on the bench's first inputs.
CEILINGS = {
    ("keccak", "SHA3-256"): [37],
    ("mlkem-compact", "ML-KEM-768"): [4842, 6397, 8626, 13378, 431, 543],
    ("mlkem-fast", "ML-KEM-768"): [1398, 1968, 2545, 3904, 236, 415],
    ("mlkem-wide", "ML-KEM-768"): [779, 1090, 1437, 2084, 188, 346],
    ("mlkem-masked", "ML-KEM-768"): [5938, 7477, 10103, 15739, 431, 689],
    ("mlkem-tiny", "ML-KEM-768"): [11709, 14304, 17603, 28005, 815, 2078],
    ("mldsa-compact", "ML-DSA-44"): [8564, 71009, 11400, 79547],
    ("mldsa-fast", "ML-DSA-44"): [3393, 16504, 2958, 19862],
    ("mldsa-wide", "ML-DSA-44"): [2497, 12140, 2069, 14407],
    ("mldsa-tiny", "ML-DSA-44"): [8843, 93384, 11400, 101885],
    ("mldsa-verify", "ML-DSA-44"): [11400],
    ("saber-compact", "Saber"): [10335, 13334, 16326],
    ("saber-fast", "Saber"): [1259, 1412, 1559],
    ("slhdsa", "SLH-DSA-SHAKE-128f"): [113187, 2648822, 162313],
    ("slhdsa-all", "SLH-DSA-SHA2-128f"): [314890, 7361701, 456678],
    ("falcon-verify", "Falcon-512"): [1405],
}


@pytest.mark.parametrize(("design", "name"), CEILINGS)
def test_no_operation_has_grown_longer(design, name):
    operations = run_bench(design, name, runs=1).operations
    for op, ceiling in zip(operations, CEILINGS[design, name], strict=True):
        assert operations[op].cycles.max <= ceiling, op
