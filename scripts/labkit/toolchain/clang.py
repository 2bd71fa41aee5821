"""A clang++ that compiles CUDA with the chosen toolkit."""

import shlex
from pathlib import Path

from labkit.folders import CONFIGS, write_atomically
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.fetch import fetch_large
from labkit.toolchain.toolkit import version_key


def publish_clang(toolchain: Toolchain) -> Path:
    """Puts it beside the toolchain's other commands, so that a lesson can say plain `clang++`."""
    toolkit, config = toolchain.toolkit, CONFIGS / toolchain.id
    home = fetch_large("clang", "clang", 44)

    # clang includes these in every CUDA file, and the case uses neither. A toolkit may lack
    # cuRAND, and in early ones the second has assembly for sm_90 that only nvcc accepts.
    blanks = ["curand_mtgp32_kernel.h"]
    if version_key(toolkit.version) < (12, 4):
        blanks.append("crt/device_functions.hpp")
    for name in blanks:
        write_atomically(config / "blank-headers" / name, "")

    cuda_path = f"--cuda-path={Path(toolkit.include).parent}"
    flags = [
        "--start-no-unused-arguments",
        # Its default options would tie a program to this folder. The link needs two of them.
        "--no-default-config",
        f"--sysroot={home}/x86_64-conda-linux-gnu/sysroot",
        f"-Wl,-rpath-link,{home}/lib",
        cuda_path,
        # Without this, the device link looks for a toolkit by itself.
        *("-Xoffload-linker", cuda_path),
        "-Wno-unknown-cuda-version",
        # CUDA 13.2 defines this macro in a header that clang leaves out.
        "-D_NV_RSQRT_SPECIFIER=",
        f"-I{config / 'blank-headers'}",
        f"-L{toolkit.lib}",
        *toolchain.linker_flags,
        "--end-no-unused-arguments",
    ]
    command = shlex.join([str(home / "bin" / "clang++"), *flags])
    script = f'#!/bin/sh\nPATH={shlex.quote(toolkit.bin)}:$PATH exec {command} "$@"\n'
    write_atomically(config / "bin" / "clang++", script, 0o755)
    return config / "bin" / "clang++"
