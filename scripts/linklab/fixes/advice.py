"""Gives each finding its fix: the words, the lines to edit, the patch and the commands."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from linklab.findings import Finding, Place
from linklab.fixes import source_edits
from linklab.fixes.draft import Draft, Span, Unplaceable
from linklab.fixes.phrases import BY_SYSTEM
from linklab.fixes.phrasing import Phrasing
from linklab.fixes.removal import is_removable
from linklab.fixes.trial import Cure, Placing, matters
from linklab.model import actions as do
from linklab.model.cause import Cause
from linklab.model.command import Command
from linklab.model.log import BuildSystem, Log
from linklab.observe.flow import real, real_path
from linklab.observe.project import Project

_SOURCE_LINE = re.compile(r"([^:(]+)[:(](\d{1,7})[):\d]*: error")
_MOST_QUOTED = 5
_MESON_TARGET = r"(?:executable|library|module)\(\s*'(?:lib)?"


@dataclass(frozen=True)
class Patch:
    """The edits for all findings together, for `patch -p1` in `folder`.

    That is the current folder unless a file lies outside it, as patch refuses `..` in a name.
    """

    text: str = ""
    folder: str = "."
    doubt: str = ""
    """Why there is none, though an edit was tried."""

    @property
    def command(self) -> str:
        return "patch -p1" if self.folder == "." else f"patch -p1 -d {shlex.quote(self.folder)}"


def anchored(finding: Finding, project: Project) -> Finding:
    """A file that an action spells as the log does gets its whole path, if the build makes it."""

    def whole(name: str) -> str:
        folders = (project.folder, *project.record.build_folders) if name else ()
        paths = (real(os.path.join(folder, name)) for folder in folders)
        return next((str(path) for path in paths if path in project.flow.makers), name)

    def of(action: do.FixAction) -> do.FixAction:
        if isinstance(action, do.DropInput | do.MoveInput):
            action = replace(action, input=whole(action.input))
        if isinstance(action, do.MoveInput):
            action = replace(action, after=whole(action.after))
        return replace(action, step=replace(action.step, output=whole(action.step.output)))

    return replace(finding, actions=tuple(map(of, finding.actions)))


def advise(
    findings: Sequence[Finding],
    causes: Mapping[str, Cause],
    project: Project,
    here: Path,
    cure: Cure,
    log: Log,
) -> tuple[list[Finding], Patch]:
    """Each finding's patch applies after those of the findings before it."""
    words = Phrasing(project, real_path(here))
    advised: list[Finding] = []
    draft = Draft()
    for finding, placing in zip(findings, cure.placings, strict=True):
        if cure.is_proved and placing.draft:
            finding = replace(finding, actions=(*finding.actions, *placing.later))
            advised.append(_as_edits(finding, placing.draft, draft, words))
            draft, last = placing.draft, len(advised) - 1
        else:
            advised.append(_in_words(finding, causes[finding.cause], placing, words, log))
    if cure.is_proved:
        if sum(map(matters, findings)) == 1 and findings[last].explains:
            # The real tools gave its messages, and no longer do once its fix alone is made.
            advised[last] = replace(advised[last], confidence="certain", check="")
        commands = (*advised[last].commands, *_removal(cure.stale, words))
        advised[last] = replace(advised[last], commands=commands)
    return advised, replace(_patch(draft, Draft(), words), doubt=cure.doubt)


def _patch(draft: Draft, since: Draft, words: Phrasing) -> Patch:
    folder = Path(os.path.commonpath([words.here, *draft.edited]))
    if folder != words.here:
        folder = Path(os.path.commonpath([file.parent for file in draft.edited]))
    return Patch(draft.patch(folder, since), words.name(folder))


def _removal(files: Sequence[Path], words: Phrasing) -> tuple[str, ...]:
    return (" ".join(["rm -f", *map(words.argument, files)]),) if files else ()


def _as_edits(finding: Finding, draft: Draft, since: Draft, words: Phrasing) -> Finding:
    earlier = list(since.changes())
    changes = [change for change in draft.changes() if change not in earlier]
    sentences = words.sentences(finding.actions, edited=True)
    patch = _patch(draft, since, words)
    commands = []
    if patch.text and patch.folder != ".":
        commands.append(f"{patch.command} <<'END OF PATCH'\n{patch.text}END OF PATCH")
    return replace(
        finding,
        fix="\n".join([*([finding.fix] if finding.fix else sentences), *words.edits(changes)]),
        where=tuple(Place(words.name(change.file), change.line) for change in changes),
        patch=patch.text if patch.folder == "." else "",
        commands=tuple(commands),
    )


def _in_words(
    finding: Finding, cause: Cause, placing: Placing, words: Phrasing, log: Log
) -> Finding:
    """Exact advice wins over a stock sentence, unless that is in the build system's own terms."""
    project, actions = words.project, finding.actions
    stock = cause.fix_for(project.system)
    steps = _steps(finding, project)
    if target := next((c.origin.target for c in steps if c.origin), project.failed_target):
        stock = stock.replace("<target>", target)
    lines = [finding.fix] if finding.fix else []
    if not actions or (stock != cause.fix and project.system not in BY_SYSTEM):
        lines = lines or [stock]
    else:
        lines += words.sentences(actions, spelling=placing.spelling)
    for name in words.foreign_files(actions) if project.environment else ():
        lines.append(f"this build does not make {name}, so that is for whoever supplies it")
    if target and not actions and matters(finding) and project.record.commands:
        lines.append(f"the target is {target}")
    draft = Draft()
    quoted = list(_named_by_compiler(finding, log, project, draft)) if not actions else []
    spans = quoted or placing.places or _places(finding, steps, project, draft)
    where = dict.fromkeys(Place(words.name(span.file), draft.line_of(span)) for span in spans)
    # make notices no changed flag, so what the step made has to go.
    made = filter(None, (project.told.output_of(action.step) for action in actions))
    stale = list(filter(os.path.isfile, project.told.downstream(made)))
    is_due = project.runs and matters(finding) and is_removable(stale, project.told)
    return replace(
        finding,
        fix="\n".join([*lines, *words.side_effects(actions)]),
        where=finding.where or tuple(where),
        commands=finding.commands or _removal(stale if is_due else [], words),
    )


def _steps(finding: Finding, project: Project) -> list[Command]:
    """The commands that a finding is about: its actions', or else the one that failed."""
    flow = project.flow
    outputs = [flow.output_of(action.step) for action in finding.actions]
    if not any(outputs):
        named = [real(clue.path) for clue in finding.clues if clue.path]
        outputs = [*project.failed[:1]] if finding.explains and project.failed else [*named]
    return [flow.makers[each] for each in dict.fromkeys(outputs) if each and each in flow.makers]


def _named_by_compiler(
    finding: Finding, log: Log, project: Project, draft: Draft
) -> Iterator[Span]:
    """The source lines that a finding's own messages point at."""
    folders = [project.folder, *project.record.build_folders]
    for error in log.errors:
        is_own = error.message in finding.explains[:_MOST_QUOTED]
        if is_own and (found := _SOURCE_LINE.match(error.text)):
            files = filter(draft.text, (real_path(folder / found[1]) for folder in folders))
            yield from (draft.line(file, int(found[2])) for file in islice(files, 1))


def _places(
    finding: Finding, steps: Sequence[Command], project: Project, draft: Draft
) -> Iterator[Span]:
    """Where the steps are written down, as far as that is known without asking a tool."""
    edits = [action for action in finding.actions if isinstance(action, do.SourceEdit)]
    for action in edits:
        with suppress(Unplaceable):
            yield source_edits.locate(draft, project.flow, action).start
    for origin in (command.origin for command in steps if not edits):
        if origin and origin.file and draft.text(origin.file):
            yield draft.line(origin.file, origin.line)
        elif origin and project.system is BuildSystem.MESON and project.source:
            file = project.source / "meson.build"
            pattern = _MESON_TARGET + re.escape(origin.target.partition(".")[0].removeprefix("lib"))
            yield from draft.matches(pattern, Span(file, 0, len(draft.text(file))))[:1]
