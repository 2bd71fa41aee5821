"""Says a fix's actions and edits in the user's own names."""

import os
import posixpath
import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from linklab.fixes.draft import Draft
from linklab.fixes.flow import machine_code, target_words
from linklab.fixes.phrases import BY_SYSTEM, PLAIN, Phrases
from linklab.fixes.project import Project
from linklab.model import actions as do
from linklab.model.command import Action
from linklab.model.log import FileName
from linklab.symbols import demangle

_MOST_NAMES = 4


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
        if output in self.project.owners:
            return self.project.owners[output]
        named = FileName(step.output).cmake_target or re.sub(
            r"\.p/.*", "", str(output or step.output)
        )
        stem = re.sub(r"^lib(.+?)\.(?:a|so[.\d]*)$", r"\1", posixpath.basename(named))
        return stem if stem and not stem.endswith((".o", ".obj")) else "<target>"

    def has_own_words(self, actions: Sequence[do.FixAction]) -> bool:
        own = BY_SYSTEM.get(self.project.system, {})
        return all(type(each) in own or isinstance(each, do.SourceEdit) for each in actions)

    def sentences(self, actions: Sequence[do.FixAction], plainly: bool = False) -> list[str]:
        """One for each action, but one for all that differ only in their file."""
        groups: dict[str, list[str]] = defaultdict(list)
        adds_link = any(isinstance(each, do.AddDeviceLink) for each in actions)
        for action in actions:
            step = action.step
            if adds_link and action == do.AddInput(step, "-lcudadevrt"):
                continue
            is_ours = (
                step.output == ""
                or self.project.flow.output_of(step)
                or not self.project.record.commands
            )
            own: Phrases = BY_SYSTEM.get(self.project.system, {}) if is_ours and not plainly else {}
            phrase = own.get(type(action), PLAIN[type(action)])
            is_link = isinstance(action, do.AddDeviceLink | do.AddInput | do.AddSource)
            name = self._step_name(step, "the program" if is_link else "the file")
            fields = self._fields(action) | {"step": name if phrase[0] == " " else "\0"}
            groups[re.sub(r"(?<=\S) +(?= )", "", phrase.format_map(fields))].append(name)
        return [text.replace("\0", _listed(names)) for text, names in groups.items()]

    def side_effects(self, actions: Sequence[do.FixAction]) -> Iterator[str]:
        """What a fix changes that no linker would report."""
        flow = self.project.flow
        for action in (each for each in actions if isinstance(each, do.MakeStatic)):
            library = flow.output_of(action.step)
            users = flow.users(library, Action.LINK) if library else []
            if len(users) > 1 and any(flow.makers[user].shared for user in users):
                yield (
                    f"{_listed([user.name for user in users])} then each get their own copy of "
                    "its variables; if they must share them, keep it shared and move the device "
                    "function to a header or to a small static library"
                )

    def _step_name(self, step: do.Step, unnamed: str) -> str:
        name = self.name(step.source or step.output) or unnamed
        return f"{name}({step.member})" if step.member and not step.source else name

    def _fields(self, action: do.FixAction) -> dict[str, str]:
        step, given = action.step, vars(action)
        architectures = given.get("architectures", ())
        flow = self.project.flow
        output = flow.output_of(step)
        compiles = step.source or (output and flow.is_made_by(output, Action.COMPILE))
        holder = step.output if step.member else given.get("link", do.Step()).output
        return {
            **{key: self.name(given.get(key, "")) for key in ("source", "input", "after")},
            "target": self.target(step),
            "member": step.member or self.name(step.output),
            "holder": self.name(holder) or "the link",
            "inputs": " ".join(map(self.argument, given.get("inputs", ()))) or "*.o",
            "arch": " ".join(target_words(architectures)),
            "quoted_arch": ", ".join(map(repr, target_words(architectures))),
            "numbers": ";".join(sorted(name[3:] for name in machine_code(architectures))),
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

    def edits(self, draft: Draft) -> Iterator[str]:
        """Say each change. A recipe keeps its tab, so that it can be pasted."""
        for change in draft.changes():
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


def _listed(names: Sequence[str]) -> str:
    *most, last = dict.fromkeys(names)
    if len(most) > _MOST_NAMES:
        most, last = most[:_MOST_NAMES], f"{len(most) - _MOST_NAMES + 1} more"
    return f"{', '.join(most)} and {last}" if most else last
