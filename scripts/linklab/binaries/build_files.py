"""Finds the files that a log speaks of, and the others of their project."""

import os
import posixpath
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from pathlib import Path

from linklab.binaries import find, installations
from linklab.binaries.index import BinaryIndex
from linklab.binaries.reader import Reader
from linklab.binaries.sources import SourceSet
from linklab.model.actions import Step
from linklab.model.binary import Binary
from linklab.model.command import Action, Command
from linklab.model.log import FileName, Log, files_of
from linklab.model.record import BuildRecord
from linklab.observe.flow import real_path
from linklab.symbols import source_stem

# Large, and never the home of a user's symbol.
_TOOLKIT_LIBRARY = re.compile(
    r"lib(?:cuda(?:rt|devrt)?|cu(?:blas|sparse)(?:Lt)?|cufftw?|curand|cusolver(?:Mg)?|cudnn|culibos"
    r"|npp(?:[cs]|i(?:al|cc|dei|[fgm]|st|su|tc))|nvrtc|nvptxcompiler|nvJitLink)"
    r"(?:_static\w*)?\.(?:a|so)"
)
_SYSTEM_FOLDERS = ("/usr/lib", "/lib", "/usr/local/cuda")


def _is_own(path: Path) -> bool:
    return not str(path).startswith(_SYSTEM_FOLDERS) and not _TOOLKIT_LIBRARY.match(path.name)


def _outermost(folders: Iterable[Path]) -> list[Path]:
    unique = set(folders) - {Path(tempfile.gettempdir())}
    return sorted(folder for folder in unique if unique.isdisjoint(folder.parents))


def _by_output(steps: Iterable[Command], place: Callable[[str], Path]) -> dict[Path, list[Command]]:
    makers = defaultdict(list)
    for command in steps:
        makers[place(command.output)].append(command)
    return makers


@dataclass(eq=False)
class BuildFiles:
    """The files of one build. They are read when first asked for.

    `directory` is where the log's relative paths start. It is searched if `search` is set or
    the log names files in it. `given` are the paths passed to `inspect`.
    """

    log: Log
    directory: Path
    given: Sequence[Path] = ()
    record: BuildRecord = BuildRecord()
    search: bool = False

    def __post_init__(self) -> None:
        self.directory = real_path(self.directory)
        self.given = [real_path(path) for path in self.given]
        self.reader = Reader()
        self._mentions = cache(find.mentions)
        self.listing = cache(lambda top: find.walk(top, self.reader.complain, top in self.given))
        self.locate = cache(self._locate)

    @cached_property
    def _bases(self) -> list[Path]:
        """The folders from which the log's relative paths may start."""
        failed = [step.folder for step in self.log.failed_steps if step.folder]
        names = [*failed[:1], "", *reversed(self.log.folders[-50:])]
        folders = [self.directory / name for name in names]
        folders += [*self.record.build_folders, *self.given]
        return list(filter(os.path.isdir, dict.fromkeys(folders)))

    def _locate(self, spelling: str) -> Path | None:
        """Find a file that the log names, also if its build has moved to the user's folder."""
        paths = [base / spelling for base in self._bases]
        if self.search and not (os.path.isabs(spelling) and os.path.isdir(Path(spelling).parent)):
            parts = Path(spelling).parts
            paths += [self.directory.joinpath(*parts[start:]) for start in range(1, len(parts))]
        return next(map(real_path, filter(os.path.isfile, paths)), None)

    def place(self, spelling: str) -> Path:
        """Where a file is, or where it would be if it had been built."""
        if found := self.locate(spelling):
            return found
        paths = (real_path(base / spelling) for base in self._bases[:50] if self._recorded)
        return next(filter(self._recorded.get, paths), None) or real_path(self.directory / spelling)

    def built(self, name: str) -> list[Path]:
        """The files of that name that the build has made, in whatever folder."""
        return [path for path in self._recorded if path.name == name and os.path.isfile(path)]

    @cached_property
    def _recorded(self) -> dict[Path, list[Command]]:
        return _by_output(self.record.commands, lambda output: real_path(Path(output)))

    @cached_property
    def _shown(self) -> dict[Path, list[Command]]:
        return _by_output(self.log.commands, self.place)

    def locate_input(self, command: Command, spelling: str, static: bool = False) -> Path | None:
        """Find one input of a command; `-lx` is sought in the command's own `-L` folders."""
        path = next(filter(None, map(self.locate, command.paths_for(spelling, static))), None)
        return None if not path or _TOOLKIT_LIBRARY.match(path.name) else path

    @cached_property
    def commands(self) -> list[Command]:
        """The build files' commands for the steps that the log does not show, then the log's."""
        unshown = (each for path, each in self._recorded.items() if path not in self._shown)
        return [*chain.from_iterable(unshown), *self.log.commands]

    def makers(self, path: Path) -> list[Command]:
        """The commands that make a file, latest first. Several may fill one archive."""
        return (self._shown.get(path) or self._recorded.get(path, []))[::-1]

    def takers(self, path: Path, action: Action) -> list[Command]:
        """The commands of one kind that have a file among their inputs, by its path."""
        named = (command for command in self.commands if command.position(path.name) is not None)
        return [c for c in named if c.action is action and path in map(self.place, c.inputs)]

    def step(self, command: Command) -> Step:
        source = str(self.place(command.inputs[0])) if command.action is Action.COMPILE else ""
        return Step(str(self.place(command.output)), source=source, command=command)

    def step_of(self, binary: Binary) -> Step:
        """The step that made a binary, with its command and source as far as they are known."""
        if binary.is_source:
            return Step(str(binary.path), source=str(binary.path))
        commands = self.makers(binary.path)
        if binary.member:
            inputs = (name for command in commands[::-1] for name in command.inputs)
            names = list(dict.fromkeys(n for n in inputs if n.rpartition("/")[2] == binary.member))
            loose = names[binary.occurrence - 1 : binary.occurrence]
            commands = self.makers(self.place(loose[0])) if loose else []
        command = commands[0] if commands else None
        source = (self.step(command).source if command else "") or self._source_of(binary)
        return Step(str(binary.path), binary.member, source, command, binary.occurrence)

    def _source_of(self, binary: Binary) -> str:
        stems = () if binary.is_linked or binary.covers else set(map(source_stem, binary.sources))
        found = [path for stem in stems for path in self.sources.by_stem[stem]]
        found = [path for path in found if path.suffix != ".cuh"] or found
        return str(found[0]) if len(found) == 1 else ""

    @cached_property
    def _named_paths(self) -> list[Path]:
        """The existing binaries that the log names; for a clean log, the build's links too."""
        paths = [self.locate(name.path) for m in self.log.messages for name in files_of(m)]
        if not self.log.messages and not self.log.errors:
            links = (Action.DEVICE_LINK, Action.LINK)
            paths += [self.locate(c.output) for c in self.record.commands if c.action in links]
        for command in self.log.commands:
            paths.append(self.locate(command.output))
            if command.action is not Action.COMPILE:
                paths += [self.locate_input(command, spelling) for spelling in command.inputs]
        return find.binaries([path for path in dict.fromkeys(paths) if path and _is_own(path)])

    @cached_property
    def _build_folders(self) -> list[Path]:
        """The folders that hold the files in question, or the builds around them."""
        objects = [path for path in self._named_paths if path.suffix in (".o", ".obj")]
        built = (path for path in objects or self._named_paths if not installations.site_of(path))
        folders = {path.parent for path in built}
        around = {up for folder in folders for up in folder.parents}
        return _outermost(folders | around.intersection(self.record.build_folders))

    @cached_property
    def _project_files(self) -> list[Path]:
        """The files of the build folders, and of the user's folder if the build is there."""
        if self.given:
            return [
                file for path in self.given if os.path.isdir(path) for file in self.listing(path)
            ]
        folders = [*self._build_folders, *self.record.build_folders]
        if self.search or any(self.directory in path.parents for path in self._named_paths):
            folders.append(self.directory)
        return [*chain.from_iterable(map(self.listing, _outermost(folders))), *self._recorded]

    @cached_property
    def _project_binaries(self) -> list[Path]:
        files = [path for path in self.given if not os.path.isdir(path)]
        return files + find.binaries(self._project_files)

    @cached_property
    def named(self) -> BinaryIndex:
        """The files given to `inspect`, or else those that the log names."""
        paths = self._project_binaries if self.given else self._named_paths
        return BinaryIndex(self.reader.read(paths))

    def mentioning(self, text: str, library_folders: Iterable[str] = ()) -> list[Binary]:
        """The binaries in whose files some text occurs: in `-L` folders, then in the project."""
        folders = dict.fromkeys(real_path(self.directory / name) for name in library_folders)
        archives = [path for f in folders if _is_own(f) for path in sorted(f.glob("*.a"))]
        paths = [*find.binaries(archives), *self._named_paths, *self._project_binaries]
        own = filter(_is_own, dict.fromkeys(paths))
        return self.reader.read(path for path in own if self._mentions(path, text))

    @cached_property
    def sources(self) -> SourceSet:
        """The sources in the project's folders, and those beside the ones that it compiles."""
        compiles = (command for command in self.commands if command.action is Action.COMPILE)
        compiled = filter(None, (self.locate(command.inputs[0]) for command in compiles))
        beside = sorted({path.parent for path in compiled})
        roots = _outermost(self.record.source_folders)
        paths = [path for folder in roots for path in self.listing(folder)] + self._project_files
        return SourceSet(paths + [path for folder in beside for path in sorted(folder.glob("*"))])

    def unit(self, name: FileName | None) -> Binary | None:
        """The binary that a message names, if it is there."""
        path = self.locate(name.path) if name else None
        if not name or not path or not _is_own(path):
            return None
        member = posixpath.basename(name.member)
        return next((binary for binary in self.read(path) if binary.member == member), None)

    def read(self, *paths: Path) -> list[Binary]:
        """The binaries in some files, of which any may be a source or a linker script."""
        return self.reader.read(find.binaries(list(paths)))

    @cached_property
    def root(self) -> Path:
        """The folder that the files have in common."""
        folders = [path if os.path.isdir(path) else path.parent for path in self.given]
        folders = folders or self._build_folders
        return Path(os.path.commonpath(folders)) if folders else self.directory
