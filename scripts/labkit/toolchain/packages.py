"""Every tool that can be fetched, at its pinned version."""

from typing import NamedTuple


class ToolkitPin(NamedTuple):
    compiler: str
    runtime: str
    gpus: str
    """What `nvcc --list-gpu-code` prints, less each `sm_`."""


_UP_TO_HOPPER = "50 52 53 60 61 62 70 72 75 80 86 87 89 90"
_FROM_TURING = "75 80 86 87 88 89 90 100 103 110 120 121"
TOOLKITS = {
    "12.0": ToolkitPin("12.0.76", "12.0.107", _UP_TO_HOPPER),
    "12.4": ToolkitPin("12.4.131", "12.4.127", _UP_TO_HOPPER),
    "12.6": ToolkitPin("12.6.85", "12.6.77", _UP_TO_HOPPER),
    "12.9": ToolkitPin("12.9.86", "12.9.79", f"{_UP_TO_HOPPER} 100 101 103 120 121"),
    "13.0": ToolkitPin("13.0.88", "13.0.96", _FROM_TURING),
    "13.2": ToolkitPin("13.2.51", "13.2.51", _FROM_TURING),
}

# Toolkit: the release of NVRTC and nvJitLink that goes with it, which has its major version.
_JIT = {version: release.compiler for version, release in TOOLKITS.items()} | {
    "12.0": "12.1.105",
    "12.4": "12.4.127",
}

# Folder in .toolchain/: the conda-forge packages that fill it.
CONDA_PACKAGES = {
    **{
        f"cuda-{version}": [
            f"cuda-version={version}",
            f"cuda-nvcc-impl=={release.compiler}",
            f"cuda-cudart-dev=={release.runtime}",
            f"cuda-cudart-static=={release.runtime}",
        ]
        for version, release in TOOLKITS.items()
    },
    **{
        f"jit-{version}": [
            f"cuda-nvrtc-dev=={release}",
            f"libnvjitlink-dev=={release}",
            f"cuda-driver-dev={release.rpartition('.')[0]}",
        ]
        for version, release in _JIT.items()
    },
    # A cuobjdump reads the files of older toolkits, but reliably only within a major version.
    "cuobjdump-12": ["cuda-cuobjdump==12.9.82"],
    "cuobjdump-13": ["cuda-cuobjdump==13.2.51"],
    # Every supported toolkit accepts GCC 12 and the headers of this glibc.
    "gcc": ["gxx==12.4.0", "sysroot_linux-64==2.28"],
    # Its device link takes programs from both sets of tools. Its C++ headers are GCC 12's.
    "clang": [
        "clangxx==22.1.0",
        "clang-tools==22.1.0",
        "llvm-tools==22.1.0",
        "libgcc-devel_linux-64==12.4.0",
        "libstdcxx-devel_linux-64==12.4.0",
        "sysroot_linux-64==2.28",
    ],
    "bats": ["bats-core==1.13.0"],
    "cmake": ["cmake==4.4.4"],
    "cmake-3.25": ["cmake==3.25.3"],
    "gold": ["binutils_impl_linux-64==2.40"],
    "lld": ["lld==22.1.6"],
    "linters": ["ruff==0.16.9", "mypy==2.3.0", "shellcheck==0.11.0", "clang-format==22.1.6"],
    "mdbook": ["mdbook==0.5.2"],
    "mdbook-mermaid": ["mdbook-mermaid==0.17.0"],
}

# Folder in .toolchain/, to be put on PYTHONPATH: the PyPI packages that fill it.
PIP_PACKAGES = {
    "rattler": ["py-rattler==0.30.0"],
    # With what they need on Python 3.10, so that one folder serves every Python.
    "pytest": ["pytest==9.2.0", "exceptiongroup", "tomli"],
    "import-linter": ["import-linter==2.18"],
    "hatchling": ["hatchling==1.33.0", "tomli"],
    "nanobind": ["nanobind==3.1.0", "scikit-build-core==1.2.1", "exceptiongroup", "tomli"],
}
