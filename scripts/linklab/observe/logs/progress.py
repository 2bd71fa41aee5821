"""Reads what build systems print: who they are, where they work and what they run."""

import posixpath
from collections.abc import Mapping, Sequence

from linklab.model.log import BuildSystem, FailedStep, FileName, Log
from linklab.observe import commands
from linklab.observe.logs import wordings
from linklab.observe.logs.matching import Hit

_SYSTEMS = {
    BuildSystem.CMAKE: ("CMakeFiles", "CMake Error", "Linking CXX", "Linking CUDA"),
    BuildSystem.MESON: ("meson.build", "meson compile", "Meson build", ".p/", "Linking target "),
    BuildSystem.TORCH_EXTENSION: (
        "cpp_extension",
        "TORCH_EXTENSION_NAME",
        "torch_extensions",
        "-ltorch",
        "torch/lib",
        ".cuda.o",
    ),
    BuildSystem.SETUPTOOLS: ("setup.py", "build/temp.", "build_ext", ".cpython-", ".abi3."),
    BuildSystem.MSBUILD: (".vcxproj", "CUDALINK", "LNK2", "LNK1", "MSB3721", "device-link.obj"),
}


def build_system(text: str) -> BuildSystem:
    """Tell which build system wrote a log."""
    for system, signs in _SYSTEMS.items():
        if any(sign in text for sign in signs):
            return system
    return BuildSystem.PLAIN


def read(lines: Sequence[str], hits: Mapping[int, Hit]) -> Log:
    """The build system's side of a log. It follows `make` from folder to folder."""
    shown, folders, failed = [], [], []
    entered = [""]
    continued: list[str] = []
    for number, line in enumerate(lines):
        hit = hits.get(number)
        topic, fields = (hit.topic, hit.fields) if hit else (None, {})
        if line.endswith(" \\"):
            continued.append(line[:-1])
        elif topic is wordings.FOLDER_ENTERED:
            entered.append(posixpath.normpath(fields.get("found", "")))
            folders.append(entered[-1])
        elif topic is wordings.FOLDER_LEFT and len(entered) > 1:
            entered.pop()
        elif topic is wordings.BUILD_FOLDER:
            folders.append(posixpath.join(entered[-1], fields.get("found", "")))
        elif topic is wordings.STEP_FAILED:
            failed.append(_failed_step(fields, entered[-1], number))
        else:
            shown += commands.read("".join(continued) + line, entered[-1], number)
            continued.clear()
    return Log((), tuple(shown), tuple(dict.fromkeys(folders)), failed_steps=tuple(failed))


def _failed_step(fields: Mapping[str, str], folder: str, number: int) -> FailedStep:
    product, makefile = fields.get("file", ""), fields.get("other_file", "")
    target = FileName(makefile).cmake_target or FileName(product).cmake_target
    return FailedStep(product, makefile, int(fields.get("found", 0)), target, folder, number)
