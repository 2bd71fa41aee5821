"""Finds the build that a log or some files belong to, and reads its commands."""

import json
import os
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from glob import glob
from itertools import pairwise
from pathlib import Path

from linklab.fixes import cmake_records, ninja
from linklab.fixes.draft import Draft, read_text, resolved
from linklab.fixes.flow import Flow, real
from linklab.fixes.make_steps import (
    Invocation,
    MakeBuild,
    invocations,
    is_known,
    makefile_in,
)
from linklab.model.command import Action, Command
from linklab.model.log import BuildSystem, FileName, Log, files_of
from linklab.model.record import BuildRecord
from linklab.observe import commands, shell

_MARKS = ("CMakeCache.txt", "build.ninja")
_GENERATORS = ("CMakeLists.txt", "meson.build")


@dataclass(frozen=True)
class Project:
    """One build. `folder` is what CMake or Meson generated, or else where the build started."""

    system: BuildSystem
    folder: Path
    record: BuildRecord = BuildRecord()
    make: MakeBuild | None = None
    logged: tuple[Command, ...] = ()
    """The log's own commands, with absolute paths."""
    owners: dict[Path, str] = field(default_factory=dict)
    """The CMake target that each output belongs to."""
    failed_target: str = ""
    """The CMake target that the log reports as failed."""

    @cached_property
    def flow(self) -> Flow:
        recorded = {real(command.output) for command in self.record.commands}
        others = (command for command in self.logged if real(command.output) not in recorded)
        return Flow([*self.record.commands, *others])


def discover(
    directory: Path, log: Log, given: Sequence[Path] = (), command: Sequence[str] = ()
) -> Project:
    """Find the build of the `given` files, or the one that `command` ran in `directory`."""
    directory = resolved(directory, "")
    logged = tuple(commands.started_in(shown, str(directory)) for shown in log.commands)
    starts = [resolved(path if os.path.isdir(path) else path.parent, "") for path in given[:1]]
    named = [*map(os.path.abspath, folders_named_by(command)), *log.folders[:50]]
    starts = starts or [*(resolved(directory, name) for name in named), directory]
    is_plain = log.build_system is BuildSystem.PLAIN
    folder = _folder_around(starts)
    make = _make_build(starts, log, command, bool(given)) if is_plain and not folder else None
    if make and make.commands:
        return Project(BuildSystem.PLAIN, directory, _record(make, logged), make, logged)
    if folder := folder or _folder_below(starts[-1], log):
        return replace(_generated(folder), logged=logged)
    failed = next((step.cmake_target for step in log.failed_steps if step.cmake_target), "")
    record = BuildRecord(commands=tuple(_compile_commands(starts[-1])))
    return Project(log.build_system, directory, record, logged=logged, failed_target=failed)


def _record(make: MakeBuild, logged: Sequence[Command]) -> BuildRecord:
    folders = tuple(dict.fromkeys(makefile.scope.folder for makefile in make.makefiles))
    searched = (
        resolved(makefile.scope.folder, name)
        for makefile in make.makefiles
        for name in makefile.scope.value("VPATH").replace(":", " ").split()
    )
    # Variables on make's command line, which a log does not show, can change every step.
    trusted = all(_agree(shown, make.flow.makers.get(real(shown.output))) for shown in logged)
    found = (replace(c, complete=trusted and is_known(c)) for c in make.commands)
    return BuildRecord(folders, (*folders, *searched), tuple(found))


def _agree(shown: Command, read: Command | None) -> bool:
    if not read or not is_known(read) or read.action is Action.ARCHIVE:
        return True
    return (shown.architectures, shown.relocatable) == (read.architectures, read.relocatable)


def folders_named_by(command: Sequence[str]) -> list[str]:
    """The folders after `-C`, `--build` and the like, also inside `sh -c '...'`."""
    names = []
    for words in [command, *(w for line in command[1:] for w in shell.simple_commands(line))]:
        names += [name for option, name in pairwise(words) if option in ("-C", "--build")]
    return names


def _make_build(starts: list[Path], log: Log, command: Sequence[str], above: bool) -> MakeBuild:
    """Follow the build's own run of make, then each Makefile that the log shows at work."""
    directory = starts[-1]
    runs = list(invocations(" ; ".join([shlex.join(command), *command[1:]]), Path.cwd()))
    # Files given to `inspect` may lie in a folder of their own, such as build/.
    folders = [directory, *directory.parents[:2]] if above else starts[::-1]
    runs += [Invocation(folder) for folder in folders if makefile_in(folder)][
        : 1 if above else None
    ]
    make = MakeBuild(runs, Draft())
    # A failed rule in a file that none of those reads is from `make -f FILE`.
    read = {file for makefile in make.makefiles for file in makefile.files}
    others = [
        Invocation(directory / step.folder, ("-f", step.makefile))
        for step in reversed(log.failed_steps)
        if step.makefile and resolved(directory / step.folder, step.makefile) not in read
    ]
    others = [run for run in others if os.path.isfile(run.folder / run.arguments[1])]
    return MakeBuild(others + runs, Draft()) if others else make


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
    if not is_root and log.build_system not in (BuildSystem.CMAKE, BuildSystem.MESON):
        return None
    fits = {}
    for pattern in (f"{below}/{name}" for below in ("*", "*/*") for name in _MARKS):
        for folder in (resolved(root, mark).parent for mark in glob(pattern, root_dir=root)):
            held = sum(os.path.exists(folder / name) for name in names)
            touched = filter(os.path.exists, (folder / n for n in ("", "CMakeFiles", ".ninja_log")))
            if held or is_root:
                fits[folder] = held, max(map(os.path.getmtime, touched))
    return max(fits, key=fits.__getitem__, default=None)


def _generated(folder: Path) -> Project:
    system, source = BuildSystem.PLAIN, cmake_records.cache_of(folder).get("CMAKE_HOME_DIRECTORY")
    if source:
        system = BuildSystem.CMAKE
    elif about := read_text(folder / "meson-info/meson-info.json"):
        system = BuildSystem.MESON
        with suppress(ValueError, LookupError, TypeError):
            source = json.loads(about)["directories"]["source"]
    found = []
    owners: dict[Path, str] = {}
    for line, here, target in _lines(folder):
        for command in commands.read(line, str(here)):
            found.append(command)
            owners |= {real(command.output): target} if target else {}
    folders = tuple(dict.fromkeys([folder, *(Path(command.folder) for command in found)]))
    sources = (resolved(folder, source),) if source and os.path.isdir(source) else ()
    return Project(system, folder, BuildRecord(folders, sources, tuple(found)), owners=owners)


def _lines(folder: Path) -> Iterator[tuple[str, Path, str]]:
    if os.path.isfile(folder / "build.ninja"):
        for line, objects in ninja.command_lines(folder):
            yield line, folder, FileName(f"{objects}/").cmake_target
    else:
        yield from cmake_records.makefile_lines(folder)


def _compile_commands(folder: Path) -> Iterator[Command]:
    """The compiles of any other build system, where a tool has listed them."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        for entry in json.loads(read_text(folder / "compile_commands.json")):
            line = entry.get("command") or shlex.join(entry["arguments"])
            yield from commands.read(line, str(folder / entry["directory"]))
