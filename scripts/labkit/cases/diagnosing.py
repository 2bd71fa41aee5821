"""Puts a build to the diagnoser, as a user with the same failure would."""

from labkit.cases.build import Build
from labkit.cases.expectation import Expectation
from labkit.cases.verdict import run_program
from labkit.failures import Mismatch
from labkit.toolchain.choice import Toolchain
from linklab.catalogue import Case
from linklab.diagnosis import diagnose_text, inspect, link_graph
from linklab.findings import Finding


def diagnose_build(build: Build, toolchain: Toolchain, program_output: str = "") -> list[Finding]:
    """From the log and the files it names, else from everything that was built."""
    findings = diagnose_text(build.log + program_output, build.log_directory)
    return findings or (
        inspect([build.products], toolchain.arch).findings if build.succeeded else []
    )


def check_diagnosis(
    case: Case, broken: Build, fixed: Build, expected: Expectation, toolchain: Toolchain
) -> None:
    """The first finding is the case's own cause, and the fixed variant has none."""
    output = run_program(broken.products / "app").output if expected.builds else ""
    causes = [finding.cause for finding in diagnose_build(broken, toolchain, output)]
    if expected.step != "none" and causes[:1] != [case.name] * expected.diagnosable:
        raise Mismatch(f"the broken variant is diagnosed as {causes}\n\n{broken.log}{output}")
    if causes := [finding.cause for finding in diagnose_build(fixed, toolchain)]:
        raise Mismatch(f"the fixed variant is diagnosed as {causes}")


def graphs_of(broken: Build, fixed: Build) -> str:
    """The diagrams of a lesson, as Markdown."""
    parts = []
    for title, build in [("Broken", broken), ("Fixed", fixed)]:
        graph = link_graph([build.products], build.log, build.log_directory)
        parts.append(f"\n{title}:\n\n```mermaid\n{graph.rstrip()}\n```\n")
    return "".join(parts) + "\n"
