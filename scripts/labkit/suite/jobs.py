"""Runs the Bats and pytest files on all cores."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from labkit.cases.expectation import read_expectation
from labkit.environment import clean_environment, in_parallel, setting
from labkit.failures import LabError
from labkit.folders import ROOT, TEST_BUILD, locked
from labkit.suite.tally import Outcome, read_junit, read_tap, show_results, summarise
from labkit.terminal import describe
from labkit.toolchain import tools
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.config import current_toolchain, shell_variables
from labkit.toolchain.needs import lacking, require
from linklab.catalogue import Case, cases

TESTS = ROOT / "tests"
VERDICTS = ("--filter", "^(broken|fixed): ")
"""How Bats picks a case's verdicts from among its tests."""


def run_suite(only: Case | None = None) -> int:
    return summarise(run_jobs([only.directory] if only else every_job()))


def run_verdicts() -> int:
    return summarise(run_jobs(_chosen([case.directory for case in cases()]), VERDICTS))


def every_job() -> list[Path]:
    """The long jobs come first, and the short ones fill the cores at the end."""
    commands, units = (
        sorted(TESTS.glob(files)) for files in ("cli/**/*.bats", "unit/**/test_*.py")
    )
    return _chosen([*commands, *(case.directory for case in cases()), *units])


def run_jobs(jobs: list[Path], bats_options: Sequence[str] = ()) -> dict[str, Outcome]:
    """A job is a file of tests or a case's folder, whose tests share what they build."""
    toolchain = current_toolchain()
    _fetch_ahead(toolchain, jobs, verdicts_only=bats_options == VERDICTS)
    bats = [str(tools.bats()), "--tap", "--print-output-on-failure", *bats_options]
    pytest = tools.python_packages("pytest") if any(job.suffix == ".py" for job in jobs) else []
    print(describe(toolchain), flush=True)

    outcomes = {}
    for count, job, outcome in in_parallel(
        lambda job: _run_job(job, toolchain, bats, pytest), jobs
    ):
        outcomes[_name(job)] = outcome
        times = f"{outcome.seconds:.0f} s, with {outcome.cpu_seconds:.1f} s of CPU time"
        show_results(f"{count} {_name(job)} ({times})", outcome.results)
    return outcomes


def _chosen(jobs: list[Path]) -> list[Path]:
    return [job for part in setting("TESTS").split() or ["."] for job in _within(part, jobs)]


def _within(part: str, jobs: list[Path]) -> list[Path]:
    if found := [job for job in jobs if job.is_relative_to(ROOT / part)]:
        return found
    raise LabError(f"TESTS names {part}, which is not a file or a folder of tests")


def _name(job: Path) -> str:
    return job.name if job.is_dir() else str(job.relative_to(ROOT))


def _fetch_ahead(toolchain: Toolchain, jobs: list[Path], verdicts_only: bool) -> None:
    """Downloads happen here, where their progress shows, and not inside a test."""
    require("cuobjdump", toolchain)
    # A file of tests may build any case, and every lesson has some CMake.
    any_case = any(job.is_file() for job in jobs)
    chosen = [case for case in cases() if any_case or case.directory in jobs]
    needs = {need for case in chosen for need in read_expectation(case, toolchain.platform).needs}
    for need in sorted(needs if verdicts_only else needs | {"cmake"}):
        if reason := lacking(need, toolchain):
            print(f"Some tests will be skipped: {reason}", file=sys.stderr)


def _run_job(job: Path, toolchain: Toolchain, bats: list[str], pytest: list[Path]) -> Outcome:
    env = shell_variables(toolchain) | {"CASE": job.name if job.is_dir() else ""}
    # Python starts thousands of times. It would compile our modules at every start.
    env |= {"PYTHONDONTWRITEBYTECODE": ""}
    files = [job / "test.bats", *sorted(TESTS.glob("case/*.bats"))] if job.is_dir() else [job]
    with locked(TEST_BUILD / _name(job).replace("/", "-"), waiting=f"testing {_name(job)}"):
        start = time.monotonic()
        if job.suffix != ".py":
            output, status, cpu_seconds = _run([*bats, *files], env)
            return Outcome(read_tap(output, status), time.monotonic() - start, cpu_seconds)
        with tempfile.TemporaryDirectory() as scratch:
            report = Path(scratch, "report.xml")
            options = [f"--junit-xml={report}", f"--basetemp={scratch}/tmp"]
            env["PYTHONPATH"] = os.pathsep.join(map(str, pytest))
            env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
            output, status, cpu_seconds = _run([sys.executable, "-m", "pytest", *options, job], env)
            results = read_junit(report, output, status)
        return Outcome(results, time.monotonic() - start, cpu_seconds)


def _run(command: Sequence[str | Path], env: dict[str, str]) -> tuple[str, int, float]:
    """Its output, its exit status, and the CPU seconds that it and its children took."""
    with subprocess.Popen(
        command,
        cwd=ROOT,
        env=clean_environment() | env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        assert process.stdout
        output = process.stdout.read().decode(errors="replace")
        _, result, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(result)
    return output, process.returncode, usage.ru_utime + usage.ru_stime
