"""Gives each finding its fix: the words, the lines to edit, the patch and the commands."""

import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from linklab.findings import Finding, Place
from linklab.fixes.draft import Draft, resolved
from linklab.fixes.fix_plan import (
    FixPlan,
    corrected_commands,
    make_plan,
    places,
)
from linklab.fixes.flow import Unplaceable, real
from linklab.fixes.phrasing import Phrasing
from linklab.fixes.project import Project
from linklab.model import actions as do
from linklab.model.cause import Cause
from linklab.model.command import Action, Command
from linklab.model.log import BuildSystem

_MOST_PATCHED = 12


@dataclass(frozen=True)
class Patch:
    """The edits for all findings together, for `patch -p1` in `folder`.

    That is the current folder unless a file lies outside it, as patch refuses `..` in a name.
    """

    text: str = ""
    folder: str = "."

    @property
    def command(self) -> str:
        return "patch -p1" + f" -d {shlex.quote(self.folder)}" * (self.folder != ".")


def advise(
    findings: Sequence[Finding], causes: Mapping[str, Cause], project: Project, here: Path
) -> tuple[list[Finding], Patch]:
    """Each finding's patch applies after those of the findings before it."""
    words = Phrasing(project, resolved(here, ""))
    advised: list[Finding] = []
    done: list[do.FixAction] = []
    draft = Draft()
    for given in findings:
        finding = replace(given, actions=tuple(_anchored(a, project) for a in given.actions))
        is_sure = finding.confidence != "possible"
        try:
            if not is_sure or not finding.actions or len(advised) > _MOST_PATCHED:
                raise Unplaceable
            own = make_plan(project, finding.actions)
            whole = make_plan(project, [*done, *finding.actions]) if done else own
        except Unplaceable:
            advised.append(_in_words(finding, causes[finding.cause], words))
            continue
        advised.append(_as_edits(finding, own, _patch(whole.draft, draft, words), words))
        done, draft = [*done, *finding.actions], whole.draft
    return advised, _patch(draft, Draft(), words)


def _anchored(action: do.FixAction, project: Project) -> do.FixAction:
    """A file that is spelt as in the log gets its whole path, if the build makes such a file."""

    def whole(name: str) -> str:
        folders = (project.folder, *project.record.build_folders) if name else ()
        paths = (real(os.path.join(folder, name)) for folder in folders)
        return next((str(path) for path in paths if path in project.flow.makers), name)

    if isinstance(action, do.DropInput | do.MoveInput):
        action = replace(action, input=whole(action.input))
    if isinstance(action, do.MoveInput):
        action = replace(action, after=whole(action.after))
    return replace(action, step=replace(action.step, output=whole(action.step.output)))


def _patch(draft: Draft, since: Draft, words: Phrasing) -> Patch:
    folder = Path(os.path.commonpath([words.here, *draft.edited]))
    if folder != words.here:
        folder = Path(os.path.commonpath([file.parent for file in draft.edited]))
    return Patch(draft.patch(folder, since), words.name(folder))


def _as_edits(finding: Finding, plan: FixPlan, patch: Patch, words: Phrasing) -> Finding:
    lines = list(words.edits(plan.draft))
    # A CMake statement says what it does, where an edited recipe needs a word.
    if not finding.fix and (words.project.system is not BuildSystem.CMAKE or not lines):
        lines[:0] = [s.partition(":\n")[0] for s in words.sentences(finding.actions, plainly=True)]
    commands = []
    if plan.stale:
        commands.append(" ".join(["rm -f", *map(words.argument, plan.stale)]))
    if patch.text and patch.folder != ".":
        commands.insert(0, f"{patch.command} <<'END OF PATCH'\n{patch.text}END OF PATCH")
    return replace(
        finding,
        fix="\n".join([*filter(None, [finding.fix]), *lines, *words.side_effects(finding.actions)]),
        where=tuple(Place(words.name(each.file), each.line) for each in plan.draft.changes()),
        patch=patch.text if patch.folder == "." else "",
        commands=tuple(commands),
    )


def _in_words(finding: Finding, cause: Cause, words: Phrasing) -> Finding:
    """Exact advice wins over a stock sentence, unless that is in the build system's own terms."""
    project, actions = words.project, finding.actions
    stock = cause.fix_for(project.system)
    if "<target>" in stock and project.failed_target:
        stock = stock.replace("<target>", project.failed_target)
    is_built_here = any(project.flow.output_of(each.step) for each in actions)
    only_stock = stock != cause.fix and not words.has_own_words(actions)
    lines = [finding.fix] if finding.fix else []
    if not actions or (only_stock and (is_built_here or not project.record.commands)):
        lines = lines or [stock]
    else:
        lines += words.sentences(actions)
    if project.system is BuildSystem.PLAIN and is_built_here:
        with suppress(Unplaceable):
            if commands := corrected_commands(project, actions):
                lines = [line.partition(":\n")[0] for line in lines]
                lines += ["the commands become:", *_shell_lines(commands, words)]
    draft = Draft()
    spans = places(project, actions)
    where = dict.fromkeys(Place(words.name(span.file), draft.line_of(span)) for span in spans)
    commands_to_run = []
    made = filter(None, (project.flow.output_of(each.step) for each in actions))
    is_sure = finding.confidence != "possible"
    if (
        is_sure
        and project.make
        and (stale := list(filter(os.path.isfile, project.flow.downstream(made))))
        and all(map(project.flow.can_remake, stale))
    ):
        commands_to_run.append(" ".join(["rm -f", *map(words.argument, stale)]))
    return replace(
        finding,
        fix="\n".join([*lines, *words.side_effects(actions)]),
        where=finding.where or tuple(where),
        commands=finding.commands or tuple(commands_to_run),
    )


def _shell_lines(commands: Sequence[Command], words: Phrasing) -> Iterator[str]:
    for command in commands:
        line = shlex.join(command.words)
        if command.action is Action.ARCHIVE and words.project.flow.can_remake(real(command.output)):
            # ar adds to an archive that is there, and keeps its old members.
            archive = os.path.relpath(command.output, command.folder)
            line = f"rm -f {words.argument(archive)} && {line}"
        if real(f"{command.folder}/_").parent != words.here:
            line = f"(cd {words.argument(command.folder)} && {line})"
        yield f"  {line}"
