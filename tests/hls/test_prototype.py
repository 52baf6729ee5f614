"""What the compiler learns of a function's parameters."""

import pytest

from pqsilicon import InputError
from pqsilicon.hls.front import prototype


def test_lengths_come_from_the_definition_and_through_typedefs(c_file, tmp_path):
    source = c_file(
        """typedef int16_t row[3];
        typedef struct { int32_t words[3]; } state[1];
        void top(uint8_t *, const row *, state, char *, int (*)[4], int);
        void top(uint8_t a[static 4], const row b[2], state c, char d[restrict 2], int (*e)[4],
                 register int f) {}"""
    )
    found = prototype.read([source], [], "top", tmp_path).parameters
    assert [(p.name, p.element, p.count, p.constant, p.signed) for p in found] == [
        ("a", 1, 4, False, False),
        ("b", 2, 6, True, True),
        ("c", 12, 1, False, False),
        ("d", 1, 2, False, True),
        ("e", 4, None, False, True),
        ("f", 4, 1, False, True),
    ]


@pytest.mark.parametrize(
    ("heading", "message"),
    [
        ("typedef int (*call)(int); void top(call f)", "top takes `f`, which a job cannot carry"),
        ("void top(int a, ...)", "top takes `...`"),
        ("void top(double a[2])", "a of top is floating point"),
        ("struct s; void top(struct s *a)", "a of top has a type that this file declares"),
    ],
)
def test_what_a_job_cannot_carry_is_named(c_file, tmp_path, heading, message):
    with pytest.raises(InputError, match=f"mine.c:4: {message}"):
        prototype.read([c_file(f"{heading} {{}}")], [], "top", tmp_path)
