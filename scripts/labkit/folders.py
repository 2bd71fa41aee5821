"""Where things live in a checkout, and how processes take turns at them."""

import fcntl
import itertools
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
TEST_BUILD = BUILD / "test"
DIST = ROOT / "dist"
TOOLCHAIN = ROOT / ".toolchain"
CONFIGS = TOOLCHAIN / "config"


@contextmanager
def locked(folder: Path, waiting: str = "") -> Iterator[None]:
    """Sole use of `folder`. The kernel drops the lock if its holder is killed."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with open(folder.with_name(f".{folder.name}.lock"), "w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if waiting:
                print(f"Waiting for another make, which is {waiting}.", file=sys.stderr)
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def write_atomically(path: Path, contents: str | bytes, mode: int = 0o644) -> None:
    """A reader sees the old contents or the new, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, partial = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    with open(handle, "wb") as file:
        file.write(contents.encode() if isinstance(contents, str) else contents)
    os.chmod(partial, mode)
    os.replace(partial, path)


def put_aside(folder: Path, label: str) -> Path:
    """Renames it to FOLDER.LABEL-K. It stays at the same depth, so its Makefile still works."""
    names = (folder.with_name(f"{folder.name}.{label}-{number}") for number in itertools.count(1))
    return folder.rename(next(path for path in names if not os.path.lexists(path)))
