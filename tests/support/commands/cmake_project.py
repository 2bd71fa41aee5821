"""Builds a lesson's CMake advice for real, over the fixed variant's sources."""

import fcntl
import itertools
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from labkit.cases.build import copy_sources
from labkit.environment import capture
from labkit.failures import Mismatch
from labkit.folders import TEST_BUILD
from labkit.markdown import blocks, sections
from labkit.toolchain import tools
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.config import cmake_flags
from labkit.toolchain.toolkit import digest
from linklab.catalogue import Case

# What a lesson's CMake block takes for granted.
_PREAMBLE = """\
cmake_minimum_required(VERSION 3.25)
project(lesson LANGUAGES CXX CUDA)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
include_directories(. ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
"""


def build_advice(case: Case, toolchain: Toolchain, folder: Path) -> None:
    """Leaves the program `app`, and its libraries, in `folder`.

    CMake takes longer to examine the compilers than to build a lesson. So the lessons take
    turns at a few projects, each of which is edited and configured again.
    """
    advice = blocks(sections(case.lesson)["In CMake"], "cmake")
    if not advice:
        raise Mismatch("the lesson has no cmake block under `## In CMake`")
    cmake = tools.cmake()
    projects = TEST_BUILD / "cmake" / digest(cmake, cmake.stat().st_mtime_ns, toolchain)
    with first_free(projects) as project:
        source, out = project / "source", project / "out"
        shutil.rmtree(source, ignore_errors=True)
        copy_sources(case.directory / "fixed", source)
        (source / "CMakeLists.txt").write_text(_PREAMBLE + "".join(block.text for block in advice))
        try:
            _run(cmake, "-S", source, "-B", out, *cmake_flags(toolchain))
            _run(cmake, "--build", out)
            shutil.rmtree(folder, ignore_errors=True)
            shutil.copytree(out, folder, ignore=shutil.ignore_patterns("CMakeFiles"))
        finally:
            capture([cmake, "--build", out, "--target", "clean"])


@contextmanager
def first_free(parent: Path) -> Iterator[Path]:
    """Sole use of the first of PARENT/1, PARENT/2 and so on that nobody else is using."""
    parent.mkdir(parents=True, exist_ok=True)
    for number in itertools.count(1):
        with open(parent / f".{number}.lock", "w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                continue
            yield parent / str(number)
            return


def _run(*command: str | Path) -> None:
    result = capture(command)
    if result.returncode:
        raise Mismatch(f"the lesson's CMake does not build\n\n{result.stdout}")
