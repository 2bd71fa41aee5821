"""Runs tools in an environment that cannot hide or change a failure."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import TypeVar

from labkit.folders import ROOT

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each of these makes a compiler, a linker or CMake act on more than its command line.
SCRUBBED = tuple((ROOT / "mk" / "scrubbed.txt").read_text().split())
_OUTER_MAKE = ("MAKEFLAGS", "MFLAGS", "GNUMAKEFLAGS", "MAKELEVEL", "MAKEOVERRIDES", "MAKEFILES")


def clean_environment() -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if name not in SCRUBBED + _OUTER_MAKE}
    return kept | {"LC_ALL": "C"}


def capture(
    command: Sequence[str | Path], cwd: Path | None = None, env: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    """Runs a command to its end. Its `stdout` holds both streams, in the order written."""
    return subprocess.run(
        command,
        cwd=cwd,
        env=clean_environment() | dict(env or {}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )


def which(program: str) -> Path | None:
    """The user's own copy of a program, never one of the wrappers that `make shell` adds."""
    folders = [folder for folder in os.get_exec_path() if "/.toolchain/config/" not in folder]
    found = shutil.which(os.path.expanduser(program), path=os.pathsep.join(folders))
    return Path(found).absolute() if found else None


def setting(name: str) -> str:
    """A make variable that chooses a tool, as mk/settings.mk passed it on."""
    return os.environ.get(f"LAB_{name}", "").strip()


def switched_on(name: str) -> bool:
    return os.environ.get(name, "") not in ("", "0")


def in_parallel(
    work: Callable[[Item], Result], items: Sequence[Item]
) -> Iterator[tuple[str, Item, Result]]:
    """Works on all cores. As each item ends, yields a count such as `[3/45]`, it and its result."""
    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
    try:
        running = {pool.submit(work, item): item for item in items}
        for done, future in enumerate(as_completed(running), 1):
            yield f"[{done}/{len(items)}]", running[future], future.result()
    finally:
        pool.shutdown(cancel_futures=True)
