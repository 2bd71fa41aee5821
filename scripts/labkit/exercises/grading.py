"""`make grade`: checks a folder of hand-ins into one table, and writes nothing into them."""

import os
import re
import signal
import sys
import unicodedata
from functools import partial
from pathlib import Path

from labkit.capstone.mystery import Mystery, checked_seed
from labkit.cases.build import ignore
from labkit.exercises.exercise import Exercise
from labkit.exercises.gradebook import NOT_VERIFIED, SOLVED, Gradebook, Mark, Row
from labkit.exercises.hand_ins import HandIn, find_hand_ins
from labkit.exercises.order import course_order, find_exercise
from labkit.exercises.projects import MysteryExercise
from labkit.exercises.time_limit import within
from labkit.failures import LabError, NoGpu
from labkit.folders import locked
from labkit.terminal import describe
from labkit.toolchain.config import current_toolchain
from linklab.catalogue import UnknownCase
from linklab.text import printable

_VERDICTS = {"solved": SOLVED, "started": "not solved", "unverified": NOT_VERIFIED}
_WRITERS = {"markdown": Gradebook.write_markdown, "csv": Gradebook.write_csv}
_SECONDS, _MOST_SECONDS = 300, 86400
_OWN_MYSTERY, _ALL_MYSTERIES = "mystery", "mysteries"
_STOPS = (signal.SIGINT, signal.SIGTERM)
Course = dict[str, Exercise]
"""The course's exercises, by the names of their folders."""


def grade_hand_ins(hand_ins: str, assigned: str = "", form: str = "", limit: str = "") -> int:
    if not (write := _WRITERS.get(form.lower() or "markdown")):
        raise LabError(f"FORMAT must be markdown or csv, and not {form!r}")
    seconds = _seconds(limit) if limit else _SECONDS
    course = {exercise.folder_name: exercise for exercise in course_order()}
    # A value of nothing but commas yields one empty word, which is refused.
    words = re.split(r"[\s,]+", assigned.strip(", \t\r\n")) if assigned else []
    columns = list(dict.fromkeys(map(_column, words)))
    students, remarks = find_hand_ins(Path(os.path.expanduser(hand_ins)), course)
    if not assigned:
        found = {name for student in students for name in student.attempts}
        columns = [name for name in course if name in found]
        if found - course.keys():
            columns.append(_ALL_MYSTERIES)

    rows = [_row(student, columns, course) for student in students]
    status = 0
    try:
        for number in _STOPS:
            signal.signal(number, _stop)
        remarks.insert(0, f"Checked with {describe(current_toolchain())}.")
        for row in rows:
            for mark in row.marks:
                if mark.attempt:
                    print(f"Checking {printable(f'{row.name}, {mark.key}')}", file=sys.stderr)
                    _check(mark, mark.attempt, course, seconds)
        _ignore_stops()
    except KeyboardInterrupt:
        remarks.append("Grading was interrupted, so the table is not complete.")
        status = 130
    titles = [course[name].key if name in course else name for name in columns]
    write(Gradebook(titles, bool(assigned), rows, remarks))
    return status


def _seconds(limit: str) -> int:
    if not re.fullmatch(r"\d{1,9}", limit) or not 0 < int(limit) <= _MOST_SECONDS:
        raise LabError(f"TIME_LIMIT must be 1 to {_MOST_SECONDS} seconds, and not {limit!r}")
    return int(limit)


def _column(word: str) -> str:
    """The name of the folder that one word of EXERCISES stands for."""
    try:
        if word.startswith("mystery-"):
            return f"mystery-{checked_seed(word.removeprefix('mystery-'))}"
        return word if word == _OWN_MYSTERY else find_exercise(word).folder_name
    except (UnknownCase, LabError) as error:
        raise LabError(
            f"EXERCISES has {word!r}, which is not an exercise; it takes the numbers or names "
            "that `make list` shows, build-N, mystery-SEED and mystery"
        ) from error


def _row(student: HandIn, columns: list[str], course: Course) -> Row:
    name = student.folder.name
    mysteries = sorted(student.attempts.keys() - course.keys() - set(columns))
    own = unicodedata.normalize("NFC", f"mystery-{name}").casefold()
    cells = []
    for column in columns:
        names = [column] if column in student.attempts else []
        if column == _ALL_MYSTERIES:
            names = mysteries
        elif column == _OWN_MYSTERY:
            names = [each for each in mysteries if each.casefold() == own] or mysteries
        if column == _OWN_MYSTERY and len(names) > 1:
            doubt = f"It is not clear which of {', '.join(names)} was set. Move the others away."
            cells.append([Mark(None, column, reason=doubt)])
        else:
            cells.append([_mark(student, each, course) for each in names])
    return Row(name, cells, empty=not student.attempts)


def _mark(student: HandIn, name: str, course: Course) -> Mark:
    copies = student.attempts[name]
    mark = Mark(copies[0], course[name].key if name in course else name)
    chosen, *others = (str(path.relative_to(student.folder)) for path in copies)
    if others:
        mark.copies = f"The copy in {chosen} was chosen, and not {' or '.join(others)}."
    return mark


def _check(mark: Mark, attempt: Path, course: Course, seconds: int) -> None:
    try:
        if not (exercise := course.get(attempt.name)):
            exercise = MysteryExercise.of(mystery := Mystery.stored(attempt))
            mark.made_with = f"FAULTS={mystery.count} BUILD={mystery.build}"
        check = partial(exercise.check, attempt, current_toolchain(), ignore)
        # Time that is spent waiting for the lock does not count against the student.
        with locked(exercise.workshop, waiting=f"checking exercise {exercise.key}"):
            judgement = within(seconds, check)
        mark.verdict, mark.reason = _VERDICTS[judgement.state], judgement.reason
    except NoGpu:
        raise
    except (LabError, OSError) as error:
        mark.reason = f"It could not be checked: {str(error).rstrip('.')}."


def _stop(number: int, frame: object) -> None:
    _ignore_stops()
    raise KeyboardInterrupt


def _ignore_stops() -> None:
    """Make passes on a signal that its whole group got, and that one must not cost the table."""
    for number in _STOPS:
        signal.signal(number, lambda number, frame: None)
