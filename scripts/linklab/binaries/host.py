"""Reads the host side of ELF files and of the members of archives."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from linklab.binaries import elf
from linklab.errors import InputError
from linklab.model.binary import Binary, Extent, Kind
from linklab.symbols import REGISTRATION, WRAPPER

_MEMBER_HEADER = 60
_ARCHIVE_TABLES = (b"/", b"//", b"/SYM64/")
_SHORT_FUNCTION = 160


def read_archive(path: Path) -> Iterator[Binary]:
    """Read every ELF member of an archive. Linkers pass over the others."""
    seen: Counter[str] = Counter()
    for name, extent in _members(elf.whole(path)):
        seen[name] += 1
        if extent.read(0, 4) == elf.MAGIC:
            yield read_object(path, extent, name, seen[name])


def _members(archive: Extent) -> Iterator[tuple[str, Extent]]:
    is_thin, place, long_names = archive.read(0, 7) == b"!<thin>", 8, b""
    while header := archive.read(place, _MEMBER_HEADER):
        name, size, start = header[:16].rstrip(), header[48:58].strip(), place + _MEMBER_HEADER
        is_elsewhere = is_thin and name not in _ARCHIVE_TABLES
        if not size.isdigit() or (start + int(size) > archive.size and not is_elsewhere):
            raise InputError("truncated or damaged")
        place = start if is_elsewhere else start + int(size) + int(size) % 2
        if name == b"//":
            long_names = archive.read(start, int(size))
        elif name not in _ARCHIVE_TABLES:
            if name[:1] == b"/" and name[1:].isdigit():
                name = long_names[int(name[1:]) : long_names.find(b"/\n", int(name[1:]))]
            file = archive.path.parent / os.fsdecode(name.partition(b"\0")[0])
            inside = Extent(archive.path, start, int(size))
            yield file.name, elf.whole(file) if is_elsewhere else inside


def read_object(path: Path, extent: Extent, member: str = "", occurrence: int = 1) -> Binary:
    """Read an object, a library or a program."""
    file = elf.Elf(extent)
    if file.machine and not file.sections:
        raise InputError("its table of sections has been removed")
    strong, weak, wanted, sources = (set[str]() for _ in range(4))
    # A program that is not all -fPIC keeps blank room for a copy of a library's wrapper.
    blank = {number for number, each in enumerate(file.sections) if each.type == elf.BLANK}
    for name, binding, kind, _, section, _, _ in file.symbols() + file.symbols(elf.DYNAMIC_SYMBOLS):
        if kind == elf.FILE and name:
            sources.add(name)
        elif section == elf.UNDEFINED or (section in blank and name.startswith(WRAPPER)):
            if binding == elf.GLOBAL:
                wanted.add(name)
        elif binding != elf.LOCAL:
            (strong if binding == elf.GLOBAL and section != elf.COMMON else weak).add(name)
        elif file.type != elf.RELOCATABLE and name.startswith((REGISTRATION, WRAPPER)):
            # A host link makes hidden symbols local; these still tell which modules it holds.
            strong.add(name)
    return Binary(
        path,
        member,
        _kind(file, strong),
        path.stat().st_mtime,
        frozenset(strong),
        frozenset(weak),
        frozenset(wanted),
        frozenset(sources),
        tuple(file.dynamic(elf.NEEDED)),
        has_device_code=".nv_fatbin" in file.names or "__nv_relfatbin" in file.names,
        extent=extent,
        occurrence=occurrence,
    )


def _kind(file: elf.Elf, strong: set[str]) -> Kind:
    if file.type in (elf.PROGRAM, elf.SHARED):
        is_program = file.type == elf.PROGRAM or ".interp" in file.names
        return Kind.EXECUTABLE if is_program else Kind.SHARED_LIBRARY
    if ".nv_fatbin" in file.names and any(name.startswith(REGISTRATION) for name in strong):
        return Kind.DEVICE_LINK
    if ".llvm.offloading" in file.names:
        return Kind.OFFLOAD
    if "__nv_relfatbin" in file.names:
        return Kind.RELOCATABLE
    return Kind.WHOLE_PROGRAM if ".nv_fatbin" in file.names else Kind.HOST_OBJECT


def is_placeholder(unit: Binary, symbol: str) -> bool:
    """Tell whether a host function is nvcc's stand-in for a `__device__` one: it only exits."""
    if "exit" not in unit.wanted or not unit.extent.size:
        return False
    file = elf.Elf(unit.extent)
    short = (s for s in file.symbols() if s.name == symbol and s.size < _SHORT_FUNCTION)
    return any(file.calls(function)[-1:] == ["exit"] for function in short)
