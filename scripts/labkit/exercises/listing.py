"""`make list`: the cases by failing step, with the learner's progress."""

import textwrap

from labkit.cases.expectation import STEPS, read_expectation
from labkit.exercises.attempt import Attempt
from labkit.exercises.exercise import CaseExercise
from labkit.exercises.order import BUILD_STAGES, started_mysteries
from labkit.terminal import heading, paint
from linklab.catalogue import cases

_COLOURS = {"solved": "green", "unverified": "yellow", "unreadable": "red"}
_TITLE_WIDTH = 63


def list_cases() -> None:
    steps = {case: read_expectation(case).step for case in cases()}
    states = {case: Attempt(CaseExercise.of(case)).state() for case in steps}
    print("make case-N shows one, make try-N lets you mend it, and make next picks one.")
    for step, title in STEPS.items():
        heading(title)
        for case in (case for case in steps if steps[case] == step):
            state = paint(states[case], _COLOURS.get(states[case], ""))
            first, *rest = textwrap.wrap(case.title.replace("`", ""), _TITLE_WIDTH)
            print(f"  {case.number:2}  {first:{_TITLE_WIDTH}} {state}".rstrip())
            for line in rest:
                print(f"      {line}")
    heading("The capstone: make try-build-N, and make mystery SEED=n")
    for exercise in [*BUILD_STAGES, *started_mysteries()]:
        state = Attempt(exercise).state()
        print(
            f"  {exercise.key:{_TITLE_WIDTH + 4}} {paint(state, _COLOURS.get(state, ''))}".rstrip()
        )
    course = [*states.values(), *(Attempt(stage).state() for stage in BUILD_STAGES)]
    print(f"\n{course.count('solved')} of {len(course)} exercises solved")
