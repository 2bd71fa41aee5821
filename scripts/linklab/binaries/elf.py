"""Reads the tables of a 64-bit little-endian ELF file: host code of any CUDA platform, or a cubin.

Only opening a file can fail. A table that is damaged reads as a shorter one.
"""

import os
import struct
from bisect import bisect
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from linklab.errors import InputError
from linklab.model.binary import Extent

MAGIC = b"\x7fELF"
RELOCATABLE, PROGRAM, SHARED = 1, 2, 3
LOCAL, GLOBAL = 0, 1
FUNCTION, FILE = 2, 4
UNDEFINED, COMMON = 0, 0xFFF2
SYMBOLS, DYNAMIC, BLANK, DYNAMIC_SYMBOLS = 2, 6, 8, 11
NEEDED, SONAME, RPATH, RUNPATH = 1, 14, 15, 29
_HEADER = struct.Struct("<4s2s10xHH20xQ12xHH")
_SECTION = struct.Struct("<II16xQQII16x")
_RELOCATION_LAYOUTS = {4: "<QII8x", 9: "<QII"}
# The types of relocation that make a call, on x86-64, AArch64 and POWER.
_CALLS = {62: (4, 41), 183: (282, 283), 21: (10,)}


class Section(NamedTuple):
    name_offset: int = 0
    type: int = 0
    offset: int = 0
    size: int = 0
    link: int = 0
    info: int = 0


class Symbol(NamedTuple):
    name: str
    binding: int
    type: int
    flags: int
    section: int
    address: int
    size: int


class Elf:
    """One ELF file, which may lie inside an archive. One of another class has no sections."""

    def __init__(self, extent: Extent) -> None:
        magic, encoding, self.type, machine, start, count, names = extent.unpack(_HEADER, 0)
        self.extent = extent
        self.machine: int = machine if encoding == b"\2\1" else 0
        # The first section holds the numbers that are too large for the header.
        first = Section(*extent.unpack(_SECTION, start))
        count = (count or first.size) if self.machine and start else 0
        table = extent.read(start, count * _SECTION.size)
        if magic != MAGIC or extent.size < _HEADER.size or len(table) < count * _SECTION.size:
            raise InputError("truncated or damaged")
        self.sections = list(map(Section._make, _SECTION.iter_unpack(table)))
        strings = self._strings(first.link if names == 0xFFFF else names)
        self.names = [string(strings, section.name_offset) for section in self.sections]

    def section(self, name: str) -> Section:
        """The section with a name, or an empty one."""
        return self.sections[self.names.index(name)] if name in self.names else Section()

    def table(self, kind: int) -> tuple[Section, bytes]:
        """The section of a type, or an empty one, and the strings that it refers to."""
        tables = ((each, self._strings(each.link)) for each in self.sections if each.type == kind)
        return next(tables, (Section(), b""))

    def _strings(self, number: int) -> bytes:
        return self.data(self.sections[number]) if number < len(self.sections) else b""

    def data(self, section: Section) -> bytes:
        """The contents of a section."""
        return self.extent.read(section.offset, section.size)

    def constants(self) -> list[Extent]:
        """Where the strings and the arrays of the host code lie."""
        named = zip(self.names, self.sections, strict=True)
        found = (section for name, section in named if name.startswith((".rodata", ".data")))
        path, start, size = self.extent
        return [Extent(path, start + s.offset, s.size) for s in found if s.offset + s.size <= size]

    def rows(self, section: Section, layout: str) -> Iterator[tuple[Any, ...]]:
        """The contents of a section that is a table."""
        data = self.data(section)
        return struct.iter_unpack(layout, data[: len(data) - len(data) % struct.calcsize(layout)])

    def symbols(self, kind: int = SYMBOLS) -> list[Symbol]:
        """The entries of a symbol table. A linker may have put a version after a name."""
        section, strings = self.table(kind)
        return [
            Symbol(string(strings, name).partition("@")[0], info >> 4, info & 15, *rest)
            for name, info, *rest in self.rows(section, "<IBBHQQ")
        ]

    def relocations(self, kind: int = SYMBOLS) -> Iterator[tuple[int, int, int, str]]:
        """For each place that a link patches: its section and offset, the type, and the symbol."""
        symbols = self.symbols(kind)
        tables = {number for number, section in enumerate(self.sections) if section.type == kind}
        for section in self.sections:
            if section.type in _RELOCATION_LAYOUTS and section.link in tables:
                for offset, how, index in self.rows(section, _RELOCATION_LAYOUTS[section.type]):
                    if index < len(symbols) and section.info < len(self.sections):
                        yield section.info, offset, how, symbols[index].name

    @cached_property
    def _calls(self) -> list[tuple[int, int, str]]:
        kinds = _CALLS.get(self.machine, ())
        return sorted((n, at, name) for n, at, how, name in self.relocations() if how in kinds)

    def calls(self, function: Symbol) -> list[str]:
        """What a function of an object calls, as far as the linker has to fill that in."""
        first = bisect(self._calls, (function.section, function.address))
        last = bisect(self._calls, (function.section, function.address + function.size))
        return [name for *_, name in self._calls[first:last]]

    def dynamic(self, tag: int) -> list[str]:
        """The strings that the dynamic section gives under a tag."""
        section, strings = self.table(DYNAMIC)
        return [string(strings, value) for each, value in self.rows(section, "<QQ") if each == tag]


def whole(path: Path) -> Extent:
    """All of a file."""
    return Extent(path, 0, path.stat().st_size)


def text(*extents: Extent) -> str:
    """Some bytes, as a character each."""
    return b"".join(extent.read(0, extent.size) for extent in extents).decode("latin-1")


def string(strings: bytes, offset: int) -> str:
    """The text at an offset in a table of strings."""
    return os.fsdecode(strings[offset : strings.find(0, offset)])
