"""`make grade`: checks a folder of hand-ins into one table, and writes nothing into them."""

import os
import sys
from pathlib import Path

from labkit.exercises.judge import Judgement
from labkit.exercises.order import course_order
from labkit.exercises.workshop import Workshop, workshop_folder
from labkit.failures import LabError, NoGpu
from labkit.folders import locked
from labkit.markdown import table
from labkit.terminal import describe, say
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.config import current_toolchain
from linklab.catalogue import Case
from linklab.text import printable

_CELLS = {"solved": "solved", "started": "not solved", "unverified": "not verified"}
_NOT_CHECKED = "not checked"
_DEEPEST = 3


def grade_hand_ins(hand_ins: str) -> None:
    folder = Path(os.path.expanduser(hand_ins))
    if not folder.is_dir():
        raise LabError(f"HANDINS={folder} is not a folder")
    order = {case.directory.name: case for case in course_order()}
    entries = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    # A folder that holds attempts itself is one student's.
    students = [folder.absolute()] if any(path.name in order for path in entries) else entries
    found = {printable(path.name): _attempts_in(path, order) for path in students}
    columns = [case for case in order.values() if any(case in each for each in found.values())]
    if not columns:
        raise LabError(f"{folder} holds no attempt, such as NAME/work/{next(iter(order))}/")

    toolchain = current_toolchain()
    rows, notes = [["hand-in", *(str(case.number) for case in columns), "solved"]], []
    for name, attempts in found.items():
        print(f"Checking {name}", file=sys.stderr, flush=True)
        verdicts = {c: _judge(c, attempts[c], toolchain) for c in columns if c in attempts}
        cells = [
            _CELLS.get(verdicts[c].state, _NOT_CHECKED) if c in verdicts else "-" for c in columns
        ]
        rows.append([name.replace("|", r"\|"), *cells, str(cells.count("solved"))])
        notes += [
            f"{name}, exercise {case.number}: {printable(judgement.reason)}"
            for case, judgement in verdicts.items()
            if judgement.state != "solved"
        ]
        if not attempts:
            notes.append(f"{name}: no attempt was found. Is it unpacked, and readable?")
    print(f"Checked with {describe(toolchain)}.\n")
    print(table(rows), end="\n\n")
    for note in notes:
        say(note, "- ", "  ")


def _attempts_in(hand_in: Path, order: dict[str, Case]) -> dict[Case, Path]:
    """For each exercise, the folder of its name that lies least deep."""
    found: dict[Case, Path] = {}
    for depth in range(_DEEPEST):
        for path in sorted(hand_in.glob("*/" * depth + "[0-9]*-*")):
            # A whole checkout has folders of these names in cases/, expected/ and build/ too.
            ours = {"cases", "expected", "build", "dist", ".lab"} & {
                *path.relative_to(hand_in).parts
            }
            if path.name in order and not ours and os.path.isdir(path):
                found.setdefault(order[path.name], path)
    return found


def _judge(case: Case, attempt: Path, toolchain: Toolchain) -> Judgement:
    try:
        with locked(workshop_folder(case)):
            return Workshop(case, toolchain).check(attempt, lambda step: None)
    except NoGpu:
        raise
    except (LabError, OSError) as error:
        return Judgement("", f"It could not be checked: {error}")
