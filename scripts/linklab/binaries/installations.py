"""Finds where the system, toolkits and Python environments keep their shared libraries."""

import glob
import os
import re
import shutil
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from linklab.binaries import subprocesses
from linklab.errors import InputError

_SYSTEM_TOOLKITS = ("usr/local/cuda*", "opt/cuda*", "opt/nvidia/hpc_sdk/*/*/*/[0-9]*")
_IN_TOOLKIT = ("lib64", "lib", "targets/*/lib", "extras/CUPTI/lib64", "nvvm/lib64")
_IN_SITE = ("nvidia/*/lib", "torch/lib", "tensorrt*_libs", "cusparselt/lib")
_MOUNTED_DRIVERS = ("/usr/lib/wsl/lib", "/usr/local/nvidia/lib64", "/run/opengl-driver/lib")


def library_path() -> list[str]:
    """The folders in LD_LIBRARY_PATH."""
    value = os.environ.get("LD_LIBRARY_PATH")
    return re.split("[:;]", value) if value else []


def system_copies(name: str) -> list[Path]:
    """Where the loader looks last: in its cache, and then in the default folders."""
    cached = re.findall(rf"^\t{re.escape(name)} \(.*?\) => (.+)$", _cache(), re.MULTILINE)
    triplet = sysconfig.get_config_var("MULTIARCH") or ""
    folders = (f"/lib/{triplet}", f"/usr/lib/{triplet}", "/lib64", "/usr/lib64", "/lib", "/usr/lib")
    return [*map(Path, cached), *(Path(folder, name) for folder in folders)]


@cache
def _cache() -> str:
    ldconfig = shutil.which("ldconfig", path="/sbin:/usr/sbin") or "ldconfig"
    with suppress(InputError):
        return subprocesses.output(ldconfig, "-p")
    return ""


def site_of(file: Path) -> Path | None:
    """The folder of installed Python packages that holds a file, if one does."""
    return next((up for up in file.parents if up.name in ("site-packages", "dist-packages")), None)


def in_site(file: Path, *patterns: str) -> list[Path]:
    """Search the packages of the Python environment that holds a file, or of the active one."""
    active = _prefixes("VIRTUAL_ENV") or _prefixes("CONDA_PREFIX")
    sites = (site for root in active for site in matches(root, "lib/python*/site-packages"))
    site = site_of(file) or next(sites, None)
    return matches(site, *patterns) if site else []


def library_folders(file: Path) -> Iterator[Path]:
    """Where a library that a file needs may be installed, the nearest first."""
    yield from in_site(file, *_IN_SITE)
    nvcc = shutil.which("nvcc")
    for root in (
        *in_site(file, "../../.."),
        *_prefixes("CONDA_PREFIX", "CUDA_HOME", "CUDA_PATH"),
        *([Path(nvcc).resolve().parent.parent] if nvcc else []),
        *matches(Path("/"), *_SYSTEM_TOOLKITS),
    ):
        yield from matches(Path(os.path.normpath(root)), *_IN_TOOLKIT)
    yield from map(Path, _MOUNTED_DRIVERS)


def _prefixes(*variables: str) -> list[Path]:
    return [Path(os.environ[variable]) for variable in variables if os.environ.get(variable)]


def matches(root: Path, *patterns: str) -> list[Path]:
    """The paths under a folder that match each pattern in turn. An unreadable folder has none."""
    return [root / name for each in patterns for name in sorted(glob.glob(each, root_dir=root))]
