"""Puts the files of a build or a log to the model of the loader, for the causes that need it."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, wraps
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from linklab.binaries.dynamic import Import, Loadable
from linklab.binaries.find import mentions
from linklab.binaries.installations import library_folders, library_path, matches, site_of
from linklab.engine.evidence import Evidence
from linklab.engine.registry import on_files, on_log
from linklab.findings import Finding
from linklab.link import registration
from linklab.link.loader import Loaded, Process
from linklab.model.log import FileName, Stage
from linklab.model.releases import nvidia_library
from linklab.symbols import demangle_all

MOST_EXAMINED = 20
_NAMED_FOR_GPU = re.compile(r"cuda|(?:\blib|\b|_)gpu(?![a-z])", re.IGNORECASE)
_SYSTEM_LIBRARY = re.compile(
    r"ld-linux|lib(?:c|m|dl|rt|pthread|stdc\+\+|gcc_s|gomp|gfortran|python[\d.]*)\.so"
)


class Startup:
    """One program or library being loaded, with some folders first in LD_LIBRARY_PATH."""

    def __init__(self, evidence: Evidence, target: Loadable, folders: Sequence[Path] = ()) -> None:
        self.evidence = evidence
        self.target = target
        self.has_failed = bool(evidence.log.undefined(Stage.LOAD))
        self.process = Process([*map(str, folders), *library_path()], _read_files(evidence))
        self.process.load(target.path)

    @cached_property
    def unbound(self) -> list[tuple[Loaded, Import]]:
        """The references that fail, and their files. Those to and from the system are left out."""
        return [
            (user, wanted)
            for user in self.process.files
            if not _SYSTEM_LIBRARY.match(user.file.soname)
            for wanted in user.file.imports
            if not _SYSTEM_LIBRARY.match(wanted.library) and not self.process.binds(wanted)
        ]

    @cached_property
    def uses_cuda(self) -> bool:
        """Whether any of its files does."""
        return any(_uses_cuda(loaded.file) for loaded in self.process.files)

    @cached_property
    def project_libraries(self) -> list[Path]:
        """The shared libraries of the build that holds the target."""
        files = self.evidence.files
        around = [f for f in (*files.given, files.directory) if f in self.target.path.parents]
        listed = files.listing(around[0]) if around and not site_of(self.target.path) else []
        near = matches(self.target.path.parent, "*.so*", "lib*/*.so*", "../lib*/*.so*")
        return [*near, *(path for path in listed if ".so" in path.suffixes)]

    def copy_of(self, name: str, user: Loaded, wanted: Import | None = None) -> Path | None:
        """The first usable copy of a library: on the search path, in the build, or installed."""
        for path in (
            *self.process.places(name, user),
            *(path for path in self.project_libraries if path.name == name),
            *(folder / name for folder in library_folders()),
        ):
            file = self.process.read(path)
            if not file or file.machine != self.target.machine or file.path.parent.name == "stubs":
                continue
            if not wanted or file.satisfies(wanted):
                return Path(os.path.abspath(path))
        return None

    def concerns_cuda(self, name: str) -> bool:
        """Tell NVIDIA's libraries, and a CUDA project's own, from the rest of the system's."""
        stem = name.partition(".so")[0]
        paths = (path for path in self.project_libraries if path.name.partition(".so")[0] == stem)
        own = (self.uses_cuda or _uses_cuda(f) for f in map(self.process.read, paths) if f)
        return is_named_for_cuda(name) or (not _SYSTEM_LIBRARY.match(name) and any(own))


Rule = Callable[[Startup, Loaded, Import], Finding | None]


def is_named_for_cuda(name: str) -> bool:
    """Tell whether a library is NVIDIA's, or says in its name that it is for the GPU."""
    return bool(nvidia_library(name) or _NAMED_FOR_GPU.search(name))


def _uses_cuda(file: Loadable) -> bool:
    return ".nv_fatbin" in file.names or any(map(nvidia_library, file.needed))


def leaf(path: str) -> str:
    """A library's file name, from a path of Linux or of Windows."""
    return posixpath.basename(path.replace("\\", "/"))


def startups_for(evidence: Evidence, name: FileName | None) -> Iterator[Startup]:
    """The load of the file that a message names, even if a recipe ran it from another folder."""
    path = evidence.files.locate(name.path) if name else None
    return _startups(evidence, [path] if path else evidence.files.built(name.leaf if name else ""))


def on_unbound(rule: Rule) -> Rule:
    """Mark a rule for each reference that fails at load, in a log or only in the model."""

    @on_log(Stage.LOAD, first=True)
    @wraps(rule)
    def reported(evidence: Evidence) -> Iterator[Finding]:
        for message in evidence.log.undefined(Stage.LOAD)[:MOST_EXAMINED]:
            findings = (
                rule(startup, user, wanted)
                for startup in startups_for(evidence, message.wanted_by)
                for user, wanted in startup.unbound
                if (wanted.symbol, wanted.version) == (message.symbol, message.version)
            )
            if finding := next(filter(None, findings), None):
                yield replace(finding, explains=(message,))

    @on_files
    @wraps(rule)
    def predicted(evidence: Evidence) -> Iterator[Finding]:
        for startup in (s for s in inspected_startups(evidence) if s.uses_cuda):
            demangle_all(wanted.symbol for _, wanted in startup.unbound)
            judged = ((w, f) for user, w in startup.unbound if (f := rule(startup, user, w)))
            for wanted, finding in islice(judged, MOST_EXAMINED):
                said = (m for m in evidence.log.undefined(Stage.LOAD) if m.symbol == wanted.symbol)
                # Whatever starts the program may set LD_LIBRARY_PATH.
                yield replace(finding, confidence="likely", explains=tuple(said))

    return rule


@lru_cache(maxsize=1)
def inspected_startups(evidence: Evidence) -> list[Startup]:
    """A load for each named program, and for each named library that no other of them needs."""
    units = evidence.files.named.products()
    needed = {leaf(name) for unit in units for name in unit.needed}
    startups = _startups(evidence, (u.path for u in units if not nvidia_library(u.path.name)))
    return [s for s in startups if (s.target.soname or s.target.path.name) not in needed]


def whole_startups(evidence: Evidence) -> Iterator[Startup]:
    """The same loads, with the nearest named library for one that is missing or found elsewhere."""
    named = {unit.path for unit in evidence.files.named.products()}
    for startup in inspected_startups(evidence):
        process, target = startup.process, startup.target
        names = [each.name for each in process.not_found]
        names += [each.name for each in process.files if each.file.path not in named]
        stems = {leaf(name).partition(".so")[0] for name in names}
        folders = sorted({path.parent for path in named if path.name.partition(".so")[0] in stems})
        folders.sort(key=lambda folder: -len(os.path.commonpath([folder, target.path])))
        yield Startup(evidence, target, folders) if folders else startup


class ModuleMap(NamedTuple):
    """The relocatable modules of a process. Nothing shows that one which `is_assumed` exists."""

    target: Loadable
    modules: list[registration.Module]
    is_assumed: bool = False


@lru_cache(maxsize=1)
def module_maps(evidence: Evidence) -> list[ModuleMap]:
    """One for each program with the plugins that it names, and for each last library.

    Libraries that no program loads may be the plugins of one host, such as Python, unless they
    are builds of one library.
    """
    scopes = {s.target: [each.file for each in s.process.files] for s in whole_startups(evidence)}
    plugins = [f for f in scopes if not f.is_program and any(each.covers for each in scopes[f])]
    maps, hosted = [], set()
    for target, scope in scopes.items():
        opened = [p for p in plugins if target.is_program and mentions(target.path, p.path.name)]
        opened = _different(opened)
        hosted.update(opened)
        found = registration.modules([scope, *(scope + scopes[plugin] for plugin in opened)])
        maps.append(ModuleMap(target, list(found)))
    if len(rest := _different(plugin for plugin in plugins if plugin not in hosted)) > 1:
        maps.append(ModuleMap(rest[0], list(registration.modules(scopes[p] for p in rest)), True))
    return maps


def _different(libraries: Iterable[Loadable]) -> list[Loadable]:
    return list({frozenset(each.covers) or each: each for each in libraries}.values())


@lru_cache(maxsize=1)
def _read_files(_: Evidence) -> dict[Path, Loadable | None]:
    """The loads of one diagnosis share what they read."""
    return {}


def _startups(evidence: Evidence, paths: Iterable[Path]) -> Iterator[Startup]:
    files = map(Process((), _read_files(evidence)).read, paths)
    return (Startup(evidence, file) for file in files if file)
