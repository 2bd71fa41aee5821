"""`make grade`: checks a folder of hand-ins into one table, and writes nothing into them."""

import os
import sys
from pathlib import Path

from labkit.capstone.mystery import Mystery
from labkit.cases.build import ignore
from labkit.exercises.exercise import Exercise
from labkit.exercises.judge import Judgement
from labkit.exercises.order import course_order, is_mystery
from labkit.exercises.projects import MysteryExercise
from labkit.failures import LabError, NoGpu
from labkit.folders import locked
from labkit.markdown import table
from labkit.terminal import describe, say
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.config import current_toolchain
from linklab.text import printable

_CELLS = {"solved": "solved", "started": "not solved", "unverified": "not verified"}
_NOT_CHECKED = "not checked"
_DEEPEST = 3


def grade_hand_ins(hand_ins: str, assigned: str = "", form: str = "", limit: str = "") -> None:
    folder = Path(os.path.expanduser(hand_ins))
    if not folder.is_dir():
        raise LabError(f"HANDINS={folder} is not a folder")
    order = {exercise.folder_name: exercise for exercise in course_order()}
    entries = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    # A folder that holds attempts itself is one student's.
    alone = any(path.name in order or is_mystery(path) for path in entries)
    students = [folder.absolute()] if alone else entries
    found = {printable(path.name): _attempts_in(path, order) for path in students}
    columns = [name for name in order if any(name in each for each in found.values())]
    if not any(found.values()):
        raise LabError(f"{folder} holds no attempt, such as NAME/work/{next(iter(order))}/")

    toolchain = current_toolchain()
    mysteries = any(name not in order for each in found.values() for name in each)
    header = [*(order[name].key for name in columns), *["mysteries"] * mysteries]
    rows, notes = [["hand-in", *header, "solved"]], []
    for student, attempts in found.items():
        print(f"Checking {student}", file=sys.stderr, flush=True)
        cells, own, solved = dict.fromkeys(columns, "-"), [], 0
        for name, attempt in attempts.items():
            label, judgement = _judge(order.get(name), attempt, toolchain)
            cell = _CELLS.get(judgement.state, _NOT_CHECKED)
            if name in order:
                cells[name] = cell
            else:
                own.append(f"{label}: {cell}")
            solved += judgement.state == "solved"
            if judgement.state != "solved":
                notes.append(f"{student}, exercise {label}: {printable(judgement.reason)}")
        row = [student, *cells.values(), *["; ".join(own) or "-"] * mysteries, str(solved)]
        rows.append([cell.replace("|", r"\|") for cell in row])
        if not attempts:
            notes.append(f"{student}: no attempt was found. Is it unpacked, and readable?")
    print(f"Checked with {describe(toolchain)}.\n")
    print(table(rows), end="\n\n")
    for note in notes:
        say(note, "- ", "  ")


def _attempts_in(hand_in: Path, order: dict[str, Exercise]) -> dict[str, Path]:
    """For each exercise, the folder of its name that lies least deep."""
    found: dict[str, Path] = {}
    for depth in range(_DEEPEST):
        for path in sorted(hand_in.glob("*/" * depth + "*-*")):
            # A whole checkout has folders of these names in cases/, expected/ and build/ too.
            ours = {"cases", "expected", "build", "dist", ".lab"} & {
                *path.relative_to(hand_in).parts
            }
            if not ours and os.path.isdir(path) and (path.name in order or is_mystery(path)):
                found.setdefault(path.name, path)
    return found


def _judge(exercise: Exercise | None, attempt: Path, toolchain: Toolchain) -> tuple[str, Judgement]:
    """A mystery's label says how it was made, for the teacher to compare with what was set."""
    label = exercise.key if exercise else printable(attempt.name)
    try:
        if not exercise:
            exercise = MysteryExercise.of(mystery := Mystery.stored(attempt))
            label += f" (FAULTS={mystery.count} BUILD={mystery.build})"
        with locked(exercise.workshop):
            return label, exercise.check(attempt, toolchain, ignore)
    except NoGpu:
        raise
    except (LabError, OSError) as error:
        return label, Judgement("", f"It could not be checked: {error}")
