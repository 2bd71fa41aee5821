"""Changes the options of a command in a Makefile."""

import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from linklab.fixes.flow import machine_code, target_flags, target_words
from linklab.fixes.make_editor import Edit, MakeEditor, Sharing
from linklab.fixes.make_steps import MakeBuild, Recipe
from linklab.fixes.make_words import (
    Word,
    command_words,
    indirect_additions,
    inputs_in,
    nvcc_for,
    target_options,
    variable_words,
)
from linklab.model.command import Action, Command
from linklab.observe import options


def flags_of(text: str) -> set[str]:
    """Options as `Command.flags` has them."""
    return {f"{name}={value}" if value else name for name, value, _ in options.read(text.split())}


def add_flag(
    editor: MakeEditor, output: Path, flag: str, shared: Sharing = lambda _: False
) -> None:
    recipe = editor.build.recipes[output]
    words = command_words(recipe)
    wanted = flags_of(flag)
    names = {each.partition("=")[0] for each in wanted} - {"-L", "-rpath"}

    def is_rival(value: str) -> bool:
        return "=" in value and any(f.partition("=")[0] in names for f in flags_of(value))

    def goal(command: Command, _: MakeBuild) -> bool:
        if flag == "-rdc=true":
            return command.relocatable and not command.flags & {"-rdc=false", "-dw"}
        return wanted <= command.flags and not any(map(is_rival, command.flags - wanted))

    def guesses() -> Iterator[Edit]:
        for some in [words, *variable_words(recipe)]:
            yield [(w.span, flag) for w in some if len(w.values) == 1 and is_rival(w.text)]
        if flag == "-rdc=true":
            for some in [words, *variable_words(recipe)]:
                yield [(word.span, "-dc") for word in some if word.text in ("-c", "-dw")]
        yield from _flag_guesses(editor, recipe, flag)

    editor.settle(output, goal, guesses(), shared)


def _flag_guesses(editor: MakeEditor, recipe: Recipe, flag: str) -> Iterator[Edit]:
    """Put a flag in the recipe, or else in what the recipe draws on."""
    words = command_words(recipe)
    for last, word in itertools.pairwise(words):
        if word.text in ("-c", "-dc", "-dlink", "-o") or inputs_in(recipe, word):
            yield [(last.span.after, f" {flag}")]
            break
    yield from ([edit] for edit in indirect_additions(recipe, flag))


def drop_flag(editor: MakeEditor, output: Path, flag: str) -> None:
    recipe = editor.build.recipes[output]
    unwanted, old = flags_of(flag), recipe.command

    def is_part(value: str) -> bool:
        found = flags_of(value)
        return bool(found) and found <= unwanted

    def removal(words: list[Word]) -> Edit:
        edit = list(editor.without(words, is_part))
        for last, word in itertools.pairwise(words):
            if last.text in ("-Xcompiler", "-maxrregcount") and is_part(f"{last.text} {word.text}"):
                edit += [editor.removal(last), editor.removal(word)]
        return edit

    def goal(command: Command, _: MakeBuild) -> bool:
        kept = old.action is Action.COMPILE or command.inputs == old.inputs
        return command.flags == old.flags - unwanted and kept

    lists = [*variable_words(recipe), command_words(recipe)]
    editor.settle(output, goal, map(removal, lists))


def set_architectures(
    editor: MakeEditor, output: Path, architectures: Sequence[str], shared: Sharing
) -> None:
    recipe = editor.build.recipes[output]
    old, wanted = recipe.command, machine_code(architectures)
    spelling = nvcc_for(editor.build, recipe, architectures)[1]
    # Words whose value is unknown may be the very ones that are wrong.
    is_checkable = bool(wanted and target_flags(old))
    if is_checkable and not options.images(
        options.read(recipe.scope.expand(spelling).split()), False
    ):
        spelling = " ".join(target_words(architectures))

    def goal(command: Command, _: MakeBuild) -> bool:
        made = machine_code(command.architectures)
        others = command.flags - target_flags(command) >= old.flags - target_flags(old)
        as_spelt = flags_of(recipe.scope.expand(spelling)) >= target_flags(command)
        right = made == wanted if made or is_checkable else as_spelt
        return bool(target_flags(command)) and others and right

    def guesses() -> Iterator[Edit]:
        lists = [command_words(recipe), *variable_words(recipe)]
        present = machine_code(old.architectures)
        if len(present) == len(wanted) == 1:
            number = re.compile(rf"(?<![^\W_]){min(present)[3:]}\b")
            for words in lists:
                hits = (word for word in words if number.search(word.text))
                yield [(word.span, number.sub(min(wanted)[3:], word.text)) for word in hits]
        for words in lists:
            if chosen := target_options(words):
                yield [(chosen[0].span, spelling), *map(editor.removal, chosen[1:])]
        yield from _flag_guesses(editor, recipe, spelling)

    editor.settle(output, goal, guesses(), shared)
