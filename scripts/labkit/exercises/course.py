"""`make try-N`, `check-N`, `hint-N`, `reset-N`, `next` and `mystery`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from labkit.capstone.mystery import Mystery
from labkit.cases.build import TracedCommand
from labkit.cases.presentation import show_step
from labkit.exercises.attempt import Attempt, Progress, shown
from labkit.exercises.exercise import Exercise
from labkit.exercises.hints import LAST_HINT
from labkit.exercises.judge import ERROR_LINE, Judgement
from labkit.exercises.order import chapter_of, course_order
from labkit.exercises.projects import MysteryExercise
from labkit.failures import LabError, NoGpu, Unavailable
from labkit.folders import locked
from labkit.terminal import describe, say
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.config import current_toolchain
from linklab.text import printable

# A judgement's state: its headline, its colour, and the exit status.
_VERDICTS = {
    "solved": ("Solved.", "green", 0),
    "started": ("Not solved yet.", "red", 1),
    "unverified": ("Not verified.", "yellow", 3),
}


def start_exercise(exercise: Exercise) -> None:
    attempt = Attempt(exercise)
    with locked(exercise.workshop):
        existed = attempt.exists()
        if not existed:
            attempt.create()
    say(f"Exercise {exercise.key}", colour="bold")
    for paragraph in exercise.task():
        print()
        say(paragraph)
    print()
    if existed:
        say(f"Your attempt is just as you left it, in {attempt.name}/.")
    else:
        say(f"The files are in {attempt.name}/:")
        names = {path.name for path in attempt.folder.glob("[!.]*")} - {"GNUmakefile"}
        say("  ".join(sorted(names)), "  ")
    print()
    # Plain `make watch` would go on to the course's next exercise.
    watch = "watch" if exercise in course_order() else f"watch-{exercise.key}"
    for name, does in [
        (f"check-{exercise.key}", "builds your files, and shows the error or the verdict"),
        (watch, "does that each time you save a file"),
        (f"hint-{exercise.key}", "gives the next of three hints"),
        (f"reset-{exercise.key}", "starts again, and keeps this attempt"),
    ]:
        print(f"  make {name:{len(exercise.key) + 8}} {does}")


def start_mystery(seed: str, count: str, build: str) -> None:
    """A count or a build that is left empty is the stored mystery's, or else the default."""
    mystery = Mystery.chosen(seed, count or "1", build or "make")
    attempt = Attempt(MysteryExercise.of(mystery))
    if attempt.exists():
        mystery = Mystery.stored(attempt.folder)
        if count not in ("", str(mystery.count)) or build not in ("", mystery.build):
            made = f"FAULTS={mystery.count} BUILD={mystery.build}"
            raise LabError(f"{attempt.name}/ was made with {made}; choose another seed")
    start_exercise(MysteryExercise.of(mystery))


def still_open(exercises: Iterable[Exercise]) -> Iterator[Exercise]:
    """Those that are neither solved nor waiting for a GPU."""
    return (each for each in exercises if Attempt(each).state() not in ("solved", "unverified"))


def upcoming() -> Exercise | None:
    return next(still_open(course_order()), None)


def next_exercise() -> None:
    while (exercise := upcoming()) and (reason := exercise.out_of_reach()):
        with locked(exercise.workshop):
            if not (attempt := Attempt(exercise)).exists():
                attempt.create()
            attempt.record(replace(attempt.progress(), state="unverified"))
        say(f"Exercise {exercise.key} cannot be done with these tools: {reason}.", colour="yellow")
    if unverified := [c.key for c in course_order() if Attempt(c).state() == "unverified"]:
        say(f"Passed over, as not verified here: {', '.join(unverified)}.", colour="yellow")
        print()
    if exercise:
        _open_chapter(exercise)
        start_exercise(exercise)
    else:
        say("No other exercise is left." if unverified else "You have solved every exercise.")
        say("`make mystery SEED=1` gives you the renderer with a fault to find.")


def _open_chapter(exercise: Exercise) -> None:
    """Says where the exercise stands in the course, and what a new chapter is about."""
    if chapter := chapter_of(exercise):
        place = list(chapter.exercises).index(exercise.folder_name) + 1
        say(f"{chapter.title} ({place} of {len(chapter.exercises)})", colour="cyan")
        if place == 1:
            say(f"{chapter.opening} The chapter's page is {shown(chapter.page)}.")
        print()


def check_exercise(exercise: Exercise) -> int:
    attempt = _started(exercise)
    attempt.progress()  # A damaged record is reported before the build, not after it.
    toolchain = current_toolchain()
    with locked(exercise.workshop, waiting=f"checking exercise {exercise.key}"):
        judgement = _judge(attempt, toolchain)
        headline, colour, status = _VERDICTS[judgement.state]
        print()
        say(f"{headline} {printable(judgement.reason)}", colour=colour)
        hints = 0 if judgement.moved_on else attempt.progress().hints
        recorded = _record(attempt, Progress(judgement.state, hints))
    if judgement.state == "started":
        if judgement.progress:
            say("That is progress: the earlier error is gone, and another shows in its place.")
        say(f"Edit {attempt.name}/, or ask `make hint-{exercise.key}`.")
        say(f"What it built is in {shown(exercise.workshop)}/attempt/.")
        return status
    if judgement.state == "unverified":
        _say_how_to_settle(exercise, toolchain)
        return status
    if isinstance(exercise, MysteryExercise):
        for lesson in exercise.lessons():
            say(f"Behind it: {shown(lesson)}")
        return status
    say(f"The lesson: {shown(exercise.lessons()[0])}")
    if recorded and (following := upcoming()):
        say(f"Next is exercise {following.key}. `make next` starts it.")
    elif recorded:
        say("That was the last exercise of the course.")
    return status


def _say_how_to_settle(exercise: Exercise, toolchain: Toolchain) -> None:
    how = "undo that change and check again"
    if toolchain.gpu.absent:
        how = f"run `make check-{exercise.key}` on a machine with a GPU, or {how}"
    say(
        f"It may be right or wrong. To settle it, {how}. "
        f"`make hint-{exercise.key}` leads to a fix that can be verified here."
    )
    if exercise in course_order():
        say("`make next` passes over this exercise, but it does not count as solved.")


def give_hint(exercise: Exercise) -> None:
    attempt = _started(exercise)
    with locked(exercise.workshop):
        progress = attempt.progress()
        count = min(progress.hints + 1, LAST_HINT)
        exercise.show_hints(count, attempt.folder)
        if count < LAST_HINT:
            print(f"\n`make hint-{exercise.key}` again gives the next.")
        _record(attempt, replace(progress, hints=count))


def reset_exercise(exercise: Exercise) -> None:
    attempt = _started(exercise)
    try:
        with locked(exercise.workshop):
            kept = attempt.create()
    except OSError as error:
        still = f"your attempt is still in {attempt.name}/"
        raise LabError(f"cannot make a fresh copy ({error.strerror}); {still}") from error
    assert kept
    say(f"Your attempt is kept in {shown(kept)}/.")
    say(f"A fresh copy is in {attempt.name}/.")
    say(f"A shell that was in that folder has moved with it; there, `cd ../{attempt.folder.name}`.")


def _started(exercise: Exercise) -> Attempt:
    attempt = Attempt(exercise)
    if not attempt.exists():
        raise LabError(f"exercise {exercise.key} is not started; run `make try-{exercise.key}`")
    return attempt


def _judge(attempt: Attempt, toolchain: Toolchain) -> Judgement:
    exercise = attempt.exercise
    try:
        key = exercise.symptom(toolchain)
        say(f"Exercise {exercise.key}: {describe(toolchain)}", colour="bold")
        return exercise.check(attempt.folder, toolchain, partial(_show_step, key=key))
    except Unavailable as error:
        # An exercise that these tools cannot do must not hold up `make next`.
        if not isinstance(error, NoGpu) and attempt.progress().state == "started":
            _record(attempt, replace(attempt.progress(), state="unverified"))
        raise


def _record(attempt: Attempt, progress: Progress) -> bool:
    """A read-only hand-in, or a full disk, does not change a verdict."""
    try:
        attempt.record(progress)
    except OSError as error:
        say(f"Your progress could not be saved in {attempt.name}/ ({error.strerror}).")
        return False
    return True


def _show_step(step: TracedCommand, key: str) -> None:
    if reused := re.search(r" -o (\S+) # reused$", step.command):
        say(f"{reused[1]} is up to date.", "  ", colour="dim")
    else:
        show_step(step, key if re.search(key, step.output) else ERROR_LINE)
