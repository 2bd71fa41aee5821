"""Finds what a build has just written, quickly enough to follow a build with nothing to do."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from linklab.fixes.flow import Flow, real

_MOST_FOLDERS = 20_000
# Packages, and the programs with which CMake and Meson try out a compiler.
_PASSED_OVER = (".", "site-packages", "node_modules", "CompilerId", "CMakeScratch", "meson-private")


def written_since(roots: Iterable[Path], start: float) -> list[Path]:
    """Linkers and compilers create their output anew, so only a changed folder can hold any."""
    found = []
    for folder, names in islice(_folders(roots), _MOST_FOLDERS):
        if _is_newer(folder, start):
            paths = (Path(folder, name) for name in names if not name.startswith("CMakeDetermine"))
            found += [path for path in paths if _is_newer(path, start)]
    return found


def with_inputs(fresh: Iterable[Path], flow: Flow, start: float) -> list[Path]:
    """Add the build's other new outputs, and all the built files that went into them."""
    files = dict.fromkeys(real(str(path)) for path in fresh)
    files |= dict.fromkeys(output for output in flow.makers if _is_newer(output, start))
    found = list(files)
    for file in found:
        built = [each for each in flow.inputs(file) if each in flow.makers and each not in files]
        files |= dict.fromkeys(built)
        found += built
    return [file for file in found if os.path.isfile(file)]


def _folders(roots: Iterable[Path]) -> Iterator[tuple[str, list[str]]]:
    pending = list(map(os.path.realpath, roots))
    for folder in pending:
        with suppress(OSError), os.scandir(folder) as listing:
            entries = [entry for entry in listing if not entry.name.startswith(_PASSED_OVER)]
            pending += [entry.path for entry in entries if entry.is_dir(follow_symlinks=False)]
            yield folder, [entry.name for entry in entries if entry.is_file(follow_symlinks=False)]


def _is_newer(path: str | Path, start: float) -> bool:
    with suppress(OSError):
        return os.path.getmtime(path) >= start
    return False
