"""A copy of a project, in which tools can be asked and fixes tried without touching the original.

The copy of `/a/b` is `PREFIX/a/b`, and whatever lies beside the copied folders is linked, so
that a relative path means the same in both.
"""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from linklab.errors import InputError

_MOST_FILES = 200_000
_MOST_BYTES = 2 << 30
_LARGEST_COPY = 16 << 20
_ONLY_READ = re.compile(r"\.(?:o|a|so[.\d]*)$")
_NOT_THE_BUILD = (".git", ".hg", ".svn", "site-packages", "node_modules", "conda-meta")


class Scratch:
    """The copy lies in `prefix`, an empty folder that the caller removes."""

    def __init__(self, prefix: Path, roots: Iterable[Path], seconds: float) -> None:
        self._prefix = prefix
        self._deadline = time.monotonic() + seconds
        self._seconds = seconds
        self._files = self._bytes = 0
        unique = set(roots)
        outermost = sorted(root for root in unique if unique.isdisjoint(root.parents))
        names = "|".join(re.escape(str(root)) for root in outermost)
        self._roots = re.compile(rf"(?:(?<![\w./-])|(?<=-[IL]))(?:{names})(?![\w.-])")
        self._link_entries(Path("/"))
        for root in outermost:
            self._open(root.parent)
            self.of(root).unlink(missing_ok=True)
            self._copy(root)

    def of(self, path: Path | str) -> Path:
        """The copy of a file."""
        return Path(f"{self._prefix}{path}")

    def inward(self, text: str) -> str:
        """Make the project's paths in some text lead to the copy."""
        return self._roots.sub(lambda found: f"{self._prefix}{found[0]}", text)

    def outward(self, text: str) -> str:
        """Make the copy's paths in some text lead to the project."""
        return text.replace(str(self._prefix), "")

    def _link_entries(self, folder: Path) -> None:
        with suppress(PermissionError, FileNotFoundError):
            for name in os.listdir(folder):
                self.of(folder / name).symlink_to(folder / name)

    def _open(self, folder: Path) -> None:
        """Turn the links that lead down to a folder into folders of links."""
        for each in [*reversed(folder.parents), folder][1:]:
            if self.of(each).is_symlink() or not self.of(each).exists():
                self.of(each).unlink(missing_ok=True)
                self.of(each).mkdir()
                self._link_entries(each)

    def _copy(self, root: Path) -> None:
        folders = [root]
        for folder in folders:
            self.of(folder).mkdir()
            with suppress(PermissionError):
                for entry in os.scandir(folder):
                    path = Path(entry.path)
                    if entry.is_symlink():
                        self.of(path).symlink_to(self.inward(os.readlink(path)))
                    elif entry.is_dir() and entry.name not in _NOT_THE_BUILD:
                        folders += [path] if path != self._prefix else []
                    else:
                        self._copy_file(path, root)

    def _copy_file(self, path: Path, root: Path) -> None:
        """A link will do for what is large, and for what only a replayed step would replace."""
        size = path.stat().st_size
        is_copied = path.is_file() and os.access(path, os.R_OK) and size <= _LARGEST_COPY
        if is_copied and not _ONLY_READ.search(path.name):
            shutil.copy2(path, self.of(path))
            self._bytes += size
        else:
            self.of(path).symlink_to(path)
        self._files += 1
        if self._files > _MOST_FILES or self._bytes > _MOST_BYTES:
            raise InputError(f"{root} has over {_MOST_FILES:,} files or 2 GiB, too much to copy")

    def clear(self, file: Path) -> Path:
        """Remove the copy of a file, and return where it may be written without harm."""
        self._open(Path(os.path.realpath(file.parent)))
        if not Path(os.path.realpath(self.of(file.parent))).is_relative_to(self._prefix):
            raise InputError(f"{file} lies behind a link that leaves the project")
        self.of(file).unlink(missing_ok=True)
        return self.of(file)

    def write(self, file: Path, text: str) -> None:
        """Give the copy of a file some other text."""
        self.clear(file).write_bytes(text.encode(errors="surrogateescape"))

    def call(
        self, words: Sequence[str], folder: Path | str, environment: Mapping[str, str]
    ) -> tuple[int, str]:
        """Run a tool in the copy of a folder. Return its status and all that it printed.

        Its output is a file and not a pipe, on which the questions to make rely.
        """
        inside = {name: self.inward(value) for name, value in environment.items()}
        with tempfile.TemporaryFile(dir=self._prefix) as output:
            process = subprocess.Popen(
                words,
                cwd=self.of(folder),
                env=inside | {"LC_ALL": "C", "PWD": str(self.of(folder))},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
            try:
                status = process.wait(self._deadline - time.monotonic())
            except subprocess.TimeoutExpired as error:
                raise InputError(
                    f"the work in a copy took over {self._seconds:.0f} seconds"
                ) from error
            finally:
                if process.returncode is None:
                    os.killpg(process.pid, signal.SIGKILL)
                    process.wait()
            output.seek(0)
            return status, os.fsdecode(output.read())
