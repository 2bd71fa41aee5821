"""The exercises on the capstone: writing its build, and mysteries."""

import os
import re
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from labkit.capstone.faults import CAPSTONE, Fault, Files, read_files, write_files
from labkit.capstone.mystery import RECORD, Mystery
from labkit.cases.build import TracedCommand, Watcher
from labkit.exercises.exercise import Exercise
from labkit.exercises.judge import Judgement
from labkit.exercises.project_judge import PRODUCTS, WORKSHOP, ProjectJudge
from labkit.folders import write_atomically
from labkit.markdown import blocks, sections
from labkit.terminal import heading, say
from labkit.toolchain.choice import Toolchain

_LAYOUTS = ("program", "static", "shared")
_SYMPTOMS = {
    "load": "It builds, but it does not get as far as its first picture.",
    "launch": "It builds, but it fails on a GPU.",
    "picture": "It builds, but what it computes on a GPU is wrong.",
}


@dataclass(frozen=True)
class Stage(Exercise):
    number: int

    @staticmethod
    def of(number: int) -> "Stage":
        return Stage(f"build-{number}", f"build-{number}", WORKSHOP, number)

    def task(self) -> list[str]:
        return _paragraphs(self._section("Task"))

    def fill(self, folder: Path, home: Path) -> None:
        if (earlier := folder.with_name(f"build-{self.number - 1}")).is_dir():
            left_out = shutil.ignore_patterns(*PRODUCTS, ".*", "src", "app", "*.[oa]", "*.so")
            shutil.copytree(earlier, folder, ignore=left_out, ignore_dangling_symlinks=True)
        _write_project(read_files("src/*/*"), folder, home)

    def check(self, attempt: Path, toolchain: Toolchain, watch: Watcher) -> Judgement:
        for name, text in read_files("src/*/*").items():
            source = attempt / name
            words = source.read_text("utf-8-sig", "replace").split() if source.is_file() else []
            if words != text.split():
                return Judgement("started", f"The task asks that {name} stays as it is.")
        layout = _LAYOUTS[self.number - 1]
        return ProjectJudge(toolchain, layout, plugin=layout == "shared").check(attempt, watch)

    def show_hints(self, count: int, attempt: Path) -> None:
        _show_hints(self._section("Hints"), count)

    def lessons(self) -> list[Path]:
        return [CAPSTONE / "README.md"]

    def _section(self, name: str) -> str:
        return sections((CAPSTONE / "stages" / f"{self.key}.md").read_text("utf-8"))[name]


@dataclass(frozen=True)
class MysteryExercise(Exercise):
    mystery: Mystery

    @staticmethod
    def of(mystery: Mystery) -> "MysteryExercise":
        name = f"mystery-{mystery.seed}"
        return MysteryExercise(name, name, WORKSHOP, mystery)

    def task(self) -> list[str]:
        mystery, faults = self.mystery, list(self.mystery.slips())
        count = ("one fault", "two faults", "three faults")[len(faults) - 1]
        task = [
            f"This copy of the renderer has {count}. "
            f"{_SYMPTOMS.get(faults[0].stage, 'It does not build.')} Mend it, and keep its five "
            f"{mystery.layout} libraries, its plugin, its scene and all that it does."
        ]
        for record in blocks(faults[-1].section("Symptom"), "text") if faults[-1].needs_gpu else ():
            task += [
                "It takes a GPU to see one fault. This is a record of what such faults printed:"
            ]
            task += record.text.splitlines()
        return task

    def fill(self, folder: Path, home: Path) -> None:
        files = self.mystery.files(*self.mystery.slips().values())
        _write_project(files | {RECORD: self.mystery.record}, folder, home)

    def check(self, attempt: Path, toolchain: Toolchain, watch: Watcher) -> Judgement:
        def log(step: TracedCommand) -> None:
            output.append(step.output)
            watch(step)

        output: list[str] = []
        before = self._fault_at_hand(attempt)
        judge = ProjectJudge(toolchain, self.mystery.layout, plugin=True, mystery=self.mystery)
        judgement = judge.check(attempt, log)
        write_atomically(self.last_check(attempt), "".join(output))
        moved_on = self._fault_at_hand(attempt) not in (before, None)
        return replace(judgement, moved_on=moved_on, progress=moved_on)

    def show_hints(self, count: int, attempt: Path) -> None:
        if fault := self._fault_at_hand(attempt):
            _show_hints(fault.section("Hints"), count)
        else:
            say("The last check showed none of the errors that this mystery was made with.")
            say(f"If a change of yours is at fault, `make reset-{self.key}` gives a fresh copy.")

    def lessons(self) -> list[Path]:
        faults = self.mystery.slips()
        return [page for f in faults for page in (f.page, f.case.directory / "README.md")]

    def _fault_at_hand(self, attempt: Path) -> Fault | None:
        """The one that the last check showed, or else the one that it needed a GPU to show."""
        faults = list(self.mystery.slips())
        if not self.last_check(attempt).exists():
            return faults[0]
        output = self.last_check(attempt).read_text(encoding="utf-8")
        hidden = faults[-1] if faults[-1].needs_gpu and "no GPU: " in output else None
        return next((fault for fault in faults if re.search(fault.symptom, output)), hidden)


def _write_project(files: Files, folder: Path, home: Path) -> None:
    makefile = (
        "# This adds `make check`, `hint`, `reset` and `watch`. It is no part of the build.\n"
        f"-include {os.path.relpath(home, folder)}/mk/project.mk\n"
        "$(if $(for_the_course),,$(eval -include Makefile))\n"
    )
    write_files(files | {"GNUmakefile": makefile}, folder)


def _paragraphs(markdown: str) -> list[str]:
    return [" ".join(text.split()) for text in markdown.strip().split("\n\n")]


def _show_hints(markdown: str, count: int) -> None:
    for number, hint in enumerate(_paragraphs(markdown)[:count], 1):
        heading(f"Hint {number} of 3")
        say(hint, "  ")
