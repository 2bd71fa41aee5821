"""Expands GNU Make's variables and functions. `$(shell ...)` is never run."""

import glob
import os
import platform
import posixpath
import re
import shutil
from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

# Stands for text that only running a command could give.
UNKNOWN = "$(?)"
_DEEPEST = 60
_LONGEST = 4 << 20


class TooIntricate(Exception):
    """The Makefile recurses or grows beyond what is worth following."""


@dataclass(frozen=True)
class MakeVariable:
    value: str
    expanded: bool = True
    origin: str = "file"


def stem_of(pattern: str, word: str) -> str | None:
    """What the pattern's `%` stands for in the word, or None if it does not match."""
    head, percent, tail = pattern.partition("%")
    if not percent:
        return "" if pattern == word else None
    fits = len(word) >= len(head) + len(tail) and word.startswith(head) and word.endswith(tail)
    return word[len(head) : len(word) - len(tail)] if fits else None


def outside_references(text: str) -> Iterator[int]:
    """The offsets of the characters that are in no `$(...)`, `${...}` or `$x`."""
    index = 0
    while index < len(text):
        if text[index] == "$":
            index = _reference_end(text, index)
        else:
            yield index
            index += 1


def find_outside(text: str, characters: str) -> int:
    return next((i for i in outside_references(text) if text[i] in characters), -1)


def _reference_end(text: str, dollar: int) -> int:
    pair = {"(": "()", "{": "{}"}.get(text[dollar + 1 : dollar + 2])
    if not pair:
        return dollar + 2
    close = text.find(pair[1], dollar)
    if close > 0 and pair[0] not in text[dollar + 2 : close]:
        return close + 1
    depth = 0
    for index in range(dollar + 1, len(text)):
        depth += (text[index] == pair[0]) - (text[index] == pair[1])
        if not depth:
            return index + 1
    return len(text)


def split_arguments(text: str, most: int = -1) -> list[str]:
    """Split at the commas that are in no brackets, at most `most` times."""
    parts: list[str] = []
    depth = start = 0
    for index, character in enumerate(text):
        depth += (character in "({") - (character in ")}")
        if character == "," and not depth and len(parts) != most:
            parts.append(text[start:index])
            start = index + 1
    return [*parts, text[start:]]


def _patsubst(pattern: str, new: str, text: str) -> list[str]:
    stems = ((word, stem_of(pattern.strip(), word)) for word in text.split())
    return [word if stem is None else new.replace("%", stem, 1) for word, stem in stems]


def _filter(patterns: str, text: str, keep: bool) -> list[str]:
    if UNKNOWN in patterns and keep:
        return [UNKNOWN]
    return [
        w for w in text.split() if any(stem_of(p, w) is not None for p in patterns.split()) == keep
    ]


def _words(first: str, last: str, text: str) -> list[str]:
    known = first.strip().isdecimal() and last.strip().isdecimal()
    return text.split()[int(first) - 1 : int(last)] if known else [UNKNOWN]


# Each function of text alone: how many arguments it takes, and its words.
_FUNCTIONS: dict[str, tuple[int, Callable[..., Sequence[str]]]] = {
    "subst": (3, lambda old, new, text: [text.replace(old, new) if old else text]),
    "patsubst": (3, _patsubst),
    "strip": (1, str.split),
    "findstring": (2, lambda part, text: [part] * (part in text)),
    "filter": (2, lambda patterns, text: _filter(patterns, text, True)),
    "filter-out": (2, lambda patterns, text: _filter(patterns, text, False)),
    "sort": (1, lambda text: sorted(set(text.split()))),
    "word": (2, lambda number, text: _words(number, number, text)),
    "wordlist": (3, _words),
    "words": (1, lambda text: [str(len(text.split()))]),
    "firstword": (1, lambda text: text.split()[:1]),
    "lastword": (1, lambda text: text.split()[-1:]),
    "dir": (1, lambda text: [w[: w.rfind("/") + 1] or "./" for w in text.split()]),
    "notdir": (1, lambda text: [posixpath.basename(w) for w in text.split()]),
    "suffix": (1, lambda text: [posixpath.splitext(w)[1] for w in text.split()]),
    "basename": (1, lambda text: [posixpath.splitext(w)[0] for w in text.split()]),
    "addprefix": (2, lambda prefix, text: [prefix + w for w in text.split()]),
    "addsuffix": (2, lambda suffix, text: [w + suffix for w in text.split()]),
    "error": (1, lambda _: []),
    "warning": (1, lambda _: []),
    "info": (1, lambda _: []),
}


@dataclass(frozen=True)
class Scope:
    """The variables that one place in a Makefile sees. `evaluate` serves `$(eval ...)`."""

    folder: Path
    variables: ChainMap[str, MakeVariable]
    evaluate: Callable[[str], None]
    depth: int = 0

    def child(self, values: dict[str, str] | None = None) -> "Scope":
        local = {name: MakeVariable(value) for name, value in (values or {}).items()}
        return replace(self, variables=self.variables.new_child(local))

    def assign(self, name: str, operator: str, text: str, origin: str = "file") -> None:
        old = self.variables.get(name)
        if old and old.origin in ("command line", "override") and origin == "file":
            return
        if operator == "+=" and old:
            added = self.expand(text) if old.expanded else text
            self.variables[name] = MakeVariable(
                f"{old.value} {added}".strip(), old.expanded, origin
            )
        elif operator == "!=":
            self.variables[name] = MakeVariable(self._shell(self.expand(text)), True, origin)
        elif operator.startswith(":"):
            self.variables[name] = MakeVariable(self.expand(text), True, origin)
        elif operator != "?=" or not old:
            self.variables[name] = MakeVariable(text, False, origin)

    def value(self, name: str) -> str:
        variable = self.variables.get(name)
        if not variable or variable.expanded:
            return variable.value if variable else ""
        if self.depth > _DEEPEST:
            raise TooIntricate
        return replace(self, depth=self.depth + 1).expand(variable.value)

    def expand(self, text: str) -> str:
        parts, index = [], 0
        while (dollar := text.find("$", index)) >= 0:
            end = _reference_end(text, dollar)
            inside = text[dollar + 1 : end]
            inside = inside[1:-1] if len(inside) > 1 else inside
            parts += [text[index:dollar], "$" if inside == "$" else self._reference(inside)]
            index = end
        result = "".join(parts) + text[index:]
        if len(result) > _LONGEST:
            raise TooIntricate
        return result

    def _reference(self, inside: str) -> str:
        if call := re.match(r"([a-z-]+)\s+(.*)", inside, re.DOTALL):
            return self._function(call[1], call[2])
        name, _, substitution = self.expand(inside).partition(":")
        old, equals, new = substitution.partition("=")
        if not equals:
            return self.value(name)
        percent = "" if "%" in old else "%"
        return " ".join(_patsubst(percent + old, percent + new, self.value(name)))

    def _function(self, name: str, text: str) -> str:
        if name in _FUNCTIONS:
            count, function = _FUNCTIONS[name]
            arguments = list(map(self.expand, split_arguments(text, count - 1)))
            return " ".join(function(*arguments)) if len(arguments) == count else UNKNOWN
        if name in ("if", "or", "and", "foreach", "call"):
            return self._control(name, text)
        text = self.expand(text)
        variable = self.variables.get(text.strip())
        match name:
            case "wildcard":
                return " ".join(self.matching(text.split()))
            case "abspath" | "realpath":
                return " ".join(os.path.abspath(self.folder / word) for word in text.split())
            case "value":
                return variable.value if variable else ""
            case "origin":
                return variable.origin if variable else "undefined"
            case "shell":
                return self._shell(text)
            case "eval":
                self.evaluate(text)
                return ""
        return UNKNOWN

    def _control(self, name: str, text: str) -> str:
        """The functions that choose which of their arguments to expand."""
        arguments = split_arguments(text, 2 if name in ("if", "foreach") else -1)
        first, second, third, *_ = [*arguments, "", ""]
        if name == "if":
            return self.expand(second if self.expand(first).strip() else third)
        if name == "foreach":
            words = self.expand(second).split()
            return " ".join(self.child({first.strip(): word}).expand(third) for word in words)
        if name == "call":
            values = {str(n): self.expand(argument) for n, argument in enumerate(arguments)}
            return self.child(values).value(values["0"].strip())
        for argument in arguments:
            value = self.expand(argument).strip()
            if bool(value) == (name == "or"):
                break
        return value

    def matching(self, patterns: Sequence[str]) -> list[str]:
        found = (glob.glob(p, root_dir=self.folder, recursive=True) for p in patterns)
        return [name for names in found for name in sorted(names)]

    def _shell(self, command: str) -> str:
        """Answer the questions that Makefiles commonly put to the shell."""
        words = [word.strip("'\"\\") for word in re.sub(r"2>\S+", "", command).split()]
        match words:
            case ["pwd"]:
                return str(self.folder)
            case ["uname"] | ["uname", "-s"]:
                return platform.system()
            case ["uname", "-m"]:
                return platform.machine()
            case ["which", program] | ["command", "-v", program]:
                return shutil.which(program) or ""
            case ["ls", *patterns] if "|" not in patterns:
                return " ".join(self.matching(patterns))
            case ["find", *_] if found := re.fullmatch(
                r"find((?: [^-]\S*)+)(?: -type f)?((?:(?: -or?)? -name \S+)+)(?: -type f)?",
                " ".join(words),
            ):
                names = self.matching([f"{folder}/**/*" for folder in found[1].split()])
                patterns = re.findall(r"-name (\S+)", found[2])
                return " ".join(n for n in names if any(Path(n).match(p) for p in patterns))
        return UNKNOWN
