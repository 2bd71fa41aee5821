"""What else a build needs once an edit has given it relocatable code that it did not have."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from linklab.fixes.flow import Flow, machine_code, target_flags
from linklab.model.actions import AddDeviceLink, AddInput, FixAction, SetArchitectures, Step
from linklab.model.command import Action, Command, Driver


def gaps(before: Flow, after: Flow, aimed: Collection[Path]) -> Iterator[FixAction]:
    """Yield actions until each changed product has its code device-linked, for its GPUs.

    The `aimed` links are known to name their GPUs.
    """
    for product in after.downstream(after.changed_from(before)):
        link = after.makers[product]
        if link.action is not Action.LINK or link.driver in (Driver.CLANG, Driver.HPC):
            continue
        # A member that was unlinked all along may be one that this product never uses.
        unlinked, known = _unlinked(after, product), _unlinked(before, product)
        device_links = after.device_links(product)
        if device_links and not before.device_links(product):
            known = {}
        needy = {o: holder for o, holder in unlinked.items() if o == holder or o not in known}
        for each, holder in needy.items():
            if loose := after.own_device_links(product):
                yield AddInput(Step(str(loose[0])), str(holder), device=True)
            elif own := after.own_device_links(holder):
                yield AddInput(Step(str(own[0])), str(each), device=True)
            elif not link.by_nvcc or "-nodlink" in link.flags:
                inputs = tuple(map(str, dict.fromkeys(unlinked.values())))
                architectures = after.makers[each].architectures
                yield AddDeviceLink(Step(str(product)), inputs, architectures, link.shared)
        for linker in device_links + [product] * bool(needy and link.by_nvcc):
            objects = [after.makers[each] for each in _relocatable(after, linker)]
            if objects and linker not in aimed and _ignores(after.makers[linker], objects):
                yield SetArchitectures(Step(str(linker)), objects[0].architectures)


def _relocatable(flow: Flow, link: Path) -> dict[Path, Path]:
    return {
        each: holder
        for each, holder in flow.contents(link)
        if flow.is_made_by(each, Action.COMPILE) and flow.makers[each].relocatable
    }


def _unlinked(flow: Flow, product: Path) -> dict[Path, Path]:
    covered = {each for link in flow.device_links(product) for each, _ in flow.contents(link)}
    return {o: holder for o, holder in _relocatable(flow, product).items() if o not in covered}


def _ignores(link: Command, objects: Sequence[Command]) -> bool:
    """Whether a device link names no GPU, or others than the ones that all its objects name."""
    if len({target_flags(each) for each in objects}) != 1 or not target_flags(objects[0]):
        return False
    made, wanted = machine_code(objects[0].architectures), machine_code(link.architectures)
    return not target_flags(link) or bool(made and wanted and made.isdisjoint(wanted))
