"""`make grade` with no builds: each attempt here holds a file that says what its check does."""

import csv
import io
import os
import re
import signal
import subprocess
import time
from contextlib import redirect_stdout

import pytest

from labkit.capstone.mystery import RECORD, Mystery
from labkit.exercises import grading, time_limit
from labkit.exercises.exercise import CaseExercise
from labkit.exercises.gradebook import markdown_text, sheet_text
from labkit.exercises.judge import Judgement
from labkit.exercises.projects import MysteryExercise, Stage
from labkit.failures import LabError, NoGpu
from labkit.folders import locked

EIGHT, THREE = "08-missing-rdc", "03-missing-dlink"


def check_as_told(exercise, attempt, toolchain, watch):
    (attempt / "checked").touch()
    print("what a check prints", flush=True)
    state, _, reason = (attempt / "told").read_text().partition(":")
    if state in ("no tool", "no GPU"):
        raise (NoGpu if state == "no GPU" else LabError)(state)
    if state == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    return Judgement(state, reason or "A reason.")


@pytest.fixture
def hand_in(tmp_path, monkeypatch):
    for kind in (CaseExercise, Stage, MysteryExercise):
        monkeypatch.setattr(kind, "check", check_as_told)
    monkeypatch.setattr(grading, "locked", lambda *_, waiting: locked(tmp_path / ".workshop"))

    def add(path, told="solved"):
        folder = tmp_path / path
        folder.mkdir(parents=True)
        (folder / "told").write_text(told)
        (folder / RECORD).write_text(Mystery("", 2, "make").record)
        return folder

    handlers = {each: signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)}
    yield add
    for number, handler in handlers.items():
        signal.signal(number, handler)


@pytest.fixture
def grade(tmp_path, capfd):
    """Returns standard output, with no padding in its table, and standard error."""

    def run(assigned="", form="", folder=""):
        with open(1, "w", encoding="utf-8", closefd=False) as stdout, redirect_stdout(stdout):
            assert grading.grade_hand_ins(str(tmp_path / folder), assigned, form) == 0
        out, err = capfd.readouterr()
        return re.sub(" +", " ", out), err

    return run


def rows_of(text):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"))))


def test_the_columns_are_the_assigned_exercises_and_no_other_is_built(hand_in, grade):
    hand_in(f"ann/work/{EIGHT}")
    hand_in("ann/work/build-1", "started")
    extra = hand_in("ann/work/02-included-cu")
    out, _ = grade(" build-1, missing-dlink 8,08 mystery-7,")
    header = "| build-1 | 3 | 8 | mystery-7 | solved | not verified | not checked | out of |"
    assert f"| hand-in {header}" in out
    assert "| ann | not solved | missing | solved | missing | 1 | 0 | 0 | 4 |" in out
    assert not (extra / "checked").exists()


def test_with_no_list_the_columns_are_what_anyone_handed_in(hand_in, grade):
    for path in (f"ann/{THREE}", f"bob/{EIGHT}", "bob/mystery-1", "bob/mystery-2"):
        hand_in(path)
    out, _ = grade()
    assert "| hand-in | 8 | 3 | mysteries | solved | not verified | not checked |\n" in out
    assert "| ann | - | solved | - | 1 |" in out
    assert "solved; mystery-2 (FAULTS=2 BUILD=make): solved | 3 |" in out


def test_mystery_stands_for_each_students_own(hand_in, grade):
    for path in ("Ann/mystery-1", "bob/mystery-b", "bob/mystery-7", "cy/mystery-1", "cy/mystery-2"):
        hand_in(path)
    hand_in("Ann/mystery-ann", "started")
    _, ann, bob, cy = rows_of(grade("mystery mystery-7", "csv")[0])
    assert ann[1:4] == ["mystery-ann (FAULTS=2 BUILD=make): not solved", "missing", "0"]
    assert bob[1].startswith("mystery-b ") and bob[3] == "2"
    assert cy[1] == "not checked" and "which of mystery-1, mystery-2 was set" in cy[-1]


@pytest.mark.parametrize(
    ("variable", "arguments"),
    [
        *(("EXERCISES", [bad]) for bad in ("8 0", "8-10", "build-4", "mystery-", "mystery-/", ",")),
        ("FORMAT", ["", "xlsx"]),
        *(("TIME_LIMIT", ["", "", bad]) for bad in ("0", "-1", "1.5", "5m", "nan", "9" * 5000)),
    ],
)
def test_a_bad_value_is_refused_before_any_check(hand_in, tmp_path, variable, arguments):
    attempt = hand_in(f"ann/{EIGHT}")
    with pytest.raises(LabError, match=f"^{variable} "):
        grading.grade_hand_ins(str(tmp_path), *arguments)
    assert not (attempt / "checked").exists()


def test_what_has_no_verdict_is_counted_and_named_in_the_last_line(hand_in, grade):
    hand_in(f"ann/{EIGHT}", "unverified")
    hand_in(f"ann/{THREE}", "crash")
    hand_in("ann/build-1", "no tool")
    hand_in("ann/build-2")
    out, _ = grade()
    assert "| not verified | not checked | not checked | solved | 1 | 1 | 2 |" in out
    assert "ended without a verdict" in out and "build-1: It could not be checked: no tool." in out
    last = out.splitlines()[-1]
    assert re.match("3 attempts need a GPU or a look.* 1 not verified.* 2 not checked", last)
    out, err = grade(form="csv")
    assert len(rows_of(out)) == 2 and err.splitlines()[-1] == last


def test_a_gpu_that_was_demanded_and_is_not_there_ends_the_grading(hand_in, grade):
    hand_in(f"ann/{EIGHT}", "no GPU")
    with pytest.raises(NoGpu):
        grade()


def test_a_stray_attempt_is_noted_and_everyone_is_graded(hand_in, grade):
    for path in (EIGHT, "mystery-7", f"ann/{EIGHT}", f"mystery-fan/work/{EIGHT}"):
        hand_in(path)
    out, err = grade(form="csv")
    assert [row[:2] for row in rows_of(out)[1:]] == [["ann", "solved"], ["mystery-fan", "solved"]]
    for text in (err, grade()[0]):
        assert f"{EIGHT} is in no student's folder" in text and "mystery-7 is in no" in text


def test_a_folder_of_attempts_is_one_hand_in(hand_in, grade):
    hand_in(f"ann/{EIGHT}")
    hand_in(f"ann/{EIGHT}.attempt-1", "started")
    out, _ = grade(folder="ann")
    assert "| ann | solved | 1 |" in out and "graded as one hand-in" in out


@pytest.mark.parametrize("other", ["backup/", "", "old/work/"])
def test_the_copy_in_work_is_graded_and_named(hand_in, grade, other):
    hand_in(f"ann/work/{EIGHT}")
    for folder in (other, "__MACOSX/work/", "cases/", ".trash/"):
        hand_in(f"ann/{folder}{EIGHT}", "started")
    out, _ = grade()
    assert "| ann | solved |" in out
    assert f"The copy in work/{EIGHT} was chosen, and not {other}{EIGHT}.\n" in out


def test_names_and_reasons_come_through_csv_whole(hand_in, grade):
    names = ["00123", "=1+1", "Zoë 李", 'a,"b";c']
    for name in names:
        hand_in(f"{name}/{EIGHT}", 'started:=cmd, "x"\nand more')
    out, _ = grade(form="CSV")
    assert out.startswith("\ufeff")
    assert [row[0] for row in rows_of(out)[1:]] == ["'00123", "'=1+1", *names[2:]]
    assert {row[-1] for row in rows_of(out)[1:]} == {'exercise 8: =cmd, "x" and more'}


@pytest.mark.parametrize(
    "name",
    ["=A1", "+1", "-x", "@x", " =1", "'x", "00123", "1e5", "3-4", "(5)", "#N/A", "＝1"]
    + ["TRUE", "false", "Jan 5", "march-3", "SEPT2"],
)
def test_a_name_that_a_spreadsheet_would_change_gets_an_apostrophe(name):
    assert sheet_text(name) == f"'{name}"


@pytest.mark.parametrize("name", ["ann", "s0123", "May", "marco1", "Trueman", "Émile", "李"])
def test_any_other_name_is_left_to_match_the_gradebook(name):
    assert sheet_text(name) == name


def test_control_characters_and_stray_bytes_are_spelled_out():
    assert [*map(sheet_text, ["\t=1", "\r=1", "a\udce9"])] == [r"'\t=1", r"'\r=1", r"a\udce9"]


def test_markdown_keeps_names_and_reasons_as_text(hand_in, grade):
    hand_in(f"<b>x/{EIGHT}", "started:f<int> & *p\n# [a](b)")
    hand_in(f"a|b/{EIGHT}")
    out, _ = grade()
    assert "| &lt;b&gt;x | not solved |" in out and r"| a\|b | solved |" in out
    assert r"- Hand-in &lt;b&gt;x, exercise 8: f&lt;int&gt; &amp; \*p # \[a\](b)" in out
    assert markdown_text(r"__a__ b_c `d` \|") == r"\_\_a\_\_ b_c \`d\` \\\|"


def test_work_that_fills_the_memory_is_stopped(monkeypatch):
    monkeypatch.setattr(time_limit, "_MOST_BYTES", 1 << 20)
    with pytest.raises(LabError, match="memory"):
        time_limit.within(600, lambda: time.sleep(600))


def test_work_that_ends_in_time_leaves_no_process_and_no_temporary_file():
    script = "mktemp; setsid sleep 900 >/dev/null & echo $!"
    left = time_limit.within(600, lambda: subprocess.check_output(script, shell=True, text=True))
    file, pid = left.split()
    assert not os.path.exists(file) and not os.path.exists(f"/proc/{pid}")
