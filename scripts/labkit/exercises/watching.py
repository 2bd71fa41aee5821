"""`make watch`: checks an attempt each time one of its files is saved."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from labkit.exercises.attempt import Attempt
from labkit.exercises.course import check_exercise, next_exercise, start_exercise, upcoming
from labkit.exercises.exercise import Exercise
from labkit.exercises.order import course_order, started_mysteries
from labkit.failures import LabError
from labkit.terminal import WIDTH, say

_POLL_SECONDS = 0.2
Snapshot = dict[str, tuple[int, int]]


def watch_attempts(first: Exercise | None = None) -> None:
    """Starts with `first`, or else the next exercise, and then follows whichever is saved."""
    folders = {each: Attempt(each).folder for each in course_order() + started_mysteries()}
    if first:
        start_exercise(first)
    else:
        next_exercise()
    due = first or upcoming()
    seen = {each: _snapshot(folder) for each, folder in folders.items()}
    with suppress(KeyboardInterrupt):
        while True:
            if due:
                print(f"\n{'-' * WIDTH}")
                if _check(due) == 0 and not first:
                    print()
                    next_exercise()
                    if started := upcoming():
                        seen[started] = _snapshot(folders[started])
            print()
            say("Watching your attempts. Save a file to check it, or press Ctrl-C to stop.")
            due = _wait_for_a_save(folders, seen)


def _check(exercise: Exercise) -> int:
    try:
        return check_exercise(exercise)
    except (LabError, OSError) as error:
        print(f"error: {error}", file=sys.stderr, flush=True)
        return 2


def _wait_for_a_save(folders: dict[Exercise, Path], seen: dict[Exercise, Snapshot]) -> Exercise:
    """An editor may save in several steps, so a change counts once it has stood still."""
    before = dict(seen)
    while True:
        time.sleep(_POLL_SECONDS)
        now = {each: _snapshot(folder) for each, folder in folders.items()}
        for each, files in now.items():
            if files != seen[each] and files == before[each]:
                seen[each] = files
                if files:
                    return each
        before = now


def _snapshot(folder: Path) -> Snapshot:
    """The time and size of each file, but for hidden ones and editors' backups."""
    files = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in names:
            if not name.startswith((".", "#")) and not name.endswith("~"):
                with suppress(OSError):
                    status = os.stat(path := os.path.join(parent, name))
                    files[path] = status.st_mtime_ns, status.st_size
    return files
