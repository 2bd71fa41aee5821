"""Fetches pinned tools into .toolchain/, each one whole or not at all.

A tool is installed beside its final folder and renamed, so a folder that exists is complete.
"""

import errno
import os
import re
import shutil
import subprocess
import sys
import textwrap
from importlib.util import find_spec
from pathlib import Path

from labkit.environment import switched_on
from labkit.failures import CannotFetch, LabError, Unavailable
from labkit.folders import ROOT, TOOLCHAIN, locked
from labkit.toolchain.packages import CONDA_PACKAGES, PIP_PACKAGES

RETRIES = 3
# How pip and rattler say that a server could not be reached, or stopped answering.
_NETWORK = re.compile(r"connect|timed out|sending request|response body|server error", re.I)


def fetch(name: str) -> Path:
    """The folder that holds one of the packages. It is downloaded only if it is missing."""
    folder = TOOLCHAIN / name
    if folder.is_dir():
        return folder
    if name not in PIP_PACKAGES | CONDA_PACKAGES:
        raise LabError(f"there is no tool called {name} to fetch")
    install = _from_pypi if name in PIP_PACKAGES else _from_conda_forge
    with locked(folder, waiting=f"fetching {name}"):
        if not folder.is_dir():
            for leftover in TOOLCHAIN.glob(f".{name}.partial-*"):
                shutil.rmtree(leftover, ignore_errors=True)
            # Named for this process, in case a killed fetch left its child running.
            staging = TOOLCHAIN / f".{name}.partial-{os.getpid()}"
            try:
                install(name, staging)
                staging.rename(folder)
            finally:
                shutil.rmtree(staging, ignore_errors=True)
    return folder


def fetch_large(name: str, what: str, case: int) -> Path:
    """The same for a tool of over 100 MB, which a plain `make test` must not download."""
    if not (TOOLCHAIN / name).is_dir() and not any(
        map(switched_on, ("LAB_ASKED", "REQUIRE_TOOLS"))
    ):
        raise Unavailable(f"{what} is a large download; `make case-{case}` fetches it")
    return fetch(name)


def _from_conda_forge(name: str, staging: Path) -> None:
    command = [sys.executable, "-m", "labkit.toolchain.conda", name, str(staging)]
    search_path = os.pathsep.join([str(fetch("rattler")), str(ROOT / "scripts")])
    result = subprocess.run(
        command, env=os.environ | {"PYTHONPATH": search_path}, stdout=subprocess.PIPE, text=True
    )
    if result.returncode:
        raise _cannot_fetch(name, "conda-forge", result.stdout)


def _from_pypi(name: str, staging: Path) -> None:
    if not find_spec("pip"):
        raise CannotFetch("fetching tools needs pip: install python3-pip, or set PYTHON=")
    print(f"Fetching {name} with pip into .toolchain/{name}", file=sys.stderr)
    patience = [f"--retries={RETRIES}", f"--timeout={timeout_seconds()}"]
    options = ["--disable-pip-version-check", "--no-compile", "--only-binary=:all:"]
    command = [sys.executable, "-m", "pip", "install", f"--target={staging}", *PIP_PACKAGES[name]]
    result = subprocess.run([*command, *patience, *options], capture_output=True, text=True)
    if result.returncode:
        raise _cannot_fetch(name, "PyPI", result.stderr)


def timeout_seconds() -> int:
    """How long a server may stay silent."""
    seconds = os.environ.get("FETCH_TIMEOUT") or "30"
    if not seconds.isdecimal() or not int(seconds):
        raise LabError(f"FETCH_TIMEOUT={seconds} is not a number of seconds")
    return int(seconds)


def _cannot_fetch(what: str, source: str, output: str) -> CannotFetch:
    full = any(os.strerror(code) in output for code in (errno.ENOSPC, errno.EDQUOT))
    if full or shutil.disk_usage(TOOLCHAIN).free < 1 << 20:
        return CannotFetch(f"cannot fetch {what}: the disk is full; make room and run this again")
    last_line = output.strip().rpartition("\n")[2]
    reason = textwrap.shorten(last_line.rpartition("Caused by:")[2], 300) or "no reason was given"
    advice = "; check the network and run this again" if _NETWORK.search(output) else ""
    return CannotFetch(f"cannot fetch {what} from {source} ({reason}){advice}")
