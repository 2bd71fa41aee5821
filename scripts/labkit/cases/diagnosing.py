"""Puts a build to the diagnoser, as a user with the same failure would."""

from labkit.cases.build import Build
from labkit.toolchain.choice import Toolchain
from linklab.diagnosis import diagnose_text, inspect, link_graph
from linklab.findings import Finding


def diagnose_build(build: Build, toolchain: Toolchain, program_output: str = "") -> list[Finding]:
    """From the log and the files it names, else from everything that was built."""
    findings = diagnose_text(build.log + program_output, build.log_directory)
    return findings or (
        inspect([build.products], toolchain.arch).findings if build.succeeded else []
    )


def graphs_of(broken: Build, fixed: Build) -> str:
    """The diagrams of a lesson, as Markdown."""
    parts = []
    for title, build in [("Broken", broken), ("Fixed", fixed)]:
        graph = link_graph([build.products], build.log, build.log_directory)
        parts.append(f"\n{title}:\n\n```mermaid\n{graph.rstrip()}\n```\n")
    return "".join(parts) + "\n"
