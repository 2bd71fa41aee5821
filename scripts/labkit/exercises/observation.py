"""Gathers the facts about a finished build that the judge decides on."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from labkit.cases.build import Build, TracedCommand, variant_files
from labkit.cases.verdict import Run
from labkit.exercises.dry_run import DryRun, dry_run
from labkit.exercises.own_checks import Demand, run_checks
from labkit.exercises.task import Task
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.needs import lacking
from linklab.catalogue import Case
from linklab.findings import Finding, Severity
from linklab.model.binary import Binary, Kind


@dataclass(frozen=True)
class Observation:
    steps: tuple[TracedCommand, ...]
    run: Run
    dry_run: DryRun
    findings: tuple[Finding, ...] = ()
    left_out: str = ""
    """What could not be read, and why."""
    archives: tuple[frozenset[str], ...] = ()
    """The host symbols of each static archive, less those that the link has from an object."""
    objects: tuple[frozenset[str], ...] = ()
    """The strong host symbols of each relocatable object."""
    changed_files: tuple[str, ...] = ()
    """Those of the task's `unchanged_files` that were edited."""
    own_checks: tuple[Demand, ...] = ()
    links_a_library: bool | None = None
    """Whether the program's link takes relocatable code from a library, if that link was seen."""


def observe(case: Case, build: Build, run: Run, toolchain: Toolchain, task: Task) -> Observation:
    from linklab.diagnosis import inspect  # It is slow to load, and a hint does not need it.

    no_cuobjdump = lacking("cuobjdump", toolchain)
    cuobjdump = "" if no_cuobjdump else os.environ["CUOBJDUMP"]
    dry = dry_run(build.products / "app", toolchain, cuobjdump)
    diagnosis = inspect([build.products], toolchain.arch)
    members = [unit for unit in diagnosis.units if unit.member]
    links = [step.command for step in build.steps if re.search(r"-o ?\S*app\b", step.command)]
    link = links[-1] if links else ""
    given = {Path(word).name for word in link.split()}
    objects = (unit for unit in diagnosis.units if not unit.member and not unit.is_linked)
    loose = [unit for unit in objects if unit.path.name in given]
    kept = task.constraints.unchanged_files
    return Observation(
        tuple(build.steps),
        run,
        dry,
        tuple(each for each in diagnosis.findings if each.severity is not Severity.HARMLESS),
        no_cuobjdump or "; ".join(diagnosis.problems),
        tuple(
            frozenset()
            .union(*(unit.strong | unit.weak for unit in members if unit.path == path))
            .difference(*(unit.strong for unit in loose))
            for path in {unit.path for unit in members}
        ),
        tuple(unit.strong for unit in diagnosis.units if unit.kind is Kind.RELOCATABLE),
        tuple(name for name in kept if _was_edited(case, build.directory / name)),
        tuple(run_checks(task.checks, build, dry, toolchain)),
        any(_is_taken(unit, link, loose) for unit in diagnosis.units) if link else None,
    )


def _is_taken(unit: Binary, link: str, loose: list[Binary]) -> bool:
    """Whether it is in a library that the link names, and nothing else in that link replaces it."""
    stem = re.escape(unit.path.name.partition(".")[0].removeprefix("lib"))
    is_named = re.search(rf"{stem}\.(a|so)\b|(-l ?|--library[ =]){stem}\b", link)
    is_compiled_again = f"{unit.member.partition('.')[0]}.cu" in re.split("[ /]", link)
    is_library = bool(unit.member) or unit.kind is Kind.SHARED_LIBRARY
    own = unit.modules.difference(*(each.modules for each in loose))
    return bool(is_library and is_named and own) and not is_compiled_again


def _was_edited(case: Case, file: Path) -> bool:
    """White space is no edit."""
    original = variant_files(case, "broken")[file.name].read_bytes()
    return not file.is_file() or file.read_bytes().split() != original.split()
