"""Runs the Bats and pytest files on all cores."""

import os
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from labkit.cases.expectation import read_expectation
from labkit.environment import capture, in_parallel
from labkit.failures import Unavailable
from labkit.folders import ROOT, TEST_BUILD, locked
from labkit.suite.tally import TestResult, read_junit, read_tap, show_results, summarise
from labkit.terminal import describe
from labkit.toolchain import tools
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.config import current_toolchain, offer_cuobjdump, shell_variables
from labkit.toolchain.needs import require
from linklab.catalogue import Case, cases

TESTS = ROOT / "tests"


@dataclass(frozen=True)
class Job:
    """One run of Bats or pytest. Its files go in order, so they can share what they build."""

    name: str
    files: list[Path]
    case: Case | None = None


def run_suite(only: Case | None = None) -> int:
    toolchain = current_toolchain()
    chosen = [only] if only else cases()
    shared = sorted(TESTS.glob("case/*.bats"))
    jobs = [Job(c.directory.name, [c.directory / "test.bats", *shared], c) for c in chosen]
    if not only:
        # The long jobs start first, and the short ones fill the cores at the end.
        jobs = [*_file_jobs("cli/**/*.bats"), *jobs, *_file_jobs("unit/**/test_*.py")]
    _fetch_ahead(toolchain, chosen)
    bats = tools.bats()
    pytest = [] if only else tools.python_packages("pytest")
    print(describe(toolchain), flush=True)

    results: dict[str, list[TestResult]] = {}
    running = in_parallel(lambda job: _run_job(job, toolchain, bats, pytest), jobs)
    for count, job, (tests, seconds) in running:
        results[job.name] = tests
        show_results(f"{count} {job.name} ({seconds:.0f} s)", tests)
    return summarise(results)


def _file_jobs(pattern: str) -> list[Job]:
    return [Job(str(path.relative_to(ROOT)), [path]) for path in sorted(TESTS.glob(pattern))]


def _fetch_ahead(toolchain: Toolchain, chosen: list[Case]) -> None:
    """Downloads happen here, where their progress shows, and not inside a test."""
    require("cuobjdump", toolchain)
    offer_cuobjdump(toolchain)
    needs = {need for case in chosen for need in read_expectation(case, toolchain.platform).needs}
    for need in sorted(needs | {"cmake"}):
        try:
            require(need, toolchain)
        except Unavailable as error:
            print(f"Some tests will be skipped: {error}", file=sys.stderr)


def _run_job(
    job: Job, toolchain: Toolchain, bats: Path, pytest: list[Path]
) -> tuple[list[TestResult], float]:
    env = shell_variables(toolchain) | {"CASE": job.case.directory.name if job.case else ""}
    with locked(TEST_BUILD / job.name.replace("/", "-"), waiting=f"testing {job.name}"):
        start = time.monotonic()
        if job.files[0].suffix == ".bats":
            ran = capture([bats, "--tap", "--print-output-on-failure", *job.files], ROOT, env)
            results = read_tap(ran.stdout, ran.returncode)
        else:
            results = _run_pytest(job, env | {"PYTHONPATH": os.pathsep.join(map(str, pytest))})
    return results, time.monotonic() - start


def _run_pytest(job: Job, env: dict[str, str]) -> list[TestResult]:
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.xml")
        options = [f"--junit-xml={report}", f"--basetemp={scratch}/tmp"]
        env |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        ran = capture([sys.executable, "-m", "pytest", *options, *job.files], ROOT, env)
        return read_junit(report, ran.stdout, ran.returncode)
