"""Finds and runs the programs that read binaries."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from linklab.errors import InputError
from linklab.model.binary import Binary

_SECONDS = 300


def cuobjdump(nvcc: str | None = None) -> str | None:
    """Find cuobjdump: `$CUOBJDUMP` alone if set, else beside nvcc, on `PATH`, in `$CUDA_HOME`."""
    if chosen := os.environ.get("CUOBJDUMP"):
        found = shutil.which(chosen)
        return os.path.abspath(found) if found else None
    nvcc = shutil.which(nvcc or os.environ.get("NVCC") or "nvcc")
    folders = [str(Path(nvcc).resolve().parent)] if nvcc else []
    folders += os.get_exec_path()
    if home := os.environ.get("CUDA_HOME"):
        folders.append(os.path.join(home, "bin"))
    return shutil.which("cuobjdump", path=os.pathsep.join(folders))


def output(tool: str, *arguments: str | Path, folder: Path | None = None) -> str:
    """Run a tool in the C locale, and return what it prints."""
    try:
        result = subprocess.run(
            [tool, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd=folder,
            env=os.environ | {"LC_ALL": "C"},
            timeout=_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise InputError(f"cannot run {tool}: {error}") from error
    said = os.fsdecode(result.stderr).strip()
    if result.returncode and "does not contain device code" not in said:
        raise InputError(said.rpartition("\n")[2] or f"{tool} exited with {result.returncode}")
    return os.fsdecode(result.stdout)


def dump(unit: Binary, *options: str, folder: Path | None = None) -> str:
    """Run cuobjdump on one unit, which it cannot be told to pick out of an archive."""
    with tempfile.NamedTemporaryFile(prefix="linklab-", suffix=".o") as copy:
        if unit.member:
            Path(copy.name).write_bytes(unit.extent.read(0, unit.extent.size))
        path = copy.name if unit.member else unit.extent.path
        return output(cuobjdump() or "cuobjdump", *options, path, folder=folder)
