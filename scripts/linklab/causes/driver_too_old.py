"""The driver is older than the toolkit that built the program."""

import re
from collections.abc import Iterator

from linklab.causes.older_library import DRIVER_PARTS_DIFFER
from linklab.engine import Cause, Clue, Evidence, Finding, on_notice
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.model.log import Notice, Topic
from linklab.observe.logs import wordings

DRIVER_TOO_OLD = Cause(
    "driver-too-old",
    fix="update the driver, or build with a toolkit no newer than the CUDA that nvidia-smi shows",
    test="nvidia-smi  # its CUDA Version is the newest toolkit that the driver supports",
    fires=["CUDA driver version is insufficient for CUDA runtime version"],
    silent=["Cuda driver error 100 in flow.h"],
)

_INSUFFICIENT = Topic(
    r"[Dd]river(?: version)? is insufficient",
    r"\bcuda(?:SetDevice|GetDeviceCount)\W{0,2} \w+:? 35\b",
    r"cudaErrorInsufficientDriver",
    *wordings.numbered(35),
    r"driver on your system is too old",
    r"unsatisfied condition: cuda>=\d",
    r"cudaErrorCallRequiresNewerDriver",
    r"API call is not supported in the installed CUDA driver",
    r"orward compatibility was attempted on non supported HW",
    r"cudaErrorCompatNotSupportedOnDevice",
    r"CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE",
    *wordings.numbered(804),
    r"Driver does not support the required nvenc API",
    r"container was built for NVIDIA Driver Release \S+ or later, but",
)
_PTX_TOO_NEW = Topic(
    r"application ptx input.{0,40}Unsupported \.version",
    r"PTX was compiled with an unsupported toolchain",
    r"cudaErrorUnsupportedPtxVersion",
    r"CUDA_ERROR_UNSUPPORTED_PTX_VERSION",
    *wordings.numbered(222),
)
IMAGE_REFUSED = Topic(
    r"device kernel image is invalid",
    r"cudaErrorInvalid(?:KernelImage|Ptx)",
    r"CUDA_ERROR_INVALID_(?:IMAGE|PTX)",
    r"a PTX JIT compilation failed",
    headline="the driver refuses the device code",
)
# Families of the driver's functions that came late, so that programs often want them too early
_RECENT = re.compile(
    r"cu(?:TensorMap|Multicast|GreenCtx|Library|Kernel|MemPool|GetProcAddress|LaunchKernelEx)"
)
_NO_DRIVER = "a missing driver, as in a container without --gpus, gives the same message"
_BY_MAJOR = "CUDA 13 needs driver 580, CUDA 12 needs 525, and CUDA 11 needs 450"
_MACHINE_CODE = "build machine code for this GPU (-arch=native), so that no PTX is compiled"


@on_notice(_INSUFFICIENT, _PTX_TOO_NEW)
def refused(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """The runtime found the driver too old, or the driver found the PTX too new."""
    if notice.topic is _PTX_TOO_NEW:
        headline = "the driver is too old for the PTX of the program"
        clue = Clue("", "a driver compiles no PTX from a toolkit that is newer than itself")
        fix = f"{_MACHINE_CODE}; or {DRIVER_TOO_OLD.fix}"
    else:
        headline = "the driver is too old for the CUDA runtime"
        clue = Clue("", _NO_DRIVER)
        fix = f"{DRIVER_TOO_OLD.fix} ({_BY_MAJOR})"
    yield Finding(DRIVER_TOO_OLD.name, "likely", headline, (clue,), fix, DRIVER_TOO_OLD.test)


@on_guess(Symptom.OF_A_LIBRARY)
def guess_function(seen: Sighting) -> Iterator[Guess]:
    """Forgetting -lcuda prints the same, unless the driver itself was asked for the function."""
    if seen.library != "cuda" or not seen.at_load:
        return
    if unit := seen.evidence.files.unit(seen.file):
        is_asked = "libcuda.so.1" in unit.needed
    else:
        is_asked = any(map(_RECENT.match, seen.symbols))
    if is_asked or seen.file.leaf.startswith("libcuda."):
        fix = "install a newer driver, and see that no other libcuda comes first on the path"
        yield Guess(DRIVER_TOO_OLD, 8, "the driver that was loaded may be older than it", fix)


@on_guess(IMAGE_REFUSED, DRIVER_PARTS_DIFFER)
def guess(seen: Sighting) -> Iterator[Guess]:
    if seen.symptom is IMAGE_REFUSED:
        yield Guess(DRIVER_TOO_OLD, 4, "the code may come from a newer toolkit than the driver's")
    else:
        yield Guess(DRIVER_TOO_OLD, 2, "the driver may be too old for that copy, or half updated")
