"""What nvlink takes from its inputs.

It takes every relocatable object and member, in any order, whether or not anything needs it.
libcudadevrt alone waits until the others leave a symbol undefined. An undefined symbol is an
error only if a kernel can reach it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from linklab.binaries.code import users
from linklab.model.binary import Binary, Form, Image, Kind
from linklab.model.link import LinkStep, Outcome, Skip
from linklab.symbols import WRAPPER

_BY_KIND = {
    Kind.SHARED_LIBRARY: Skip.SHARED_LIBRARY,
    Kind.EXECUTABLE: Skip.SHARED_LIBRARY,
    Kind.HOST_OBJECT: Skip.NO_DEVICE_CODE,
    Kind.OFFLOAD: Skip.NO_DEVICE_CODE,
    Kind.WHOLE_PROGRAM: Skip.WHOLE_PROGRAM,
    Kind.DEVICE_LINK: Skip.SEALED,
}


def link_device(step: LinkStep, architecture: str) -> Outcome:
    """Resolve the device symbols of a device link, for one of its architectures."""
    given = [each for each in step.inputs if each.operand.to_device_linker and each.binaries]
    sealed = sealed_by(binary for each in given for binary in each.binaries)
    archives = dict.fromkeys(each.binaries for each in given if each.is_library)
    loose = [each.binaries[0] for each in given if not each.is_library]
    offered = loose + [member for members in archives for member in members]
    outcome = Outcome(skipped=dict.fromkeys({*step.binaries} - {*offered}, Skip.HOST_LINKER_ONLY))

    code: dict[Binary, Image] = {}
    strong: dict[str, Binary] = {}
    for binary in sorted(offered, key=_waits):
        is_idle = _waits(binary) and not _unresolved(code.values())
        reason = Skip.NOT_YET_NEEDED if is_idle else obstacle(binary, architecture, sealed)
        if reason in (None, Skip.NO_IMAGE):
            outcome.covers |= binary.modules
        if reason:
            outcome.skipped[binary] = reason
            continue
        outcome.taken.append(binary)
        code[binary] = device_code(binary, architecture)
        for symbol in sorted(code[binary].strong) + [WRAPPER + m for m in binary.modules]:
            if symbol in strong:
                outcome.duplicated.setdefault(symbol, (strong[symbol], binary))
            else:
                strong[symbol] = binary
    wanters = defaultdict(list)
    for binary, image in code.items():
        for symbol in image.wanted | image.weak:
            wanters[symbol].append(binary)
    for symbol in sorted(_unresolved(code.values())):
        live = (b for b in wanters[symbol] if _is_reached(symbol, b, code, wanters))
        if wanter := next(live, None):
            outcome.undefined[symbol] = wanter
    return outcome


def sealed_by(binaries: Iterable[Binary]) -> dict[str, Binary]:
    """The modules that the device-link objects among some binaries cover, each with its object."""
    links = (binary for binary in binaries if binary.kind is Kind.DEVICE_LINK)
    return {module: link for link in links for module in link.covers}


def obstacle(binary: Binary, architecture: str, sealed: Collection[str]) -> Skip | None:
    """Say why nvlink would skip a binary that it is given, if it would."""
    if binary.kind in _BY_KIND:
        return _BY_KIND[binary.kind]
    if any(module in sealed for module in binary.modules):
        return Skip.SEALED
    if binary.images and not any(image.serves(architecture) for image in binary.images):
        return Skip.NO_IMAGE
    return None


def device_code(binary: Binary, architecture: str) -> Image:
    """The symbols that nvlink finds in a relocatable object.

    PTX has those of the machine code beside it. Where none were read, the host's stand in for
    them, since nvcc gives every device function a host symbol of the same name.
    """
    listed = [image for image in binary.images if image.is_listed]
    if not listed:
        defined = binary.defined | binary.device_defined
        return Image(Form.PTX, architecture, weak=defined, wanted=binary.device_wanted)
    return next((image for image in listed if image.serves(architecture)), listed[0])


def _waits(binary: Binary) -> bool:
    return binary.path.name == "libcudadevrt.a"


def _unresolved(code: Collection[Image]) -> set[str]:
    wanted = set[str]().union(*(image.wanted for image in code))
    return wanted.difference(*(image.strong | image.weak for image in code))


def _is_reached(
    symbol: str, wanter: Binary, code: Mapping[Binary, Image], wanters: Mapping[str, list[Binary]]
) -> bool:
    """Follow the calls backwards, from an object's use of a symbol to any kernel."""
    uses = [(symbol, wanter)]
    seen = set(uses)
    for name, binary in uses:
        callers = users(binary, name) if code[binary].is_listed else None
        if callers is None or "" in callers or not code[binary].kernels.isdisjoint(callers):
            return True
        further = {(each, b) for each in callers for b in (binary, *wanters.get(each, ()))} - seen
        seen |= further
        uses += further
    return False
