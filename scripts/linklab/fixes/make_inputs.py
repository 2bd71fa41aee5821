"""Adds, drops and moves the inputs of a command in a Makefile."""

import itertools
import os
import re
import shlex
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from linklab.binaries.installations import library_folders
from linklab.fixes.flow import Unplaceable, real
from linklab.fixes.make_editor import Edit, MakeEditor
from linklab.fixes.make_flags import add_flag
from linklab.fixes.make_steps import MakeBuild, Recipe
from linklab.fixes.make_variables import UNKNOWN
from linklab.fixes.make_words import (
    Word,
    appended,
    command_words,
    files_in,
    indirect_additions,
    inputs_in,
    name_for,
    prerequisite_words,
    variable_words,
)
from linklab.fixes.source_edits import inclusions
from linklab.model import actions as do
from linklab.model.command import Action, Command

_TOOLKIT_LIBRARY = re.compile(r"-l(?:cu|nv|npp)")


def add_input(editor: MakeEditor, output: Path, name: str, device: bool = False) -> None:
    command = editor.flow.makers[output]
    if spelling := _spelling_in(editor, command, name):
        if not device or spelling not in command.host_only_inputs:
            return None
        # nvlink never sees what goes through -Xlinker, so it is named a second time.
        name = str(editor.flow.file_of(command, spelling) or name)
    file = editor.flow.file_of(command, name)
    if file in editor.flow.downstream([output]):
        raise Unplaceable
    own = [i for i, s in enumerate(command.inputs) if editor.flow.file_of(command, s)]
    runtime = [i for i, spelling in enumerate(command.inputs) if "cudart" in spelling]
    position = len(command.inputs)
    if name.endswith(".o"):
        position = sum(spelling.endswith(".o") for spelling in command.inputs)
    elif file or name == "-lcudadevrt":
        # It may need the runtime, and any of the project's own inputs may need it.
        position = max(min(runtime, default=position), max(own, default=-1) + 1)
    try:
        _insert(editor, output, name, position)
    except Unplaceable:
        _insert(editor, output, name, len(command.inputs))
    if _TOOLKIT_LIBRARY.match(name) and (folder := _toolkit_folder(editor, command, name[2:])):
        add_flag(editor, output, f"-L{shlex.quote(str(folder))}", editor.twins(output))
    return None


def add_runtime(editor: MakeEditor, link: Path) -> None:
    command = editor.flow.makers[link]
    if not command.by_nvcc and not any("cudart" in name for name in command.inputs):
        add_input(editor, link, "-lcudart")


def _toolkit_folder(editor: MakeEditor, link: Command, library: str) -> Path | None:
    """The folder that a link needs with `-L`, to find a library of the build's toolkit."""

    def holds(folder: str | Path) -> bool:
        return any(os.path.exists(f"{folder}/lib{library}.{end}") for end in ("so", "a"))

    searches_toolkit = link.by_nvcc or any(s.startswith("-lcudart") for s in link.inputs)
    if any(holds(folder) or UNKNOWN in folder for folder in link.library_folders):
        return None
    if searches_toolkit and library != "cuda":
        return None
    tools = (command.words[0] for command in editor.flow.makers.values() if command.by_nvcc)
    own = (
        Path(tool).parent.parent / name
        for tool in tools
        if os.path.isabs(tool)
        for name in ("lib64", "lib")
    )
    folders = [*map(Path, link.library_folders), *own, *library_folders(real(link.output))]
    return next(filter(holds, (f / name for f in folders for name in ("", "stubs"))), None)


def _spelling_in(editor: MakeEditor, command: Command, name: str) -> str | None:
    """How a command names a file or a library, if it does."""
    file = editor.flow.file_of(command, name)
    same = (s for s in command.inputs if file and editor.flow.file_of(command, s) == file)
    return name if name in command.inputs else next(same, None)


def _lists(recipe: Recipe) -> list[list[Word]]:
    """Each list of words that may hold a command's inputs, the nearest first."""
    return [command_words(recipe), prerequisite_words(recipe), *variable_words(recipe)]


def _insert(editor: MakeEditor, output: Path, name: str, position: int) -> None:
    """Make a file or `-lname` an input, at this position or at one as good."""
    recipe = editor.build.recipes[output]
    old = recipe.command
    file = None if name.startswith("-l") else real(name)
    spelt = name_for(recipe, file, old.folder) if file else name
    ordered = old.action is Action.LINK and not old.any_order

    def goal(command: Command, _: MakeBuild) -> bool:
        inputs = list(command.inputs)
        places = [i for i, s in enumerate(inputs) if s == name or real(s) == file]
        if len(inputs) != len(old.inputs) + 1 or not places:
            return False
        between = inputs[places[-1] + 1 : position + 1] + inputs[position : places[-1]]
        del inputs[places[-1]]
        return tuple(inputs) == old.inputs and not (ordered and between)

    def guesses() -> Iterator[Edit]:
        words, variables = command_words(recipe), variable_words(recipe)
        needed: Edit = []
        if file in editor.flow.makers and _can_make(editor, recipe, file):
            needed = _waiting_for(editor, recipe, [file])
            yield needed
        for word in (w for some in [words[::-1], *variables] for w in some if inputs_in(recipe, w)):
            yield [(word.span.after, f" {spelt}"), *needed]
            yield [(word.span.before, f"{spelt} "), *needed]
        yield from ([edit, *needed] for edit in indirect_additions(recipe, spelt))

    editor.settle(output, goal, guesses(), editor.twins(output))


def wait_for_inputs(editor: MakeEditor, output: Path) -> None:
    """A link goes stale when its rule does not list all that it reads."""
    recipe = editor.build.recipes[output]
    built = [file for file in editor.flow.inputs(output) if file in editor.flow.makers]
    built = [file for file in built if _can_make(editor, recipe, file)]

    def goal(command: Command, build: MakeBuild) -> bool:
        waits = set(built) <= set(build.recipes[output].prerequisites)
        return waits and command.words == recipe.command.words

    # In a rule of many steps, such as `all`, an input may be made by an earlier line.
    if real(f"{recipe.makefile.scope.folder}/{recipe.target}") == output:
        with suppress(Unplaceable):
            editor.settle(output, goal, [_waiting_for(editor, recipe, built)])


def wait_for_included_source(editor: MakeEditor, dropped: Path | None) -> None:
    """Once its own object is gone, an edit of an included source must remake the includer's."""
    for output, _ in list(inclusions(editor.build.draft, editor.flow, dropped)):
        assert dropped
        recipe, source = editor.build.recipes[output], editor.flow.inputs(dropped)[0]
        folder = recipe.makefile.scope.folder
        if source in recipe.prerequisites or {"-MD", "-MMD"} & set(recipe.command.words):
            continue
        target, needed = (name_for(recipe, f, folder) for f in (folder / recipe.target, source))
        new = MakeBuild(
            editor.build.runs, editor.build.draft.replacing(appended(recipe, f"{target}: {needed}"))
        )
        # A recipe that compiles `$^` would be given the included source too.
        if not editor.flow.changed_from(new.flow):
            editor.build = new


def _can_make(editor: MakeEditor, recipe: Recipe, file: Path) -> bool:
    """Whether the recipe's own Makefile has a rule for a file."""
    folder = recipe.makefile.scope.folder
    own = editor.build.recipes[file].makefile is recipe.makefile
    named = (real(f"{folder}/{target}") for target in recipe.makefile.rules)
    return own and real(f"{folder}/{editor.build.recipes[file].target}") == file or file in named


def _waiting_for(editor: MakeEditor, recipe: Recipe, files: Iterable[Path]) -> Edit:
    """The edit that makes a recipe's rule wait for some files, if it does not yet."""
    folder = recipe.makefile.scope.folder
    listed = recipe.prerequisites
    names = "".join(f" {name_for(recipe, f, folder)}" for f in files if f not in listed)
    text = recipe.rule.listed
    end = text.part(0, len(text.value.rstrip())).span
    if not names:
        return []
    if end:
        return [(end.after, names)]
    twins = filter(editor.twins(real(recipe.command.output)), editor.build.recipes)
    targets = dict.fromkeys([recipe.target, *(editor.build.recipes[t].target for t in twins)])
    return [appended(recipe, f"{' '.join(targets)}:{names}")]


def drop_input(editor: MakeEditor, output: Path, name: str, keep_first: bool = False) -> None:
    recipe = editor.build.recipes[output]
    old = recipe.command
    file = editor.flow.file_of(old, name)
    same = {s for s in old.inputs if s == name or (file and editor.flow.file_of(old, s) == file)}
    first = next((i for i, s in enumerate(old.inputs) if s in same), -1) if keep_first else -1
    kept = sorted(s for i, s in enumerate(old.inputs) if s not in same or i == first)

    def unwanted(value: str) -> bool:
        value = re.sub("^-Wl,|^-Xlinker=", "", value)
        return value in same or real(os.path.join(old.folder, value)) == file

    def guesses() -> Iterator[Edit]:
        words, listed, *variables = _lists(recipe)
        stem = (file or Path(name)).name.partition(".")[0]
        whole = [w for w in words + listed if w.values and all(map(unwanted, w.values))]
        named = [word for word in words if word in whole]
        named += [a for a, b in itertools.pairwise(words) if a.text == "-Xlinker" and b in whole]
        # Left among the prerequisites, an unused object would still be made.
        if name.endswith(".o"):
            yield list(map(editor.removal, whole + named))
        yield list(map(editor.removal, named))
        yield from ([editor.removal(word)] for word in whole[::-1])
        for word in (w for some in variables for w in some[::-1] if len(w.values) == 1):
            if unwanted(word.values[0]) or Path(word.values[0]).name.split(".")[0] == stem:
                yield [editor.removal(word)]
        yield editor.without(words, unwanted)
        for word in words[::-1]:
            yield editor.without([word], unwanted)

    # A host link and its device link often take their objects from one variable.
    partners = [*editor.flow.device_links(output), *editor.flow.users(output, Action.LINK)]
    if keep_first:
        partners = [each for each in partners if file and editor.flow.inputs(each).count(file) > 1]
    shared = [] if old.action is Action.ARCHIVE else partners
    editor.settle(
        output,
        lambda new, _: sorted(new.inputs) == kept and not _is_dangling(new),
        guesses(),
        lambda other: other in shared or other == file,
    )


def _is_dangling(command: Command) -> bool:
    """Whether an -Xlinker has lost its value, and takes what follows."""
    words = itertools.pairwise([*command.words, "-o"])
    return any(word == "-Xlinker" and following == "-o" for word, following in words)


def drop_device_link(editor: MakeEditor, action: do.DropDeviceLink) -> None:
    if action.step.member and real(action.step.output) in editor.flow.makers:
        file, holders = editor.output_of(action.step), [real(action.step.output)]
    else:
        file = real(action.step.output)
        served = editor.flow.products(editor.output_of(action.link)) if action.link.output else None
        users = editor.flow.users(file)
        holders = [u for u in users if served is None or editor.flow.products(u) <= served]
    if not holders:
        raise Unplaceable
    for holder in holders:
        drop_input(editor, holder, str(file))


def move(editor: MakeEditor, output: Path, action: do.MoveInput) -> None:
    command = editor.flow.makers[output]
    name, after = (_spelling_in(editor, command, each) for each in (action.input, action.after))
    if not name or not after:
        raise Unplaceable
    place = len(command.inputs) - command.inputs[::-1].index(after)
    if name in command.inputs[place:]:
        return
    if not action.repeat:
        with suppress(Unplaceable):
            return _swap(editor, output, name, after)
    _insert(editor, output, name, place)


def _swap(editor: MakeEditor, output: Path, name: str, after: str) -> None:
    recipe = editor.build.recipes[output]
    old = recipe.command

    wanted = [each for each in old.inputs if each != name]
    wanted.insert(len(wanted) - wanted[::-1].index(after), name)

    def goal(command: Command, _: MakeBuild) -> bool:
        inputs = command.inputs
        in_order = _libraries(inputs) == _libraries(wanted)
        return (
            sorted(inputs) == sorted(wanted) and in_order and name in inputs[inputs.index(after) :]
        )

    def guesses() -> Iterator[Edit]:
        for words in _lists(recipe):
            moved = [word for word in words if name in files_in(recipe, word)]
            anchors = [word for word in words if after in files_in(recipe, word)]
            if moved and anchors and moved[-1] is not anchors[-1]:
                yield [editor.removal(moved[-1]), (anchors[-1].span.after, f" {moved[-1].text}")]

    editor.settle(output, goal, guesses(), editor.twins(output))


def _libraries(inputs: Iterable[str]) -> list[str]:
    return [name for name in inputs if not name.endswith(".o")]
