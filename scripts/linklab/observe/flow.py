"""How a build's commands feed one another."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path

from linklab.model.actions import Step
from linklab.model.command import Action, Command
from linklab.model.reach import reached

_real_folder = cache(os.path.realpath)


def real_path(path: Path | str) -> Path:
    """The path without links. Unlike `Path.resolve`, this bears with a loop of them."""
    return Path(os.path.realpath(path))


def real(path: str) -> Path:
    """The one spelling of an input or output. A library's versioned names stay apart."""
    folder, name = os.path.split(os.path.abspath(path))
    return Path(_real_folder(folder), name)


class Flow:
    """A build's commands, by the file that each one makes. The first to make a file counts."""

    def __init__(self, commands: Iterable[Command]) -> None:
        self.makers: dict[Path, Command] = {}
        self.steps: dict[Path, list[Command]] = defaultdict(list)
        """An archive may be filled by several commands."""
        for command in commands:
            output = real(command.output)
            first = self.makers.setdefault(output, command)
            if first is command or first.action is command.action is Action.ARCHIVE:
                self.steps[output].append(command)

    def file_of(self, command: Command, spelling: str) -> Path | None:
        """The file that an input stands for. It is None for a library that is not built here."""
        if not spelling.startswith("-l"):
            return real(spelling)
        paths = map(real, command.paths_for(spelling))
        return next((path for path in paths if path in self.makers), None)

    def inputs(self, output: Path) -> list[Path]:
        files = (self.file_of(c, name) for c in self.steps.get(output, []) for name in c.inputs)
        return [file for file in files if file]

    @cached_property
    def _users(self) -> dict[Path, list[Path]]:
        users = defaultdict(list)
        for output in self.makers:
            for file in dict.fromkeys(self.inputs(output)):
                users[file].append(output)
        return users

    def users(self, file: Path, *actions: Action) -> list[Path]:
        """What is made straight from a file, by any step or by the given kinds of step."""
        found = self._users.get(file, [])
        return [user for user in found if not actions or self.makers[user].action in actions]

    def downstream(self, files: Iterable[Path]) -> list[Path]:
        """The files, and all that is made from them."""
        return list(reached(files, self.users))

    def upstream(self, files: Iterable[Path]) -> list[Path]:
        """The files, and all that they are made from."""
        return list(reached(files, self.inputs))

    def is_made_by(self, file: Path, action: Action) -> bool:
        return file in self.makers and self.makers[file].action is action

    def contents(self, output: Path) -> Iterator[Path]:
        """Yield each input of a step, with the members in place of an archive."""
        for file in self.inputs(output):
            yield from self.inputs(file) if self.is_made_by(file, Action.ARCHIVE) else [file]

    def device_link_of(self, link: Path) -> Path:
        """The device-link object that a host link is given loose, or else that link itself."""
        files = self.inputs(link) if self.is_made_by(link, Action.LINK) else []
        return next((file for file in files if self.is_made_by(file, Action.DEVICE_LINK)), link)

    def output_of(self, step: Step) -> Path | None:
        """The file that the build makes for a step, if it is one of the build's."""
        output = real(step.output) if step.output else None
        if output and step.member:
            name = posixpath.basename(step.member)
            members = [file for file in dict.fromkeys(self.inputs(output)) if file.name == name]
            if len(members) > 1 and step.source:
                members = [m for m in members if real(step.source) in self.inputs(m)]
            return members[0] if len(members) == 1 and members[0] in self.makers else None
        if output in self.makers or not step.source:
            return output if output in self.makers else None
        users = self.users(real(step.source), Action.COMPILE, Action.LINK)
        return users[0] if len(users) == 1 else None

    def words(self, output: Path) -> list[tuple[str, ...]]:
        """The commands that make a file, to compare with those of another build."""
        return [command.words for command in self.steps.get(output, [])]

    def changed_from(self, other: "Flow") -> list[Path]:
        """The outputs that the other build makes by another command, or not at all."""
        return [output for output in self.makers if self.words(output) != other.words(output)]
