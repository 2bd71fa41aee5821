"""Proposes small edits to a CMake project for an action, at the calls that CMake's trace shows."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from linklab.fixes.draft import Draft, Edit, Span
from linklab.fixes.goals import as_cmake_lists
from linklab.model import actions as do
from linklab.model.command import Action
from linklab.observe.cmake import Call
from linklab.observe.project import Project

_SEPARABLE = "CUDA_SEPARABLE_COMPILATION"
_RESOLVE = "CUDA_RESOLVE_DEVICE_SYMBOLS"
_LTO = "INTERPROCEDURAL_OPTIMIZATION"
_STATEMENT = re.compile(r"""\w+\s*\((?:"(?:\\.|[^"\\])*"|#.*|\([^()]*\)|[^()"#])*\)""")
_VALUE = r"""(?:"[^"]*"|[^\s()"]+)"""
_DEFINERS = ("add_library", "add_executable")
_SETTERS = ("set_target_properties", "set_property")
_KEYWORDS = {"TARGET", "PROPERTY", "PROPERTIES", "PRIVATE", "PUBLIC", "INTERFACE", "APPEND"}
_OFF = ("OFF", "FALSE", "NO", "0", "")


class CMakeEdits:
    """The edits for one action, likeliest first. A line that is to blame is never overridden."""

    def __init__(
        self,
        project: Project,
        draft: Draft,
        calls: Sequence[Call],
        action: do.FixAction,
        output: Path,
    ) -> None:
        self._project, self._flow, self._draft = project, project.told, draft
        self._calls, self._action = calls, action
        self._output, self._command = output, project.told.makers[output]
        self._target = self._owner(output)
        self._blamed: list[Span] = []

    def _owner(self, file: Path | None) -> str:
        origin = self._flow.makers[file].origin if file and file in self._flow.makers else None
        return origin.target if origin else ""

    def _about(self, target: str, *names: str) -> list[Call]:
        return [c for c in self._calls if c.name in names and c.arguments[:1] == (target,)]

    def _span(self, call: Call) -> Span:
        start = self._draft.line(call.file, call.line)
        found = _STATEMENT.search(self._draft.text(call.file), start.start)
        return Span(call.file, *found.span()) if found else start

    def places(self) -> list[Span]:
        """The lines that the search for edits finds to blame, or else the target's own."""
        list(self)
        targets = [self._target]
        if isinstance(self._action, do.AddSource):
            targets += map(self._owner, self._flow.inputs(self._output))
        calls = [call for name in dict.fromkeys(targets) for call in self._about(name, *_DEFINERS)]
        return self._blamed or [self._span(call.outer or call) for call in calls]

    def spelling(self) -> dict[str, str]:
        return {}

    def __iter__(self) -> Iterator[Edit]:
        match action := self._action:
            case do.CompileRelocatable():
                yield from self._setting(_SEPARABLE, "ON")
            case do.CompileAsCuda():
                source = self._from_lists(self._flow.inputs(self._output)[0])
                yield from self._adding(
                    f"set_source_files_properties({source} PROPERTIES LANGUAGE CUDA)"
                )
            case do.AddSource():
                yield from self._enabling_cuda()
            case do.AddDeviceLink():
                for language in [*self._enabling_cuda(), []]:
                    yield from (language + edit for edit in self._setting(_RESOLVE, "ON"))
            case do.DropDeviceLink():
                yield from self._setting(_RESOLVE, "OFF")
            case do.SetArchitectures():
                numbers = as_cmake_lists(action.architectures)
                yield from self._setting("CUDA_ARCHITECTURES", f'"{numbers}"')
            case do.AddInput():
                if "cudart" in action.input:
                    yield from self._setting("CUDA_RUNTIME_LIBRARY", "Static", may_add=False)
                yield from self._linking(self._target, action.input)
            case do.MoveInput():
                needy = self._owner(self._flow.file_of(self._command, action.after))
                yield from self._linking(needy or self._target, action.input)
            case do.DropInput():
                yield from self._dropping_input(action.input)
            case do.AddFlag():
                yield from self._adding_flag(action.flag)
            case do.DropFlag():
                yield from self._dropping(action.flag)
            case do.ReplaceFlag():
                yield from self._replacing(action.flag, action.by)
            case do.MakeStatic():
                for call in self._about(self._target, "add_library"):
                    for each in filter(None, (call.outer, call)):
                        kinds = self._draft.matches(r"\b(?:SHARED|OBJECT)\b", self._span(each))
                        yield from ([(kind, "STATIC")] for kind in kinds)

    def _settings(self, name: str) -> Iterator[Call]:
        """The calls that may have given the target a property, latest first."""
        defined = next(iter(self._about(self._target, *_DEFINERS)), None)
        is_before = False
        for call in reversed(self._calls):
            is_before = is_before or call is defined
            is_own = call.name in _SETTERS and {self._target, name} <= set(call.arguments)
            if is_own or (
                is_before and call.name == "set" and f"CMAKE_{name}" in call.arguments[:1]
            ):
                yield call

    def _setting(self, name: str, value: str, may_add: bool = True) -> Iterator[Edit]:
        for call in self._settings(name):
            values = call.arguments[
                [a.removeprefix("CMAKE_") for a in call.arguments].index(name) + 1 :
            ]
            if value in ("ON", "OFF") and ("".join(values[:1]).upper() in _OFF) == (value == "OFF"):
                return
            span = self._span(call)
            for pair in self._draft.matches(rf"\s*\b(?:CMAKE_)?{name}\s+{_VALUE}", span):
                self._blamed.append(Span(span.file, pair.end - 1, pair.end))
                is_alone = call.name != _SETTERS[0] or call.arguments[-3:-1] == ("PROPERTIES", name)
                yield [self._deletion(span) if is_alone else (pair, "")]
                old = self._draft.matches(rf"{_VALUE}$", pair)[0]
                if "$" not in self._draft.at(old):
                    yield [(old, value)]
        if not self._blamed and may_add:
            yield from self._adding(f"set_target_properties(\0 PROPERTIES {name} {value})")

    def _deletion(self, span: Span) -> tuple[Span, str]:
        """Remove a statement, with its lines if it has them to itself."""
        first, last = (
            self._draft.line(span.file, self._draft.line_of(s)) for s in (span, span.after)
        )
        lines = Span(span.file, first.start, last.end)
        return lines if self._draft.at(lines).strip() == self._draft.at(span) else span, ""

    def _adding(self, statement: str, target: str = "") -> Iterator[Edit]:
        """Put a statement after the one that makes a target, whose name replaces any NUL."""
        target = target or self._target
        for call in self._about(target, *_DEFINERS)[:1]:
            span = self._span(call.outer or call)
            own_name = re.search(rf"\(\s*({_VALUE})", self._draft.at(span))
            line = self._draft.line(span.file, self._draft.line_of(span))
            indent = re.split(r"\S", self._draft.at(line))[0]
            last = self._draft.line(span.file, self._draft.line_of(span.after))
            end = self._draft.matches(r"(?=\r?\n|\Z)", last)[0]
            name = own_name[1] if own_name and not call.outer else target
            yield [(end, f"\n{statement}".replace("\n", f"\n{indent}").replace("\0", name))]

    def _from_lists(self, file: Path) -> str:
        """A path as the target's CMakeLists.txt would write it."""
        folders = (
            (call.outer or call).file.parent for call in self._about(self._target, *_DEFINERS)
        )
        path = os.path.relpath(file, next(folders, self._project.folder))
        return path if re.fullmatch(r"[\w./+-]+", path) else f"[==[{path}]==]"

    def _enabling_cuda(self) -> Iterator[Edit]:
        calls = [call for call in self._calls if call.name in ("project", "enable_language")]
        if calls and not any("CUDA" in call.arguments for call in calls):
            self._blamed.append(span := self._span(calls[0]))
            yield from ([(s.after, " CUDA")] for s in self._draft.matches(r"\bCXX\b", span))

    def _linking(self, target: str, name: str) -> Iterator[Edit]:
        """CMake takes either the form with PRIVATE or the plain one, whichever the target has."""
        if owner := self._owner(self._flow.file_of(self._command, name)):
            items = [owner]
        elif name.startswith("-l"):
            items = ["CUDA::cuda_driver" if name == "-lcuda" else f"CUDA::{name[2:]}", name[2:]]
        else:
            items = []
        for item in items if not name.endswith(".o") else ():
            for call in self._about(target, "target_link_libraries")[-1:]:
                if not call.outer:
                    self._blamed.append(span := self._span(call))
                    ends = self._draft.matches(r"(?<=\S)(?=\s*\)\Z)", span)
                    yield from ([(end, f" {item}")] for end in ends)
            yield from self._adding(f"target_link_libraries(\0 PRIVATE {item})", target)
            if item.startswith("CUDA::"):
                for scope in ("PRIVATE ", ""):
                    statement = f"target_link_libraries(\0 {scope}{item})"
                    yield from self._adding(
                        f"find_package(CUDAToolkit REQUIRED)\n{statement}", target
                    )

    def _adding_flag(self, flag: str) -> Iterator[Edit]:
        if flag.endswith("-fPIC"):
            yield from self._setting("POSITION_INDEPENDENT_CODE", "ON")
        elif re.fullmatch("-cudart[ =]shared", flag):
            yield from self._setting("CUDA_RUNTIME_LIBRARY", "Shared")
        elif flag == "-dlto":
            yield from self._setting(_LTO, "ON")
        elif re.fullmatch(r"[\w =,+-]+", flag):
            language = "CUDA" if self._command.as_cuda else "CXX"
            kind, condition = {
                Action.COMPILE: ("compile", f"$<COMPILE_LANGUAGE:{language}>"),
                Action.DEVICE_LINK: ("link", "DEVICE_LINK"),
            }.get(self._command.action, ("link", "HOST_LINK"))
            option = flag.replace(" ", "=") if self._command.by_nvcc else flag.split()[-1]
            yield from self._adding(f"target_{kind}_options(\0 PRIVATE $<{condition}:{option}>)")

    def _mentions(self, pattern: str) -> Iterator[tuple[Span, Span]]:
        """Each statement that spells something out, and where. The target's own come first."""
        calls = [call for call in self._calls if re.search(pattern, " ".join(call.arguments))]
        calls.sort(key=lambda call: self._target not in call.arguments[:2])
        for span in dict.fromkeys(map(self._span, calls)):
            for found in self._draft.matches(pattern, span):
                self._blamed.append(found)
                yield span, found

    def _dropping(self, flag: str) -> Iterator[Edit]:
        for span, found in self._mentions(rf"(?<![\w-])-?{re.escape(flag)}(?![\w-])"):
            rest = self._draft.at(span).replace(self._draft.at(found), "").partition("(")[2]
            words = re.findall(r"[\w-]+", re.sub(r"\$\{\w+\}|\$<(?:\$<[^>]*>|\w+):>", "", rest))
            is_alone = len(set(words) - _KEYWORDS) <= 1
            if is_alone and flag == "-dlto" and self._command.action is Action.COMPILE:
                yield [(span, f"set_target_properties({self._target} PROPERTIES {_LTO} ON)")]
            yield [self._deletion(span) if is_alone else (found, "")]
        if flag.endswith("lto"):
            yield from self._setting(_LTO, "OFF", may_add=False)

    def _replacing(self, flag: str, by: str) -> Iterator[Edit]:
        """An architecture's flag is written by CMake, from its number."""
        yield from ([(found, by)] for _, found in self._mentions(re.escape(flag)))
        if not self._blamed and (number := re.fullmatch(r"(?:sm|compute)_(\d+)[af]?", flag)):
            alone = rf"(?<![\w.]){number[1]}(?![\d.])"
            cache = self._project.folder / "CMakeCache.txt"
            entries = re.finditer(rf"CUDA_ARCH\w+:\w+=.*{alone}", self._draft.text(cache))
            if not list(self._mentions(alone)):
                self._blamed += [Span(cache, *entry.span()) for entry in entries]

    def _dropping_input(self, name: str) -> Iterator[Edit]:
        """An object is listed by its source, and a library by its target."""
        file = self._flow.file_of(self._command, name)
        item = self._owner(file) or name.removeprefix("-l")
        if file and self._flow.is_made_by(file, Action.COMPILE):
            item = self._flow.inputs(file)[0].name
        for span, found in self._mentions(rf"\s+(?:\S*[/:])?{re.escape(item)}(?![\w.])"):
            self._blamed[-1] = Span(span.file, found.end - 1, found.end)
            yield [(found, "")]
