"""A full disk loses no attempt, and changes no verdict."""

import errno
import os
from dataclasses import replace

import pytest

from labkit.exercises import attempt, course
from labkit.exercises.order import find_exercise
from labkit.failures import LabError


def full(*arguments):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.fixture
def started(tmp_path, monkeypatch):
    monkeypatch.setenv("LAB_WORK", str(tmp_path))
    exercise = replace(find_exercise("8"), workshop=tmp_path / ".check" / "8")
    course.start_exercise(exercise)
    folder = tmp_path / exercise.folder_name
    (folder / "mine.cu").write_text("// mine\n")
    return exercise, folder


def test_a_reset_that_cannot_copy_leaves_the_attempt_and_says_where(started, monkeypatch):
    exercise, started = started
    monkeypatch.setattr("shutil.copyfile", full)
    with pytest.raises(LabError, match=f"No space left.*still in {started}/"):
        course.reset_exercise(exercise)
    assert (started / "mine.cu").exists()
    assert sorted(path.name for path in started.parent.iterdir()) == [".check", started.name]


def test_a_hint_is_given_though_it_cannot_be_counted(started, monkeypatch, capsys):
    monkeypatch.setattr(attempt, "write_atomically", full)
    course.give_hint(started[0])
    printed = capsys.readouterr().out
    assert "Hint 1 of 3" in printed and "could not be saved" in printed
