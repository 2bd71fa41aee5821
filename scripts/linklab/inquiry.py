"""Diagnoses a build that `run` has just watched, and so may ask that build's own tools."""

import os
import tempfile
from collections.abc import Collection, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from linklab.binaries import find
from linklab.diagnosis import OVERFLOWED, Diagnosis, conclude, evidence
from linklab.engine import judge, registry
from linklab.engine.evidence import Evidence
from linklab.errors import InputError
from linklab.findings import Finding
from linklab.fixes.trial import Cure, Placing, Trial, matters
from linklab.model.log import BuildSystem, Log
from linklab.observe import fresh
from linklab.observe.flow import real, real_path
from linklab.observe.logs.parse import read_log
from linklab.observe.logs.source import Excerpt
from linklab.observe.make import MakeRun
from linklab.observe.project import Project, as_make_tells, discover, folders_named_by
from linklab.observe.scratch import Scratch


@dataclass
class Inquiry:
    """One finished build, and what the user asks about it."""

    command: Sequence[str]
    started: float
    status: int
    makes: Sequence[MakeRun]
    directory: Path | None
    ignore: Collection[str]
    seconds: float
    """How long the questions and the trial of a fix may take."""
    judges_all: bool = False
    """After a success, judge all that the build makes, and not only what it has just made."""
    _scratch: Scratch | None = None
    _cleanup: ExitStack = field(default_factory=ExitStack)

    def diagnose(self, output: Excerpt) -> Diagnosis | None:
        """None if the build succeeded and made nothing to judge."""
        log, folder = read_log(output.text, registry.topics()), self.directory or Path()
        roots = [
            folder,
            *map(Path, folders_named_by(self.command)),
            *(m.folder for m in self.makes),
        ]
        written = fresh.Written() if self.status else fresh.written_since(roots, self.started)
        built = find.binaries(written.fresh)
        is_due = self.status or self.judges_all or log.messages or not written.is_whole
        if not (is_due or built or log.commands):
            return None
        problems = [f"the build's output {OVERFLOWED}"] if output.overflowed else []
        try:
            project = discover(folder, log, command=self.command)
        except InputError as error:
            project = replace(discover(folder, log), environment=os.environ)
            problems.append(str(error))
        if self.makes and built and not (is_due or problems):
            # Asking make takes a copy of the project, which a healthy build need not wait for.
            scene = self._scene(log, project, [*built, *find.binaries(written.objects)])
            if not judge.diagnose(scene) and not scene.files.reader.problems:
                return Diagnosis([], scene, project)
        with self._cleanup:
            try:
                project = self._asking_make(project)
            except (InputError, OSError) as error:
                problems.append(f"make could not be asked for its commands: {error}")
            if not written.is_whole and not project.record.commands:
                problems.append("there are too many folders here to search; name one with -C")
            scene = self._scene(log, project, built)
            if not (self.status or scene.files.given or log.messages or problems):
                return None
            for problem in problems:
                scene.files.reader.complain(problem)
            try_out = partial(self._try_out, project)
            result = conclude(judge.diagnose(scene), scene, project, Path(), self.ignore, try_out)
        # A build may print an error and go on, as for a check that is allowed to fail.
        return result if self.status else replace(result, unexplained=[])

    def _scene(self, log: Log, project: Project, built: list[Path]) -> Evidence:
        """Judge what is new after a success, or all after a failed test, and what went into it."""
        flow, files = project.flow, [real(str(path)) for path in built]
        if not self.status or not (log.messages or project.failed):
            since = 0 if self.judges_all or self.status else self.started
            files += [output for output in flow.makers if fresh.is_newer(output, since)]
            files = _with_inputs(files, project)
        return evidence(log, self.directory or Path(), project, files, search=bool(self.directory))

    def _copy(self, roots: Iterable[Path]) -> Scratch:
        prefix = self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="linklab-"))
        return Scratch(real_path(prefix), roots, self.seconds)

    def _asking_make(self, project: Project) -> Project:
        """A Makefile that only starts CMake has no commands of its own to tell."""
        if not self.makes or (project.system is BuildSystem.CMAKE and project.failed_target):
            return project
        scratch = self._copy(run.folder for run in self.makes)
        told = as_make_tells(project, self.makes, scratch)
        if not told.record.commands:
            return project
        self._scratch = scratch
        return told

    def _try_out(self, project: Project, findings: list[Finding]) -> Cure:
        untried = Cure([Placing() for _ in findings])
        if not any(map(matters, findings)):
            return untried
        scratch = self._scratch
        if not scratch and project.system is BuildSystem.CMAKE and project.source:
            try:
                scratch = self._copy([project.source, project.folder])
            except (InputError, OSError) as error:
                return replace(untried, doubt=str(error))
        return Trial(project, scratch, self._judge_copy).cure(findings) if scratch else untried

    def _judge_copy(self, output: str, copy: Project, built: Sequence[Path]) -> list[Finding]:
        log = read_log(output, registry.topics())
        scene = evidence(log, copy.folder, copy, _with_inputs(built, copy))
        return [finding for finding in judge.diagnose(scene) if finding.cause not in self.ignore]


def _with_inputs(files: Sequence[Path], project: Project) -> list[Path]:
    """Add what went into some files, be it built or an archive that came with the project."""
    flow, root = project.flow, project.source or project.folder
    inputs = flow.upstream(files)
    links = [flow.makers[file] for file in inputs if file in flow.makers]
    for command, name in ((c, name) for c in links for name in c.inputs if name.startswith("-l")):
        inputs += map(real, command.paths_for(name, static=True))
    shipped = (f for f in inputs if f.suffix in (".o", ".a") and f.is_relative_to(root))
    found = [*files, *(file for file in inputs if file in flow.makers), *shipped]
    return list(filter(os.path.isfile, dict.fromkeys(found)))
