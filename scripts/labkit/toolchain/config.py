"""Writes a toolchain down as commands for PATH, in .toolchain/config/ID/."""

import os
import pickle
import shlex
import sys
from functools import cache
from typing import cast

from labkit.folders import CONFIGS, ROOT, TOOLCHAIN, write_atomically
from labkit.toolchain import tools
from labkit.toolchain.choice import Toolchain, choose_toolchain


@cache
def current_toolchain() -> Toolchain:
    """The toolchain that an outer command already chose (LAB_CONFIG), else a fresh choice."""
    if chosen := os.environ.get("LAB_CONFIG"):
        return cast(Toolchain, pickle.loads((CONFIGS / chosen / "toolchain.pickle").read_bytes()))
    return publish(choose_toolchain())


def publish(toolchain: Toolchain) -> Toolchain:
    folder = CONFIGS / toolchain.id
    if not (folder / "toolchain.pickle").exists():
        write_atomically(folder / "toolchain.pickle", pickle.dumps(toolchain))
    for name, line in _wrappers(toolchain).items():
        path, script = folder / "bin" / name, f"#!/bin/sh\n{line}\n"
        if not path.exists() or path.read_text(encoding="utf-8") != script:
            write_atomically(path, script, 0o755)
    return toolchain


def shell_variables(toolchain: Toolchain) -> dict[str, str]:
    """What `make shell`, the tests and the lessons' commands have in their environment."""
    old, new = toolchain.archs_in_order
    return {
        "PATH": os.pathsep.join([str(CONFIGS / toolchain.id / "bin"), *os.get_exec_path()]),
        "LAB_CONFIG": toolchain.id,
        "PYTHON": sys.executable,
        "CUOBJDUMP": str(tools.cuobjdump_at_hand(toolchain.toolkit) or ""),
        "LAB_ARCH": toolchain.arch,
        "LAB_LINKER": toolchain.linker,
        "CUDA_VERSION": toolchain.toolkit.version,
        "HOST_CXX": toolchain.toolkit.cxx,
        "CUDA_LIB": toolchain.toolkit.lib,
        "ARCH": toolchain.arch,
        "OTHER_ARCH": toolchain.other_arch,
        "OLD_ARCH": old,
        "NEW_ARCH": new,
    }


def require_cuobjdump(toolchain: Toolchain) -> None:
    """Fetches cuobjdump if need be, and hands it to the diagnoser and to the shell."""
    os.environ["CUOBJDUMP"] = str(tools.cuobjdump(toolchain.toolkit))
    publish(toolchain)


def cmake_flags(toolchain: Toolchain) -> list[str]:
    toolkit = toolchain.toolkit
    # CMake learns the runtime's folder from nvcc's output, and cuts it short at a space.
    runtime = [f"-L{toolkit.lib}"] if " " in toolkit.lib else []
    link = " ".join(
        f'"{flag}"' if " " in flag else flag for flag in toolchain.linker_flags + runtime
    )
    return [
        f"-DCMAKE_CUDA_COMPILER={toolkit.bin}/nvcc",
        f"-DCMAKE_CUDA_HOST_COMPILER={toolkit.cxx}",
        f"-DCMAKE_CXX_COMPILER={toolkit.cxx}",
        f"-DCMAKE_CUDA_ARCHITECTURES={toolchain.arch.removeprefix('sm_')}",
        f"-DCMAKE_EXE_LINKER_FLAGS={link}",
        f"-DCMAKE_SHARED_LINKER_FLAGS={link}",
        # Where NVRTC and nvJitLink are fetched to, for a toolkit that lacks them.
        f"-DCMAKE_PREFIX_PATH={TOOLCHAIN}/jit-{toolkit.version}/targets/x86_64-linux",
    ]


def _wrappers(toolchain: Toolchain) -> dict[str, str]:
    """Commands that let a lesson or a Makefile say plain `nvcc` or `g++`, and get these."""
    toolkit, flags = toolchain.toolkit, toolchain.linker_flags
    lab = shlex.join([sys.executable, str(ROOT / "scripts" / "lab")])
    cxx = shlex.join([toolkit.cxx, *flags])
    rpath = f"-Wl,--disable-new-dtags,-rpath,{toolkit.lib}"
    defaults = shlex.join(["-isystem", toolkit.include, f"-L{toolkit.lib}", rpath])
    wrappers = {
        "nvcc": f'exec {toolkit.command} {shlex.join(f"-Xcompiler={f}" for f in flags)} "$@"',
        # A lesson's commands leave out the toolkit's folders. A case's Makefile names them.
        "g++": f'[ -z "$LAB_NO_DEFAULTS" ] || exec {cxx} "$@"\nexec {cxx} "$@" {defaults}',
        "cmake": f'exec {lab} cmake "$@"',
        "linklab": f'exec {lab} linklab "$@"',
    }
    if cuobjdump := tools.cuobjdump_at_hand(toolkit):
        wrappers["cuobjdump"] = f'exec {shlex.quote(str(cuobjdump))} "$@"'
    return wrappers
