"""What the course's commands need of an exercise, and how a case supplies it."""

import json
import os
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from labkit.cases.build import Watcher, copy_variant, variant_files
from labkit.cases.expectation import read_expectation
from labkit.exercises.hints import exercise_text, show_hints
from labkit.exercises.judge import ERROR_LINE, Judgement
from labkit.exercises.workshop import Workshop, workshop_folder
from labkit.folders import write_atomically
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.config import current_toolchain
from labkit.toolchain.needs import NEVER_FETCHED, lacking
from labkit.toolchain.toolkit import digest
from linklab.catalogue import Case

_IN_EVERY_TASK = (
    "The program must still do all that it does now: keep its launches, the data that it sends to "
    "the GPU, and its check of the result."
)
# Make runs this rule only if the Makefile includes that path, and nothing is there.
_GUARD = """\
# This only catches a Makefile that was copied whole from cases/. Edit the Makefile, not this.
include Makefile
ifeq ($(wildcard ../../../common.mk),)
../../../common.mk: ; $(error this Makefile is from cases/; change its first line to `{}`)
endif
"""


@dataclass(frozen=True)
class Exercise(ABC):
    key: str
    """The N of `make check-N`."""
    folder_name: str
    workshop: Path
    """Where it is built. Whoever builds there, or changes the attempt, holds its lock."""

    @abstractmethod
    def task(self) -> list[str]: ...

    @abstractmethod
    def fill(self, folder: Path, home: Path) -> None:
        """Writes a new attempt, whose makefile finds the checkout at `home`."""

    @abstractmethod
    def check(self, attempt: Path, toolchain: Toolchain, watch: Watcher) -> Judgement: ...

    @abstractmethod
    def show_hints(self, count: int, attempt: Path) -> None: ...

    @abstractmethod
    def lessons(self) -> list[Path]: ...

    def symptom(self, toolchain: Toolchain) -> str:
        """A pattern for the line of a build's output that should be marked."""
        return ERROR_LINE

    def out_of_reach(self) -> str:
        """Why these tools cannot do it, if that is known without fetching more of them."""
        return ""

    def last_check(self, attempt: Path) -> Path:
        """Where the hints find what it showed. A reset makes a new folder, which has had none."""
        return self.workshop / f"{digest(attempt, attempt.stat().st_ino)}.last"


@dataclass(frozen=True)
class CaseExercise(Exercise):
    case: Case

    @staticmethod
    def of(case: Case) -> "CaseExercise":
        return CaseExercise(str(case.number), case.directory.name, workshop_folder(case), case)

    def task(self) -> list[str]:
        return [exercise_text(self.case, "Task"), _IN_EVERY_TASK]

    def fill(self, folder: Path, home: Path) -> None:
        copy_variant(variant_files(self.case, "broken"), folder, home)
        line = f"include {os.path.relpath(home, folder)}/common.mk"
        (folder / "GNUmakefile").write_text(_GUARD.format(line), encoding="utf-8")

    def check(self, attempt: Path, toolchain: Toolchain, watch: Watcher) -> Judgement:
        before = self._other_fault(attempt)
        judgement = Workshop(self.case, toolchain).check(attempt, watch)
        write_atomically(self.last_check(attempt), json.dumps(asdict(judgement)))
        moved_on = judgement.state != "solved" and self._other_fault(attempt) != before
        return replace(judgement, moved_on=moved_on)

    def show_hints(self, count: int, attempt: Path) -> None:
        show_hints(self.case, count, attempt, self._other_fault(attempt))

    def lessons(self) -> list[Path]:
        return [self.case.directory / "README.md"]

    def symptom(self, toolchain: Toolchain) -> str:
        return next(iter(Workshop(self.case, toolchain).expected.messages), "")

    def out_of_reach(self) -> str:
        needs = (need for need in read_expectation(self.case).needs if need in NEVER_FETCHED)
        return next(filter(None, (lacking(need, current_toolchain()) for need in needs)), "")

    def _other_fault(self, attempt: Path) -> Judgement | None:
        """The last verdict, if it was about something that the exercise did not begin with."""
        record = self.last_check(attempt)
        last = Judgement(**json.loads(record.read_bytes())) if record.exists() else None
        return last if last and last.state != "solved" and not last.as_given else None
