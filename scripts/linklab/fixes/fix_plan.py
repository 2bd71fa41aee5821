"""Turns a fix's actions into edits and commands, for the build systems that can be edited."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from linklab.fixes import cmake_fixes, make_fixes, source_edits
from linklab.fixes.cmake_editor import CMakeEditor
from linklab.fixes.draft import Draft, Span
from linklab.fixes.flow import Unplaceable, real
from linklab.fixes.make_steps import Invocation, MakeBuild, is_known
from linklab.fixes.project import Project
from linklab.model import actions as do
from linklab.model.command import Command
from linklab.model.log import BuildSystem

_DECLARATIONS = {
    BuildSystem.MESON: ("meson.build", r"(?:executable|library|module)\(\s*'(?:lib)?"),
    BuildSystem.SETUPTOOLS: ("setup.py", r"Extension\("),
    BuildSystem.TORCH_EXTENSION: ("setup.py", r"Extension\("),
    BuildSystem.CARGO: ("build.rs", r"\.cuda\("),
}


@dataclass(frozen=True)
class FixPlan:
    draft: Draft
    stale: list[Path]
    """Built files that the build would wrongly take for up to date."""


def make_plan(project: Project, actions: Sequence[do.FixAction]) -> FixPlan:
    """Raise `Unplaceable` unless every action can be carried out."""
    flow, draft = project.flow, Draft()
    stale: list[Path] = []
    rest = []
    for action in dict.fromkeys(actions):
        if isinstance(action, do.SourceEdit):
            draft = source_edits.edited(draft, flow, action, actions)
        else:
            rest.append(action)
    rebuilt = (flow.output_of(each.step) for each in rest if isinstance(each, do.Rebuild))
    stale += flow.downstream(filter(None, rebuilt))
    if project.make:
        # Few Makefiles name every header that an object depends on.
        headers = {file for file in draft.edited if not flow.users(file)}
        stale += source_edits.objects_reading(draft, flow, headers)
        build = make_fixes.edited(MakeBuild(project.make.runs, draft), rest, project.logged)
        draft, stale = build.draft, stale + make_fixes.stale(project.make.flow, build.flow)
    elif rest and project.system is BuildSystem.CMAKE:
        draft, outlived = cmake_fixes.edited(project, draft, rest)
        stale += outlived
    elif rest:
        raise Unplaceable
    stale = list(filter(os.path.isfile, dict.fromkeys(stale)))
    # A file that shares no folder with the project is the system's or an SDK's.
    roots = {root.parts[:2] for root in (project.folder, *project.record.source_folders)}
    is_foreign = any(file.parts[:2] not in roots for file in draft.edited)
    if is_foreign or not (draft.edited or stale) or not all(map(flow.can_remake, stale)):
        raise Unplaceable
    return FixPlan(draft, stale)


def corrected_commands(project: Project, actions: Sequence[do.FixAction]) -> list[Command]:
    """The commands that the actions change or add, and those that must then run again.

    The build's commands are written out as a Makefile, in memory, and that is edited.
    """
    known = [c for c in (*project.logged, *project.record.commands) if is_known(c)]
    lines = {real(command.output): command for command in reversed(known)}
    file = project.folder / "commands"
    text = "".join(
        f"all: step{number}\nstep{number}:\n"
        f"\tcd {_escaped(each.folder)} && {_escaped(*each.words)}\n"
        for number, each in enumerate(reversed(lines.values()))
    )
    before = MakeBuild([Invocation(project.folder, ("-f", file.name))], Draft({file: text}))
    rest = [each for each in actions if not isinstance(each, do.SourceEdit)]
    after = make_fixes.edited(before, rest).flow
    changed = after.downstream(after.changed_from(before.flow))
    # A step comes after every step that it is downstream of.
    changed.sort(key=lambda output: -len(after.downstream([output])))
    return [after.makers[output] for output in changed]


def _escaped(*words: str) -> str:
    return shlex.join(words).replace("$", "$$")


def places(project: Project, actions: Sequence[do.FixAction]) -> Iterator[Span]:
    """Where each action's step is written down, for a fix that the user must make by hand."""
    draft = Draft()
    for action in actions:
        output = project.flow.output_of(action.step)
        if isinstance(action, do.DropInput):
            found = source_edits.inclusions(draft, project.flow, real(action.input))
            yield from (span for _, span in found)
        with suppress(Unplaceable):
            if isinstance(action, do.SourceEdit):
                yield source_edits.locate(draft, project.flow, action).start
            elif project.make and output in project.make.recipes:
                yield from filter(None, [project.make.recipes[output].line.span])
            elif output in project.owners:
                editor = CMakeEditor(project, draft)
                yield editor.definitions(project.owners[output])[0].within[-1][0]
            elif project.system in _DECLARATIONS:
                yield from _declaration(project, draft, output)


def _declaration(project: Project, draft: Draft, output: Path | None) -> Iterator[Span]:
    """Meson keeps a target's objects in `NAME.p`, in the build's copy of the target's folder."""
    file, pattern = _DECLARATIONS[project.system]
    folder, name = next(iter(project.record.source_folders), project.folder), ""
    if project.system is BuildSystem.MESON and output and output.is_relative_to(project.folder):
        product = Path(output.relative_to(project.folder).as_posix().partition(".p/")[0])
        folder, name = folder / product.parent, product.name.partition(".")[0].removeprefix("lib")
    if found := re.search(pattern + re.escape(name), draft.text(folder / file)):
        yield Span(folder / file, *found.span())
