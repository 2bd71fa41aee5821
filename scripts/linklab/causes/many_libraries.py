"""A relocatable module is in one process twice, as when two libraries link the same archive."""

from collections.abc import Iterator

from linklab.binaries import code, ptx
from linklab.engine import Cause, Evidence, Finding, loading, on_files
from linklab.engine.guessing import Guess, Sighting, on_guess
from linklab.link.registration import Module
from linklab.model.binary import Binary
from linklab.model.log import BuildSystem, Topic
from linklab.observe.logs import wordings
from linklab.symbols import demangle, is_device_runtime, module_name, private_name

_ONE_LINK = (
    "keep each module in one file, and make one device link for the process: link the libraries "
    "with g++ and no -dlink object, run nvcc -dlink once over all their objects, and put its "
    "output in the program or in one last library"
)
_IN_CMAKE = {
    BuildSystem.CMAKE: (
        "make the libraries STATIC, so that the program or one last library has the only device "
        "link; to keep them shared, see CUDA Link Lab's recipes/many-libraries"
    )
}
MODULE_IN_TWO_DEVICE_LINKS = Cause(
    "module-in-two-device-links",
    fix=_ONE_LINK,
    fix_in=_IN_CMAKE,
    test="linklab inspect PROGRAM  # does it list two device links for one module?",
    fires=[
        "launch: cudaErrorInvalidResourceHandle",
        "cudaMemcpyToSymbol: invalid device symbol",
        "parallel_for failed: cudaErrorInvalidDeviceFunction: invalid device function",
        "#0  0x00007f31c2a4b1de in __cudaRegisterLinkedBinary(__fatBinC_Wrapper_t const*) ()",
        "  frame #0: 0x00401a2e app`__cudaRegisterLinkedBinary(void const*) at link.stub:141",
        "./libair.so(__cudaRegisterLinkedBinary_1a2b3c4d_4_a_cu_5e+0x52)[0x7f31c2a4b1de]",
    ],
    silent=["00000000000012e4 T __cudaRegisterLinkedBinary_1a2b3c4d_4_a_cu_5e"],
)
DUPLICATE_DEVICE_STATE = Cause("duplicate-device-state", fix=_ONE_LINK, fix_in=_IN_CMAKE)

_CRASH = Topic(
    r"0x[0-9a-f]{6,16} in __cudaRegisterLinkedBinary",
    r"frame #\d+: .{0,200}__cudaRegisterLinkedBinary",
    r"\(__cudaRegisterLinkedBinary\w*\+0x",
    order=-1,
    headline="the program stopped while it registered its device code, before any of it ran",
)
_HIDE_RUNTIME = (
    "link each library with -Xlinker -Bsymbolic, so that it registers its own libcudadevrt; or "
    "make one device link for the whole process"
)


@on_files
def twice_in_a_process(evidence: Evidence) -> Iterator[Finding]:
    """Look in each process. Whatever starts one may load other files, so nothing is certain."""
    for process in loading.module_maps(evidence):
        # A link that no module registers with is never used: another has taken its place.
        used = {link for module in process.modules for link in module.holders.values()}
        for module in sorted(process.modules, key=lambda module: is_device_runtime(module.id)):
            links = [link for link in module.links if link in used]
            if module.holders and any(module.calls_to(link) != 1 for link in links):
                yield _miscounted(evidence, module, process.is_assumed)
            elif len(links) > 1 and not is_device_runtime(module.id):
                first, second = (evidence.files.read(link.path) for link in links[:2])
                if first and second:
                    yield from _copied(evidence, first[0], second[0], process.is_assumed)


def _miscounted(evidence: Evidence, module: Module, is_assumed: bool) -> Finding:
    remarks = {0: "never hears from it, so its kernels are unknown", 1: "registers it"}
    clues = []
    for link in module.links:
        remark = remarks.get(module.calls_to(link), "hears from each copy of it, and expects one")
        clues.append(evidence.clue(link.path, f"has a device link that {remark}"))
    clues += [evidence.clue(f.path, "holds it") for f in module.holders if f not in module.links]
    places = "device links" if len(module.links) > 1 else "files"
    return Finding(
        MODULE_IN_TWO_DEVICE_LINKS.name,
        "possible" if is_assumed else "likely",
        f"{module_name(module.id)} is in more than one of the {places} of one process",
        tuple(clues),
        _HIDE_RUNTIME if is_device_runtime(module.id) else "",
        _together(is_assumed),
    )


def _copied(evidence: Evidence, one: Binary, other: Binary, is_assumed: bool) -> Iterator[Finding]:
    """The variables of the modules that both hold, which both use and something may change."""
    for image in set(one.input_images) & set(other.input_images):
        for name in sorted((image.strong | image.private_variables) - image.functions):
            is_used = name not in image.kernels and _uses(one, name) and _uses(other, name)
            if is_used and (_starts_empty(one, name) or name in _written(one) | _written(other)):
                yield Finding(
                    DUPLICATE_DEVICE_STATE.name,
                    "possible" if is_assumed else "likely",
                    f"the device variable {demangle(private_name(name))} exists twice",
                    (
                        evidence.clue(one, "has a copy in its device link"),
                        evidence.clue(other, "has another, and sees no change to the first"),
                    ),
                    check=_together(is_assumed),
                )


def _uses(unit: Binary, variable: str) -> bool:
    """A device link drops the functions that no kernel calls."""
    users = code.users(unit, variable) or set()
    return any(not users.isdisjoint(image.functions | image.kernels) for image in unit.images)


def _starts_empty(unit: Binary, variable: str) -> bool:
    """A variable that starts as zeros is there to be set, by a kernel or by the host."""
    return not any(any(c.bodies[variable][0]) for c in code.cubins(unit) if variable in c.bodies)


def _written(unit: Binary) -> set[str]:
    return ptx.variables(unit)[2]


def _together(is_assumed: bool) -> str:
    return "grep '\\.so' /proc/PID/maps  # does one process load both?" if is_assumed else ""


@on_guess(_CRASH, wordings.THRUST_FAILED, wordings.INVALID_DEVICE_FUNCTION)
@on_guess(wordings.INVALID_HANDLE, wordings.INVALID_DEVICE_SYMBOL)
def guess(seen: Sighting) -> Iterator[Guess]:
    weight = 1.5 if seen.symptom is wordings.INVALID_HANDLE else 0.9
    reason = "two libraries, or a library and the program, may have device-linked one object"
    yield Guess(MODULE_IN_TWO_DEVICE_LINKS, weight, reason)
