"""The driver is older than the toolkit that built the program."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from linklab.binaries import installations
from linklab.causes.older_library import DRIVER_PARTS_DIFFER
from linklab.engine import Cause, Clue, Evidence, Finding, on_files, on_notice
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.model import releases
from linklab.model.binary import Binary, Form
from linklab.model.log import Notice, Topic
from linklab.model.releases import Release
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
    r"driver on your system is too old(?: \(found version (?P<found>\d+))?",
    r"unsatisfied condition: cuda>=(?P<allowed>[\d.]*\d)",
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
    r"application ptx input.{0,40}Unsupported \.version (?P<found>[\d.]+)"
    r"(?:; current version is <allowed>)?",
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
# What nvidia-smi and PyTorch's collect_env say of the machine
_DRIVER_VERSION = Topic(
    r"^\W*(?:NVIDIA-SMI \S+ +)?Driver Version: (?P<found>\d{3}\.\d+)",
    r"^Nvidia driver version: (?P<found>\d{3}\.\d+)",
    order=-1,
    is_remark=True,
)
# Functions of the driver that programs often want too early, as cudaTypedefs.h dates them.
_ADDED_IN = {
    "10.2": r"Mem(?:Create|Map|Unmap|Release|Address(?:Free|Reserve)|[GS]etAccess)",
    "11.1": r"MemMapArrayAsync|GraphUpload|EventRecordWithFlags",
    "11.2": r"MemPool(?:Create|Destroy|TrimTo|[GS]etA\w+)|Mem(?:Alloc|AllocFromPool|Free)Async",
    "11.3": r"GetProcAddress",
    "11.4": r"DeviceGetUuid_v2|CtxCreate_v3|GraphInstantiateWithFlags",
    "11.6": r"LaunchKernelEx",
    "11.7": r"OccupancyMax(?:ActiveClusters|PotentialClusterSize)|ModuleGetLoadingMode",
    "12.0": r"TensorMap(?:Encode(?:Tiled|Im2col)|ReplaceAddress)|GetProcAddress_v2|CtxGetId"
    r"|Library(?:LoadData|LoadFromFile|Unload|Get(?:Global|Kernel|Managed|Module))|StreamGetId"
    r"|Kernel(?:[GS]etAttribute|GetFunction|SetCacheConfig)",
    "12.1": r"Multicast(?:AddDevice|Bind(?:Addr|Mem)|Create|GetGranularity|Unbind)",
    "12.3": r"(?:Func|Kernel)GetName",
    "12.4": r"GreenCtx(?:Create|Destroy|GetDevResource|(?:Record|Wait)Event)|CtxFromGreenCtx"
    r"|(?:Func|Kernel)GetParamInfo|Library(?:EnumerateKernels|GetKernelCount)",
    "12.5": r"CtxCreate_v4|GreenCtxStreamCreate|KernelGetLibrary",
    "12.8": r"TensorMapEncodeIm2colWide|Memcpy(?:3D)?BatchAsync|StreamGetDevice",
    "12.9": r"GreenCtxGetId",
}
_NO_DRIVER = "a missing driver, as in a container without --gpus, gives the same message"
_BY_MAJOR = "CUDA 13 needs 580, CUDA 12 needs 525, and CUDA 11 needs 450"
_MACHINE_CODE = "build machine code for this GPU (-arch=native), so that no PTX is compiled"


@on_notice(_INSUFFICIENT, _PTX_TOO_NEW)
def refused(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """The runtime found the driver too old, or the driver found the PTX too new."""
    for_ptx = notice.topic is _PTX_TOO_NEW
    driver, needed = _logged_releases(evidence, notice)
    units = [unit for unit in evidence.files.named.units if _built_with(unit)]
    unit = max(units, key=lambda unit: (_built_with(unit), unit.is_linked), default=None)
    needed = needed or (_needed_by(unit, for_ptx) if unit else None)
    # This machine's driver counts only if the program is here, and would fail on it too.
    installed = _installed_driver() if unit else None
    reproduced = bool(installed and needed and installed < needed)
    finding = _finding(
        evidence, unit, driver or (installed if reproduced else None), needed, for_ptx
    )
    yield replace(finding, confidence="certain" if reproduced else "likely")


@on_guess(Symptom.OF_A_LIBRARY)
def guess_function(seen: Sighting) -> Iterator[Guess]:
    """Forgetting -lcuda prints the same, unless the driver itself was asked for the function."""
    if seen.library != "cuda" or not seen.at_load:
        return
    unit = seen.evidence.files.unit(seen.file)
    is_linked = not unit or "libcuda.so.1" in unit.needed
    dated = [(release, name) for name in seen.symbols if (release := added_in(name))]
    if dated and is_linked:
        release, name = max(dated)
        fix = (
            f"install a driver {release.driver} or newer ({release}); or call it only where "
            "cudaGetDriverEntryPoint finds it"
        )
        yield Guess(DRIVER_TOO_OLD, 8, Clue(name, f"was added in {release}"), fix)
    elif seen.file.leaf.startswith("libcuda.") or (unit and is_linked):
        fix = "install a newer driver, and see that no other libcuda comes first on the path"
        yield Guess(DRIVER_TOO_OLD, 8, "the driver that was loaded does not have it", fix)


def added_in(function: str) -> Release | None:
    """The release that added a function of the driver, if the table has it."""
    added = (cuda for cuda, names in _ADDED_IN.items() if re.fullmatch(f"cu(?:{names})", function))
    return releases.numbered(releases.version(next(added, "")))


@on_files
def newer_than_installed(evidence: Evidence) -> Iterator[Finding]:
    """This machine has a driver, and it could not run a program."""
    products = [unit for unit in evidence.files.named.units if unit.is_linked and _built_with(unit)]
    driver = _installed_driver() if products else None
    for product in products:
        for for_ptx in (False, True) if _runs_from_ptx(product, evidence.gpu) else (False,):
            needed = _needed_by(product, for_ptx)
            if driver and needed and driver < needed:
                yield _finding(evidence, product, driver, needed, for_ptx)
                break


def _finding(
    evidence: Evidence,
    unit: Binary | None,
    driver: Release | None,
    needed: Release | None,
    for_ptx: bool,
) -> Finding:
    clues = [evidence.clue(unit, f"was built with {_built_with(unit)}")] if unit else []
    if driver:
        clues.append(Clue("the driver", f"supports up to {driver}"))
    elif not for_ptx:
        clues.append(Clue("", _NO_DRIVER))
    update = f" to {needed.driver} or newer" if needed else "" if for_ptx else f" ({_BY_MAJOR})"
    older = f"{driver} or older" if driver else "a CUDA no newer than the one that nvidia-smi shows"
    fix = f"update the driver{update}, or use a toolkit or a package for {older}"
    return Finding(
        DRIVER_TOO_OLD.name,
        "likely",
        f"the driver is too old for {'the PTX of the program' if for_ptx else 'the CUDA runtime'}",
        tuple(clues),
        f"{_MACHINE_CODE}; or {fix}" if for_ptx else fix,
        "" if driver else DRIVER_TOO_OLD.test,
    )


def _logged_releases(evidence: Evidence, notice: Notice) -> tuple[Release | None, Release | None]:
    """The newest release that the driver supports and the one that it must, if the log has them."""
    found, allowed = releases.version(notice.found), releases.version(notice.allowed)
    if notice.topic is _PTX_TOO_NEW:
        driver, needed = releases.writing(allowed), releases.writing(found)
    else:
        driver, needed = releases.numbered(found), releases.numbered(allowed)
    shown = (releases.version(n.found) for n in evidence.log.notices(_DRIVER_VERSION))
    return driver or next((releases.supported_by(v[0]) for v in shown if v), None), needed


def _runs_from_ptx(product: Binary, gpu: str) -> bool:
    """A link by nvcc may add an empty image of machine code, which does not count."""
    usable = (image for image in product.images if not gpu or image.runs_on(gpu))
    forms = {image.form for image in usable if image.kernels or not image.is_listed}
    return forms == {Form.PTX}


def _needed_by(unit: Binary, for_ptx: bool) -> Release | None:
    """From CUDA 11, all but PTX runs on any driver of its own major version."""
    built = _built_with(unit)
    if built and not for_ptx and built.cuda >= (11, 0):
        return releases.numbered((built.cuda[0], 0))
    return built


def _built_with(unit: Binary) -> Release | None:
    """The release that a file's PTX shows, else the major version of the runtime that it needs."""
    written = (releases.version(i.ptx_version) for i in unit.images + unit.input_images)
    if ptx := max(filter(None, written), default=None):
        return releases.writing(ptx)
    runtimes = (releases.nvidia_library(name) for name in unit.needed if "cudart" in name)
    major = next((runtime.cuda_major for runtime in runtimes if runtime), 0)
    return releases.numbered((major, 0))


def _installed_driver() -> Release | None:
    """The driver's library has its version in its name, as in `libcuda.so.580.65.06`."""
    paths = [Path(folder, "libcuda.so.1") for folder in installations.library_path()]
    found = next(filter(os.path.isfile, paths + installations.system_copies("libcuda.so.1")), None)
    branch = re.fullmatch(r"libcuda\.so\.(\d{3})\.[\d.]+", found.resolve().name) if found else None
    return releases.supported_by(int(branch[1])) if branch else None


@on_guess(IMAGE_REFUSED, DRIVER_PARTS_DIFFER)
def guess(seen: Sighting) -> Iterator[Guess]:
    if seen.symptom is IMAGE_REFUSED:
        yield Guess(DRIVER_TOO_OLD, 4, "the code may come from a newer toolkit than the driver's")
    else:
        yield Guess(DRIVER_TOO_OLD, 2, "the driver may be too old for that copy, or half updated")
