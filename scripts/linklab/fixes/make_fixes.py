"""Carries out a fix's actions in a Makefile."""

import re
from collections.abc import Sequence
from pathlib import Path

from linklab.fixes.flow import Flow, Unplaceable, real, target_flags
from linklab.fixes.gaps import gaps
from linklab.fixes.make_editor import MakeEditor
from linklab.fixes.make_flags import add_flag, drop_flag, set_architectures
from linklab.fixes.make_inputs import (
    add_input,
    drop_device_link,
    drop_input,
    move,
    wait_for_included_source,
    wait_for_inputs,
)
from linklab.fixes.make_new_steps import (
    add_device_link,
    add_source,
    compile_as_cuda,
    make_static,
)
from linklab.fixes.make_steps import MakeBuild
from linklab.model import actions as do
from linklab.model.command import Action, Command

_MOST_GAPS = 50


def edited(
    build: MakeBuild, actions: Sequence[do.FixAction], logged: Sequence[Command] = ()
) -> MakeBuild:
    """Return the build with the actions carried out, and with all that they then call for."""
    editor = MakeEditor(build)
    for action in actions:
        _apply(editor, action)
    # A link may get its -arch from make's command line, which only the log then shows.
    aimed = {real(command.output) for command in logged if target_flags(command)}
    for _ in range(_MOST_GAPS):
        if not (gap := next(gaps(build.flow, editor.flow, aimed), None)):
            return editor.build
        _apply(editor, gap)
    raise Unplaceable


def stale(before: Flow, after: Flow) -> list[Path]:
    """make goes by times alone, so what a changed command made must go, and all made from it."""
    unused = [file for file in before.makers if before.users(file) and not after.users(file)]
    changed = after.downstream(after.changed_from(before))
    return [*changed, *unused, *(file for file in before.makers if file not in after.makers)]


def _apply(editor: MakeEditor, action: do.FixAction) -> None:
    if isinstance(action, do.DropDeviceLink):
        return drop_device_link(editor, action)
    output = editor.output_of(action.step)
    if isinstance(action, do.SetArchitectures) or getattr(action, "device", False):
        # On a host link, these mean the device link that an earlier action gave it.
        output = next(iter(editor.flow.own_device_links(output)), output)
    command = editor.flow.makers[output]
    match action:
        case do.CompileRelocatable():
            add_flag(editor, output, "-rdc=true", editor.kin(output))
        case do.CompileAsCuda():
            compile_as_cuda(editor, output, action.architectures)
        case do.AddSource():
            add_source(editor, output, action)
        case do.AddDeviceLink():
            add_device_link(editor, output, action)
        case do.AddInput():
            add_input(editor, output, action.input, action.device)
        case do.DropInput():
            wait_for_included_source(editor, editor.flow.file_of(command, action.input))
            drop_input(editor, output, action.input, action.keep_first)
        case do.MoveInput():
            move(editor, output, action)
        case do.SetArchitectures():
            shared = editor.twins if command.action is Action.LINK else editor.kin
            set_architectures(editor, output, action.architectures, shared(output))
        case do.AddFlag(flag=flag):
            flag = flag if command.by_nvcc else flag.removeprefix("-Xcompiler ")
            if re.search("-fPIC|-fno-lto", flag):
                add_flag(editor, output, flag, lambda _: True)
            elif flag in ("-dlto", do.PUBLIC_STUBS):
                add_flag(editor, output, flag, editor.kin(output))
            else:
                add_flag(editor, output, flag)
        case do.DropFlag():
            drop_flag(editor, output, action.flag)
        case do.MakeStatic():
            make_static(editor, output)
        case do.Rebuild():
            wait_for_inputs(editor, output)
