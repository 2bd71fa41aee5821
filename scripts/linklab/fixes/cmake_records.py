"""Reads what CMake leaves in a build folder: its cache, and its Makefile generator's commands."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from linklab.fixes.draft import read_text, resolved

_CACHE_ENTRY = re.compile(r"^([\w.+-]+):\w+=(.*?)\r?$", re.MULTILINE)
_COMPILE = re.compile(r"^\t(?:cd .*? && )?([^@\n].* -c .*)", re.MULTILINE)
_FLAGS = re.compile(r"^(\w+) = (.*)", re.MULTILINE)
_SETTING = re.compile(r'^set\((\w+) "?(.*?)"?\)(?: +#.*)?$', re.MULTILINE)
_RESPONSE_FILE = re.compile(r"(?:(?<= )@|--options-file )(\S+)")


def cache_of(folder: Path) -> dict[str, str]:
    return dict(_CACHE_ENTRY.findall(read_text(folder / "CMakeCache.txt")))


def target_folders(folder: Path) -> list[Path]:
    """The folder `CMakeFiles/TARGET.dir` of each target, even if the build has been moved."""
    written_at = cache_of(folder).get("CMAKE_CACHEFILE_DIR", "")
    lines = read_text(folder / "CMakeFiles/TargetDirectories.txt").splitlines()
    return [folder / line.removeprefix(f"{written_at}/") for line in lines]


def source_folder(built: Path) -> Path | None:
    """The folder whose CMakeLists.txt a built file comes from."""
    scripts = (read_text(folder / "cmake_install.cmake") for folder in built.parents)
    found = re.match(r"# Install script for directory: (.*?)\r?\n", next(filter(None, scripts), ""))
    return resolved(built, found[1]) if found else None


def makefile_lines(folder: Path) -> Iterator[tuple[str, Path, str]]:
    """Yield each compile, archive and link, the folder in which it runs, and its target."""
    for target in target_folders(folder):
        flags = dict(_FLAGS.findall(read_text(target / "flags.make")))
        rules = read_text(target / "build.make")
        compiles = "\n".join(_COMPILE.findall(rules))
        for name, value in flags.items():
            compiles = compiles.replace(f"$({name})", value)
        # CMake leaves the script of a device link behind when the target stops having one.
        scripts = ["dlink.txt"] * ("dlink.txt" in rules) + ["link.txt"]
        compiles += "".join(f"\n{line}" for line in _find_cuda_lines(folder, rules))
        text = "\n".join([compiles, *(read_text(target / name) for name in scripts)])
        here = target.parents[1]
        for line in _with_response_files(text, here).splitlines():
            yield line, here, target.stem


def _find_cuda_lines(folder: Path, rules: str) -> Iterator[str]:
    """The module FindCUDA compiles through a script for each source, and device-links in a rule."""
    for script in dict.fromkeys(
        re.findall(r' -P "?(.*_generated_.*\.cmake)"?$', rules, re.MULTILINE)
    ):
        values = dict(_SETTING.findall(read_text(folder / script)))
        if {"source_file", "generated_file_internal", "format_flag"} <= values.keys():
            files = [values["source_file"], "-o", values["generated_file_internal"]]
            flags = values.get("CUDA_NVCC_FLAGS", "").replace(";", " ")
            yield f"nvcc {flags} {values['format_flag']} {shlex.join(files)}"
    yield from re.findall(r"^\t(?:cd .*? && )?([^@\n].* -dlink .*)", rules, re.MULTILINE)


def _with_response_files(text: str, folder: Path) -> str:
    return _RESPONSE_FILE.sub(
        lambda found: read_text(folder / found[1]).replace("\n", " ") or found[0], text
    )
