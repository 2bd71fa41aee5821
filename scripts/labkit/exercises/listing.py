"""`make list`: the course's chapters, with the learner's progress."""

from labkit.exercises.attempt import Attempt
from labkit.exercises.course import upcoming
from labkit.exercises.exercise import Exercise
from labkit.exercises.order import course_by_chapter, started_mysteries
from labkit.terminal import heading, paint, say

_COLOURS = {"solved": "green", "unverified": "yellow", "unreadable": "red"}
_LABEL_WIDTH = 56


def list_cases() -> None:
    course, following = course_by_chapter(), upcoming()
    say("`make try-N` starts exercise N, and `make case-N` shows its answer.")
    say("The chapters are in docs/course/, and docs/errors.md finds a case by its error.")
    for chapter, exercises in course:
        heading(chapter.title)
        first_sentence = chapter.opening.partition(". ")[0].removesuffix(".") + "."
        say(chapter.opening if following in exercises else first_sentence, "  ", colour="dim")
        for exercise in exercises:
            _show_row(exercise, chapter.exercises[exercise.folder_name], exercise == following)
    for mystery in started_mysteries():
        _show_row(mystery, "", is_next=False)
    say("`make mystery SEED=n` gives you the renderer with a fault to find.", "  ", colour="dim")

    print()
    if following:
        say(f"Next is exercise {following.key}. `make next` takes you to it.", colour="bold")
    solved = [[Attempt(each).state() == "solved" for each in exercises] for _, exercises in course]
    for name, part in [("short", solved[0]), ("whole", sum(solved, []))]:
        say(f"{sum(part)} of {len(part)} exercises solved in the {name} course")


def _show_row(exercise: Exercise, about: str, is_next: bool) -> None:
    label = f"{exercise.key:>2}  {about}"
    state = Attempt(exercise).state()
    marks = [paint(state, _COLOURS.get(state, "")), paint("<- next", "bold") if is_next else ""]
    print(f"    {label:{_LABEL_WIDTH}} {' '.join(filter(None, marks))}".rstrip())
