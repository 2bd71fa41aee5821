"""A project's text files, with edits that exist only in memory, and those edits as a patch."""

import difflib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from linklab.text import read_text

_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class Unplaceable(Exception):
    """No small edit is known that would carry out an action."""


@dataclass(frozen=True)
class Span:
    """The characters from `start` up to `end` in a file."""

    file: Path
    start: int
    end: int

    @property
    def after(self) -> "Span":
        return Span(self.file, self.end, self.end)

    def part(self, start: int, end: int) -> "Span":
        """The span between two offsets into this one."""
        return Span(self.file, self.start + start, self.start + end)


Edit = list[tuple[Span, str]]
"""Spans that do not overlap, each with its new text."""


@dataclass(frozen=True)
class Change:
    """Lines that replace others. `line` is the first of the old, or the one before the new."""

    file: Path
    line: int
    old: list[str]
    new: list[str]


@dataclass(frozen=True)
class Draft:
    """The files on disk, but for those in `edited`. An edit returns a new draft."""

    edited: dict[Path, str] = field(default_factory=dict)
    _on_disk: dict[Path, str] = field(default_factory=dict, compare=False)

    def _original(self, file: Path) -> str:
        if file not in self._on_disk:
            self._on_disk[file] = read_text(file)
        return self._on_disk[file]

    def text(self, file: Path) -> str:
        return self.edited[file] if file in self.edited else self._original(file)

    def at(self, span: Span) -> str:
        return self.text(span.file)[span.start : span.end]

    def line_of(self, span: Span) -> int:
        return self.text(span.file).count("\n", 0, span.start) + 1

    def line(self, file: Path, number: int) -> Span:
        """A line with its end."""
        lines = _LINE.findall(self.text(file))
        start = sum(map(len, lines[: number - 1]))
        return Span(file, start, start + len("".join(lines[number - 1 : number])))

    def matches(self, pattern: str, span: Span) -> list[Span]:
        """Where a pattern occurs within a span."""
        return [span.part(*found.span()) for found in re.finditer(pattern, self.at(span))]

    def replacing(self, *edits: tuple[Span, str]) -> "Draft":
        """Make an edit. New lines end as the file's own do."""
        edited = dict(self.edited)
        for span, new in sorted(dict.fromkeys(edits), key=lambda edit: edit[0].start)[::-1]:
            text = edited.get(span.file, self.text(span.file))
            if "\r\n" in text:
                new = re.sub(r"\r?\n", "\r\n", new)
            edited[span.file] = text[: span.start] + new + text[span.end :]
        return Draft(edited, self._on_disk)

    def changes(self) -> Iterator[Change]:
        for file, text in self.edited.items():
            old, new = (
                [line.rstrip("\r\n") for line in _LINE.findall(version)]
                for version in (self._original(file), text)
            )
            matcher = difflib.SequenceMatcher(None, old, new, autojunk=False)
            for kind, start, end, new_start, new_end in matcher.get_opcodes():
                if kind != "equal":
                    line = max(start, 1) if kind == "insert" else start + 1
                    yield Change(file, line, old[start:end], new[new_start:new_end])

    def patch(self, folder: Path, since: "Draft") -> str:
        """The edits since an earlier draft, as a unified diff for `patch -p1` in `folder`."""
        lines: list[str] = []
        for file, text in sorted(self.edited.items()):
            name = Path(os.path.relpath(file, folder)).as_posix()
            # The tab tells patch where a name with spaces ends.
            end = "\t" if " " in name else ""
            old, new = _LINE.findall(since.text(file)), _LINE.findall(text)
            lines += difflib.unified_diff(old, new, f"a/{name}{end}", f"b/{name}{end}")
        return "".join(
            line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
            for line in lines
        )
