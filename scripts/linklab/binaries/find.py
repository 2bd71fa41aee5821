"""Finds the binaries among the paths and folders that a user names."""

import errno
import mmap
import os
import re
import stat
from collections.abc import Callable
from pathlib import Path

from linklab.binaries import elf
from linklab.errors import InputError
from linklab.observe.flow import real_path

MAX_ENTRIES = 500_000
MAX_BINARIES = 50_000
_ARCHIVES = (b"!<arch>\n", b"!<thin>\n")
_CUDA_MACHINE = (190).to_bytes(2, "little")
_BINARY_SUFFIXES = (".o", ".a", ".so")
_TEXT_SUFFIXES = {".h", ".hpp", ".cuh", ".c", ".cc", ".cpp", ".cu", ".d", ".py", ".txt", ".cmake"}
_NO_BUILD = re.compile(r"CompilerId|CMake(?:Tmp|Scratch|Determine)|site-packages|\.(?:git|hg|svn)$")
_MARKS_OF_AN_ENVIRONMENT = {"pyvenv.cfg", "conda-meta"}


def _start(path: Path) -> bytes:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise InputError("not a regular file")
        with path.open("rb") as stream:
            return stream.read(20)
    except OSError as error:
        raise InputError(error.strerror) from error


def is_archive(path: Path) -> bool:
    """Tell an archive from an ELF file, and refuse anything else."""
    start = _start(path)
    if not start:
        raise InputError("the file is empty")
    if start.startswith(_ARCHIVES):
        return True
    if not start.startswith(elf.MAGIC):
        raise InputError("not an ELF file or an archive (for a log, use `linklab diagnose`)")
    if start[18:] == _CUDA_MACHINE:
        raise InputError("a bare cubin, which takes no part in a host link")
    return False


def walk(top: Path, complain: Callable[[str], None], everywhere: bool) -> list[Path]:
    """List the files under a folder; with `everywhere`, in hidden and linked folders too.

    Unlike `os.walk` before Python 3.12, this does not recurse, so any depth will do.
    """
    files: list[Path] = []
    folders, seen = [top], {top}
    while folders and len(files) + len(seen) <= MAX_ENTRIES:
        folder, below = folders.pop(), []
        try:
            names = sorted(entry.name for entry in os.scandir(folder))
        except OSError as error:
            complain(f"{folder}: {error.strerror}")
            continue
        if folder != top and _MARKS_OF_AN_ENVIRONMENT.intersection(names):
            continue
        for path in (folder / name for name in names if not _NO_BUILD.match(name)):
            if not os.path.isdir(path):
                files.append(path)
            elif everywhere or not (path.name.startswith(".") or path.is_symlink()):
                if (real := real_path(path)) in top.parents:
                    complain(f"{path}: not searched, because it links to a folder above")
                elif real not in seen:
                    seen.add(real)
                    below.append(real)
        folders += reversed(below)
    if folders:
        complain(f"{top} holds over {MAX_ENTRIES:,} files, so not all were searched; name a part")
    return files


def binaries(files: list[Path]) -> list[Path]:
    """Pick out what is a binary, or is named like one and so deserves a complaint if it is not."""
    found = [path for path in files if path.suffix not in _TEXT_SUFFIXES and _is_candidate(path)]
    if len(found) > MAX_BINARIES:
        raise InputError(f"over {MAX_BINARIES:,} binaries; name a part of the build")
    return found


def _is_candidate(path: Path) -> bool:
    try:
        start = _start(path)
    except InputError as error:
        loop = isinstance(error.__cause__, OSError) and error.__cause__.errno == errno.ELOOP
        return loop or (path.suffix in _BINARY_SUFFIXES and os.path.isfile(path))
    if start.startswith(elf.MAGIC):
        return start[18:] != _CUDA_MACHINE
    return start.startswith(_ARCHIVES) or (not start and path.suffix in _BINARY_SUFFIXES)


def mentions(path: Path, text: str) -> bool:
    """Tell whether a file holds some text, which is far quicker than to read its symbols."""
    try:
        with path.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as m:
            return m.find(os.fsencode(text)) >= 0
    except (OSError, ValueError):
        return True  # The reader will say what is wrong with it.
