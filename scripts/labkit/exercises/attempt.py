"""A learner's files in work/, whose format docs/exercises.md describes."""

import itertools
import json
import os
import re
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from labkit.exercises.exercise import Exercise
from labkit.failures import LabError
from labkit.folders import BUILD, DIST, ROOT, TOOLCHAIN, put_aside, write_atomically

FORMAT = 1
STATES = ("started", "unverified", "solved")


@dataclass(frozen=True)
class Progress:
    state: str = "started"
    hints: int = 0


def work_folder() -> Path:
    work = Path(os.path.realpath(os.path.expanduser(os.environ.get("LAB_WORK") or ROOT / "work")))
    for cleaned in (BUILD, DIST, TOOLCHAIN):
        if work.is_relative_to(os.path.realpath(cleaned)):
            raise LabError(
                f"LAB_WORK is inside {cleaned.name}/, which `make clean` or `make distclean` "
                "removes; keep your attempts elsewhere"
            )
    return work


def shown(path: Path) -> str:
    return str(path).removeprefix(f"{ROOT}/")


class Attempt:
    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self.folder = work_folder() / exercise.folder_name
        self.name = shown(self.folder)
        self._progress = self.folder / ".progress.json"

    def exists(self) -> bool:
        if os.path.lexists(self.folder) and not self.folder.is_dir():
            what = "a link to no folder" if self.folder.is_symlink() else "a file"
            raise LabError(f"{self.name} is {what}, where an attempt belongs; move it away")
        return self.folder.is_dir()

    def create(self) -> Path | None:
        """Makes a fresh attempt, and returns where the one before it went.

        The copy is whole before anything is renamed, so a full disk changes nothing.
        """
        work = self.folder.parent
        work.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f".{self.folder.name}.", dir=work) as staging:
            fresh = Path(staging)
            fresh.rmdir()
            self.exercise.fill(fresh, _checkout_seen_from(work))
            kept = put_aside(self.folder, "attempt") if self.exists() else None
            try:
                fresh.rename(self.folder)
            except OSError as error:
                if not kept:
                    raise
                raise LabError(f"{error.strerror}; your attempt is in {shown(kept)}/") from error
        return kept

    def progress(self) -> Progress:
        if not self._progress.exists():
            return Progress()
        where = f"{self.name}/{self._progress.name}"
        try:
            stored = json.loads(self._progress.read_bytes())
            if stored["format"] > FORMAT:
                raise LabError(f"{where} is from a newer release; update this checkout")
            return Progress(STATES[STATES.index(stored["state"])], abs(int(stored["hints"])))
        except (ValueError, KeyError, TypeError, OverflowError, RecursionError, OSError) as error:
            raise LabError(f"{where} is damaged; delete it, which keeps your sources") from error

    def state(self) -> str:
        """One of STATES, `unreadable`, or "" if it is not started."""
        try:
            return self.progress().state if self.exists() else ""
        except LabError:
            return "unreadable"

    def record(self, progress: Progress) -> None:
        write_atomically(self._progress, json.dumps({"format": FORMAT} | asdict(progress)) + "\n")


def _checkout_seen_from(work: Path) -> Path:
    """Make cannot include a path with a space in it, so a link in `work` may stand in for one."""
    if re.fullmatch(r"[\w/.+-]+", os.path.relpath(ROOT, work)):
        return ROOT
    links = (work / f".lab{number or ''}" for number in itertools.count())
    link = next(path for path in links if not os.path.lexists(path) or path.resolve() == ROOT)
    if not link.exists():
        link.symlink_to(ROOT)
    return link
