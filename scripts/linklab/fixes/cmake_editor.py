"""Finds where a target is set up in a project's CMakeLists.txt files, and adds to that."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from linklab.fixes.cmake_lists import Argument, Call, Trace
from linklab.fixes.cmake_records import cache_of, source_folder
from linklab.fixes.draft import Draft, Span, resolved
from linklab.fixes.flow import Unplaceable
from linklab.fixes.project import Project
from linklab.model.command import Action

FIND_CUDA = ("cuda_add_library", "cuda_add_executable")
"""The functions of CMake's old module, whose targets ignore the CUDA properties."""
_DEFINERS = ("add_library", "add_executable", "pybind11_add_module", "nanobind_add_module")
_LANGUAGES = {"C", "CXX", "Fortran", "ASM"}
_SCOPES = {"PRIVATE", "PUBLIC", "INTERFACE"}
_WIDER = ("CACHE", "PARENT_SCOPE")


@dataclass(frozen=True)
class Setting:
    """A call that gives a property of some targets this value."""

    call: Call
    value: Argument
    targets: list[str]


def is_on(value: str) -> bool:
    return value.upper() in ("ON", "TRUE", "YES", "Y", "1")


def quoted(value: str) -> str:
    return f'"{value}"' if re.search(r"[\s;()#]", value) else value


class CMakeEditor:
    """Holds the project's files as edited so far."""

    def __init__(self, project: Project, draft: Draft) -> None:
        if not project.record.source_folders:
            raise Unplaceable
        self.flow, self.owners = project.flow, project.owners
        self._root, self._cache = project.record.source_folders[0], cache_of(project.folder)
        self.draft = draft
        self.trace = Trace(self._root, draft, self._cache)

    def edit(self, span: Span, text: str) -> None:
        self.draft = self.draft.replacing((span, text))
        self.trace = Trace(self._root, self.draft, self._cache)

    def outputs(self, target: str, *actions: Action) -> list[Path]:
        own = (output for output, owner in self.owners.items() if owner == target)
        return [output for output in own if self.flow.makers[output].action in actions]

    def definitions(self, target: str) -> list[Call]:
        """A target whose making could not be followed exists by the end of its folder's file."""
        if found := self.about(target, *_DEFINERS, *FIND_CUDA):
            return found
        # Objects lie under their target's own folder, wherever its product goes.
        objects = self.outputs(target, Action.COMPILE, Action.DEVICE_LINK)
        folder = source_folder(objects[0]) if objects else None
        if not folder or folder not in self.trace.ends:
            raise Unplaceable
        return [self.trace.ends[folder]]

    def about(self, target: str, *names: str) -> list[Call]:
        return [call for call in self.trace.named(*names) if call.values[0] == target]

    def settings(self, target: str, name: str) -> Iterator[Setting]:
        for call in self.trace.named("set_target_properties", "set_property"):
            values = call.values
            keyword = "PROPERTIES" if "PROPERTIES" in values else "PROPERTY"
            end = values.index(keyword) if keyword in values else 0
            targets = [each for each in values[:end] if each not in ("TARGET", "APPEND")]
            if target in targets and name in values[end:-1]:
                yield Setting(call, call.arguments[values.index(name, end) + 1], targets)

    def property_of(self, target: str, name: str) -> str:
        """Its last setting, or else the variable CMAKE_name as it was when the target was made."""
        if settings := list(self.settings(target, name)):
            return settings[-1].value.value
        for call in reversed(self._calls_before(target)):
            if call.name == "set" and call.values[0] == f"CMAKE_{name}":
                values = list(takewhile(lambda each: each not in _WIDER, call.values[1:]))
                if values != call.values[1:] or self._reaches(call, target):
                    return ";".join(values)
        return self._cache.get(f"CMAKE_{name}", "")

    def _calls_before(self, target: str) -> list[Call]:
        return self.trace.calls[: self.trace.calls.index(self.definitions(target)[0])]

    def _reaches(self, call: Call, target: str) -> bool:
        """What a subfolder sets or enables holds in that folder and below."""
        folder = self.definitions(target)[0].folder
        return call.folder == self._root or folder.is_relative_to(call.folder)

    def set_property(self, target: str, name: str, value: str) -> None:
        """Change the last setting if it is this target's alone, or else add one after it."""
        settings = list(self.settings(target, name))
        definitions = self.definitions(target)
        if settings and _place(settings[-1].call, definitions) == settings[-1].call.span:
            last = settings[-1]
            if last.value.value == value or (value == "ON" and is_on(last.value.value)):
                return
            is_last = last.call.name != "set_property" or last.value is last.call.arguments[-1]
            if last.targets == [target] and is_last:
                return self.edit(last.value.span, quoted(value))
        statement = f"set_target_properties({target} PROPERTIES {name} {quoted(value)})"
        self.add(target, statement, [each.call for each in settings])

    def add(self, target: str, statement: str, after: Sequence[Call] = ()) -> None:
        """Add a statement where the target exists, after its definition and the given calls."""
        definitions = self.definitions(target)
        last = max([*definitions, *after], key=self.trace.calls.index)
        self.insert_after(_place(last, definitions), statement)

    def insert_after(self, span: Span, statement: str) -> None:
        text = self.draft.text(span.file)
        line = text[text.rfind("\n", 0, span.start) + 1 : span.start]
        indent = line[: len(line) - len(line.lstrip(" \t"))]
        end = span.end + len(re.split(r"\r?\n|#\[", text[span.end :], maxsplit=1)[0])
        self.edit(Span(span.file, end, end), f"\n{indent}{statement}")

    def remove(self, argument: Argument) -> None:
        file, start = argument.span.file, argument.span.start
        before = self.draft.text(file)[:start]
        # Joining it to the line above would put what follows into that line's comment.
        blank = " \t" if "#" in before.rstrip().rpartition("\n")[2] else None
        self.edit(Span(file, len(before.rstrip(blank)), argument.span.end), "")

    def written_once(self, call: Call, value: str) -> Argument | None:
        """The argument of a call that spells out this value, and serves no other call."""
        uses = sum(other.span == call.span for other in self.trace.calls)
        found = (a for a in call.arguments if self.draft.at(a.span).strip('"') == a.value == value)
        return next(found, None) if uses == 1 else None

    def path_for(self, target: str, file: Path) -> str:
        folder = self.definitions(target)[0].folder
        return Path(os.path.relpath(file, folder)).as_posix()

    def sources(self, target: str) -> Iterator[tuple[Path, Call, Argument]]:
        for call in self.definitions(target) + self.about(target, "target_sources"):
            for argument in call.arguments[1:]:
                yield resolved(call.folder, argument.value), call, argument

    def links(self, target: str) -> list[str]:
        """All that a target links, directly or through others."""
        aliases = {
            c.values[0]: c.values[-1]
            for c in self.trace.named("add_library")
            if "ALIAS" in c.values
        }
        found = [target]
        for each in found:
            for call in self.about(each, "target_link_libraries"):
                names = (aliases.get(name, name) for name in call.values[1:])
                found += [name for name in names if name not in found]
        return found[1:]

    def link(self, target: str, item: str) -> None:
        """CMake forbids mixing the form that has PRIVATE with the form that has not."""
        calls = self.about(target, "target_link_libraries")
        is_plain = any(call.values[1:] and call.values[1] not in _SCOPES for call in calls)
        folder = self.definitions(target)[0].folder
        statement = f"target_link_libraries({target} {'' if is_plain else 'PRIVATE '}{item})"
        links = (self.flow.inputs(link) for link in self.outputs(target, Action.LINK))
        if not calls and any(file.suffix != ".o" for files in links for file in files):
            # It links libraries by a call that was not followed, so its form is unknown.
            statement = f"set_property(TARGET {target} APPEND PROPERTY LINK_LIBRARIES {item})"
        if "CUDA::" in item or "CUDAToolkit" in item:
            found = [c for c in self.trace.named("find_package") if c.values[0] == "CUDAToolkit"]
            earlier = self._calls_before(target)
            if not any(c in earlier and folder.is_relative_to(c.folder) for c in found):
                self.add(target, "find_package(CUDAToolkit REQUIRED)")
            calls = self.about(target, "target_link_libraries") + self.about(
                "CUDAToolkit", "find_package"
            )
        self.add(target, statement, [call for call in calls if call.folder == folder])

    def _enabling_cuda(self) -> list[Call]:
        calls = self.trace.named("project", "enable_language")
        return [call for call in calls if "CUDA" in call.values[call.name == "project" :]]

    def has_cuda(self, target: str) -> bool:
        """Where the language is not enabled, CMake ignores a target's CUDA properties."""
        return any(self._reaches(call, target) for call in self._enabling_cuda())

    def enable_cuda(self, target: str) -> None:
        calls = self.trace.named("project", "enable_language")
        if self.has_cuda(target):
            return
        if self._enabling_cuda():
            # Not in project(): the subfolder may have things to set before CUDA is first enabled.
            return self.add(target, "enable_language(CUDA)")
        if not calls or not calls[0].is_direct:
            raise Unplaceable
        if languages := [each for each in calls[0].arguments[1:] if each.value in _LANGUAGES]:
            return self.edit(languages[-1].span.after, " CUDA")
        self.insert_after(calls[0].span, "enable_language(CUDA)")


def _place(call: Call, definitions: Sequence[Call]) -> Span:
    """The statement after which a call is done, outside each `if` that its target is not in."""
    for level, entry in enumerate(call.within):
        if any(each.within[level : level + 1] != (entry,) for each in definitions):
            return entry[0]
    return call.within[-1][0]
