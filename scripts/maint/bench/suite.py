"""What `make test-cases` and `make test` cost, in compiles of an empty kernel."""

import os
import tempfile
from pathlib import Path
from statistics import median

from labkit.environment import in_parallel
from labkit.failures import LabError
from labkit.folders import BUILD, TEST_BUILD
from labkit.markdown import table
from labkit.suite.jobs import VERDICTS, every_job, run_jobs
from labkit.suite.tally import summarise
from labkit.toolchain.config import current_toolchain
from maint.bench.timing import measure

# A job counts for the first of these folders that holds it. A case's job has only its own name.
PARTS = {
    "tests/cli/recipes/": "recipes",
    "tests/cli/capstone/": "capstone",
    "tests/cli/diagnoser/": "diagnoser",
    "tests/cli/exercises/": "exercises",
    "tests/cli/": "other commands",
    "tests/unit/": "units",
    "": "cases",
}


def bench_suite() -> int:
    if TEST_BUILD.exists() or (BUILD / "check").exists():
        raise LabError("the tests would reuse what is in build/, so run `make clean` first")
    jobs = every_job()
    if not (of_cases := [job for job in jobs if job.is_dir()]):
        raise LabError("the costs are given for each case, so TESTS must name at least one")
    unit = _one_compile()
    whole = run_jobs(jobs)
    status = summarise(whole)
    verdicts = run_jobs(of_cases, VERDICTS)
    status |= summarise(verdicts)

    costs = {"`make test-cases`": sum(each.cpu_seconds for each in verdicts.values())}
    costs["`make test`"] = sum(each.cpu_seconds for each in whole.values())
    costs |= dict.fromkeys(PARTS.values(), 0.0)
    for job, outcome in whole.items():
        costs[next(PARTS[top] for top in PARTS if job.startswith(top))] += outcome.cpu_seconds
    count = len(verdicts)
    rows = [[name, f"{cpu:.0f}", f"{cpu / unit / count:.1f}"] for name, cpu in costs.items()]
    print(f"\nA compile takes {unit:.2f} s of CPU time. The number of cases is {count}.\n")
    print(table([["tests", "CPU, s", "compiles for each case"], *rows]))
    return status


def _one_compile() -> float:
    """The median of three on each core, since the tests keep every core busy too."""
    toolkit = current_toolchain().toolkit
    nvcc = [toolkit.nvcc, "-ccbin", toolkit.cxx, "-c", "empty.cu", "-o"]
    objects = [f"{number}.o" for number in range(3 * len(os.sched_getaffinity(0)))]
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "empty.cu").write_text("__global__ void empty() {}\n")
        compiles = in_parallel(lambda name: measure([*nvcc, name], Path(scratch)), objects)
        return median(cost.cpu for _, _, cost in compiles)
