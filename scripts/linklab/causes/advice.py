"""Where a guess has more to go on than its cause's stock sentence: the exact fix."""

import re
from dataclasses import replace

from linklab.causes import signs
from linklab.causes.libraries import DRIVER_PART_ABSENT, adding
from linklab.engine.sighting import Sighting
from linklab.findings import Finding
from linklab.model.actions import (
    AddInput,
    CompileRelocatable,
    DropDeviceLink,
    FixAction,
    MoveInput,
    Step,
)
from linklab.model.command import Action
from linklab.model.log import FileName, Notice, Stage, Topic
from linklab.symbols import base_name

_LEFT_OUT = ("missing-cudart", "missing-driver-library", "missing-toolkit-library")
_HAS_ARCHIVE = re.compile("cublas|cufft|curand|cusolver|cusparse|npp|nvrtc|nvJitLink")
_SYSTEM_LIBRARIES = ("-ldl", "-lrt", "-lpthread")
_FOR_NOTICES = {
    (Topic.DRIVER_PARTS_DIFFER, "older-library-loaded"): (
        "reboot if the driver was updated; otherwise remove the other release's libraries, and "
        "take any compat folder out of LD_LIBRARY_PATH"
    ),
    (Topic.DRIVER_ABSENT, "library-not-found-at-load"): (
        "install the NVIDIA driver, or start the container with the GPU (docker run --gpus all)"
    ),
    (Topic.BUILT_WITHOUT_CUDA, "cu-not-compiled"): (
        "install the extension's wheel for your PyTorch and CUDA, or delete build/ and build it "
        "again with CUDA_HOME set and FORCE_CUDA=1"
    ),
}


def exact(finding: Finding, seen: Sighting) -> Finding:
    """Add the words and the actions that the messages and their commands allow."""
    actions = _actions(finding, seen)
    # A move is worded by its action, which only a likely cause keeps.
    is_said = finding.confidence == "likely" and any(isinstance(a, MoveInput) for a in actions)
    return replace(finding, fix="" if is_said else _sentence(finding.cause, seen), actions=actions)


def _library(seen: Sighting) -> str:
    """The toolkit's archives call functions that only its other archives export."""
    by_archive = signs.by_toolkit_archive(seen) and _HAS_ARCHIVE.match(seen.library)
    return f"{seen.library}_static" if by_archive else seen.library


def _sentence(cause: str, seen: Sighting) -> str:
    if isinstance(seen.first, Notice):
        return _FOR_NOTICES.get((seen.first.topic, cause), "")
    match cause:
        case "dependency-not-found" if signs.by_nvidia_library(seen) and not seen.library:
            return DRIVER_PART_ABSENT
        case "missing-toolkit-library":
            return adding(_library(seen), seen.evidence.build_system)
        case "library-order" if seen.early_library and seen.link and seen.place_of_need is not None:
            needy = FileName(seen.link.inputs[seen.place_of_need])
            early, late = map(seen.evidence.name, (FileName(seen.early_library), needy))
            return f"move {early} after {late} on the host link"
        case "host-only-definition" if signs.standard_library(seen):
            return "call an overload that CUDA has for device code; check the arguments' types"
        case "host-only-definition" if signs.fortran(seen):
            return (
                "mark a routine with !$acc routine or attributes(device); for the variables of "
                "a module that device code uses, add !$acc declare create(...) to the module"
            )
        case "cu-not-compiled" if seen.stage is Stage.LOAD:
            return (
                f"build the .cu file that defines {base_name(seen.name)} into the library, for "
                "this list of architectures too, or guard the call where that file is left out"
            )
        case "template-kernel-stub":
            return (
                "launch the kernel from a host function in the .cu file that defines it; or "
                "instantiate it there and give both files -static-global-template-stub=false"
            )
        case "duplicate-cudart" if seen.stage:
            return "name one CUDA runtime on the link, -lcudart or -lcudart_static, of one toolkit"
    return ""


def _actions(finding: Finding, seen: Sighting) -> tuple[FixAction, ...]:
    if finding.cause == "missing-rdc" and (step := seen.compile):
        return (CompileRelocatable(Step(step.output, source=step.inputs[0], command=step)),)
    if not seen.link:
        return ()
    if finding.cause in _LEFT_OUT and not signs.library_given(seen):
        return (AddInput(seen.step, f"-l{_library(seen)}"),)
    if finding.cause == "missing-cxx-runtime":
        return (AddInput(seen.step, "-lstdc++"),)
    if finding.cause == "missing-system-libraries":
        return tuple(AddInput(seen.step, library) for library in _SYSTEM_LIBRARIES)
    if finding.cause == "library-order" and seen.library and seen.early_library:
        after = seen.link.inputs[seen.place_of_need or 0]
        return (MoveInput(seen.step, seen.early_library, after),)
    if finding.cause == "prelinked-archive":
        return tuple(
            DropDeviceLink(Step(name.path, name.leaf, command=maker), seen.step)
            for name, maker in seen.members(seen.feeding)
            if maker.action is Action.DEVICE_LINK
        )
    return ()
