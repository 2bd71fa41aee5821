"""Finds the students in a folder of hand-ins, and each one's attempts."""

import os
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from labkit.exercises.order import is_mystery
from labkit.failures import LabError

_DEEPEST = 3
# A whole checkout has folders named like attempts in these, and so has a zip file from a Mac.
_NOT_WORK = {"cases", "expected", "build", "dist", "__MACOSX"}


@dataclass(frozen=True)
class HandIn:
    folder: Path
    attempts: dict[str, list[Path]]
    """The copies of each attempt, by the name of its folder. The one to grade comes first."""


def find_hand_ins(folder: Path, names: Collection[str]) -> tuple[list[HandIn], list[str]]:
    """Also returns remarks on the folder. `names` are those of the course's attempts."""
    if not folder.is_dir():
        raise LabError(f"HANDINS={folder} is not a folder")
    entries = [_read(path, names) for path in sorted(folder.glob("[!.]*"))]
    loose = [each for each in entries if not each.attempts and _is_attempt(each.folder, names)]
    if any(each.attempts for each in entries):
        strays = [f"{each.folder.name} is in no student's folder" for each in loose]
        students = [each for each in entries if each not in loose]
        return students, [f"The attempt {stray}, so it was not graded." for stray in strays]
    if not loose:
        raise LabError(f"{folder} holds no attempt, such as NAME/work/{next(iter(names))}/")
    alone = "The folder holds attempts, and no folder in it does, so it was graded as one hand-in."
    return [_read(Path(os.path.abspath(folder)), names)], [alone]


def _read(folder: Path, names: Collection[str]) -> HandIn:
    """A copy in work/ is preferred, and then the one that lies least deep."""
    paths = [path for depth in range(_DEEPEST) for path in folder.glob("[!.]*/" * depth + "*-*")]
    attempts: dict[str, list[Path]] = {}
    for path in sorted(paths, key=lambda path: (path.parent.name != "work", len(path.parts), path)):
        if _NOT_WORK.isdisjoint(path.relative_to(folder).parts) and _is_attempt(path, names):
            attempts.setdefault(unicodedata.normalize("NFC", path.name), []).append(path)
    return HandIn(folder, attempts)


def _is_attempt(path: Path, names: Collection[str]) -> bool:
    return os.path.isdir(path) and (path.name in names or is_mystery(path))
