"""Gives a Makefile a step that it lacks: a device link, a compile by nvcc, an archive."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from linklab.fixes.draft import Span
from linklab.fixes.flow import Unplaceable, real
from linklab.fixes.make_editor import Edit, MakeEditor
from linklab.fixes.make_flags import add_flag
from linklab.fixes.make_inputs import add_input, add_runtime
from linklab.fixes.make_steps import MakeBuild, Recipe
from linklab.fixes.make_variables import UNKNOWN
from linklab.fixes.make_words import (
    Word,
    appended,
    command_words,
    files_in,
    inputs_in,
    name_for,
    nvcc_for,
    prerequisite_words,
    variable_words,
)
from linklab.model import actions as do
from linklab.model.command import Action, Command

_PIC = "-Xcompiler -fPIC"
_COMMON_OPTION = re.compile(r"-[IDU].*|-std=c\+\+.*|-O[0-3]|-g|-MM?D|-MP")


def add_device_link(editor: MakeEditor, output: Path, action: do.AddDeviceLink) -> None:
    """Add a line to the link's own recipe, so that the two can never be out of step."""
    recipe = editor.build.recipes[output]
    old = recipe.command
    files = [editor.flow.file_of(old, name) or Path(name) for name in action.inputs]
    if loose := editor.flow.own_device_links(output):
        for file in files:
            add_input(editor, loose[0], str(file), device=True)
        return
    words = command_words(recipe)
    holders = [w for w in words if inputs_in(recipe, w)]
    if not holders or not files or not recipe.line.span:
        raise Unplaceable
    nvcc, targets = nvcc_for(editor.build, recipe, action.architectures)
    makers = (editor.flow.makers.get(each) for each, _ in editor.flow.contents(output))
    lto = any(maker and "-dlto" in maker.flags for maker in makers)
    given = recipe.scope.expand(targets)
    flags = ["-dlto"] * lto + [_PIC] * action.position_independent
    flags = [flag for flag in flags if flag.split()[-1] not in given]
    after_o = [b.text for a, b in zip(words, words[1:], strict=False) if a.text == "-o"]
    is_target = real(f"{old.folder}/{recipe.target}") == output
    stem = "$@" if is_target else after_o[0] if after_o else name_for(recipe, output, old.folder)
    made = f"{stem}.dlink.o"
    # Whatever stands before the link on its line, such as `cd` or `@`, serves the new one too.
    start = Span(recipe.line.span.file, recipe.line.span.start, words[0].span.start)
    prefix = re.sub(r"^([@\s]*(?:cd \S+ *(?:&&|;) *)?).*", r"\1", editor.build.draft.at(start))
    alone = prefix == editor.build.draft.at(start) and recipe.rule.header.value.count(";") == 0

    def inputs() -> list[str]:
        """Reuse each word of the link that names nothing but objects and wanted archives."""
        reused, left = [], list(files)
        for word in holders:
            named = [real(name) for name in files_in(recipe, word)]
            if all(f in files or f.suffix == ".o" for f in named) and set(named) & set(left):
                reused.append(word.text)
                left = [file for file in left if file not in named]
        return reused + [name_for(recipe, file, old.folder) for file in left]

    line = " ".join(filter(None, [nvcc, targets, *flags, "-dlink", *inputs(), "-o", made]))
    joint = f"\n\t{prefix}" if alone else " && "
    edit = [(words[0].span.before, line + joint), (holders[0].span.before, f"{made} ")]

    def goal(_: Command, build: MakeBuild) -> bool:
        flow = build.flow
        own = (d for d in flow.own_device_links(output) if flow.users(d) == [output])
        return any(set(flow.inputs(d)) >= set(files) for d in own)

    editor.settle(output, goal, [edit], editor.twins(output))
    add_runtime(editor, output)
    if not any("cudadevrt" in name for name in old.inputs):
        add_input(editor, output, "-lcudadevrt")


def compile_as_cuda(editor: MakeEditor, output: Path, architectures: Sequence[str]) -> None:
    recipe = editor.build.recipes[output]
    old, folder = recipe.command, recipe.makefile.scope.folder
    if old.by_nvcc:
        add_flag(editor, output, "-x cu")
        return add_flag(editor, output, "-rdc=true")
    line = _new_compile(editor, recipe, architectures, "-x cu -dc")
    source, target = (name_for(recipe, real(n), folder) for n in (old.inputs[0], old.output))

    def guesses() -> Iterator[Edit]:
        if words := command_words(recipe):
            whole = Span(words[0].span.file, words[0].span.start, words[-1].span.end)
            if "%" not in recipe.rule.header.value:
                yield [(whole, f"{line} $< -o $@")]
                yield [(whole, f"{line} {source} -o {target}")]
        yield _new_rule(recipe, target, source, line)

    editor.settle(output, lambda new, _: new.as_cuda and new.inputs == old.inputs, guesses())
    return None


def add_source(editor: MakeEditor, output: Path, action: do.AddSource) -> None:
    source, link = real(action.source), editor.build.recipes[output]
    compiles = [file for file, _ in editor.flow.contents(output) if file in editor.flow.makers]
    compiles = [c for c in compiles if editor.flow.is_made_by(c, Action.COMPILE)]
    compiles.sort(
        key=lambda each: (
            editor.flow.inputs(each)[0].suffix != source.suffix,
            editor.flow.inputs(each)[0].parent != source.parent,
        )
    )

    def goal(_: Command, build: MakeBuild) -> bool:
        flow = build.flow
        held = [f for f, _ in flow.contents(output) if source in [f, *flow.inputs(f)[:1]]]
        return len(held) == 1 and (held[0] == source or _has_its_folder(build.recipes[held[0]]))

    def beside_a_sibling() -> Iterator[Edit]:
        """Where a list has one of the link's sources or objects, name the new one likewise."""
        for sibling in [*compiles[:3], *editor.flow.inputs(output)[:3]]:
            original = editor.flow.inputs(sibling)[0] if sibling in compiles else sibling
            for user in editor.flow.users(sibling):
                recipe = editor.build.recipes[user]
                listed = prerequisite_words(recipe) + command_words(recipe)
                for words in [*variable_words(recipe), listed]:
                    for folder in (os.path.relpath(source.parent, original.parent), ""):
                        yield [e for w in words for e in _twins(w, original, source, folder)]
                name = name_for(recipe, source, recipe.makefile.scope.folder)
                for word in (word for words in variable_words(recipe) for word in words):
                    if "wildcard" in word.text and original in map(real, files_in(recipe, word)):
                        yield [(word.span.after, f" {name}")]

    if not editor.flow.users(source, Action.COMPILE):
        try:
            editor.settle(output, goal, beside_a_sibling(), lambda _: True)
        except Unplaceable:
            _compile_for(editor, link, compiles, action)
    made = editor.flow.users(source)[0]
    if not goal(link.command, editor.build):
        add_input(editor, output, str(made))
    if action.relocatable:
        add_flag(editor, made, "-rdc=true", editor.kin(made))
    add_runtime(editor, output)


def _has_its_folder(recipe: Recipe) -> bool:
    """Whether the folder of a step's output is there, or will be made."""
    folder = real(recipe.command.output).parent
    makes_it = re.compile(r"mkdir.*(?:@D|dir \$@)")
    return folder.is_dir() or any(makes_it.search(line.value) for line in recipe.rule.recipe)


def _twins(word: Word, sibling: Path, source: Path, step: str) -> Iterator[tuple[Span, str]]:
    """Where a word names `sibling` or its object, add the like for `source`, `step` away."""
    name = rf"(?<![^\s,])((?:\$\(\w+\)|[\w./-])*/)?{re.escape(sibling.stem)}([.\w]*)(?![^\s,)])"
    for found in re.finditer(name, word.text):
        ending = found[2].replace(sibling.suffix, source.suffix)
        twin = os.path.normpath(os.path.join(found[1] or "", step, source.stem + ending))
        yield word.span.part(*found.span()).after, f" {twin}"


def _compile_for(
    editor: MakeEditor, link: Recipe, compiles: list[Path], action: do.AddSource
) -> None:
    source, folder = real(action.source), link.makefile.scope.folder
    own = [c for c in compiles if editor.build.recipes[c].makefile is link.makefile]
    sibling = editor.build.recipes[own[0]] if own else link
    made = real(sibling.command.output).with_name(f"{source.stem}.o")
    made = made.with_name(f"{source.name}.o") if made in editor.flow.makers else made
    flags = "-x cu " * (source.suffix != ".cu") + ("-dc" if action.relocatable else "-c")
    line = _new_compile(editor, sibling, action.architectures, flags)
    names = (name_for(link, file, folder) for file in (made, source))
    edit = _new_rule(link, next(names), next(names), line)
    editor.settle(real(link.command.output), lambda _, build: made in build.recipes, [edit])


def _new_compile(
    editor: MakeEditor, recipe: Recipe, architectures: Sequence[str], flags: str
) -> str:
    """A recipe line for nvcc, with those options of a neighbouring compile that g++ shares."""
    nvcc, targets = nvcc_for(editor.build, recipe, architectures)
    given = recipe.scope.expand(targets).split()
    words = recipe.command.words if recipe.command.action is Action.COMPILE else ()
    joined = re.sub(r"(?<!\S)(-[IDU]|-isystem) ", r"\1", shlex.join(words))
    settled = {found[0] for word in given if (found := re.match("-O|-std=", word))}
    kept = [
        word
        for word in joined.split()
        if _COMMON_OPTION.fullmatch(word) and word not in given and not word.startswith((*settled,))
    ]
    kept += [_PIC] * any(
        editor.flow.makers[p].shared for p in editor.flow.products(real(recipe.command.output))
    )
    if UNKNOWN in "".join(kept):
        raise Unplaceable
    return " ".join(filter(None, [nvcc, targets, *kept, flags]))


def _new_rule(beside: Recipe, target: str, source: str, line: str) -> Edit:
    """A rule to compile one source."""
    folder = "\t@mkdir -p $(@D)\n" * ("/" in target)
    return [appended(beside, f"{target}: {source}\n{folder}\t{line} $< -o $@")]


def make_static(editor: MakeEditor, output: Path) -> None:
    """Rename the library wherever the Makefiles name it, and let ar make it."""
    recipe = editor.build.recipes[output]
    archive = output.with_suffix(".a")
    objects = [
        file for file in editor.flow.inputs(output) if editor.flow.is_made_by(file, Action.COMPILE)
    ]
    words = command_words(recipe)
    if not words or output.suffix != ".so" or archive in editor.flow.makers:
        raise Unplaceable
    others = set(editor.flow.inputs(output)) - {*objects, *editor.flow.device_links(output)}
    whole = Span(words[0].span.file, words[0].span.start, words[-1].span.end)
    names = " ".join(name_for(recipe, file, recipe.command.folder) for file in objects)
    listed = recipe.prerequisites
    edit = [(whole, f"rm -f $@\n\t$(AR) rcs $@ {'$^' if listed == objects else names}")]
    for file in dict.fromkeys(makefile.file for makefile in editor.build.makefiles):
        for found in re.finditer(
            rf"\b{re.escape(output.name)}\b(?!\.)", editor.build.draft.text(file)
        ):
            if file != whole.file or not whole.start <= found.start() < whole.end:
                edit.append((Span(file, *found.span()), archive.name))
    users = editor.flow.users(output)
    new = MakeBuild(editor.build.runs, editor.build.draft.replacing(*edit))
    if others or new.flow.inputs(archive) != objects or new.flow.users(archive) != users:
        raise Unplaceable
    editor.build = new
    for user in editor.flow.users(archive, Action.LINK):
        add_runtime(editor, user)
