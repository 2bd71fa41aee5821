"""Gathers the facts about a finished build that the judge decides on."""

import os
import re
import shutil
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from labkit.cases.build import Build, TracedCommand, run_make, variant_files
from labkit.cases.verdict import Run, run_program
from labkit.environment import capture
from labkit.exercises.dry_run import DryRun, dry_run
from labkit.exercises.task import Constraints
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.config import offer_cuobjdump
from linklab.catalogue import Case
from linklab.findings import Finding, Severity
from linklab.model.binary import Kind

_PRODUCTS = shutil.ignore_patterns("app", "*.o", "*.a")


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
    # These are looked into only for a task that asks.
    shares_a_header: bool = False
    starts_elsewhere: bool = False
    changed_files: tuple[str, ...] = ()
    rebuild_races: bool = False


def load_diagnoser() -> None:
    """Importing it takes a good part of a compile's time, so a check does that during its build."""
    import_module("linklab.diagnosis")
    import_module("linklab.engine.registry").causes()


def observe(
    case: Case, build: Build, run: Run, toolchain: Toolchain, wanted: Constraints
) -> Observation:
    from linklab.diagnosis import inspect

    no_cuobjdump = offer_cuobjdump(toolchain)
    cuobjdump = "" if no_cuobjdump else os.environ["CUOBJDUMP"]
    dry = dry_run(build.products / "app", toolchain, cuobjdump)
    diagnosis = inspect([build.products], toolchain.arch)
    members = [unit for unit in diagnosis.units if unit.member]
    links = [
        step.command.split() for step in build.steps if re.search(r"-o \S*app\b", step.command)
    ]
    given = {Path(word).name for link in links[-1:] for word in link}
    objects = (unit for unit in diagnosis.units if not unit.member and not unit.is_linked)
    loose = [unit.strong for unit in objects if unit.path.name in given]
    return Observation(
        tuple(build.steps),
        run,
        dry,
        tuple(each for each in diagnosis.findings if each.severity is not Severity.HARMLESS),
        no_cuobjdump or "; ".join(diagnosis.problems),
        tuple(
            frozenset()
            .union(*(unit.strong | unit.weak for unit in members if unit.path == path))
            .difference(*loose)
            for path in {unit.path for unit in members}
        ),
        tuple(unit.strong for unit in diagnosis.units if unit.kind is Kind.RELOCATABLE),
        wanted.shared_header and _shares_a_header(build.directory, toolchain),
        wanted.starts_from_any_folder and _run_elsewhere(build).status == run.status,
        tuple(name for name in wanted.unchanged_files if _was_edited(case, build.directory / name)),
        _rebuild_races(build, wanted.parallel_rebuild_after, toolchain),
    )


def _rebuild_races(build: Build, edited: str, toolchain: Toolchain) -> bool:
    """Whether make, asked for one product after an edit, would read an input before remaking it."""
    if not edited:
        return False

    def rebuilt(*goal: str) -> dict[str, list[str]]:
        planned = run_make(build.directory, toolchain, ["-n", "-W", edited, *goal]).output
        commands = re.finditer(r"^.* -o (\S+).*", planned.replace("\\\n", " "), re.MULTILINE)
        return {command[1]: command[0].split() for command in commands}

    everything = rebuilt()
    for product, words in everything.items():
        for_it = rebuilt(product)
        if product in for_it and any(word in everything.keys() - for_it for word in words):
            return True
    return False


def _run_elsewhere(build: Build) -> Run:
    with tempfile.TemporaryDirectory(dir=build.directory) as elsewhere:
        link = Path(elsewhere, "app")
        link.symlink_to(build.products / "app")
        return run_program(link)


def _was_edited(case: Case, file: Path) -> bool:
    """White space is no edit."""
    original = variant_files(case, "broken")[file.name].read_bytes()
    return not file.is_file() or file.read_bytes().split() != original.split()


def _shares_a_header(folder: Path, toolchain: Toolchain) -> bool:
    """Whether two CUDA files include one file of the attempt's own, and neither can do without."""
    as_cxx = [toolchain.toolkit.cxx, "-x", "c++", "-I."]
    listing = [*as_cxx, "-MM", "-MG", "-nostdinc", "-D__CUDACC__"]
    includers = defaultdict(list)
    for source in folder.glob("*.cu"):
        for name in set(capture([*listing, source.name], cwd=folder).stdout.split()):
            if name != "lab.h" and (folder / name).is_file():
                includers[name].append(source.name)

    def needs(source: str, header: str) -> bool:
        """A file with a kernel launch is no C++, so it is taken to need all its headers."""
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            copy = shutil.copytree(folder, Path(scratch, "copy"), ignore=_PRODUCTS)
            (copy / header).unlink()
            (copy / header).touch()
            cuda = ["-isystem", toolchain.toolkit.include, "-include", "cuda_runtime.h"]
            check = [*as_cxx, *cuda, "-fsyntax-only", "-Wfatal-errors", source]
            return capture(check, cwd=copy).returncode != 0

    shared = ((name, sources) for name, sources in includers.items() if len(sources) > 1)
    return any(sum(needs(source, name) for source in sources) > 1 for name, sources in shared)
