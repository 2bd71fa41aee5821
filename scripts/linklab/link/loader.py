"""A model of glibc's dynamic loader: the copy of each library that it takes, and what it lacks.

It follows ld.so(8), less the subfolders for processor levels, `$LIB` and `$PLATFORM`.
"""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from linklab.binaries import installations
from linklab.binaries.dynamic import Import, Loadable
from linklab.binaries.find import real_path
from linklab.errors import InputError

LIBRARY_PATH, SYSTEM = "LD_LIBRARY_PATH", "the system's folders"
_ORIGIN = re.compile(r"\$(?:ORIGIN\b|\{ORIGIN\})")


class SearchedPath(NamedTuple):
    """A path that the loader tries, and why. `owner` is the file whose run path led there."""

    path: Path
    route: str = "its path"
    owner: Loadable | None = None


@dataclass(frozen=True, eq=False)
class Loaded:
    """A file in a process. `parent` was the first to ask for it, as `name`."""

    file: Loadable
    name: str
    place: SearchedPath
    parent: "Loaded | None" = None


class NotFound(NamedTuple):
    """A library that the loader does not reach. It gives up at an `obstacle` that is no library."""

    name: str
    user: Loaded
    obstacle: Path | None = None


@dataclass
class Process:
    """A program, and the files that it loads, in the order in which symbols are sought in them."""

    library_path: Sequence[str]
    read_files: dict[Path, Loadable | None]
    """Processes that share this read each file once."""
    files: list[Loaded] = field(default_factory=list)
    by_name: dict[str, Loaded] = field(default_factory=dict)
    not_found: list[NotFound] = field(default_factory=list)

    def read(self, path: Path) -> Loadable | None:
        """The ELF file at a path, if there is one."""
        path = real_path(path)
        if path not in self.read_files:
            self.read_files[path] = None
            with suppress(InputError, OSError):
                self.read_files[path] = Loadable(path) if path.is_file() else None
        return self.read_files[path]

    def load(self, path: Path) -> None:
        """Start the program, or open one more file as dlopen would. It goes on past a failure."""
        done, main = len(self.files), next(iter(self.files), None)
        if file := self.read(path):
            self._add(Loaded(file, str(path), SearchedPath(path), main))
        if file and not main:
            for name in os.environ.get("LD_PRELOAD", "").replace(":", " ").split():
                self._find(name, self.files[0])
        while done < len(self.files):
            user = self.files[done]
            self.not_found += filter(None, (self._find(name, user) for name in user.file.needed))
            done += 1

    def binds(self, wanted: Import) -> bool:
        """Tell whether a reference succeeds, be it at load or at its first call."""
        files = self.files
        if library := self.by_name.get(wanted.library):
            # The loader checks the version in the library that is named, unless that has none.
            if library.file.versions and wanted.version not in library.file.versions.values():
                return False
            files = [library, *files]
        return any(loaded.file.satisfies(wanted) for loaded in files)

    def places(self, name: str, user: Loaded) -> Iterator[SearchedPath]:
        """The paths that the loader tries, in order, for a library that a file needs."""
        if "/" in name:
            yield SearchedPath(_expand(name, user))
            return
        # An RPATH also serves everything that its file brings in. A RUNPATH serves that file alone.
        owner = None if user.file.runpath else user
        while owner:
            for folder in owner.file.rpath:
                yield SearchedPath(_expand(folder, owner) / name, "the RPATH", owner.file)
            owner = owner.parent
        for folder in self.library_path:
            yield SearchedPath(_expand(folder, self.files[0]) / name, LIBRARY_PATH)
        for folder in user.file.runpath:
            yield SearchedPath(_expand(folder, user) / name, "the RUNPATH", user.file)
        for path in installations.system_copies(name):
            yield SearchedPath(path, SYSTEM)

    def _find(self, name: str, user: Loaded) -> NotFound | None:
        if name in self.by_name:
            return None
        for place in self.places(name, user):
            file = self.read(place.path)
            if not file and os.access(place.path, os.R_OK):
                return NotFound(name, user, place.path)
            if file and file.machine == user.file.machine:
                self._add(Loaded(file, name, place, user))
                return None
        return NotFound(name, user)

    def _add(self, new: Loaded) -> None:
        """A file is loaded once, and then answers to its SONAME and to each name that led to it."""
        loaded = next((old for old in self.files if old.file is new.file), new)
        if loaded is new:
            self.files.append(new)
        for name in filter(None, (new.name, new.file.soname)):
            self.by_name.setdefault(name, loaded)


def _expand(path: str, owner: Loaded) -> Path:
    """`$ORIGIN` is a program's real folder, but the folder in which a library was found."""
    home = owner.place.path if owner.parent else owner.file.path
    return Path(_ORIGIN.sub(lambda _: os.fspath(home.absolute().parent), path))
