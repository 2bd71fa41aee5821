"""Builds attempts and known fixes in build/check/NN-name/, and has the judge decide on them."""

import os
import pickle
import shutil
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from labkit.cases.build import (
    Build,
    TracedCommand,
    Watcher,
    clear_copy,
    copy_sources,
    ignore,
    make_case,
)
from labkit.cases.expectation import expectation_here
from labkit.cases.verdict import run_program
from labkit.environment import capture, switched_on
from labkit.exercises.dry_run import DryRun, dry_run
from labkit.exercises.judge import Judge, Judgement, KnownFix
from labkit.exercises.observation import observe
from labkit.exercises.task import read_task
from labkit.failures import LabError, Mismatch, Unavailable
from labkit.folders import BUILD, ROOT, write_atomically
from labkit.toolchain import tools
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.needs import lacking, require
from labkit.toolchain.toolkit import digest
from linklab.catalogue import Case

_NO_LTO_LIBRARY = "elfLink linker library load error"


def workshop_folder(case: Case) -> Path:
    return BUILD / "check" / case.directory.name


class Workshop:
    def __init__(self, case: Case, toolchain: Toolchain) -> None:
        """Raises Unavailable if the exercise cannot be done with these tools."""
        self.case, self.toolchain = case, toolchain
        self.expected = expectation_here(case, toolchain)
        if self.expected.step == "none":
            raise Unavailable(f"there is nothing to mend with these tools. {self.expected.note}")
        if switched_on("REQUIRE_GPU"):
            require("gpu", toolchain)
        self.task = read_task(case)
        self.folder = workshop_folder(case)

    def check(self, attempt: Path, watch: Watcher) -> Judgement:
        """Builds a copy, so the attempt itself is only read."""
        if not (attempt / "Makefile").is_file():
            reset = f"`make reset-{self.case.number}` gives a fresh copy"
            raise LabError(f"{attempt.name} has no Makefile; {reset}")
        # Every build starts from sources alone, so no stale product can sway a verdict.
        folder = self.folder / "attempt"
        clear_copy(folder)
        copy_sources(attempt, folder)
        build = self._build(folder, watch)
        build.save()
        known_fixes = partial(self._known_fixes, watch)
        return self.judge(build, known_fixes, watch, partial(self._undebugged, attempt, watch))

    def judge(
        self,
        build: Build,
        known_fixes: Callable[[], Iterable[KnownFix]],
        watch: Watcher,
        undebugged: Callable[[], DryRun] = DryRun,
    ) -> Judgement:
        toolchain = self.toolchain
        archs = toolchain.arch, toolchain.other_arch
        judge = Judge(
            self.case.cause, self.expected, self.task, toolchain.gpu, archs, known_fixes, undebugged
        )
        if not build.succeeded:
            if _NO_LTO_LIBRARY in build.output and (reason := lacking("lto", toolchain)):
                return Judgement("unverified", f"It cannot be built here: {reason}.")
            from labkit.cases.diagnosing import diagnose_build  # A hint need not load it.

            lacking("cuobjdump", toolchain)  # Asking hands it to the diagnoser, if it is to be had.
            findings = diagnose_build(build, toolchain)
            return judge.failure(build.steps[-1].output, findings, "It does not build.")
        if not (build.products / "app").is_file():
            return Judgement("started", "The Makefile must build a program called app.")
        watch(TracedCommand("./app", ""))
        try:
            run = run_program(build.products / "app")
        except Mismatch as error:
            return Judgement("started", f"It builds, but {error}.")
        watch(TracedCommand("", run.output))
        return judge.decide(observe(self.case, build, run, toolchain, self.task))

    def build_fix(self, name: str) -> Build:
        """The lesson's fix or, given its name, one of the task's other fixes."""
        folder = self.folder / "fix"
        shutil.rmtree(folder, ignore_errors=True)
        copy_sources(self.case.directory / "fixed", folder)
        script = self.task.other_fixes.get(name)
        if script and (edit := capture(["sh", "-ec", script], cwd=folder)).returncode:
            raise LabError(f"the other fix {name} does not apply: {edit.stdout.strip()}")
        return self._build(folder)

    def known_fix(self, build: Build) -> KnownFix:
        if not build.succeeded:
            raise LabError(f"a known fix does not build here; try `make case-{self.case.number}`")
        return KnownFix(tuple(build.steps), self._dry_run(build))

    def _dry_run(self, build: Build) -> DryRun:
        cuobjdump = str(tools.cuobjdump_at_hand(self.toolchain.toolkit) or "")
        return dry_run(build.products / "app", self.toolchain, cuobjdump)

    def _undebugged(self, attempt: Path, watch: Watcher) -> DryRun:
        watch(TracedCommand("# building it without -G and its kernels' printing, to compare", ""))
        folder = self.folder / "plain"
        shutil.rmtree(folder, ignore_errors=True)
        copy_sources(attempt, folder)
        build = self._build(folder, ignore, "plain.mk")
        return self._dry_run(build) if build.succeeded else DryRun()

    def _known_fixes(self, watch: Watcher) -> Iterator[KnownFix]:
        """Each is built once, and remembered until something that it came from changes."""
        folders = [self.case.directory, ROOT / "include", ROOT / "mk", Path(__file__).parent]
        files = [ROOT / "common.mk", *(path for top in folders for path in top.rglob("*"))]
        times = [
            (path, path.stat().st_mtime_ns)
            for path in sorted(files)
            if path.is_file() and path.suffix != ".pyc"
        ]
        for name in ["", *self.task.other_fixes]:
            key = digest(name, self.task, self.toolchain, os.environ.get("CUOBJDUMP"), times)
            record = self.folder / f"fix-{key}.pickle"
            if record.exists():
                yield pickle.loads(record.read_bytes())
                continue
            which = "another right fix" if name else "the lesson's fix"
            watch(TracedCommand(f"# building {which} to compare with, this once", ""))
            fix = self.known_fix(self.build_fix(name))
            if not fix.dry_run.obstacle:
                write_atomically(record, pickle.dumps(fix))
            yield fix

    def _build(self, folder: Path, watch: Watcher = ignore, *more: str) -> Build:
        files = [os.path.relpath(ROOT / "mk" / name, folder) for name in ("reusing.mk", *more)]
        options = [f"--file={file}" for file in files]
        return make_case(folder, self.toolchain, self.expected.edit, *options, watch=watch)
