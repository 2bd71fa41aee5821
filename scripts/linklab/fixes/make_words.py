"""The words of a Makefile that give rise to a command, and how to spell new ones in its style."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from linklab.fixes.draft import Span
from linklab.fixes.flow import machine_code, real, target_flags, target_words
from linklab.fixes.make_rules import CONTINUATION, Text
from linklab.fixes.make_steps import MakeBuild, Recipe
from linklab.fixes.make_variables import Scope, outside_references
from linklab.model.command import Action
from linklab.observe import options, shell

_WORD = re.compile(r"""(?:[^\s"';]|"[^"]*"|'[^']*')+|;""")
_REFERENCE = re.compile(r"\$[({]([\w.-]+)")
_CALLED = re.compile(r"\$[({]call +([\w.-]+)")
_COMPUTED_NAME = re.compile(r"\$[({]([\w.-]+)\$")
_TARGET_OPTIONS = ("-arch", "-gencode", "-code")
# What a word of a compile must be free of, to serve another command.
_OWN_OPTIONS = re.compile(r"|-(?:c|dc|dw|o|x|M.*|dlink|shared|l)")


@dataclass(frozen=True)
class Word:
    """A word as written, and the words that it becomes."""

    span: Span
    text: str
    values: tuple[str, ...]


def words_of(text: Text, scope: Scope) -> list[Word]:
    if not text.span:
        return []
    line = CONTINUATION.sub(lambda found: " " * len(found[0]), text.value)
    outside = set(outside_references(line))
    masked = "".join(each if index in outside else "$" for index, each in enumerate(line))
    words: list[Word] = []
    for found in _WORD.finditer(masked):
        written = line[found.start() : found.end()]
        # A first word such as `$(QUIET)$(CXX)` may bring make's `@` with it.
        value = scope.expand(written).lstrip("" if words else "@")
        values = (v for some in shell.simple_commands(value) for v in some)
        words.append(Word(text.span.part(*found.span()), written, tuple(values)))
    return words


def command_words(recipe: Recipe) -> list[Word]:
    """The words of the recipe's line that make up its command, from the tool on."""
    prefix = len(recipe.line.value) - len(recipe.line.value.lstrip("@+- \t"))
    words: list[Word] = []
    for word in words_of(recipe.line.part(prefix), recipe.scope):
        if word.text in ("&&", ";", "||", "|") or re.match(r"\d?>|#", word.text):
            words = []
        elif words or recipe.command.words[0] in word.values:
            words.append(word)
            values = tuple(value for each in words for value in each.values)
            if values[-len(recipe.command.words) :] == recipe.command.words:
                return words
    return []


def prerequisite_words(recipe: Recipe) -> list[Word]:
    rules = [recipe.rule, *recipe.makefile.rules.get(recipe.target, [])]
    return list(dict.fromkeys(w for rule in rules for w in words_of(rule.listed, recipe.scope)))


def variable_words(recipe: Recipe) -> Iterator[list[Word]]:
    """The value in each assignment to a variable that the command or its rule draws on."""
    texts = [recipe.line.value, *(word.text for word in prerequisite_words(recipe))]
    assignments = recipe.makefile.assignments

    def named_in(text: str) -> list[str]:
        """A computed name, as in `$(cmd_$1)`, may be that of any variable that starts so."""
        stems = tuple(_COMPUTED_NAME.findall(text))
        computed = [each.name for each in assignments if each.name.startswith(stems)]
        return list(dict.fromkeys(_REFERENCE.findall(text) + _CALLED.findall(text) + computed))

    names = named_in(" ".join(texts))
    for name in names:
        for assignment in assignments:
            if assignment.name == name:
                names += [n for n in named_in(assignment.text.value) if n not in names]
                yield words_of(assignment.text, recipe.scope)


def files_in(recipe: Recipe, word: Word) -> list[str]:
    """What a word names, each spelt as in `Command.inputs`."""
    folder = recipe.command.folder
    return [v if v[:1] == "-" else os.path.normpath(os.path.join(folder, v)) for v in word.values]


def inputs_in(recipe: Recipe, word: Word) -> list[str]:
    return [name for name in files_in(recipe, word) if name in recipe.command.inputs]


def name_for(recipe: Recipe, file: Path, folder: str | Path) -> str:
    """Spell a file as the Makefile's own rules do, or else by its path from `folder`."""
    makefile = recipe.makefile
    if Path(folder) == makefile.scope.folder:
        rules = (r for name, some in makefile.rules.items() if file.name in name for r in some)
        for word in (word for rule in rules for word in words_of(rule.header, makefile.scope)):
            text = word.text.partition(":")[0]
            if real(f"{folder}/{makefile.scope.expand(text)}") == file:
                return text
        for word in (w for r in makefile.patterns for w in words_of(r.header, makefile.scope)[:1]):
            text = f"{os.path.dirname(word.text.partition(':')[0])}/{file.name}"
            if "$" in text and real(os.path.join(folder, makefile.scope.expand(text))) == file:
                return text
    path = os.path.relpath(file, folder)
    return shlex.quote(str(file) if path.startswith("../../../") else path).replace("$", "$$")


def appended(recipe: Recipe, statement: str) -> tuple[Span, str]:
    """Put a statement at the end of a recipe's Makefile, where a rule cannot become the goal."""
    file, text = recipe.makefile.file, recipe.makefile.text
    gap = "\n" if text.endswith("\n") else "\n\n"
    return Span(file, len(text), len(text)), f"{gap}{statement}\n"


def indirect_additions(recipe: Recipe, text: str) -> Iterator[tuple[Span, str]]:
    """Ways to add words to a command without touching its line, which make may have built in.

    They go on a line of a `define`, or in one of the line's variables for this target alone.
    """
    for body in (each.text for each in recipe.makefile.assignments if "\t" in each.text.value):
        for line in re.finditer(r"^\t.*[^\s\\]$", body.value, re.MULTILINE):
            if span := body.part(*line.span()).span:
                yield span.after, f" {text}"
    target = name_for(recipe, real(f"{recipe.scope.folder}/{recipe.target}"), recipe.scope.folder)
    names = _REFERENCE.findall(recipe.line.value)
    for name in names[1:] + names[:1]:
        yield appended(recipe, f"{target}: {name} += {text}")


def nvcc_for(build: MakeBuild, recipe: Recipe, architectures: Sequence[str]) -> tuple[str, str]:
    """Spell nvcc, and its options for some architectures, for a new line beside a recipe.

    Where a compile has the same architectures, its words are reused if they mean the same here.
    """
    compiles = [
        each
        for each in build.recipes.values()
        if each.command.by_nvcc and each.command.action is not Action.ARCHIVE
    ]
    wanted = machine_code(architectures)
    compiles.sort(
        key=lambda each: (
            machine_code(each.command.architectures) != wanted,
            not target_flags(each.command),
            each.makefile is not recipe.makefile,
        )
    )
    literal = " ".join(target_words(architectures))
    if not compiles:
        return "nvcc", literal
    model = compiles[0]
    words = command_words(model)
    if model.makefile is not recipe.makefile and not _mean_the_same(words, model, recipe):
        words = []
    # The word for nvcc may bring options with it, such as -ccbin.
    extras = model.command.words[1 : len(words[0].values)] if words else ()
    is_plain = words and not any(_OWN_OPTIONS.fullmatch(o.name) for o in options.read(extras))
    tool = words[0].text if is_plain else model.command.words[0]
    # `native`, `all` and a value that only the shell knows name no architecture.
    if machine_code(model.command.architectures) not in (wanted, set()):
        return tool, literal
    if not target_flags(model.command):
        return tool, literal
    return tool, " ".join(word.text for word in _reusable(words)) or literal or _targets(model)


def _mean_the_same(words: Sequence[Word], model: Recipe, recipe: Recipe) -> bool:
    """Whether another Makefile's tool and architectures hold here, as from a common include."""
    texts = [word.text for word in [*words[:1], *target_options(words[1:])]]
    return all(model.scope.expand(t) == recipe.scope.expand(t) for t in texts)


def target_options(words: Sequence[Word]) -> list[Word]:
    """The words that hold an architecture option or its value."""
    return [
        word
        for last, word in zip([None, *words], words, strict=False)
        if (last and last.values and options.read(last.values[-1:])[:1] in _BARE_OPTIONS)
        or any(option.name in _TARGET_OPTIONS for option in options.read(word.values))
    ]


_BARE_OPTIONS = [[options.Option(name)] for name in _TARGET_OPTIONS]


def _reusable(words: Sequence[Word]) -> list[Word]:
    chosen = target_options(words[1:])
    given = options.read(value for word in chosen for value in word.values)
    return [] if any(_OWN_OPTIONS.fullmatch(option.name) for option in given) else chosen


def _targets(model: Recipe) -> str:
    return " ".join(sorted(target_flags(model.command)))
