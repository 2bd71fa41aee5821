"""Reads what CMake wrote in a build folder, and asks it which of a project's calls it runs."""

import json
import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from linklab.model.command import Origin
from linklab.observe import recipes
from linklab.observe.recipes import Invocation
from linklab.observe.scratch import Scratch
from linklab.text import read_text

_CACHE_ENTRY = re.compile(r"^([\w.+-]+):\w+=(.*?)\r?$", re.MULTILINE)
_TOOL_LINE = re.compile(r"^\t(?:cd .*? && )?([^@\n].* -(?:c|dlink) .*)", re.MULTILINE)
_FLAGS = re.compile(r"^(\w+) = (.*)", re.MULTILINE)
_SETTING = re.compile(r'^set\((\w+) "?(.*?)"?\)(?: +#.*)?$', re.MULTILINE)
_FIND_CUDA_SCRIPT = re.compile(r' -P "?(.*_generated_.*\.cmake)"?$', re.MULTILINE)
_RESPONSE_FILE = re.compile(r"(?:(?<= )@|--options-file )(\S+)")


@dataclass(frozen=True)
class Call:
    """A command of the project's that CMake ran, with its arguments expanded."""

    name: str
    arguments: tuple[str, ...]
    file: Path
    line: int
    outer: "Call | None"
    """The statement of a CMakeLists.txt that led to it, if it is in a function or an include."""


def cache_of(folder: Path) -> dict[str, str]:
    """The entries of a build folder's CMakeCache.txt."""
    return dict(_CACHE_ENTRY.findall(read_text(folder / "CMakeCache.txt")))


def invocations(folder: Path) -> Iterator[Invocation]:
    """Yield each compile, archive and link that the Makefile generator has written down."""
    # The build may have been moved since.
    written_at = cache_of(folder).get("CMAKE_CACHEFILE_DIR", "")
    for name in read_text(folder / "CMakeFiles/TargetDirectories.txt").splitlines():
        target = folder / name.removeprefix(f"{written_at}/")
        rules = read_text(target / "build.make")
        lines = [*_find_cuda_compiles(folder, rules), *_TOOL_LINE.findall(rules)]
        # CMake leaves the script of a device link behind when the target stops having one.
        lines += [read_text(target / file) for file in ("dlink.txt", "link.txt") if file in rules]
        text = "\n".join(lines)
        for variable, value in _FLAGS.findall(read_text(target / "flags.make")):
            text = text.replace(f"$({variable})", value)
        here = target.parent.parent
        for line in _with_response_files(text, here).splitlines():
            yield from recipes.invocations(line, str(here), Origin(target.stem))


def _find_cuda_compiles(folder: Path, rules: str) -> Iterator[str]:
    """The old module FindCUDA compiles each source through a script."""
    for script in dict.fromkeys(_FIND_CUDA_SCRIPT.findall(rules)):
        values = dict(_SETTING.findall(read_text(folder / script)))
        if {"source_file", "generated_file_internal", "format_flag"} <= values.keys():
            files = [values["source_file"], "-o", values["generated_file_internal"]]
            flags = values.get("CUDA_NVCC_FLAGS", "").replace(";", " ")
            yield f"nvcc {flags} {values['format_flag']} {shlex.join(files)}"


def _with_response_files(text: str, folder: Path) -> str:
    def contents(found: re.Match[str]) -> str:
        file = folder / found[1]
        return read_text(file).replace("\n", " ") if os.path.isfile(file) else found[0]

    return _RESPONSE_FILE.sub(contents, text)


def configure(folder: Path, scratch: Scratch) -> list[Call] | None:
    """Configure the copy of a build, and return the project's calls. It is None if that fails."""
    cache = cache_of(folder)
    scratch.write(folder / "CMakeCache.txt", scratch.inward(read_text(folder / "CMakeCache.txt")))
    trace = scratch.clear(folder / "linklab-trace.json")
    words = [cache.get("CMAKE_COMMAND", "cmake"), ".", "-DFETCHCONTENT_FULLY_DISCONNECTED=ON"]
    words += ["--trace-expand", "--trace-format=json-v1", f"--trace-redirect={trace}"]
    if scratch.call(words, folder, os.environ)[0]:
        return None
    with trace.open(errors="surrogateescape") as lines:
        entries = (json.loads(scratch.outward(line)) for line in lines)
        return list(_own_calls(entries, Path(cache["CMAKE_HOME_DIRECTORY"]), folder))


def _own_calls(entries: Iterator[dict[str, Any]], root: Path, build: Path) -> Iterator[Call]:
    outer = None
    for entry in (entry for entry in entries if "cmd" in entry):
        file, is_outermost = Path(entry["file"]), entry["frame"] == 1
        is_own = file.is_relative_to(root) and (build == root or not file.is_relative_to(build))
        name = entry["cmd"].lower()
        values = tuple(value for argument in entry["args"] for value in argument.split(";"))
        if is_own:
            call = Call(name, values, file, entry["line"], None if is_outermost else outer)
            outer = call if is_outermost else outer
            yield call
        elif outer and name.startswith("add_"):
            # A package's function makes a target, so the project's call to it stands for that.
            yield Call(name, values, outer.file, outer.line, outer)
