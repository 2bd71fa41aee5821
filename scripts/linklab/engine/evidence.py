"""What the rules look at: the facts of a log and of its files, and names for those files."""

import os
import posixpath
import re
from bisect import bisect
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from linklab.binaries.build_files import BuildFiles
from linklab.findings import Clue
from linklab.model.binary import Binary
from linklab.model.command import Action, Command
from linklab.model.log import BuildSystem, FileName, Message, files_of

_LONG_NAME = 48
_LOOK_BACK = 1000
# In a parallel build, so many commands may come between a compile and its message.
_JOBS = 16

Subject = Binary | FileName | Path | str


class Evidence:
    """A log, which may be empty, and its files. `gpu` is an architecture that must be served."""

    def __init__(self, files: BuildFiles, gpu: str = "", system: BuildSystem | None = None) -> None:
        self.files = files
        self.log = files.log
        self.gpu = gpu
        self.build_system = system or self.log.build_system

    def is_cuda(self, name: FileName | None) -> bool:
        """Whether nvcc made a file: by its contents, else by its command, else by its name."""
        if unit := self.files.unit(name):
            return unit.has_device_code
        return name is not None and (name.looks_like_cuda or name.leaf in self._made_by_nvcc)

    @cached_property
    def _made_by_nvcc(self) -> set[str]:
        return {
            posixpath.basename(command.output)
            for command in self.log.commands
            if command.as_cuda or command.action is Action.DEVICE_LINK
        }

    def commands_before(self, message: Message) -> Sequence[Command]:
        """The log's last commands before a message, latest first."""
        end = bisect(self.log.commands, message.line, key=lambda command: command.line)
        return self.log.commands[max(0, end - _LOOK_BACK) : end][::-1]

    def failed_compile(self, message: Message) -> Command | None:
        """The whole-program compile that printed a message."""
        failed = [command for path in self.failed_outputs for command in self.files.makers(path)]
        commands = [*failed, *self.commands_before(message)[:_JOBS]]
        return next((c for c in commands if c.as_cuda and not c.relocatable), None)

    def failed_with(self, message: Message, pattern: str) -> Command | None:
        """The CUDA command that printed a message about one of its words."""
        commands = [*self.commands_before(message), *self._recorded]
        of_cuda = (command for command in commands if command.by_nvcc or command.as_cuda)
        having = (c for c in of_cuda if re.search(pattern, " ".join(c.words)))
        return min(having, key=lambda command: not self._failed(command), default=None)

    def failed_link(self, message: Message, *actions: Action) -> Command | None:
        """The link that printed a message: it takes the files that the message is about.

        If several do, it is the one that make says failed, else the latest with no output.
        """
        names = [name for name in files_of(message) if name.is_binary]
        shown = [command for command in self.commands_before(message) if command.action in actions]
        recorded = [c for c in self._recorded if c.action in actions and (names or self._failed(c))]
        matching = [c for c in shown + recorded if all(self._takes(c, name) for name in names)]
        if not matching and shown and message.line - shown[0].line == 1:
            return shown[0]
        return min(
            matching,
            key=lambda c: (not self._failed(c), bool(self.files.locate(c.output))),
            default=None,
        )

    @cached_property
    def _recorded(self) -> list[Command]:
        commands = self.files.commands
        return commands[: len(commands) - len(self.log.commands)]

    def _failed(self, command: Command) -> bool:
        return bool(self.failed_outputs) and self.files.place(command.output) in self.failed_outputs

    @cached_property
    def failed_outputs(self) -> list[Path]:
        """What make or Ninja says that it could not make."""
        steps = self.log.failed_steps[:_LOOK_BACK]
        return [self.files.place(posixpath.join(step.folder, step.product)) for step in steps]

    def _takes(self, command: Command, name: FileName) -> bool:
        """Match by name, and by place too if the file is there: targets reuse object names."""
        place = command.position(name.path)
        path = self.files.locate(name.path)
        if place is None or not path:
            return place is not None
        return any(self.files.locate_input(command, given) == path for given in command.inputs)

    def name(self, subject: Subject) -> str:
        """A short name for a file or an archive member."""
        if isinstance(subject, str):
            return subject
        if isinstance(subject, Path):
            for base in (self.files.root, self.files.directory):
                if base in subject.parents:
                    return str(subject.relative_to(base))
            if not subject.is_absolute():
                return subject.name
            return min(str(subject), os.path.relpath(subject, self.files.root), key=len)
        if isinstance(subject, Binary):
            file = self.name(subject.path)
        elif path := self.files.locate(subject.path):
            file = self.name(path) if subject.is_binary else path.name
        elif len(subject.path) > _LONG_NAME or subject.path.startswith("../"):
            file = posixpath.basename(subject.path)
        else:
            file = subject.path
        return f"{file}({posixpath.basename(subject.member)})" if subject.member else file

    def clue(self, subject: Subject | None, remark: str) -> Clue:
        """A line of evidence about a file."""
        if isinstance(subject, Binary):
            return Clue(self.name(subject), remark, str(subject.path), subject.member)
        if isinstance(subject, FileName):
            path = str(self.files.locate(subject.path) or "")
            return Clue(self.name(subject), remark, path, subject.member)
        path = str(subject) if isinstance(subject, Path) else ""
        return Clue(self.name(subject or "an object"), remark, path)
