"""The exercises there are: the course in its order, and the mysteries that were started."""

import re
from contextlib import suppress
from pathlib import Path

from labkit.capstone.mystery import Mystery, checked_seed
from labkit.exercises.attempt import work_folder
from labkit.exercises.chapters import Chapter, chapters
from labkit.exercises.exercise import CaseExercise, Exercise
from labkit.exercises.projects import MysteryExercise, Stage
from labkit.failures import LabError
from linklab.catalogue import cases, find_case

BUILD_STAGES = [Stage.of(number) for number in (1, 2, 3)]


def course_order() -> list[Exercise]:
    return [exercise for _, exercises in course_by_chapter() for exercise in exercises]


def course_by_chapter() -> list[tuple[Chapter, list[Exercise]]]:
    known = {each.folder_name: each for each in [*map(CaseExercise.of, cases()), *BUILD_STAGES]}
    course = chapters()
    for chapter in course:
        if unknown := chapter.exercises.keys() - known.keys():
            raise LabError(f"{chapter.page} lists {min(unknown)}, which is not an exercise")
    return [(chapter, [known[name] for name in chapter.exercises]) for chapter in course]


def chapter_of(exercise: Exercise) -> Chapter | None:
    """None for a mystery, and for a new case that no chapter lists yet."""
    return next((each for each in chapters() if exercise.folder_name in each.exercises), None)


def find_exercise(key: str) -> Exercise:
    if key.startswith("mystery-"):
        seed = checked_seed(key.removeprefix("mystery-"))
        if not (folder := work_folder() / f"mystery-{seed}").exists():
            raise LabError(f"that mystery is not started; run `make mystery SEED={seed}`")
        return MysteryExercise.of(Mystery.stored(folder))
    stage = next((stage for stage in BUILD_STAGES if stage.key == key), None)
    return stage or CaseExercise.of(find_case(key))


def is_mystery(folder: Path) -> bool:
    """One that a reset has put aside is not."""
    return bool(re.fullmatch(r"mystery-(?!.*\.attempt-\d+$).+", folder.name)) and folder.is_dir()


def started_mysteries() -> list[Exercise]:
    """Those whose records can be read."""
    found: list[Exercise] = []
    for folder in filter(is_mystery, sorted(work_folder().glob("mystery-*"))):
        with suppress(LabError):
            found.append(MysteryExercise.of(Mystery.stored(folder)))
    return found
