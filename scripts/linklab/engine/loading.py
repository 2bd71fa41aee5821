"""Puts the files of a build or a log to the model of the loader, for the causes that need it."""

import os
import posixpath
import re
import shlex
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import islice
from pathlib import Path

from linklab.binaries import dynamic, installations
from linklab.engine.evidence import Evidence
from linklab.link.loader import Loaded, Loader, Process, SearchedPath
from linklab.model.loadable import DynamicSymbols, Import, Loadable
from linklab.model.log import FileName
from linklab.model.releases import nvidia_library

_NAMED_FOR_GPU = re.compile(r"cuda|(?:\blib|\b|_)gpu(?![a-z])", re.IGNORECASE)
_SYSTEM_LIBRARY = re.compile(
    r"ld-linux|lib(?:c|m|dl|rt|pthread|stdc\+\+|gcc_s|gomp|gfortran|python[\d.]*)\.so"
)
_MOST_CANDIDATES = 50


@dataclass(frozen=True)
class Startup:
    """One program or library being loaded. `before` are the files that its host loads first."""

    evidence: Evidence
    loader: Loader
    target: Loadable
    before: tuple[Path, ...] = ()

    @cached_property
    def process(self) -> Process:
        """What the loader brings in."""
        return self.loader.load([*self.before, self.target.path])

    @cached_property
    def unbound(self) -> list[tuple[Loaded, Import]]:
        """The references that fail, and their files. Those to and from the system are left out."""
        return [
            (user, wanted)
            for user in self.process.files
            if not _SYSTEM_LIBRARY.match(user.file.soname)
            for wanted in self.loader.symbols(user.file).imports
            if not _SYSTEM_LIBRARY.match(wanted.library)
            and not self.loader.binds(self.process, wanted)
        ]

    @cached_property
    def faults(self) -> set[Import | str]:
        """Every reference that fails and every library that is not found, to judge a fix by."""
        imports = (i for user in self.process.files for i in self.loader.symbols(user.file).imports)
        unbound = (wanted for wanted in imports if not self.loader.binds(self.process, wanted))
        return {*unbound, *(missing.name for missing in self.process.not_found)}

    def with_folders_first(self, folders: Sequence[Path]) -> "Startup":
        """The same, with folders put at the front of LD_LIBRARY_PATH."""
        settings = self.loader.settings
        settings = replace(settings, library_path=(*map(str, folders), *settings.library_path))
        return replace(self, loader=replace(self.loader, settings=settings))

    def relinked(self, user: Loadable, folders: Sequence[Path]) -> "Startup":
        """The same, with folders added to the RUNPATH of one file."""
        runpath = (*user.rpath, *user.runpath, *map(str, folders))
        changed, read = replace(user, rpath=(), runpath=runpath), self.loader.read
        loader = replace(
            self.loader, read=lambda path: changed if read(path) == user else read(path)
        )
        return replace(self, loader=loader)

    def with_preloaded(self, library: Path) -> "Startup":
        """The same, with a library put at the front of LD_PRELOAD."""
        settings = self.loader.settings
        settings = replace(settings, preload=(str(library), *settings.preload))
        return replace(self, loader=replace(self.loader, settings=settings))

    @cached_property
    def project_libraries(self) -> list[Path]:
        """The shared libraries of the build that holds the target."""
        files, home = self.evidence.files, self.target.path.parent
        if installations.site_of(self.target.path):
            return installations.matches(home, "*.so*")
        around = [f for f in (*files.given, files.directory) if f in self.target.path.parents]
        listed = files.listing(around[0]) if around else []
        near = installations.matches(home, "*.so*", "lib*/*.so*", "../lib*/*.so*")
        paths = [*near, *(path for path in listed if ".so" in path.suffixes)]
        return list(dict.fromkeys(Path(os.path.normpath(path)) for path in paths))

    def likely_folders(self, name: str, user: Loaded) -> list[Path]:
        """The folders in which a library may lie, whether or not the loader looks there."""
        searched = [place.path.parent for place in self.loader.places(name, user, self.process)]
        folders = [
            *searched,
            *(folder.with_name("lib") for folder in searched if folder.name == "lib64"),
            *(path.parent for path in self.project_libraries),
            *installations.library_folders(self.target.path),
        ]
        # No search path can name a folder that has a separator in it.
        names = dict.fromkeys(map(os.path.abspath, folders))
        return [Path(name) for name in names if not re.search("[:;]", name)]

    def usable(self, path: Path) -> Loadable | None:
        """The library at a path, unless it is for another processor or is a stub for linking."""
        file = self.loader.read(path)
        is_stub = file and file.path.parent.name == "stubs"
        return file if file and file.machine == self.target.machine and not is_stub else None

    def copies(self, name: str, user: Loaded) -> dict[Path, DynamicSymbols]:
        """The usable files of a name, those with the most of what a file wants first."""
        paths = (folder / name for folder in self.likely_folders(name, user))
        found = {path: self.loader.symbols(file) for path in paths if (file := self.usable(path))}
        imports = self.loader.symbols(user.file).imports
        return dict(sorted(found.items(), key=lambda copy: -sum(map(copy[1].satisfies, imports))))

    def is_own(self, user: Loaded) -> bool:
        """Whether `inspect` answers for a file. A host may load its own in ways that none shows."""
        return not self.before or user.file == self.target

    def concerns_cuda(self, name: str) -> bool:
        """Tell NVIDIA's libraries, and a CUDA project's own, from the rest of the system's."""
        if is_named_for_cuda(name):
            return True
        stem = name.partition(".so")[0]
        paths = (path for path in self.project_libraries if path.name.partition(".so")[0] == stem)
        own = [file for path in paths if (file := self.loader.read(path))]
        files = [*own, *(loaded.file for loaded in self.process.files)]
        return bool(own) and not _SYSTEM_LIBRARY.match(name) and any(map(uses_cuda, files))

    def describe(self, place: SearchedPath) -> str:
        """Say why the loader looks in a place."""
        owner = f" of {self.evidence.name(place.owner.path)}" if place.owner else ""
        return place.route.value + owner


def is_named_for_cuda(name: str) -> bool:
    """Tell whether a library is NVIDIA's, or says in its name that it is for the GPU."""
    return bool(nvidia_library(name) or _NAMED_FOR_GPU.search(name))


def uses_cuda(file: Loadable) -> bool:
    """Tell whether a file has device code, or needs one of NVIDIA's libraries."""
    return file.has_device_code or any(map(nvidia_library, file.needed))


def prepend(variable: str, paths: Sequence[Path]) -> str:
    """A shell command that puts paths first in a list. An empty entry would mean `.`."""
    value = shlex.quote(":".join(map(str, paths)))
    return f'export {variable}={value}"${{{variable}:+:${variable}}}"'


def leaf(path: str) -> str:
    """A library's file name, from a path of Linux or of Windows."""
    return posixpath.basename(path.replace("\\", "/"))


@lru_cache(maxsize=1)
def loader_for(evidence: Evidence) -> Loader:
    """This machine's loader. It reads each file once for each diagnosis."""
    read = cache(dynamic.read_loadable) if shutil.which("readelf") else lambda _: None
    return Loader(dynamic.current_settings(), read, cache(dynamic.read_symbols))


def startups_for(evidence: Evidence, name: FileName | None) -> Iterator[Startup]:
    """The loads that may have printed a message about a file. There are none for a foreign log.

    Python names no file when an extension lacks a library. The extensions beside the source that
    was running may then be meant, or those in the folder of the build.
    """
    directory = evidence.files.directory
    path = evidence.files.locate(name.path) if name else None
    if name and not path and "/" not in name.path and (on_path := shutil.which(name.path)):
        path = Path(on_path)
    if not name or (path and path.suffix == ".py"):
        folders = [path.parent, *installations.site_folders(path)] if path else []
        folders += [directory, directory / "build"]
        libraries = (each for folder in folders for each in installations.matches(folder, "*.so"))
        yield from _startups(evidence, islice(libraries, _MOST_CANDIDATES))
    elif path:
        for own in _startups(evidence, [path]):
            others = [] if own.target.is_program else installations.matches(directory, "*")
            programs = filter(_runs, others)
            for startup in _startups(evidence, islice(programs, _MOST_CANDIDATES)):
                if any(loaded.file == own.target for loaded in startup.process.files):
                    yield startup
            yield own


@lru_cache(maxsize=1)
def inspected_startups(evidence: Evidence) -> list[Startup]:
    """A load for each named program, and for each named library that no other of them needs."""
    units = [unit for unit in evidence.files.named.units if unit.is_linked and unit.needed]
    needed = {leaf(name) for unit in units for name in unit.needed}
    paths = [unit.path for unit in units if not nvidia_library(unit.path.name)]
    return [
        startup
        for startup in _startups(evidence, paths)
        if (startup.target.soname or startup.target.path.name) not in needed
    ]


def _runs(path: Path) -> bool:
    return ".so" not in path.suffixes and os.path.isfile(path) and os.access(path, os.X_OK)


def _startups(evidence: Evidence, paths: Iterable[Path]) -> Iterator[Startup]:
    loader = loader_for(evidence)
    for file in filter(None, map(loader.read, paths)):
        before = []
        if not file.is_program:
            before = installations.python_host(file.path)
            before += installations.framework_libraries(file.path, file.needed)
        yield Startup(evidence, loader, file, tuple(before))
