"""Finds the build that a log or some files belong to, and gathers its commands."""

import json
import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from glob import glob
from itertools import pairwise
from pathlib import Path

from linklab.model.command import Command, Origin
from linklab.model.log import BuildSystem, FailedStep, Log, files_of
from linklab.model.record import BuildRecord
from linklab.observe import cmake, commands, make, ninja, nvcc, recipes, shell
from linklab.observe.flow import Flow, real, real_path
from linklab.observe.recipes import Invocation
from linklab.observe.scratch import Scratch
from linklab.text import read_text

_MARKS = ("CMakeCache.txt", "build.ninja")
_GENERATORS = ("CMakeLists.txt", "meson.build")


@dataclass(frozen=True)
class Project:
    """One build. `folder` is what CMake or Meson generated, or else where the build started."""

    system: BuildSystem
    folder: Path
    source: Path | None = None
    """The root of a generated build's sources."""
    invocations: tuple[Invocation, ...] = ()
    """What the build system says that it runs."""
    logged: tuple[Command, ...] = ()
    """The log's own commands, with absolute paths."""
    environment: Mapping[str, str] | None = None
    """The build's. Only `run` knows it, and only `run` may ask the build's tools."""
    runs: tuple[make.MakeRun, ...] = ()
    """The makes that were asked."""
    makefiles: tuple[Path, ...] = ()
    failed_steps: tuple[FailedStep, ...] = ()

    @cached_property
    def record(self) -> BuildRecord:
        found = list(recipes.read(self.invocations))
        if self.environment:
            found = nvcc.settled(found, self.environment)
        folders = dict.fromkeys([self.folder, *(Path(command.folder) for command in found)])
        sources = [self.source] if self.source else [run.folder for run in self.runs]
        is_known = found or self.source
        return BuildRecord(tuple(folders) if is_known else (), tuple(sources), tuple(found))

    @cached_property
    def told(self) -> Flow:
        """The commands that the build system gave. No other may be run again."""
        return Flow(self.record.commands)

    @cached_property
    def flow(self) -> Flow:
        """Those, and the log's for any other file."""
        others = [c for c in self.logged if real(c.output) not in self.told.makers]
        return Flow([*self.record.commands, *others]) if others else self.told

    @property
    def failed_target(self) -> str:
        """The CMake target that the log reports as failed."""
        return next((step.cmake_target for step in self.failed_steps if step.cmake_target), "")

    @cached_property
    def failed(self) -> list[Path]:
        """The files that the build could not make. One recipe may be meant to make several."""
        named = [real(str(self.folder / s.folder / s.product)) for s in self.failed_steps]
        targets = {step.product for step in self.failed_steps if self.runs}
        unmade = (
            output
            for output, command in self.told.makers.items()
            if command.origin and command.origin.target in targets and not output.exists()
        )
        return list(dict.fromkeys([*unmade, *(f for f in named if f in self.flow.makers)]))

    def informed(self, log: Log) -> Log:
        """The log, with what is known beyond it of its commands and of the steps that failed."""
        if not self.environment:
            return log
        # Where the log has a wildcard or a loop, the build system's own commands say more.
        shown = [command for command in self.logged if command.complete or not self.told.makers]
        shown = nvcc.settled(shown, self.environment)
        failed = (FailedStep(str(output)) for output in self.failed)
        return replace(log, commands=tuple(shown), failed_steps=(*failed, *log.failed_steps))

    @property
    def by_ninja(self) -> bool:
        return (self.folder / "build.ninja").is_file()


def discover(
    directory: Path, log: Log, given: Sequence[Path] = (), command: Sequence[str] = ()
) -> Project:
    """Find the build of the `given` files, or the one that `command` ran in `directory`.

    Without a command, this only reads.
    """
    directory = real_path(directory)
    starts = [real_path(path if os.path.isdir(path) else path.parent) for path in given[:1]]
    named = [*map(os.path.abspath, folders_named_by(command)), *log.folders[:50]]
    starts = starts or [*(real_path(directory / name) for name in named), directory]
    project = Project(
        log.build_system,
        directory,
        logged=tuple(_logged(log, directory)),
        environment=os.environ if command else None,
        failed_steps=log.failed_steps,
    )
    if folder := _folder_around(starts) or _folder_below(starts[-1], log):
        return _generated(replace(project, folder=folder))
    return replace(project, invocations=tuple(_compile_commands(starts[-1])))


def as_make_tells(
    project: Project, runs: Sequence[make.MakeRun], scratch: Scratch, every_target: bool = False
) -> Project:
    """The project with the commands that make gives in its copy."""
    answer = make.ask(runs, scratch, every_target)
    return Project(
        BuildSystem.PLAIN,
        real_path(Path()),
        invocations=tuple(answer.invocations),
        logged=project.logged,
        environment=answer.environment,
        runs=tuple(runs),
        makefiles=tuple(answer.makefiles),
        failed_steps=project.failed_steps,
    )


def as_cmake_tells(project: Project, scratch: Scratch) -> Project:
    """The project with the commands that CMake last generated in its copy."""
    copy = _generated(replace(project, folder=scratch.of(project.folder)))
    return replace(project, invocations=tuple(i.moved(scratch.outward) for i in copy.invocations))


def folders_named_by(command: Sequence[str]) -> list[str]:
    """The folders after `-C`, `--build` and the like, also inside `sh -c '...'`."""
    names = []
    for words in [command, *(w for line in command[1:] for w in shell.simple_commands(line))]:
        names += [name for option, name in pairwise(words) if option in ("-C", "--build")]
    return names


def _logged(log: Log, directory: Path) -> Iterator[Command]:
    """When a recipe fails, make names its line."""
    origins = {
        real(str(directory / step.folder / step.product)): Origin(
            step.product, real_path(directory / step.folder / step.makefile), step.makefile_line
        )
        for step in log.failed_steps
        if step.makefile and not step.cmake_target
    }
    for shown in log.commands:
        command = commands.started_in(shown, str(directory))
        yield replace(command, origin=origins.get(real(command.output)) if origins else None)


def _folder_around(starts: list[Path]) -> Path | None:
    """The generated build folder that is a start, or that a start is part of."""
    for start in starts:
        is_part = os.path.isdir(start / "CMakeFiles") or "CMakeFiles" in start.parts
        for folder in [start, *start.parents] if is_part else [start]:
            if any(os.path.isfile(folder / name) for name in _MARKS):
                return folder
    return None


def _folder_below(root: Path, log: Log) -> Path | None:
    """Prefer the build folder that has the log's files, then the one built in most recently."""
    names = {name.path for message in log.messages[:50] for name in files_of(message)}
    names |= {os.path.dirname(step.product) for step in log.failed_steps if step.cmake_target}
    names = {name for name in names if not os.path.isabs(name)}
    is_root = any(os.path.isfile(root / name) for name in _GENERATORS)
    is_generated = log.build_system in (BuildSystem.CMAKE, BuildSystem.MESON)
    if not is_generated and (not is_root or any(step.makefile for step in log.failed_steps)):
        return None
    fits = {}
    for pattern in (f"{below}/{name}" for below in ("*", "*/*") for name in _MARKS):
        for folder in (real_path(root / mark).parent for mark in glob(pattern, root_dir=root)):
            held = sum(os.path.exists(folder / name) for name in names)
            touched = filter(os.path.exists, (folder / n for n in ("", "CMakeFiles", ".ninja_log")))
            if held or is_root:
                fits[folder] = held, max(map(os.path.getmtime, touched))
    return max(fits, key=fits.__getitem__, default=None)


def _generated(project: Project) -> Project:
    folder, cache = project.folder, cmake.cache_of(project.folder)
    system, source = project.system, cache.get("CMAKE_HOME_DIRECTORY")
    if source:
        system = BuildSystem.CMAKE
    elif about := read_text(folder / "meson-info/meson-info.json"):
        system = BuildSystem.MESON
        with suppress(ValueError, LookupError, TypeError):
            source = json.loads(about)["directories"]["source"]
    if not project.by_ninja:
        found = cmake.invocations(folder)
    elif project.environment:
        found = ninja.invocations(cache.get("CMAKE_MAKE_PROGRAM", "ninja"), folder)
    else:
        found = _compile_commands(folder)
    root = real_path(source) if source and os.path.isdir(source) else None
    return replace(project, system=system, source=root, invocations=tuple(found))


def _compile_commands(folder: Path) -> Iterator[Invocation]:
    """The compiles of any other build system, where a tool has listed them."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        for entry in json.loads(read_text(folder / "compile_commands.json")):
            line = entry.get("command") or shlex.join(entry["arguments"])
            yield from recipes.invocations(line, str(folder / entry["directory"]), Origin(""))
