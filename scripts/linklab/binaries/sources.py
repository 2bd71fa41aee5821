"""Looks in source files for a definition. A text search, not a parser."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from linklab.model.actions import Step
from linklab.model.command import Command
from linklab.model.reach import reached
from linklab.observe.flow import real_path
from linklab.symbols import qualified_name

_MAX_BYTES = 4 << 20
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_CUDA = re.compile(r"__(?:device|global|constant)__|<<<")
_INCLUDE = re.compile(r'^[\ufeff \t]*#[ \t]*include[ \t]*["<]([^">\n]+)', re.MULTILINE)
_MACRO = re.compile(r"\b_*[A-Z][A-Z_\d]+\b")
_STRUCT = re.compile(r"\b(?:struct|class|union)\s[^;:{}]*?(\w+)\s*(?::[^;{}]*)?\{([^{}]*)\}")
_MEMBER = re.compile(
    r"^(?:[ \t]*#[ \t]*if.*\n(?:(?![ \t]*#[ \t]*endif).*\n)*?)?"
    r"(?![ \t]*(?:static|using|typedef|friend)\b)[^#()\n=]+(?=(?:=[^(\n]*)?;)",
    re.MULTILINE,
)
# Headers, documents, scripts, copies, and what compilers make.
_NO_SOURCE = re.compile(
    r"\.(?:h|hh|hpp|hxx|md|rst|txt|html|log|py|ipynb|sh|bats|json|jsonl|cmake|make|ninja|d|diff"
    r"|patch|orig|rej|bak|old|ii|i|gpu|ptx|cubin|fatbin|o|obj|a|so[.\d]*)$|~$|\.cudafe1\.|^[^.]*$"
)


class Definition(NamedTuple):
    path: Path
    is_device: bool | None
    """Whether it is marked as device code; None if a macro may mark it."""


class SourceSet:
    """The sources among some files, whatever their suffix. They are read when first asked for."""

    def __init__(self, files: Iterable[Path]) -> None:
        self.paths = [path for path in dict.fromkeys(files) if not _NO_SOURCE.search(path.name)]
        self.by_stem: dict[str, list[Path]] = defaultdict(list)
        for path in self.paths:
            self.by_stem[path.stem].append(path)

    @cached_property
    def _cuda(self) -> dict[Path, str]:
        """Those that hold CUDA, less those that another includes."""
        texts, included = {}, set[str]()
        for path in self.paths:
            text = text_of(path)
            included.update(map(os.path.basename, _INCLUDE.findall(text)))
            if path.suffix == ".cu" or _CUDA.search(text):
                texts[path] = text
        return {path: text for path, text in texts.items() if path.name not in included}

    def defining(self, symbol: str) -> list[Definition]:
        """The definitions of a symbol in the CUDA sources."""
        found = (_definition(path, text, symbol) for path, text in self._cuda.items())
        return list(filter(None, found))


def text_of(path: Path) -> str:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return ""
    with path.open(encoding="utf-8", errors="replace") as stream:
        start = stream.read(1024)
        return "" if "\0" in start else _COMMENT.sub(" ", start + stream.read(_MAX_BYTES))


def definition_in(path: Path, symbol: str) -> Definition | None:
    """The definition of a symbol in one source, if it has one."""
    return _definition(path, text_of(path), symbol)


def includes(path: Path, other: Path) -> bool:
    """Tell whether a source includes a file of another's name."""
    return other.name in map(os.path.basename, _INCLUDE.findall(text_of(path)))


def files_read(
    source: Path, command: Command | None, read: Callable[[Path], str] = text_of
) -> list[Path]:
    """A source, and the headers at any depth that lie beside their includer or in a `-I` folder."""
    folders = command.include_folders if command else []

    def included(file: Path) -> Iterator[Path]:
        for name in _INCLUDE.findall(read(file)):
            places = (real_path(folder / name) for folder in (file.parent, *folders))
            yield from islice(filter(os.path.isfile, places), 1)

    return list(reached([real_path(source)], included))


def headers(step: Step) -> list[str]:
    """The texts of the headers that a compile reads."""
    return list(map(text_of, files_read(Path(step.source), step.command)[1:]))


def structs(text: str) -> list[tuple[str, str]]:
    """Each class's name, and the text of its data members with the conditions on them."""
    found, count = [], 1
    while count:
        found += [(name, " ".join(_MEMBER.findall(body))) for name, body in _STRUCT.findall(text)]
        text, count = re.subn(r"\{[^{}]*\}", " ", text)
    return found


def _definition(path: Path, text: str, symbol: str) -> Definition | None:
    parts = qualified_name(symbol).split("::")
    if not all(part in text for part in parts):
        return None
    name = re.escape(parts[-1])
    function = rf"\b{name}\s*(?:<[^;{{}}()]*>)?\((?:[^;{{}}()]|\([^;{{}}()]*\))*\)[\s\w]*[{{:]"
    variable = rf"^[ \t]*__(?:device|constant)__[^;(){{}}]*\b{name}\s*[\[=;{{]"
    for found in re.finditer(f"{function}|{variable}", text, re.MULTILINE):
        lead = re.split(r"[;{}]|^[ \t]*#.*", text[: found.start()][-300:], flags=re.MULTILINE)[-1]
        if _CUDA.search(lead + found[0]):
            return Definition(path, True)
        if lead.strip() and not re.search(r"[=?]|\breturn\b", lead):
            return Definition(path, None if _MACRO.search(lead) else False)
    return None
