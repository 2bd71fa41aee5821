"""Says a fix's actions and edits in the user's own names."""

import os
import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from linklab.fixes.draft import Change
from linklab.fixes.goals import as_cmake_lists
from linklab.fixes.phrases import BY_SYSTEM, EDITED, PLAIN
from linklab.model import actions as do
from linklab.model.command import Action
from linklab.model.log import BuildSystem, FileName
from linklab.observe.flow import real
from linklab.observe.project import Project
from linklab.symbols import demangle

_MOST_NAMES = 4
_LIBRARY_NAME = r"^lib(.+?)\.(?:a|so[.\d]*)$"


@dataclass(frozen=True)
class Phrasing:
    """`here` is the folder from which the user will read and type paths."""

    project: Project
    here: Path

    def name(self, path: str | Path) -> str:
        """A path from here if that is short. A log's own spelling and `-lname` stay."""
        if not os.path.isabs(path) or Path(path).anchor != self.here.anchor:
            return str(path)
        relative = Path(os.path.relpath(path, self.here)).as_posix()
        return str(path) if relative.startswith("../../../") else relative

    def argument(self, path: str | Path) -> str:
        """A path for the shell that no tool takes for an option or a response file."""
        name = self.name(path)
        return shlex.quote(f"./{name}" if name[:1] in ("@", "-") else name)

    def target(self, step: do.Step) -> str:
        """The build system's name for what a step belongs to."""
        output = self.project.flow.output_of(step)
        if output and (origin := self.project.flow.makers[output].origin) and origin.target:
            return re.sub(_LIBRARY_NAME, r"\1", origin.target)
        return FileName(step.output).cmake_target or self.project.failed_target or "<target>"

    def sentences(
        self,
        actions: Sequence[do.FixAction],
        edited: bool = False,
        spelling: Mapping[str, str] | None = None,
    ) -> list[str]:
        """One for each action, but one for all that differ only in their file.

        With `edited`, they go with a patch. `spelling` has the user's own words for some fields.
        """
        groups: dict[str, list[str]] = defaultdict(list)
        adds_link = any(isinstance(each, do.AddDeviceLink) for each in actions)
        for action in actions:
            step = action.step
            if adds_link and action == do.AddInput(step, "-lcudadevrt"):
                continue
            # CMake gives nvlink each library of a target's that nvlink can use.
            is_for_nvlink = isinstance(action, do.AddInput) and action.device
            if is_for_nvlink and self.project.system is BuildSystem.CMAKE and len(actions) > 1:
                continue
            is_ours = (
                step.output == ""
                or self.project.flow.output_of(step)
                or not self.project.record.commands
            )
            own = BY_SYSTEM.get(self.project.system, {}) if is_ours else {}
            own = EDITED if edited else own
            phrase = own.get(type(action), PLAIN[type(action)])
            is_link = isinstance(action, do.AddDeviceLink | do.AddInput | do.AddSource)
            name = self._step_name(step, "the program" if is_link else "the file")
            fields = {**self._fields(action), **(spelling or {})}
            fields["step"] = name if phrase[0] == " " else "\0"
            groups[re.sub(r"(?<=\S) +(?= )", "", phrase.format_map(fields))].append(name)
        return [text.replace("\0", _listed(names)) for text, names in groups.items()]

    def foreign_files(self, actions: Sequence[do.FixAction]) -> list[str]:
        """The files that some actions would change, though no step of the build makes them."""
        flow = self.project.flow
        files = dict.fromkeys(
            action.step.output for action in actions if self.project.record.commands
        )
        return [self.name(f) for f in files if os.path.isfile(f) and real(f) not in flow.makers]

    def side_effects(self, actions: Sequence[do.FixAction]) -> Iterator[str]:
        """What a fix changes that no linker would report."""
        flow = self.project.flow
        for action in (each for each in actions if isinstance(each, do.MakeStatic)):
            library = flow.output_of(action.step)
            users = flow.users(library, Action.LINK) if library else []
            if len(users) > 1 and any(flow.makers[user].shared for user in users):
                yield (
                    f"{_listed([user.name for user in users])} then each get their own copy of "
                    "its variables; if they must share them, keep it shared, and make one device "
                    "link over the objects of them all (linklab explain module-in-two-device-links)"
                )

    def _step_name(self, step: do.Step, unnamed: str) -> str:
        if self.project.system is BuildSystem.CMAKE and self.project.flow.output_of(step):
            source = f"{self.name(step.source)} of " if step.source else ""
            return f"{source}the target {self.target(step)}"
        if step.source and not step.source.endswith(".cuh"):
            return self.name(step.source)
        name = self.name(step.output) or unnamed
        return f"{name}({step.member})" if step.member else name

    def _fields(self, action: do.FixAction) -> dict[str, str]:
        step, given = action.step, vars(action)
        architectures = given.get("architectures", ())
        flow = self.project.flow
        output = flow.output_of(step)
        compiles = step.source or (output and flow.is_made_by(output, Action.COMPILE))
        holder = step.output if step.member else given.get("link", do.Step()).output
        rule_folder = flow.makers[output].folder if output and self.project.runs else self.here
        in_rule = replace(self, here=Path(rule_folder))
        return {
            **{key: self.name(given.get(key, "")) for key in ("source", "input", "after")},
            "target": self.target(step),
            "member": step.member or self.name(step.output),
            "holder": self.name(holder) or "the link",
            "inputs": " ".join(map(in_rule.argument, given.get("inputs", ()))) or "OBJECTS",
            "nvcc": "nvcc",
            "by": f"to {given['by']}" if given.get("by") else "",
            "arch": " ".join(target_words(architectures)),
            "quoted_arch": ", ".join(map(repr, target_words(architectures))),
            "numbers": as_cmake_lists(architectures),
            "flag": given.get("flag", ""),
            "quoted_flag": ", ".join(map(repr, given.get("flag", "").split())),
            "symbol": demangle(given.get("symbol", "")),
            "dc": "-rdc=true" if output and flow.is_made_by(output, Action.LINK) else "-dc",
            "verb": "compile" if compiles else "build",
            "arguments": "cuda_args" if compiles else "link_args",
            "compile": "-dc" if given.get("relocatable") else "-c",
            "pic": "-Xcompiler -fPIC" if given.get("position_independent") else "",
            "link": "device link" if given.get("device") else "link",
            "repeat": "the repeats of " if given.get("keep_first") else "",
        }

    def edits(self, changes: Sequence[Change]) -> Iterator[str]:
        """Say each change. A recipe keeps its tab, so that it can be pasted."""
        for change in changes:
            last = change.line + len(change.old) - 1
            lines = (
                f"lines {change.line} to {last}" if last > change.line else f"line {change.line}"
            )
            if change.old and change.new:
                yield f"in {self.name(change.file)}, change {lines} to:"
            else:
                what = f"after line {change.line}, add:" if change.new else f"delete {lines}"
                yield f"in {self.name(change.file)}, {what}"
            yield from (
                line if line[:1] == "\t" else f"  {line.strip()}" for line in change.new if line
            )


def target_words(architectures: Sequence[str]) -> list[str]:
    """nvcc's options for these architectures."""
    gpus = [name for name in architectures if name[:7] != "compute"] or list(architectures)
    if len(gpus) == 1:
        return [f"-arch={gpus[0].replace('lto', 'sm')}"]
    numbers = (name.partition("_")[2] for name in gpus)
    return [f"-gencode=arch=compute_{number},code=sm_{number}" for number in numbers]


def _listed(names: Sequence[str]) -> str:
    *most, last = dict.fromkeys(names)
    if len(most) > _MOST_NAMES:
        most, last = most[:_MOST_NAMES], f"{len(most) - _MOST_NAMES + 1} more"
    return f"{', '.join(most)} and {last}" if most else last
