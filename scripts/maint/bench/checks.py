"""`make bench-checks`: times `make check-8` against the commands that it ran, run bare."""

import os
import re
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
CASE = "08-missing-rdc"
ROUNDS = 5
EDITS = {"one source": "main.cu", "a header of both sources": "colour.cuh"}


def timed(command: Sequence[str], folder: Path) -> tuple[float, float, str]:
    """Seconds on the clock, seconds of CPU, and what it printed."""

    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    started, used = time.monotonic(), cpu()
    result = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
    return time.monotonic() - started, cpu() - used, result.stdout


def one_round(check: Sequence[str], edited: Path) -> tuple[float, ...]:
    with edited.open("a") as file:
        print(f"// {time.time_ns()}", file=file)
    *of_check, printed = timed(check, ROOT)
    commands = re.findall(r"^  \$ (?!\./app)((?:.*\\\n)*.*)", printed, re.MULTILINE)
    *bare, _ = timed(["sh", "-ec", "\n".join(commands)], ROOT / "build/check" / CASE / "attempt")
    return *of_check, *bare


def main() -> None:
    # Python keeps its byte code unless it is told not to, and compiling it is no part of a check.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print(f"Medians of {ROUNDS} alternating rounds, in seconds.\n")
    print("| edit | bare commands | `make check-8` | ratio | ratio of CPU time |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as work:
        timed(["make", "try-8", f"LAB_WORK={work}"], ROOT)
        shutil.copy(ROOT / "cases" / CASE / "fixed" / "Makefile", Path(work, CASE))
        check = ["make", "check-8", f"LAB_WORK={work}"]
        timed(check, ROOT)
        for name, file in EDITS.items():
            rounds = [one_round(check, Path(work, CASE, file)) for _ in range(ROUNDS)]
            wall, cpu, bare_wall, bare_cpu = map(statistics.median, zip(*rounds, strict=True))
            figures = [bare_wall, wall, wall / bare_wall, cpu / bare_cpu]
            print(f"| {name} | {' | '.join(f'{x:.2f}' for x in figures)} |", flush=True)


if __name__ == "__main__":
    main()
