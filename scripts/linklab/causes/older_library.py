"""The loader takes a copy of a library that lacks what the program was built against."""

import glob
import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from linklab.binaries.dynamic import Import
from linklab.causes.library_not_found import GPU_FILE
from linklab.engine import Cause, Clue, Evidence, Finding, loading, on_log, on_notice
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.engine.loading import MOST_EXAMINED, Startup
from linklab.link.loader import LIBRARY_PATH, Loaded
from linklab.model.log import Message, Notice, Stage, Topic, Undefined
from linklab.model.releases import nvidia_library
from linklab.observe.logs import wordings
from linklab.symbols import demangle

OLDER_LIBRARY = Cause(
    "older-library-loaded",
    fix=(
        "take the older copy's folder out of LD_LIBRARY_PATH, or put the right copy's folder "
        "first; if there is only one copy, upgrade it"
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
    # What an unversioned reference of a library wants may be in its unknown host.
    is_whole = startup.has_failed or (startup.target.is_program and not startup.process.not_found)
    names = user.file.needed if is_whole and not wanted.library else [wanted.library]
    for library in filter(None, map(startup.process.by_name.get, names)):
        if startup.concerns_cuda(library.name):
            copies = startup.copies(glob.escape(loading.leaf(library.name)), user)
            better = next((path for path, file in copies.items() if file.satisfies(wanted)), None)
            if better or wanted.library:
                return _finding(startup, user, wanted, library, better)
    return None


@on_log(Stage.LOAD, first=True)
def lacking_symbols(evidence: Evidence) -> Iterator[Finding]:
    """A symbol, or a whole version of symbols, is missing at load."""
    for message in evidence.log.undefined(Stage.LOAD)[:MOST_EXAMINED]:
        if library := _library_by_name(message):
            yield _from_log(library, f"lacks {demangle(message.symbol)}", message)
    for notice in evidence.log.notices(_VERSION_NOT_FOUND)[:MOST_EXAMINED]:
        found = notice.file.leaf if notice.file else notice.symbol
        wanted = Import("", notice.symbol)
        if finding := loading.reproduced(evidence, notice.other_file, wanted, in_older_copy):
            yield replace(finding, explains=(notice,))
        elif loading.is_named_for_cuda(found):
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
    finding = _from_log("libnvJitLink", "is older than the NVRTC or NVVM that made the IR", notice)
    fix = "install an nvJitLink at least as new as NVRTC and NVVM, and have the loader take it"
    yield replace(finding, fix=f"{fix}: an older one in LD_LIBRARY_PATH wins over pip's")


@on_notice(r"CUDA driver is a stub library", r"cudaErrorStubLibrary", r"CUDA_ERROR_STUB_LIBRARY")
def stub_loaded(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    headline = "the toolkit's stub of libcuda was loaded in place of the driver"
    fix = (
        "take the stubs folder out of LD_LIBRARY_PATH and out of the program's RUNPATH, so "
        "that the driver's own libcuda.so.1 is found"
    )
    yield Finding(OLDER_LIBRARY.name, "likely", headline, fix=fix)


def _finding(
    startup: Startup, user: Loaded, wanted: Import, library: Loaded, better: Path | None
) -> Finding:
    evidence, place = startup.evidence, library.place
    found = Path(os.path.abspath(place.path))
    headline = f"the {library.name} that is loaded lacks {demangle(wanted.symbol)}"
    clues: tuple[Clue, ...] = (
        evidence.clue(user.file.path, f"was linked against a {library.name} that has it"),
        evidence.clue(found, f"lacks it, and is found through {startup.describe(place)}"),
    )
    if not better:
        fix = f"install a {library.name} as new as the one that it was built against; none is here"
        return Finding(OLDER_LIBRARY.name, "likely", headline, clues, fix)
    old, new = evidence.name(found.parent), evidence.name(better.parent)
    if place.owner:
        fix = f"link {evidence.name(place.owner.path)} with {new} before {old} in its -rpath"
    elif place.route == LIBRARY_PATH:
        fix = f"put {better.parent} before {found.parent} in LD_LIBRARY_PATH, where that is set"
    else:
        fix = f"upgrade {found}, or link with {loading.run_path_flag([better.parent])}"
    clues += (evidence.clue(better, "has it"),)
    # This does not help against an RPATH, which is searched first.
    left = {each for _, each in Startup(evidence, startup.target, [better.parent]).unbound}
    if wanted in left or left.difference(each for _, each in startup.unbound):
        return Finding(OLDER_LIBRARY.name, "likely", headline, clues, fix)
    commands = (loading.prepend([better.parent]),)
    fix += "; the command below does for one shell"
    return Finding(OLDER_LIBRARY.name, "certain", headline, clues, fix, commands=commands)


def _library_by_name(wanted: Undefined) -> str:
    """The library of NVIDIA's that should have had a symbol, if it is sure to be loaded."""
    if nvidia_library(wanted.version):
        return wanted.version
    vendor, user = _VENDOR_SYMBOL.match(wanted.symbol), wanted.wanted_by
    if vendor and user and (user.leaf.startswith(_PREBUILT) or nvidia_library(user.leaf)):
        return f"lib{vendor[1]}"
    return "libnvJitLink" if re.match(r"__nvJitLink\w+_\d+_\d+$", wanted.symbol) else ""


def _from_log(library: str, remark: str, message: Message) -> Finding:
    if library.lower().endswith(".dll"):
        fix = f"keep one release of {library} and its companions on PATH, the one that is wanted"
        check = ""
    else:
        fix = (
            f"an older {library} wins the loader's search: unset LD_LIBRARY_PATH, or put the "
            "right copy's folder first in it (pip's are in site-packages/nvidia/*/lib); if there "
            "is only one copy, upgrade it"
        )
        stem = shlex.quote(library.removeprefix("lib").partition(".so")[0])
        check = f"LD_DEBUG=libs PROGRAM 2>&1 | grep 'calling init' | grep -i {stem}"
    headline = f"the {library} that was loaded is not the one that the program was built for"
    clues = (Clue(library, remark),)
    return Finding(OLDER_LIBRARY.name, "likely", headline, clues, fix, check, explains=(message,))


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
