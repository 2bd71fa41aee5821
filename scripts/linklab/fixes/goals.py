"""Tells from a build's commands whether an action has been carried out."""

import shlex
from collections.abc import Iterable
from pathlib import Path

from linklab.model import actions as do
from linklab.model.command import Action, Command
from linklab.observe import options
from linklab.observe.flow import Flow, real


def machine_code(architectures: Iterable[str]) -> set[str]:
    """The numbers of the GPUs for which there is code to link."""
    return {name.partition("_")[2] for name in architectures if not name.startswith("compute")}


def as_cmake_lists(architectures: Iterable[str]) -> str:
    """Those numbers, as the value of CUDA_ARCHITECTURES."""
    return ";".join(sorted(machine_code(architectures), key=lambda number: (len(number), number)))


def flags_of(text: str) -> set[str]:
    """Options as `Command.flags` has them."""
    given = options.read(shlex.split(text))
    return {f"{name}={value}" if value else name for name, value, _ in given}


def subject(action: do.FixAction, flow: Flow) -> Path | None:
    """The output of the step to change. What is meant for nvlink goes to a link's device link."""
    output = flow.output_of(action.step)
    is_for_nvlink = isinstance(action, do.AddInput) and action.device
    if output and (is_for_nvlink or isinstance(action, do.SetArchitectures)):
        return flow.device_link_of(output)
    return output


def holds(action: do.FixAction, flow: Flow) -> bool:
    """Whether the commands are as the action wants them."""
    output = subject(action, flow)
    if isinstance(action, do.DropDeviceLink) and output and not action.step.member:
        link = flow.output_of(action.link)
        return output not in flow.inputs(link) if link else not flow.users(output)
    if not output:
        return isinstance(action, do.DropDeviceLink | do.MakeStatic)
    command = flow.makers[output]
    match action:
        case do.CompileRelocatable():
            return command.relocatable
        case do.CompileAsCuda():
            return command.as_cuda and command.relocatable
        case do.AddSource():
            return real(action.source) in flow.upstream([output])
        case do.AddDeviceLink():
            by_itself = command.by_nvcc and "-nodlink" not in command.flags
            return by_itself or flow.device_link_of(output) != output
        case do.AddInput():
            return _takes(command, action, flow)
        case do.DropInput():
            return len(_places(command, action.input, flow)) == action.keep_first
        case do.MoveInput():
            moved, after = (_places(command, name, flow) for name in (action.input, action.after))
            return bool(moved and after) and moved[-1] > after[-1]
        case do.SetArchitectures():
            made, wanted = machine_code(command.architectures), machine_code(action.architectures)
            return made >= wanted if command.action is Action.COMPILE else made == wanted
        case do.AddFlag():
            return flags_of(action.flag) <= command.flags
        case do.DropFlag():
            return flags_of(action.flag).isdisjoint(command.flags)
        case do.ReplaceFlag():
            return action.flag not in (command.words if action.by else " ".join(command.words))
        case do.MakeStatic() if command.action is Action.COMPILE:
            return not flow.users(output, Action.LINK, Action.DEVICE_LINK)
    return isinstance(action, do.Rebuild)


def _places(command: Command, name: str, flow: Flow) -> list[int]:
    """Where among a command's inputs a file or a `-lname` stands."""
    wanted = flow.file_of(command, name) or name
    given = (flow.file_of(command, spelling) or spelling for spelling in command.inputs)
    return [place for place, each in enumerate(given) if each == wanted]


def _takes(command: Command, action: do.AddInput, flow: Flow) -> bool:
    if action.input in ("-lcudart", "-lcudadevrt"):
        by_itself = command.by_nvcc and f"-{action.input[2:]}=none" not in command.flags
        return by_itself or any(action.input[2:] in Path(name).name for name in command.inputs)
    operands = [command.operands[place] for place in _places(command, action.input, flow)]
    return any(each.to_device_linker if action.device else each.to_host_linker for each in operands)
