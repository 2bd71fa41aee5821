"""`make bench-cases`: times `make case-N` against its own commands, run bare by a shell."""

import resource
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial

from labkit.cases.build import VARIANTS, Build
from labkit.environment import capture
from labkit.folders import BUILD, ROOT
from linklab.catalogue import Case, cases

ROUNDS = 5


def through_make(case: Case) -> None:
    subprocess.run(["make", f"case-{case.number}"], cwd=ROOT, check=True, capture_output=True)


def bare(case: Case) -> None:
    """The commands that the last `make case-N` recorded, one after another."""
    for variant in VARIANTS:
        build = Build.load(BUILD / case.directory.name / variant)
        capture(["sh", "-c", "\n".join(step.command for step in build.steps)], build.directory)


def timed(work: Callable[[], None]) -> tuple[float, float]:
    """Seconds on the clock, and seconds of CPU."""

    def now() -> tuple[float, float]:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.monotonic(), usage.ru_utime + usage.ru_stime

    start = now()
    work()
    end = now()
    return end[0] - start[0], end[1] - start[1]


def main() -> None:
    print(f"Medians of {ROUNDS} alternating rounds, in seconds.\n")
    print("| case | bare commands | `make case-N` | ratio | ratio of CPU time |")
    print("|---|---|---|---|---|")
    for case in cases()[:5]:
        rounds = [
            (*timed(partial(through_make, case)), *timed(partial(bare, case)))
            for _ in range(ROUNDS)
        ]
        wall, cpu, bare_wall, bare_cpu = map(statistics.median, zip(*rounds, strict=True))
        figures = [bare_wall, wall, wall / bare_wall, cpu / bare_cpu]
        print(f"| {case.number} | {' | '.join(f'{x:.2f}' for x in figures)} |", flush=True)


if __name__ == "__main__":
    main()
