"""Tries a fix in a copy of the project: edits it, asks the real tools, and builds it again."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from linklab.errors import InputError
from linklab.findings import Finding, Severity
from linklab.fixes import cmake_edits, make_edits, source_edits
from linklab.fixes.draft import Draft, Span, Unplaceable
from linklab.fixes.goals import holds, subject
from linklab.fixes.removal import is_removable
from linklab.fixes.replay import Replay
from linklab.model import actions as do
from linklab.model.command import Action, Command
from linklab.observe import cmake
from linklab.observe.flow import Flow, real
from linklab.observe.project import Project, as_cmake_tells, as_make_tells
from linklab.observe.scratch import Scratch

Judge = Callable[[str, Project, Sequence[Path]], list[Finding]]
"""Diagnoses a log of the copy, or the files that were built there."""

_MOST_EDITS = 40
_MOST_ROUNDS = 4


@dataclass
class Placing:
    """Where one finding's actions belong."""

    places: list[Span] = field(default_factory=list)
    spelling: dict[str, str] = field(default_factory=dict)
    draft: Draft | None = None
    """The files with its edits and all earlier ones, if every action could be placed."""
    later: list[do.FixAction] = field(default_factory=list)
    """The actions for the faults that lay behind it."""


@dataclass
class Cure:
    """What a trial came to."""

    placings: list[Placing]
    stale: list[Path] = field(default_factory=list)
    """Built files that the build would wrongly take for up to date."""
    doubt: str = ""
    """Why the edits are not known to cure the build."""
    is_proved: bool = False


@dataclass(frozen=True)
class _State:
    draft: Draft
    project: Project
    calls: Sequence[cmake.Call] = ()


def matters(finding: Finding) -> bool:
    """Whether a finding is a fault, and not a guess or a remark."""
    return finding.confidence != "possible" and finding.severity is not Severity.HARMLESS


class Trial:
    """One search for a patch."""

    def __init__(self, project: Project, scratch: Scratch, judge: Judge) -> None:
        self._project, self._scratch, self._judge = project, scratch, judge
        self._failed = project.failed
        self._written = Draft()
        self._outdated: list[Path] = []

    def cure(self, findings: Sequence[Finding]) -> Cure:
        cure = Cure([Placing() for _ in findings])
        try:
            first = state = self._observe(Draft())
            for finding, placing in zip(findings, cure.placings, strict=True):
                if matters(finding) and finding.actions:
                    state = self._place(finding.actions, state, first, placing)
                elif matters(finding):
                    self._point_at_failure(first, placing)
            placed = [p for f, p in zip(findings, cure.placings, strict=True) if matters(f)]
            if placed and all(placing.draft for placing in placed):
                placed[-1].draft, cure.stale = self._prove(first, state, placed[-1].later)
                cure.is_proved = True
        except (InputError, OSError) as error:
            cure.doubt = self._scratch.outward(str(error))
        return cure

    def _point_at_failure(self, state: _State, placing: Placing) -> None:
        for output in self._failed[:1]:
            edits = self._edits(do.Rebuild(do.Step(str(output))), state)
            placing.places += edits.places() if edits else []

    def _observe(self, draft: Draft, every_target: bool = False) -> _State:
        for file in {*self._written.edited, *draft.edited}:
            if self._written.text(file) != draft.text(file):
                self._scratch.write(file, draft.text(file))
        self._written = draft
        project, scratch = self._project, self._scratch
        if project.runs:
            return _State(draft, as_make_tells(project, project.runs, scratch, every_target))
        calls = cmake.configure(project.folder, scratch)
        if calls is None and not draft.edited:
            raise InputError("CMake could not configure a copy of the project")
        told = as_cmake_tells(project, scratch) if calls else replace(project, invocations=())
        return _State(draft, told, calls or ())

    def _place(
        self, actions: Sequence[do.FixAction], start: _State, first: _State, placing: Placing
    ) -> _State:
        """Carry out all of the actions, or else none, and note where they belong either way."""
        state, is_placed = start, True
        # Another edit may bring an input with it, as CMake does for a library that it opens.
        for action in sorted(actions, key=lambda action: isinstance(action, do.AddInput)):
            try:
                state = self._carry_out(action, state, first, placing)
            except Unplaceable:
                is_placed = False
        placing.draft = state.draft if is_placed else None
        return state if is_placed else start

    def _carry_out(
        self, action: do.FixAction, state: _State, first: _State, placing: Placing
    ) -> _State:
        flow, draft = state.project.told, state.draft
        if isinstance(action, do.SourceEdit):
            placing.places.append(source_edits.locate(first.draft, flow, action).start)
            return replace(state, draft=source_edits.edited(draft, flow, action))
        output = subject(action, first.project.told)
        if not output:
            raise Unplaceable
        if holds(action, first.project.told):
            # The build files are right already, and the file is from before they were.
            self._outdated.append(output)
        if holds(action, flow) or output not in flow.makers:
            return state
        edits = self._edits(action, state)
        for edit in islice(filter(None, edits or ()), _MOST_EDITS):
            after = self._observe(draft.replacing(*edit))
            if self._achieves(action, flow, after.project.told):
                earlier = list(draft.changes())
                changes = (each for each in after.draft.changes() if each not in earlier)
                placing.places += [first.draft.line(each.file, each.line) for each in changes]
                if _needs_a_choice(action, flow):
                    raise Unplaceable
                return after
        if edits := self._edits(action, first):
            placing.places += edits.places()
            placing.spelling |= edits.spelling()
        raise Unplaceable

    def _edits(
        self, action: do.FixAction, state: _State
    ) -> make_edits.MakeEdits | cmake_edits.CMakeEdits | None:
        if self._project.runs:
            return make_edits.for_action(state.project, state.draft, action)
        if output := subject(action, state.project.told):
            return cmake_edits.CMakeEdits(state.project, state.draft, state.calls, action, output)
        return None

    def _achieves(self, action: do.FixAction, before: Flow, after: Flow) -> bool:
        """Whether an edit did what was wanted, and took nothing else from the build."""
        output = subject(action, before)
        if not self._project.runs:
            # CMake spells some flags in its own way, so the build itself must tell.
            is_free = isinstance(action, do.AddFlag | do.CompileAsCuda) or _is_lto(action)
            is_changed = output in after.makers and after.words(output) != before.words(output)
            return bool(after.makers) and (holds(action, after) or (is_free and is_changed))
        is_drop = isinstance(action, do.DropInput | do.DropDeviceLink)
        for file in after.changed_from(before):
            if file in before.makers and not _keeps(before, after, file, action, is_drop):
                return False
        lost = [file for file in before.makers if file not in after.makers]
        may_go = is_drop or isinstance(action, do.DropFlag)
        return holds(action, after) and len(lost) <= may_go and (is_drop or output in after.makers)

    def _prove(
        self, first: _State, state: _State, later: list[do.FixAction]
    ) -> tuple[Draft, list[Path]]:
        """Build the copy, and mend any fault that lay behind the first, until all is well."""
        whole = first if not self._project.runs else self._observe(first.draft, every_target=True)
        replay = Replay(self._scratch, whole.project.told, first.project.environment or {})
        sources: dict[Path, str] = {}
        for _ in range(_MOST_ROUNDS):
            edited = {f for f, text in state.draft.edited.items() if sources.get(f) != text}
            sources = state.draft.edited
            everything = self._observe(state.draft, every_target=True).project
            flow, goal = everything.told, state.project.told
            readers = list(source_edits.objects_reading(state.draft, flow, edited))
            replay.outdate([*readers, *self._outdated, *self._failed])
            self._outdated += readers
            changed = [*flow.changed_from(whole.project.told), *self._outdated]
            affected = [file for file in flow.downstream(changed) if file in flow.makers]
            wanted = [*(goal.makers if self._project.runs else self._failed), *affected]
            worked, log = replay.build(goal, wanted)
            if worked:
                worked, more = replay.build(flow, affected)
                log += more
            built = [self._scratch.of(file) for file in wanted]
            found = self._judge(log, self._inside(everything), built if worked else [])
            actions = [self._outside(a) for f in found if matters(f) for a in f.actions]
            if worked and not any(map(matters, found)):
                return state.draft, self._stale(changed, affected, whole.project.told)
            later += actions
            before, placing = state, Placing()
            state = self._place(actions, state, state, placing)
            if not actions or not placing.draft or state.draft == before.draft:
                break
        lines = (line for line in log.splitlines() if "error" in line or "fatal" in line)
        left = next(iter(found)).headline if found else next(lines, "a step failed")
        raise InputError(f"a copy with the edit still had a fault: {left}")

    def _stale(self, changed: list[Path], affected: list[Path], flow: Flow) -> list[Path]:
        """make goes by times alone. ninja notices a new command, and CMake's Makefiles a link's."""
        if not self._project.runs:
            compiles = [file for file in changed if flow.is_made_by(file, Action.COMPILE)]
            affected = self._outdated + ([] if self._project.by_ninja else compiles)
        for command in (
            flow.makers[file] for file in affected if self._project.runs and file in flow.makers
        ):
            target = real(
                os.path.join(command.folder, command.origin.target if command.origin else "")
            )
            if target.is_file() and target not in flow.makers:
                raise InputError(f"make would not notice the edit while {target.name} is there")
        stale = [file for file in dict.fromkeys(affected) if file.is_file() and file in flow.makers]
        if not is_removable(stale, flow):
            raise InputError("some files would have to go, and the build may not make them again")
        return stale

    def _inside(self, project: Project) -> Project:
        """The project, with the paths of its copy."""
        scratch = self._scratch
        moved = (each.moved(scratch.inward) for each in project.invocations)
        source = scratch.of(project.source or project.folder)
        folder = scratch.of(project.folder)
        return Project(project.system, folder, source, tuple(moved), (), project.environment)

    def _outside(self, value: Any) -> Any:
        """An action on the copy, or a part of one, with the paths of the project."""
        if isinstance(value, Command):
            return None
        if is_dataclass(value) and not isinstance(value, type):
            parts = {each.name: self._outside(getattr(value, each.name)) for each in fields(value)}
            return replace(value, **parts)
        if isinstance(value, tuple):
            return tuple(map(self._outside, value))
        return self._scratch.outward(value) if isinstance(value, str) else value


def _is_lto(action: do.FixAction) -> bool:
    return isinstance(action, do.DropFlag) and action.flag == "-dlto"


def _needs_a_choice(action: do.FixAction, flow: Flow) -> bool:
    """Only the user can choose a GPU, or say whether a library's users must share its state."""
    if isinstance(action, do.MakeStatic) and (library := subject(action, flow)):
        is_shared = flow.is_made_by(library, Action.LINK)
        return is_shared and len(flow.users(library, Action.LINK)) > 1
    return isinstance(action, do.ReplaceFlag) and not action.by


def _keeps(before: Flow, after: Flow, file: Path, action: do.FixAction, is_drop: bool) -> bool:
    """Whether a changed command is still of its kind, with all that the action did not take."""
    old, new = before.makers[file], after.makers[file]
    gone = set(old.inputs) - set(new.inputs)
    gained = set(after.inputs(file)) - set(before.inputs(file))
    is_kind = new.action is old.action and (
        new.relocatable or not old.relocatable or not old.as_cuda
    )
    return is_kind and len(gone) <= is_drop and len(gained) <= isinstance(action, do.AddInput)
