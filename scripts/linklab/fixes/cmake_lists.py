"""Follows a project's CMakeLists.txt files to the commands that they call.

Variables, functions, macros, loops, includes and subfolders are followed. Conditions are not
judged: every branch counts.
"""

import os
import re
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from glob import glob
from pathlib import Path

from linklab.fixes.draft import Draft, Span, resolved

_TOKEN = re.compile(
    r"""#\[(=*)\[.*?\]\1\]|#[^\n]*|\[(=*)\[.*?\]\2\]|[()]"""
    r"""|"(?:\\.|[^"\\])*"|(?:\\.|[^\s()#"\\])(?:\\.|[^\s()#"\\]|"(?:\\.|[^"\\])*")*""",
    re.DOTALL,
)
_REFERENCE = re.compile(r"\$\{([^${}]*)\}")
_BLOCKS = ("if", "foreach", "while", "function", "macro", "block")
_MOST_CALLS = 200_000
_DEEPEST = 40


@dataclass(frozen=True)
class Argument:
    """One value, and the text that gave it, which may have given others too."""

    value: str
    span: Span


@dataclass(frozen=True)
class Call:
    name: str
    arguments: tuple[Argument, ...]
    span: Span
    folder: Path = Path()
    """The folder whose CMakeLists.txt was being read."""
    within: tuple[tuple[Span, int], ...] = ()
    """The statements of that file after which the call has happened, outermost first.

    Each `endif()` comes with the number of the branch. The last is the call, or the function
    call, include or loop that makes it.
    """

    @property
    def values(self) -> list[str]:
        return [argument.value for argument in self.arguments]

    @property
    def is_direct(self) -> bool:
        """Whether it is written out for one use, and not in a function or a loop."""
        return self.within[-1][0] == self.span


def _statements(file: Path, text: str) -> Iterator[Call]:
    name, arguments, depth = None, [], 0
    for token in _TOKEN.finditer(text):
        word = token[0]
        depth += (word == "(") - (word == ")")
        if word == ")" and not depth and name:
            span = Span(file, name.start(), token.end())
            yield Call(name[0].lower().lstrip("\ufeff"), tuple(arguments), span)
            name, arguments = None, []
        elif word not in "()" and not word.startswith("#"):
            arguments += [Argument(word, Span(file, *token.span()))] * bool(depth)
            name = name if depth else token


@dataclass(frozen=True)
class _Frame:
    folder: Path
    variables: ChainMap[str, str]
    within: tuple[tuple[Span, int], ...] = ()
    nested: bool = False
    """Inside a function, include or loop, where `within` has reached its end."""
    depth: int = 0

    def inside(self, span: Span, branch: int = 0, nested: bool = True) -> "_Frame":
        within = self.within if self.nested else (*self.within, (span, branch))
        return replace(self, within=within, nested=self.nested or nested, depth=self.depth + 1)


class Trace:
    """The calls that configuring a project would make, in order, with their values."""

    def __init__(self, root: Path, draft: Draft, cache: Mapping[str, str]) -> None:
        self.calls: list[Call] = []
        self.ends: dict[Path, Call] = {}
        """For each folder, a call that stands for the end of its CMakeLists.txt."""
        self._draft = draft
        self._defined: dict[str, tuple[Call, Sequence[Call]]] = {}
        self._local: dict[str, Path] = {}
        """FetchContent's folders that are not downloaded, so that an edit there lasts."""
        self._folder(root, _Frame(root, ChainMap({**cache, "CMAKE_SOURCE_DIR": str(root)})))

    def named(self, *names: str) -> list[Call]:
        return [call for call in self.calls if call.name in names]

    def _folder(self, folder: Path, outer: _Frame) -> None:
        variables = outer.variables.new_child({"CMAKE_CURRENT_SOURCE_DIR": str(folder)})
        file = resolved(folder, "CMakeLists.txt")
        self._file(file, _Frame(folder, variables, depth=outer.depth + 1))
        for last in list(_statements(file, self._draft.text(file)))[-1:]:
            self.ends[folder] = Call(
                "", (Argument("", last.span),), last.span, folder, ((last.span, 0),)
            )
            self.calls.append(self.ends[folder])

    def _file(self, path: Path, frame: _Frame) -> None:
        file = resolved(frame.folder, path)
        outer = frame.variables.get("CMAKE_CURRENT_LIST_DIR", "")
        frame.variables["CMAKE_CURRENT_LIST_DIR"] = str(file.parent)
        self._run(list(_statements(file, self._draft.text(file))), frame)
        frame.variables["CMAKE_CURRENT_LIST_DIR"] = outer

    def _run(self, statements: Sequence[Call], frame: _Frame) -> None:
        index = 0
        while index < len(statements) and len(self.calls) < _MOST_CALLS and frame.depth < _DEEPEST:
            written = statements[index]
            values = tuple(v for each in written.arguments for v in _values(each, frame.variables))
            call = replace(written, arguments=values, folder=frame.folder)
            if call.name in _BLOCKS:
                end = _end_of_block(statements, index)
                self._block(call, statements[index + 1 : end], statements[end].span, frame)
                index = end
            elif values or call.name in self._defined:
                self.calls.append(replace(call, within=frame.inside(call.span).within))
                self._perform(call, frame)
            index += 1

    def _block(self, head: Call, body: Sequence[Call], end: Span, frame: _Frame) -> None:
        name, *items = head.values or [""]
        if head.name in ("function", "macro"):
            self._defined[name.lower()] = head, body
        elif head.name == "foreach":
            if items[:2] == ["IN", "LISTS"]:
                items = ";".join(frame.variables.get(each, "") for each in items[2:]).split(";")
            for item in filter(None, items[2:] if items[:2] == ["IN", "ITEMS"] else items):
                frame.variables[name] = item
                self._run(body, frame.inside(end))
        else:
            for number, branch in enumerate(_branches(body)):
                self._run(branch, frame.inside(end, number, nested=head.name == "while"))

    def _perform(self, call: Call, frame: _Frame) -> None:
        variables = frame.variables
        match [call.name, *call.values]:
            case [name, *values] if name in self._defined:
                head, body = self._defined[name]
                names = head.values[1:]
                given = {f"ARGV{n}": value for n, value in enumerate(values)}
                given |= {"ARGV": ";".join(values), "ARGN": ";".join(values[len(names) :])}
                given |= dict(zip(names, values, strict=False))
                if head.name == "function":
                    variables = variables.new_child()
                variables.update(given)
                self._run(body, replace(frame.inside(call.span), variables=variables))
            case ["set", name, *values, "PARENT_SCOPE"]:
                variables.parents[name] = ";".join(values)
            case ["set", name, *values] if "CACHE" in values:
                variables.maps[-1].setdefault(name, ";".join(values[: values.index("CACHE")]))
            case ["set", name, *values]:
                variables[name] = ";".join(values)
            case ["list", "APPEND", name, *values]:
                variables[name] = ";".join([variables.get(name, ""), *values])
            case ["get_filename_component", name, path, "NAME_WE", *_]:
                variables[name] = Path(path).name.partition(".")[0]
            case ["string", "TOLOWER", text, name]:
                variables[name] = text.lower()
            case ["file", "GLOB", name, *patterns]:
                paths = (os.path.join(frame.folder, pattern) for pattern in patterns)
                variables[name] = ";".join(file for path in paths for file in sorted(glob(path)))
            case ["project", name, *_]:
                folder = str(frame.folder)
                variables.update({"PROJECT_NAME": name, "PROJECT_SOURCE_DIR": folder})
                variables.setdefault("CMAKE_PROJECT_NAME", name)
            case ["cmake_parse_arguments", *_]:
                _parse_arguments(call, variables)
            case ["add_subdirectory", path, *_]:
                self._folder(resolved(frame.folder, path), frame)
            case ["fetchcontent_declare", name, "SOURCE_DIR", path]:
                self._local[name.lower()] = resolved(frame.folder, path)
            case ["fetchcontent_makeavailable", *names]:
                for local in filter(None, (self._local.pop(n.lower(), None) for n in names)):
                    self._folder(local, frame)
            case ["include", path, *_]:
                folders = filter(None, variables.get("CMAKE_MODULE_PATH", "").split(";"))
                for each in [path, *(f"{folder}/{path}.cmake" for folder in folders)]:
                    self._file(Path(each), frame.inside(call.span))


def _values(written: Argument, variables: Mapping[str, str]) -> list[Argument]:
    text, count = written.value, 1
    for _ in range(_DEEPEST):
        text, count = _REFERENCE.subn(lambda found: variables.get(found[1], ""), text)
        if not count:
            break
    values = [text[1:-1]] if written.value.startswith('"') else filter(None, text.split(";"))
    return [Argument(value, written.span) for value in values]


def _parse_arguments(call: Call, variables: ChainMap[str, str]) -> None:
    from_argv = call.values[0] == "PARSE_ARGV"
    prefix, *rest = call.values[2 * from_argv :] or [""]
    keywords = ";".join(rest[:3]).split(";")
    name = "UNPARSED_ARGUMENTS"
    found: dict[str, list[str]] = {keyword: [] for keyword in [name, *keywords]}
    for value in variables.get("ARGN", "").split(";") if from_argv else rest[3:]:
        if value in keywords:
            name = value
        else:
            found[name].append(value)
    variables.update({f"{prefix}_{name}": ";".join(values) for name, values in found.items()})


def _end_of_block(statements: Sequence[Call], start: int) -> int:
    name, depth = statements[start].name, 0
    for index in range(start, len(statements)):
        depth += (statements[index].name == name) - (statements[index].name == f"end{name}")
        if not depth:
            break
    return index


def _branches(body: Sequence[Call]) -> Iterator[Sequence[Call]]:
    start = depth = 0
    for index, statement in enumerate(body):
        depth += (statement.name == "if") - (statement.name == "endif")
        if statement.name in ("else", "elseif") and not depth:
            yield body[start:index]
            start = index + 1
    yield body[start:]
