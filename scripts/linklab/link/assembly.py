"""Sets up the model's links from a build's commands, or from its files where it has none."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from pathlib import Path

from linklab.binaries import installations
from linklab.binaries.build_files import BuildFiles
from linklab.link import stand_ins
from linklab.link.chain import OWN_DEVICE_LINK, LinkChain
from linklab.model.actions import Step
from linklab.model.binary import SOURCE_SUFFIXES, Binary, Kind, in_order
from linklab.model.command import Action, Command, Driver, Operand
from linklab.model.link import LinkInput, LinkStep
from linklab.symbols import module_source

_DEVICE_RUNTIME = LinkInput(Operand("-lcudadevrt", group=-1))


def from_command(files: BuildFiles, command: Command) -> LinkChain | None:
    """The chain of which a link command is a part. None if the model does not cover it."""
    if command.driver is Driver.HPC or not command.flags.isdisjoint({"-r", "--offload-link"}):
        return None
    # The model cannot see into a source. One of them can only be the file that wants a symbol.
    sources = sum(name.endswith(SOURCE_SUFFIXES) for name in command.inputs)
    unbuilt = any(_is_unbuilt(files, command, name) for name in command.inputs)
    known = command.complete and sources <= 1 and not unbuilt
    make = _starting_with if command.action is Action.DEVICE_LINK else _ending_in
    return replace(make(files, command), known=known).completed()


def _starting_with(files: BuildFiles, command: Command) -> LinkChain:
    """A device link, with the host link that takes its output."""
    device, output = _device_step(files, command), files.place(command.output)
    for after in (each for each in files.takers(output, Action.LINK) if each.complete):
        joint = next(name for name in after.inputs if files.place(name) == output)
        return LinkChain(device, _host_step(files, after), joint)
    return LinkChain(device, None)


def _ending_in(files: BuildFiles, command: Command) -> LinkChain:
    """A host link, with nvcc's own device link or the one whose output it takes."""
    host = _host_step(files, command)
    if command.by_nvcc and "-nodlink" not in command.flags:
        group = max((each.operand.group for each in host.inputs), default=0)
        inputs = (LinkInput(Operand(OWN_DEVICE_LINK, group=group)), *host.inputs)
        return LinkChain(_device_step(files, command), replace(host, inputs=inputs))
    for each in host.inputs:
        for maker in files.makers(files.place(each.spelling))[:1]:
            if maker.action is Action.DEVICE_LINK and (maker.complete or not each.binaries):
                return LinkChain(_device_step(files, maker), host, each.spelling, not each.binaries)
    return _with_device_link_on_disk(host)


def _is_unbuilt(files: BuildFiles, command: Command, spelling: str) -> bool:
    """An input of the project's is not there. The model can make up for a device link."""
    if files.locate_input(command, spelling) or stand_ins.runtime_name(spelling):
        return False
    if spelling.startswith("-l"):
        return any(files.makers(files.place(path)) for path in command.paths_for(spelling))
    makers = files.makers(files.place(spelling))
    return makers[0].action is not Action.DEVICE_LINK if makers else not files.locate(spelling)


def from_files(binaries: Iterable[Binary], step: Step, device: bool, host: bool) -> LinkChain:
    """Assume a link of some files, in which order and the runtimes are never at fault.

    It is for the architectures of the object with `main`, if that has device code.
    """
    given = list(binaries)
    mains = [binary for binary in given if "main" in binary.strong]
    targets = common_architectures(mains) or common_architectures(given)
    device_step = replace(device_link_of(given, step, targets), is_guess=True)
    joint, runtime = (LinkInput(Operand(n, group=-1)) for n in (OWN_DEVICE_LINK, "-lcudart_static"))
    inputs = (*device_step.inputs, runtime)
    host_step = LinkStep((joint, *inputs) if device else inputs, step)
    chain = LinkChain(device_step, host_step if host else None)
    chain = chain if device else _with_device_link_on_disk(host_step)
    return replace(chain, known=False).completed()


def device_link_of(binaries: Iterable[Binary], step: Step, targets: tuple[str, ...]) -> LinkStep:
    """A device link of some files and libcudadevrt."""
    by_file: dict[Path, list[Binary]] = {}
    for binary in dict.fromkeys(binaries):
        by_file.setdefault(binary.path, []).append(binary)
    inputs = [LinkInput(Operand(str(p), group=-1), tuple(each)) for p, each in by_file.items()]
    inputs.sort(key=lambda each: each.is_library)
    return LinkStep((*inputs, _DEVICE_RUNTIME), step, targets or ("",))


def common_architectures(binaries: Iterable[Binary]) -> tuple[str, ...]:
    """The architectures for which to device-link some objects: those that all of them serve."""
    objects = [b for b in binaries if b.kind is Kind.RELOCATABLE and b.architectures]
    names = in_order(name for binary in objects for name in binary.architectures)
    served = [n for n in names if all(any(i.serves(n) for i in b.images) for b in objects)]
    return tuple(served) or next((binary.architectures for binary in objects), ())


def _inputs(files: BuildFiles, command: Command) -> list[LinkInput]:
    operands = [each for operand in command.operands for each in _expanded(files, operand)]
    paths = [files.locate_input(command, each.spelling, each.static) for each in operands]
    files.read(*filter(None, paths))
    inputs = []
    for operand, path in zip(operands, paths, strict=True):
        if path and operand.spelling.endswith(SOURCE_SUFFIXES):
            inputs.append(LinkInput(operand, (stand_ins.compiled_by(command, path),)))
        else:
            inputs.append(LinkInput(operand, tuple(files.read(path)) if path else ()))
    return inputs


def _expanded(files: BuildFiles, operand: Operand) -> list[Operand]:
    """What the shell would make of `*.o` now."""
    pattern = files.directory / operand.spelling
    found = installations.matches(pattern.parent, pattern.name) if "*" in pattern.name else []
    return [replace(operand, spelling=str(path)) for path in found] or [operand]


def _host_step(files: BuildFiles, command: Command) -> LinkStep:
    inputs = [each for each in _inputs(files, command) if each.operand.to_host_linker]
    group = max((each.operand.group for each in inputs), default=0)
    for name, flag in (("-lcudadevrt", "-cudadevrt=none"), ("-lcudart_static", "-cudart=none")):
        if command.by_nvcc and flag not in command.flags:
            inputs.append(LinkInput(Operand(name, group=group)))
    return LinkStep(
        tuple(inputs), files.step(command), shared=command.shared, linker=command.linker
    )


def _device_step(files: BuildFiles, command: Command) -> LinkStep:
    inputs = [_as_nvlink_finds(files, command, each) for each in _inputs(files, command)]
    if "-cudadevrt=none" not in command.flags:
        inputs = [e for e in inputs if stand_ins.runtime_name(e.spelling) != "cudadevrt"]
        inputs.append(_DEVICE_RUNTIME)
    stated = (name.replace("lto", "sm") for name in command.architectures if "compute" not in name)
    targets = in_order(stated)
    guessed = common_architectures(binary for each in inputs for binary in each.binaries) or ("",)
    return LinkStep(tuple(inputs), files.step(command), targets or guessed, is_guess=not targets)


def _as_nvlink_finds(files: BuildFiles, command: Command, given: LinkInput) -> LinkInput:
    """For `-lname`, nvlink takes a shared library in any of its folders before an archive."""
    if not given.spelling.startswith("-l") or not given.operand.to_device_linker:
        return given
    for suffix, folder in product((".so", ".a"), command.device_folders):
        if path := files.locate_input(command, f"{folder}/lib{given.spelling[2:]}{suffix}"):
            return replace(given, binaries=tuple(files.read(path)))
    return replace(given, operand=replace(given.operand, to_device_linker=not given.binaries))


def _with_device_link_on_disk(host: LinkStep) -> LinkChain:
    """Work out the device link behind a loose device-link object, from what that covers."""
    for each in (each for each in host.inputs if each.binaries and not each.is_library):
        if (link := each.binaries[0]).kind is Kind.DEVICE_LINK:
            sources = set(map(module_source, link.covers))
            objects = [binary for binary in host.binaries if not binary.is_linked]
            paths = {b.path for b in objects if sources.intersection(map(module_source, b.modules))}
            given = (binary for binary in objects if binary.path in paths)
            device = device_link_of(given, Step(str(link.path)), link.architectures)
            return LinkChain(device, host, each.spelling, relinks=False)
    return LinkChain(None, host)
