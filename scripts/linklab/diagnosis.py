"""The diagnoser's interface for other Python code."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from linklab.binaries import find
from linklab.binaries.build_files import BuildFiles
from linklab.engine import judge, registry
from linklab.engine.evidence import Evidence
from linklab.engine.unexplained import unexplained
from linklab.errors import InputError
from linklab.findings import Finding
from linklab.fixes import fresh
from linklab.fixes.fix_advice import Patch, advise
from linklab.fixes.project import Project, discover, folders_named_by
from linklab.model.binary import Binary
from linklab.model.log import Log
from linklab.observe.logs import source
from linklab.observe.logs.parse import read_log
from linklab.output import graph


@dataclass(frozen=True)
class Diagnosis:
    """Findings, best first, and the scene that they came from."""

    findings: list[Finding]
    scene: Evidence
    unexplained: list[str] = field(default_factory=list)
    """The error lines of the log that no finding accounts for."""
    patch: Patch = Patch()
    folder: Path = Path()
    """The build's folder."""

    @property
    def incomplete(self) -> bool:
        """Whether something could not be read, so that finding nothing proves nothing."""
        return bool(self.problems)

    @property
    def problems(self) -> list[str]:
        """A line for each input that could not be read."""
        return self.scene.files.reader.problems

    @property
    def units(self) -> list[Binary]:
        """The files that were given or named."""
        return self.scene.files.named.units


def diagnose(
    stream: io.BufferedIOBase,
    name: str,
    directory: Path,
    search: bool,
    here: Path = Path(),
) -> Diagnosis:
    """Diagnose a log. With `search`, look in `directory` even if the log names nothing there.

    A fix's paths start at `here`.
    """
    excerpt = source.excerpt(stream, name, registry.topics())
    if not re.search(r"[^\s\ufeff]", excerpt.text):
        raise InputError(f"{name} is empty")
    log = read_log(excerpt.text, registry.topics())
    project = discover(directory, log)
    scene = _evidence(log, directory, project, search=search)
    if excerpt.overflowed:
        scene.files.reader.complain(
            f"{name} repeats some kinds of message so often that only the first were read"
        )
    return _conclude(judge.diagnose(scene), scene, project, here)


def diagnose_run(
    output: str,
    directory: Path | None,
    command: Sequence[str],
    start: float,
    status: int,
) -> Diagnosis | None:
    """Diagnose a build that has just run. It is None if that succeeded and made nothing to judge.

    After a success, the files that were written since `start` are searched for silent faults.
    """
    folder = directory or Path()
    log = read_log(output, registry.topics())
    roots = [folder, *map(Path, folders_named_by(command))]
    built = [] if status else find.binaries(fresh.written_since(roots, start))
    if not (status or built or log.messages):
        return None
    project = discover(folder, log, command=command)
    built = fresh.with_inputs(built, project.flow, start) if built else []
    scene = _evidence(log, folder, project, built, search=bool(directory))
    result = _conclude(judge.diagnose(scene), scene, project, Path())
    # A build may print an error and go on, as for a check that is allowed to fail.
    return result if status else replace(result, unexplained=[])


def inspect(paths: Sequence[Path], gpu: str = "", here: Path = Path()) -> Diagnosis:
    """Inspect files and build folders, and with `gpu` check that they can run on it."""
    project = discover(Path(), Log(), paths)
    scene = _evidence(Log(), Path(), project, paths, gpu=gpu)
    return _conclude(judge.inspect(scene), scene, project, here)


def diagnose_text(log: str, directory: Path) -> list[Finding]:
    """Return the findings for a log whose relative paths start at `directory`."""
    stream = io.BytesIO(log.encode(errors="ignore"))
    if not log.strip():
        return []
    return diagnose(stream, "the log", directory, search=True, here=directory).findings


def link_graph(paths: Sequence[Path], log: str = "", directory: Path = Path(".")) -> str:
    """Draw the links among the files as Mermaid. A log adds the links that failed."""
    read = read_log(log, registry.topics())
    scene = _evidence(read, directory, discover(directory, read, paths), paths)
    findings = judge.diagnose(scene) if scene.log.messages else []
    return graph.draw(scene, findings or judge.inspect(scene))


def _evidence(
    log: Log,
    directory: Path,
    project: Project,
    given: Sequence[Path] = (),
    search: bool = False,
    gpu: str = "",
) -> Evidence:
    files = BuildFiles(log, directory, given, project.record, search=search)
    return Evidence(files, gpu, project.system)


def _conclude(findings: list[Finding], scene: Evidence, project: Project, here: Path) -> Diagnosis:
    advised, patch = advise(findings, registry.causes(), project, here)
    return Diagnosis(advised, scene, unexplained(scene.log, findings), patch, project.folder)
