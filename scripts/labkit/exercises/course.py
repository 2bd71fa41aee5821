"""`make try-N`, `check-N`, `hint-N`, `reset-N` and `next`."""

import re
from dataclasses import replace
from functools import partial

from labkit.cases.build import TracedCommand
from labkit.cases.presentation import show_step
from labkit.exercises.attempt import Attempt, Progress, shown
from labkit.exercises.hints import LAST_HINT, exercise_text, show_hints
from labkit.exercises.order import course_order
from labkit.exercises.workshop import Workshop, workshop_folder
from labkit.failures import LabError, NoGpu, Unavailable
from labkit.folders import locked
from labkit.terminal import describe, say
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.config import current_toolchain
from linklab.catalogue import Case
from linklab.text import printable

# A judgement's state: its headline, its colour, and the exit status.
_VERDICTS = {
    "solved": ("Solved.", "green", 0),
    "started": ("Not solved yet.", "red", 1),
    "unverified": ("Not verified.", "yellow", 3),
}


def start_exercise(case: Case) -> None:
    attempt = Attempt(case)
    with locked(workshop_folder(case)):
        existed = attempt.exists()
        if not existed:
            attempt.create()
    say(f"Exercise {case.number}", colour="bold")
    print()
    say(exercise_text(case, "Task"))
    print()
    if existed:
        say(f"Your attempt is just as you left it, in {attempt.name}/.")
    else:
        say(f"The files are in {attempt.name}/:")
        say("  ".join(sorted(path.name for path in attempt.folder.iterdir())), "  ")
    print()
    for name, does in [
        (f"check-{case.number}", "builds your files, and shows the error or the verdict"),
        ("watch", "does that each time you save a file"),
        (f"hint-{case.number}", "gives a nudge, then the cause, then the fix"),
        (f"reset-{case.number}", "starts again, and keeps this attempt"),
    ]:
        print(f"  {f'make {name}':15} {does}")


def upcoming() -> Case | None:
    """The first exercise of the course that is neither solved nor waiting for a GPU."""
    done = ("solved", "unverified")
    return next((case for case in course_order() if Attempt(case).state() not in done), None)


def next_exercise() -> None:
    if unverified := [str(c.number) for c in course_order() if Attempt(c).state() == "unverified"]:
        say(f"Passed over, as not verified here: {', '.join(unverified)}.", colour="yellow")
        print()
    if case := upcoming():
        start_exercise(case)
    else:
        say("No other exercise is left." if unverified else "You have solved every exercise.")


def check_exercise(case: Case) -> int:
    attempt = _started(case)
    attempt.progress()  # A damaged record is reported before the build, not after it.
    toolchain = current_toolchain()
    with locked(workshop_folder(case), waiting=f"checking exercise {case.number}"):
        workshop = _open_workshop(attempt, toolchain)
        say(f"Exercise {case.number}: {describe(toolchain)}", colour="bold")
        key = next(iter(workshop.expected.messages), "")
        judgement = workshop.check(attempt.folder, partial(_show_step, key=key))
        headline, colour, status = _VERDICTS[judgement.state]
        print()
        say(f"{headline} {printable(judgement.reason)}", colour=colour)
        recorded = _record(attempt, replace(attempt.progress(), state=judgement.state))
    if judgement.state == "started":
        say(f"Edit {attempt.name}/, or ask `make hint-{case.number}`.")
        say(f"What it built is in {shown(workshop.folder)}/attempt/.")
        return status
    say(f"The lesson: {shown(case.directory / 'README.md')}")
    if recorded and (following := upcoming()):
        say(f"Next is exercise {following.number}. `make next` starts it.")
    elif recorded:
        say("That was the last exercise of the course.")
    return status


def give_hint(case: Case) -> None:
    attempt = _started(case)
    with locked(workshop_folder(case)):
        progress = attempt.progress()
        count = min(progress.hints + 1, LAST_HINT)
        show_hints(case, count, attempt.folder)
        _record(attempt, replace(progress, hints=count))


def reset_exercise(case: Case) -> None:
    attempt = _started(case)
    try:
        with locked(workshop_folder(case)):
            kept = attempt.create()
    except OSError as error:
        still = f"your attempt is still in {attempt.name}/"
        raise LabError(f"cannot make a fresh copy ({error.strerror}); {still}") from error
    assert kept
    say(f"Your attempt is kept in {shown(kept)}/.")
    say(f"A fresh copy is in {attempt.name}/.")
    say(f"A shell that was in that folder has moved with it; there, `cd ../{attempt.folder.name}`.")


def _started(case: Case) -> Attempt:
    attempt = Attempt(case)
    if not attempt.exists():
        raise LabError(f"exercise {case.number} is not started; run `make try-{case.number}`")
    return attempt


def _open_workshop(attempt: Attempt, toolchain: Toolchain) -> Workshop:
    try:
        return Workshop(attempt.case, toolchain)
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
        show_step(step, key)
