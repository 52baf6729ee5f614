"""Time `pqsilicon report` on 1,000 made-up points: .venv/bin/python scripts/time_report.py"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from made_up import many_points, write_results

with tempfile.TemporaryDirectory() as folder:
    results = write_results(Path(folder), many_points(1000))
    page = sys.argv[1] if len(sys.argv) > 1 else f"{folder}/report.html"
    start = time.monotonic()
    subprocess.run(
        [sys.executable, "-m", "pqsilicon", "report", results, "--out", page], check=True
    )
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{time.monotonic() - start:.1f} s, {usage.ru_utime + usage.ru_stime:.1f} s of CPU")
