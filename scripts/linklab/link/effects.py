"""What each action of a fix does to the links of the model."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from linklab.binaries.build_files import BuildFiles
from linklab.link import assembly, stand_ins
from linklab.link.chain import OWN_DEVICE_LINK, LinkChain
from linklab.model import actions as act
from linklab.model.binary import Binary, Kind
from linklab.model.command import Operand
from linklab.model.link import Fault, LinkInput, LinkStep
from linklab.symbols import Role, role


def apply(
    chain: LinkChain, fault: Fault, actions: Sequence[act.FixAction], files: BuildFiles
) -> LinkChain:
    """Return the links as they would be after the actions that are meant to end a fault."""
    for action in actions:
        after = _apply(chain, fault, action, files)
        chain = replace(after, relinks=after.relinks or after.device != chain.device)
    return chain.completed()


def _apply(chain: LinkChain, fault: Fault, action: act.FixAction, files: BuildFiles) -> LinkChain:
    meant = [link for link in (chain.device, chain.host) if link and link.step == action.step]
    match action:
        case act.Rebuild():
            return replace(chain, relinks=True)
        case act.SourceEdit() | act.AddFlag(flag=act.PUBLIC_STUBS):
            return replace(chain, mended=chain.mended | {fault.symbol})
        case act.SetArchitectures() if chain.device in meant:
            return chain.for_architectures(action.architectures)
        case act.AddDeviceLink() if chain.host:
            given = (binary for binary in chain.host.binaries if str(binary.path) in action.inputs)
            device = assembly.device_link_of(given, chain.host.step, action.architectures)
            inputs = (LinkInput(Operand(OWN_DEVICE_LINK)), *chain.host.inputs)
            host = replace(chain.host, inputs=inputs)
            return replace(chain, device=device, host=host, joint=OWN_DEVICE_LINK)
        case act.AddInput():
            path = Path(action.input)
            binaries = [b for b in chain.binaries if b.path == path] or files.read(path)
            if action.symbols:
                binaries = [
                    replace(stand_ins.object_of(path, action.symbols), kind=Kind.RELOCATABLE)
                ]
            links = [link for link in meant if action.device or link is chain.host]
            return _added(chain, links, action.input, binaries)
        case act.AddSource():
            made = stand_ins.object_of(Path(action.source), action.symbols)
            if action.relocatable:
                made = stand_ins.relocatable(made, action.architectures)
            return _added(chain, [chain.device, chain.host], action.source, [made])
        case act.MoveInput():
            return chain.with_inputs(lambda s: _moved(s, action) if s is chain.host else s.inputs)
        case act.DropInput() if meant:
            return chain.with_inputs(lambda s: _dropped(s, action) if s in meant else s.inputs)
        case act.MakeStatic():
            return _with_archive(chain, files.read(Path(action.step.output))[0])
    return chain.with_binaries(lambda binary: _becomes(binary, action))


def _added(
    chain: LinkChain, links: Sequence[LinkStep | None], spelling: str, binaries: list[Binary]
) -> LinkChain:
    """The project's inputs go before the runtimes, and libcudadevrt before libcudart."""

    def longer(step: LinkStep) -> Sequence[LinkInput]:
        inputs = step.inputs
        place = len(inputs)
        while place and "cudart" not in stand_ins.runtime_name(spelling):
            last = inputs[place - 1]
            if not stand_ins.runtime_name(last.spelling) and (last.binaries or not last.is_library):
                break
            place -= 1
        operand = Operand(spelling, group=inputs[-1].operand.group if inputs else 0)
        return [*inputs[:place], LinkInput(operand, tuple(binaries)), *inputs[place:]]

    return chain.with_inputs(lambda step: longer(step) if step in links else step.inputs)


def _dropped(step: LinkStep, action: act.DropInput) -> list[LinkInput]:
    named = [each for each in step.inputs if each.spelling == action.input]
    kept = named[0] if named and action.keep_first else None
    return [each for each in step.inputs if each.spelling != action.input or each is kept]


def _moved(host: LinkStep, action: act.MoveInput) -> list[LinkInput]:
    moved = next(each for each in host.inputs if each.spelling == action.input)
    inputs = [each for each in host.inputs if action.repeat or each.spelling != action.input]
    place = max(i for i, each in enumerate(inputs) if each.spelling == action.after)
    operand = replace(moved.operand, group=inputs[place].operand.group)
    return [*inputs[: place + 1], replace(moved, operand=operand), *inputs[place + 1 :]]


def _with_archive(chain: LinkChain, old: Binary) -> LinkChain:
    """A shared library, the output of `ld -r` or a repeated object comes once, to both links."""
    new = old
    if old.is_linked or len(old.modules) > 1:
        offered = frozenset(s for s in old.defined | old.device_defined if role(s) is Role.USER)
        new = replace(stand_ins.object_of(old.path, offered), member="its objects")
        new = stand_ins.relocatable(new, old.architectures)
    chain = chain.with_binaries(lambda b: [new] if b.path == old.path else [b])
    chain = chain.with_binaries(lambda b: [b] if b is new or b.modules != new.modules else [])
    lacking = [step for step in (chain.device, chain.host) if step and not step.input_of(new)]
    return _added(chain, lacking, str(old.path), [new])


def _becomes(binary: Binary, action: act.FixAction) -> list[Binary]:
    if isinstance(action, act.DropInput) and action.step.output == str(binary.path):
        return [] if binary.member == Path(action.input).name else [binary]
    if act.Step(str(binary.path), binary.member, occurrence=binary.occurrence) != action.step:
        return [binary]
    match action:
        case act.DropDeviceLink():
            return []
        case act.CompileRelocatable():
            return [stand_ins.relocatable(binary)]
        case act.CompileAsCuda():
            return [stand_ins.relocatable(binary, action.architectures)]
        case act.SetArchitectures():
            images = (replace(binary.images[0], architecture=a) for a in action.architectures)
            return [replace(binary, images=tuple(images))]
    return [binary]
