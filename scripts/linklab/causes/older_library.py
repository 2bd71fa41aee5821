"""The loader takes a copy of a library that lacks what the program was built against."""

import re
from collections.abc import Iterator

from linklab.binaries.dynamic import Import
from linklab.causes.library_not_found import GPU_FILE
from linklab.engine import Cause, Clue, Evidence, Finding, loading, on_log, on_notice
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.engine.loading import MOST_EXAMINED, Startup
from linklab.link.loader import Loaded
from linklab.model.log import Message, Notice, Stage, Topic, Undefined
from linklab.model.releases import nvidia_library
from linklab.observe.logs import wordings
from linklab.symbols import demangle

OLDER_LIBRARY = Cause(
    "older-library-loaded",
    fix=(
        "take the older copy's folder out of LD_LIBRARY_PATH (on Windows, PATH), or put the right "
        "copy's folder first; if there is only one copy, upgrade it"
    ),
    test="LD_DEBUG=libs PROGRAM 2>&1 | grep 'calling init'  # is it the copy you expect?",
    fires=["ImportError: libtorch_cuda.so: undefined symbol: ncclCommSplit"],
    silent=["libstdc++.so.6: version `GLIBCXX_3.4.30' not found (required by a_cuda.so)"],
)

_VERSION_NOT_FOUND = Topic(
    r"version (?P<symbol>[\w.]+) not defined in file (?P<file>\S+)",
    rf"{wordings.BY_FILE}version <symbol> not found"
    r"(?: \(required by (?P<other_file>[^)]+))?",
)
DRIVER_PARTS_DIFFER = Topic(
    r"unsupported display driver / cuda driver combination",
    r"cudaErrorSystemDriverMismatch",
    r"CUDA_ERROR_SYSTEM_DRIVER_MISMATCH",
    r"[Dd]river/library version mismatch",
    r"NVML/RM version mismatch",
    r"kernel version [\d.]+ does not match DSO version",
    *wordings.numbered(803),
    headline="the libcuda that was loaded is not the kernel module's",
)
_VENDOR_SYMBOL = re.compile(
    r"_*(cublas|cudnn|cufft|cupti|curand|cusolver|cusparse|nccl|nvJitLink|nvrtc|nvshmem)(?![a-z])"
)
# These are always linked with what they use, so a symbol that they lack is not a missing -l.
_PREBUILT = ("libtorch", "libc10", "libtensorflow", "libonnxruntime", "xla_", "libpaddle")


@loading.on_unbound
def in_older_copy(startup: Startup, user: Loaded, wanted: Import) -> Finding | None:
    """Blame the library that the reference names, or else one that has a better copy."""
    # The unknown host of a library may have loaded another copy.
    if not (startup.has_failed or startup.target.is_program):
        return None
    is_whole = startup.has_failed or not startup.process.not_found
    names = user.file.needed if is_whole and not wanted.library else [wanted.library]
    for library in filter(None, map(startup.process.by_name.get, names)):
        better = startup.copy_of(loading.leaf(library.name), user, wanted)
        if (better or wanted.library) and startup.concerns_cuda(library.name):
            old = library.place.absolute()
            headline = f"the {library.name} that is loaded lacks {demangle(wanted.symbol)}"
            clues = [startup.evidence.clue(old, "comes first in the loader's search")]
            fix = f"install a {library.name} as new as the one that it was built against"
            if better:
                clues.append(startup.evidence.clue(better, "has it"))
                fix = (
                    f"put {better.parent} before {old.parent} in the run path or in "
                    "LD_LIBRARY_PATH, whichever names the older copy"
                )
            return Finding(OLDER_LIBRARY.name, "likely", headline, tuple(clues), fix)
    return None


@on_log(Stage.LOAD, first=True)
def lacking_symbols(evidence: Evidence) -> Iterator[Finding]:
    """A symbol, or a whole version of symbols, is missing at load."""
    for message in evidence.log.undefined(Stage.LOAD)[:MOST_EXAMINED]:
        if library := _library_by_name(message):
            yield _from_log(library, f"lacks {demangle(message.symbol)}", message)
    for notice in evidence.log.notices(_VERSION_NOT_FOUND)[:MOST_EXAMINED]:
        found = notice.file.leaf if notice.file else notice.symbol
        if loading.is_named_for_cuda(found):
            yield _from_log(found, f"lacks the version {notice.symbol}", notice)


@on_notice(
    r"Loaded runtime (?P<symbol>\w+) library: (?P<found>[\d.]*\d).* compiled with:? "
    r"(?P<allowed>[\d.]*\d)",
    r"(?P<symbol>cuDNN) version incompatibility: PyTorch was compiled +against "
    r"\((?P<allowed>[\d, ]+)\) "
    r"but found runtime version \((?P<found>[\d, ]+)",
    r"Found (?P<symbol>\w+) version (?P<found>\d+), but JAX was built against version "
    r"(?P<allowed>\d+)",
    r"Outdated (?P<symbol>\w+) installation found",
    r"(?P<symbol>CUDNN)_STATUS_(?:SUBLIBRARY_)?VERSION_MISMATCH",
    r"(?:[Ee]ntry [Pp]oint|procedure).{0,200} dynamic link library .{0,300}?"
    rf"{GPU_FILE}",
    r"(?P<symbol>NVSHMEM) device library version does not match",
    r"WinError 127.{0,100}Error loading <symbol>",
    r"Could not load library (?P<symbol>\S*\w)\. Error code 127",
)
def failed_version_check(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """A framework or a library has looked at what was loaded, and refused it."""
    library = loading.leaf(notice.symbol)
    if loading.is_named_for_cuda(library):
        versions = f"is version {notice.found} and not {notice.allowed}".replace(", ", ".")
        yield _from_log(library, versions if notice.allowed else "is of another release", notice)


@on_notice(
    r"may need newer version of nvJitLink library", r"NvvmIR version \(\d+\) newer than tool"
)
def jit_linker_too_old(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    yield _from_log("libnvJitLink", "is older than the NVRTC or NVVM that made the IR", notice)


@on_notice(r"CUDA driver is a stub library", r"cudaErrorStubLibrary", r"CUDA_ERROR_STUB_LIBRARY")
def stub_loaded(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    headline = "the toolkit's stub of libcuda was loaded in place of the driver"
    fix = (
        "take the stubs folder out of LD_LIBRARY_PATH and out of the program's RUNPATH, so "
        "that the driver's own libcuda.so.1 is found"
    )
    yield Finding(OLDER_LIBRARY.name, "likely", headline, fix=fix)


def _library_by_name(wanted: Undefined) -> str:
    """The library of NVIDIA's that should have had a symbol, if it is sure to be loaded."""
    if nvidia_library(wanted.version):
        return wanted.version
    vendor, user = _VENDOR_SYMBOL.match(wanted.symbol), wanted.wanted_by
    if vendor and user and (user.leaf.startswith(_PREBUILT) or nvidia_library(user.leaf)):
        return f"lib{vendor[1]}"
    return "libnvJitLink" if re.match(r"__nvJitLink\w+_\d+_\d+$", wanted.symbol) else ""


def _from_log(library: str, remark: str, message: Message) -> Finding:
    headline = f"the {library} that was loaded is not the one that the program was built for"
    clues = (Clue(library, remark),)
    return Finding(OLDER_LIBRARY.name, "likely", headline, clues, explains=(message,))


@on_guess(DRIVER_PARTS_DIFFER)
def guess_driver(seen: Sighting) -> Iterator[Guess]:
    fix = (
        "reboot if the driver was updated; otherwise remove the other release's libraries, and "
        "take any compat folder out of LD_LIBRARY_PATH"
    )
    yield Guess(OLDER_LIBRARY, 5, "a copy in a compat folder may win the search", fix)


@on_guess(Symptom.OF_A_LIBRARY, Symptom.OF_THE_PROJECT)
def guess_at_link(seen: Sighting) -> Iterator[Guess]:
    is_odd = seen.is_few_and_unusual and seen.by_nvidia_library
    if nvidia_library(seen.version) and not seen.at_load and (is_odd or seen.is_of_some_releases):
        reason = f"the linker may find an older {seen.version} than {seen.user} was linked with"
        yield Guess(OLDER_LIBRARY, 10, reason)


@on_guess(Symptom.OF_A_LIBRARY)
def guess_at_load(seen: Sighting) -> Iterator[Guess]:
    if seen.at_load:
        reason = f"an older lib{seen.library} may be the one loaded"
        yield Guess(OLDER_LIBRARY, 3 if seen.is_of_some_releases else 1, reason)
        if seen.library in ("cudnn", "nccl") and seen.is_few_and_unusual:
            yield Guess(OLDER_LIBRARY, 6)
        # dlsym names the library in which it looked.
        if seen.library != "cuda" and seen.file.leaf.startswith(f"lib{seen.library}."):
            yield Guess(OLDER_LIBRARY, 8)
