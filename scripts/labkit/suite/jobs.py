"""Runs the Bats and pytest files on all cores."""

import os
import sys
import tempfile
import time
from pathlib import Path

from labkit.cases.expectation import read_expectation
from labkit.environment import capture, in_parallel, setting
from labkit.failures import LabError
from labkit.folders import ROOT, TEST_BUILD, locked
from labkit.suite.tally import TestResult, read_junit, read_tap, show_results, summarise
from labkit.terminal import describe
from labkit.toolchain import tools
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.config import current_toolchain, shell_variables
from labkit.toolchain.needs import lacking, require
from linklab.catalogue import Case, cases

TESTS = ROOT / "tests"


def run_suite(only: Case | None = None) -> int:
    toolchain = current_toolchain()
    chosen = [only] if only else cases()
    jobs = [case.directory for case in chosen]
    if not only:
        # The long jobs start first, and the short ones fill the cores at the end.
        jobs = sorted(TESTS.glob("cli/**/*.bats")) + jobs + sorted(TESTS.glob("unit/**/test_*.py"))
        jobs = [job for part in setting("TESTS").split() or ["."] for job in _within(part, jobs)]
    _fetch_ahead(toolchain, chosen)
    bats = tools.bats()
    pytest = [] if only else tools.python_packages("pytest")
    print(describe(toolchain), flush=True)

    results: dict[str, list[TestResult]] = {}
    running = in_parallel(lambda job: _run_job(job, toolchain, bats, pytest), jobs)
    for count, job, (tests, seconds) in running:
        results[_name(job)] = tests
        show_results(f"{count} {_name(job)} ({seconds:.0f} s)", tests)
    return summarise(results)


def _within(part: str, jobs: list[Path]) -> list[Path]:
    if found := [job for job in jobs if job.is_relative_to(ROOT / part)]:
        return found
    raise LabError(f"TESTS names {part}, which is not a file or a folder of tests")


def _name(job: Path) -> str:
    return job.name if job.is_dir() else str(job.relative_to(ROOT))


def _fetch_ahead(toolchain: Toolchain, chosen: list[Case]) -> None:
    """Downloads happen here, where their progress shows, and not inside a test."""
    require("cuobjdump", toolchain)
    needs = {need for case in chosen for need in read_expectation(case, toolchain.platform).needs}
    for need in sorted(needs | {"cmake"}):
        if reason := lacking(need, toolchain):
            print(f"Some tests will be skipped: {reason}", file=sys.stderr)


def _run_job(
    job: Path, toolchain: Toolchain, bats: Path, pytest: list[Path]
) -> tuple[list[TestResult], float]:
    """A job is a file of tests or a case's folder, whose tests share what they build."""
    env = shell_variables(toolchain) | {"CASE": job.name if job.is_dir() else ""}
    files = [job / "test.bats", *sorted(TESTS.glob("case/*.bats"))] if job.is_dir() else [job]
    with locked(TEST_BUILD / _name(job).replace("/", "-"), waiting=f"testing {_name(job)}"):
        start = time.monotonic()
        if job.suffix == ".py":
            results = _run_pytest(job, env | {"PYTHONPATH": os.pathsep.join(map(str, pytest))})
        else:
            ran = capture([bats, "--tap", "--print-output-on-failure", *files], ROOT, env)
            results = read_tap(ran.stdout, ran.returncode)
    return results, time.monotonic() - start


def _run_pytest(file: Path, env: dict[str, str]) -> list[TestResult]:
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.xml")
        options = [f"--junit-xml={report}", f"--basetemp={scratch}/tmp"]
        env |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        ran = capture([sys.executable, "-m", "pytest", *options, file], ROOT, env)
        return read_junit(report, ran.stdout, ran.returncode)
