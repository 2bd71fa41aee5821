"""Reads what `cuobjdump -elf` prints of linked machine code, leaving out every chosen name."""

import re
from collections.abc import Mapping, Sequence

from labkit.toolchain.toolkit import digest

_HEADING = re.compile(r"^(?:\.section\s+)?(\.[\w.$]+).*\n", re.MULTILINE)
_SECTION_ROW = re.compile(r"^ +([0-9a-f]+) .* (\.\S+)$", re.MULTILINE)
_SYMBOL_ROW = re.compile(r"^ *\w+ +(\w+) +(\w+) +(\w+) +(\w+) +(\w+) +(\S+)$", re.MULTILINE)
_PARAMETER = re.compile(r"Ordinal : (\w+)\s+Offset +: \w+\s+Size +: (\w+)")
# Bank 0 holds only the parameters.
_CODE_OR_DATA = re.compile(r"\.text|\.nv\.constant[1-9]\d*|\.nv\.global\.init")
# Helpers that the compiler adds, as for a division, and what printf calls.
_NOT_THE_USERS = re.compile(r"__cuda_sm|__internal_|^vprintf$")
_FUNCTION, _KERNEL_FLAG = 2, 0x10


class MachineCode:
    """One linked image. Offsets are fixed in its instructions, so it is compared as a whole."""

    def __init__(self, dump: str) -> None:
        table, *parts = _HEADING.split(dump)
        self._sections = dict(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))
        names = {int(index, 16): name for index, name in _SECTION_ROW.findall(table)}
        self._places: dict[str, str] = {}
        self.has_calls = False
        """Whether there is a function that was not inlined."""
        for value, size, kind, flags, index, name in _SYMBOL_ROW.findall(
            self._sections.get(".symtab", "").partition("\n")[2]
        ):
            if section := names.get(int(index, 16)):
                self._places[name] = digest(self._contents(section), value, size)
            is_function = int(kind, 16) & 0xF == _FUNCTION and not _NOT_THE_USERS.search(name)
            self.has_calls |= is_function and not int(flags, 16) & _KERNEL_FLAG

    def has(self, kernel: str) -> bool:
        return f".text.{kernel}" in self._sections

    def parameters(self, kernel: str) -> tuple[int, ...]:
        """The size in bytes of each of a kernel's parameters."""
        found = _PARAMETER.findall(self._sections.get(f".nv.info.{kernel}", ""))
        return tuple(size for _, size in sorted((int(n, 16), int(s, 16)) for n, s in found))

    def fingerprint(self, roots: Sequence[str], written: Mapping[str, str]) -> str:
        """`written` says what the host has copied into each variable."""
        return digest(
            [self._places.get(root) for root in roots],
            sorted((self._places.get(name, name), what) for name, what in written.items()),
            sorted(
                digest(self._contents(section), self._relocations(section))
                for section in self._sections
                if _CODE_OR_DATA.match(section)
            ),
        )

    def _contents(self, section: str) -> tuple[str, str]:
        kind = _CODE_OR_DATA.match(section)
        return kind[0] if kind else section.partition("._")[0], self._sections.get(section, "")

    def _relocations(self, section: str) -> list[list[str]]:
        rows = "\n".join(self._sections.get(kind + section, "") for kind in (".rel", ".rela"))
        return sorted([self._places.get(w, w) for w in row.split()] for row in rows.splitlines())
