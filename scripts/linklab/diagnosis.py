"""The diagnoser's interface for other Python code. Nothing here runs a build's own tools."""

import io
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from linklab.binaries.build_files import BuildFiles
from linklab.engine import judge, registry
from linklab.engine.evidence import Evidence
from linklab.engine.unexplained import unexplained
from linklab.errors import InputError
from linklab.findings import Finding
from linklab.fixes.advice import Patch, advise, anchored
from linklab.fixes.trial import Cure, Placing
from linklab.model.binary import Binary
from linklab.model.log import Log
from linklab.observe.logs import source
from linklab.observe.logs.parse import read_log
from linklab.observe.project import Project, discover
from linklab.output import graph

OVERFLOWED = "repeats some kinds of message so often that only the first were read"


@dataclass(frozen=True)
class Diagnosis:
    """Findings, best first, and the scene that they came from."""

    findings: list[Finding]
    scene: Evidence
    project: Project
    unexplained: list[str] = field(default_factory=list)
    """The error lines of the log that no finding accounts for."""
    patch: Patch = Patch()
    ignored: list[str] = field(default_factory=list)
    """The causes that were found, and left out on request."""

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
    ignore: Collection[str] = (),
) -> Diagnosis:
    """Diagnose a log. With `search`, look in `directory` even if the log names nothing there.

    A fix's paths start at `here`.
    """
    excerpt = source.excerpt(stream, name, registry.topics())
    if not re.search(r"[^\s\ufeff]", excerpt.text):
        raise InputError(f"{name} is empty")
    log = read_log(excerpt.text, registry.topics())
    project = discover(directory, log)
    scene = evidence(log, directory, project, search=search)
    if excerpt.overflowed:
        scene.files.reader.complain(f"{name} {OVERFLOWED}")
    if not (log.messages or log.errors or log.commands or project.record.commands and log.folders):
        scene.files.reader.complain(f"{name} has no command or message that linklab knows")
    return conclude(judge.diagnose(scene), scene, project, here, ignore)


def inspect(
    paths: Sequence[Path], gpu: str = "", here: Path = Path(), ignore: Collection[str] = ()
) -> Diagnosis:
    """Inspect files and build folders, and with `gpu` check that they can run on it."""
    project = discover(Path(), Log(), paths)
    scene = evidence(Log(), Path(), project, paths, gpu=gpu)
    return conclude(judge.inspect(scene), scene, project, here, ignore)


def diagnose_text(log: str, directory: Path) -> list[Finding]:
    """Return the findings for a log whose relative paths start at `directory`."""
    stream = io.BytesIO(log.encode(errors="ignore"))
    if not log.strip():
        return []
    return diagnose(stream, "the log", directory, search=True, here=directory).findings


def link_graph(paths: Sequence[Path], log: str = "", directory: Path = Path(".")) -> str:
    """Draw the links among the files as Mermaid. A log adds the links that failed."""
    read = read_log(log, registry.topics())
    scene = evidence(read, directory, discover(directory, read, paths), paths)
    findings = judge.diagnose(scene) if scene.log.messages else []
    return graph.draw(scene, findings or judge.inspect(scene))


def evidence(
    log: Log,
    directory: Path,
    project: Project,
    given: Sequence[Path] = (),
    search: bool = False,
    gpu: str = "",
) -> Evidence:
    """What the rules get to see of a build."""
    files = BuildFiles(project.informed(log), directory, given, project.record, search=search)
    return Evidence(files, gpu, project.system)


def conclude(
    found: list[Finding],
    scene: Evidence,
    project: Project,
    here: Path,
    ignore: Collection[str],
    try_out: Callable[[list[Finding]], Cure] | None = None,
) -> Diagnosis:
    """Give the findings their fixes. Only a fix that was tried out becomes a patch."""
    findings = [anchored(finding, project) for finding in found if finding.cause not in ignore]
    cure = try_out(findings) if try_out else Cure([Placing() for _ in findings])
    advised, patch = advise(findings, registry.causes(), project, here, cure, scene.log)
    ignored = [finding.cause for finding in found if finding.cause in ignore]
    return Diagnosis(advised, scene, project, unexplained(scene.log, found), patch, ignored)
