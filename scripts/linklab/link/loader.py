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
from linklab.errors import InputError
from linklab.observe.flow import real_path

_ORIGIN = re.compile(r"\$(?:ORIGIN\b|\{ORIGIN\})")


@dataclass(frozen=True, eq=False)
class Loaded:
    """A file in a process. `parent` was the first to ask for it, as `name`, and found `place`."""

    file: Loadable
    name: str
    place: Path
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
        """Load a program or a library, and all that it needs. It goes on past a failure."""
        if file := self.read(path):
            self._add(Loaded(file, str(path), path))
            for name in os.environ.get("LD_PRELOAD", "").replace(":", " ").split():
                self._find(name, self.files[0])
        # The list grows as it is walked, which gives the loader's breadth-first order.
        for user in self.files:
            self.not_found += filter(None, (self._find(name, user) for name in user.file.needed))

    def binds(self, wanted: Import) -> bool:
        """Tell whether a reference succeeds, be it at load or at its first call."""
        files = self.files
        if library := self.by_name.get(wanted.library):
            # The loader checks the version in the library that is named, unless that has none.
            if library.file.versions and wanted.version not in library.file.versions.values():
                return False
            files = [library, *files]
        return any(loaded.file.satisfies(wanted) for loaded in files)

    def places(self, name: str, user: Loaded) -> Iterator[Path]:
        """The paths that the loader tries, in order, for a library that a file needs."""
        if "/" in name:
            yield _expand(name, user)
            return
        # An RPATH also serves everything that its file brings in. A RUNPATH serves that file alone.
        owner = None if user.file.runpath else user
        while owner:
            yield from (_expand(folder, owner) / name for folder in owner.file.rpath)
            owner = owner.parent
        yield from (_expand(folder, self.files[0]) / name for folder in self.library_path)
        yield from (_expand(folder, user) / name for folder in user.file.runpath)
        yield from installations.system_copies(name)

    def _find(self, name: str, user: Loaded) -> NotFound | None:
        if name in self.by_name:
            return None
        for place in self.places(name, user):
            file = self.read(place)
            if not file and os.access(place, os.R_OK):
                return NotFound(name, user, place)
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
    home = owner.place if owner.parent else owner.file.path
    return Path(_ORIGIN.sub(lambda _: os.fspath(home.absolute().parent), path))
