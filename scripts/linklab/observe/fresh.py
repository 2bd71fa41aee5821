"""Finds what a build has just written, quickly enough to follow a build with nothing to do."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

_MOST_FOLDERS = 20_000
# Version control, packages, and the programs with which CMake and Meson try out a compiler.
_PASSED_OVER = (
    *(".git", ".hg", ".svn", "site-packages", "node_modules"),
    *("CompilerId", "CMakeScratch", "CMakeDetermine", "meson-private"),
)


@dataclass
class Written:
    """What lies in the folders that a build may have written to."""

    fresh: list[Path] = field(default_factory=list)
    objects: list[Path] = field(default_factory=list)
    """All the objects and archives, which may have gone into what is fresh."""
    is_whole: bool = True
    """Every folder was searched."""


def written_since(roots: Iterable[Path], start: float) -> Written:
    """Linkers and compilers create their output anew, so only a changed folder can hold any."""
    found = Written()
    pending = list(seen := dict.fromkeys(map(os.path.realpath, roots)))
    for count, folder in enumerate(pending):
        if count == _MOST_FOLDERS:
            found.is_whole = False
            break
        has_changed = is_newer(folder, start)
        with suppress(OSError), os.scandir(folder) as listing:
            for entry in (entry for entry in listing if not entry.name.startswith(_PASSED_OVER)):
                if entry.is_dir():
                    below = os.path.realpath(entry) if entry.is_symlink() else entry.path
                    # A link to a folder above would lead out into the whole disk.
                    if below not in seen and not Path(folder).is_relative_to(below):
                        seen[below] = None
                        pending.append(below)
                elif has_changed and not entry.is_symlink() and is_newer(entry.path, start):
                    found.fresh.append(Path(entry.path))
                elif entry.name.endswith((".o", ".a")):
                    found.objects.append(Path(entry.path))
    return found


def is_newer(path: str | Path, start: float) -> bool:
    """Whether a file is there, and was changed since a time."""
    with suppress(OSError):
        return os.path.getmtime(path) >= start
    return False
