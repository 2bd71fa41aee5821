"""Reads a Makefile and its includes into variables and rules, and keeps where each is written."""

import os
import re
from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path

from linklab.fixes.draft import Draft, Span, resolved
from linklab.fixes.make_variables import (
    MakeVariable,
    Scope,
    TooIntricate,
    find_outside,
    split_arguments,
)

_LOGICAL_LINE = re.compile(r"^(?:\\\r?\n|\\.|[^\r\n])*", re.MULTILINE)
CONTINUATION = re.compile(r"\\\r?\n")
_MODIFIERS = re.compile(r"\s*(?:(?:export|override|private)\s+(?![:+?!]*=))*")
_DIRECTIVE = re.compile(r"\s*([a-z-]+)(?:\s+(?![\s:+?!]*=)|(?=\()|$)(.*)", re.DOTALL)
_DEFAULTS = {"CC": "cc", "CXX": "g++", "AR": "ar", "ARFLAGS": "rv", "LD": "ld", "MAKE": "make"}
_BUILT_IN_VARIABLES = """
OUTPUT_OPTION ?= -o $@
COMPILE.c ?= $(CC) $(CFLAGS) $(CPPFLAGS) -c
COMPILE.cc ?= $(CXX) $(CXXFLAGS) $(CPPFLAGS) -c
COMPILE.cpp ?= $(COMPILE.cc)
LINK.o ?= $(CC) $(LDFLAGS)
LINK.c ?= $(CC) $(CFLAGS) $(CPPFLAGS) $(LDFLAGS)
LINK.cc ?= $(CXX) $(CXXFLAGS) $(CPPFLAGS) $(LDFLAGS)
LINK.cpp ?= $(LINK.cc)
"""
_BUILT_IN_RULES = """
%.o: %.c ; $(COMPILE.c) $(OUTPUT_OPTION) $<
%.o: %.cpp ; $(COMPILE.cpp) $(OUTPUT_OPTION) $<
%.o: %.cc ; $(COMPILE.cc) $(OUTPUT_OPTION) $<
%: %.o ; $(LINK.o) $^ $(LDLIBS) -o $@
"""
_MOST_READS = 20_000


@dataclass(frozen=True)
class Text:
    """Text of a Makefile. It has no span if `$(eval ...)` made it, or make has it built in."""

    value: str
    span: Span | None

    def part(self, start: int, end: int | None = None) -> "Text":
        end = len(self.value) if end is None else end
        return Text(self.value[start:end], self.span and self.span.part(start, end))


@dataclass(frozen=True)
class Assignment:
    name: str
    operator: str
    text: Text
    origin: str

    def apply(self, scope: Scope) -> None:
        scope.assign(self.name, self.operator, self.text.value.strip(), self.origin)


@dataclass
class Rule:
    """`listed` is the text of its prerequisites; `static` is a static pattern rule's pattern."""

    targets: list[str]
    prerequisites: list[str]
    order_only: list[str]
    header: Text
    listed: Text
    static: str = ""
    recipe: list[Text] = field(default_factory=list)


class Makefile:
    """What make knows once it has read `file` in `folder`, given the `inherited` variables."""

    def __init__(
        self, file: Path, folder: Path, draft: Draft, inherited: Mapping[str, MakeVariable]
    ) -> None:
        self.file = file
        self.text = draft.text(file)
        self.files: set[Path] = set()
        self.rules: dict[str, list[Rule]] = {}
        self.patterns: list[Rule] = []
        self.assignments: list[Assignment] = []
        self.specific: list[tuple[str, Assignment]] = []
        self.search_paths: list[tuple[str, list[str]]] = []
        self.exported: set[str] = set()
        self._draft = draft
        self._reads = 0
        variables = {
            name: MakeVariable(value, origin="default") for name, value in _DEFAULTS.items()
        }
        variables |= {name: MakeVariable(v, origin="environment") for name, v in os.environ.items()}
        variables |= {"CURDIR": MakeVariable(str(folder)), **inherited}
        self.scope = Scope(folder, ChainMap(variables), lambda text: self._read(Text(text, None)))
        self._read(Text(_BUILT_IN_VARIABLES, None))
        self._include(os.path.relpath(file, folder))
        self._read(Text(_BUILT_IN_RULES, None))

    def _include(self, name: str) -> None:
        file = resolved(self.scope.folder, name)
        self.files.add(file)
        text = self._draft.text(file)
        self.scope.assign("MAKEFILE_LIST", "+=", name)
        self._read(Text(text, Span(file, 0, len(text))))

    def _read(self, whole: Text) -> None:
        self._reads += 1
        if self._reads > _MOST_READS:
            raise TooIntricate
        lines = (whole.part(*found.span()) for found in _LOGICAL_LINE.finditer(whole.value))
        # For each open conditional: whether this branch counts, and whether one has yet.
        branches: list[tuple[bool, bool]] = []
        rule = None
        for raw in lines:
            active = all(counts for counts, _ in branches)
            if rule and raw.value.startswith("\t"):
                rule.recipe += [raw.part(1)] * active
                continue
            line = _without_comment(raw)
            modifiers = line.value[: _end_of(_MODIFIERS, line.value)]
            line = line.part(len(modifiers))
            directive = _DIRECTIVE.match(line.value)
            word, rest = (directive[1], directive[2]) if directive else ("", "")
            if word in ("ifeq", "ifneq", "ifdef", "ifndef"):
                holds = active and self._holds(line.value)
                branches.append((holds, holds or not active))
            elif word == "else" and branches:
                done = branches.pop()[1]
                holds = not done and (not rest.strip() or self._holds(rest))
                branches.append((holds, holds or done))
            elif word == "endif":
                branches = branches[:-1]
            elif word == "define":
                body = list(takewhile(lambda each: each.value.split()[:1] != ["endef"], lines))
                if active and (found := re.match(r"(\S+?)\s*([:+?]*=)?\s*$", rest)):
                    self.assignments.append(
                        Assignment(found[1], found[2] or "=", _joined(body), "file")
                    )
                    self.assignments[-1].apply(self.scope)
            elif active and line.value.strip():
                rule = self._statement(line, modifiers, word, rest)

    def _holds(self, conditional: str) -> bool:
        found = re.match(r"\s*if(n?)(eq|def)\s*(.*?)\s*$", conditional, re.DOTALL)
        if not found:
            return False
        negated, kind, text = found.groups()
        if kind == "def":
            variable = self.scope.variables.get(self.scope.expand(text))
            return bool(variable and variable.value) != bool(negated)
        quoted = re.findall(r"""["'](.*?)["']""", text)
        sides = split_arguments(text[1:-1], 1) if text.startswith("(") else quoted
        return (len({self.scope.expand(side).strip() for side in sides}) == 1) != bool(negated)

    def _statement(self, line: Text, modifiers: str, word: str, rest: str) -> Rule | None:
        assignment = self._assignment(line, modifiers)
        if word in ("include", "-include", "sinclude"):
            for name in self.scope.matching(self.scope.expand(rest).split()):
                if not name.endswith(".d"):
                    self._include(name)
        elif word == "vpath":
            pattern, *folders = self.scope.expand(rest).replace(":", " ").split() or [""]
            self.search_paths.append((pattern, folders))
        elif assignment:
            assignment.apply(self.scope)
            self.exported |= {assignment.name} if "export" in modifiers else set()
        elif "export" in modifiers or word == "export":
            self.exported |= set(self.scope.expand(line.value).split()) if modifiers else {"*"}
        elif (colon := find_outside(line.value, ":")) >= 0:
            return self._rule(line, colon)
        else:
            self.scope.expand(line.value)
        return None

    def _assignment(self, line: Text, modifiers: str) -> Assignment | None:
        equals = find_outside(line.value, "=")
        name = line.value[:equals].rstrip(":+?!")
        if equals < 0 or find_outside(name, ":") >= 0:
            return None
        operator = line.value[len(name) : equals + 1]
        origin = "override" if "override" in modifiers else "file"
        text = line.part(equals + 1)
        self.assignments.append(Assignment(self.scope.expand(name).strip(), operator, text, origin))
        return self.assignments[-1]

    def _rule(self, line: Text, colon: int) -> Rule | None:
        targets = self._names(line.value[:colon])
        listed = line.part(colon + 1 + line.value.startswith("::", colon))
        recipe = []
        if (semicolon := find_outside(listed.value, ";")) >= 0:
            listed, recipe = listed.part(0, semicolon), [listed.part(semicolon + 1)]
        skipped = _end_of(_MODIFIERS, listed.value)
        if assignment := self._assignment(listed.part(skipped), listed.value[:skipped]):
            self.specific += [(target, assignment) for target in targets]
            return None
        static = ""
        if (second := find_outside(listed.value, ":")) >= 0:
            static, listed = "".join(self._names(listed.value[:second])), listed.part(second + 1)
        normal, _, order_only = self.scope.expand(listed.value).partition("|")
        if (bar := find_outside(listed.value, "|")) >= 0:
            listed = listed.part(0, bar)
        prerequisites = self._names(normal)
        if suffixes := re.fullmatch(r"(\.\w+)(\.\w+)", " ".join(targets + prerequisites)):
            targets, prerequisites = [f"%{suffixes[2]}"], [f"%{suffixes[1]}"]
        rule = Rule(targets, prerequisites, self._names(order_only), line, listed, static, recipe)
        for target in targets:
            if "%" in target:
                self.patterns.append(rule)
                break
            self.rules.setdefault(target, []).append(rule)
            if "/" in target or not target.startswith("."):
                self.scope.assign(".DEFAULT_GOAL", "?=", target)
        return rule

    def _names(self, text: str) -> list[str]:
        words = self.scope.expand(text).split()
        names = (n for w in words for n in (self.scope.matching([w]) if "*" in w else [w]))
        return [re.sub(r"^(?:\./+)+(?=.)", "", name) for name in names]


def _end_of(pattern: re.Pattern[str], text: str) -> int:
    return found.end() if (found := pattern.match(text)) else 0


def _without_comment(line: Text) -> Text:
    """Also turn each continuation into as many spaces, so that offsets stay true."""
    value = CONTINUATION.sub(lambda found: " " * len(found[0]), line.value)
    return Text(value, line.span).part(0, len(re.split(r"(?<!\\)#", value, maxsplit=1)[0]))


def _joined(lines: Sequence[Text]) -> Text:
    """Line ends become as many newlines, so that offsets stay true."""
    spans = [line.span for line in lines if line.span]
    if not spans:
        return Text("\n".join(line.value for line in lines), None)
    end = "\n" * (spans[1].start - spans[0].end if spans[1:] else 1)
    return Text(end.join(line.value for line in lines), replace(spans[0], end=spans[-1].end))
