"""Finds the tools other than the compilers: the user's own if it will do, else a fetched one."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from labkit.environment import capture, setting, which
from labkit.failures import LabError
from labkit.folders import TOOLCHAIN
from labkit.toolchain.fetch import fetch
from labkit.toolchain.packages import PIP_PACKAGES
from labkit.toolchain.toolkit import Toolkit, version_key
from linklab.binaries import subprocesses

LINKERS = ("bfd", "gold", "lld")


def bats() -> Path:
    return at_least("bats", "1.8") or fetch("bats") / "bin" / "bats"


def cmake() -> Path:
    chosen = setting("CMAKE")
    if chosen == "fetch":
        return fetch("cmake") / "bin" / "cmake"
    found = at_least(chosen or "cmake", "3.25")
    if chosen and not found:
        raise LabError(f"CMAKE={chosen} is not CMake 3.25 or later; try CMAKE=fetch")
    return found or fetch("cmake") / "bin" / "cmake"


def python_packages(name: str) -> list[Path]:
    """What must go on PYTHONPATH for an entry of PIP_PACKAGES: nothing, if it is installed."""
    pinned = [spec.partition("==")[0] for spec in PIP_PACKAGES[name] if "==" in spec]
    installed = all(find_spec(package.replace("-", "_")) for package in pinned)
    return [] if installed else [fetch(name)]


def cuobjdump(toolkit: Toolkit) -> Path:
    return cuobjdump_at_hand(toolkit) or _fetched(toolkit.version)


def cuobjdump_at_hand(toolkit: Toolkit) -> Path | None:
    return _cuobjdump(Path(toolkit.bin, "nvcc"), toolkit.version)


def cuobjdump_for_users_files(download: bool) -> Path | None:
    """One that suits the toolkit that probably built them. No toolkit is fetched for this."""
    nvcc = None if setting("CUDA") else which(setting("NVCC") or "nvcc")
    cuda = setting("CUDA") or (nvcc and _version(nvcc)) or "13.0"
    return _cuobjdump(nvcc, cuda) or (_fetched(cuda) if download else None)


def _cuobjdump(nvcc: Path | None, cuda: str) -> Path | None:
    """One that is fetched already, else the diagnoser's choice if it suits that toolkit."""
    if (TOOLCHAIN / _package_for(cuda)).is_dir():
        return _fetched(cuda)
    found = subprocesses.cuobjdump(str(nvcc) if nvcc else None)
    own = at_least(found, cuda) if found else None
    return own if own and _package_for(_version(own)) == _package_for(cuda) else None


def _fetched(cuda: str) -> Path:
    return fetch(_package_for(cuda)) / "bin" / "cuobjdump"


def _package_for(cuda: str) -> str:
    return "cuobjdump-13" if version_key(cuda) >= (13,) else "cuobjdump-12"


def linker_flags(name: str) -> list[str]:
    """What makes g++ use one of LINKERS. No name leaves the choice to g++."""
    if not name:
        return []
    if name not in LINKERS:
        raise LabError(f"LINKER={name} is unknown; choose one of {', '.join(LINKERS)}")
    if name == "bfd" or which(f"ld.{name}"):
        return [f"-fuse-ld={name}"]
    folder = fetch(name) / ("x86_64-conda-linux-gnu/bin" if name == "gold" else "bin")
    return [f"-fuse-ld={name}", f"-B{folder}"]


def at_least(program: str, oldest: str) -> Path | None:
    path = which(program)
    return path if path and version_key(_version(path)) >= version_key(oldest) else None


@cache
def _version(program: Path) -> str:
    match = re.search(r"\b\d+\.\d+", capture([program, "--version"]).stdout)
    return match[0] if match else ""
