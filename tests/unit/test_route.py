"""The chapters hold the whole course, and the pages around them agree with them."""

import re
import shutil

import pytest

from labkit.capstone.mystery import Mystery
from labkit.exercises.chapters import chapters, read_chapter
from labkit.exercises.order import chapter_of, course_order, find_exercise
from labkit.exercises.projects import MysteryExercise
from labkit.failures import LabError
from labkit.folders import ROOT
from labkit.markdown import blocks, sections
from linklab.catalogue import cases

DOCS = ROOT / "docs"
STAGES = ["build-1", "build-2", "build-3"]


@pytest.fixture
def copied_course(tmp_path, monkeypatch):
    monkeypatch.setattr("labkit.exercises.chapters.ROOT", tmp_path)
    return shutil.copytree(DOCS / "course", tmp_path / "docs/course")


def test_every_case_is_in_exactly_one_chapter():
    listed = [name for chapter in chapters() for name in chapter.exercises]
    assert sorted(listed) == [*(case.directory.name for case in cases()), *STAGES]


def test_the_course_starts_with_the_short_course_and_ends_with_the_capstone():
    keys = [exercise.key for exercise in course_order()]
    assert " ".join(keys[:10]) == "8 3 2 4 5 1 7 15 29 34"
    assert len(chapters()[0].exercises) == 10
    assert keys[-3:] == list(chapters()[-1].exercises) == STAGES


def test_an_exercise_knows_its_chapter():
    assert chapter_of(find_exercise("34")).title == "Chapter 1: The short course"
    assert chapter_of(find_exercise("9")).opening.startswith("This chapter shows what else")
    assert chapter_of(find_exercise("build-2")) == chapters()[-1]
    assert chapter_of(MysteryExercise.of(Mystery.chosen("7", "1", "make"))) is None


def test_a_chapters_numbers_are_right():
    for number, chapter in enumerate(chapters(), 1):
        assert chapter.title.startswith(f"Chapter {number}: ")
        items = re.findall(r"^(\d+)\. \[\w+ (\d+): ", chapter.page.read_text(), re.MULTILINE)
        numbers = [int(re.search(r"\d+", name)[0]) for name in chapter.exercises]
        assert [(int(place), int(case)) for place, case in items] == list(enumerate(numbers, 1))


def test_the_overview_has_every_chapter():
    text = (DOCS / "course/README.md").read_text()
    assert re.findall(r"^\| \[(\d+)\. (.*)\]\((.*?)\) \|", text, re.MULTILINE) == [
        (str(number), each.title.partition(": ")[2], each.page.name)
        for number, each in enumerate(chapters(), 1)
    ]


def test_every_case_stands_under_exactly_one_rule():
    rules = sections((DOCS / "course/README.md").read_text())["The rules"]
    assert sorted(re.findall(r"/cases/([\w-]+)", rules)) == [c.directory.name for c in cases()]


def test_a_chapter_that_windows_saved_reads_the_same(copied_course):
    page = copied_course / "01-short-course.md"
    clean = read_chapter(page)
    page.write_text(page.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert read_chapter(page) == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("08-missing-rdc", "08-gone", "01-short-course.md lists 08-gone, which is not an exercise"),
        ("## Exercises", "## Cases", "01-short-course.md needs a numbered list"),
    ],
)
def test_a_mistake_in_a_chapter_is_reported(copied_course, old, new, message):
    page = copied_course / "01-short-course.md"
    page.write_text(page.read_text().replace(old, new))
    with pytest.raises(LabError, match=message):
        course_order()


def test_a_copy_without_the_chapters_says_so(copied_course):
    shutil.rmtree(copied_course)
    with pytest.raises(LabError, match="chapters are missing"):
        course_order()


def test_the_primer_shows_each_of_its_sources_in_full():
    primer = (DOCS / "primer.md").read_text()
    shown = {block.tag: block.text for block in blocks(primer, "cpp") + blocks(primer, "make")}
    assert shown == {path.name: path.read_text() for path in (DOCS / "primer").iterdir()}


def test_the_glossary_is_alphabetical_and_each_term_leads_somewhere():
    entries = (DOCS / "glossary.md").read_text().strip().split("\n\n")[2:]
    terms = [re.fullmatch(r"(?s)\*\*(.+?)\.\*\* .+\sSee \[.+\)\.", entry)[1] for entry in entries]
    assert terms and terms == sorted(set(terms), key=str.lower)
