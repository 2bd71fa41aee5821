"""Finds where the system, toolkits and Python environments keep their shared libraries."""

import glob
import os
import re
import shutil
import sysconfig
from contextlib import suppress
from functools import cache
from pathlib import Path

from linklab.binaries import subprocesses
from linklab.errors import InputError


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


def library_folders() -> list[Path]:
    """Where pip, conda or a toolkit may have installed a library."""
    roots = filter(None, map(os.environ.get, ("VIRTUAL_ENV", "CONDA_PREFIX", "CUDA_HOME")))
    patterns = ("lib/python*/site-packages/nvidia/*/lib", "lib64", "lib")
    return [path for root in (*roots, "/usr/local/cuda") for path in matches(Path(root), *patterns)]


def matches(root: Path, *patterns: str) -> list[Path]:
    """The paths under a folder that match each pattern in turn. An unreadable folder has none."""
    return [root / name for each in patterns for name in sorted(glob.glob(each, root_dir=root))]
