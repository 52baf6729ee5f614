import pytest

from pqsilicon.hls import Calls, Options, user
from pqsilicon.hls.compiler import compile_subject

HEADERS = "".join(f"#include <{name}.h>\n" for name in ("stdint", "stdlib", "string"))


@pytest.fixture
def c_file(tmp_path):
    """Writes C, whose first line is then line 4."""

    def write(text, name="mine.c"):
        (tmp_path / name).write_text(HEADERS + text + "\n", encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def compiled(c_file):
    """Every stage up to the schedule, checked by the model against the C. It builds no RTL."""

    def run(text, variant="baseline", calls=None, **options):
        subject = user.subject([c_file(text)], "top", [], calls or Calls(cases=3))
        return compile_subject(subject, Options(variant, **options))

    return run
