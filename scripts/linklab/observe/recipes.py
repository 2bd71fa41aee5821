"""Reads the shell lines that a build system reports, with their loops and wildcards expanded."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from glob import glob

from linklab.model.command import Command, Origin
from linklab.observe import commands, shell

_OPENERS = ("do", "then", "else", "{", "!")
_WRAPPER = re.compile(r"\w+=.*|(?:.*/)?(?:s?ccache|distcc|env|exec|nice|time)", re.DOTALL)
_MOST_COMMANDS = 100_000


@dataclass(frozen=True)
class Invocation:
    """One program that a build starts."""

    words: tuple[str, ...]
    folder: str
    origin: Origin
    is_conditional: bool = False
    """It stands under an `if` or the like, so it may not run."""

    def moved(self, move: Callable[[str], str]) -> "Invocation":
        """The same, in another copy of the project."""
        return replace(self, words=tuple(map(move, self.words)), folder=move(self.folder))


def invocations(line: str, folder: str, origin: Origin) -> Iterator[Invocation]:
    """Yield each simple command of a line, in the folder that `cd` has led to."""
    folders = [folder]
    conditions = 0
    for words in _unrolled(list(_bare(line))):
        if words == ["("]:
            folders.append(folders[-1])
        elif words == [")"]:
            folders = folders[:-1] or folders
        elif words[0] == "cd":
            folders[-1] = os.path.normpath(os.path.join(folders[-1], words[-1]))
        elif words[0] in ("if", "case"):
            conditions += 1
        elif words[0] in ("fi", "esac"):
            conditions -= 1
        else:
            while len(words) > 1 and _WRAPPER.fullmatch(words[0]):
                words = words[1:]
            yield Invocation(tuple(words), folders[-1], origin, conditions > 0)


def _bare(line: str) -> Iterator[list[str]]:
    """Drop the keywords before each command, and set a subshell's parentheses apart."""
    for words in shell.simple_commands(line):
        while words and words[0] in _OPENERS:
            words = words[1:]
        if words and words[0].startswith("("):
            yield ["("]
            words = [words[0][1:], *words[1:]]
        text = "".join(words)
        closes = text.endswith(")") and text.count(")") > text.count("(")
        if closes:
            words = [*words[:-1], words[-1][:-1]]
        if any(words):
            yield list(filter(None, words))
        if closes:
            yield [")"]


def _unrolled(steps: list[list[str]]) -> list[list[str]]:
    """Repeat the body of each `for` loop, from the innermost out."""
    bodies: list[list[list[str]]] = [[]]
    for words in steps:
        if words[0] == "for":
            bodies.append([words])
        elif words[0] == "done" and len(bodies) > 1:
            head, *body = bodies.pop()
            for value in head[3:]:
                if len(bodies[-1]) < _MOST_COMMANDS:
                    bodies[-1] += [[_set(w, head[1], value) for w in step] for step in body]
        else:
            bodies[-1].append(words)
    return bodies[0]


def _set(word: str, name: str, value: str) -> str:
    """Expand `$f`, `${f}` and `${f%.cu}`. A wildcard stays unknown, as it is several values."""
    if "*" in value:
        return word
    name = re.escape(name)
    reference = rf"\${name}\b|\$\{{{name}(?:%%?([\w.]*))?\}}"
    return re.sub(reference, lambda found: value.removesuffix(found[1] or ""), word)


def read(started: Iterable[Invocation]) -> Iterator[Command]:
    """Yield the compiles, archives and links. A wildcard also takes what earlier steps make."""
    made: dict[str, list[str]] = defaultdict(list)
    for each in started:
        words = [name for word in each.words for name in _matches(word, each.folder, made)]
        for command in commands.from_words(words, each.folder):
            # A tool's name that is not the first word is only echoed, or the like.
            if len(command.words) == len(words):
                folder, name = os.path.split(command.output)
                made[folder].append(name)
                is_known = command.complete and not each.is_conditional
                yield replace(command, origin=each.origin, complete=is_known)


def _matches(word: str, folder: str, made: dict[str, list[str]]) -> list[str]:
    if "*" not in word or word.startswith("-"):
        return [word]
    parent, pattern = os.path.split(word)
    coming = made.get(os.path.normpath(os.path.join(folder, parent)), [])
    names = {os.path.join(parent, name) for name in coming if fnmatchcase(name, pattern)}
    return sorted(names.union(glob(word, root_dir=folder))) or [word]
