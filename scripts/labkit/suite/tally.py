"""Reads the results of Bats and of pytest, shows them, and adds them up."""

import re
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from labkit.environment import switched_on
from labkit.terminal import paint

_RESULT = re.compile(r"(ok|not ok) \d+ (.*?)(?: # skip ?(.*))?")
_COLOURS = {"passed": "green", "failed": "red", "skipped": "yellow"}
_MOST_LISTED = 40


@dataclass
class TestResult:
    state: str
    name: str
    reason: str = ""
    details: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Outcome:
    """Of one job."""

    results: list[TestResult]
    seconds: float
    cpu_seconds: float


def read_tap(output: str, status: int) -> list[TestResult]:
    """Bats's results. A run that ends early, or fails with no failed test, adds a failure."""
    results: list[TestResult] = []
    for line in output.splitlines():
        if match := _RESULT.fullmatch(line):
            verdict, name, skipped = match.groups()
            state = "failed" if verdict != "ok" else "passed" if skipped is None else "skipped"
            results.append(TestResult(state, name, skipped or ""))
        elif results:
            results[-1].details.append(line.removeprefix("#").removeprefix(" "))
    plan = re.search(r"^1\.\.(\d+)$", output, re.MULTILINE)
    complete = plan and int(plan[1]) == len(results) > 0
    if not any(result.state == "failed" for result in results) and (status or not complete):
        results.append(TestResult("failed", "Bats runs every test", details=output.splitlines()))
    return results


def read_junit(report: Path, output: str, status: int) -> list[TestResult]:
    """The same for pytest. REQUIRE_TOOLS=1 turns its skips into failures."""
    results = []
    for test in ElementTree.parse(report).iter("testcase") if report.exists() else ():
        result = TestResult("passed", test.get("name", "")[:120])
        for verdict in test:
            if verdict.tag == "skipped" and not switched_on("REQUIRE_TOOLS"):
                result.state, result.reason = "skipped", verdict.get("message", "")
            elif verdict.tag in ("skipped", "failure", "error"):
                result.state, result.details = "failed", (verdict.text or "").splitlines()
        results.append(result)
    if not any(result.state == "failed" for result in results) and (status or not results):
        results.append(TestResult("failed", "pytest runs every test", "", output.splitlines()))
    return results


def show_results(heading: str, results: list[TestResult]) -> None:
    """A line for each test. Where there are many, those that passed share one."""
    print(paint(heading, "bold"))
    if len(results) > _MOST_LISTED:
        others = [result for result in results if result.state != "passed"]
        results = [TestResult("passed", f"{len(results) - len(others)} tests"), *others]
    for result in results:
        reason = f" ({result.reason})" if result.reason else ""
        print(f"  {paint(result.state.ljust(7), _COLOURS[result.state])} {result.name}{reason}")
        if result.state == "failed":
            print("\n".join(f"          {line}" for line in result.details))
    sys.stdout.flush()


def summarise(by_job: dict[str, Outcome]) -> int:
    results = [result for own in by_job.values() for result in own.results]
    print(f"\nThe tests took {sum(own.cpu_seconds for own in by_job.values()):.1f} s of CPU time.")
    for reason, count in Counter(r.reason for r in results if r.state == "skipped").most_common():
        print(f"{paint('skipped', 'yellow')} {count}: {reason}")
    for job, own in by_job.items():
        for result in own.results:
            if result.state == "failed":
                print(f"{paint('failed', 'red')} {job}: {result.name}")
    counts = Counter(result.state for result in results)
    print(", ".join(f"{counts[state]} {state}" for state in _COLOURS))
    return 1 if counts["failed"] else 0
