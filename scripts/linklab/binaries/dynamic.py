"""Reads what the dynamic loader would read in a program or a shared library. It loads nothing."""

import re
import struct
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from linklab.binaries import elf

_VERSIONS_DEFINED, _VERSIONS_NEEDED, _VERSION_NUMBERS = 0x6FFFFFFD, 0x6FFFFFFE, 0x6FFFFFFF


class Import(NamedTuple):
    """A symbol that a file needs at load. A versioned one also records who had it at the link."""

    symbol: str
    version: str = ""
    library: str = ""


class Loadable(elf.Elf):
    """A program or a shared library. The loader ignores the RPATH of one that has a RUNPATH."""

    def __init__(self, path: Path) -> None:
        super().__init__(elf.whole(path))
        self.path = path
        self.soname = "".join(self.dynamic(elf.SONAME))
        self.needed = self.dynamic(elf.NEEDED)
        self.runpath = self._folders(elf.RUNPATH)
        self.rpath = [] if self.dynamic(elf.RUNPATH) else self._folders(elf.RPATH)
        self.is_program = ".interp" in self.names and not self.soname
        # These notes outlast stripping and version scripts, as the modules' symbols do not.
        notes = self.data(self.section("__nv_module_id")).decode("latin-1")
        self.modules = set(re.findall(r"(?<![^\0])_(?!_NV_MODULE_ID)(\w+)", notes))
        """The ids of the relocatable modules in it."""
        self.covers = set(re.findall(r"def _(\w+)", notes))
        """The ids of those that a device link in it has linked."""

    @cached_property
    def relocated(self) -> set[str]:
        """The symbols that it leaves to the loader, though it may define them itself."""
        return {symbol for *_, symbol in self.relocations(elf.DYNAMIC_SYMBOLS)}

    def _folders(self, tag: int) -> list[str]:
        return [folder for value in self.dynamic(tag) if value for folder in value.split(":")]

    @cached_property
    def versions(self) -> dict[int, str]:
        """The versions that it defines, by number. The first stands for the file itself."""
        table, strings = self.table(_VERSIONS_DEFINED)
        data = self.data(table)
        return {
            number: elf.string(strings, name)
            for place, number, to_name in _chain(data, 0, "<4xH6xII")
            for _, name in islice(_chain(data, place + to_name, "<II"), 1)
        }

    @cached_property
    def exports(self) -> dict[str, list[str]]:
        """The versions of each symbol that it offers; the empty string stands for none."""
        exports: dict[str, list[str]] = {}
        for symbol, number in self._numbered():
            # A variable that a program copies from a library is defined, yet has a needed version.
            if symbol.section and symbol.binding and (number < 2 or number in self.versions):
                version = self.versions[number] if number > 1 else ""
                exports.setdefault(symbol.name, []).append(version)
        return exports

    @cached_property
    def imports(self) -> list[Import]:
        """What it needs from the rest of its process. A weak reference may stay undefined."""
        table, strings = self.table(_VERSIONS_NEEDED)
        data = self.data(table)
        needed = {
            number: (elf.string(strings, name), elf.string(strings, library))
            for place, library, to_versions in _chain(data, 0, "<4xIII")
            for _, number, name in _chain(data, place + to_versions, "<6xHII")
        }
        wanted = ((s, n) for s, n in self._numbered() if s.section == elf.UNDEFINED or n in needed)
        return [Import(s.name, *needed.get(n, ())) for s, n in wanted if s.binding == elf.GLOBAL]

    def _numbered(self) -> Iterator[tuple[elf.Symbol, int]]:
        numbers = (n & 0x7FFF for (n,) in self.rows(self.table(_VERSION_NUMBERS)[0], "<H"))
        return ((symbol, next(numbers, 0)) for symbol in self.symbols(elf.DYNAMIC_SYMBOLS))

    def satisfies(self, wanted: Import) -> bool:
        """Tell whether the loader would bind a reference to a definition in this file."""
        versions = self.exports.get(wanted.symbol, ())
        return any(wanted.version in ("", version) or not version for version in versions)


def _chain(data: bytes, place: int, layout: str) -> Iterator[tuple[int, ...]]:
    """The place and the fields of each record of a list. The last field leads to the next."""
    step = 1
    while step and place + struct.calcsize(layout) <= len(data):
        *fields, step = struct.unpack_from(layout, data, place)
        yield place, *fields
        place += step
