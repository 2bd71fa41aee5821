"""Times one command, for the benchmarks of the runner and of the diagnoser."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Container, Sequence
from pathlib import Path
from typing import NamedTuple

from labkit.folders import BUILD, ROOT

# An installed program has its byte code ready, as these have after their first run.
_PYTHON = {
    "PYTHONPATH": str(ROOT / "scripts"),
    "PYTHONPYCACHEPREFIX": str(BUILD / "pycache"),
    "PYTHONDONTWRITEBYTECODE": "",
}


class Cost(NamedTuple):
    """What one run of a command took, its children included."""

    wall: float
    cpu: float
    megabytes: float


def measure(command: Sequence[str], folder: Path, statuses: Container[int] = (0,)) -> Cost:
    # Not /dev/null: grep notices that, and stops at the first match.
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=os.environ | _PYTHON, stdout=output)
        _, result, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(result)
        if process.returncode not in statuses:
            sys.exit(f"{' '.join(command)} exited with {process.returncode}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
