"""Finds the text behind a command that make reported: its recipe, its rule and its variables.

This is a search and not a reading. Only make can say whether a line that is found matters.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from linklab.fixes.draft import Draft, Span
from linklab.model.command import Command
from linklab.model.reach import reached

REFERENCE = r"\$(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|\{[^{}]*\})"
WORD = rf"(?:{REFERENCE}|[^\s\\;&|]|\\\S)+"
# A line with its continuations, but without its end and any comment.
_LINE = re.compile(r"^((?:\\\r?\n|\\#|[^#\r\n])*)", re.MULTILINE)
_ASSIGNMENT = re.compile(
    r"[\ufeff\s]*(?:[^=:\n]+:\s+)?(?:(?:export|override)\s+)*([\w.-]+)\s*(?:[+?!]|:{0,3})="
)
_EVALUATED = re.compile(r"\$\(eval\s+([\w.-]+)\s*[+?:]?=")
_DEFINE = re.compile(r"\s*define\s+([\w.-]+)")
_CONDITION = re.compile(r"\s*(?:ifn?eq|ifn?def|else|endif)\b|\s*$")
_NAME = re.compile(r"\$[({](?:call\s+)?([\w.-]+)(?=[)}:,])")
_BUILT_IN = ("LDLIBS", "LOADLIBES", "CXXFLAGS", "CFLAGS", "CPPFLAGS", "LDFLAGS")


class MakeLines:
    """The lines of a build's Makefiles."""

    def __init__(self, draft: Draft, makefiles: Sequence[Path]) -> None:
        self._draft = draft
        self._lines = {
            file: [Span(file, *found.span(1)) for found in _LINE.finditer(draft.text(file))]
            for file in makefiles
        }

    @cached_property
    def _values(self) -> dict[str, list[Span]]:
        """What is assigned to each variable, anywhere."""
        values = defaultdict(list)
        for lines in self._lines.values():
            defining = ""
            for line in lines:
                text = self._draft.at(line)
                if found := _DEFINE.match(text):
                    defining = found[1]
                elif text.strip() == "endef":
                    defining = ""
                elif defining:
                    values[defining].append(line)
                elif found := _EVALUATED.search(text) or _ASSIGNMENT.match(text):
                    values[found[1]].append(Span(line.file, line.start + found.end(), line.end))
        return values

    def name_of(self, value: Span) -> str:
        """The variable to which some text is assigned, or '' if it is no such text."""
        return next((name for name, spans in self._values.items() if value in spans), "")

    def is_one_of_several(self, value: Span) -> bool:
        """Whether its variable is also assigned elsewhere, as for another configuration."""
        return len(self._values.get(self.name_of(value), [])) > 1

    def _around(self, command: Command) -> tuple[list[Span], list[Span]]:
        """The lines above the start of a command's recipe, nearest first, and those from it on."""
        origin = command.origin
        if not origin or not origin.file or origin.file not in self._lines:
            return [], []
        start = self._draft.line(origin.file, origin.line).start
        lines = [s for s in self._lines[origin.file] if not _CONDITION.match(self._draft.at(s))]
        return [s for s in reversed(lines) if s.end < start], [s for s in lines if s.end >= start]

    def recipe(self, command: Command) -> list[Span]:
        """The lines of the recipe, the one that is most like the command first."""
        lines = self._around(command)[1]
        ends = (n for n, line in enumerate(lines) if n and self._draft.at(line)[0] != "\t")
        lines = lines[: next(ends, len(lines))]

        def likeness(line: Span) -> int:
            words = (word.lstrip("@+") for word in re.findall(WORD, self._draft.at(line)))
            return sum(1 if word in command.words else -1 for word in words if "$" not in word)

        return sorted(lines, key=likeness, reverse=True)

    def prerequisites(self, command: Command) -> list[Span]:
        """The part of the rule's first line that lists them, as one span or none."""
        above, below = self._around(command)
        for line in [*below[:1], *above]:
            text = self._draft.at(line)
            if not text.startswith("\t"):
                found = re.match(rf"(?:{REFERENCE}|[^:=])+::?([^|;=]*?)\s*(?:[|;]|\Z)", text)
                return [line.part(*found.span(1))] if found else []
        return []

    def listed(self, spans: Sequence[Span]) -> list[str]:
        """The words of some text, with those of each variable that is assigned only once."""

        def value_of(word: str) -> list[str]:
            values = self._values.get(word[2:-1], []) if word.startswith("$") else []
            return re.findall(WORD, self._draft.at(values[0])) if len(values) == 1 else []

        return list(reached(re.findall(WORD, " ".join(map(self._draft.at, spans))), value_of))

    def behind(self, spans: Sequence[Span]) -> list[Span]:
        """The values of the variables that some text refers to, at any depth, nearest first."""
        found = list(spans)
        seen: set[str] = set()
        for span in found:
            names = [n for n in dict.fromkeys(_NAME.findall(self._draft.at(span))) if n not in seen]
            seen.update(names)
            values = [value for name in names for value in reversed(self._values.get(name, []))]
            found += sorted(values, key=lambda value: value.file != span.file)
        return found[len(spans) :]

    def variables(self, command: Command) -> list[Span]:
        """The values that go into a command, whose rule may be one of make's own."""
        if recipe := self.recipe(command):
            return self.behind(recipe)
        own = [value for name in _BUILT_IN for value in self._values.get(name, [])]
        return own + self.behind(own)
