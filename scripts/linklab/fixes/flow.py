"""How a build's commands feed one another."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path

from linklab.model.actions import Step
from linklab.model.command import Action, Command


class Unplaceable(Exception):
    """No edit is known that would safely carry out an action."""


_real_folder = cache(os.path.realpath)


def real(path: str) -> Path:
    """The one spelling of an input or output. A library's versioned names stay apart."""
    folder, name = os.path.split(os.path.abspath(path))
    return Path(_real_folder(folder), name)


def machine_code(architectures: Iterable[str]) -> set[str]:
    """The GPUs for which there is code to link, as `sm_NN`."""
    return {f"sm_{name.partition('_')[2]}" for name in architectures if name[:7] != "compute"}


def target_flags(command: Command) -> frozenset[str]:
    return frozenset(f for f in command.flags if f.startswith(("-arch=", "-gencode=", "-code=")))


def target_words(architectures: Sequence[str]) -> list[str]:
    """nvcc's options for these architectures."""
    gpus = [name for name in architectures if name[:7] != "compute"] or list(architectures)
    if len(gpus) == 1:
        return [f"-arch={gpus[0].replace('lto', 'sm')}"]
    numbers = (name.partition("_")[2] for name in gpus)
    return [f"-gencode=arch=compute_{number},code=sm_{number}" for number in numbers]


class Flow:
    """A build's commands, by the file that each one makes. The first to make a file counts."""

    def __init__(self, commands: Iterable[Command]) -> None:
        self.makers: dict[Path, Command] = {}
        self._inputs: dict[Path, list[str]] = defaultdict(list)
        for command in commands:
            output = real(command.output)
            first = self.makers.setdefault(output, command)
            # An archive may be filled by several commands.
            if first is command or first.action is command.action is Action.ARCHIVE:
                self._inputs[output] += command.inputs

    def file_of(self, command: Command, spelling: str) -> Path | None:
        """The file that an input stands for. It is None for a library of the system."""
        if not spelling.startswith("-l"):
            return real(spelling)
        stem = spelling[2:]
        names = [stem[1:]] if stem.startswith(":") else [f"lib{stem}.so", f"lib{stem}.a"]
        paths = (real(f"{folder}/{name}") for folder in command.library_folders for name in names)
        return next((path for path in paths if path in self.makers), None)

    def inputs(self, output: Path) -> list[Path]:
        files = (self.file_of(self.makers[output], name) for name in self._inputs.get(output, []))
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
        found = list(seen := dict.fromkeys(files))
        for file in found:
            new = [user for user in self.users(file) if user not in seen]
            seen |= dict.fromkeys(new)
            found += new
        return found

    def can_remake(self, output: Path) -> bool:
        """Whether the build makes a file, and all that it starts from is there."""
        needed = [output]
        for file in needed:
            needed += [each for each in self.inputs(file) if each not in needed]
        return output in self.makers and all(f in self.makers or f.exists() for f in needed)

    def is_made_by(self, file: Path, action: Action) -> bool:
        return file in self.makers and self.makers[file].action is action

    def contents(self, output: Path) -> Iterator[tuple[Path, Path]]:
        """Yield each input of a step, or each of its members, and the input that holds it."""
        for file in self.inputs(output):
            members = self.inputs(file) if self.is_made_by(file, Action.ARCHIVE) else [file]
            yield from ((member, file) for member in members)

    def device_links(self, product: Path) -> list[Path]:
        """The device-link objects that a host link is given, loose or in archives."""
        files = (file for file, _ in self.contents(product))
        return [file for file in files if self.is_made_by(file, Action.DEVICE_LINK)]

    def own_device_links(self, output: Path) -> list[Path]:
        """Those that a host link or an archive is given loose."""
        files = [] if self.is_made_by(output, Action.DEVICE_LINK) else self.inputs(output)
        return [file for file in files if self.is_made_by(file, Action.DEVICE_LINK)]

    def output_of(self, step: Step) -> Path | None:
        """The file that the build makes for a step, if it is one of the build's."""
        output = real(step.output) if step.output else None
        if output and step.member:
            name = posixpath.basename(step.member)
            members = [file for file in dict.fromkeys(self.inputs(output)) if file.name == name]
            if len(members) > 1 and step.source:
                members = [m for m in members if real(step.source) in self.inputs(m)]
            return members[0] if len(members) == 1 else None
        if output in self.makers or not step.source:
            return output if output in self.makers else None
        users = self.users(real(step.source), Action.COMPILE, Action.LINK)
        return users[0] if len(users) == 1 else None

    def products(self, file: Path) -> set[Path]:
        """The programs and shared libraries that a file ends up in."""
        return {each for each in self.downstream([file]) if self.is_made_by(each, Action.LINK)}

    def changed_from(self, other: "Flow") -> list[Path]:
        """The outputs that the other build makes by another command, or not at all."""
        words = {output: command.words for output, command in other.makers.items()}
        return [output for output, each in self.makers.items() if words.get(output) != each.words]
