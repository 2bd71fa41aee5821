"""What the course's commands need of an exercise, and how a case supplies it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from labkit.cases.build import Watcher, copy_variant, variant_files
from labkit.exercises.hints import exercise_text, show_hints
from labkit.exercises.judge import Judgement
from labkit.exercises.workshop import Workshop, workshop_folder
from labkit.toolchain.choice import Toolchain
from linklab.catalogue import Case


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
        return r"(?i)\b(error|fatal) *:|undefined|multiple definition|WRONG"


@dataclass(frozen=True)
class CaseExercise(Exercise):
    case: Case

    @staticmethod
    def of(case: Case) -> "CaseExercise":
        return CaseExercise(str(case.number), case.directory.name, workshop_folder(case), case)

    def task(self) -> list[str]:
        return [exercise_text(self.case, "Task")]

    def fill(self, folder: Path, home: Path) -> None:
        copy_variant(variant_files(self.case, "broken"), folder, home)

    def check(self, attempt: Path, toolchain: Toolchain, watch: Watcher) -> Judgement:
        return Workshop(self.case, toolchain).check(attempt, watch)

    def show_hints(self, count: int, attempt: Path) -> None:
        show_hints(self.case, count, attempt)

    def lessons(self) -> list[Path]:
        return [self.case.directory / "README.md"]

    def symptom(self, toolchain: Toolchain) -> str:
        return next(iter(Workshop(self.case, toolchain).expected.messages), "")
