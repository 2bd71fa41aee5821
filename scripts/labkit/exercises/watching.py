"""`make watch`: checks an attempt each time one of its files is saved, and takes keys."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from labkit.exercises.attempt import Attempt
from labkit.exercises.course import (
    check_exercise,
    give_hint,
    next_exercise,
    start_exercise,
    still_open,
    upcoming,
)
from labkit.exercises.exercise import Exercise
from labkit.exercises.keyboard import read_key
from labkit.exercises.listing import list_cases
from labkit.exercises.order import course_order, started_mysteries
from labkit.failures import LabError
from labkit.terminal import WIDTH, say

_POLL_SECONDS = 0.2
_KEYS = {"h": "hint", "l": "list", "s": "skip", "q": "quit"}
Snapshot = dict[str, tuple[int, int]]


def watch_attempts(first: Exercise | None = None) -> None:
    """Starts with `first`, or else the next exercise, and then follows whichever is saved."""
    if first:
        start_exercise(first)
    else:
        next_exercise()
    watch = _Watch(first or upcoming(), moves_on=not first)
    with suppress(KeyboardInterrupt):
        event: Exercise | str | None = watch.current
        while event != "q":
            if event:
                print(f"\n{'-' * WIDTH}")
                with _errors_shown():
                    watch.act_on(event)
            _prompt(watch.current)
            event = watch.next_event()


class _Watch:
    def __init__(self, current: Exercise | None, moves_on: bool) -> None:
        self.current, self._moves_on = current, moves_on
        self._skipped: set[Exercise] = set()
        exercises = course_order() + started_mysteries()
        self._folders = {each: Attempt(each).folder for each in exercises}
        self._seen = self._snapshots()

    def next_event(self) -> Exercise | str:
        """Waits for one of the keys, or for an exercise to be saved."""
        before = dict(self._seen)
        while (key := read_key(_POLL_SECONDS)) not in _KEYS:
            now = self._snapshots()
            for each, files in now.items():
                # An editor may save in several steps, so a change counts once it has stood still.
                if files != self._seen[each] and files == before[each]:
                    self._seen[each] = files
                    if files:
                        return each
            before = now
        return key

    def act_on(self, event: Exercise | str) -> None:
        if isinstance(event, Exercise):
            self._check(event)
        elif event == "l":
            list_cases()
        elif not self.current:
            say("No exercise is open. Save a file of an attempt to open it.")
        elif event == "h":
            give_hint(self.current)
        else:
            self._skip(self.current)

    def _check(self, exercise: Exercise) -> None:
        self.current = exercise
        self._skipped.discard(exercise)
        if check_exercise(exercise) != 0 or not self._moves_on:
            return
        print()
        if following := self._first_open(course_order()):
            self._start(following)
        else:
            self.current = None
            next_exercise()

    def _skip(self, exercise: Exercise) -> None:
        order = course_order()
        if exercise in order:
            place = order.index(exercise)
            order = order[place + 1 :] + order[:place]
        if following := self._first_open(order):
            self._skipped.add(exercise)
            say(f"You skipped exercise {exercise.key}. Save one of its files to go back to it.")
            print()
            self._start(following)
        else:
            say("There is no other unsolved exercise to skip to.")

    def _first_open(self, order: list[Exercise]) -> Exercise | None:
        """Those that were skipped come after all the others."""
        return min(still_open(order), key=lambda each: each in self._skipped, default=None)

    def _start(self, exercise: Exercise) -> None:
        self.current = exercise
        if exercise == upcoming():
            next_exercise()  # It also names the exercises that it passes over.
        else:
            start_exercise(exercise)
        self._seen[exercise] = _snapshot(self._folders[exercise])

    def _snapshots(self) -> dict[Exercise, Snapshot]:
        return {each: _snapshot(folder) for each, folder in self._folders.items()}


def _prompt(current: Exercise | None) -> None:
    print()
    watched = f"exercise {current.key} and your other attempts" if current else "your attempts"
    say(f"Watching {watched}. Save a file to check it.")
    keys = ", ".join(f"{key} {does}" for key, does in _KEYS.items())
    say(f"Keys: {keys}" if os.isatty(0) else "Press Ctrl-C to stop.", colour="bold")


@contextmanager
def _errors_shown() -> Iterator[None]:
    try:
        yield
    except (LabError, OSError) as error:
        print(f"error: {error}", file=sys.stderr, flush=True)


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
