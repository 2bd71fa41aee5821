"""Puts the files of a build or a log to the model of the loader, for the causes that need it."""

import os
import posixpath
import re
import shlex
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, wraps
from itertools import islice
from pathlib import Path

from linklab.binaries.dynamic import Import, Loadable
from linklab.binaries.installations import in_site, library_folders, library_path, matches, site_of
from linklab.engine.evidence import Evidence
from linklab.engine.registry import on_files, on_log
from linklab.findings import Finding
from linklab.link.loader import Loaded, Process, SearchedPath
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
        self.hosts = [] if target.is_program else _hosts(target)
        for path in (*self.hosts, target.path):
            self.process.load(path)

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
        files, home = self.evidence.files, self.target.path.parent
        if site_of(self.target.path):
            return matches(home, "*.so*")
        around = [f for f in (*files.given, files.directory) if f in self.target.path.parents]
        listed = files.listing(around[0]) if around else []
        near = matches(home, "*.so*", "lib*/*.so*", "../lib*/*.so*")
        paths = [*near, *(path for path in listed if ".so" in path.suffixes)]
        return list(dict.fromkeys(Path(os.path.normpath(path)) for path in paths))

    def copies(self, pattern: str, user: Loaded) -> dict[Path, Loadable]:
        """The libraries that fit a pattern, wherever they lie. The best for a file come first."""
        searched = [place.path.parent for place in self.process.places("any", user)]
        folders = [
            *searched,
            *(folder.with_name("lib") for folder in searched if folder.name == "lib64"),
            *(path.parent for path in self.project_libraries),
            *library_folders(self.target.path),
        ]
        # No search path can name a folder that has a separator in it.
        names = (
            f for f in dict.fromkeys(map(os.path.abspath, folders)) if not re.search("[:;]", f)
        )
        found = {
            path: file
            for name in names
            for path in matches(Path(name), pattern)
            if (file := self.process.read(path))
            and file.machine == self.target.machine
            and file.path.parent.name != "stubs"
        }
        imports = user.file.imports
        return dict(sorted(found.items(), key=lambda copy: -sum(map(copy[1].satisfies, imports))))

    def is_own(self, user: Loaded) -> bool:
        """Whether `inspect` answers for a file. A host may load its own in ways that none shows."""
        return not self.hosts or user.file is self.target

    def concerns_cuda(self, name: str) -> bool:
        """Tell NVIDIA's libraries, and a CUDA project's own, from the rest of the system's."""
        stem = name.partition(".so")[0]
        paths = (path for path in self.project_libraries if path.name.partition(".so")[0] == stem)
        own = (self.uses_cuda or _uses_cuda(f) for f in map(self.process.read, paths) if f)
        return is_named_for_cuda(name) or (not _SYSTEM_LIBRARY.match(name) and any(own))

    def describe(self, place: SearchedPath) -> str:
        """Say why the loader looks in a place."""
        owner = f" of {self.evidence.name(place.owner.path)}" if place.owner else ""
        return place.route + owner


Rule = Callable[[Startup, Loaded, Import], Finding | None]


def _hosts(library: Loadable) -> list[Path]:
    """The Python that would import an extension, and what its framework has loaded by then."""
    patterns = ["../../../bin/python3"]
    if any(name.startswith(("libc10", "libtorch")) for name in library.needed):
        patterns += ["torch/lib/libtorch_global_deps.so", "torch/lib/libtorch_python.so"]
    patterns += [f"tensorflow/{name}" for name in library.needed if "tensorflow" in name]
    return in_site(library.path, *patterns)


def is_named_for_cuda(name: str) -> bool:
    """Tell whether a library is NVIDIA's, or says in its name that it is for the GPU."""
    return bool(nvidia_library(name) or _NAMED_FOR_GPU.search(name))


def _uses_cuda(file: Loadable) -> bool:
    return ".nv_fatbin" in file.names or any(map(nvidia_library, file.needed))


def prepend(folders: Sequence[Path]) -> str:
    """A shell command that puts folders first in the search. An empty entry would mean `.`."""
    value = shlex.quote(":".join(map(str, folders)))
    return f'export LD_LIBRARY_PATH={value}"${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}"'


def run_path_flag(folders: Iterable[str | Path]) -> str:
    """The option that sets a run path, as both nvcc and g++ take it. nvcc refuses `-Wl`."""
    return shlex.join(["-Xlinker", f"-rpath={':'.join(map(str, folders))}"])


def leaf(path: str) -> str:
    """A library's file name, from a path of Linux or of Windows."""
    return posixpath.basename(path.replace("\\", "/"))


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
        near = matches(path.parent, "*.so") + in_site(path, "*.so") if path else []
        yield from _startups(evidence, [*near, *matches(directory, "*.so", "build/*.so")][:50])
    elif path:
        for own in _startups(evidence, [path]):
            others = [] if own.target.is_program else matches(directory, "*")
            hosts = _startups(evidence, (p for p in others if not {".so", ".o"} & {*p.suffixes}))
            yield from (h for h in hosts if own.target in (each.file for each in h.process.files))
            yield own


def reproduced(
    evidence: Evidence, name: FileName | None, logged: Import, rule: Rule
) -> Finding | None:
    """Put a reference to a rule, if the model fails to bind it too. It may name only a version."""
    findings = (
        rule(startup, user, wanted)
        for startup in startups_for(evidence, name)
        for user, wanted in startup.unbound
        if logged.symbol in ("", wanted.symbol) and logged.version == wanted.version
    )
    return next(filter(None, findings), None)


def on_unbound(rule: Rule) -> Rule:
    """Mark a rule for each reference that fails at load, in a log or only in the model."""

    @on_log(Stage.LOAD, first=True)
    @wraps(rule)
    def reported(evidence: Evidence) -> Iterator[Finding]:
        for message in evidence.log.undefined(Stage.LOAD)[:MOST_EXAMINED]:
            wanted = Import(message.symbol, message.version)
            if finding := reproduced(evidence, message.wanted_by, wanted, rule):
                yield replace(finding, explains=(message,))

    @on_files
    @wraps(rule)
    def predicted(evidence: Evidence) -> Iterator[Finding]:
        for startup in (s for s in inspected_startups(evidence) if s.uses_cuda):
            demangle_all(wanted.symbol for _, wanted in startup.unbound)
            findings = (rule(startup, *each) for each in startup.unbound if startup.is_own(each[0]))
            for finding in islice(filter(None, findings), MOST_EXAMINED):
                # Whatever starts the program may set LD_LIBRARY_PATH.
                yield replace(finding, confidence="likely")

    return rule


@lru_cache(maxsize=1)
def inspected_startups(evidence: Evidence) -> list[Startup]:
    """A load for each named program, and for each named library that no other of them needs."""
    units = evidence.files.named.products()
    needed = {leaf(name) for unit in units for name in unit.needed}
    startups = _startups(evidence, (u.path for u in units if not nvidia_library(u.path.name)))
    return [s for s in startups if (s.target.soname or s.target.path.name) not in needed]


@lru_cache(maxsize=1)
def _read_files(_: Evidence) -> dict[Path, Loadable | None]:
    """The loads of one diagnosis share what they read."""
    return {}


def _startups(evidence: Evidence, paths: Iterable[Path]) -> Iterator[Startup]:
    files = map(Process((), _read_files(evidence)).read, paths)
    return (Startup(evidence, file) for file in files if file)
